-- Shows an answer as a quickfix list.
local M = {}

---@type table<iac_ls.Mode, { flags: string, relation: string }>
local wording = {
  target = { flags = '-target', relation = 'needed by' },
  destroy = { flags = '-destroy -target', relation = 'depends on' },
  exclude = { flags = '-exclude', relation = 'depends on' },
}

---@param count integer
---@param noun string
---@return string
local function plural(count, noun)
  return ('%d %s%s'):format(count, noun, count == 1 and '' or 's')
end

---@param resource iac_ls.Resource
---@return string
local function instance_count(resource)
  local instances = resource.instances
  if type(instances) ~= 'table' then
    return ' (instances unknown)'
  end

  if vim.deep_equal(instances, { resource.address }) then
    return ''
  elseif #instances == 0 then
    return ' (no instances)'
  end
  return (' (%s)'):format(plural(#instances, 'instance'))
end

---@param resource iac_ls.Resource
---@param mode iac_ls.Mode
---@return string
local function reason(resource, mode)
  if resource.requested then
    return 'requested'
  end

  local words = {}
  if resource.uncertain then
    table.insert(words, 'perhaps')
  end
  if type(resource.pulled_by) == 'string' then
    table.insert(words, wording[mode].relation .. ' ' .. resource.pulled_by)
  else
    table.insert(words, 'included')
  end
  if #resource.through > 0 then
    table.insert(words, 'through ' .. table.concat(resource.through, ' → '))
  end

  return table.concat(words, ' ')
end

--- What belongs to no block.
---@param answer iac_ls.Answer
---@return string[]
local function remarks(answer)
  local lines = {}

  for _, gap in ipairs(answer.incomplete) do
    table.insert(lines, ('Incomplete: %s: %s'):format(gap.address, gap.reason))
  end
  for _, note in ipairs(answer.notes) do
    table.insert(lines, 'Note: ' .. note.message)
  end
  table.insert(lines, answer.assumed.message)
  if #answer.outputs > 0 then
    table.insert(lines, 'Outputs in the plan: ' .. table.concat(answer.outputs, ', '))
  end
  if answer.command ~= '' then
    local is_beside_block = not answer.header or vim.fs.dirname(answer.header.uri) == answer.root
    if not is_beside_block then
      table.insert(lines, ('Run in %s:'):format(vim.fn.fnamemodify(vim.uri_to_fname(answer.root), ':~:.')))
    end
    table.insert(lines, answer.command)
  end

  return lines
end

---@param resource iac_ls.Resource
---@param text string
---@param encoding 'utf-8'|'utf-16'|'utf-32'
---@return vim.quickfix.entry
local function entry(resource, text, encoding)
  -- One at a time, because Neovim would sort them by file and lose the order of the chains.
  local item = vim.lsp.util.locations_to_items({ { uri = resource.uri, range = resource.range } }, encoding)[1]
  return { filename = item.filename, lnum = item.lnum, col = item.col, text = text }
end

--- A line for each block and closed module, then the remarks and the command.
---@param answer iac_ls.Answer
---@param encoding 'utf-8'|'utf-16'|'utf-32'
---@return vim.fn.setqflist.what
local function contents(answer, encoding)
  local resources = answer.mode == 'exclude' and answer.excluded or answer.resources

  local items = {}
  for _, resource in ipairs(resources) do
    local text = ('%s%s: %s'):format(resource.address, instance_count(resource), reason(resource, answer.mode))
    table.insert(items, entry(resource, text, encoding))
  end

  for _, module in ipairs(answer.closed_modules) do
    local opening = type(module.opened_by) == 'string' and '; run ' .. module.opened_by or ''
    local text = ('%s (closed%s): %s'):format(module.address, opening, reason(module, answer.mode))
    table.insert(items, module.requested and 1 or #items + 1, entry(module, text, encoding))
  end

  for _, line in ipairs(remarks(answer)) do
    table.insert(items, { text = line })
  end

  local title = ('%s %s: %s%s'):format(
    wording[answer.mode].flags,
    table.concat(answer.targets, ' '),
    plural(#resources, 'block'),
    #answer.incomplete > 0 and ', perhaps more' or ''
  )
  return { title = title, items = items }
end

--- Opens a new quickfix list.
---@param answer iac_ls.Answer
---@param encoding 'utf-8'|'utf-16'|'utf-32'
---@return integer id
function M.show(answer, encoding)
  vim.fn.setqflist({}, ' ', contents(answer, encoding))
  vim.cmd('botright copen')
  return vim.fn.getqflist({ id = 0 }).id
end

--- Gives a list another answer, and stays at its current entry.
---@param id integer
---@param answer iac_ls.Answer
---@param encoding 'utf-8'|'utf-16'|'utf-32'
function M.update(id, answer, encoding)
  local list = contents(answer, encoding)
  list.id, list.idx = id, vim.fn.getqflist({ id = id, idx = 0 }).idx
  vim.fn.setqflist({}, 'r', list)
end

--- Leaves a list with nothing but the word that its block is gone.
---@param id integer
---@param address string
function M.show_gone(id, address)
  local items = { { text = ('The configuration no longer has %s.'):format(address) } }
  vim.fn.setqflist({}, 'r', { id = id, title = address .. ': gone', items = items })
end

return M
