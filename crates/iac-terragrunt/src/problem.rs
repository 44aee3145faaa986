//! What is wrong in a configuration, as data.

use iac_model::Location;
use iac_value::Fault;
use smol_str::SmolStr;
use std::path::PathBuf;

/// Something that Terragrunt would refuse.
#[derive(Clone, Debug)]
pub struct Problem {
    pub location: Location,
    pub kind: ProblemKind,
    /// False if another environment, feature flag or branch may avoid it.
    pub is_certain: bool,
}

/// What is wrong.
#[derive(Clone, Debug)]
pub enum ProblemKind {
    Fault(Box<Fault>),
    /// A path starts with a word that means nothing here.
    UnknownWord(SmolStr),
    UnknownFunction(SmolStr),
    Undeclared {
        /// `local`, `dependency`, `include` or `values`.
        prefix: &'static str,
        name: SmolStr,
        declared: Vec<SmolStr>,
    },
    NotExposed(SmolStr),
    DependencyInLocals,
    LocalCycle(SmolStr),
    MissingInclude(PathBuf),
    NestedInclude,
    /// A word that is none of these.
    NoSuchChoice(&'static [&'static str]),
    /// A second block of one kind with this label, or a second part of a stack at this path.
    Repeated(SmolStr),
    /// A stack is made from a template that it is itself a part of.
    EndlessStack,
    /// Files read one another without end, or evaluation passes its budget.
    Limit,
}
