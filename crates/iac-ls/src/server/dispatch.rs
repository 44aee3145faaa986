//! Runs a request's handler on a snapshot, away from the thread that reads messages, and stops it
//! when its answer is no longer wanted.

use super::convert::to_lsp;
use super::errors::Refusal;
use super::events::Event;
use super::handlers::Request;
use super::session::Session;
use iac_value::{Interrupted, Interruption};
use std::any::Any;
use std::time::{Duration, Instant};
use tokio::sync::watch;
use tower_lsp::jsonrpc::{Error, Result};

/// An answer about the text before an edit may still be of use, so work that is about to end is left
/// to do so. Work that has taken this long is stopped.
const PATIENCE_AFTER_EDIT: Duration = Duration::from_millis(250);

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

/// A handler with its parameters. Its types are hidden, so that [`run`] is compiled only once.
type Work = Box<dyn FnOnce(&Request) -> std::result::Result<Answer, Refusal> + Send>;
type Answer = Box<dyn Any + Send>;

/// Stops a handler when its request is dropped, as tower-lsp does on `$/cancelRequest`.
struct StopOnDrop(Interruption);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.trigger();
    }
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
    let work: Work = Box::new(move |request| Ok(Box::new(handler(request, params)?)));

    match run(session, needs, name_of::<P>(), work).await? {
        Some(answer) => Ok(*answer.downcast().expect("it is what the handler gave")),
        None => Ok(T::default()),
    }
}

/// `None` for a request that is left to the other server.
async fn run(
    session: &Session,
    needs: Needs,
    name: &'static str,
    work: Work,
) -> Result<Option<Answer>> {
    // Taken before any wait, so that it is of the text that the request was made on.
    let state = session.snapshot();
    let edits = session.until_edit.subscribe();
    if matches!(needs, Needs::FullMode | Needs::FullModeAndIndex) && state.settings.is_companion {
        return Ok(None);
    }

    let mut index = session.index.subscribe();
    if matches!(needs, Needs::Index | Needs::FullModeAndIndex) {
        // This cannot fail while the session holds the sender.
        let _ = index.wait_for(Option::is_some).await;
    }
    let index = index.borrow().clone();

    let stop = StopOnDrop(Interruption::default());
    let interruption = stop.0.clone();
    let task = tokio::task::spawn_blocking(move || {
        let start = Instant::now();
        let outcome = interruption.run(|| {
            state.workspace.tracking(|tracked| {
                let state = state.with_workspace(tracked);
                work(&Request { state, index })
            })
        });

        let ending = if outcome.is_ok() {
            "took"
        } else {
            "was stopped after"
        };
        tracing::debug!("{name} request {ending} {:.1?}", start.elapsed());
        outcome
    });

    let outcome = tokio::select! {
        biased;
        outcome = task => outcome,
        () = outdated(edits) => return Err(Error::content_modified()),
    };

    match outcome {
        Ok(Ok((answer, consulted))) => {
            session.tell_checker(Event::Consulted(consulted));
            answer.map(Some).map_err(|refusal| to_lsp::error(&refusal))
        }
        Ok(Err(Interrupted)) => Err(Error::request_cancelled()),
        Err(_) => Err(Error::internal_error()),
    }
}

/// Ends once the work has had its time and a document has been edited.
async fn outdated(mut edits: watch::Receiver<Interruption>) {
    tokio::time::sleep(PATIENCE_AFTER_EDIT).await;

    // This cannot fail while the session holds the sender.
    let _ = edits.changed().await;
}

/// `Hover` for `lsp_types::HoverParams`.
fn name_of<P>() -> &'static str {
    let path = std::any::type_name::<P>();
    let name = path.rsplit("::").next().unwrap_or(path);
    name.trim_end_matches("Params")
}
