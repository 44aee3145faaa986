use iac_graph::Shell;
use iac_model::Engine;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::path::PathBuf;

pub(super) const SECTION: &str = "iac-ls";

/// The editor's settings. `docs/editors.md` describes them.
#[derive(Clone, PartialEq)]
pub(super) struct Settings {
    pub(super) engine: Option<Engine>,
    pub(super) shell: Shell,
    pub(super) var_files: Vec<PathBuf>,
    pub(super) schema_file: PathBuf,
    pub(super) fetch_schemas: bool,
    pub(super) code_lens: bool,
    pub(super) inlay_hints: bool,
    pub(super) semantic_tokens: bool,
    pub(super) is_companion: bool,
}

impl Settings {
    /// A value that cannot be used keeps its default, and adds a complaint.
    pub(super) fn read(object: &Value, complaints: &mut Vec<String>) -> Self {
        let is_companion = member(object, "companionMode", complaints).unwrap_or(false);
        let mut feature = |name| member(object, name, complaints).unwrap_or(true) && !is_companion;
        Self {
            code_lens: feature("codeLens"),
            inlay_hints: feature("inlayHints"),
            semantic_tokens: feature("semanticTokens"),
            engine: member(object, "engine", complaints),
            shell: member(object, "shell", complaints).unwrap_or_else(Shell::from_environment),
            var_files: member(object, "varFiles", complaints).unwrap_or_default(),
            schema_file: member(object, "schemaFile", complaints).unwrap_or_default(),
            fetch_schemas: member(object, "fetchSchemas", complaints).unwrap_or(false),
            is_companion,
        }
    }
}

fn member<T: DeserializeOwned>(
    object: &Value,
    name: &str,
    complaints: &mut Vec<String>,
) -> Option<T> {
    // Lua cannot tell an empty list from an empty object.
    let value = object.get(name).filter(|value| {
        !value.is_null()
            && *value != "auto"
            && value.as_object().is_none_or(|members| !members.is_empty())
    })?;
    T::deserialize(value)
        .map_err(|error| complaints.push(format!("The setting `{name}` is not valid: {error}")))
        .ok()
}
