local t = require('support')

local NODES = [[
variable "extra" { default = 0 }
resource "terraform_data" "node" {
  count = (terraform.workspace == "prod" ? 4 : yamldecode(file("size.yaml"))) + var.extra
}
module "far" { source = "acme/far/aws" }]]

local function open_app()
  t.write('app/main.tf', NODES)
  t.write('app/size.yaml', '2')
  t.write('app/big.tfvars', 'extra = 10')
  t.open('app/main.tf', 'node')
end

local function wait_for_line(part)
  t.wait_for(('a quickfix line with %q'):format(part), function()
    return vim.iter(vim.fn.getqflist()):any(function(item)
      return item.text:find(part, 1, true) ~= nil
    end)
  end)
end

--- Runs :IacContext, and takes the entries that have these texts.
local function pick(...)
  local wanted = { ... }
  vim.ui.select = function(items, options, use)
    local text = table.remove(wanted, 1)
    for index, item in ipairs(items) do
      if (options.format_item or tostring)(item):find(text, 1, true) then
        return use(item, index)
      end
    end
  end
  vim.cmd('IacContext')
end

return {
  ['the list and the status follow the picker'] = function()
    open_app()
    t.list_after('IacTarget')
    vim.cmd.wincmd('p')

    pick('Workspace', 'prod')
    wait_for_line('(4 instances)')
    wait_for_line('TF_WORKSPACE=prod')
    t.wait_for('the status', function()
      return require('iac_ls').status() == 'terraform · app · prod · 1 skipped'
    end)

    pick('Variable files', 'big.tfvars')
    wait_for_line('(14 instances)')
    pick('Variable files', '[x] big.tfvars')
    wait_for_line('(4 instances)')
  end,

  ['the list follows a file that is read, a rename and a deletion'] = function()
    open_app()
    t.list_after('IacTarget')
    vim.cmd.wincmd('p')

    t.write('app/size.yaml', '3')
    wait_for_line('(3 instances)')

    vim.cmd('normal! ciwserver')
    wait_for_line('-target=terraform_data.server')

    vim.cmd('silent 2,4delete')
    wait_for_line('no longer has terraform_data.server')
    t.equal(#vim.fn.getqflist(), 1)
  end,

  [':IacStatus names what was skipped'] = function()
    open_app()
    vim.cmd('IacStatus')
    t.wait_for_message('Skipped module.far: the module is not installed')
  end,

  ['a closed module that was asked for leads the list'] = function()
    t.write('app/user.tf', 'resource "terraform_data" "user" { input = module.far.id }')
    open_app()
    t.move_to('far')
    t.equal(t.list_after('IacTargetDestroy').blocks[1], 'module.far (closed; run terraform get): requested')
  end,

  [':IacLog shows what the server did'] = function()
    t.configure({ logLevel = 'debug' })
    t.open('main.tf', 'max_size')
    t.list_after('IacTarget')
    vim.cmd('IacLog')
    t.wait_for('a line in the log', function()
      return t.buffer_text():find('Impact request took', 1, true)
    end)
  end,

  ['where no address is right, nothing is yanked'] = function()
    t.write('app/main.tf', 'variable "a" {}\nmodule "m" {\n  source = "./m"\n  for_each = var.a\n}')
    t.write('app/m/main.tf', 'resource "terraform_data" "disk" {}')
    t.open('app/m/main.tf', 'disk')
    vim.cmd('IacTargetYank destroy')
    t.wait_for_message('nothing was yanked')
    t.equal(t.clipboard, {})
  end,

  ['a rename asks about a use outside the configuration'] = function()
    t.write('deploy.yml', 'terraform output -raw group_name')
    t.open('main.tf', 'group_name" {')
    local inputlist = vim.fn.inputlist
    vim.fn.inputlist = function()
      return 1
    end
    vim.ui.select = function(items, _, use)
      use(items[1], 1)
    end

    vim.lsp.buf.rename('pool')
    t.wait_for('the renamed script', function()
      local script = vim.fn.bufnr('deploy.yml')
      return script > 0 and t.buffer_text(script) == 'terraform output -raw pool'
    end)
    vim.fn.inputlist = inputlist
  end,
}
