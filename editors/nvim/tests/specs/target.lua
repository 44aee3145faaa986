local t = require('support')

local function addresses(list)
  local found = vim.tbl_map(function(text)
    return text:match('^[^ :]+')
  end, list.blocks)
  table.sort(found)
  return found
end

local function entry(list, address)
  for index, text in ipairs(list.blocks) do
    if text:match('^[^ :]+') == address then
      return text, index
    end
  end
  error(('%s is not in %s'):format(address, vim.inspect(list)), 2)
end

return {
  [':IacTarget lists what the block pulls in, and why'] = function()
    t.open('main.tf', 'max_size')
    local list = t.list_after('IacTarget')
    t.equal(vim.bo.buftype, 'quickfix')
    t.equal(list.title, '-target aws_autoscaling_group.web: 8 blocks')
    t.equal(addresses(list), {
      'aws_autoscaling_group.web',
      'aws_launch_template.web',
      'aws_lb_target_group.admin',
      'aws_lb_target_group.api',
      'aws_lb_target_group.shop',
      'data.aws_ami.web',
      'module.network.aws_subnet.private',
      'module.network.aws_vpc.main',
    })
    t.equal(list.blocks[1], 'aws_autoscaling_group.web: requested')
    t.equal(
      entry(list, 'aws_lb_target_group.api'),
      'aws_lb_target_group.api: needed by aws_autoscaling_group.web through target_group_arns → local.pools'
    )
    t.contains(entry(list, 'module.network.aws_subnet.private'), '(2 instances)')
    t.equal(vim.list_slice(list.remarks, #list.remarks - 1), {
      'Outputs in the plan: group_name',
      'terraform plan -target=aws_autoscaling_group.web',
    })
  end,

  ['an entry jumps to its block'] = function()
    t.open('main.tf', 'max_size')
    local _, index = entry(t.list_after('IacTarget'), 'module.network.aws_vpc.main')
    vim.cmd('silent cc ' .. index)
    t.equal(vim.fn.expand('%:.'), 'network/main.tf')
    t.equal(vim.api.nvim_get_current_line(), 'resource "aws_vpc" "main" {')
  end,

  ['unsaved changes count'] = function()
    t.open('main.tf', 'image_id')
    vim.api.nvim_set_current_line('  image_id = "ami-1"')
    t.equal(t.list_after('IacTarget').blocks, { 'aws_launch_template.web: requested' })
  end,

  [':IacTargetDestroy lists what goes with the block'] = function()
    t.open('pools.tf', '8081')
    local list = t.list_after('IacTargetDestroy')
    t.equal(list.blocks, {
      'aws_lb_target_group.api: requested',
      'aws_autoscaling_group.web: depends on aws_lb_target_group.api through target_group_arns → local.pools',
    })
    t.equal(list.remarks[#list.remarks], 'terraform plan -destroy -target=aws_lb_target_group.api')
  end,

  [':IacTargetExclude lists what is left out'] = function()
    t.configure({ engine = 'tofu' })
    t.open('main.tf', 'most_recent')
    local list = t.list_after('IacTargetExclude')
    t.equal(addresses(list), { 'aws_autoscaling_group.web', 'aws_launch_template.web', 'data.aws_ami.web' })
    t.equal(list.remarks[#list.remarks], 'tofu plan -exclude=data.aws_ami.web')
  end,

  ['typed addresses stay text'] = function()
    local key = [["a \" %#|<cr> b"]]
    t.write('keys.tf', ('resource "terraform_data" "k" {\n  for_each = toset([%s, "c"])\n}'):format(key))
    t.open('main.tf')
    local list = t.list_after(('IacTarget terraform_data.k[%s]  data.aws_ami.web'):format(key))
    t.equal(addresses(list), { 'data.aws_ami.web', 'terraform_data.k' })
    t.contains(list.title, key)
    t.contains(list.remarks[#list.remarks], key)
  end,

  ['a misspelt address gets a suggestion'] = function()
    t.open('main.tf')
    vim.cmd('IacTarget aws_launch_template.wbe')
    t.contains(t.wait_for_message('names no block'), 'Did you mean aws_launch_template.web')
  end,

  ["a malformed address gets the server's complaint"] = function()
    t.open('main.tf')
    vim.cmd('IacTarget aws_launch_template.web[')
    t.wait_for_message('aws_launch_template.web[')
  end,

  ['a module that is not installed is named'] = function()
    t.write('remote.tf', 'module "eks" {\n  source = "team/eks/aws"\n}')
    t.open('remote.tf', 'source')
    local list = t.list_after('IacTarget')
    t.contains(list.title, 'perhaps more')
    t.contains(list.remarks[1], 'Incomplete: module.eks')
  end,

  ['the user chooses between roots'] = function()
    t.write('staging/main.tf', 'module "net" {\n  source = "../network"\n  zones  = ["a"]\n}')
    local offered
    vim.ui.select = function(answers, options, choose)
      offered = vim.tbl_map(options.format_item, answers)
      choose(answers[vim.fn.index(offered, 'staging: module.net.aws_subnet.private') + 1])
    end
    t.open('network/main.tf', 'availability_zone =')
    local list = t.list_after('IacTarget')
    t.equal(#assert(offered, 'the server named only one root'), 2)
    t.equal(list.blocks[1], 'module.net.aws_subnet.private (1 instance): requested')
  end,

  ['varFiles decides the instances'] = function()
    t.write('counted/main.tf', 'variable "n" {}\nresource "terraform_data" "a" {\n  count = var.n\n}')
    t.write('counted/prod.tfvars', 'n = 3')
    t.configure({ varFiles = { 'prod.tfvars' } })
    t.open('counted/main.tf', 'count')
    t.equal(t.list_after('IacTarget').blocks, { 'terraform_data.a (3 instances): requested' })
  end,

  ['a count that cannot be told is not guessed'] = function()
    t.write('counted/main.tf', 'variable "n" {}\nresource "terraform_data" "a" {\n  count = var.n\n}')
    t.open('counted/main.tf', 'count')
    t.equal(t.list_after('IacTarget').blocks, { 'terraform_data.a (instances unknown): requested' })
  end,

  ['outside a block, it says where to put the cursor'] = function()
    t.open('main.tf', 'required_providers')
    vim.cmd('IacTarget')
    t.wait_for_message('put the cursor in a resource')
  end,

  ['without a server, it points to :checkhealth'] = function()
    vim.cmd('IacTarget')
    t.wait_for_message(':checkhealth iac_ls')
  end,
}
