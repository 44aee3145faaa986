//! From a request's parameters to an `iac-ide` feature, and from its result back.

mod editing;
mod navigation;
mod targeting;
mod views;

use super::convert::Converter;
use super::documents::path_of;
use super::state::State;
pub(super) use editing::*;
use iac_ide::Document;
pub(super) use navigation::*;
use std::path::PathBuf;
use std::sync::Arc;
pub(super) use targeting::*;
use tower_lsp::jsonrpc::{Error, ErrorCode};
use tower_lsp::lsp_types::{TextDocumentPositionParams, Url};
pub(super) use views::*;

pub(super) struct Request {
    pub(super) state: State,
    /// The folders of the workspace, once they have been read.
    pub(super) folders: Option<Arc<Vec<PathBuf>>>,
}

impl Request {
    fn in_file<T>(&self, uri: &Url, work: impl FnOnce(Document, &Converter) -> Option<T>) -> Option<T> {
        let file = self.state.workspace.file(&path_of(uri))?;
        work(Document { workspace: &self.state.workspace, file: &file }, &self.state.converter())
    }

    fn at<T>(
        &self,
        place: &TextDocumentPositionParams,
        work: impl FnOnce(Document, u32, &Converter) -> Option<T>,
    ) -> Option<T> {
        self.in_file(&place.text_document.uri, |document, converter| {
            work(document, converter.offset(&document.file.source, place.position), converter)
        })
    }
}

/// The protocol's `RequestFailed`, whose message clients show.
fn refusal(reason: String) -> Error {
    Error { code: ErrorCode::ServerError(-32803), message: reason.into(), data: None }
}
