//! Symbols.

use crate::server::abilities::ClientAbilities;
use crate::server::convert::Converter;
use iac_ide::call_hierarchy;
use iac_ide::navigation::Highlight;
use iac_ide::symbols::{Outline, WorkspaceSymbol};
use iac_model::{Kind, Source};
use tower_lsp::lsp_types as lsp;

impl Converter<'_> {
    /// A file's outline. A client that cannot nest gets its top-level blocks and local values.
    pub(crate) fn outline(
        &self,
        source: &Source,
        outline: Vec<Outline>,
    ) -> lsp::DocumentSymbolResponse {
        if self.client.nested_symbols {
            return lsp::DocumentSymbolResponse::Nested(self.nested_symbols(source, outline));
        }

        let symbol = |entry: &Outline| {
            let range = self.range(source, entry.span);
            let location = lsp::Location::new(self.uri(&source.path), range);
            flat_symbol(
                entry.name.clone(),
                symbol_kind(entry.kind, self.client),
                location,
            )
        };
        let mut symbols = Vec::new();
        for entry in &outline {
            symbols.push(symbol(entry));
            for child in &entry.children {
                if child.kind == Some(Kind::Local) {
                    symbols.push(symbol(child));
                }
            }
        }
        lsp::DocumentSymbolResponse::Flat(symbols)
    }

    /// A declaration that a search of the workspace found.
    pub(crate) fn workspace_symbol(&self, symbol: WorkspaceSymbol) -> lsp::SymbolInformation {
        flat_symbol(
            symbol.address,
            symbol_kind(Some(symbol.kind), self.client),
            self.location(&symbol.location),
        )
    }

    /// The occurrences of a name in one file.
    pub(crate) fn highlights(
        &self,
        source: &Source,
        occurrences: Vec<Highlight>,
    ) -> Vec<lsp::DocumentHighlight> {
        let mut highlights = Vec::with_capacity(occurrences.len());
        for Highlight {
            span,
            is_definition,
        } in occurrences
        {
            let kind = if is_definition {
                lsp::DocumentHighlightKind::WRITE
            } else {
                lsp::DocumentHighlightKind::READ
            };
            highlights.push(lsp::DocumentHighlight {
                range: self.range(source, span),
                kind: Some(kind),
            });
        }
        highlights
    }

    /// A declaration in the call hierarchy.
    pub(crate) fn hierarchy_item(&self, item: &call_hierarchy::Item) -> lsp::CallHierarchyItem {
        let source = &item.location.source;
        let name_location = self.location(&item.location);

        lsp::CallHierarchyItem {
            name: item.name.clone(),
            kind: symbol_kind(Some(item.kind), self.client),
            tags: None,
            detail: Some(source.name().into()),
            uri: name_location.uri,
            range: self.range(source, item.span),
            selection_range: name_location.range,
            data: None,
        }
    }

    #[expect(
        deprecated,
        reason = "the struct cannot be built without its deprecated field"
    )]
    fn nested_symbols(&self, source: &Source, entries: Vec<Outline>) -> Vec<lsp::DocumentSymbol> {
        let mut symbols = Vec::with_capacity(entries.len());
        for entry in entries {
            symbols.push(lsp::DocumentSymbol {
                name: entry.name,
                detail: None,
                kind: symbol_kind(entry.kind, self.client),
                tags: None,
                deprecated: None,
                selection_range: self.range(source, entry.name_span),
                range: self.range(source, entry.span),
                children: Some(self.nested_symbols(source, entry.children)),
            });
        }
        symbols
    }
}

#[expect(
    deprecated,
    reason = "the struct cannot be built without its deprecated field"
)]
fn flat_symbol(
    name: String,
    kind: lsp::SymbolKind,
    location: lsp::Location,
) -> lsp::SymbolInformation {
    lsp::SymbolInformation {
        name,
        kind,
        tags: None,
        deprecated: None,
        location,
        container_name: None,
    }
}

/// `None` stands for an argument.
fn symbol_kind(kind: Option<Kind>, client: &ClientAbilities) -> lsp::SymbolKind {
    match kind {
        None => lsp::SymbolKind::PROPERTY,
        Some(Kind::Variable) => lsp::SymbolKind::VARIABLE,
        Some(Kind::Local | Kind::Output) => lsp::SymbolKind::CONSTANT,
        Some(Kind::Module | Kind::Provider) => lsp::SymbolKind::MODULE,
        Some(kind) if kind.is_typed() => lsp::SymbolKind::CLASS,
        Some(_) if client.knows_all_symbol_kinds => lsp::SymbolKind::STRUCT,
        Some(_) => lsp::SymbolKind::NAMESPACE,
    }
}
