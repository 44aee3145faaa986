//! Definitions, references, symbols and the call hierarchy.

use super::{Request, require_listable};
use crate::server::errors::Refusal;
use iac_graph::Direction;
use iac_ide::navigation::Definitions;
use iac_ide::{call_hierarchy, navigation, symbols};
use std::path::{Path, PathBuf};
use tower_lsp::lsp_types as lsp;

/// Answers `textDocument/definition`.
pub(crate) fn definition(
    request: &Request,
    params: lsp::GotoDefinitionParams,
) -> Option<lsp::GotoDefinitionResponse> {
    let (file, offset) = request.cursor(&params.text_document_position_params)?;
    let definitions = navigation::definition(request.document(&file), offset);

    let locations = request.converter().locations(&definitions);
    Some(lsp::GotoDefinitionResponse::Array(locations))
}

/// Answers `textDocument/references`.
pub(crate) fn references(
    request: &Request,
    params: lsp::ReferenceParams,
) -> Option<Vec<lsp::Location>> {
    let (file, offset) = request.cursor(&params.text_document_position)?;
    let definitions = if params.context.include_declaration {
        Definitions::Include
    } else {
        Definitions::Exclude
    };
    let references = navigation::references(request.document(&file), offset, definitions);

    Some(request.converter().locations(&references))
}

/// Answers `textDocument/documentHighlight`.
pub(crate) fn highlights(
    request: &Request,
    params: lsp::DocumentHighlightParams,
) -> Option<Vec<lsp::DocumentHighlight>> {
    let (file, offset) = request.cursor(&params.text_document_position_params)?;
    let occurrences = navigation::highlights(request.document(&file), offset);

    Some(request.converter().highlights(&file.source, occurrences))
}

/// Answers `textDocument/documentSymbol`.
pub(crate) fn document_symbols(
    request: &Request,
    params: lsp::DocumentSymbolParams,
) -> Result<Option<lsp::DocumentSymbolResponse>, Refusal> {
    let Some(file) = request.file(&params.text_document.uri) else {
        return Ok(None);
    };
    require_listable(&file)?;

    let outline = symbols::outline(&file);
    Ok(Some(request.converter().outline(&file.source, outline)))
}

/// Answers `workspace/symbol`, from the indexed folders and those with an open file.
pub(crate) fn workspace_symbols(
    request: &Request,
    params: lsp::WorkspaceSymbolParams,
) -> Option<Vec<lsp::SymbolInformation>> {
    let mut folders: Vec<PathBuf> = request.index.as_ref()?.to_vec();
    folders.extend(request.state.open_folders().map(Path::to_owned));
    folders.sort();
    folders.dedup();

    let matches = symbols::workspace_symbols(&request.state.workspace, &folders, &params.query);

    let converter = request.converter();
    let symbols = matches
        .into_iter()
        .map(|symbol| converter.workspace_symbol(symbol));
    Some(symbols.collect())
}

/// Answers `textDocument/prepareCallHierarchy`.
pub(crate) fn prepare_call_hierarchy(
    request: &Request,
    params: lsp::CallHierarchyPrepareParams,
) -> Option<Vec<lsp::CallHierarchyItem>> {
    let (file, offset) = request.cursor(&params.text_document_position_params)?;
    let item = call_hierarchy::prepare(request.document(&file), offset)?;

    Some(vec![request.converter().hierarchy_item(&item)])
}

/// Answers `callHierarchy/incomingCalls`. The ranges are in each caller's file.
pub(crate) fn incoming_calls(
    request: &Request,
    params: lsp::CallHierarchyIncomingCallsParams,
) -> Option<Vec<lsp::CallHierarchyIncomingCall>> {
    let file = request.file(&params.item.uri)?;
    let converter = request.converter();
    let offset = converter.offset(&file.source, params.item.selection_range.start);

    let callers = call_hierarchy::calls(request.document(&file), offset, Direction::Incoming);

    let mut calls = Vec::new();
    for caller in &callers {
        calls.push(lsp::CallHierarchyIncomingCall {
            from: converter.hierarchy_item(&caller.item),
            from_ranges: converter.ranges(&caller.item.location.source, &caller.spans),
        });
    }
    Some(calls)
}

/// Answers `callHierarchy/outgoingCalls`. The ranges are in the file that was asked about.
pub(crate) fn outgoing_calls(
    request: &Request,
    params: lsp::CallHierarchyOutgoingCallsParams,
) -> Option<Vec<lsp::CallHierarchyOutgoingCall>> {
    let file = request.file(&params.item.uri)?;
    let converter = request.converter();
    let offset = converter.offset(&file.source, params.item.selection_range.start);

    let callees = call_hierarchy::calls(request.document(&file), offset, Direction::Outgoing);

    let mut calls = Vec::new();
    for callee in &callees {
        calls.push(lsp::CallHierarchyOutgoingCall {
            to: converter.hierarchy_item(&callee.item),
            from_ranges: converter.ranges(&file.source, &callee.spans),
        });
    }
    Some(calls)
}
