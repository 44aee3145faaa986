//! Values, types and the evaluation of one expression. What a name means is left to a [`Scope`].
//!
//! Every value is Terraform's own, or unknown. Whatever cannot be worked out exactly, such as a
//! function that is not implemented or a file that cannot be read, is an unknown value with a
//! [`Type`] and a [`Cause`], and both flow on to whatever is computed from it.

mod budget;
mod call_memory;
mod evaluate;
mod file_pattern;
mod functions;
mod interruption;
mod scope;
mod signatures;
mod type_expression;
mod value;

pub use budget::Budget;
pub use call_memory::CallMemory;
pub use evaluate::{FutileComparison, Inspection, constant, evaluate, inspect, reads_files};
pub use file_pattern::FilePattern;
pub use functions::matches_pattern;
pub use functions::traits::{calls_impure, is_impure_call, may_call_impure};
pub use interruption::{Interrupted, Interruption, checkpoint, contain_panic};
pub use scope::{FileError, Found, NoNames, Read, Scope};
pub use signatures::{Function, Parameter, function, functions, plain_name};
pub use value::fault::{Fault, Occasion, Part, Problem, Purpose, TemplatePlace};
pub use value::marks::Marks;
pub use value::number::Number;
pub use value::outcome::{Cause, Computed, Outcome, Stop};
pub use value::sameness::Sameness;
pub use value::size_limit::MAX_VALUE_SIZE;
pub use value::term::{Handle, Standing, hash_of};
pub use value::types::{Member, Members, ObjectType, TupleType, Type};
pub use value::{Entries, Mapping, Sequence, Unknown, Value};
