//! The `iac-ls` program: the command line, and the language server.

mod answer;
mod cli;
mod server;

use std::process::ExitCode;

// Parsing is mostly small allocations, at which this is far quicker than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    _ = rayon::ThreadPoolBuilder::new()
        .stack_size(iac_syntax::STACK_SIZE)
        .build_global();
    spawn(cli::run)
        .ok()
        .and_then(|thread| thread.join().ok())
        .unwrap_or(ExitCode::from(2))
}

/// Starts a thread whose stack suits the parser.
fn spawn<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> std::io::Result<std::thread::JoinHandle<T>> {
    std::thread::Builder::new()
        .stack_size(iac_syntax::STACK_SIZE)
        .spawn(work)
}
