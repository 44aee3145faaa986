local t = require('support')

local APP = 'live/app/terragrunt.hcl'
local NETWORK_MODULE = 'modules/network/main.tf'

local function open(path, text)
  t.enter_copy_of('terragrunt')
  t.commit('.')
  return t.open(path, text)
end

local function wait_for_diagnostic(part)
  return t.wait_for(('a diagnostic with %q'):format(part), function()
    return vim.iter(vim.diagnostic.get(0)):find(function(diagnostic)
      return diagnostic.message:find(part, 1, true) ~= nil
    end)
  end)
end

--- Puts the cursor on the output that the unit reads from its dependency.
local function open_at_output()
  local client = open(APP, 'outputs.subnets')
  vim.cmd('normal! fsfs')
  return client
end

return {
  ['a unit is coloured, has a status, and an unknown input is marked as it is typed'] = function()
    open(APP, 'image')
    t.equal(vim.b.current_syntax, 'hcl')
    t.wait_for('the status', function()
      return require('iac_ls').status() == 'terraform · app'
    end)

    vim.cmd('normal! Ocolour = "red"')
    local diagnostic = wait_for_diagnostic('colour')
    t.equal({ diagnostic.code, diagnostic.lnum + 1 }, { 'unknown-unit-input', vim.fn.line('.') })
  end,

  ["a dependency's outputs are completed"] = function()
    local client = open_at_output()
    local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
    local result = client:request_sync('textDocument/completion', place, 20000, 0).result

    local labels = vim.tbl_map(function(item)
      return item.label
    end, result.items or result)
    table.sort(labels)
    t.equal(labels, { 'network_id', 'subnets' })
  end,

  ["an output is defined in the other unit's module"] = function()
    open_at_output()
    vim.lsp.buf.definition()
    t.wait_for('the jump', function()
      return vim.fn.expand('%:.') == NETWORK_MODULE
    end)
    t.equal(vim.api.nvim_get_current_line(), 'output "subnets" {')
  end,

  ['an output is renamed from a unit that reads it'] = function()
    open_at_output()
    vim.lsp.buf.rename('ranges')
    t.wait_for('the edit', function()
      return vim.bo.modified
    end)
    vim.cmd('silent wall')

    t.contains(t.read(APP), 'subnets = dependency.network.outputs.ranges')
    t.contains(t.read(APP), 'ranges = ["10.0.0.0/24"]')
    t.contains(t.read(NETWORK_MODULE), 'output "ranges"')
    t.contains(t.read('catalog/worker/terragrunt.hcl'), 'outputs.ranges')
  end,

  ["a resource has a terragrunt command, to run in the unit's folder"] = function()
    local command = 'terragrunt plan -target=terraform_data.subnet'
    open(NETWORK_MODULE, 'subnet" {')
    -- Only the index tells which unit runs a module.
    t.wait_for('the index', function()
      return require('iac_ls').status() == 'terraform · network'
    end)

    vim.lsp.buf.hover()
    local window = t.wait_for('the hover', function()
      return vim.b.lsp_floating_preview
    end)
    t.contains(t.buffer_text(vim.api.nvim_win_get_buf(window)), command)

    vim.cmd('IacTargetYank')
    t.wait_for_message('to run in live/network')
    t.equal(t.clipboard, { command })

    local remarks = t.list_after('IacTarget').remarks
    t.equal(vim.list_slice(remarks, #remarks - 1), { 'Run in live/network:', command })
  end,

  ["addresses are taken from a unit's file"] = function()
    open(APP)
    local remarks = t.list_after('IacTarget terraform_data.service').remarks
    t.equal(remarks[#remarks], 'terragrunt plan -target=terraform_data.service')
  end,

  ['an input that replaces a resource is marked and listed'] = function()
    open(APP, 'web:1')
    vim.cmd('s/web:1/web:2/')
    t.wait_for_markers({ vim.fn.line('.') .. ': replaces `terraform_data.service[0]`' })
    t.contains(t.list_after('IacPreview').blocks[1], 'terraform_data.service[0] will be replaced')
  end,

  ['a component file is checked beyond its syntax'] = function()
    t.write('stack/main.tfcomponent.hcl', 'output "a" {\n  type  = string\n  value = var.missing\n}')
    t.open('stack/main.tfcomponent.hcl')
    t.equal(wait_for_diagnostic('missing').lnum, 2)
  end,
}
