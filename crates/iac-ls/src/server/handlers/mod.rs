//! From a request's parameters to an `iac-ide` feature, and from its result back.
//!
//! A handler finds the file, calls the feature, and has `convert` translate the result. It gives
//! `None` if there is no such file, or nothing to say.

pub(super) mod context;
pub(super) mod editing;
pub(super) mod findings;
pub(super) mod impact;
pub(super) mod navigation;
pub(super) mod preview;
pub(super) mod roots;
pub(super) mod targeting;
pub(super) mod views;

use super::convert::{Converter, from_lsp};
use super::errors::Refusal;
use super::session::Index;
use super::state::State;
use iac_ide::Document;
use iac_model::SourceFile;
use std::sync::Arc;
use tower_lsp::lsp_types as lsp;

const MAX_LISTED_BLOCKS: usize = 60_000;

/// What a request is answered from.
pub(super) struct Request {
    pub(super) state: State,
    pub(super) index: Index,
}

impl Request {
    fn file(&self, uri: &lsp::Url) -> Option<Arc<SourceFile>> {
        self.state.workspace.file(&from_lsp::path(uri))
    }

    /// The file that `place` is in, and its offset there.
    fn cursor(&self, place: &lsp::TextDocumentPositionParams) -> Option<(Arc<SourceFile>, u32)> {
        let file = self.file(&place.text_document.uri)?;
        let offset = self.converter().offset(&file.source, place.position);
        Some((file, offset))
    }

    fn document<'a>(&'a self, file: &'a Arc<SourceFile>) -> Document<'a> {
        Document {
            workspace: &self.state.workspace,
            file,
        }
    }

    fn converter(&self) -> Converter<'_> {
        self.state.converter()
    }
}

/// Guards an answer with an item per block, each of which costs kilobytes on its way to the client.
fn require_listable(file: &SourceFile) -> Result<(), Refusal> {
    if file.definitions.len() > MAX_LISTED_BLOCKS {
        return Err(Refusal::TooManyBlocks {
            limit: MAX_LISTED_BLOCKS,
        });
    }
    Ok(())
}
