//! Terragrunt's own functions.

use super::Evaluation;
use crate::blocks::VALUES_FILE;
use crate::document::Document;
use crate::merging::deep_merge;
use iac_model::{Exposure, ModuleConstraint, Site};
use iac_sema::{normalize_path, relative_path};
use iac_syntax::Call;
use iac_value::{Cause, FileError, Function, Outcome, Problem, Standing, Stop, Type, Value};
use smol_str::SmolStr;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The commands that take each kind of flag, by the function that lists them.
const COMMANDS: [(&str, &[&str]); 4] = [
    (
        "get_terraform_commands_that_need_input",
        &["apply", "import", "init", "plan", "refresh"],
    ),
    (
        "get_terraform_commands_that_need_locking",
        &[
            "apply", "destroy", "import", "plan", "refresh", "taint", "untaint",
        ],
    ),
    (
        "get_terraform_commands_that_need_parallelism",
        &["apply", "plan", "destroy"],
    ),
    (
        "get_terraform_commands_that_need_vars",
        &[
            "apply", "console", "destroy", "import", "plan", "push", "refresh",
        ],
    ),
];

/// The functions that read whatever their arguments name.
const READERS: [&str; 7] = [
    "find_in_parent_folders",
    "mark_as_read",
    "mark_glob_as_read",
    "read_terragrunt_config",
    "read_tfvars_file",
    "run_cmd",
    "sops_decrypt_file",
];

impl Evaluation<'_> {
    pub(super) fn call(
        &self,
        document: &Rc<Document>,
        function: &Function,
        call: &Call,
        arguments: &[Value],
    ) -> Outcome {
        let name = function.name.as_str();
        let at_run_time = || Stop::Unknown(Cause::RunTime(format!("{name}()").into()));

        // These two take values of any type beside their texts.
        match (name, arguments) {
            ("deep_merge", maps) => {
                let maps = maps.iter().filter(|map| !map.is_null());
                return Ok(maps.fold(Value::object([]), |merged, map| deep_merge(&merged, map)));
            }
            ("get_env", [variable, default @ ..]) if default.len() < 2 => {
                self.may_vary.set(true);
                let set = self.host.variable(&variable.to_text()?);
                return set
                    .or_else(|| default.first().cloned())
                    .ok_or_else(at_run_time);
            }
            _ => {}
        }

        let count = if name == "read_terragrunt_config" {
            1
        } else {
            arguments.len()
        };
        let texts: Outcome<Vec<SmolStr>> = arguments[..count].iter().map(Value::to_text).collect();
        if READERS.contains(&name) && (texts.is_err() || name == "run_cmd") {
            self.reads.borrow_mut().has_unknown = true;
        }
        let texts = texts?;

        let home = &document.home;
        let in_home = |written: &str| normalize_path(&home.join(written));
        let repository = || self.host.repository(home).ok_or_else(at_run_time);
        let included = || self.included_folder(document, texts.first());

        match (name, &texts[..]) {
            ("abspath", [path]) if Path::new(path).is_absolute() => Ok(path_value(&in_home(path))),
            ("constraint_check", [version, constraint]) => {
                let verdict = ModuleConstraint::parse(constraint)
                    .and_then(|constraint| constraint.admits(version));
                verdict.map(Value::Bool).ok_or_else(at_run_time)
            }
            ("find_in_parent_folders", [] | [_] | [_, _]) => {
                self.find_above(home, texts.first(), texts.get(1))
            }
            ("find_in_parent_folders" | "get_env", _) => Err(Problem::ArgumentCount.into()),
            ("get_original_terragrunt_dir", _) => Ok(path_value(&self.folder)),
            ("get_parent_terragrunt_dir", _) => Ok(path_value(&included()?)),
            ("get_path_from_repo_root", _) => {
                Ok(Value::string(relative_path(&repository()?, home)))
            }
            ("get_path_to_repo_root", _) => Ok(Value::string(relative_path(home, &repository()?))),
            ("get_repo_root", _) => Ok(path_value(&repository()?)),
            ("get_terragrunt_dir", _) => Ok(path_value(home)),
            ("mark_as_read", [path]) => {
                self.note_read(&in_home(path));
                Ok(Value::string(path))
            }
            ("mark_glob_as_read", [pattern]) => {
                let fixed = pattern
                    .split(['*', '?', '[', '{'])
                    .next()
                    .unwrap_or_default();
                let folder = fixed.rsplit_once('/').map_or("", |(folder, _)| folder);
                self.reads.borrow_mut().listings.insert(in_home(folder));
                Err(at_run_time())
            }
            ("path_relative_from_include", _) => {
                Ok(Value::string(relative_path(home, &included()?)))
            }
            ("path_relative_to_include", _) => Ok(Value::string(relative_path(&included()?, home))),
            ("read_terragrunt_config", [path]) => {
                self.read_config(document, call, in_home(path), arguments)
            }
            ("read_tfvars_file", [path]) => self.read_variables(&in_home(path), &arguments[0]),
            ("sops_decrypt_file", [path]) => {
                // The secret changes when the encrypted file does.
                let encrypted = self.host.files().read(&self.note_read(&in_home(path))).ok();
                Ok(
                    Value::symbol(Type::String, (path, encrypted), Standing::Kept)
                        .sensitive_if(true),
                )
            }
            _ => {
                let (_, commands) = COMMANDS
                    .iter()
                    .find(|(listed, _)| *listed == name)
                    .ok_or_else(at_run_time)?;
                Value::tuple(commands.iter().map(Value::string)).convert(&function.returns)
            }
        }
    }

    /// The folder of the included file that a function means. Without one, it is the unit's.
    fn included_folder(&self, document: &Rc<Document>, name: Option<&SmolStr>) -> Outcome<PathBuf> {
        if document.child.is_some() {
            return Ok(document.folder.clone());
        }

        let include = match self.includes(document) {
            [] => return Ok(document.home.clone()),
            [only] => only,
            several => {
                let named = several.iter().find(|include| Some(&include.name) == name);
                named.ok_or(Problem::BadArgument(
                    "with several includes, it needs the label of one",
                ))?
            }
        };

        let included = include
            .document
            .as_ref()
            .ok_or(Stop::Unknown(Cause::File))?;
        Ok(included.folder.clone())
    }

    fn find_above(
        &self,
        folder: &Path,
        name: Option<&SmolStr>,
        fallback: Option<&SmolStr>,
    ) -> Outcome {
        let name = name.filter(|name| !name.is_empty());
        for above in folder.ancestors().skip(1) {
            let found = match name {
                Some(name) => {
                    // The name is joined as text, even if it starts with a slash.
                    let path = normalize_path(&above.join(name.trim_start_matches('/')));
                    self.exists(&path).then_some(path)
                }
                None => self.unit_file_in(above),
            };
            if let Some(path) = found {
                return Ok(path_value(&path));
            }
        }

        let missing = Value::string(name.map_or("terragrunt.hcl", SmolStr::as_str));
        Ok(Value::string(
            fallback.ok_or(Problem::MissingFile(missing))?,
        ))
    }

    fn read_config(
        &self,
        document: &Rc<Document>,
        call: &Call,
        path: PathBuf,
        arguments: &[Value],
    ) -> Outcome {
        // A stack writes this file from the `values` of its block.
        if let Some(folder) = path.parent()
            && path.ends_with(VALUES_FILE)
            && self.component_at(folder).is_some()
            && let Some(values) = self.values_in(folder)
        {
            return Ok(self.recall(&values));
        }

        let is_file = path
            .extension()
            .is_some_and(|ending| ending == "hcl" || ending == "json");
        let path = if is_file {
            path
        } else {
            self.unit_file_in(&path).unwrap_or(path)
        };

        let guards = Site::new(&document.file, call.name.span.start).guards;
        let is_guarded = guards
            .last()
            .is_some_and(|guards| guards.exposure() != Exposure::Certain);

        match (
            self.read_document(&path, is_guarded || document.is_guarded),
            arguments.get(1),
        ) {
            (Ok(read), _) => {
                document
                    .read
                    .borrow_mut()
                    .insert(call.name.span, read.clone());
                Ok(self.exposed(&read))
            }
            (Err(FileError::Missing), Some(default)) => Ok(default.clone()),
            (Err(FileError::Missing), None) => {
                Err(Problem::MissingFile(arguments[0].clone()).into())
            }
            (Err(FileError::Unknown), _) => Err(Stop::Unknown(Cause::File)),
        }
    }

    fn read_variables(&self, path: &Path, written: &Value) -> Outcome {
        let path = self.note_read(path);
        self.reads.borrow_mut().data_files.push(path.clone());

        let file = match self.host.parsed(&path) {
            Ok(file) if file.is_json => return Ok(Value::string(file.text())),
            Ok(file) if file.tree.errors.is_empty() => file,
            Err(FileError::Missing) => return Err(Problem::MissingFile(written.clone()).into()),
            _ => return Err(Stop::Unknown(Cause::File)),
        };

        let assignments = file.tree.body.attributes();
        Value::object(
            assignments.map(|line| (line.name.text.clone(), iac_value::constant(&line.value))),
        )
        .to_json()
    }
}

fn path_value(path: &Path) -> Value {
    Value::string(iac_sema::with_slashes(path))
}
