local t = require('support')

--- The text that Neovim draws for the lenses of the cursor's line.
local function drawn_lens()
  vim.cmd.redraw()
  local row = vim.fn.line('.') - 1
  for name, namespace in pairs(vim.api.nvim_get_namespaces()) do
    if name:find('codelens') then
      local mark = vim.api.nvim_buf_get_extmarks(0, namespace, { row, 0 }, { row, -1 }, { details = true })[1]
      local chunks = mark and (mark[4].virt_text or mark[4].virt_lines[1]) or {}
      local text = vim.trim(table.concat(vim.tbl_map(function(chunk)
        return chunk[1]
      end, chunks)))
      if text ~= '' then
        return text
      end
    end
  end
end

--- Neovim 0.11 draws a placeholder until the server has resolved a lens.
local function wait_for_lens(text)
  t.wait_for(('a lens with %q'):format(text), function()
    return (drawn_lens() or ''):find(text, 1, true)
  end)
end

return {
  ['appear unasked, and open the list'] = function()
    t.open('main.tf', 'resource "aws_autoscaling_group"')
    wait_for_lens('pulls in 7')
    t.equal(t.list_after(vim.lsp.codelens.run).title, '-target aws_autoscaling_group.web: 8 blocks')
  end,

  ['follow edits'] = function()
    t.open('main.tf', 'resource "aws_autoscaling_group"')
    wait_for_lens('pulls in 7')
    vim.cmd('silent /target_group_arns/delete | silent write')
    t.move_to('resource "aws_autoscaling_group"')
    wait_for_lens('pulls in 4')
  end,

  ['can be turned off'] = function()
    t.configure({ codeLens = false })
    local client = t.open('main.tf')
    local document = { textDocument = vim.lsp.util.make_text_document_params() }
    local response = assert(client:request_sync('textDocument/codeLens', document, 20000))
    t.equal(response.err, nil)
    t.equal(response.result or {}, {})
  end,
}
