local t = require('support')

return {
  ['is the Git repository'] = function()
    local project = vim.fn.getcwd()
    vim.fn.mkdir('.git')
    vim.fn.chdir('network')
    t.equal(t.open('main.tf').root_dir, project)
  end,

  ['is the current directory outside a repository'] = function()
    t.equal(t.open('network/main.tf').root_dir, vim.fn.getcwd())
  end,

  ["is the file's folder, rather than the whole disk"] = function()
    local project = vim.fn.getcwd()
    vim.fn.chdir('/')
    t.equal(t.open(project .. '/network/main.tf').root_dir, project .. '/network')
  end,

  ['is all that shares a root.hcl, from inside one unit'] = function()
    t.enter_copy_of('terragrunt')
    local project = vim.fn.getcwd()
    vim.fn.chdir('live/app')

    for _, file in ipairs({ 'live/app/terragrunt.hcl', 'live/network/terragrunt.hcl', 'modules/app/main.tf' }) do
      t.equal(t.open(project .. '/' .. file).root_dir, project)
    end
    t.equal(#vim.lsp.get_clients(), 1)
  end,

  ["is not a clone in Terragrunt's cache"] = function()
    t.enter_copy_of('terragrunt')
    vim.fn.mkdir('.git')
    vim.fn.mkdir('live/app/.terragrunt-cache/a/b/.git', 'p')
    t.equal(t.open('live/app/.terragrunt-cache/a/b/main.tf').root_dir, vim.fn.getcwd())
  end,
}
