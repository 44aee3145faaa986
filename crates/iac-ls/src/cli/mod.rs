//! The command line. Results go to standard output, and complaints to standard error.

mod arguments;
mod check;
mod fmt;
mod pictures;
mod report;
mod selection;
mod target;
mod tree;

use anyhow::{Context, Result, bail};
use arguments::{Arguments, Command};
use clap::{CommandFactory, FromArgMatches};
use iac_graph::{normalize_path, relative_path};
use iac_syntax::printable;
use iac_workspace::{Discovery, Workspace};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Status {
    Clean = 0,
    Findings = 1,
    Failed = 2,
}

/// Where output goes, and what paths in it are relative to.
struct Terminal {
    out: BufWriter<std::io::StdoutLock<'static>>,
    has_colour: bool,
    folder: PathBuf,
}

pub(crate) fn run() -> ExitCode {
    let matches = Arguments::command().get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if arguments.command.is_none() && !arguments.check.check {
        return crate::server::run();
    }
    let status = dispatch(arguments, &matches).unwrap_or_else(|error| {
        let is_output = error.chain().count() == 1
            && (error.is::<std::io::Error>() || error.is::<serde_json::Error>());
        complain(format!(
            "{}{error:#}",
            if is_output {
                "cannot write the output: "
            } else {
                ""
            }
        ));
        Status::Failed
    });
    ExitCode::from(status as u8)
}

fn dispatch(arguments: Arguments, matches: &clap::ArgMatches) -> Result<Status> {
    let has_colour =
        anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
    let folder = std::env::current_dir().context("the working directory cannot be read")?;
    let mut terminal = Terminal {
        out: BufWriter::with_capacity(1 << 16, std::io::stdout().lock()),
        has_colour,
        folder,
    };
    let matches = matches.subcommand().map_or(matches, |(_, inner)| inner);
    let status = match arguments.command {
        None => check::run(&arguments.check, &mut terminal)?,
        Some(Command::Target(options)) => target::run(&options, matches, &mut terminal)?,
        Some(Command::Graph(options)) => target::graph(&options, matches, &mut terminal)?,
        Some(Command::Fmt(options)) => fmt::run(&options, &mut terminal)?,
        Some(Command::Explain { code }) => explain(code.as_deref(), &mut terminal)?,
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "iac-ls", &mut script);
            terminal.out.write_all(&script).map(|()| Status::Clean)?
        }
    };
    terminal.out.flush()?;
    Ok(status)
}

fn explain(code: Option<&str>, terminal: &mut Terminal) -> Result<Status> {
    match code.map(|code| (code, iac_lint::rule(code))) {
        None => iac_lint::RULES
            .iter()
            .try_for_each(|rule| writeln!(terminal.out, "{:<29}{}", rule.code, rule.summary))?,
        Some((_, Some(rule))) => terminal.out.write_all(rule.page().as_bytes())?,
        Some((code, None)) => {
            match iac_model::closest(code, iac_lint::RULES.iter().map(|rule| rule.code)) {
                Some(near) => bail!("there is no rule `{code}`; did you mean `{near}`?"),
                None => bail!("there is no rule `{code}`; `iac-ls explain` lists them"),
            }
        }
    }
    Ok(Status::Clean)
}

fn complain(message: impl AsRef<str>) {
    _ = writeln!(std::io::stderr(), "iac-ls: {}", printable(message.as_ref()));
}

impl Status {
    fn findings_if(are_any: bool) -> Self {
        if are_any { Self::Findings } else { Self::Clean }
    }
}

impl Terminal {
    fn absolute(&self, path: &Path) -> PathBuf {
        normalize_path(&self.folder.join(path))
    }

    fn relative(&self, path: &Path) -> String {
        relative_path(&self.folder, path)
    }

    /// The files under the paths that the user named.
    fn discover(&self, workspace: &Workspace, named: &[PathBuf]) -> Result<Discovery> {
        let paths: Vec<PathBuf> = if named.is_empty() {
            vec![self.folder.clone()]
        } else {
            named.iter().map(|path| self.absolute(path)).collect()
        };
        for path in &paths {
            let name = self.relative(path);
            path.symlink_metadata()
                .with_context(|| format!("cannot read {name}"))?;
            if !path.is_dir() && iac_model::FileKind::of(path).is_none() {
                if !path
                    .file_name()
                    .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
                {
                    bail!("{name} is not a Terraform, OpenTofu or HCL file");
                }
                complain(format!(
                    "{name} is passed over, as Terraform does with hidden files"
                ));
            }
        }
        let found = iac_workspace::discover(workspace, &paths);
        found.loops.iter().for_each(|link| {
            complain(format!(
                "{} is a link that loops back, and was not followed",
                self.relative(link)
            ))
        });
        if found.files.is_empty()
            && found.unreadable.is_empty()
            && found.excluded == 0
            && paths.iter().any(|path| path.is_dir())
        {
            bail!(
                "no configuration found in {}",
                paths
                    .iter()
                    .map(|path| self.relative(path))
                    .collect::<Vec<_>>()
                    .join(", ")
            );
        }
        Ok(found)
    }
}

/// Fails on settings that cannot be used, since working on without them would be a guess.
fn require_valid_settings(workspace: &Workspace, folder: &Path) -> Result<()> {
    match workspace.settings(folder).problems.first() {
        Some((location, message)) => bail!(
            "{}:{}: {message}",
            location.path().display(),
            location.line()
        ),
        None => Ok(()),
    }
}
