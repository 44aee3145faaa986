//! The functions that read files.

use super::{Evaluation, typed};
use crate::file_pattern::{FilePattern, has_wildcard};
use crate::functions::digest;
use crate::scope::{FileError, Read};
use crate::signatures::Function;
use crate::value::Value;
use crate::value::fault::Problem;
use crate::value::marks::deep_marks;
use crate::value::outcome::{Cause, Outcome, Stop};
use crate::value::types::Type;
use iac_syntax::Call;

/// Whether the function with this name reads files, or their names.
pub fn reads_files(function: &str) -> bool {
    let function = crate::signatures::plain_name(function);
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

    /// Calls a function that reads files or renders a template.
    pub(super) fn call_with_surroundings(
        &mut self,
        function: &Function,
        call: &Call,
        arguments: &[Value],
    ) -> Outcome {
        let result = match (function.name.as_str(), arguments) {
            ("file", [path]) => self.read_text(path).map(Value::string),
            ("fileexists", [path]) => self.exists(path),
            ("fileset", [folder, pattern]) => self.matching_files(folder, pattern),
            ("templatefile", [path, variables]) => self.render_file(call, path, variables),
            ("templatestring", [text, variables]) => {
                typed(self.render_string(call, text, variables), Type::String)
            }
            (name, [path]) if let Some(digest) = digest(name) => {
                self.read(path).map(|bytes| Value::string(digest(&bytes)))
            }
            (name, _) => Err(Stop::not_computed(name)),
        };

        let result = typed(result, function.returns.clone())?;
        self.budget.spend(result.size() / 4)?;
        Ok(result.marked(deep_marks(arguments)))
    }

    pub(super) fn read_text(&self, path: &Value) -> Outcome<String> {
        let bytes = self.read(path)?;
        String::from_utf8(bytes).map_err(|_| Stop::bad_argument("the file is not UTF-8 text"))
    }

    fn read(&self, path: &Value) -> Outcome<Vec<u8>> {
        match self.scope.read_file(&path.unmarked().to_text()?) {
            Ok(bytes) => Ok(bytes),
            Err(FileError::Missing) => Err(Problem::MissingFile(path.clone()).into()),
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
}
