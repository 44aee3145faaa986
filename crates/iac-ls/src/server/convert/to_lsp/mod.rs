//! From the results of checks and editor features to what the client is sent.

mod cursor;
mod diagnostics;
mod overlays;
mod symbols;

pub(crate) use cursor::signature_help;
pub(crate) use diagnostics::{code_action_kind, diagnostic_report};
pub(crate) use overlays::{TOKEN_TYPES, folding_range};

use super::Converter;
use crate::server::errors::Refusal;
use iac_edit::FileEdit;
use iac_model::{Location, Source};
use iac_syntax::{Edit, Span};
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use tower_lsp::jsonrpc::{Error, ErrorCode};
use tower_lsp::lsp_types as lsp;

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
