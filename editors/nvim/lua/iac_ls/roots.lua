-- Shows the workspace's roots in a window. A quickfix list would make a buffer for each, which takes seconds.
local clipboard = require('iac_ls.clipboard')
local message = require('iac_ls.message')
local outline = require('iac_ls.roots_outline')

local M = {}

--- With more lines than this, the roots start out folded.
local MAX_UNFOLDED_LINES = 100

--- The latest list. At most one is open.
---@type { buffer: integer, client_id: integer }?
local shown

---@param client vim.lsp.Client
---@param use fun(answer: iac_ls.Roots)
local function ask(client, use)
  ---@param failure? lsp.ResponseError
  ---@param answer? iac_ls.Roots
  local function receive(failure, answer)
    if failure then
      message.warn(failure.message)
    elseif not answer or #answer.roots + #answer.incomplete == 0 then
      message.warn('no root module or Terragrunt unit was found')
    else
      use(answer)
    end
  end

  ---@diagnostic disable-next-line: param-type-mismatch (Neovim's type lists the standard methods alone)
  if not client:request('iac-ls/roots', vim.empty_dict(), receive) then
    message.warn('the server has stopped; see :checkhealth iac_ls')
  end
end

--- Opens a line's file in the window that the user came from.
---@param line iac_ls.Line
local function open(line)
  if not line.uri then
    return message.warn('this line leads to no file')
  end

  local previous = vim.fn.win_getid(vim.fn.winnr('#'))
  if previous == 0 or previous == vim.api.nvim_get_current_win() then
    vim.cmd('aboveleft split')
  else
    vim.api.nvim_set_current_win(previous)
  end

  local start = { line = (line.line or 1) - 1, character = 0 }
  vim.lsp.util.show_document({ uri = line.uri, range = { start = start, ['end'] = start } }, 'utf-8')
end

---@param lines iac_ls.Line[]
---@return integer buffer
local function buffer_with(lines)
  local texts = {}
  for _, line in ipairs(lines) do
    table.insert(texts, line.text)
  end

  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, texts)
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].bufhidden = 'wipe'
  vim.bo[buffer].tabstop = 4

  vim.keymap.set('n', '<CR>', function()
    open(lines[vim.fn.line('.')])
  end, { buffer = buffer, desc = "Open this line's file" })
  return buffer
end

--- Makes a fold of each root with the lines below it.
---@param starts_folded boolean
local function fold(starts_folded)
  local options = vim.wo[0][0]
  options.foldexpr = [[getline(v:lnum)[0] == "\t" ? 1 : '>1']]
  options.foldmethod = 'expr'
  options.foldtext = ''
  options.foldlevel = starts_folded and 0 or 1
end

--- The client that the current buffer's list came from, if it holds one.
---@return vim.lsp.Client?
function M.client_of_list()
  if shown and shown.buffer == vim.api.nvim_get_current_buf() then
    return vim.lsp.get_client_by_id(shown.client_id)
  end
end

--- Lists the roots of a client's workspace, in place of any earlier list.
---@param client vim.lsp.Client
function M.show(client)
  ask(client, function(answer)
    if shown and vim.api.nvim_buf_is_valid(shown.buffer) then
      vim.api.nvim_buf_delete(shown.buffer, { force = true })
    end

    local lines = outline.lines(answer, client.root_dir or '')
    shown = { buffer = buffer_with(lines), client_id = client.id }
    vim.api.nvim_open_win(shown.buffer, true, { split = 'below', win = -1 })
    fold(#lines > MAX_UNFOLDED_LINES)
  end)
end

--- Yanks the same graph as a Mermaid flowchart.
---@param client vim.lsp.Client
function M.yank(client)
  ask(client, function(answer)
    clipboard.yank(answer.mermaid, 'l')
    message.inform('yanked the roots as a Mermaid flowchart')
  end)
end

return M
