//! `invalid-for-each`.

use super::case::Case;
use crate::describe::a_type;
use crate::diagnostic::Diagnostic;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_model::{Section, Slot};
use iac_value::Type;

static RULE: Rule = Rule {
    code: "invalid-for-each",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "`for_each` is given something that it cannot go over",
    explanation: "\
A resource or a module needs a map, or a set of strings without null; even an empty list is
refused. A `dynamic` block and an `import` take any collection.",
    wrong: r#"
variable "names" {
  type = list(string)
}

resource "terraform_data" "each" {
  for_each = var.names
}
"#,
    right: r#"
variable "names" {
  type = list(string)
}

resource "terraform_data" "each" {
  for_each = toset(var.names)
}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(RULE);

pub(super) fn wrong_type(case: &Case, ty: &Type) -> Diagnostic {
    let takes_any =
        case.refusal.slot == Slot::DynamicForEach || case.block.section() == Section::Import;
    let wanted = if takes_any {
        "a collection"
    } else {
        "a map or a set of strings"
    };
    let message = format!(
        "`for_each` must be {wanted}, but {} is {}",
        case.name(),
        a_type(ty)
    );
    let mut finding = case.finding(&RULE, message);

    let holds_strings = match ty {
        Type::List(element) => **element == Type::String,
        Type::Tuple(elements) => elements.iter().all(|element| *element == Type::String),
        _ => false,
    };
    if holds_strings {
        finding.fix(case.wrapped("Turn it into a set", "toset", case.written().span));
    }
    finding
}

pub(super) fn null_key(case: &Case) -> Diagnostic {
    let message = format!(
        "Each element names an instance, but {} holds a null",
        case.name()
    );
    case.finding(&RULE, message)
}
