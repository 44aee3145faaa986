//! Gathering the values of a root's variables, where a later value wins.

use iac_model::{Declaration, Kind, Module, SourceFile, closest};
use iac_sema::{Inputs, relative_path};
use iac_value::{Cause, Type, Value, constant};
use std::io;
use std::path::Path;
use std::sync::Arc;

/// A source of values that could not be used. It never shows a value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{kind}")]
pub struct InputProblem {
    pub origin: InputOrigin,
    pub kind: InputProblemKind,
}

/// Who asked for a source of values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InputOrigin {
    /// The user named it for this run.
    Assignment,
    /// It loads unasked, or the environment or the settings name it.
    Surroundings,
}

/// What is wrong with a source of values. Files are named relative to the root.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum InputProblemKind {
    #[error("the root module has no variable `{name}`{}", suggestion(near.as_deref()))]
    Undeclared { name: String, near: Option<String> },
    #[error("the value given for `{name}` is not valid HCL")]
    InvalidValue { name: String },
    #[error("the value given for `{name}` is not UTF-8 text")]
    NotText { name: String },
    #[error("{file} has a syntax error on line {line}")]
    SyntaxError { file: String, line: u32 },
    #[error("{file} cannot be read: {reason}")]
    Unreadable { file: String, reason: String },
    /// With the name of the environment variable.
    #[error("the arguments in {0} cannot be made out; check their quotes and each `-var`")]
    UnclearArguments(&'static str),
    #[error("what the unit's `extra_arguments` pass cannot be worked out")]
    UnknownArguments,
    #[error("the unit generates a file that cannot be worked out, and that may set them")]
    UnknownGeneratedFile,
}

fn suggestion(near: Option<&str>) -> String {
    match near {
        Some(near) => format!("; did you mean `{near}`?"),
        None => String::new(),
    }
}

/// The values and the problems so far.
pub(crate) struct Gathering<'a> {
    pub(crate) root: &'a Module,
    pub(crate) inputs: Inputs,
    pub(crate) problems: Vec<InputProblem>,
    /// Of the sources that are being added.
    pub(crate) origin: InputOrigin,
}

impl<'a> Gathering<'a> {
    pub(crate) fn new(root: &'a Module) -> Self {
        Self {
            root,
            inputs: Inputs {
                uses_defaults: true,
                ..Inputs::default()
            },
            problems: Vec::new(),
            origin: InputOrigin::Surroundings,
        }
    }

    /// Text from a flag or the environment is a string, unless the variable's type asks for more.
    pub(crate) fn add_text(&mut self, name: &str, text: &str) {
        let Some(variable) = self.root.named(Kind::Variable, name) else {
            let declared = self.root.of_kind(Kind::Variable);
            let near = closest(name, declared.map(|variable| variable.name()));

            return self.report(InputProblemKind::Undeclared {
                name: name.to_owned(),
                near: near.map(str::to_owned),
            });
        };

        let value = if takes_plain_text(variable) {
            Value::string(text)
        } else {
            let (expression, errors) = iac_syntax::parse_expression(text);
            if !errors.is_empty() {
                let name = name.to_owned();
                return self.lose(variable, InputProblemKind::InvalidValue { name });
            }
            constant(&expression)
        };
        self.set(name, Some(value), None);
    }

    /// Gives a variable a value, or else an unknown one. `place` is for one from no variable file.
    pub(crate) fn set(
        &mut self,
        name: &str,
        value: Option<Value>,
        place: Option<iac_model::Location>,
    ) {
        let unknown = || Value::unknown(Type::Any, Cause::NoValue(name.into()));
        self.inputs
            .variables
            .insert(name.into(), value.unwrap_or_else(unknown));

        match place {
            Some(place) => self.inputs.places.insert(name.into(), place),
            None => self.inputs.places.remove(name),
        };
    }

    /// Adds a variable file that exists only when Terragrunt runs.
    pub(crate) fn add_generated(&mut self, file: &SourceFile) {
        for assignment in file.tree.body.attributes() {
            let (name, written) = (&assignment.name.text, &assignment.value);

            // What stands in for an unknown part is a call.
            let value = match written.first_computed() {
                Some(_) => Value::symbol(
                    Type::Any,
                    &file.text()[written.span],
                    iac_value::Standing::Kept,
                ),
                None => constant(written),
            };
            self.set(name, Some(value), Some(file.at(written.span)));
        }
    }

    /// Adds what reading the file at `path` gave.
    pub(crate) fn add_file(&mut self, path: &Path, read: io::Result<Arc<SourceFile>>) {
        self.inputs.assumed.variable_files.push(path.to_owned());

        let name = relative_path(self.root.run_folder(), path);
        let file = match read {
            Ok(file) => file,
            Err(error) => {
                let reason = error.to_string();
                return self.lose_all(InputProblemKind::Unreadable { file: name, reason });
            }
        };

        if let Some(error) = file.tree.errors.first() {
            let line = file.at(error.span).line();
            return self.lose_all(InputProblemKind::SyntaxError { file: name, line });
        }

        for assignment in file.tree.body.attributes() {
            self.set(
                &assignment.name.text,
                Some(constant(&assignment.value)),
                None,
            );
        }
    }

    /// Notes a source that set `variable` to something unknown.
    pub(crate) fn lose(&mut self, variable: Declaration, problem: InputProblemKind) {
        self.set(variable.name(), None, None);
        self.report(problem);
    }

    /// Notes a source that may have set any variable.
    pub(crate) fn lose_all(&mut self, problem: InputProblemKind) {
        for variable in self.root.of_kind(Kind::Variable) {
            self.set(variable.name(), None, None);
        }
        self.report(problem);
    }

    fn report(&mut self, kind: InputProblemKind) {
        let origin = self.origin;
        self.problems.push(InputProblem { origin, kind });
    }
}

pub(crate) fn takes_plain_text(variable: Declaration) -> bool {
    let declared = variable.declared_type();
    declared.is_none_or(|declared| declared.is_primitive())
}
