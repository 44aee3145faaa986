//! `iac-ls roots`.

use super::arguments::{AnswerFormat, RootsOptions};
use super::paths::{discover, require_valid_settings};
use super::status::Status;
use super::terminal::{BOLD, DIM, PLAIN, Terminal, complain, inform};
use crate::overview::{Overview, Row};
use anyhow::{Result, ensure};
use iac_model::plural;
use iac_workspace::{EarlierVersion, Effects, ListedRoot, Options, Reach, Workspace, list_roots};
use std::io::Write;
use std::path::{Path, PathBuf};

/// Doubts beyond these are only counted. The JSON has all.
const MAX_DOUBTS_SHOWN: usize = 10;

pub(super) fn run(options: &RootsOptions, terminal: &mut Terminal) -> Result<Status> {
    let mut workspace = Workspace::default();
    workspace.set_options(Options {
        engine: options.engine,
        workspace: options.workspace.clone(),
        ..Options::default()
    });

    let folder = terminal.folder.absolute(&options.path);
    ensure!(
        !folder.is_file(),
        "{} is not a folder",
        options.path.display()
    );

    let earlier = match &options.changed_since {
        Some(reference) if folder.is_dir() => {
            Some(EarlierVersion::at(reference, &workspace, &folder)?)
        }
        _ => None,
    };

    // The change may be that the last root is gone.
    let paths = std::slice::from_ref(&folder);
    let mut discovery = match discover(&workspace, paths, &terminal.folder) {
        Ok(discovery) => discovery,
        Err(_)
            if earlier
                .as_ref()
                .is_some_and(|earlier| has_lost_root(earlier, &workspace, &folder)) =>
        {
            Default::default()
        }
        Err(error) => return Err(error),
    };
    require_valid_settings(&workspace, &folder)?;
    if let Some(unreadable) = discovery.unreadable.first() {
        anyhow::bail!(
            "cannot read {}: {}",
            terminal.folder.relative(&unreadable.path),
            unreadable.reason
        );
    }

    // A change gets to these roots by way of others, wherever those are.
    if let Some(top) = workspace
        .repository_of(&folder)
        .filter(|top| *top != folder)
    {
        discovery
            .files
            .extend(iac_workspace::discover(&workspace, &[top]).files);
    }

    let folders: Vec<PathBuf> = discovery.files.into_keys().collect();
    let (roots, mut doubts) = list_roots(&workspace, &folders);

    let effects = earlier.map(|earlier| Effects::of(&earlier, &workspace, &roots));

    doubts.retain(|(location, _)| location.path().starts_with(&folder));
    let name = |path: &Path| terminal.folder.relative(path);
    let overview = Overview::new(
        &shown(&roots, &folder),
        effects.as_ref(),
        &doubts,
        &folder,
        &name,
    );

    match options.format {
        AnswerFormat::Text => print_text(&overview, terminal)?,
        AnswerFormat::Json => {
            serde_json::to_writer(&mut terminal.out, &overview)?;
            writeln!(terminal.out)?;
        }
        AnswerFormat::Dot => overview.print_dot(&mut terminal.out)?,
        AnswerFormat::Mermaid => overview.print_mermaid(&mut terminal.out)?,
    }

    terminal.out.flush()?;
    if options.format != AnswerFormat::Json {
        print_remarks(&overview, options);
    }

    // The process is about to end, and freeing every tree first would only take time.
    std::mem::forget((workspace, roots));
    Ok(Status::Clean)
}

fn has_lost_root(earlier: &EarlierVersion, present: &Workspace, folder: &Path) -> bool {
    let removed = earlier.removed_roots(present);
    removed.iter().any(|root| root.starts_with(folder))
}

fn shown<'a>(roots: &'a [ListedRoot], folder: &Path) -> Vec<&'a ListedRoot> {
    roots
        .iter()
        .filter(|root| root.folder.starts_with(folder))
        .collect()
}

fn print_text(overview: &Overview, terminal: &mut Terminal) -> Result<()> {
    for row in &overview.roots {
        terminal.line(&[(BOLD, &row.path), (PLAIN, &remark(row)), (DIM, &needs(row))])?;
    }

    Ok(())
}

fn remark(row: &Row) -> String {
    match (row.reach, &row.because, row.unplanned) {
        (Some(Reach::Changed), Some(path), _) => format!("  changed: {path}"),
        (Some(Reach::Dependent), Some(path), _) => format!("  dependent: reads outputs of {path}"),
        (_, _, Some(why)) => format!("  not planned: {why}"),
        _ => String::new(),
    }
}

fn needs(row: &Row) -> String {
    if row.dependencies.is_empty() || row.reach.is_some() {
        return String::new();
    }

    format!("  after {}", row.dependencies.join(", "))
}

fn print_remarks(overview: &Overview, options: &RootsOptions) {
    for path in &overview.removed {
        complain(format!(
            "{path} was removed, and nothing will destroy what it made"
        ));
    }

    for doubt in overview.incomplete.iter().take(MAX_DOUBTS_SHOWN) {
        complain(format!("{}:{}: {}", doubt.path, doubt.line, doubt.reason));
    }

    if overview.incomplete.len() > MAX_DOUBTS_SHOWN {
        let others = overview.incomplete.len() - MAX_DOUBTS_SHOWN;
        complain(format!(
            "{} like these; see --format json",
            plural(others, "more doubt")
        ));
    }

    if let (Some(reference), AnswerFormat::Text) = (&options.changed_since, options.format) {
        inform(&format!(
            "The changes since {reference} reach {} of {}.",
            overview.roots.len(),
            plural(overview.total, "root")
        ));
    }
}
