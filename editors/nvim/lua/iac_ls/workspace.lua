-- Decides which files the server gets, and the folder that it reads for them.
local M = {}

local json_kinds = { 'tf', 'tofu', 'tfvars' }

---@param buffer integer
---@return boolean
local function is_served(buffer)
  local name = vim.api.nvim_buf_get_name(buffer)
  if vim.bo[buffer].filetype == 'json' and not vim.list_contains(json_kinds, name:match('%.(%w+)%.json$')) then
    return false
  end

  local is_url = name:match('^%a[%w+.-]+://') ~= nil
  return name ~= '' and not is_url
end

--- The server would walk the whole of such a folder.
---@param folder string
---@return boolean
local function is_too_wide(folder)
  return folder == vim.fs.normalize('~') or folder == vim.fs.dirname(folder)
end

--- The root is wide where it can be, so that a module's callers are in it.
---@param buffer integer
---@return string? root nothing for a buffer that the server has no use for
function M.root(buffer)
  if not is_served(buffer) then
    return nil
  end

  local path = vim.fs.normalize(vim.api.nvim_buf_get_name(buffer), { expand_env = false })
  local repository = vim.fs.root(path, '.git')
  if repository and not is_too_wide(repository) then
    return repository
  end

  local working_folder = vim.fs.normalize(vim.fn.getcwd(), { expand_env = false })
  if vim.startswith(path, working_folder .. '/') and not is_too_wide(working_folder) then
    return working_folder
  end

  return vim.fs.dirname(path)
end

return M
