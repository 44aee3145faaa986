-- Keeps the latest quickfix list true to its block, through edits, renames and changes on disk.
local quickfix = require('iac_ls.quickfix')

local M = {}

local namespace = vim.api.nvim_create_namespace('iac_ls.following')

---@class iac_ls.Followed
---@field client_id integer
---@field list integer the id of the quickfix list
---@field answer? iac_ls.Answer what the list shows
---@field question iac_ls.Question finds the block by its name
---@field buffer? integer the loaded buffer with its header
---@field mark? integer

---@type iac_ls.Followed?
local followed

---@param subject iac_ls.Followed
---@param answer iac_ls.Answer
---@param encoding 'utf-8'|'utf-16'|'utf-32'
local function mark_header(subject, answer, encoding)
  subject.buffer, subject.mark = nil, nil
  local buffer = answer.header and vim.uri_to_bufnr(answer.header.uri)
  if not buffer or not vim.api.nvim_buf_is_loaded(buffer) then
    return
  end

  local start = answer.header.range.start
  local line = vim.api.nvim_buf_get_lines(buffer, start.line, start.line + 1, false)[1]
  if not line then
    return
  end

  -- The mark covers the line, so that it goes with the block and not with its name.
  local column = vim.str_byteindex(line, encoding, start.character, false)
  local options = { id = 1, end_col = #line, invalidate = true, right_gravity = false }
  subject.buffer = buffer
  subject.mark = vim.api.nvim_buf_set_extmark(buffer, namespace, start.line, column, options)
end

---@param subject iac_ls.Followed
---@param answer iac_ls.Answer
---@param encoding 'utf-8'|'utf-16'|'utf-32'
local function remember(subject, answer, encoding)
  subject.answer = answer
  subject.question = { root = answer.root, mode = answer.mode, block = answer.block }
  if not answer.block then
    subject.question.addresses = answer.targets
  end
  mark_header(subject, answer, encoding)
end

--- The question by name, with the header's place where unsaved edits have been followed.
---@param subject iac_ls.Followed
---@param encoding 'utf-8'|'utf-16'|'utf-32'
---@return iac_ls.Question
local function question_now(subject, encoding)
  local buffer = subject.buffer
  if not buffer or not subject.mark or not vim.api.nvim_buf_is_loaded(buffer) or not vim.bo[buffer].modified then
    return subject.question
  end

  local row, column, details =
    unpack(vim.api.nvim_buf_get_extmark_by_id(buffer, namespace, subject.mark, { details = true }))
  if not details or details.invalid then
    return subject.question
  end

  local line = vim.api.nvim_buf_get_lines(buffer, row, row + 1, false)[1] or ''
  return vim.tbl_extend('error', subject.question, {
    textDocument = vim.lsp.util.make_text_document_params(buffer),
    position = { line = row, character = vim.str_utfindex(line, encoding, column, false) },
  })
end

--- Opens a list for an answer, and follows its block from now on.
---@param client vim.lsp.Client
---@param answer iac_ls.Answer
function M.show(client, answer)
  followed = { client_id = client.id, list = quickfix.show(answer, client.offset_encoding), question = {} }
  remember(followed, answer, client.offset_encoding)
end

--- Brings the list up to date.
---@param client vim.lsp.Client
function M.refresh(client)
  local subject, encoding = followed, client.offset_encoding
  if not subject or subject.client_id ~= client.id or vim.fn.getqflist({ id = subject.list }).id == 0 then
    return
  end

  local tick = subject.buffer and vim.api.nvim_buf_is_valid(subject.buffer) and vim.b[subject.buffer].changedtick

  ---@param result? { answers: iac_ls.Answer[] }
  local function receive(_, result)
    -- After a further edit the server says so again.
    local is_overtaken = tick and subject.buffer and vim.fn.getbufvar(subject.buffer, 'changedtick') ~= tick
    if not result or is_overtaken or subject ~= followed then
      return
    end

    local answer = result.answers[1]
    if not answer or #answer.unmatched > 0 then
      subject.answer = nil
      return quickfix.show_gone(subject.list, subject.question.block or table.concat(subject.question.addresses, ' '))
    end

    if not vim.deep_equal(answer, subject.answer) then
      quickfix.update(subject.list, answer, encoding)
    end
    remember(subject, answer, encoding)
  end

  ---@diagnostic disable-next-line: param-type-mismatch (Neovim's type lists the standard methods alone)
  client:request('iac-ls/impact', question_now(subject, encoding), receive)
end

return M
