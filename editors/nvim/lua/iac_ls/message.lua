-- Notifications that carry the plugin's name.
local M = {}

--- Tells the user what was done.
---@param text string
function M.inform(text)
  vim.notify('iac-ls: ' .. text, vim.log.levels.INFO)
end

--- Tells the user why nothing was done.
---@param text string
function M.warn(text)
  vim.notify('iac-ls: ' .. text, vim.log.levels.WARN)
end

return M
