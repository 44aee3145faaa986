local t = require('support')

return {
  ['the committed tags are current'] = function()
    t.write('doc/iac-ls.txt', t.read(t.plugin .. '/doc/iac-ls.txt'))
    vim.cmd.helptags('doc')
    t.equal(t.read(t.plugin .. '/doc/tags'), t.read('doc/tags'))
  end,

  ['every command has an entry'] = function()
    local commands = vim.fn.getcompletion('Iac', 'command')
    t.equal(#commands, 11)
    for _, command in ipairs(commands) do
      vim.cmd.help(':' .. command)
      t.contains(vim.api.nvim_get_current_line(), ('*:%s*'):format(command))
    end
  end,

  ['every link leads somewhere'] = function()
    for tag in t.read(t.plugin .. '/doc/iac-ls.txt'):gmatch('%s|([^%s|]+)|') do
      vim.cmd.help(tag)
      t.contains(vim.api.nvim_get_current_line(), ('*%s*'):format(tag))
    end
  end,
}
