//! The values of a root's variables, from the places and in the order that Terraform takes them.

use crate::loader::data_folder;
use crate::{Workspace, read_source};
use iac_graph::Inputs;
use iac_model::{FileKind, Kind, Module, SourceFile};
use iac_value::{Type, Value};
use std::path::{Path, PathBuf};

/// A `--var` or `--var-file`.
pub enum Assignment {
    Value(String, String),
    File(PathBuf),
}

impl Workspace {
    /// The inputs of a run, and a complaint for each source of values that could not be used.
    /// What such a source might have set is unknown.
    pub fn inputs(&self, root: &Module, assignments: &[Assignment]) -> (Inputs, Vec<String>) {
        let mut gathering = Gathering {
            root,
            inputs: Inputs {
                uses_defaults: true,
                ..Inputs::default()
            },
            complaints: Vec::new(),
        };
        for variable in root.of_kind(Kind::Variable) {
            if let Ok(text) = std::env::var(format!("TF_VAR_{}", variable.name())) {
                gathering.text(variable.name(), &text);
            }
        }
        let folder = self.folder(&root.folder);
        let paths = folder
            .files
            .iter()
            .map(|file| file.path())
            .chain(folder.unreadable.iter().map(|file| file.path.as_path()));
        let mut automatic: Vec<(bool, &Path)> = paths
            .filter_map(|path| Some((automatic_rank(path)?, path)))
            .collect();
        automatic.sort();
        automatic
            .into_iter()
            .for_each(|(_, path)| gathering.file(self, path));
        self.configured_var_files(&root.folder)
            .iter()
            .for_each(|path| gathering.file(self, path));
        for assignment in assignments {
            match assignment {
                Assignment::Value(name, text) => gathering.text(name, text),
                Assignment::File(path) => {
                    gathering.file(self, &iac_graph::normalize_path(&root.folder.join(path)))
                }
            }
        }
        gathering.inputs.workspace = selected_workspace(root);
        (gathering.inputs, gathering.complaints)
    }

    /// The variable files that settings name, which a command must pass on.
    pub fn configured_var_files(&self, root: &Path) -> Vec<PathBuf> {
        let of_editor = self
            .options
            .var_files
            .iter()
            .map(|name| root.join(name))
            .filter(|path| path.exists());
        let all = self
            .settings(root)
            .var_files
            .into_iter()
            .flatten()
            .chain(of_editor);
        all.map(|path| iac_graph::normalize_path(&path)).collect()
    }
}

/// For a file that is loaded unasked: whether it is among the later ones.
fn automatic_rank(path: &Path) -> Option<bool> {
    let name = path.file_name()?.to_str()?.trim_end_matches(".json");
    (name == "terraform.tfvars" || name.ends_with(".auto.tfvars"))
        .then_some(name != "terraform.tfvars")
}

fn selected_workspace(root: &Module) -> Option<String> {
    let selected = std::env::var("TF_WORKSPACE")
        .ok()
        .filter(|name| !name.is_empty());
    let selected = selected.or_else(|| {
        Some(
            read_source(&data_folder(&root.folder).join("environment"))
                .ok()?
                .text
                .trim()
                .to_owned(),
        )
    });
    // A remote workspace has a name of its own, which only `init` records.
    selected.or_else(|| {
        root.unnamed("terraform")
            .all(|block| !block.has("cloud"))
            .then(|| "default".to_owned())
    })
}

struct Gathering<'a> {
    root: &'a Module,
    inputs: Inputs,
    complaints: Vec<String>,
}

impl Gathering<'_> {
    /// Text from a flag or the environment is a string, unless the variable's type asks for more.
    fn text(&mut self, name: &str, text: &str) {
        let Some(variable) = self.root.named(Kind::Variable, name) else {
            let near = iac_model::closest(
                name,
                self.root
                    .of_kind(Kind::Variable)
                    .map(|variable| variable.name()),
            );
            let hint = near
                .map(|near| format!("; did you mean `{near}`?"))
                .unwrap_or_default();
            return self
                .complaints
                .push(format!("the root module has no variable `{name}`{hint}"));
        };
        let value = match variable.expression("type").and_then(Type::parse) {
            None | Some(Type::String | Type::Number | Type::Bool) => Value::string(text),
            Some(_) => match iac_syntax::parse_expression(text) {
                (expr, errors) if errors.is_empty() => iac_value::constant(&expr),
                _ => {
                    self.complaints
                        .push(format!("the value given for `{name}` is not valid HCL"));
                    Value::Unknown
                }
            },
        };
        self.inputs.variables.insert(name.into(), value);
    }

    fn file(&mut self, workspace: &Workspace, path: &Path) {
        let known = workspace
            .file(path)
            .filter(|file| file.kind == FileKind::Variables);
        let read = || {
            read_source(path)
                .map(|source| SourceFile::parse(source, FileKind::Variables, None).into())
        };
        let name = iac_graph::relative_path(&self.root.folder, path);
        let fault = match known.map_or_else(read, Ok) {
            Ok(file) if file.tree.errors.is_empty() => {
                let values = file
                    .tree
                    .body
                    .attributes()
                    .map(|each| (each.name.text.clone(), iac_value::constant(&each.value)));
                return self.inputs.variables.extend(values);
            }
            Ok(file) => format!(
                "{name} has a syntax error on line {}",
                file.at(file.tree.errors[0].span).line()
            ),
            Err(error) => format!("{name} cannot be read: {error}"),
        };
        self.complaints.push(fault);
        self.inputs.variables.extend(
            self.root
                .of_kind(Kind::Variable)
                .map(|variable| (variable.name().into(), Value::Unknown)),
        );
    }
}
