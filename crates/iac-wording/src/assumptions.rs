//! What an answer takes for granted about the run.

use iac_sema::{Assumptions, WorkspaceOrigin, relative_path};
use std::path::Path;

/// "Assumes the workspace `default` and no variable file." Paths are relative to `root`.
pub fn describe_assumptions(assumed: &Assumptions, root: &Path) -> String {
    let workspace = match (&assumed.workspace, assumed.workspace_origin) {
        (None, _) => "any workspace".to_owned(),
        (Some(name), WorkspaceOrigin::Environment) => {
            format!("the workspace `{name}`, from `TF_WORKSPACE`,")
        }
        (Some(name), WorkspaceOrigin::Selected) => format!("the selected workspace `{name}`"),
        (Some(name), WorkspaceOrigin::Chosen | WorkspaceOrigin::Default) => {
            format!("the workspace `{name}`")
        }
    };

    let mut files = Vec::new();
    for path in &assumed.variable_files {
        files.push(format!("`{}`", relative_path(root, path)));
    }

    if files.is_empty() {
        format!("Assumes {workspace} and no variable file.")
    } else {
        format!(
            "Assumes {workspace} and the values in {}.",
            files.join(", ")
        )
    }
}
