//! The editor's settings. `docs/editors.md` describes them.

use super::errors::Warning;
use super::log::LogLevel;
use iac_model::Engine;
use iac_sema::normalize_path;
use iac_wording::Shell;
use iac_workspace::{RootChoice, WorkspaceName};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The name under which an editor keeps our settings.
pub(super) const SECTION: &str = "iac-ls";

/// The settings in force, with their defaults filled in.
#[derive(Clone, PartialEq)]
pub(super) struct Settings {
    pub(super) engine: Option<Engine>,
    pub(super) shell: Shell,
    pub(super) var_files: Vec<PathBuf>,
    pub(super) workspace: Option<WorkspaceName>,
    root: Option<PathBuf>,
    roots: BTreeMap<PathBuf, RootChoice>,
    schema_file: Option<PathBuf>,
    pub(super) log_level: LogLevel,
    pub(super) fetch_schemas: bool,
    pub(super) preview: bool,
    pub(super) preview_base: String,
    pub(super) code_lens: bool,
    pub(super) inlay_hints: bool,
    pub(super) semantic_tokens: bool,
    /// The server runs beside another Terraform server, and offers only what that one lacks.
    pub(super) is_companion: bool,
}

impl Settings {
    /// A value that cannot be used keeps its default, and adds a warning.
    pub(super) fn read(object: &Value, warnings: &mut Vec<Warning>) -> Self {
        let is_companion = member(object, "companionMode", warnings).unwrap_or(false);
        let mut feature = |name| member(object, name, warnings).unwrap_or(true) && !is_companion;

        Self {
            code_lens: feature("codeLens"),
            inlay_hints: feature("inlayHints"),
            semantic_tokens: feature("semanticTokens"),
            engine: member(object, "engine", warnings),
            shell: member(object, "shell", warnings).unwrap_or_else(Shell::from_environment),
            var_files: member(object, "varFiles", warnings).unwrap_or_default(),
            workspace: member(object, "workspace", warnings),
            root: member(object, "root", warnings),
            roots: member(object, "roots", warnings).unwrap_or_default(),
            schema_file: member(object, "schemaFile", warnings),
            log_level: member(object, "logLevel", warnings).unwrap_or_default(),
            fetch_schemas: member(object, "fetchSchemas", warnings).unwrap_or(false),
            preview: member(object, "preview", warnings).unwrap_or(true),
            preview_base: member(object, "previewBase", warnings)
                .unwrap_or_else(|| "HEAD".to_owned()),
            is_companion,
        }
    }

    /// Where the schema file is.
    pub(super) fn schema_path(&self, workspace_folders: &[PathBuf]) -> Option<PathBuf> {
        Some(locate(self.schema_file.as_ref()?, workspace_folders))
    }

    /// Where the chosen root is.
    pub(super) fn root_path(&self, workspace_folders: &[PathBuf]) -> Option<PathBuf> {
        Some(locate(self.root.as_ref()?, workspace_folders))
    }

    /// What was chosen for single roots, by where those are.
    pub(super) fn choices_by_root(
        &self,
        workspace_folders: &[PathBuf],
    ) -> BTreeMap<PathBuf, RootChoice> {
        // What a picker chose has an absolute path, and is added last so that it wins.
        let mut choices: Vec<_> = self.roots.iter().collect();
        choices.sort_by_key(|(root, _)| root.is_absolute());

        let mut by_root = BTreeMap::new();
        for (root, choice) in choices {
            let merged: &mut RootChoice =
                by_root.entry(locate(root, workspace_folders)).or_default();
            merged.workspace = choice.workspace.clone().or(merged.workspace.take());
            merged.var_files = choice.var_files.clone().or(merged.var_files.take());
        }
        by_root
    }

    /// Whether all that differs is read only when a request is answered.
    pub(super) fn needs_no_check_after(&self, earlier: &Self) -> bool {
        let otherwise = Self {
            shell: earlier.shell,
            log_level: earlier.log_level,
            ..self.clone()
        };
        otherwise == *earlier
    }

    /// For the log.
    pub(super) fn summary(&self) -> String {
        format!(
            "engine {}, shell {:?}, {} variable files, choices for {} roots, schema file {}, \
             fetching schemas {}, companion mode {}",
            self.engine.map_or("auto", Engine::program),
            self.shell,
            self.var_files.len(),
            self.roots.len(),
            self.schema_file.is_some(),
            self.fetch_schemas,
            self.is_companion
        )
    }
}

/// A path in the first of the workspace's folders that has it, or else in the first of all.
fn locate(path: &Path, workspace_folders: &[PathBuf]) -> PathBuf {
    let mut places = workspace_folders.iter().map(|folder| folder.join(path));
    let first = places.clone().next();
    let found = places.find(|place| place.exists()).or(first);

    normalize_path(
        &found
            .or_else(|| std::path::absolute(path).ok())
            .unwrap_or_default(),
    )
}

impl Default for Settings {
    fn default() -> Self {
        Self::read(&Value::Null, &mut Vec::new())
    }
}

fn member<T: DeserializeOwned>(
    object: &Value,
    name: &'static str,
    warnings: &mut Vec<Warning>,
) -> Option<T> {
    let value = object.get(name)?;
    // A workspace, a folder or a branch may be called `auto`.
    let has_automatic_choice = !matches!(name, "workspace" | "root" | "previewBase");
    if is_unset(value) || (has_automatic_choice && value == "auto") {
        return None;
    }

    match T::deserialize(value) {
        Ok(setting) => Some(setting),
        Err(reason) => {
            warnings.push(Warning::InvalidSetting { name, reason });
            None
        }
    }
}

fn is_unset(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        // Lua cannot tell an empty list from an empty object.
        Value::Object(members) => members.is_empty(),
        Value::Array(items) => items.is_empty(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picked_variable_file_keeps_the_configured_workspace() {
        let top = std::env::temp_dir();
        let picked = top.join("app").display().to_string();
        let given = serde_json::json!({
            "roots": { "app": { "workspace": "prod" }, picked: { "varFiles": ["p.tfvars"] } },
        });

        let choices = Settings::read(&given, &mut Vec::new()).choices_by_root(&[top]);
        let choice = choices.values().next().unwrap();
        assert!(choice.workspace.is_some() && choice.var_files.is_some());
    }
}
