local M = {}

---@param text string
function M.inform(text)
  vim.notify('iac-ls: ' .. text, vim.log.levels.INFO)
end

---@param text string
function M.warn(text)
  vim.notify('iac-ls: ' .. text, vim.log.levels.WARN)
end

return M
