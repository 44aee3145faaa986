local t = require('support')

local OLD = 'resource "terraform_data" "old" {\n  triggers_replace = 1\n}'

local function open_committed()
  t.write('edited.tf', OLD)
  t.commit('.')
  t.open('edited.tf')
end

return {
  ['marks an unsaved edit, lists it, and follows a commit'] = function()
    open_committed()
    vim.cmd('%s/= 1/= 2/')
    t.wait_for_markers({ '2: replaces `terraform_data.old`' })

    local list = t.list_after('IacPreview')
    t.contains(list.title, '1 to replace')
    t.contains(list.blocks[1], 'terraform_data.old will be replaced')

    vim.cmd('cclose | silent write')
    t.commit('.')
    t.wait_for_markers({})
  end,

  ['a rename is put right by its code action'] = function()
    open_committed()
    vim.cmd('%s/"old"/"new"/')
    t.wait_for_markers({ '1: destroys `terraform_data.old`' })

    t.move_to('"new"')
    vim.lsp.buf.code_action({
      apply = true,
      filter = function(action)
        return action.title:find('`moved` block') ~= nil
      end,
    })
    t.wait_for_markers({})
    t.contains(t.buffer_text(0), 'from = terraform_data.old')
  end,
}
