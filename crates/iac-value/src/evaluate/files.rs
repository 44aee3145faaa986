//! The functions that read files.

use super::{Evaluation, typed};
use crate::file_pattern::{FilePattern, has_wildcard};
use crate::scope::{FileError, Found, Read, Scope};
use crate::signatures::Function;
use crate::value::Value;
use crate::value::outcome::{Cause, Outcome, Problem, Stop};
use crate::value::types::Type;
use iac_syntax::Step;

/// How many templates deep the search for files that are read goes.
const MAX_TEMPLATE_DEPTH: u32 = 8;

/// Whether the function with this name reads files, or their names.
pub fn reads_files(function: &str) -> bool {
    let function = function.strip_prefix("core::").unwrap_or(function);
    function.starts_with("file") || function == "templatefile"
}

impl Evaluation<'_> {
    /// Tells the scope of a call, if it is of a file function.
    pub(super) fn observe(&self, function: &str, arguments: &[Value]) {
        match (function, arguments) {
            ("fileset", [folder, pattern, ..]) => {
                self.scope.observe(Read::Listing { folder, pattern });
            }
            (_, [path, ..]) if reads_files(function) => self.scope.observe(Read::File(path)),
            _ => {}
        }
    }

    pub(super) fn call_file_function(&self, function: &Function, arguments: &[Value]) -> Outcome {
        let result = match (function.name.as_str(), arguments) {
            ("file", [path]) => self.read(path).map(Value::string),
            ("fileexists", [path]) => self.exists(path),
            ("fileset", [folder, pattern]) => self.matching_files(folder, pattern),
            ("templatefile", [path, variables]) => match self.render_file(path, variables) {
                // A template that is one interpolation gives that value, whatever its type.
                Err(Stop::Unknown(cause)) => Ok(Value::unknown(Type::String, cause).loose_if(true)),
                other => other,
            },
            (name, _) => Err(match arguments.iter().find_map(Value::cause) {
                Some(cause) => Stop::Unknown(cause.clone()),
                None => Stop::not_computed(name),
            }),
        };

        let result = typed(result, function.returns.clone())?;
        self.budget.spend(result.size() / 4)?;
        Ok(result.sensitive_if(arguments.iter().any(Value::has_sensitive)))
    }

    fn read(&self, path: &Value) -> Outcome<String> {
        match self.scope.read_file(&path.unmarked().to_text()?) {
            Ok(text) => Ok(text),
            Err(FileError::Missing) => Err(Problem::MissingFile.into()),
            Err(FileError::Unknown) => Err(Stop::Unknown(Cause::File)),
        }
    }

    fn exists(&self, path: &Value) -> Outcome {
        match self.scope.read_file(&path.unmarked().to_text()?) {
            Ok(_) => Ok(Value::Bool(true)),
            Err(FileError::Missing) => Ok(Value::Bool(false)),
            Err(FileError::Unknown) => Err(Stop::Unknown(Cause::File)),
        }
    }

    fn matching_files(&self, folder: &Value, pattern: &Value) -> Outcome {
        let inexact = || Stop::not_computed("fileset");
        let folder = folder.unmarked().to_text()?;
        let pattern = FilePattern::parse(&pattern.unmarked().to_text()?).ok_or_else(inexact)?;
        // Terraform takes the folder as part of the pattern.
        if has_wildcard(&folder) {
            return Err(inexact());
        }

        let prefix = pattern.folder();
        let start = match (folder.as_str(), prefix.trim_end_matches('/')) {
            ("", "") => ".".to_owned(),
            (only, "") | ("", only) => only.to_owned(),
            (folder, prefix) => format!("{folder}/{prefix}"),
        };
        let names = match self.scope.list_files(&start, pattern.max_depth()) {
            Ok(names) => names,
            Err(FileError::Missing) => Vec::new(),
            Err(FileError::Unknown) => return Err(Stop::Unknown(Cause::File)),
        };
        self.budget.spend(names.len())?;

        let mut found = Vec::new();
        for name in names {
            let path = format!("{prefix}{name}");
            if !pattern.matches(&path) {
                continue;
            }
            if !pattern.is_exact_for(&path) {
                return Err(inexact());
            }
            found.push(Value::string(path));
        }
        Ok(Value::set(Type::String, found))
    }

    fn render_file(&self, path: &Value, variables: &Value) -> Outcome {
        if self.template_depth >= MAX_TEMPLATE_DEPTH {
            // What the deeper templates read is not known.
            let anything = Value::unknown(Type::String, Cause::Limit);
            self.scope.observe(Read::File(&anything));
            return Err(Stop::Unknown(Cause::Limit));
        }

        let text = self.read(path)?;
        self.budget.spend(text.len() / 64)?;
        let (template, errors) = iac_syntax::parse_template(&text);
        if !errors.is_empty() {
            return Err(Stop::Unknown(Cause::Error));
        }

        let scope = TemplateScope {
            variables,
            outer: self.scope,
        };
        let mut evaluation = Evaluation::new(&scope, self.budget);
        evaluation.template_depth = self.template_depth + 1;
        match evaluation.run(&template) {
            // Terraform refuses a template within a template, and OpenTofu allows it.
            Ok(_) if self.template_depth > 0 => Err(Stop::not_computed("templatefile")),
            Err(Stop::Fault(mut fault)) => {
                // The span is in another file.
                fault.span = None;
                Err(Stop::Fault(fault))
            }
            other => other,
        }
    }
}

/// A template has its own names, and the files of its caller.
struct TemplateScope<'a> {
    variables: &'a Value,
    outer: &'a dyn Scope,
}

impl Scope for TemplateScope<'_> {
    fn lookup(&self, root: &str, _: &[Step]) -> Found {
        let undeclared = |_| Value::unknown(Type::Any, Cause::Undeclared(root.into()));
        Found {
            value: self.variables.attribute(root).unwrap_or_else(undeclared),
            steps_used: 0,
        }
    }

    fn read_file(&self, path: &str) -> Result<String, FileError> {
        self.outer.read_file(path)
    }

    fn list_files(&self, folder: &str, max_depth: Option<usize>) -> Result<Vec<String>, FileError> {
        self.outer.list_files(folder, max_depth)
    }

    fn observe(&self, read: Read) {
        self.outer.observe(read);
    }
}
