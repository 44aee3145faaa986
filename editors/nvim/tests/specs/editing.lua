local t = require('support')

local function warning()
  return t.wait_for('a warning', function()
    return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN })[1]
  end)
end

local function marked_text(diagnostic)
  return vim.api.nvim_buf_get_text(0, diagnostic.lnum, diagnostic.col, diagnostic.end_lnum, diagnostic.end_col, {})[1]
end

return {
  ['the warning marks the key'] = function()
    t.open('main.tf')
    local diagnostic = warning()
    t.equal(diagnostic.source, 'iac-ls')
    t.contains(marked_text(diagnostic), 'LastScanned')
    t.contains(diagnostic.message, 'LastScanned')
  end,

  ['wide characters earlier in the line do not shift the warning'] = function()
    t.open('main.tf')
    local plain = marked_text(warning())
    t.write('wide/main.tf', (t.read('main.tf'):gsub('ignore_changes = %[', '%0/* é🙂 */ ')))
    t.open('wide/main.tf')
    t.equal(marked_text(warning()), plain)
  end,

  ['the quick fix is saved to disk and clears the warning'] = function()
    local expected = t.read('main.tf'):gsub('tags%.LastScanned', 'tags["LastScanned"]')
    t.open('main.tf', 'LastScanned')
    warning()
    vim.lsp.buf.code_action({
      apply = true,
      filter = function(action)
        return action.kind == 'quickfix' and action.isPreferred
      end,
    })
    t.wait_for('the edit', function()
      return vim.bo.modified
    end)
    vim.cmd('silent write')
    t.equal(t.read('main.tf'), expected)
    t.wait_for('a clean file', function()
      return #vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN }) == 0
    end)
  end,

  ['the hover tells what -target pulls in'] = function()
    t.open('main.tf', 'aws_autoscaling_group')
    vim.lsp.buf.hover()
    local window = t.wait_for('the hover', function()
      return vim.b.lsp_floating_preview
    end)
    local text = t.buffer_text(vim.api.nvim_win_get_buf(window))
    for _, part in ipairs({ '-target', 'aws_lb_target_group.admin', 'local.pools', 'module.network.aws_vpc.main' }) do
      t.contains(text, part)
    end
    t.equal(text:find('(command:', 1, true), nil)
  end,

  ['renaming a local changes a file that was not open'] = function()
    t.open('pools.tf', 'pools')
    vim.lsp.buf.rename('target_groups')
    t.wait_for('the edit', function()
      return vim.bo.modified
    end)
    vim.cmd('silent wall')
    t.contains(t.read('pools.tf'), 'target_groups = [')
    t.contains(t.read('main.tf'), 'target_group_arns   = local.target_groups')
  end,
}
