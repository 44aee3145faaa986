-- Hands text to the user.
local M = {}

--- Fills the unnamed register, and the clipboard if there is one.
---@param text string
---@param kind 'c'|'l' by characters or by lines
function M.yank(text, kind)
  vim.fn.setreg('"', text, kind)
  if vim.fn.has('clipboard') == 1 then
    vim.fn.setreg('+', text, kind)
  end
end

return M
