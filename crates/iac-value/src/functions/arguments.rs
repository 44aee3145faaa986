//! What functions ask of their arguments beyond the types of their parameters. None of it needs
//! the arguments to be known.

use super::{format, patterns};
use crate::signatures::Parameter;
use crate::value::Value;
use crate::value::fault::{Occasion, Problem};
use crate::value::outcome::{Outcome, Stop};
use crate::value::types::Type;

/// The kinds of value that a parameter of type `any` may really take.
#[derive(Clone, Copy)]
enum Kind {
    Measurable,
    Ordered,
    Sequence,
    Mapping,
    Text,
}

/// Converts the argument at `index` to what its parameter takes.
pub(crate) fn convert_argument(
    function: &str,
    parameter: &Parameter,
    index: usize,
    arguments: &[Value],
) -> Outcome {
    let argument = &arguments[index];
    if argument.is_null() {
        // Releases differ on whether a null can be looked for.
        let is_looked_for = index == 1 && matches!(function, "contains" | "index");
        if !parameter.nullable && !is_looked_for {
            return Err(Problem::Null.into());
        }
        return argument.convert(&parameter.ty);
    }

    // After a null of no type, `merge` stops looking at the types of its arguments.
    let may_go_unchecked = function == "merge"
        && argument.ty().is_sequence()
        && arguments[..index]
            .iter()
            .any(|other| other.ty() == Type::Any);

    if let Some(kind) = Kind::of(function, index)
        && !argument.is_loose()
        && !may_go_unchecked
        && !kind.admits(&argument.ty())
    {
        let (wanted, found) = (kind.noun(), argument.ty());
        let stop = Stop::from(Problem::WrongKind { wanted, found });
        return Err(stop.uncertain_if(argument.has_unknown()));
    }
    argument.convert(&parameter.ty)
}

/// Checks the known arguments of a call that cannot be computed for want of the others.
pub(super) fn check_known(function: &str, arguments: &[Value]) -> Outcome<()> {
    let Some(pattern) = arguments.first().and_then(Value::as_str) else {
        return Ok(());
    };

    let outcome = match function {
        "regex" | "regexall" => patterns::result_type(pattern).map(drop),
        "format" => {
            let samples: Vec<Value> = arguments[1..].iter().map(sample).collect();
            let outcome = format::format(pattern, &samples).map(drop);
            outcome.map_err(|stop| stop.on(Occasion::OnceKnown))
        }
        _ => Ok(()),
    };
    match outcome {
        Err(fault @ Stop::Fault(_)) => Err(fault.uncertain_if(true)),
        _ => Ok(()),
    }
}

/// A value that `format` takes wherever it could take this one.
fn sample(argument: &Value) -> Value {
    let ty = argument.ty();
    if !argument.has_unknown() {
        argument.revealed()
    } else if ty.is_primitive() || ty == Type::Any || argument.is_loose() {
        Value::string("0")
    } else if ty.is_sequence() {
        Value::tuple([])
    } else {
        Value::object([])
    }
}

impl Kind {
    fn of(function: &str, index: usize) -> Option<Self> {
        Some(match (function, index) {
            ("length", 0) => Self::Measurable,
            ("concat" | "coalescelist", _) | ("element" | "index" | "slice", 0) | ("zipmap", 1) => {
                Self::Ordered
            }
            ("setproduct", _) | ("contains" | "flatten" | "one" | "reverse" | "sum", 0) => {
                Self::Sequence
            }
            ("merge", _)
            | ("keys" | "lookup" | "values", 0)
            | ("templatefile" | "templatestring", 1) => Self::Mapping,
            ("parseint" | "templatestring", 0) => Self::Text,
            _ => return None,
        })
    }

    fn admits(self, ty: &Type) -> bool {
        match (self, ty) {
            (_, Type::Any) => true,
            (Self::Measurable, _) => !matches!(ty, Type::Number | Type::Bool),
            (Self::Ordered, _) => matches!(ty, Type::List(_) | Type::Tuple(_)),
            (Self::Sequence, _) => ty.is_sequence(),
            (Self::Mapping, _) => matches!(ty, Type::Map(_) | Type::Object(_)),
            (Self::Text, _) => *ty == Type::String,
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Measurable => "a string or a collection",
            Self::Ordered => "a list",
            Self::Sequence => "a list or a set",
            Self::Mapping => "a map or an object",
            Self::Text => "a string",
        }
    }
}
