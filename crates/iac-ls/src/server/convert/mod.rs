//! Between the protocol's types and ours.
//!
//! The rest of iac-ls speaks in paths and byte offsets; the protocol, in URIs, lines and columns.

pub(super) mod from_lsp;
mod positions;
pub(super) mod to_lsp;

use super::abilities::ClientAbilities;
use super::documents::OpenDocuments;
use positions::Landmark;
use std::cell::Cell;

/// Does the conversions that depend on the client or on which documents are open.
pub(super) struct Converter<'a> {
    client: &'a ClientAbilities,
    documents: &'a OpenDocuments,
    /// The last position worked out, so that many along one long line take linear time.
    landmark: Cell<Option<Landmark>>,
}

impl<'a> Converter<'a> {
    /// A converter for one request or one check.
    pub(super) fn new(client: &'a ClientAbilities, documents: &'a OpenDocuments) -> Self {
        Self {
            client,
            documents,
            landmark: Cell::new(None),
        }
    }
}
