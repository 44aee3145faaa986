//! Between byte offsets and the protocol's positions, and between paths and URIs.

use super::state::State;
use iac_lint::{FileEdit, Severity};
use iac_model::Source;
use iac_syntax::{Edit, Span};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::Path;
use tower_lsp::lsp_types::*;

const MAX_DIAGNOSTICS: usize = 5_000;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

pub(super) struct Converter<'a> {
    state: &'a State,
    /// The last conversion, so that many along one long line take linear time.
    last: Cell<(*const u8, u32, Position)>,
}

impl<'a> Converter<'a> {
    pub(super) fn new(state: &'a State) -> Self {
        Self {
            state,
            last: Cell::new((std::ptr::null(), 0, Position::default())),
        }
    }

    /// An editor does not count the byte order mark of a file that it opens.
    fn line_start(&self, source: &Source, line: u32) -> Option<usize> {
        let hides_mark = line == 0
            && source.text.starts_with('\u{feff}')
            && !self.state.documents.contains_key(&source.path);
        source
            .lines()
            .start(line)
            .map(|start| if hides_mark { 3 } else { start as usize })
    }

    pub(super) fn position(&self, source: &Source, offset: u32) -> Position {
        let line = source.lines().line(offset);
        let offset = offset
            - u32::from(
                source.text[..offset as usize].ends_with('\r')
                    && source.text[offset as usize..].starts_with('\n'),
            );
        let (start, column) = match self.last.get() {
            (text, at, last)
                if text == source.text.as_ptr() && last.line == line && at <= offset && at > 0 =>
            {
                (at as usize, last.character)
            }
            _ => (self.line_start(source, line).unwrap_or(0), 0),
        };
        let between = source.text.get(start..offset as usize).unwrap_or_default();
        let length = if self.state.client.encoding == Encoding::Utf8 {
            between.len()
        } else {
            between.encode_utf16().count()
        };
        let position = Position {
            line,
            character: column + length as u32,
        };
        self.last.set((source.text.as_ptr(), offset, position));
        position
    }

    pub(super) fn offset(&self, source: &Source, position: Position) -> u32 {
        let Some(start) = self.line_start(source, position.line) else {
            return source.text.len() as u32;
        };
        let line = source.text[start..]
            .split(['\r', '\n'])
            .next()
            .unwrap_or_default();
        let mut column = 0;
        let is_past = |&(_, character): &(usize, char)| {
            column += if self.state.client.encoding == Encoding::Utf8 {
                character.len_utf8()
            } else {
                character.len_utf16()
            };
            column > position.character as usize
        };
        (start
            + line
                .char_indices()
                .find(is_past)
                .map_or(line.len(), |(at, _)| at)) as u32
    }

    pub(super) fn range(&self, source: &Source, span: Span) -> Range {
        Range {
            start: self.position(source, span.start),
            end: self.position(source, span.end),
        }
    }

    pub(super) fn span(&self, source: &Source, range: Range) -> Span {
        Span::empty(self.offset(source, range.start))
            .to(Span::empty(self.offset(source, range.end)))
    }

    pub(super) fn uri(&self, path: &Path) -> Url {
        let open = self
            .state
            .documents
            .get(path)
            .map(|document| document.uri.clone());
        open.or_else(|| Url::from_file_path(path).ok())
            .unwrap_or_else(|| Url::parse("untitled:closed").expect("this is a valid URI"))
    }

    pub(super) fn location(&self, location: &iac_model::Location) -> Location {
        Location {
            uri: self.uri(location.path()),
            range: self.range(&location.source, location.span),
        }
    }

    pub(super) fn text_edit(&self, source: &Source, edit: &Edit) -> TextEdit {
        TextEdit {
            range: self.range(source, edit.span),
            new_text: edit.text.clone(),
        }
    }

    pub(super) fn workspace_edit(&self, edits: &[FileEdit]) -> WorkspaceEdit {
        let mut by_file: BTreeMap<&Path, Vec<TextEdit>> = BTreeMap::new();
        edits.iter().for_each(|each| {
            by_file
                .entry(&each.source.path)
                .or_default()
                .push(self.text_edit(&each.source, &each.edit))
        });
        if !self.state.client.versioned_edits {
            return WorkspaceEdit::new(
                by_file
                    .into_iter()
                    .map(|(path, edits)| (self.uri(path), edits))
                    .collect(),
            );
        }
        let documents = by_file.into_iter().map(|(path, edits)| TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier {
                uri: self.uri(path),
                version: self.state.documents.get(path).map(|open| open.version),
            },
            edits: edits.into_iter().map(OneOf::Left).collect(),
        });
        WorkspaceEdit {
            document_changes: Some(DocumentChanges::Edits(documents.collect())),
            ..WorkspaceEdit::default()
        }
    }

    /// One file's findings. Of very many, the gravest are kept, and one more counts the rest.
    pub(super) fn diagnostics(&self, mut found: Vec<&iac_lint::Diagnostic>) -> Vec<Diagnostic> {
        let mut rest = None;
        if found.len() > MAX_DIAGNOSTICS {
            found.sort_by_key(|each| std::cmp::Reverse(each.severity));
            let more = iac_model::plural(found.len() - MAX_DIAGNOSTICS, "more finding");
            rest = Some(Diagnostic {
                message: format!(
                    "This file has {more} than the editor is sent; `iac-ls --check --hints` lists them all"
                ),
                code: Some(NumberOrString::String("too-many-findings".to_owned())),
                severity: Some(DiagnosticSeverity::INFORMATION),
                source: Some("iac-ls".to_owned()),
                ..Diagnostic::default()
            });
            found.truncate(MAX_DIAGNOSTICS);
        }
        rest.into_iter()
            .chain(found.into_iter().map(|each| self.diagnostic(each)))
            .collect()
    }

    pub(super) fn diagnostic(&self, found: &iac_lint::Diagnostic) -> Diagnostic {
        let related = found
            .related
            .iter()
            .map(|(location, note)| DiagnosticRelatedInformation {
                location: self.location(location),
                message: note.clone(),
            });
        Diagnostic {
            range: self.range(&found.location.source, found.location.span),
            severity: Some(match found.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Hint => DiagnosticSeverity::HINT,
            }),
            code: Some(NumberOrString::String(found.rule.code.to_owned())),
            source: Some("iac-ls".to_owned()),
            message: found.message.clone(),
            related_information: (!found.related.is_empty()).then(|| related.collect()),
            tags: match found.rule.code {
                "unused-declaration" => Some(vec![DiagnosticTag::UNNECESSARY]),
                "deprecated" => Some(vec![DiagnosticTag::DEPRECATED]),
                _ => None,
            },
            ..Diagnostic::default()
        }
    }
}
