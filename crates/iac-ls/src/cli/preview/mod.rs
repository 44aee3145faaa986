//! `iac-ls preview`.

mod json;
mod roots;
mod text;

use super::arguments::{PreviewFormat, PreviewOptions};
use super::status::Status;
use super::terminal::Terminal;
use anyhow::Result;
use clap::ArgMatches;
use iac_graph::preview::State;
use iac_workspace::{EarlierVersion, Options, Workspace};
use std::path::Path;

pub(super) fn run(
    options: &PreviewOptions,
    matches: &ArgMatches,
    terminal: &mut Terminal,
) -> Result<Status> {
    let mut workspace = Workspace::default();
    workspace.set_options(Options {
        engine: options.root.engine,
        workspace: options.root.workspace.clone(),
        ..Options::default()
    });

    let folder = terminal.folder.absolute(&options.root.folder);
    super::paths::require_folder(&workspace, &folder, &options.root.folder)?;
    let state = options.state.as_deref().map(read_state).transpose()?;

    let job = roots::Job {
        earlier: EarlierVersion::at(&options.since, &workspace, &folder)?,
        workspace,
        assignments: options.root.assignments(matches)?,
        state,
    };
    let answers = job.answers(&folder, &terminal.folder)?;

    match options.format {
        PreviewFormat::Text => text::print(&answers, options, terminal)?,
        PreviewFormat::Markdown => text::print_markdown(&answers, options, terminal)?,
        PreviewFormat::Json => json::print(&answers, &assumption(options), terminal)?,
    }

    let is_refused = answers.iter().any(|answer| !answer.refusals.is_empty());
    let is_gated = options.fail_on.is_some() && answers.iter().any(roots::Answer::may_destroy);

    // The process is about to end, and freeing every tree first would only take time.
    std::mem::forget((job, answers));
    Ok(Status::findings_if(is_refused || is_gated))
}

fn assumption(options: &PreviewOptions) -> String {
    let state = options.state.as_deref().map(Path::to_string_lossy);
    iac_wording::preview_assumption(&options.since, state.as_deref())
}

fn read_state(path: &Path) -> Result<State> {
    Ok(iac_workspace::read_json(path, "state pull", State::parse)?)
}
