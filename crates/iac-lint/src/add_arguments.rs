//! The fix that adds what a block or a module call requires.

use crate::diagnostic::Fix;
use iac_edit::Change;
use iac_model::Located;
use iac_syntax::Body;
use iac_value::Type;

/// Something that must be set.
pub(crate) enum Required<'a> {
    Argument(&'a str, Type),
    Block(&'a str),
}

/// The fix that adds each of them, with an empty value.
pub(crate) fn add_arguments<'a>(
    body: Located<Body>,
    missing: impl IntoIterator<Item = Required<'a>>,
) -> Option<Fix> {
    let mut items = String::new();
    for required in missing {
        items += &match required {
            Required::Argument(name, ty) => format!("{name} = {}\n", empty_value(&ty)),
            Required::Block(name) => format!("{name} {{\n}}\n"),
        };
    }

    let change = Change::add_items(body.file, body.node, &items).ok()?;
    Some(Fix::choice("Add the required arguments", change))
}

fn empty_value(ty: &Type) -> &'static str {
    match ty {
        Type::Any => "null",
        Type::String => "\"\"",
        Type::Number => "0",
        Type::Bool => "false",
        Type::List(_) | Type::Set(_) | Type::Tuple(..) => "[]",
        Type::Map(_) | Type::Object(..) => "{}",
    }
}
