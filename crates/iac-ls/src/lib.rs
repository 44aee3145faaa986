//! The command line, and the language server.

mod answer;
mod cli;
mod drawing;
mod overview;
mod server;

use std::process::ExitCode;
use std::thread::JoinHandle;

/// The exit code of a run that could not do its work.
const COULD_NOT_RUN: u8 = 2;

/// Does what the arguments of the process ask for.
pub fn run() -> ExitCode {
    // A run that needs no pool should not fail for want of one.
    let _ = rayon::ThreadPoolBuilder::new()
        .stack_size(iac_syntax::STACK_SIZE)
        .build_global();

    let Ok(thread) = spawn(cli::run) else {
        return ExitCode::from(COULD_NOT_RUN);
    };
    thread.join().unwrap_or(ExitCode::from(COULD_NOT_RUN))
}

/// Starts a thread whose stack suits the parser.
fn spawn<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> std::io::Result<JoinHandle<T>> {
    std::thread::Builder::new()
        .stack_size(iac_syntax::STACK_SIZE)
        .spawn(work)
}
