local t = require('support')

local function yanked_by(command)
  t.open('main.tf', 'max_size')
  vim.cmd(command)
  t.wait_for_message('yanked')
  return vim.fn.getreg('"')
end

return {
  ['fills the register and the clipboard, with no newline'] = function()
    local command = 'terraform plan -target=aws_autoscaling_group.web'
    t.equal(yanked_by('IacTargetYank'), command)
    t.equal(t.clipboard, { command })
  end,

  ['takes a mode'] = function()
    t.equal(yanked_by('IacTargetYank destroy'), 'terraform plan -destroy -target=aws_autoscaling_group.web')
  end,

  ['follows the engine and shell settings'] = function()
    t.configure({ engine = 'tofu', shell = 'powershell' })
    t.equal(yanked_by('IacTargetYank'), "tofu plan '-target=aws_autoscaling_group.web'")
  end,

  ['completes modes and refuses others'] = function()
    t.equal(vim.fn.getcompletion('IacTargetYank d', 'cmdline'), { 'destroy' })
    vim.cmd('IacTargetYank apply')
    t.wait_for_message('apply is not a mode')
  end,

  ["serves the protocol's copy command"] = function()
    local client = t.open('main.tf', 'most_recent')
    local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
    client:exec_cmd({ title = 'Copy', command = 'iac-ls.copyCommand', arguments = { place } })
    t.wait_for_message('yanked')
    t.equal(vim.fn.getreg('"'), 'terraform plan -target=data.aws_ami.web')
  end,
}
