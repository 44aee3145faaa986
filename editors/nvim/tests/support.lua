-- Gives each test a copy of the demo and a server of its own.
local M = {}

-- Only a failing test waits this long.
local PATIENCE_MS = 20000

M.plugin = vim.fs.dirname(vim.fs.dirname(vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p')))
M.repository = vim.fs.dirname(vim.fs.dirname(M.plugin))

--- What `vim.notify` has shown in this test.
M.messages = {}

function M.equal(actual, expected)
  if not vim.deep_equal(actual, expected) then
    error(('expected %s\nbut got %s'):format(vim.inspect(expected), vim.inspect(actual)), 2)
  end
end

function M.contains(text, part)
  if not text:find(part, 1, true) then
    error(('expected %q in:\n%s'):format(part, text), 2)
  end
end

--- Returns the first true result of `probe`.
function M.wait_for(what, probe)
  local result
  vim.wait(PATIENCE_MS, function()
    result = probe()
    return result and true or false
  end, 10)
  return result or error(('%s never came; messages: %s'):format(what, vim.inspect(M.messages)), 2)
end

function M.wait_for_message(part)
  return M.wait_for(('a message with %q'):format(part), function()
    return vim.iter(M.messages):find(function(message)
      return message:find(part, 1, true) ~= nil
    end)
  end)
end

function M.read(path)
  return table.concat(vim.fn.readfile(path), '\n')
end

function M.write(path, text)
  vim.fn.mkdir(vim.fs.dirname(path), 'p')
  vim.fn.writefile(vim.split(text, '\n'), path)
end

function M.commit(folder)
  for _, command in ipairs({ { 'init' }, { 'add', '.' }, { 'commit', '--no-gpg-sign', '--message', 'Change' } }) do
    local git = { 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.invalid' }
    M.equal(vim.system(vim.list_extend(git, command), { cwd = folder }):wait().code, 0)
  end
end

function M.buffer_text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), '\n')
end

function M.configure(settings)
  vim.lsp.config('iac_ls', { settings = { ['iac-ls'] = settings } })
end

function M.move_to(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search([[\V]] .. vim.fn.escape(text, [[\]]), 'cW') > 0, text .. ' is not in the buffer')
end

--- Edits a file, waits for the server, and perhaps puts the cursor on some text.
function M.open(path, text)
  vim.cmd.edit(vim.fn.fnameescape(path))
  local client = M.wait_for('a client', function()
    return vim.lsp.get_clients({ name = 'iac_ls', bufnr = 0 })[1]
  end)
  if text then
    M.move_to(text)
  end
  return client
end

--- Takes an Ex command or a function, and returns the quickfix list that it opens.
function M.list_after(action)
  local before = vim.fn.getqflist({ id = 0 }).id
  if type(action) == 'string' then
    vim.cmd(action)
  else
    action()
  end
  M.wait_for('a quickfix list', function()
    return vim.fn.getqflist({ id = 0 }).id ~= before
  end)
  local list = { title = vim.fn.getqflist({ title = 0 }).title, blocks = {}, remarks = {} }
  for _, item in ipairs(vim.fn.getqflist()) do
    table.insert(item.valid == 1 and list.blocks or list.remarks, item.text)
  end
  return list
end

function M.wait_for_markers(expected)
  M.wait_for('the markers ' .. vim.inspect(expected), function()
    local namespace = vim.api.nvim_create_namespace('iac_ls.preview')
    local found = {}
    for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true })) do
      table.insert(found, ('%d: %s'):format(mark[2] + 1, mark[4].virt_text[1][1]))
    end
    return vim.deep_equal(found, expected)
  end)
end

--- The set-up that the docs give: the binary on PATH, the folder on the runtime path, and `enable`.
function M.install()
  local binary = assert(vim.env.IAC_LS_BINARY, 'set IAC_LS_BINARY to the server')
  local bin = vim.fn.tempname()
  vim.fn.mkdir(bin)
  assert(vim.uv.fs_symlink(assert(vim.uv.fs_realpath(binary)), bin .. '/iac-ls'))
  vim.env.PATH = bin .. ':' .. vim.env.PATH
  vim.env.SHELL = '/bin/bash'

  -- In place of the desktop's, which the tests must not overwrite.
  local function copy(lines)
    M.clipboard = lines
  end
  local function paste()
    return M.clipboard
  end
  vim.g.clipboard = { name = 'test', copy = { ['+'] = copy, ['*'] = copy }, paste = { ['+'] = paste, ['*'] = paste } }
  vim.notify = function(message)
    table.insert(M.messages, message)
  end
  vim.o.report = 1000
  vim.opt.shortmess:append('WF')

  vim.opt.runtimepath:append(M.plugin)
  vim.cmd.runtime('plugin/iac_ls.lua')
  vim.lsp.enable('iac_ls')
end

--- Makes a copy of a folder of `fixtures` the current directory.
function M.enter_copy_of(fixture)
  local project = vim.fn.tempname() .. '/my ' .. fixture
  vim.fn.mkdir(vim.fs.dirname(project))
  M.equal(vim.system({ 'cp', '-R', M.repository .. '/fixtures/' .. fixture, project }):wait().code, 0)
  vim.fn.chdir(project)
end

local function close_everything()
  -- A file that the test has just opened attaches in a scheduled call, which would start a server after the stop.
  local has_settled = false
  vim.schedule(function()
    has_settled = true
  end)
  M.wait_for('the scheduled calls', function()
    return has_settled
  end)
  for _, client in ipairs(vim.lsp.get_clients({ _uninitialized = true })) do
    client:stop()
  end
  M.wait_for("the servers' exit", function()
    return #vim.lsp.get_clients({ _uninitialized = true }) == 0
  end)
  vim.cmd('silent tabonly! | new | silent only! | silent %bwipeout!')
end

function M.isolated(test)
  local select = vim.ui.select
  M.messages, M.clipboard = {}, {}
  vim.v.errmsg = ''
  vim.lsp.config.iac_ls = {}
  M.enter_copy_of('demo')

  local succeeded, problem = xpcall(test, debug.traceback)
  vim.ui.select = select
  close_everything()
  if not succeeded then
    error(problem, 0)
  end
  -- An error in a callback does not reach the test.
  M.equal(vim.v.errmsg, '')
end

return M
