-- The configuration that vim.lsp.enable('iac_ls') starts the server with.

-- Neovim skips plugin/ in a folder that joins the runtime path after start-up.
vim.cmd.runtime('plugin/iac_ls.lua')

---@type vim.lsp.Config
return {
  cmd = { 'iac-ls' },
  filetypes = {
    'terraform',
    'terraform-vars',
    'hcl',
    'json',
    -- Other plugins, and the set-ups of other servers, give these.
    'opentofu',
    'opentofu-vars',
    'terraform-deploy',
    'terraform-mock',
    'terraform-search',
    'terraform-stack',
    'terraform-test',
    'terragrunt',
  },

  root_dir = function(buffer, attach)
    local root = require('iac_ls.workspace').root(buffer)
    if root then
      attach(root)
    end
  end,

  -- Otherwise the server would work with its defaults until the first configuration message.
  before_init = function(params, config)
    local settings = vim.tbl_get(config, 'settings', 'iac-ls')
    if settings and next(settings) and not params.initializationOptions then
      params.initializationOptions = settings
    end
  end,

  capabilities = {
    experimental = { ['iac-ls'] = { changed = true } },
    -- Neovim can only take or leave a whole rename, so the server asks about doubtful places itself.
    textDocument = { rename = { honorsChangeAnnotations = false } },
  },

  handlers = {
    ['iac-ls/changed'] = function(_, _, context)
      require('iac_ls.changes').refresh_all(context.client_id)
    end,
    ['window/logMessage'] = function(_, params)
      require('iac_ls.log').add(params)
    end,
  },

  commands = {
    ['iac-ls.showImpact'] = function(command, context)
      require('iac_ls.commands').show_from_server(command, context)
    end,
    ['iac-ls.copyCommand'] = function(command, context)
      require('iac_ls.commands').yank_from_server(command, context)
    end,
  },
}
