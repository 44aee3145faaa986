-- The server's log, in a buffer. Neovim's own log would keep only its warnings and errors.
local M = {}

local MAX_LINES = 5000
local LEVELS = { 'error', 'warn', 'info', 'debug', 'debug' }

---@type string[]
local lines = {}
---@type integer?
local buffer

local function fill()
  if buffer and vim.api.nvim_buf_is_loaded(buffer) then
    vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
  end
end

--- Handles `window/logMessage`.
---@param params lsp.LogMessageParams
function M.add(params)
  local entry = ('%s [%s] %s'):format(os.date('%H:%M:%S'), LEVELS[params.type], params.message)
  vim.list_extend(lines, vim.split(entry, '\n'))

  if #lines > MAX_LINES then
    lines = vim.list_slice(lines, MAX_LINES / 2)
  end
  fill()
end

--- Shows the log in a new window.
function M.show()
  buffer = vim.api.nvim_create_buf(false, true)
  vim.bo[buffer].bufhidden = 'wipe'

  fill()
  vim.api.nvim_open_win(buffer, true, { split = 'below' })
end

return M
