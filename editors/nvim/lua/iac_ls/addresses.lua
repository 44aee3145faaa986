-- Reads the addresses that the user types after a command.
local M = {}

--- Splits at white space, except in a quoted key such as `["eu west"]`.
---@param text string
---@return string[]
function M.split(text)
  local addresses, current = {}, ''
  local is_quoted, is_escaped = false, false

  for character in text:gmatch('.') do
    if is_quoted or not character:match('[ \t]') then
      current = current .. character
    elseif current ~= '' then
      table.insert(addresses, current)
      current = ''
    end

    if character == '"' and not is_escaped then
      is_quoted = not is_quoted
    end
    is_escaped = character == '\\' and not is_escaped
  end

  if current ~= '' then
    table.insert(addresses, current)
  end
  return addresses
end

return M
