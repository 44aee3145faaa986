local t = require('support')

local function report()
  vim.cmd('silent checkhealth iac_ls')
  return t.wait_for('the report', function()
    return t.buffer_text():find('Log: ') and t.buffer_text()
  end)
end

return {
  ['finds nothing wrong with the documented set-up'] = function()
    local client = t.open('main.tf')
    local text = report()
    t.contains(text, ('iac-ls %s at '):format(client.server_info.version))
    t.contains(text, 'Running in ' .. client.root_dir)
    t.equal({ text:match('WARNING.*'), text:match('ERROR.*') }, {})
  end,

  ['says how to get a missing binary'] = function()
    vim.lsp.config('iac_ls', { cmd = { 'iac-ls-missing' } })
    local text = report()
    t.contains(text, 'ERROR `iac-ls-missing` was not found')
    t.contains(text, 'cargo install')
  end,

  ['notices another program in its place'] = function()
    vim.lsp.config('iac_ls', { cmd = { 'true' } })
    t.contains(report(), 'does not answer `--version`')
  end,

  ['names mistaken settings'] = function()
    t.configure({ engine = 'pulumi', varFiles = 'prod.tfvars', codelens = false })
    local text = report()
    t.contains(text, '`engine` must be one of auto, terraform, tofu')
    t.contains(text, '`varFiles` must be a list of strings')
    t.contains(text, '`codelens` is not a setting')
  end,
}
