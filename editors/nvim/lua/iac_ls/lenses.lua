-- Neovim shows no code lenses until it is told to.
local M = {}

--- Neovim 0.11 asks for lenses only on demand.
---@param buffer integer
local function refresh_on_changes(buffer)
  local function refresh()
    if #vim.lsp.get_clients({ name = 'iac_ls', bufnr = buffer }) > 0 then
      ---@diagnostic disable-next-line: deprecated
      vim.lsp.codelens.refresh({ bufnr = buffer })
    end
  end

  local group = vim.api.nvim_create_augroup('iac_ls.lenses', { clear = false })
  vim.api.nvim_clear_autocmds({ group = group, buffer = buffer })
  vim.api.nvim_create_autocmd(
    { 'BufEnter', 'BufWritePost', 'InsertLeave', 'TextChanged', 'CursorHold' },
    { group = group, buffer = buffer, callback = refresh }
  )

  vim.schedule(refresh)
end

--- Shows a buffer's code lenses, and keeps them current.
---@param buffer integer
function M.show(buffer)
  if vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  else
    refresh_on_changes(buffer)
  end
end

return M
