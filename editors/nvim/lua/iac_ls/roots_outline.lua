-- The graph of roots as lines of text. It goes one step from each root, so a cycle is nothing special.
local M = {}

---@class iac_ls.Line
---@field text string starts with a tab if it belongs to the line above
---@field uri? string the file that it leads to
---@field line? integer in that file, from 1

local UNPLANNED = {
  included = 'not planned: other units include it',
  template = 'not planned: a template of a stack',
  excluded = 'not planned: excluded',
}

--- A path may hold a line break or a tab.
---@param text string
---@param root? iac_ls.Root
---@return iac_ls.Line
local function line_for(text, root)
  local line = { text = text:find('%c') and vim.fn.strtrans(text) or text }
  if root and type(root.uri) == 'string' then
    line.uri = root.uri --[[@as string]]
  end
  return line
end

---@param line iac_ls.Line
---@return iac_ls.Line
local function indented(line)
  line.text = '\t' .. line.text
  return line
end

---@param root iac_ls.Root
---@param dependents iac_ls.Root[]
---@return string
local function heading(root, dependents)
  local words = { UNPLANNED[root.unplanned] or ('level ' .. root.level) }
  if #root.dependencies > 0 then
    table.insert(words, 'needs ' .. #root.dependencies)
  end
  if #dependents > 0 then
    table.insert(words, 'needed by ' .. #dependents)
  end

  table.insert(words, root.kind == 'terragrunt' and 'unit' or 'root module')
  if root.stack then
    table.insert(words, 'stack ' .. root.stack)
  end
  return ('%s  (%s)'):format(root.path, table.concat(words, ' · '))
end

---@param doubts iac_ls.Doubt[]
---@param folder string
---@return iac_ls.Line[]
local function doubt_lines(doubts, folder)
  if #doubts == 0 then
    return {}
  end

  local lines = { line_for('Incomplete: some roots may be missing, or out of order') }
  for _, doubt in ipairs(doubts) do
    -- Many units can share the file that the doubt is in.
    local owner = type(doubt.root) == 'string' and ', for ' .. doubt.root or ''
    local line = line_for(('%s:%d%s: %s'):format(doubt.path, doubt.line, owner, doubt.reason))

    line.uri = vim.uri_from_fname(vim.fs.normalize(vim.fs.joinpath(folder, doubt.path), { expand_env = false }))
    line.line = doubt.line
    table.insert(lines, indented(line))
  end
  return lines
end

--- A title, what may be missing, the roots in dependency order, and then those that are never planned.
---@param answer iac_ls.Roots
---@param folder string where the answer's paths start
---@return iac_ls.Line[]
function M.lines(answer, folder)
  ---@type table<string, iac_ls.Root>, table<string, iac_ls.Root[]>
  local by_path, dependents = {}, {}
  local planned, unplanned = {}, {}
  for _, root in ipairs(answer.roots) do
    by_path[root.path] = root
    table.insert(root.unplanned and unplanned or planned, root)

    for _, needed in ipairs(root.dependencies) do
      dependents[needed] = dependents[needed] or {}
      table.insert(dependents[needed], root)
    end
  end

  local title = '%d root%s, in dependency order. <CR> opens, za folds, :IacRootsYank yanks a flowchart.'
  local lines = { line_for(title:format(#planned, #planned == 1 and '' or 's')) }
  vim.list_extend(lines, doubt_lines(answer.incomplete, folder))

  for _, root in ipairs(vim.list_extend(planned, unplanned)) do
    table.insert(lines, line_for(heading(root, dependents[root.path] or {}), root))

    for _, needed in ipairs(root.dependencies) do
      local remark = by_path[needed] and '' or '  (not among the roots)'
      table.insert(lines, indented(line_for('needs ' .. needed .. remark, by_path[needed])))
    end
    for _, dependent in ipairs(dependents[root.path] or {}) do
      table.insert(lines, indented(line_for('needed by ' .. dependent.path, dependent)))
    end
  end
  return lines
end

return M
