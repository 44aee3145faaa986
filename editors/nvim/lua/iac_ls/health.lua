-- :checkhealth iac_ls
local health = vim.health

local M = {}

local VERSION_TIMEOUT_MS = 10000

---@param config vim.lsp.Config
local function check_program(config)
  local command = config.cmd
  if type(command) ~= 'table' then
    return health.info('`cmd` is a function, so the program was not checked')
  end

  local path = vim.fn.exepath(command[1])
  if path == '' then
    return health.error(('`%s` was not found'):format(command[1]), {
      'In a checkout of iac-ls, run `cargo install --locked --path crates/iac-ls`',
      "Or name the binary: vim.lsp.config('iac_ls', { cmd = { '/path/to/iac-ls' } })",
    })
  end

  local version_command = vim.list_extend({ path }, command, 2)
  table.insert(version_command, '--version')
  local started, process = pcall(vim.system, version_command, { text = true })
  local version = started and (process:wait(VERSION_TIMEOUT_MS).stdout or ''):match('^iac%-ls %S+')

  if version then
    health.ok(('%s at %s'):format(version, path))
  else
    health.error(('%s does not answer `--version` as iac-ls does'):format(path))
  end
end

local function check_enabled()
  -- `is_enabled` came in 0.11.2.
  if not vim.lsp.is_enabled then
    health.info('This Neovim cannot tell whether the server is enabled')
  elseif vim.lsp.is_enabled('iac_ls') then
    health.ok('The server is enabled')
  else
    health.warn('The server is not enabled', "Add vim.lsp.enable('iac_ls') to init.lua")
  end
end

local function check_filetypes()
  local names = { 'main.tf', 'main.tofu', 'prod.tfvars', 'main.tftest.hcl', 'main.tfcomponent.hcl', 'terragrunt.hcl' }
  for _, name in ipairs(names) do
    local filetype = vim.filetype.match({ filename = name, contents = { '' } })
    if not vim.list_contains(vim.lsp.config.iac_ls.filetypes or {}, filetype) then
      health.warn(('%s gets the filetype `%s`, to which the server does not attach'):format(name, filetype or ''))
    end
  end
end

---@param settings table<string, any>
local function check_settings(settings)
  local problems = require('iac_ls.settings').problems(settings)
  for _, problem in ipairs(problems) do
    health.warn(problem, 'See :help iac-ls-settings')
  end
  if #problems == 0 then
    health.ok('The settings are valid')
  end
end

---@param settings table<string, any>
local function check_clients(settings)
  local clients = vim.lsp.get_clients({ name = 'iac_ls' })
  for _, client in ipairs(clients) do
    health.ok(('Running in %s'):format(client.root_dir or 'no folder'))
  end
  if #clients == 0 then
    health.info('Not running. It starts with the first Terraform, OpenTofu or Terragrunt file')
  end

  for _, other in ipairs({ 'terraformls', 'tofu_ls' }) do
    if #vim.lsp.get_clients({ name = other }) > 0 and not settings.companionMode then
      health.warn(('%s is running too, so some results come twice'):format(other), 'Set `companionMode = true`')
    end
  end

  health.info('Log: ' .. vim.lsp.log.get_filename())
end

--- Reports on the set-up and on the running servers.
function M.check()
  health.start('Set-up')
  if vim.fn.has('nvim-0.11') == 0 then
    return health.error('iac-ls needs Neovim 0.11 or later')
  end

  local config = assert(vim.lsp.config.iac_ls)
  local settings = vim.tbl_get(config, 'settings', 'iac-ls') or {}
  check_program(config)
  check_enabled()
  check_filetypes()
  check_settings(settings)

  health.start('Server')
  check_clients(settings)
end

return M
