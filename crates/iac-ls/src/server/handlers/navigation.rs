//! Definitions, references, symbols and the call hierarchy.

use super::Request;
use crate::server::convert::Converter;
use iac_graph::Direction;
use iac_ide::symbols::{self, Outline};
use iac_ide::{call_hierarchy, navigation};
use iac_model::{Kind, SourceFile};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

pub(in crate::server) fn goto_definition(
    request: &Request,
    params: GotoDefinitionParams,
) -> Option<GotoDefinitionResponse> {
    request.at(
        &params.text_document_position_params,
        |document, offset, converter| {
            Some(GotoDefinitionResponse::Array(
                navigation::definition(document, offset)
                    .iter()
                    .map(|each| converter.location(each))
                    .collect(),
            ))
        },
    )
}

pub(in crate::server) fn references(
    request: &Request,
    params: ReferenceParams,
) -> Option<Vec<Location>> {
    request.at(
        &params.text_document_position,
        |document, offset, converter| {
            Some(
                navigation::references(document, offset, params.context.include_declaration)
                    .iter()
                    .map(|each| converter.location(each))
                    .collect(),
            )
        },
    )
}

pub(in crate::server) fn document_highlight(
    request: &Request,
    params: DocumentHighlightParams,
) -> Option<Vec<DocumentHighlight>> {
    request.at(
        &params.text_document_position_params,
        |document, offset, converter| {
            let highlight = |(span, is_definition)| DocumentHighlight {
                range: converter.range(&document.file.source, span),
                kind: Some(if is_definition {
                    DocumentHighlightKind::WRITE
                } else {
                    DocumentHighlightKind::READ
                }),
            };
            Some(
                navigation::highlights(document, offset)
                    .into_iter()
                    .map(highlight)
                    .collect(),
            )
        },
    )
}

fn symbol_kind(kind: Option<Kind>) -> SymbolKind {
    match kind {
        None => SymbolKind::PROPERTY,
        Some(Kind::Variable) => SymbolKind::VARIABLE,
        Some(Kind::Local | Kind::Output) => SymbolKind::CONSTANT,
        Some(Kind::Module | Kind::Provider) => SymbolKind::MODULE,
        Some(kind) if kind.is_typed() => SymbolKind::CLASS,
        Some(_) => SymbolKind::STRUCT,
    }
}

#[expect(
    deprecated,
    reason = "the struct cannot be built without its deprecated field"
)]
fn flat_symbol(name: String, kind: Option<Kind>, location: Location) -> SymbolInformation {
    SymbolInformation {
        name,
        kind: symbol_kind(kind),
        tags: None,
        deprecated: None,
        location,
        container_name: None,
    }
}

#[expect(
    deprecated,
    reason = "the struct cannot be built without its deprecated field"
)]
fn nested_symbol(entry: Outline, file: &SourceFile, converter: &Converter) -> DocumentSymbol {
    let (selection_range, range) = (
        converter.range(&file.source, entry.name_span),
        converter.range(&file.source, entry.span),
    );
    let children = Some(
        entry
            .children
            .into_iter()
            .map(|child| nested_symbol(child, file, converter))
            .collect(),
    );
    DocumentSymbol {
        name: entry.name,
        detail: None,
        kind: symbol_kind(entry.kind),
        tags: None,
        deprecated: None,
        range,
        selection_range,
        children,
    }
}

pub(in crate::server) fn document_symbol(
    request: &Request,
    params: DocumentSymbolParams,
) -> Option<Result<DocumentSymbolResponse>> {
    request.per_block(&params.text_document.uri, |document, converter| {
        let (file, outline) = (document.file, symbols::outline(document.file));
        if request.state.client.nested_symbols {
            return Some(DocumentSymbolResponse::Nested(
                outline
                    .into_iter()
                    .map(|entry| nested_symbol(entry, file, converter))
                    .collect(),
            ));
        }
        let entries = outline.iter().flat_map(|entry| {
            std::iter::once(entry).chain(
                entry
                    .children
                    .iter()
                    .filter(|child| child.kind == Some(Kind::Local)),
            )
        });
        Some(DocumentSymbolResponse::Flat(
            entries
                .map(|entry| {
                    flat_symbol(
                        entry.name.clone(),
                        entry.kind,
                        converter.location(&file.at(entry.span)),
                    )
                })
                .collect(),
        ))
    })
}

pub(in crate::server) fn symbol(
    request: &Request,
    params: WorkspaceSymbolParams,
) -> Option<Vec<SymbolInformation>> {
    let (state, converter) = (&request.state, request.state.converter());
    let open = state
        .documents
        .keys()
        .filter_map(|path| Some(path.parent()?.to_owned()));
    let folders: std::collections::BTreeSet<_> = request
        .folders
        .as_ref()?
        .iter()
        .cloned()
        .chain(open)
        .collect();
    let found =
        symbols::workspace_symbols(&state.workspace, &Vec::from_iter(folders), &params.query);
    Some(
        found
            .iter()
            .map(|(name, kind, location)| {
                flat_symbol(name.clone(), Some(*kind), converter.location(location))
            })
            .collect(),
    )
}

fn hierarchy_item(item: &call_hierarchy::Item, converter: &Converter) -> CallHierarchyItem {
    let (
        Location {
            uri,
            range: selection_range,
        },
        range,
    ) = (
        converter.location(&item.location),
        converter.range(&item.location.source, item.span),
    );
    CallHierarchyItem {
        name: item.name.clone(),
        kind: symbol_kind(Some(item.kind)),
        tags: None,
        detail: Some(item.location.source.name().into()),
        uri,
        range,
        selection_range,
        data: None,
    }
}

pub(in crate::server) fn prepare_call_hierarchy(
    request: &Request,
    params: CallHierarchyPrepareParams,
) -> Option<Vec<CallHierarchyItem>> {
    request.at(
        &params.text_document_position_params,
        |document, offset, converter| {
            Some(vec![hierarchy_item(
                &call_hierarchy::prepare(document, offset)?,
                converter,
            )])
        },
    )
}

fn calls<T>(
    request: &Request,
    item: &CallHierarchyItem,
    direction: Direction,
    call: fn(CallHierarchyItem, Vec<Range>) -> T,
) -> Option<Vec<T>> {
    request.in_file(&item.uri, |document, converter| {
        let found = call_hierarchy::calls(
            document,
            converter.offset(&document.file.source, item.selection_range.start),
            direction,
        );
        let convert = |(other, spans): &(call_hierarchy::Item, Vec<iac_syntax::Span>)| {
            let source = if direction == Direction::Outgoing {
                &document.file.source
            } else {
                &other.location.source
            };
            call(
                hierarchy_item(other, converter),
                spans
                    .iter()
                    .map(|&span| converter.range(source, span))
                    .collect(),
            )
        };
        Some(found.iter().map(convert).collect())
    })
}

pub(in crate::server) fn incoming_calls(
    request: &Request,
    params: CallHierarchyIncomingCallsParams,
) -> Option<Vec<CallHierarchyIncomingCall>> {
    calls(
        request,
        &params.item,
        Direction::Incoming,
        |from, from_ranges| CallHierarchyIncomingCall { from, from_ranges },
    )
}

pub(in crate::server) fn outgoing_calls(
    request: &Request,
    params: CallHierarchyOutgoingCallsParams,
) -> Option<Vec<CallHierarchyOutgoingCall>> {
    calls(
        request,
        &params.item,
        Direction::Outgoing,
        |to, from_ranges| CallHierarchyOutgoingCall { to, from_ranges },
    )
}
