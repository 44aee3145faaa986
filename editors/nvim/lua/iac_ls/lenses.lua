-- Neovim shows no code lenses until it is told to.
local M = {}

--- From Neovim 0.12, this keeps a buffer's lenses current.
---@param buffer integer
function M.enable(buffer)
  if vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
end

--- Neovim 0.11 asks for lenses only on demand.
---@param buffer integer
function M.refresh(buffer)
  if not vim.lsp.codelens.enable then
    ---@diagnostic disable-next-line: deprecated
    vim.lsp.codelens.refresh({ bufnr = buffer })
  end
end

return M
