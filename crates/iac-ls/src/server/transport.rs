//! Connects standard input and output to tower-lsp.
//!
//! tower-lsp gives up at the first malformed frame, so it only gets those that `frames` has vetted.

use super::backend::Backend;
use super::frames;
use serde_json::Value;
use std::time::Duration;
use tokio::io::AsyncWriteExt;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tower_lsp::Server;

/// With few slots, a cancellation would wait behind the requests that it is meant to cancel.
const CONCURRENT_REQUESTS: usize = 64;
/// How many bytes of vetted messages may wait for tower-lsp.
const PIPE_CAPACITY: usize = 1 << 20;
/// How long answers that are under way get after the input has ended.
const GRACE: Duration = Duration::from_secs(3);

/// How the client left.
pub(super) enum Ending {
    AfterShutdown,
    WithoutShutdown,
}

/// Serves until the client sends `exit` or its input ends.
pub(super) async fn serve() -> Ending {
    let (service, socket) = Backend::service();
    let (mut pipe, input) = tokio::io::duplex(PIPE_CAPACITY);
    let mut messages = read_standard_input();
    let server =
        Server::new(input, tokio::io::stdout(), socket).concurrency_level(CONCURRENT_REQUESTS);
    let serving = tokio::spawn(server.serve(service));

    let mut ending = Ending::WithoutShutdown;
    while let Some(message) = messages.recv().await {
        if message["method"] == "exit" {
            break;
        }
        if message["method"] == "shutdown" {
            ending = Ending::AfterShutdown;
        }

        let body = message.to_string();
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        if pipe.write_all(frame.as_bytes()).await.is_err() {
            break;
        }
    }

    drop(pipe);
    let _ = tokio::time::timeout(GRACE, serving).await;
    ending
}

/// Reading blocks, so it has a thread of its own.
fn read_standard_input() -> UnboundedReceiver<Value> {
    let (sender, receiver) = unbounded_channel();

    std::thread::spawn(move || {
        let mut input = std::io::stdin().lock();
        while let Some(message) = frames::next_message(&mut input) {
            if sender.send(message).is_err() {
                break;
            }
        }
    });
    receiver
}
