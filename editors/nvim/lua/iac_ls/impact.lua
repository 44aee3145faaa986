-- Asks the server what a targeted plan takes.
local message = require('iac_ls.message')

local M = {}

---@param answer iac_ls.Answer
---@return string
local function describe_root(answer)
  local folder = vim.fn.fnamemodify(vim.uri_to_fname(answer.root), ':~:.')
  return ('%s: %s'):format(folder, table.concat(answer.targets, ' '))
end

---@param unmatched iac_ls.Unmatched
---@return string
local function describe_unmatched(unmatched)
  local problem = ('%s names no block.'):format(unmatched.address)
  if #unmatched.suggestions == 0 then
    return problem
  end
  return ('%s Did you mean %s?'):format(problem, table.concat(unmatched.suggestions, ' or '))
end

---@param answers iac_ls.Answer[]
---@param meant? integer
---@param use fun(answer: iac_ls.Answer)
local function choose(answers, meant, use)
  local evident = #answers == 1 and answers[1] or meant and answers[meant + 1]
  if evident then
    return use(evident)
  end
  vim.ui.select(answers, { prompt = 'Root module: ', format_item = describe_root }, function(chosen)
    if chosen then
      use(chosen)
    end
  end)
end

--- Calls `use` with one answer, or tells the user why there is none.
---@param client vim.lsp.Client
---@param question iac_ls.Question
---@param use fun(answer: iac_ls.Answer)
function M.ask(client, question, use)
  ---@param failure? lsp.ResponseError
  ---@param result { answers: iac_ls.Answer[] }
  local function receive(failure, result)
    if failure then
      return message.warn(failure.message)
    end
    if #result.answers == 0 then
      return message.warn(
        question.addresses and "this file's folder holds no configuration"
          or 'put the cursor in a resource, a data source or a module call'
      )
    end
    choose(result.answers, question.answer, function(answer)
      if #answer.unmatched > 0 then
        return message.warn(table.concat(vim.tbl_map(describe_unmatched, answer.unmatched), '\n'))
      end
      use(answer)
    end)
  end

  ---@diagnostic disable-next-line: param-type-mismatch (Neovim's type lists the standard methods alone)
  if not client:request('iac-ls/impact', question, receive) then
    message.warn('the server has stopped; see :checkhealth iac_ls')
  end
end

return M
