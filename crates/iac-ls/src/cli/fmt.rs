//! `iac-ls fmt`.

use super::arguments::FmtOptions;
use super::{Status, Terminal, complain, require_valid_settings};
use anyhow::{Context, Result, anyhow};
use iac_model::{FileKind, Source};
use iac_workspace::{Workspace, read_source, replace_file};
use rayon::prelude::*;
use std::io::Write;
use std::path::{Path, PathBuf};

pub(super) fn run(options: &FmtOptions, terminal: &mut Terminal) -> Result<Status> {
    if options.paths == [Path::new("-")] {
        return standard_input(options, terminal);
    }
    let workspace = Workspace::default();
    let discovery = terminal.discover(&workspace, &options.paths)?;
    discovery
        .files
        .keys()
        .try_for_each(|folder| require_valid_settings(&workspace, folder))?;
    let named: std::collections::BTreeSet<PathBuf> = options
        .paths
        .iter()
        .map(|path| terminal.absolute(path))
        .collect();
    // Other tools' HCL has formatters of its own, so it is only touched when named.
    let is_ours = |path: &PathBuf| {
        FileKind::of(path) != Some(FileKind::Generic)
            || named.contains(path)
            || [".tfmock.hcl", ".tfquery.hcl"]
                .iter()
                .any(|end| path.to_string_lossy().ends_with(end))
    };
    let paths = discovery
        .files
        .iter()
        .flat_map(|(folder, names)| names.iter().map(|name| folder.join(name)));
    let paths: Vec<PathBuf> = paths
        .filter(|path| path.extension().is_none_or(|extension| extension != "json"))
        .filter(is_ours)
        .collect();
    let outcomes: Vec<Result<bool>> = paths
        .par_iter()
        .map(|path| format_file(path, options.check))
        .collect();
    let unreadable = discovery
        .unreadable
        .iter()
        .map(|each| (&each.path, Err(anyhow!("{}", each.reason))));
    let (mut has_failed, mut differs) = (false, false);
    for (path, outcome) in paths.iter().zip(outcomes).chain(unreadable) {
        let name = terminal.relative(path);
        match outcome {
            Ok(false) => {}
            Ok(true) => writeln!(terminal.out, "{}", iac_syntax::printable(&name))
                .map(|()| differs = true)?,
            Err(error) => {
                complain(format!("{name} was left as it is: {error:#}"));
                has_failed = true;
            }
        }
    }
    Ok(if has_failed {
        Status::Failed
    } else {
        Status::findings_if(differs && options.check)
    })
}

/// Says whether the file was not yet formatted.
fn format_file(path: &Path, only_checks: bool) -> Result<bool> {
    let source = read_source(path)?;
    let formatted = formatted(&source)?;
    let differs = formatted != *source.text;
    if differs && !only_checks {
        replace_file(&source, &formatted)?;
    }
    Ok(differs)
}

fn formatted(source: &Source) -> Result<String> {
    iac_syntax::format(&source.text).map_err(|error| match source.is_lossy {
        true => anyhow!("it is not UTF-8 text; if it is UTF-16, save it as UTF-8"),
        false => anyhow!(
            "line {}: {}",
            source.position(error.span.start).0,
            error.message
        ),
    })
}

fn standard_input(options: &FmtOptions, terminal: &mut Terminal) -> Result<Status> {
    let text =
        std::io::read_to_string(std::io::stdin()).context("standard input cannot be read")?;
    let formatted = formatted(&Source::new(PathBuf::new(), text.as_str().into(), false))
        .context("standard input does not parse")?;
    if options.check {
        return Ok(Status::findings_if(formatted != text));
    }
    // Terraform ends its standard output with a newline, though it adds none to a file.
    writeln!(
        terminal.out,
        "{}",
        formatted.strip_suffix('\n').unwrap_or(&formatted)
    )?;
    Ok(Status::Clean)
}
