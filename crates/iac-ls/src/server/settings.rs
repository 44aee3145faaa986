//! The editor's settings. `docs/editors.md` describes them.

use super::errors::Warning;
use iac_model::Engine;
use iac_wording::Shell;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::path::PathBuf;

/// The name under which an editor keeps our settings.
pub(super) const SECTION: &str = "iac-ls";

/// The settings in force, with their defaults filled in.
#[derive(Clone, PartialEq)]
pub(super) struct Settings {
    pub(super) engine: Option<Engine>,
    pub(super) shell: Shell,
    pub(super) var_files: Vec<PathBuf>,
    /// Empty if there is none.
    pub(super) schema_file: PathBuf,
    pub(super) fetch_schemas: bool,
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
            schema_file: member(object, "schemaFile", warnings).unwrap_or_default(),
            fetch_schemas: member(object, "fetchSchemas", warnings).unwrap_or(false),
            is_companion,
        }
    }

    /// Where the schema file is: in the first of the workspace's folders that has it, or as given.
    pub(super) fn schema_path(&self, workspace_folders: &[PathBuf]) -> Option<PathBuf> {
        if self.schema_file.as_os_str().is_empty() {
            return None;
        }

        for folder in workspace_folders {
            let path = folder.join(&self.schema_file);
            if path.exists() {
                return Some(path);
            }
        }
        Some(self.schema_file.clone())
    }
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
    if asks_for_default(value) {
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

fn asks_for_default(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text == "auto",
        // Lua cannot tell an empty list from an empty object.
        Value::Object(members) => members.is_empty(),
        _ => false,
    }
}
