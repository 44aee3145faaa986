//! Runs a request's handler on a snapshot, away from the thread that reads messages.

use super::convert::to_lsp;
use super::errors::Refusal;
use super::handlers::Request;
use super::session::Session;
use tower_lsp::jsonrpc::{Error, Result};

/// What must hold before a request is answered.
#[derive(Clone, Copy)]
pub(super) enum Needs {
    /// It is offered even beside another server.
    Nothing,
    /// In companion mode, its answer is empty.
    FullMode,
    /// It waits for the index, since its answer would be wrong without every caller.
    Index,
    FullModeAndIndex,
}

/// Answers with a handler that never refuses.
pub(super) async fn answer<P: Send + 'static, T: Send + 'static>(
    session: &Session,
    needs: Needs,
    params: P,
    handler: fn(&Request, P) -> Option<T>,
) -> Result<Option<T>> {
    let infallible = move |request: &Request, params| Ok(handler(request, params));
    answer_or_refuse(session, needs, params, infallible).await
}

/// Answers with a handler that may refuse. A panic in it costs only this request.
pub(super) async fn answer_or_refuse<P: Send + 'static, T: Default + Send + 'static>(
    session: &Session,
    needs: Needs,
    params: P,
    handler: impl FnOnce(&Request, P) -> std::result::Result<T, Refusal> + Send + 'static,
) -> Result<T> {
    // Taken before any wait, so that it is of the text that the request was made on.
    let state = session.snapshot();
    if matches!(needs, Needs::FullMode | Needs::FullModeAndIndex) && state.settings.is_companion {
        return Ok(T::default());
    }

    let mut index = session.index.subscribe();
    if matches!(needs, Needs::Index | Needs::FullModeAndIndex) {
        // This cannot fail while the session holds the sender.
        let _ = index.wait_for(Option::is_some).await;
    }
    let request = Request {
        state,
        index: index.borrow().clone(),
    };

    match tokio::task::spawn_blocking(move || handler(&request, params)).await {
        Ok(Ok(answer)) => Ok(answer),
        Ok(Err(refusal)) => Err(to_lsp::error(&refusal)),
        Err(_) => Err(Error::internal_error()),
    }
}
