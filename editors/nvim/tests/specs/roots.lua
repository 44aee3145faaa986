local t = require('support')

local function write_unit(folder, dependency)
  t.write(folder .. '/terragrunt.hcl', ('dependencies {\n  paths = [%s]\n}'):format(dependency))
end

--- Runs :IacRoots, and returns the lines of its window.
local function show()
  local before = vim.api.nvim_get_current_buf()
  vim.cmd('IacRoots')
  t.wait_for('the list', function()
    return vim.api.nvim_get_current_buf() ~= before
  end)
  return vim.api.nvim_buf_get_lines(0, 0, -1, true)
end

local function open_and_show()
  t.open('root.hcl')
  return show()
end

local function press_enter_on(text)
  t.move_to(text)
  vim.cmd.normal(vim.keycode('<CR>'))
end

return {
  ['come in order, with what each needs and what needs it'] = function()
    t.enter_copy_of('terragrunt')
    local lines = open_and_show()

    t.contains(lines[1], '4 roots')
    t.equal(vim.list_slice(lines, 2, 9), {
      'live/network  (level 0 · needed by 3 · unit)',
      '\tneeded by dns',
      '\tneeded by live/app',
      '\tneeded by live/workers/.terragrunt-stack/mail',
      'dns  (level 1 · needs 1 · root module)',
      '\tneeds live/network',
      'live/app  (level 1 · needs 1 · unit)',
      '\tneeds live/network',
    })
    t.contains(lines[12], 'catalog/worker  (not planned: a template of a stack')

    press_enter_on('needed by live/app')
    t.equal(vim.fn.expand('%:.'), 'live/app/terragrunt.hcl')
    t.equal(#vim.api.nvim_list_wins(), 2)
  end,

  ['are listed again and yanked from their own window'] = function()
    t.enter_copy_of('terragrunt')
    t.equal(open_and_show(), show())
    t.equal(#vim.api.nvim_list_wins(), 2)

    vim.cmd('IacRootsYank')
    t.wait_for_message('Mermaid')
    t.equal(t.clipboard[1], 'flowchart LR')
    t.contains(vim.fn.getreg('"'), '"dns"')
  end,

  ['lead to what makes them incomplete, even from the only window'] = function()
    t.enter_copy_of('terragrunt')
    write_unit('vague', 'run_cmd("where")')
    t.contains(open_and_show()[2], 'Incomplete')

    vim.cmd('silent only')
    press_enter_on('vague/terragrunt.hcl:')
    t.equal({ vim.fn.expand('%:.'), vim.fn.line('.'), vim.wo.foldmethod }, { 'vague/terragrunt.hcl', 2, 'manual' })
  end,

  ['may form a cycle, and have any name'] = function()
    t.enter_copy_of('terragrunt')
    write_unit('a | #\nb', '"../c"')
    write_unit('c', '"../a | #\\nb"')
    t.contains(table.concat(open_and_show(), '\n'), '\tneeds c\n\tneeded by c\n')

    press_enter_on('needs a | #^@b')
    t.equal(vim.fn.expand('%:.'), 'a | #\nb/terragrunt.hcl')
  end,

  ['start folded when there are many'] = function()
    t.enter_copy_of('terragrunt')
    for number = 1, 100 do
      write_unit('many/' .. number, '"../../live/network"')
    end

    t.equal(open_and_show()[2], 'live/network  (level 0 · needed by 103 · unit)')
    t.equal({ vim.fn.foldclosed(2), vim.fn.foldclosedend(2) }, { 2, 105 })
  end,
}
