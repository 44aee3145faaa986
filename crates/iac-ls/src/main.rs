//! The `iac-ls` program. Its code is in a library, which Cargo can start on before the other crates
//! are optimised.

// Parsing is mostly small allocations, at which this is far quicker than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    iac_ls::run()
}
