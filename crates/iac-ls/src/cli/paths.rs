//! The files under the paths that the user named, and their settings.

use super::terminal::{WorkingFolder, complain};
use anyhow::{Context, Result, bail};
use iac_model::FileKind;
use iac_workspace::{Discovery, Workspace};
use std::path::{Path, PathBuf};

/// Finds the files to work on. With no path, those are the ones under the working directory.
pub(super) fn discover(
    workspace: &Workspace,
    named: &[PathBuf],
    here: &WorkingFolder,
) -> Result<Discovery> {
    let mut paths: Vec<PathBuf> = named.iter().map(|path| here.absolute(path)).collect();
    if paths.is_empty() {
        paths.push(here.absolute(Path::new(".")));
    }
    for path in &paths {
        require_usable(path, &here.relative(path))?;
    }

    let found = iac_workspace::discover(workspace, &paths);
    for link in &found.loops {
        let name = here.relative(link);
        complain(format!(
            "{name} is a link that loops back, and was not followed"
        ));
    }

    let is_empty = found.files.is_empty() && found.unreadable.is_empty() && found.excluded == 0;
    if is_empty && paths.iter().any(|path| path.is_dir()) {
        let names: Vec<String> = paths.iter().map(|path| here.relative(path)).collect();
        bail!("no configuration found in {}", names.join(", "));
    }
    Ok(found)
}

fn require_usable(path: &Path, name: &str) -> Result<()> {
    path.symlink_metadata()
        .with_context(|| format!("cannot read {name}"))?;
    if path.is_dir() || FileKind::of(path).is_some() {
        return Ok(());
    }

    let file_name = path.file_name().unwrap_or_default();
    if !file_name.as_encoded_bytes().starts_with(b".") {
        bail!("{name} is not a Terraform, OpenTofu or HCL file");
    }

    complain(format!(
        "{name} is passed over, as Terraform does with hidden files"
    ));
    Ok(())
}

/// Fails unless a folder is there, or a stack would make a unit in it. `written` is its name.
pub(super) fn require_folder(workspace: &Workspace, folder: &Path, written: &Path) -> Result<()> {
    if workspace.unit_config(folder).is_none() {
        std::fs::read_dir(folder).with_context(|| format!("cannot read {}", written.display()))?;
    }

    Ok(())
}

/// Fails on settings that cannot be used, since working on without them would be a guess.
pub(super) fn require_valid_settings(workspace: &Workspace, folder: &Path) -> Result<()> {
    if let Some((location, problem)) = workspace.settings(folder).problems.first() {
        bail!(
            "{}:{}: {problem}",
            location.path().display(),
            location.line()
        );
    }
    Ok(())
}
