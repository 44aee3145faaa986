//! `iac-ls check`, also spelt `iac-ls --check`.

mod diff;
mod folder;
mod github;
mod json;
mod new_since;
mod outcome;
mod sarif;
mod skipped;
mod summary;
mod text;

use super::arguments::{CheckOptions, ReportFormat};
use super::paths::discover;
use super::status::Status;
use super::terminal::{Terminal, WorkingFolder, complain};
use anyhow::Result;
use folder::check_folder;
use iac_lint::{Diagnostic, INVALID_SETTINGS};
use iac_model::plural;
use iac_workspace::{Discovery, Options, SensitiveFinder, Workspace, read_schemas};
use outcome::Outcome;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

/// Checks, fixes if asked to, and reports.
pub(super) fn run(options: &CheckOptions, terminal: &mut Terminal) -> Result<Status> {
    let mut workspace = Workspace::default();
    workspace.set_options(Options {
        engine: options.engine,
        workspace: options.workspace.clone(),
        var_files: options.var_file.clone(),
        provider_versions: options.provider_version.clone(),
        schemas: options.schema.as_deref().map(read_schemas).transpose()?,
        ..Options::default()
    });

    let discovery = discover(&workspace, &options.paths, &terminal.folder)?;
    workspace.index_all(&discovery.initialised_roots);
    workspace.index_all(&discovery.terragrunt_folders());

    // A root without such a file is checked as usual, but a name that none has is a slip.
    for name in &options.var_file {
        if !discovery
            .files
            .keys()
            .any(|folder| folder.join(name).is_file())
        {
            anyhow::bail!(
                "none of the folders to check has the variable file {}",
                name.display()
            );
        }
    }
    if options.fetch_schemas {
        fetch_schemas(
            &workspace,
            &discovery,
            Duration::from_secs(options.schema_timeout),
        );
    }

    let mut outcome = check_all(&workspace, &discovery.files, options);
    if let Some(reference) = &options.new_since {
        outcome.known_count = new_since::drop_known(
            &mut outcome.found,
            reference,
            &workspace,
            &discovery,
            options,
        )?;
    }
    add_unreadable(&mut outcome, &workspace, &discovery);
    print_results(&outcome, options, terminal)?;
    print_complaints(&outcome, &terminal.folder);
    if options.format == ReportFormat::Text {
        summary::print(&outcome, &discovery, options);
    }
    if let Some(line) = skipped::summary(&outcome.skipped)
        && options.format != ReportFormat::Json
    {
        super::terminal::inform(&line);
    }

    let found = &outcome.found;
    let status = if outcome.has_failed || found.iter().any(is_about_settings) {
        Status::Failed
    } else if options.fail_on_skipped && !outcome.skipped.is_empty() {
        Status::Findings
    } else {
        Status::findings_if(
            found
                .iter()
                .any(|finding| finding.severity >= options.fail_on),
        )
    };

    // The process is about to end, and freeing every tree first would only take time.
    std::mem::forget((workspace, outcome));
    Ok(status)
}

fn fetch_schemas(workspace: &Workspace, discovery: &Discovery, timeout: Duration) {
    let mut failures = Vec::new();
    for folder in discovery.files.keys() {
        if let Some(fingerprint) = workspace.provider_fingerprint(folder)
            && let Err(failure) = workspace.fetch_schemas(folder, &fingerprint, timeout)
        {
            failures.push(failure);
        }
    }

    match &failures[..] {
        [] => {}
        [only] => complain(only.to_string()),
        [first, others @ ..] => {
            let others = plural(others.len(), "other root");
            complain(format!("{first} (and in {others})"));
        }
    }
}

/// `files` are the names to check in each folder.
fn check_all(
    workspace: &Workspace,
    files: &std::collections::BTreeMap<PathBuf, BTreeSet<OsString>>,
    options: &CheckOptions,
) -> Outcome {
    let mut whole = Outcome::default();

    // It is drawn only on a terminal.
    let progress = indicatif::ProgressBar::new(files.len() as u64);
    let check = |&(folder, names): &(&PathBuf, &BTreeSet<OsString>)| {
        let outcome = check_folder(workspace, folder, names, options, &whole.secrets);
        progress.inc(1);
        outcome
    };

    // The versions of a module's providers may be up to its callers. So it waits until every
    // folder is indexed, while a root is checked and freed at once.
    let check_root = |entry: &(&PathBuf, &BTreeSet<OsString>)| {
        workspace.index(entry.0);
        workspace.is_surely_root(entry.0).then(|| check(entry))
    };
    let folders: Vec<_> = files.iter().collect();
    let outcomes: Vec<Outcome> = match &folders[..] {
        [only] => vec![check(only)],
        _ => {
            let of_roots: Vec<_> = folders.par_iter().with_max_len(1).map(check_root).collect();
            let all = of_roots.into_par_iter().zip(&folders).with_max_len(1);
            all.map(|(outcome, entry)| outcome.unwrap_or_else(|| check(entry)))
                .collect()
        }
    };
    progress.finish_and_clear();

    for (mut outcome, (folder, _)) in outcomes.into_iter().zip(folders) {
        // Only now is every call known.
        if outcome.found.iter().any(|finding| finding.assumes_root)
            && workspace.is_library(&workspace.module(folder))
        {
            outcome.found.retain(|finding| !finding.assumes_root);
        }
        whole.merge(outcome);
    }
    iac_lint::merge_foreign(&mut whole.found);

    // Every folder below a file of settings reports what is wrong with it.
    let mut seen = BTreeSet::new();
    whole.found.retain(|finding| {
        let location = &finding.location;
        !is_about_settings(finding) || seen.insert((location.path().to_owned(), location.span))
    });

    // A call in a local module is met from each of its callers.
    let mut seen = BTreeSet::new();
    whole.skipped.retain(|entry| {
        seen.insert((
            entry.location.path().to_owned(),
            entry.location.span,
            entry.name.clone(),
        ))
    });
    whole
}

/// A folder that cannot be read is never excused, and comes first.
fn add_unreadable(outcome: &mut Outcome, workspace: &Workspace, discovery: &Discovery) {
    for (position, folder) in discovery.unreadable.iter().enumerate() {
        let finding = iac_lint::unreadable(folder);
        outcome
            .secrets
            .add_finding(&finding, &mut SensitiveFinder::new(workspace));
        outcome.found.insert(position, finding);
        outcome.has_failed |= folder.is_too_large;
    }
}

fn print_results(outcome: &Outcome, options: &CheckOptions, terminal: &mut Terminal) -> Result<()> {
    // Standard output belongs to the report, except that a diff takes the place of the text.
    if options.diff && options.format != ReportFormat::Text {
        diff::print(outcome, &terminal.folder, &mut io::stderr())?;
    }

    match options.format {
        ReportFormat::Text if options.diff => {
            diff::print(outcome, &terminal.folder, &mut terminal.out)?
        }
        ReportFormat::Text => text::print(outcome, terminal)?,
        ReportFormat::Json => json::print(outcome, terminal)?,
        ReportFormat::Github => github::print(outcome, terminal)?,
        ReportFormat::Sarif => sarif::print(outcome, terminal)?,
    }

    terminal.out.flush()?;
    Ok(())
}

fn print_complaints(outcome: &Outcome, here: &WorkingFolder) {
    for (path, error) in &outcome.unwritten {
        complain(format!(
            "{} was left as it is: {error}",
            here.relative(path)
        ));
    }

    for fix in &outcome.unapplied {
        let place = here.describe(&fix.location);
        let complaint = format!(
            "the fix \"{}\" cannot be applied: {}",
            fix.title, fix.reason
        );
        let complaint = outcome.secrets.conceal(&complaint, &fix.location);
        complain(format!("{place}: {complaint}"));
    }

    for finding in outcome
        .found
        .iter()
        .filter(|finding| is_about_settings(finding))
    {
        let name = here.relative(finding.location.path());
        complain(format!("{name}: {}", finding.message));
    }
}

fn is_about_settings(finding: &Diagnostic) -> bool {
    *finding.rule == INVALID_SETTINGS
}
