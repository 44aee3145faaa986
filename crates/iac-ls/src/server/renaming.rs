//! Letting the user settle the doubts of a rename.

use super::convert::to_lsp;
use super::dispatch::{Needs, answer_or_refuse};
use super::errors::Refusal;
use super::handlers::editing::{self, RenameAnswer};
use super::session::Session;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types as lsp;

const EVERYWHERE: &str = "Rename there too";
const ONLY_CERTAIN: &str = "Rename, and leave those places";

/// Answers `textDocument/rename`, after asking the user if need be.
pub(super) async fn rename(
    session: &Session,
    params: lsp::RenameParams,
) -> Result<Option<lsp::WorkspaceEdit>> {
    let can_ask = session.snapshot().client.asks_user;
    let edits = session.until_edit.subscribe();
    let answer = answer_or_refuse(session, Needs::FullModeAndIndex, params, editing::rename);

    let (question, certain, everywhere) = match answer.await? {
        None => return Ok(None),
        Some(RenameAnswer::Ready(edit)) => return Ok(Some(edit)),
        Some(RenameAnswer::InDoubt {
            question,
            certain,
            everywhere,
        }) => (question, certain, everywhere),
    };
    if !can_ask {
        return Err(to_lsp::error(&Refusal::RenameInDoubt(question)));
    }

    let choices: &[&str] = match everywhere {
        Some(_) => &[EVERYWHERE, ONLY_CERTAIN],
        None => &[ONLY_CERTAIN],
    };
    let choice = session.editor.ask(&question, choices).await;

    if edits.has_changed().unwrap_or(true) {
        return Err(to_lsp::error(&Refusal::EditedMeanwhile));
    }
    match choice.as_deref() {
        Some(EVERYWHERE) => Ok(everywhere),
        Some(ONLY_CERTAIN) => Ok(Some(certain)),
        _ => Err(to_lsp::error(&Refusal::RenameInDoubt(question))),
    }
}
