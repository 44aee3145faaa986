//! What evaluation needs from its surroundings: the meaning of names, and files.

use crate::signatures::Function;
use crate::value::Value;
use crate::value::outcome::{Cause, Outcome, Stop};
use crate::value::types::Type;
use iac_syntax::{Call, Step};

/// What the names in an expression mean, and the files that it may read.
pub trait Scope {
    /// The value of `root` and of as many of `steps` as name one thing.
    fn lookup(&self, root: &str, steps: &[Step]) -> Found;

    /// A function that only this scope has. It hides a built-in one of the same name.
    fn function(&self, _name: &str) -> Option<&'static Function> {
        None
    }

    /// Calls such a function, with arguments that have the types of its parameters.
    fn call(&self, function: &Function, _call: &Call, _arguments: &[Value]) -> Outcome {
        Err(Stop::not_computed(&function.name))
    }

    /// The content of a file.
    fn read_file(&self, _path: &str) -> Result<Vec<u8>, FileError> {
        Err(FileError::Unknown)
    }

    /// The files below `folder`, relative to it and with `/` between names. A `max_depth` of 1
    /// asks only for the folder's own files.
    fn list_files(
        &self,
        _folder: &str,
        _max_depth: Option<usize>,
    ) -> Result<Vec<String>, FileError> {
        Err(FileError::Unknown)
    }

    /// Where the results of costly calls are kept, if anywhere.
    fn call_memory(&self) -> Option<&crate::CallMemory> {
        None
    }

    /// Whether every unknown value is to get a term, for comparing it with another version's.
    fn is_symbolic(&self) -> bool {
        false
    }

    /// Whether a file that cannot be read here may differ in that other version.
    fn may_files_differ(&self) -> bool {
        true
    }

    /// Hears of every use of a file function that could run, whether or not it is implemented
    /// and its arguments are known.
    fn observe(&self, _read: Read) {}
}

/// What a name stands for.
#[derive(Clone, Debug)]
pub struct Found {
    pub value: Value,
    /// How many of the steps after the root were part of the name.
    pub steps_used: usize,
}

/// Why a file or folder gave nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error("it does not exist")]
    Missing,
    #[error("it cannot be read here")]
    Unknown,
}

/// A use of a file function. Its values may be unknown or sensitive.
#[derive(Clone, Copy, Debug)]
pub enum Read<'a> {
    File(&'a Value),
    Listing {
        folder: &'a Value,
        pattern: &'a Value,
    },
}

/// A scope in which every name is unknown.
pub struct NoNames;

impl Scope for NoNames {
    fn lookup(&self, root: &str, _: &[Step]) -> Found {
        Found {
            value: Value::unknown(Type::Any, Cause::NoValue(root.into())),
            steps_used: 0,
        }
    }
}
