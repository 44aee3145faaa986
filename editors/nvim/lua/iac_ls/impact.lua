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

---@param question iac_ls.Question
---@return string
local function describe_no_answer(question)
  if question.addresses then
    return "this file's folder holds no configuration"
  end
  return 'put the cursor in a resource, a data source or a module call'
end

---@param answers iac_ls.Answer[]
---@param meant? integer which answer is meant, from 0
---@param use fun(answer: iac_ls.Answer)
local function choose(answers, meant, use)
  if #answers == 1 then
    return use(answers[1])
  end
  if meant and answers[meant + 1] then
    return use(answers[meant + 1])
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
      return message.warn(describe_no_answer(question))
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
