//! `iac-ls --check`.

use super::arguments::{CheckOptions, ReportFormat};
use super::{Status, Terminal, complain, report};
use anyhow::{Result, anyhow};
use iac_lint::{Diagnostic, INVALID_SETTINGS, Severity};
use iac_model::{Source, plural};
use iac_workspace::{Discovery, Options, Workspace, replace_file};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

#[derive(Default)]
struct Outcome {
    found: Vec<Diagnostic>,
    changes: Vec<(Arc<Source>, Arc<str>)>,
    has_failed: bool,
}

pub(super) fn run(options: &CheckOptions, terminal: &mut Terminal) -> Result<Status> {
    let mut workspace = Workspace::default();
    let schemas = options
        .schema
        .as_deref()
        .map(iac_workspace::read_schemas)
        .transpose()
        .map_err(|reason| anyhow!(reason))?;
    workspace.set_options(Options {
        engine: options.engine,
        schemas,
        ..Options::default()
    });
    let discovery = terminal.discover(&workspace, &options.paths)?;
    if options.fetch_schemas {
        fetch_schemas(
            &workspace,
            &discovery,
            Duration::from_secs(options.schema_timeout),
        );
    }
    // Drawn only on a terminal.
    let progress = indicatif::ProgressBar::new(discovery.files.len() as u64);
    let folders: Vec<_> = discovery.files.iter().collect();
    let check = |&(folder, names): &(&std::path::PathBuf, &BTreeSet<OsString>)| {
        let outcome = check_folder(&workspace, options, folder, names);
        progress.inc(1);
        outcome
    };
    let outcomes: Vec<Outcome> = if folders.len() == 1 {
        folders.iter().map(check).collect()
    } else {
        folders.par_iter().with_max_len(1).map(check).collect()
    };
    progress.finish_and_clear();
    let has_failed = outcomes.iter().any(|outcome| outcome.has_failed)
        || discovery.unreadable.iter().any(|each| each.is_too_large);
    let (found, changes): (Vec<_>, Vec<_>) = outcomes
        .into_iter()
        .map(|outcome| (outcome.found, outcome.changes))
        .unzip();
    let mut found: Vec<Diagnostic> = discovery
        .unreadable
        .iter()
        .map(iac_lint::unreadable)
        .chain(found.into_iter().flatten())
        .collect();
    let mut seen = BTreeSet::new();
    found.retain(|each| {
        *each.rule != INVALID_SETTINGS
            || seen.insert((each.location.path().to_owned(), each.location.span))
    });
    let changes: Vec<_> = changes.into_iter().flatten().collect();
    if options.diff {
        print_diffs(options, terminal, &changes)?;
    }
    if !options.diff || options.format != ReportFormat::Text {
        report::print(options.format, options.hints, &found, terminal)?;
    }
    if options.format == ReportFormat::Text {
        terminal.out.flush()?;
        summarise(options, &discovery, &found, changes.len());
    }
    for problem in found.iter().filter(|each| *each.rule == INVALID_SETTINGS) {
        complain(format!(
            "{}: {}",
            terminal.relative(problem.location.path()),
            problem.message
        ));
    }
    let threshold = if options.fail_on == "warning" {
        Severity::Warning
    } else {
        Severity::Error
    };
    let status = if has_failed || !seen.is_empty() {
        Status::Failed
    } else {
        Status::findings_if(found.iter().any(|each| each.severity >= threshold))
    };
    // The process is about to end, and freeing every tree first would only take time.
    std::mem::forget((workspace, found));
    Ok(status)
}

fn check_folder(
    workspace: &Workspace,
    options: &CheckOptions,
    folder: &Path,
    names: &BTreeSet<OsString>,
) -> Outcome {
    let is_wanted =
        |path: &Path| path.file_name().is_some_and(|name| names.contains(name)) || path == folder;
    let mut outcome = Outcome {
        found: iac_lint::check(workspace, folder),
        ..Outcome::default()
    };
    let can_fix = outcome
        .found
        .iter()
        .any(|each| each.fixes.iter().any(|fix| fix.is_safe))
        && outcome
            .found
            .iter()
            .all(|each| *each.rule != INVALID_SETTINGS);
    if (options.fix || options.diff) && can_fix {
        let (changes, left) = iac_lint::settle(workspace, folder, &is_wanted);
        outcome.changes = changes;
        if options.fix {
            outcome.changes.retain(|(source, text)| {
                let failure = replace_file(source, text).err();
                failure.as_ref().inspect(|error| {
                    complain(format!(
                        "{} was left as it is: {error}",
                        source.path.display()
                    ))
                });
                outcome.has_failed |= failure.is_some();
                failure.is_none()
            });
            if outcome.has_failed {
                workspace.invalidate(folder);
            }
            outcome.found = if outcome.has_failed {
                iac_lint::check(workspace, folder)
            } else {
                left
            };
        }
    }
    // An error that involves a named file counts even if it is placed in another.
    let involves_wanted = |each: &Diagnostic| {
        each.severity == Severity::Error
            && each
                .related
                .iter()
                .any(|(other, _)| other.path().parent() == Some(folder) && is_wanted(other.path()))
    };
    outcome.found.retain(|each| {
        is_wanted(each.location.path()) || involves_wanted(each) || *each.rule == INVALID_SETTINGS
    });
    let files = workspace.folder(folder);
    outcome.has_failed |= files
        .unreadable
        .iter()
        .any(|each| each.is_too_large && is_wanted(&each.path))
        || files
            .files
            .iter()
            .any(|file| file.is_cut_short() && is_wanted(file.path()));
    workspace.release(folder);
    outcome
}

fn fetch_schemas(workspace: &Workspace, discovery: &Discovery, timeout: Duration) {
    let roots = discovery
        .files
        .keys()
        .filter_map(|folder| Some((folder, workspace.provider_fingerprint(folder)?)));
    let failures: Vec<String> = roots
        .filter_map(|(root, fingerprint)| {
            workspace.fetch_schemas(root, &fingerprint, timeout).err()
        })
        .collect();
    match &failures[..] {
        [] => {}
        [only] => complain(only),
        [first, others @ ..] => complain(format!(
            "{first} (and in {})",
            plural(others.len(), "other root")
        )),
    }
}

fn print_diffs(
    options: &CheckOptions,
    terminal: &mut Terminal,
    changes: &[(Arc<Source>, Arc<str>)],
) -> Result<()> {
    for (source, text) in changes {
        let name = iac_syntax::printable(&terminal.relative(&source.path)).into_owned();
        let diff = similar::TextDiff::configure()
            .timeout(Duration::from_secs(1))
            .diff_lines(&*source.text, &**text)
            .unified_diff()
            .header(&format!("a/{name}"), &format!("b/{name}"))
            .to_string();
        // Standard output belongs to the report in the other formats.
        if options.format == ReportFormat::Text {
            terminal.out.write_all(diff.as_bytes())
        } else {
            std::io::stderr().write_all(diff.as_bytes())
        }?;
    }
    Ok(())
}

fn summarise(options: &CheckOptions, discovery: &Discovery, found: &[Diagnostic], changed: usize) {
    let count = |severity: Severity| {
        plural(
            found
                .iter()
                .filter(|each| each.severity == severity)
                .count(),
            severity.name(),
        )
    };
    let files = plural(discovery.files.values().map(BTreeSet::len).sum(), "file");
    let mut summary = format!(
        "Checked {files}: {}, {}",
        count(Severity::Error),
        count(Severity::Warning)
    );
    let fixable = found
        .iter()
        .filter(|each| {
            (options.hints || each.severity > Severity::Hint)
                && each.fixes.iter().any(|fix| fix.is_safe)
        })
        .count();
    let clauses = [
        (options.hints, format!(", {}", count(Severity::Hint))),
        (
            discovery.excluded > 0,
            format!(
                "; {} excluded by settings",
                plural(discovery.excluded, "file")
            ),
        ),
        (options.fix, format!("; fixed {}", plural(changed, "file"))),
        (
            !options.fix && fixable > 0,
            format!("; --fix mends {fixable}"),
        ),
    ];
    summary.extend(
        clauses
            .into_iter()
            .filter_map(|(applies, clause)| applies.then_some(clause)),
    );
    _ = writeln!(std::io::stderr(), "{summary}.");
}
