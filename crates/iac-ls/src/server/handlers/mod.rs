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
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::{TextDocumentPositionParams, Url};
pub(super) use views::*;

const MAX_LISTED_BLOCKS: usize = 60_000;

pub(super) struct Request {
    pub(super) state: State,
    /// The folders of the workspace, once they have been read.
    pub(super) folders: Option<Arc<Vec<PathBuf>>>,
}

impl Request {
    fn in_file<T>(
        &self,
        uri: &Url,
        work: impl FnOnce(Document, &Converter) -> Option<T>,
    ) -> Option<T> {
        let file = self.state.workspace.file(&path_of(uri))?;
        work(
            Document {
                workspace: &self.state.workspace,
                file: &file,
            },
            &self.state.converter(),
        )
    }

    /// For an answer with an item per block, each of which costs kilobytes on its way to the client.
    fn per_block<T>(
        &self,
        uri: &Url,
        work: impl FnOnce(Document, &Converter) -> Option<T>,
    ) -> Option<Result<T>> {
        self.in_file(uri, |document, converter| {
            if document.file.definitions.len() > MAX_LISTED_BLOCKS {
                let reason = format!(
                    "A file with over {MAX_LISTED_BLOCKS} blocks gets no outline, lenses or links"
                );
                return Some(Err(refusal(reason)));
            }
            work(document, converter).map(Ok)
        })
    }

    fn at<T>(
        &self,
        place: &TextDocumentPositionParams,
        work: impl FnOnce(Document, u32, &Converter) -> Option<T>,
    ) -> Option<T> {
        self.in_file(&place.text_document.uri, |document, converter| {
            work(
                document,
                converter.offset(&document.file.source, place.position),
                converter,
            )
        })
    }
}

/// The protocol's `RequestFailed`, whose message clients show.
fn refusal(reason: String) -> Error {
    Error {
        code: ErrorCode::ServerError(-32803),
        message: reason.into(),
        data: None,
    }
}
