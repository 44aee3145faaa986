//! From the results of checks and editor features to what the client is sent.

use super::Converter;
use crate::server::abilities::ClientAbilities;
use crate::server::errors::Refusal;
use iac_edit::FileEdit;
use iac_ide::actions::{Action, ActionKind};
use iac_ide::call_hierarchy;
use iac_ide::completion::{self, Completions, ItemKind};
use iac_ide::folding::Fold;
use iac_ide::inlay_hints::Hint;
use iac_ide::links::{Destination, Link};
use iac_ide::navigation::Highlight;
use iac_ide::semantic_tokens::TokenKind;
use iac_ide::signature::Signature;
use iac_ide::symbols::{Outline, WorkspaceSymbol};
use iac_lint::{Diagnostic, Severity};
use iac_model::{Kind, Location, Source};
use iac_syntax::{Edit, Span};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use tower_lsp::jsonrpc::{Error, ErrorCode};
use tower_lsp::lsp_types as lsp;

/// The legend of semantic tokens, in the order of [`TokenKind`].
pub(crate) const TOKEN_TYPES: [&str; 7] = [
    "keyword",
    "type",
    "variable",
    "property",
    "function",
    "parameter",
    "namespace",
];

/// The most diagnostics that are sent for one file.
const MAX_DIAGNOSTICS: usize = 5_000;
const DIAGNOSTIC_SOURCE: &str = "iac-ls";
/// The protocol's `RequestFailed`, whose message clients show.
const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

/// The error that answers a refused request.
pub(crate) fn error(refusal: &Refusal) -> Error {
    let code = match refusal {
        Refusal::NothingToTarget => ErrorCode::InvalidParams,
        _ => REQUEST_FAILED,
    };

    Error {
        code,
        message: refusal.to_string().into(),
        data: None,
    }
}

// Files, places and edits.
impl Converter<'_> {
    /// The URI of `path`, in the client's own spelling if the file is open.
    pub(crate) fn uri(&self, path: &Path) -> lsp::Url {
        if let Some(document) = self.documents.get(path) {
            return document.uri.clone();
        }

        match lsp::Url::from_file_path(path) {
            Ok(uri) => uri,
            Err(()) => lsp::Url::parse("untitled:closed").expect("this is a valid URI"),
        }
    }

    /// The client's version of the file, if it is open.
    pub(crate) fn version(&self, path: &Path) -> Option<i32> {
        self.documents.get(path).map(|document| document.version)
    }

    /// A place in any file.
    pub(crate) fn location(&self, location: &Location) -> lsp::Location {
        lsp::Location {
            uri: self.uri(location.path()),
            range: self.range(&location.source, location.span),
        }
    }

    /// Places in any files, in the same order.
    pub(crate) fn locations(&self, locations: &[Location]) -> Vec<lsp::Location> {
        locations
            .iter()
            .map(|location| self.location(location))
            .collect()
    }

    /// Spans of one file, in the same order.
    pub(crate) fn ranges(&self, source: &Source, spans: &[Span]) -> Vec<lsp::Range> {
        spans.iter().map(|&span| self.range(source, span)).collect()
    }

    /// An edit to `source`.
    pub(crate) fn text_edit(&self, source: &Source, edit: &Edit) -> lsp::TextEdit {
        lsp::TextEdit {
            range: self.range(source, edit.span),
            new_text: edit.text.clone(),
        }
    }

    /// Edits to any files, tied to the versions of the open ones if the client allows.
    pub(crate) fn workspace_edit(&self, edits: &[FileEdit]) -> lsp::WorkspaceEdit {
        if self.client.versioned_edits {
            return self.edit_to_confirm(edits, &[]);
        }

        let mut by_uri: HashMap<lsp::Url, Vec<lsp::TextEdit>> = HashMap::new();
        for FileEdit { source, edit } in edits {
            let in_file = by_uri.entry(self.uri(&source.path)).or_default();
            in_file.push(self.text_edit(source, edit));
        }
        lsp::WorkspaceEdit::new(by_uri)
    }

    /// The same, with further edits that the user accepts one by one, each with its reason.
    pub(crate) fn edit_to_confirm(
        &self,
        certain: &[FileEdit],
        doubtful: &[(FileEdit, String)],
    ) -> lsp::WorkspaceEdit {
        let mut by_file: BTreeMap<&Path, Vec<_>> = BTreeMap::new();
        for FileEdit { source, edit } in certain {
            let in_file = by_file.entry(&source.path).or_default();
            in_file.push(lsp::OneOf::Left(self.text_edit(source, edit)));
        }

        let mut annotations = HashMap::new();
        for (FileEdit { source, edit }, reason) in doubtful {
            let annotation = lsp::ChangeAnnotation {
                label: reason.clone(),
                needs_confirmation: Some(true),
                description: None,
            };
            annotations.insert(reason.clone(), annotation);

            let in_file = by_file.entry(&source.path).or_default();
            in_file.push(lsp::OneOf::Right(lsp::AnnotatedTextEdit {
                text_edit: self.text_edit(source, edit),
                annotation_id: reason.clone(),
            }));
        }

        let mut documents = Vec::new();
        for (path, edits) in by_file {
            documents.push(lsp::TextDocumentEdit {
                text_document: lsp::OptionalVersionedTextDocumentIdentifier {
                    uri: self.uri(path),
                    version: self.version(path),
                },
                edits,
            });
        }
        lsp::WorkspaceEdit {
            change_annotations: Some(annotations).filter(|all| !all.is_empty()),
            document_changes: Some(lsp::DocumentChanges::Edits(documents)),
            ..Default::default()
        }
    }
}

// Diagnostics and code actions.
impl Converter<'_> {
    /// One file's findings. Of very many, the gravest are kept, and one more counts the rest.
    pub(crate) fn diagnostics(&self, mut findings: Vec<&Diagnostic>) -> Vec<lsp::Diagnostic> {
        let mut diagnostics = Vec::with_capacity(findings.len().min(MAX_DIAGNOSTICS + 1));

        if findings.len() > MAX_DIAGNOSTICS {
            diagnostics.push(too_many_findings(findings.len() - MAX_DIAGNOSTICS));
            findings.sort_by_key(|finding| Reverse(finding.severity));
            findings.truncate(MAX_DIAGNOSTICS);
        }

        for finding in findings {
            diagnostics.push(self.diagnostic(finding));
        }
        diagnostics
    }

    /// A fix or refactoring, with the findings that it settles.
    pub(crate) fn code_action(&self, action: &Action) -> lsp::CodeAction {
        let diagnostics = action
            .diagnostics
            .iter()
            .map(|finding| self.diagnostic(finding));

        lsp::CodeAction {
            title: action.fix.title.clone(),
            kind: Some(code_action_kind(action)),
            edit: Some(self.workspace_edit(&action.fix.change.edits())),
            diagnostics: Some(diagnostics.collect()),
            is_preferred: Some(action.fix.is_safe),
            ..Default::default()
        }
    }

    /// The code action whose edits apply every safe fix in a file.
    pub(crate) fn fix_all(&self, kind: lsp::CodeActionKind, edits: &[FileEdit]) -> lsp::CodeAction {
        lsp::CodeAction {
            title: "Apply every safe fix in this file".to_owned(),
            kind: Some(kind),
            edit: Some(self.workspace_edit(edits)),
            ..Default::default()
        }
    }

    fn diagnostic(&self, finding: &Diagnostic) -> lsp::Diagnostic {
        let severity = match finding.severity {
            Severity::Error => lsp::DiagnosticSeverity::ERROR,
            Severity::Warning => lsp::DiagnosticSeverity::WARNING,
            Severity::Hint => lsp::DiagnosticSeverity::HINT,
        };
        let tags = match finding.rule.code {
            "unused-declaration" => Some(vec![lsp::DiagnosticTag::UNNECESSARY]),
            "deprecated" => Some(vec![lsp::DiagnosticTag::DEPRECATED]),
            _ => None,
        };

        lsp::Diagnostic {
            range: self.range(&finding.location.source, finding.location.span),
            severity: Some(severity),
            code: Some(lsp::NumberOrString::String(finding.rule.code.to_owned())),
            source: Some(DIAGNOSTIC_SOURCE.to_owned()),
            message: finding.message.clone(),
            related_information: self.related(finding),
            tags,
            ..Default::default()
        }
    }

    fn related(&self, finding: &Diagnostic) -> Option<Vec<lsp::DiagnosticRelatedInformation>> {
        if finding.related.is_empty() {
            return None;
        }

        let mut related = Vec::with_capacity(finding.related.len());
        for (location, note) in &finding.related {
            related.push(lsp::DiagnosticRelatedInformation {
                location: self.location(location),
                message: note.clone(),
            });
        }
        Some(related)
    }
}

/// The answer to a client that pulls a file's diagnostics.
pub(crate) fn diagnostic_report(
    items: Vec<lsp::Diagnostic>,
) -> lsp::DocumentDiagnosticReportResult {
    let report = lsp::RelatedFullDocumentDiagnosticReport {
        related_documents: None,
        full_document_diagnostic_report: lsp::FullDocumentDiagnosticReport {
            result_id: None,
            items,
        },
    };
    lsp::DocumentDiagnosticReport::Full(report).into()
}

/// The kind by which a client asks for `action`.
pub(crate) fn code_action_kind(action: &Action) -> lsp::CodeActionKind {
    match action.kind {
        ActionKind::QuickFix => lsp::CodeActionKind::QUICKFIX,
        ActionKind::Rewrite => lsp::CodeActionKind::REFACTOR_REWRITE,
        ActionKind::Extract => lsp::CodeActionKind::REFACTOR_EXTRACT,
    }
}

fn too_many_findings(left_out: usize) -> lsp::Diagnostic {
    let more = iac_model::plural(left_out, "more finding");

    lsp::Diagnostic {
        message: format!(
            "This file has {more} than the editor is sent; \
             `iac-ls --check --hints` lists them all"
        ),
        code: Some(lsp::NumberOrString::String("too-many-findings".to_owned())),
        severity: Some(lsp::DiagnosticSeverity::INFORMATION),
        source: Some(DIAGNOSTIC_SOURCE.to_owned()),
        ..Default::default()
    }
}

// Help at the cursor.
impl Converter<'_> {
    /// A hover over `span`, whose text is Markdown if the client shows that.
    pub(crate) fn hover(&self, source: &Source, span: Span, text: String) -> lsp::Hover {
        let kind = if self.client.markdown_hovers {
            lsp::MarkupKind::Markdown
        } else {
            lsp::MarkupKind::PlainText
        };

        lsp::Hover {
            contents: lsp::HoverContents::Markup(lsp::MarkupContent { kind, value: text }),
            range: Some(self.range(source, span)),
        }
    }

    /// The completions for the cursor at `offset`.
    pub(crate) fn completions(
        &self,
        source: &Source,
        offset: u32,
        completions: Completions,
    ) -> lsp::CompletionList {
        let range = self.range(source, completions.span);
        let typed = &source.text[completions.span.start as usize..offset as usize];
        // The client's own filter would drop `tags["Name"]` for the typed `tags.N`.
        let bypasses_filter = typed.contains(['.', '[']);

        let mut items = Vec::with_capacity(completions.items.len());
        for (rank, item) in completions.items.into_iter().enumerate() {
            if item.kind == ItemKind::Snippet && !self.client.snippets {
                continue;
            }

            let mut item = self.completion_item(item, range);
            item.sort_text = Some(format!("{rank:03}"));
            if bypasses_filter {
                item.filter_text = Some(typed.to_owned());
            }
            items.push(item);
        }

        // The client must ask at each key, or its own filter would keep a list for a finished word.
        lsp::CompletionList {
            is_incomplete: !items.is_empty(),
            items,
        }
    }

    fn completion_item(&self, item: completion::Item, range: lsp::Range) -> lsp::CompletionItem {
        let (new_text, format) = match item.snippet {
            Some(snippet) if self.client.snippets => (snippet, lsp::InsertTextFormat::SNIPPET),
            Some(text) if !text.contains('$') => (text, lsp::InsertTextFormat::PLAIN_TEXT),
            _ => (item.label.clone(), lsp::InsertTextFormat::PLAIN_TEXT),
        };

        lsp::CompletionItem {
            label: item.label,
            kind: Some(completion_kind(item.kind, self.client)),
            detail: unless_empty(item.detail),
            documentation: unless_empty(item.description).map(lsp::Documentation::String),
            deprecated: if item.is_deprecated { Some(true) } else { None },
            insert_text_format: Some(format),
            text_edit: Some(lsp::TextEdit { range, new_text }.into()),
            ..Default::default()
        }
    }
}

/// The signature of the function that is being called.
pub(crate) fn signature_help(signature: Signature) -> lsp::SignatureHelp {
    let mut parameters = Vec::new();
    for label in signature.parameters {
        parameters.push(lsp::ParameterInformation {
            label: lsp::ParameterLabel::Simple(label),
            documentation: None,
        });
    }

    lsp::SignatureHelp {
        signatures: vec![lsp::SignatureInformation {
            label: signature.label,
            documentation: Some(lsp::Documentation::String(signature.summary.to_owned())),
            parameters: Some(parameters),
            active_parameter: None,
        }],
        active_signature: Some(0),
        active_parameter: Some(signature.active as u32),
    }
}

fn completion_kind(kind: ItemKind, client: &ClientAbilities) -> lsp::CompletionItemKind {
    match kind {
        ItemKind::Block if !client.knows_all_completion_kinds => lsp::CompletionItemKind::CLASS,
        ItemKind::Folder if !client.knows_all_completion_kinds => lsp::CompletionItemKind::FILE,
        ItemKind::Snippet => lsp::CompletionItemKind::SNIPPET,
        ItemKind::Block => lsp::CompletionItemKind::STRUCT,
        ItemKind::Type => lsp::CompletionItemKind::CLASS,
        ItemKind::Argument => lsp::CompletionItemKind::PROPERTY,
        ItemKind::Value => lsp::CompletionItemKind::VARIABLE,
        ItemKind::Module => lsp::CompletionItemKind::MODULE,
        ItemKind::Function => lsp::CompletionItemKind::FUNCTION,
        ItemKind::Keyword => lsp::CompletionItemKind::KEYWORD,
        ItemKind::Folder => lsp::CompletionItemKind::FOLDER,
    }
}

fn unless_empty(text: String) -> Option<String> {
    if text.is_empty() { None } else { Some(text) }
}

// Symbols.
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

// What an editor draws over a file.
impl Converter<'_> {
    /// The protocol places each token relative to the one before.
    pub(crate) fn semantic_tokens(
        &self,
        source: &Source,
        tokens: Vec<(Span, TokenKind)>,
    ) -> lsp::SemanticTokens {
        let mut data = Vec::with_capacity(tokens.len());
        let mut previous = lsp::Position::default();

        for (span, kind) in tokens {
            let lsp::Range { start, end } = self.range(source, span);
            let delta_start = if start.line == previous.line {
                start.character - previous.character
            } else {
                start.character
            };

            data.push(lsp::SemanticToken {
                delta_line: start.line - previous.line,
                delta_start,
                length: end.character - start.character,
                token_type: kind as u32,
                token_modifiers_bitset: 0,
            });
            previous = start;
        }

        lsp::SemanticTokens {
            result_id: None,
            data,
        }
    }

    /// A label that is shown after a space.
    pub(crate) fn inlay_hint(&self, source: &Source, hint: Hint) -> lsp::InlayHint {
        lsp::InlayHint {
            position: self.position(source, hint.offset),
            label: hint.label.into(),
            kind: None,
            text_edits: None,
            tooltip: Some(hint.tooltip.into()),
            padding_left: Some(true),
            padding_right: None,
            data: None,
        }
    }

    /// A link from `source` to a file or a web page.
    pub(crate) fn link(&self, source: &Source, link: Link) -> lsp::DocumentLink {
        let target = match link.destination {
            Destination::Web(address) => lsp::Url::parse(&address).ok(),
            Destination::File(path) => Some(self.uri(&path)),
        };

        lsp::DocumentLink {
            range: self.range(source, link.span),
            target,
            tooltip: None,
            data: None,
        }
    }

    /// Chains `spans`, given from the widest in, so that each is the parent of the next.
    pub(crate) fn selection_range(
        &self,
        source: &Source,
        spans: Vec<Span>,
    ) -> Option<lsp::SelectionRange> {
        let mut narrowest = None;
        for span in spans {
            narrowest = Some(lsp::SelectionRange {
                range: self.range(source, span),
                parent: narrowest.map(Box::new),
            });
        }
        narrowest
    }
}

/// Lines that can be folded away.
pub(crate) fn folding_range(fold: Fold) -> lsp::FoldingRange {
    let kind = if fold.is_comment {
        Some(lsp::FoldingRangeKind::Comment)
    } else {
        None
    };

    lsp::FoldingRange {
        start_line: fold.first_line,
        end_line: fold.last_line,
        kind,
        ..Default::default()
    }
}
