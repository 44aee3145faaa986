//! Why evaluation gave no known value.

use super::Value;
use super::types::Type;
use iac_syntax::Span;
use smol_str::SmolStr;

/// A result, or why there is none.
pub type Outcome<T = Value> = Result<T, Stop>;

/// Why there is no result.
#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    /// Terraform would give an error.
    Fault(Box<Fault>),
    /// It rests on something that is not known here.
    Unknown(Cause),
    /// Too many steps, or too large a value.
    OverBudget,
}

/// An error in an expression.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// The innermost expression at fault, if the fault came from an expression.
    pub span: Option<Span>,
    pub problem: Problem,
    /// False if it rests on the type of something unknown, which may be of another version.
    pub is_certain: bool,
}

/// What is wrong. It never holds a value, so it cannot show a sensitive one.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Problem {
    #[error("cannot convert {found} to {wanted}")]
    Conversion { wanted: Type, found: Type },
    #[error("expected {wanted}, found {found}")]
    WrongKind { wanted: &'static str, found: Type },
    #[error("the value is null")]
    Null,
    #[error("there is no attribute `{0}`")]
    NoSuchAttribute(SmolStr),
    #[error("there is no element with this key")]
    NoSuchKey,
    #[error("the index is out of range")]
    IndexOutOfRange,
    #[error("expected a whole number")]
    NotWhole,
    #[error("zero cannot be divided by zero")]
    ZeroByZero,
    #[error("the values have no type in common")]
    NoCommonType,
    #[error("two elements have the same key")]
    DuplicateKey,
    #[error("wrong number of arguments")]
    ArgumentCount,
    #[error("{0}")]
    BadArgument(&'static str),
    #[error("the file does not exist")]
    MissingFile,
}

/// Why a value is unknown.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// It is an attribute of this managed resource.
    Apply(SmolStr),
    /// A plan reads it from this data source or ephemeral resource.
    Plan(SmolStr),
    /// It is an instance of this resource that the targets of the plan leave out.
    Untargeted(SmolStr),
    /// This variable has no known value.
    NoValue(SmolStr),
    /// It depends on the run, as `path.cwd` and `timestamp()` do.
    RunTime(SmolStr),
    /// It differs between instances or elements.
    AnyInstance,
    Undeclared(SmolStr),
    SyntaxError(SmolStr),
    /// What was given for this does not fit its type.
    Misfit(SmolStr),
    ModuleUnavailable(SmolStr),
    Cycle,
    /// An expression on the way has an error.
    Error,
    /// Working it out would take too much.
    Limit,
    /// It comes from a file that cannot be read here.
    File,
    /// We cannot compute this function or operator exactly.
    NotComputed(SmolStr),
}

impl Cause {
    /// Whether even a plan may not know the value.
    pub fn needs_apply(&self) -> bool {
        matches!(self, Self::Apply(_))
    }
}

impl Stop {
    /// Whether Terraform is sure to give an error.
    pub fn is_certain_fault(&self) -> bool {
        matches!(self, Self::Fault(fault) if fault.is_certain)
    }

    /// The cause for an unknown value that stands in for the missing result.
    pub fn cause(&self) -> Cause {
        match self {
            Self::Fault(_) => Cause::Error,
            Self::Unknown(cause) => cause.clone(),
            Self::OverBudget => Cause::Limit,
        }
    }

    pub(crate) fn not_computed(what: &str) -> Self {
        Self::Unknown(Cause::NotComputed(what.into()))
    }

    pub(crate) fn bad_argument(reason: &'static str) -> Self {
        Problem::BadArgument(reason).into()
    }

    /// Makes a fault uncertain.
    pub(crate) fn uncertain_if(mut self, is_uncertain: bool) -> Self {
        if let Self::Fault(fault) = &mut self {
            fault.is_certain &= !is_uncertain;
        }
        self
    }
}

impl From<Problem> for Stop {
    /// A certain fault.
    fn from(problem: Problem) -> Self {
        Self::Fault(Box::new(Fault {
            span: None,
            problem,
            is_certain: true,
        }))
    }
}

/// Fails with a certain fault unless `condition` holds.
pub(crate) fn require(condition: bool, reason: &'static str) -> Outcome<()> {
    if !condition {
        return Err(Stop::bad_argument(reason));
    }
    Ok(())
}
