-- What a user's configuration may call.
local M = {}

--- The engine, the root, the workspace and what was skipped, for 'statusline'.
---@return string
function M.status()
  return require('iac_ls.context').headline(vim.api.nvim_get_current_buf())
end

return M
