-- These start another Neovim, because what matters is the order in which it loads things.
local t = require('support')

local setup = ("vim.opt.runtimepath:append(%q) vim.lsp.enable('iac_ls')"):format(t.plugin)

local probe = [[
local attached = vim.wait(20000, function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
io.write(vim.json.encode({ attached = attached, filetype = vim.bo.filetype, command = vim.fn.exists(':IacTarget') }))
vim.cmd('quitall!')
]]

local function check_started_with(arguments)
  t.write('probe.lua', probe)
  local command = vim.iter({ vim.v.progpath, '--clean', '-n', '--headless', arguments, '-S', 'probe.lua' })
  local result = vim.system(command:flatten():totable()):wait()
  t.equal(result.stderr, '')
  t.equal(vim.json.decode(result.stdout), { attached = true, filetype = 'terraform', command = 2 })
end

return {
  ['two lines in init.lua are the whole set-up'] = function()
    t.write('init.lua', setup)
    check_started_with({ '-u', 'init.lua', 'new.tofu' })
  end,

  ['the same two lines work after start-up'] = function()
    check_started_with({ '-c', 'lua ' .. setup, '-c', 'edit main.tf' })
  end,
}
