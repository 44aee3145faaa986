//! `iac-ls fmt`.

use super::arguments::FmtOptions;
use super::paths::{discover, require_valid_settings};
use super::secrets::Secrets;
use super::status::Status;
use super::terminal::{PLAIN, Terminal, complain};
use anyhow::{Context, Result, bail};
use iac_model::{FileKind, Location, Source};
use iac_workspace::{DETACHED, Discovery, SensitiveFinder, Workspace, read_source, replace_file};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How a file was before the run.
enum Layout {
    Formatted,
    Unformatted,
}

/// Formats files, or with `--check` only lists those that need it.
pub(super) fn run(options: &FmtOptions, terminal: &mut Terminal) -> Result<Status> {
    let workspace = Workspace::default();
    if options.paths == [Path::new("-")] {
        return format_standard_input(&workspace, options, terminal);
    }

    let discovery = discover(&workspace, &options.paths, &terminal.folder)?;
    for folder in discovery.files.keys() {
        require_valid_settings(&workspace, folder)?;
    }

    let named = options
        .paths
        .iter()
        .map(|path| terminal.folder.absolute(path));
    let paths = files_to_format(&workspace, &discovery, &named.collect());
    let outcomes: Vec<Result<Layout>> = paths
        .par_iter()
        .map(|path| format_file(&workspace, path, options))
        .collect();

    let mut failures = Vec::new();
    let mut has_unformatted = false;
    for (path, outcome) in paths.iter().zip(outcomes) {
        match outcome {
            Ok(Layout::Formatted) => {}
            Ok(Layout::Unformatted) => {
                terminal.line(&[(PLAIN, &terminal.folder.relative(path))])?;
                has_unformatted = true;
            }
            Err(error) => failures.push((path, format!("{error:#}"))),
        }
    }
    for folder in &discovery.unreadable {
        failures.push((&folder.path, folder.reason.clone()));
    }

    for (path, reason) in &failures {
        let name = terminal.folder.relative(path);
        complain(format!("{name} was left as it is: {reason}"));
    }
    if !failures.is_empty() {
        return Ok(Status::Failed);
    }
    Ok(Status::findings_if(has_unformatted && options.check))
}

fn files_to_format(
    workspace: &Workspace,
    discovery: &Discovery,
    named: &BTreeSet<PathBuf>,
) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for (folder, names) in &discovery.files {
        for name in names {
            let path = folder.join(name);
            let name = name.to_string_lossy();

            // Other tools' HCL has formatters of its own, so it is only touched when named.
            let is_ours =
                FileKind::of(&path) != Some(FileKind::Generic) || workspace.is_of_terragrunt(&path);
            if !name.ends_with(".json") && (is_ours || named.contains(&path)) {
                paths.push(path);
            }
        }
    }
    paths
}

fn format_file(workspace: &Workspace, path: &Path, options: &FmtOptions) -> Result<Layout> {
    let source = Arc::new(read_source(path)?);
    let formatted = formatted(workspace, &source)?;
    if formatted == *source.text {
        return Ok(Layout::Formatted);
    }

    if !options.check {
        replace_file(&source, &formatted)?;
    }
    Ok(Layout::Unformatted)
}

fn format_standard_input(
    workspace: &Workspace,
    options: &FmtOptions,
    terminal: &mut Terminal,
) -> Result<Status> {
    let text = iac_workspace::read_within(std::io::stdin(), iac_workspace::MAX_FILE_SIZE)
        .and_then(|bytes| std::io::read_to_string(&bytes[..]))
        .context("standard input cannot be read")?;

    // It may be a file of any module's variables, and a complaint must be as careful as with one.
    let path = Path::new(DETACHED).join("input.tfvars");
    let source = Arc::new(Source::new(path, text.into()));
    let formatted = formatted(workspace, &source).context("standard input does not parse")?;
    if options.check {
        return Ok(Status::findings_if(formatted != *source.text));
    }

    // Terraform ends its standard output with a newline, though it adds none to a file.
    let unterminated = formatted.strip_suffix('\n').unwrap_or(&formatted);
    writeln!(terminal.out, "{unterminated}")?;
    Ok(Status::Clean)
}

fn formatted(workspace: &Workspace, source: &Arc<Source>) -> Result<String> {
    let error = match iac_syntax::format_as(&source.text, workspace.formatter(&source.path)) {
        Ok(formatted) => return Ok(formatted),
        Err(error) => error,
    };
    if source.is_lossy {
        bail!("it is not UTF-8 text; if it is UTF-16, save it as UTF-8");
    }

    let secrets = Secrets::default();
    secrets.add(source, &mut SensitiveFinder::new(workspace));

    let location = Location {
        source: source.clone(),
        span: error.span,
    };
    let message = secrets.conceal(&error.message, &location);
    bail!("line {}: {message}", location.line())
}
