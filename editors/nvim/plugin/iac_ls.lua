-- Sets up the filetypes, the user commands and the code lenses.
if vim.g.loaded_iac_ls then
  return
end
vim.g.loaded_iac_ls = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('iac-ls needs Neovim 0.11 or later', vim.log.levels.ERROR)
  return
end

vim.filetype.add({
  -- Neovim takes an empty .tf file for a TinyFugue script.
  extension = { tf = 'terraform', tofu = 'terraform' },
  pattern = { ['.*%.tftest%.hcl'] = 'terraform', ['.*%.tofutest%.hcl'] = 'terraform' },
})

---@param name string
---@param mode iac_ls.Mode
---@param description string
local function define_list_command(name, mode, description)
  vim.api.nvim_create_user_command(name, function(call)
    require('iac_ls.commands').show(mode, call.args)
  end, { nargs = '*', desc = description })
end

define_list_command('IacTarget', 'target', 'List what a plan that targets this block pulls in')
define_list_command('IacTargetDestroy', 'destroy', 'List what destroying this block takes with it')
define_list_command('IacTargetExclude', 'exclude', 'List what a plan that excludes this block leaves out')

vim.api.nvim_create_user_command('IacTargetYank', function(call)
  require('iac_ls.commands').yank(call.args)
end, {
  nargs = '?',
  desc = 'Yank the plan command for this block',
  complete = function(typed)
    return require('iac_ls.commands').modes_starting_with(typed)
  end,
})

vim.api.nvim_create_user_command('IacContext', function()
  require('iac_ls.commands').pick_context()
end, { desc = 'Choose the root module, the workspace or the variable files' })

vim.api.nvim_create_user_command('IacStatus', function()
  require('iac_ls.commands').show_context()
end, { desc = 'Show what is assumed for this file, and what was skipped' })

vim.api.nvim_create_user_command('IacPreview', function()
  require('iac_ls.commands').show_preview()
end, { desc = 'List what the edits would create, change and destroy' })

vim.api.nvim_create_user_command('IacRoots', function()
  require('iac_ls.commands').show_roots()
end, { desc = 'List the roots in order, with what each needs and what needs it' })

vim.api.nvim_create_user_command('IacRootsYank', function()
  require('iac_ls.commands').yank_roots()
end, { desc = 'Yank the graph of roots as a Mermaid flowchart' })

vim.api.nvim_create_user_command('IacFetch', function(call)
  require('iac_ls.commands').fetch(call.bang)
end, { bang = true, desc = 'Download the remote modules that the workspace calls' })

vim.api.nvim_create_user_command('IacLog', function()
  require('iac_ls.log').show()
end, { desc = "Show the server's log" })

-- Not the config's `on_attach`, which a user's own would replace.
vim.api.nvim_create_autocmd('LspAttach', {
  group = vim.api.nvim_create_augroup('iac_ls', {}),
  desc = 'Show the code lenses and the status of iac-ls',
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'iac_ls' then
      require('iac_ls.changes').attach(client, event.buf)
    end
  end,
})
