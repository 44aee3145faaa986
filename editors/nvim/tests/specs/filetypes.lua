local t = require('support')
local tests = {}

for name, filetype in pairs({
  ['new.tf'] = 'terraform',
  ['new.tofu'] = 'terraform',
  ['new.tftest.hcl'] = 'terraform',
  ['new.tofutest.hcl'] = 'terraform',
  ['new.tfvars'] = 'terraform-vars',
  ['new.tf.json'] = 'json',
  ['terragrunt.hcl'] = 'hcl',
  ['terragrunt.hcl.json'] = 'json',
  ['terragrunt.stack.hcl'] = 'hcl',
  ['root.hcl'] = 'hcl',
  ['new.tfcomponent.hcl'] = 'hcl',
  ['new.tfstack.hcl'] = 'hcl',
  ['new.tfdeploy.hcl'] = 'hcl',
  ['new.tfquery.hcl'] = 'hcl',
  ['new.tfmock.hcl'] = 'hcl',
}) do
  tests[('%s is %s and is checked'):format(name, filetype)] = function()
    t.open(name)
    t.equal(vim.bo.filetype, filetype)
    vim.api.nvim_buf_set_lines(0, 0, -1, true, { '{ = ' })
    t.wait_for('a syntax error', function()
      return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })[1]
    end)
  end
end

for name, filetype in pairs({
  ['terragrunt.hcl'] = 'terragrunt',
  ['new.tfcomponent.hcl'] = 'terraform-stack',
  ['new.tfdeploy.hcl'] = 'terraform-deploy',
  ['new.tfquery.hcl'] = 'terraform-search',
  ['new.tfmock.hcl'] = 'terraform-mock',
}) do
  tests[('%s is served when another plugin makes it %s'):format(name, filetype)] = function()
    vim.cmd('noautocmd edit ' .. name)
    vim.bo.filetype = filetype
    t.wait_for('a client', function()
      return vim.lsp.get_clients({ name = 'iac_ls', bufnr = 0 })[1]
    end)
  end
end

tests['other JSON and buffers that are not files stay unattached'] = function()
  vim.cmd.edit('package.json')
  vim.cmd.edit('image.pkr.hcl.json')
  vim.cmd.edit('history:///main.tf')
  local client = t.open('main.tf')
  t.equal(vim.tbl_keys(client.attached_buffers), { vim.api.nvim_get_current_buf() })
  t.equal(#vim.lsp.get_clients(), 1)
end

return tests
