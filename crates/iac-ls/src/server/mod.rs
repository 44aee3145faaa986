//! The language server. Only this module knows LSP.
//!
//! Notifications change `State` at once, in order. Requests take a snapshot of it to a blocking thread. One more
//! thread, in `diagnostics`, keeps every file's findings current, and another, in `index`, reads the workspace.

mod backend;
mod capabilities;
mod convert;
mod diagnostics;
mod documents;
mod frames;
mod handlers;
mod index;
mod settings;
mod state;
mod watcher;

use backend::Backend;
use std::process::ExitCode;
use std::time::Duration;
use tokio::io::AsyncWriteExt;
use tower_lsp::{LspService, Server};

/// With few slots, a cancellation would wait behind the requests that it is meant to cancel.
const CONCURRENT_REQUESTS: usize = 64;
const BLOCKING_THREADS: usize = 8;
/// How long answers that are under way get after the input has ended.
const GRACE: Duration = Duration::from_secs(3);

pub(crate) fn run() -> ExitCode {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let Ok(runtime) = runtime
        .enable_time()
        .max_blocking_threads(BLOCKING_THREADS)
        .thread_stack_size(iac_syntax::STACK_SIZE)
        .build()
    else {
        return ExitCode::from(2);
    };
    let was_shut_down = runtime.block_on(serve());
    runtime.shutdown_background();
    ExitCode::from(u8::from(!was_shut_down))
}

/// tower-lsp gives up at the first malformed frame, so it only gets those that `frames` has vetted.
async fn serve() -> bool {
    let (service, socket) = Backend::with_methods(LspService::build(Backend::new)).finish();
    let (mut vetted, input) = tokio::io::duplex(1 << 20);
    let (sender, mut receiver) = tokio::sync::mpsc::unbounded_channel();
    std::thread::spawn(move || {
        let mut stdin = std::io::stdin().lock();
        while frames::next_message(&mut stdin).is_some_and(|message| sender.send(message).is_ok()) {
        }
    });
    let server = tokio::spawn(
        Server::new(input, tokio::io::stdout(), socket)
            .concurrency_level(CONCURRENT_REQUESTS)
            .serve(service),
    );
    let mut was_shut_down = false;
    while let Some(message) = receiver
        .recv()
        .await
        .filter(|message| message["method"] != "exit")
    {
        was_shut_down |= message["method"] == "shutdown";
        let body = message.to_string();
        if vetted
            .write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
            .await
            .is_err()
        {
            break;
        }
    }
    drop(vetted);
    _ = tokio::time::timeout(GRACE, server).await;
    was_shut_down
}
