-- The root, workspace and variable files that answers rest on: showing them, and choosing others.
local message = require('iac_ls.message')

local M = {}

local OTHER_WORKSPACE = 'Another workspace…'

--- The latest context of each buffer that has been asked about.
---@type table<integer, iac_ls.Context>
local known = {}

---@param uri string
---@return string
local function folder_name(uri)
  local folder = vim.uri_to_fname(uri)
  return vim.fs.relpath(vim.fs.dirname(vim.fn.getcwd()), folder) or vim.fn.fnamemodify(folder, ':~')
end

---@param client vim.lsp.Client
---@param buffer integer
---@param alternatives boolean
---@param use fun(context: iac_ls.Context)
local function ask(client, buffer, alternatives, use)
  local question = { textDocument = vim.lsp.util.make_text_document_params(buffer), alternatives = alternatives }

  ---@diagnostic disable-next-line: param-type-mismatch (Neovim's type lists the standard methods alone)
  client:request('iac-ls/context', question, function(_, context)
    if context then
      use(context)
    end
  end, buffer)
end

---@param client vim.lsp.Client
---@param use fun(module: iac_ls.Module)
local function with_module(client, use)
  ask(client, vim.api.nvim_get_current_buf(), true, function(context)
    local module = context.module
    if type(module) ~= 'table' then
      return message.warn('this file belongs to no module')
    end
    use(module --[[@as iac_ls.Module]])
  end)
end

--- Lays choices over the settings, for as long as the server runs.
---@param client vim.lsp.Client
---@param choices table<string, any>
local function choose(client, choices)
  client.settings = vim.tbl_deep_extend('force', client.settings, { ['iac-ls'] = choices })
  client:notify('workspace/didChangeConfiguration', { settings = client.settings })
end

---@param client vim.lsp.Client
---@param module iac_ls.Module
---@param choice { workspace?: string, varFiles?: string[] }
local function choose_for_root(client, module, choice)
  choose(client, { roots = { [vim.uri_to_fname(module.root)] = choice } })
end

---@param client vim.lsp.Client
---@param module iac_ls.Module
local function pick_root(client, module)
  vim.ui.select(module.roots, { prompt = 'Root module: ', format_item = folder_name }, function(root)
    if root then
      choose(client, { root = vim.uri_to_fname(root) })
    end
  end)
end

---@param client vim.lsp.Client
---@param module iac_ls.Module
local function pick_workspace(client, module)
  ---@param name? string
  local function use(name)
    if name == OTHER_WORKSPACE then
      vim.ui.input({ prompt = 'Workspace: ' }, use)
    elseif name and name ~= '' then
      choose_for_root(client, module, { workspace = name })
    end
  end

  vim.ui.select(vim.list_extend(module.workspaces, { OTHER_WORKSPACE }), { prompt = 'Workspace: ' }, use)
end

--- Adds a file to those that are chosen, or takes it away.
---@param client vim.lsp.Client
---@param module iac_ls.Module
local function pick_var_file(client, module)
  local chosen = module.chosenVarFiles
  local files = vim.list_slice(chosen)
  for _, file in ipairs(module.varFiles) do
    if not vim.list_contains(chosen, file) then
      table.insert(files, file)
    end
  end
  if #files == 0 then
    return message.warn('this root module has no variable files to choose from')
  end

  ---@param file string
  local function with_mark(file)
    return (vim.list_contains(chosen, file) and '[x] ' or '[ ] ') .. file
  end

  vim.ui.select(files, { prompt = 'Turn on or off: ', format_item = with_mark }, function(file, index)
    if not file then
      return
    end

    if index <= #chosen then
      table.remove(chosen, index)
    else
      table.insert(chosen, file)
    end
    choose_for_root(client, module, { varFiles = chosen })
  end)
end

--- Lets the user change the root, the workspace or the variable files of the current file.
---@param client vim.lsp.Client
function M.pick(client)
  with_module(client, function(module)
    local workspace = type(module.assumed.workspace) == 'string' and module.assumed.workspace or 'unknown'
    local parts = {
      { label = 'Root module: ' .. folder_name(module.root), pick = pick_root },
      { label = 'Workspace: ' .. workspace, pick = pick_workspace },
      { label = 'Variable files: ' .. table.concat(module.chosenVarFiles, ', '), pick = pick_var_file },
    }

    ---@param part { label: string }
    local function label(part)
      return part.label
    end

    vim.ui.select(parts, { prompt = 'Change what is assumed: ', format_item = label }, function(part)
      if part then
        part.pick(client, module)
      end
    end)
  end)
end

--- Tells the user all about the current file's context.
---@param client vim.lsp.Client
function M.show(client)
  with_module(client, function(module)
    local lines = { ('%s in %s'):format(module.engine, folder_name(module.root)), module.assumed.message }

    -- A fresh clone skips dozens of modules for one reason.
    ---@type table<string, string[]>
    local names_by_reason = vim.defaulttable(function()
      return {}
    end)
    for _, skipped in ipairs(module.skipped) do
      table.insert(names_by_reason[skipped.reason], skipped.name)
    end
    for reason, names in vim.spairs(names_by_reason) do
      table.insert(lines, ('Skipped %s: %s'):format(table.concat(names, ', '), reason))
    end

    message.inform(table.concat(lines, '\n'))
  end)
end

--- Asks again for a buffer's context, for the status line.
---@param client vim.lsp.Client
---@param buffer integer
function M.refresh(client, buffer)
  ask(client, buffer, false, function(context)
    known[buffer] = context
    vim.cmd.redrawstatus({ bang = true })
  end)
end

--- A few words on a buffer's context, as far as it is known.
---@param buffer integer
---@return string
function M.headline(buffer)
  local context = known[buffer]
  if not context or #vim.lsp.get_clients({ name = 'iac_ls', bufnr = buffer }) == 0 then
    return ''
  end

  local module = context.module
  if context.indexing then
    return 'indexing'
  elseif type(module) ~= 'table' then
    return ''
  end

  local root = vim.fs.basename(vim.uri_to_fname(module.root))
  local words = { module.engine, module.rootsInUse > 1 and module.rootsInUse .. ' roots' or root }
  if module.assumed.workspace_from ~= 'default' and type(module.assumed.workspace) == 'string' then
    table.insert(words, module.assumed.workspace)
  end
  if #module.skipped > 0 then
    table.insert(words, #module.skipped .. ' skipped')
  end
  return table.concat(words, ' · ')
end

return M
