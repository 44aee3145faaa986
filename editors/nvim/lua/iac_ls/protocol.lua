---@meta
-- The types of the `iac-ls/impact` request, which docs/protocol.md describes.

--- The kind of plan: `-target`, `-destroy -target` or `-exclude`.
---@alias iac_ls.Mode 'target'|'destroy'|'exclude'

--- Asks about the block at a position, or about addresses in a root module.
---@class iac_ls.Question
---@field textDocument? lsp.TextDocumentIdentifier
---@field position? lsp.Position
---@field root? string
---@field addresses? string[]
---@field mode? iac_ls.Mode
---@field answer? integer which of several roots is meant, from 0

--- A block in an answer, and why it is there.
---@class iac_ls.Resource
---@field address string
---@field requested boolean
---@field uncertain boolean
---@field instances? string[]|vim.NIL
---@field pulled_by? string|vim.NIL
---@field through string[]
---@field uri string
---@field range lsp.Range

--- An address that names no block.
---@class iac_ls.Unmatched
---@field address string
---@field suggestions string[]

--- What a plan from one root module takes.
---@class iac_ls.Answer
---@field root string
---@field mode iac_ls.Mode
---@field targets string[]
---@field resources iac_ls.Resource[]
---@field excluded iac_ls.Resource[]
---@field outputs string[]
---@field incomplete { address: string, reason: string }[]
---@field notes { code: string, message: string }[]
---@field unmatched iac_ls.Unmatched[]
---@field command string
