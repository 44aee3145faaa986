-- IAC_LS_BINARY=/path/to/iac-ls nvim --clean -n --headless -l tests/run.lua [PART_OF_A_TEST_NAME]
local tests_folder = vim.fs.dirname(vim.fn.fnamemodify(arg[0], ':p'))
package.path = tests_folder .. '/?.lua;' .. package.path
local support = require('support')

local function say(text)
  io.stdout:write(text, '\n')
end

support.install()
say(('Neovim %s'):format(vim.version()))

local passed, failed = 0, 0
for _, path in ipairs(vim.fn.glob(tests_folder .. '/specs/*.lua', false, true)) do
  for name, test in vim.spairs(dofile(path)) do
    local title = ('%s: %s'):format(vim.fn.fnamemodify(path, ':t:r'), name)
    if title:find(arg[1] or '', 1, true) then
      local succeeded, problem = xpcall(support.isolated, debug.traceback, test)
      if succeeded then
        passed = passed + 1
        say('ok      ' .. title)
      else
        failed = failed + 1
        say(('FAILED  %s\n%s'):format(title, problem))
      end
    end
  end
end

say(('%d passed, %d failed'):format(passed, failed))
vim.cmd.cquit({ count = (failed > 0 or passed == 0) and 1 or 0 })
