//! The values that Terragrunt gives to the variables of a unit's module.

use crate::assignment::{Assignment, assignments_among, assignments_in};
use crate::inputs::{Gathering, InputProblemKind, takes_plain_text};
use crate::text_pattern::{self, ANY};
use crate::workspace::Workspace;
use iac_model::{AutomaticVariables, Declaration, FileKind, Kind};
use iac_sema::normalize_path;
use iac_terragrunt::{ExtraArguments, Generated, UnitConfig};
use iac_value::{Type, Value};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// What a variable makes of an input, which travels as text in `TF_VAR_name`. `None` if the input
/// is a string that the variable must read as HCL, and cannot.
pub fn received_value(variable: Declaration, input: &Value) -> Option<Value> {
    // A null alone travels in a variable file, and so wins over a default.
    if input.is_null() {
        return Some(Value::null(Type::Any));
    }

    // The engine does not know that it is a secret, and we must not show it.
    let is_hidden = input.has_sensitive();
    let opaque = |ty| Value::symbol(ty, input.digest(), input.standing());

    if takes_plain_text(variable) {
        let text = match input.ty() {
            _ if is_hidden => None,
            Type::String => Some(input.clone()),
            _ if input.has_unknown() => None,
            _ => input.to_json().ok(),
        };
        return Some(text.unwrap_or_else(|| opaque(Type::String)));
    }

    if is_hidden || (input.is_unknown() && input.ty() == Type::String) {
        return Some(opaque(Type::Any));
    }

    let Some(text) = input.as_str() else {
        return Some(input.clone());
    };

    let (expression, errors) = iac_syntax::parse_expression(text);
    (errors.is_empty() && expression.first_computed().is_none())
        .then(|| iac_value::constant(&expression))
}

/// A file that a plan loads unasked.
enum Automatic<'a> {
    Written(PathBuf),
    Generated(&'a Generated),
}

impl Workspace {
    /// Adds `inputs`. Unless `takes_varying`, one that rests on the environment is left out.
    pub(in crate::workspace) fn add_unit_inputs(
        gathering: &mut Gathering,
        unit: &UnitConfig,
        takes_varying: bool,
    ) {
        gathering.inputs.assumed.is_terragrunt = true;
        gathering
            .inputs
            .assumed
            .variable_files
            .push(unit.file.path().to_owned());

        for variable in gathering.root.of_kind(Kind::Variable) {
            let name = variable.name();
            let entry = unit.inputs.known.get(name);
            let Some(input) = unit.inputs.value(name) else {
                continue;
            };

            if takes_varying || entry.is_some_and(|entry| !entry.may_vary) {
                let value = received_value(variable, &input);
                let place = entry.map(|entry| entry.written.clone());
                gathering.set(name, value, place);
            }
        }
    }

    /// Adds the variable files that Terragrunt leaves beside the module's own.
    pub(in crate::workspace) fn add_unit_files(
        &self,
        gathering: &mut Gathering,
        unit: &UnitConfig,
    ) {
        let mut by_rank = BTreeMap::new();

        for folder in [&gathering.root.folder, unit.own_folder()] {
            for path in self.automatic_var_files(folder) {
                by_rank.insert(AutomaticVariables::of(&path), Automatic::Written(path));
            }
        }

        for generated in unit
            .generated
            .iter()
            .filter(|generated| generated.may_be(FileKind::Variables))
        {
            let rank = generated.path.as_deref().and_then(AutomaticVariables::of);
            let is_loaded = rank.is_some() || generated.path.is_none();

            if is_loaded && !(generated.gives_way && by_rank.contains_key(&rank)) {
                by_rank.insert(rank, Automatic::Generated(generated));
            }
        }

        for file in by_rank.into_values() {
            match file {
                Automatic::Written(path) => gathering.add_file(&path, self.var_file(&path)),
                Automatic::Generated(Generated {
                    file: Some(file),
                    is_whole: true,
                    ..
                }) => gathering.add_generated(file),
                Automatic::Generated(_) => {
                    gathering.lose_all(InputProblemKind::UnknownGeneratedFile)
                }
            }
        }
    }

    /// Adds the `TF_VAR_` variables of `extra_arguments`.
    pub(in crate::workspace) fn add_extra_environment(
        gathering: &mut Gathering,
        unit: &UnitConfig,
    ) {
        for extra in unit
            .extra_arguments
            .iter()
            .filter(|extra| !extra.environment.is_null())
        {
            let Ok(variables) = extra.environment.entries() else {
                return gathering.lose_all(InputProblemKind::UnknownArguments);
            };

            for variable in gathering.root.of_kind(Kind::Variable) {
                if let Some(text) = variables.get(format!("TF_VAR_{}", variable.name()).as_str()) {
                    let value = if extra.is_certain {
                        received_value(variable, text)
                    } else {
                        None
                    };
                    gathering.set(variable.name(), value, None);
                }
            }
        }
    }

    /// Adds their `-var` and `-var-file`.
    pub(in crate::workspace) fn add_extra_arguments(
        &self,
        gathering: &mut Gathering,
        unit: &UnitConfig,
    ) {
        for extra in &unit.extra_arguments {
            match self.assignments_of(extra, unit, &gathering.root.folder) {
                Some(assignments) if assignments.is_empty() => {}
                Some(assignments) if extra.is_certain => {
                    self.add_extra_assignments(gathering, assignments)
                }
                _ => gathering.lose_all(InputProblemKind::UnknownArguments),
            }
        }
    }

    fn add_extra_assignments(&self, gathering: &mut Gathering, assignments: Vec<Assignment>) {
        for assignment in assignments {
            match assignment {
                Assignment::Value(name, text) if text.contains(ANY) => {
                    gathering.set(&name, None, None)
                }
                Assignment::Value(name, text) => gathering.add_text(&name, &text),
                Assignment::File(path) => gathering.add_file(&path, self.var_file(&path)),
            }
        }
    }

    /// With absolute paths. `None` if they cannot be told.
    fn assignments_of(
        &self,
        extra: &ExtraArguments,
        unit: &UnitConfig,
        module: &Path,
    ) -> Option<Vec<Assignment>> {
        let mut assignments = Vec::new();

        for (name, text) in extra.environment.entries().into_iter().flatten() {
            if matches!(name.as_str(), "TF_CLI_ARGS" | "TF_CLI_ARGS_plan") {
                assignments.extend(assignments_in(text.as_str()?.as_ref())?);
            }
        }

        let words = texts(&extra.arguments)?;
        if words
            .iter()
            .any(|word| word.starts_with(ANY) || word.starts_with("-\0"))
        {
            return None;
        }

        assignments.extend(assignments_among(words)?);
        assignments.extend(
            texts(&extra.required_var_files)?
                .into_iter()
                .map(|path| Assignment::File(path.into())),
        );

        for path in texts(&extra.optional_var_files)? {
            if path.contains(ANY) || self.has_file(&unit.own_folder().join(&path)) {
                assignments.push(Assignment::File(path.into()));
            }
        }

        for assignment in &mut assignments {
            match assignment {
                Assignment::Value(name, _) if name.contains(ANY) => return None,
                Assignment::Value(..) => {}
                Assignment::File(path) if path.to_string_lossy().contains(ANY) => return None,
                Assignment::File(path) => {
                    let of_unit = normalize_path(&unit.own_folder().join(&path));
                    *path = if self.has_file(&of_unit) {
                        of_unit
                    } else {
                        normalize_path(&module.join(&path))
                    };
                }
            }
        }

        Some(assignments)
    }

    pub(super) fn has_file(&self, path: &Path) -> bool {
        let path = normalize_path(path);
        self.tracker().file(&path);
        self.files.buffers.get(&path).is_some() || self.is_on_disk(&path)
    }
}

/// The patterns in a list that may be null. `None` if its length is unknown.
fn texts(list: &Value) -> Option<Vec<String>> {
    if list.is_null() {
        return Some(Vec::new());
    }

    Some(
        list.items()
            .ok()?
            .iter()
            .filter_map(text_pattern::of_value)
            .collect(),
    )
}
