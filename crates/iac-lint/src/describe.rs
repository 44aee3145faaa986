//! Types, and the ways in which a value fails to be of one, in the words of a message.

use iac_value::{Fault, Part, Problem, Type};
use std::fmt::Write;

const MAX_NAMES_SHOWN: usize = 8;
const MAX_QUOTED_LENGTH: usize = 80;

/// As in "a list of strings".
pub(crate) fn a_type(ty: &Type) -> String {
    let article = if matches!(ty, Type::Object(_)) {
        "an"
    } else {
        "a"
    };

    match ty.element() {
        Some(element) if *element != Type::Any => {
            format!("{article} {} of {}s", noun(ty), noun(element))
        }
        _ => format!("{article} {}", noun(ty)),
    }
}

fn noun(ty: &Type) -> &'static str {
    match ty {
        Type::Any => "value",
        Type::String => "string",
        Type::Number => "number",
        Type::Bool => "bool",
        Type::List(_) => "list",
        Type::Set(_) => "set",
        Type::Map(_) => "map",
        Type::Tuple(_) => "tuple",
        Type::Object(_) => "object",
    }
}

/// As in "a string and a list of strings". Two of one kind are spelt out.
pub(crate) fn two_types(first: &Type, second: &Type) -> (String, String) {
    let short = (a_type(first), a_type(second));
    if short.0 != short.1 {
        return short;
    }

    let spelt = |ty: &Type| format!("`{}`", ty.render(MAX_QUOTED_LENGTH));
    (spelt(first), spelt(second))
}

/// Code to name in a message: a reference in backticks, or else `other`. Any other code may be
/// long, or hold a secret.
pub(crate) fn code_or(text: &str, other: &str) -> String {
    let is_of_reference =
        |character: char| character.is_alphanumeric() || "_-.[]\"*".contains(character);
    let is_reference = text.len() <= MAX_QUOTED_LENGTH
        && text.starts_with(char::is_alphabetic)
        && text.chars().all(is_of_reference)
        && !matches!(text, "null" | "true" | "false");

    if is_reference {
        format!("`{text}`")
    } else {
        other.to_owned()
    }
}

/// As in "`a`, `b` and `c`", unless there are none or too many.
pub(crate) fn few_names(names: &[&str]) -> Option<String> {
    if names.is_empty() || names.len() > MAX_NAMES_SHOWN {
        return None;
    }
    Some(listed(names, "and"))
}

/// Such as "`a`, `b` or `c`".
pub(crate) fn listed(names: &[impl AsRef<str>], conjunction: &str) -> String {
    let quoted: Vec<String> = names
        .iter()
        .map(|name| format!("`{}`", name.as_ref()))
        .collect();
    match quoted.split_last() {
        Some((last, others)) if !others.is_empty() => {
            format!("{} {conjunction} {last}", others.join(", "))
        }
        _ => quoted.concat(),
    }
}

/// The steps into a value, as in `.rules[0].port`.
pub(crate) fn steps(path: &[Part]) -> String {
    let mut text = String::new();
    for part in path {
        let _ = match part {
            Part::Index(index) => write!(text, "[{index}]"),
            Part::Name(name) if iac_syntax::is_identifier(name) => write!(text, ".{name}"),
            Part::Name(name) => write!(text, "[{}]", iac_syntax::quote(name)),
            Part::Element => write!(text, "[*]"),
        };
    }
    text
}

/// What a value should be and what it is, as in "must be a number, but `var.size` is a list".
/// `value` names the value at fault.
pub(crate) fn shortfall(fault: &Fault, value: &str) -> String {
    match &fault.problem {
        Problem::Conversion { wanted, found } => {
            let (wanted, found) = two_types(wanted, found);
            format!("must be {wanted}, but {value} is {found}")
        }
        Problem::Spelling { wanted } => {
            format!(
                "must be {}, but {value} is text that is not one",
                a_type(wanted)
            )
        }
        Problem::WrongKind { wanted, found } => {
            format!("must be {wanted}, but {value} is {}", a_type(found))
        }
        Problem::MissingAttribute(name) | Problem::NoSuchAttribute(name) => {
            format!("must have the attribute `{name}`, but {value} lacks it")
        }
        Problem::NoCommonType(first, second) => {
            let (first, second) = two_types(first, second);
            format!("must hold values of one type, but {value} has {first} and {second}")
        }
        Problem::Null => format!("must have a value, but {value} is null"),
        Problem::NotWhole => format!("must be a whole number, but {value} has a fraction"),
        Problem::BadArgument(reason) => format!("cannot be used: {reason}"),
        _ => "cannot be used".to_owned(),
    }
}

/// Why a call of `function` fails, where no one argument is to blame.
pub(crate) fn failed_call(function: &str, fault: &Fault) -> String {
    match &fault.problem {
        Problem::BadArgument(reason) => format!("`{function}` fails: {reason}"),
        Problem::ArgumentCount => format!("`{function}` does not take this many arguments"),
        Problem::NoSuchKey | Problem::NoSuchAttribute(_) => {
            format!("`{function}` fails: the key is not there")
        }
        Problem::IndexOutOfRange => format!("`{function}` fails: the index is out of range"),
        Problem::NoCommonType(first, second) => {
            let (first, second) = two_types(first, second);
            format!("`{function}` needs values of one type, but gets {first} and {second}")
        }
        Problem::WrongKind { wanted, found } => {
            format!("`{function}` needs {wanted}, but gets {}", a_type(found))
        }
        _ => format!("What `{function}` works on {}", shortfall(fault, "a value")),
    }
}

/// With a capital letter, to start a message.
pub(crate) fn sentence(text: &str) -> String {
    let mut characters = text.chars();
    let first = characters.next().map(|first| first.to_ascii_uppercase());

    first.into_iter().chain(characters).collect()
}

/// Such as `aws 5.100.0`.
pub(crate) fn release(release: iac_sema::Candidate) -> String {
    format!("{} {}", provider_name(release), release.version)
}

/// Such as `aws`.
pub(crate) fn provider_name(release: iac_sema::Candidate) -> &'static str {
    let source = release.provider.source();
    source.rsplit('/').next().unwrap_or(source)
}
