local t = require('support')

local module = 'variable "pool" {\n  type = object({ size = number, zones = optional(list(string), []) })\n}\n'
  .. 'output "zone" {\n  value = var.pool.zones[0]\n}\n'

local function call(pool)
  return 'module "app" {\n  source = "../app"\n  pool   = ' .. pool .. '\n}\n'
end

local function errors(buffer)
  return vim.diagnostic.get(buffer, { severity = vim.diagnostic.severity.ERROR })
end

return {
  ['an edit to a call shows and clears an error in the module'] = function()
    t.write('app/main.tf', module)
    t.write('root/main.tf', call('{ size = 1, zones = ["a"] }'))
    t.open('app/main.tf')
    local app = vim.api.nvim_get_current_buf()

    t.open('root/main.tf')
    vim.cmd([[silent %s/\["a"\]/[]/]])
    local found = t.wait_for('an error in the module', function()
      return errors(app)[1]
    end)
    t.contains(found.message, 'in `module.app`')

    vim.cmd('silent undo')
    t.wait_for('a clean module', function()
      return #errors(app) == 0
    end)
  end,

  ['the hover on an operator shows its result'] = function()
    t.write('sum/main.tf', 'output "sum" {\n  value = 40 + length([1, 2])\n}\n')
    t.open('sum/main.tf', '+')
    vim.lsp.buf.hover()
    local window = t.wait_for('the hover', function()
      return vim.b.lsp_floating_preview
    end)
    t.contains(t.buffer_text(vim.api.nvim_win_get_buf(window)), '42')
  end,
}
