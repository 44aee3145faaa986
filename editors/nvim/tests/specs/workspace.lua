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
}
