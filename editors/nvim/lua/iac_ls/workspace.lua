-- Decides which files the server gets, and the folder that it reads for them.
local M = {}

local json_kinds = { 'tf', 'tofu', 'tfvars' }
local terragrunt_files = { 'root.hcl', 'terragrunt.hcl', 'terragrunt.hcl.json', 'terragrunt.stack.hcl' }

---@param name string
---@return boolean
local function is_our_json(name)
  return vim.list_contains(json_kinds, name:match('%.(%w+)%.json$')) or vim.fs.basename(name) == 'terragrunt.hcl.json'
end

---@param buffer integer
---@return boolean
local function is_served(buffer)
  local name = vim.api.nvim_buf_get_name(buffer)
  if vim.bo[buffer].filetype == 'json' and not is_our_json(name) then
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

--- The outermost folder above a file that Terragrunt has a file in.
---@param path string
---@return string?
local function terragrunt_top(path)
  local top
  for folder in vim.fs.parents(path) do
    if is_too_wide(folder) then
      break
    end

    for _, name in ipairs(terragrunt_files) do
      if vim.uv.fs_stat(vim.fs.joinpath(folder, name)) then
        top = folder
      end
    end
  end
  return top
end

--- The root is wide where it can be, so that a module's callers are in it.
---@param buffer integer
---@return string? root nothing for a buffer that the server has no use for
function M.root(buffer)
  if not is_served(buffer) then
    return nil
  end

  local path = vim.fs.normalize(vim.api.nvim_buf_get_name(buffer), { expand_env = false })

  -- What Terragrunt downloads or generates belongs to the folder above, even if it is a Git clone.
  path = path:match('^(.-/%.terragrunt%-cache)/') or path
  path = path:match('^(.-/%.terragrunt%-stack)/') or path

  local repository = vim.fs.root(path, '.git')
  if repository and not is_too_wide(repository) then
    return repository
  end

  -- Units need one another, so all that share a `root.hcl` get one server.
  local folder = terragrunt_top(path) or vim.fs.dirname(path)

  local working_folder = vim.fs.normalize(vim.fn.getcwd(), { expand_env = false })
  if vim.startswith(folder, working_folder .. '/') and not is_too_wide(working_folder) then
    return working_folder
  end

  return folder
end

return M
