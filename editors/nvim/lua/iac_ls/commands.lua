-- What the user's commands and the server's do.
local addresses = require('iac_ls.addresses')
local clipboard = require('iac_ls.clipboard')
local context = require('iac_ls.context')
local fetch = require('iac_ls.fetch')
local following = require('iac_ls.following')
local impact = require('iac_ls.impact')
local message = require('iac_ls.message')
local preview = require('iac_ls.preview')
local roots = require('iac_ls.roots')

local M = {}

---@type iac_ls.Mode[]
local modes = { 'target', 'destroy', 'exclude' }

---@return vim.lsp.Client?
local function attached_client()
  local client = vim.lsp.get_clients({ name = 'iac_ls', bufnr = 0 })[1]
  if not client then
    message.warn('no server is attached to this buffer; see :checkhealth iac_ls')
  end
  return client
end

---@param client vim.lsp.Client
---@param mode iac_ls.Mode
---@return iac_ls.Question
local function question_at_cursor(client, mode)
  local cursor = vim.lsp.util.make_position_params(0, client.offset_encoding)
  return { textDocument = cursor.textDocument, position = cursor.position, mode = mode }
end

---@param client vim.lsp.Client
---@param question iac_ls.Question
local function show(client, question)
  impact.ask(client, question, function(answer)
    following.show(client, answer)
  end)
end

---@param answer iac_ls.Answer
---@param code string
---@return string?
local function note(answer, code)
  for _, found in ipairs(answer.notes) do
    if found.code == code then
      return found.message
    end
  end
end

---@param client vim.lsp.Client
---@param question iac_ls.Question
local function yank(client, question)
  impact.ask(client, question, function(answer)
    if answer.command == '' then
      return message.warn('nothing was yanked. ' .. (note(answer, 'no-address') or ''))
    end

    -- By characters: a final newline would run the command as soon as it is pasted.
    clipboard.yank(answer.command, 'c')

    -- A unit's folder is seldom the one that holds the block.
    local folder = vim.fn.fnamemodify(vim.uri_to_fname(answer.root), ':~:.')
    local widening = note(answer, 'widened')
    message.inform(('yanked %s, to run in %s'):format(answer.command, folder) .. (widening and '\n' .. widening or ''))
  end)
end

---@param act fun(client: vim.lsp.Client, question: iac_ls.Question)
---@return fun(command: lsp.Command, origin: { client_id: integer })
local function server_command(act)
  return function(command, origin)
    local question = assert(command.arguments)[1] --[[@as iac_ls.Question]]
    local client = assert(vim.lsp.get_client_by_id(origin.client_id))
    act(client, question)
  end
end

--- Runs `iac-ls.showImpact`, as a code lens holds it.
M.show_from_server = server_command(show)

--- Runs `iac-ls.copyCommand`, as a code lens holds it.
M.yank_from_server = server_command(yank)

--- Lists in the quickfix window what a plan takes.
---@param mode iac_ls.Mode
---@param typed_addresses string empty for the block under the cursor
function M.show(mode, typed_addresses)
  local client = attached_client()
  if not client then
    return
  end

  local targets = addresses.split(typed_addresses)
  if #targets == 0 then
    return show(client, question_at_cursor(client, mode))
  end

  local folder = vim.fs.dirname(vim.api.nvim_buf_get_name(0))
  show(client, { root = vim.uri_from_fname(folder), addresses = targets, mode = mode })
end

--- Yanks the plan command for the block under the cursor.
---@param typed_mode string empty for `target`
function M.yank(typed_mode)
  local mode = typed_mode == '' and 'target' or vim.trim(typed_mode)
  if not vim.list_contains(modes, mode) then
    return message.warn(('%s is not a mode; use one of %s'):format(mode, table.concat(modes, ', ')))
  end

  local client = attached_client()
  if client then
    yank(client, question_at_cursor(client, mode))
  end
end

--- Runs :IacContext.
function M.pick_context()
  local client = attached_client()
  if client then
    context.pick(client)
  end
end

--- Runs :IacStatus.
function M.show_context()
  local client = attached_client()
  if client then
    context.show(client)
  end
end

--- Runs :IacPreview.
function M.show_preview()
  local client = attached_client()
  if client then
    preview.show(client)
  end
end

--- Runs :IacRoots.
function M.show_roots()
  local client = roots.client_of_list() or attached_client()
  if client then
    roots.show(client)
  end
end

--- Runs :IacRootsYank.
function M.yank_roots()
  local client = roots.client_of_list() or attached_client()
  if client then
    roots.yank(client)
  end
end

--- Runs :IacFetch.
---@param updates boolean
function M.fetch(updates)
  local client = attached_client()
  if client then
    fetch.run(client, updates)
  end
end

--- Completes the argument of :IacTargetYank.
---@param prefix string
---@return iac_ls.Mode[]
function M.modes_starting_with(prefix)
  return vim.tbl_filter(function(mode)
    return vim.startswith(mode, prefix)
  end, modes)
end

return M
