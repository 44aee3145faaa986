---@meta
-- The types of the requests that iac-ls adds to the protocol, which docs/protocol.md describes.

--- The kind of plan: `-target`, `-destroy -target` or `-exclude`.
---@alias iac_ls.Mode 'target'|'destroy'|'exclude'

--- Asks about the block at a position, or about addresses in a root module.
---@class iac_ls.Question
---@field textDocument? lsp.TextDocumentIdentifier
---@field position? lsp.Position
---@field root? string
---@field block? string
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

--- The call of a module that cannot be looked into.
---@class iac_ls.ClosedModule: iac_ls.Resource
---@field opened_by string|vim.NIL

--- The workspace and the variable files that an answer is for.
---@class iac_ls.Assumed
---@field workspace string|vim.NIL
---@field workspace_from string
---@field message string

--- What the answers about one module rest on.
---@class iac_ls.Module
---@field root string
---@field roots string[]
---@field rootsInUse integer
---@field engine string
---@field assumed iac_ls.Assumed
---@field chosenVarFiles string[]
---@field skipped { kind: string, name: string, reason: string }[]
---@field workspaces string[] only if alternatives were asked for
---@field varFiles string[] likewise

--- The result of `iac-ls/context`.
---@class iac_ls.Context
---@field indexing boolean
---@field module iac_ls.Module|vim.NIL

--- What a plan would do to one instance.
---@class iac_ls.Change
---@field address string
---@field fate string
---@field stateful boolean
---@field details string[]
---@field location lsp.Location|vim.NIL

--- All that changes in one root module.
---@class iac_ls.RootPreview
---@field root string
---@field headline string
---@field changes iac_ls.Change[]
---@field remarks string[]

--- The result of `iac-ls/preview`.
---@class iac_ls.Preview
---@field state 'ready'|'pending'|'unavailable'
---@field message? string
---@field markers { range: lsp.Range, text: string, certain: boolean }[]
---@field roots? iac_ls.RootPreview[]

--- A root module or a Terragrunt unit. Paths are relative to the workspace.
---@class iac_ls.Root
---@field path string
---@field kind 'terraform'|'terragrunt'
---@field dependencies string[] they need not be among the roots
---@field level integer
---@field uri string|vim.NIL the file to open
---@field unplanned? 'included'|'template'|'excluded'
---@field stack? string

--- Why a root or a dependency may be missing.
---@class iac_ls.Doubt
---@field root string|vim.NIL
---@field path string
---@field line integer from 1
---@field reason string

--- The result of `iac-ls/roots`.
---@class iac_ls.Roots
---@field roots iac_ls.Root[] in dependency order
---@field incomplete iac_ls.Doubt[]
---@field mermaid string

--- An address that names no block.
---@class iac_ls.Unmatched
---@field address string
---@field suggestions string[]

--- What a plan from one root module takes.
---@class iac_ls.Answer
---@field root string
---@field mode iac_ls.Mode
---@field block? string
---@field header? lsp.Location
---@field assumed iac_ls.Assumed
---@field closed_modules iac_ls.ClosedModule[]
---@field targets string[]
---@field resources iac_ls.Resource[]
---@field excluded iac_ls.Resource[]
---@field outputs string[]
---@field incomplete { address: string, reason: string }[]
---@field notes { code: string, message: string }[]
---@field unmatched iac_ls.Unmatched[]
---@field command string
