//! The command line. Results go to standard output, and complaints to standard error.

mod arguments;
mod check;
mod explain;
mod fetch;
mod fmt;
mod graph;
mod paths;
mod pictures;
mod preview;
mod provider_version;
mod root;
mod roots;
mod secrets;
mod status;
mod streamed;
mod targeting;
mod terminal;

use anyhow::Result;
use arguments::{Arguments, Command};
use clap::{ArgMatches, FromArgMatches};
use status::Status;
use std::io::Write;
use std::process::ExitCode;
use terminal::{Terminal, complain};

/// Does what the arguments of this process ask for.
pub(crate) fn run() -> ExitCode {
    let matches = arguments::definition().get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let editor_process = arguments.client_process_id;
    let Some(command) = arguments.into_command() else {
        return crate::server::run(editor_process);
    };

    let own_matches = matches.subcommand().map_or(&matches, |(_, inner)| inner);
    let status = match dispatch(command, own_matches) {
        Ok(status) => status,
        Err(error) => {
            complain(describe(&error));
            Status::Failed
        }
    };
    status.into()
}

fn dispatch(command: Command, matches: &ArgMatches) -> Result<Status> {
    let mut terminal = Terminal::open()?;

    let status = match command {
        Command::Check(options) => check::run(&options, &mut terminal)?,
        Command::Target(options) => targeting::run(&options, matches, &mut terminal)?,
        Command::Graph(options) => graph::run(&options, matches, &mut terminal)?,
        Command::Preview(options) => preview::run(&options, matches, &mut terminal)?,
        Command::Roots(options) => roots::run(&options, &mut terminal)?,
        Command::Fetch(options) => fetch::run(&options, &mut terminal)?,
        Command::Fmt(options) => fmt::run(&options, &mut terminal)?,
        Command::Explain { code } => explain::run(code.as_deref(), &mut terminal)?,
        Command::Completions { shell } => print_completions(shell, &mut terminal)?,
    };

    terminal.out.flush()?;
    Ok(status)
}

fn print_completions(shell: clap_complete::Shell, terminal: &mut Terminal) -> Result<Status> {
    // The generator panics if it cannot write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut arguments::definition(), "iac-ls", &mut script);

    terminal.out.write_all(&script)?;
    Ok(Status::Clean)
}

/// Every error but a failure to write comes with words of its own.
fn describe(error: &anyhow::Error) -> String {
    let is_bare = error.chain().count() == 1;
    if is_bare && (error.is::<std::io::Error>() || error.is::<serde_json::Error>()) {
        return format!("cannot write the output: {error}");
    }
    format!("{error:#}")
}
