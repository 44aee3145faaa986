//! `invalid-index`.

use super::case::{Case, Site};
use super::unknown_attribute::names_in;
use crate::context::Context;
use crate::describe::{a_type, few_names, sentence, shortfall};
use crate::diagnostic::Diagnostic;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_edit::Change;
use iac_model::{Slot, plural};
use iac_syntax::{Edit, Span, quote};
use iac_value::{Fault, Problem, Type, Value};
use smol_str::SmolStr;

static RULE: Rule = Rule {
    code: "invalid-index",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "An index or a key is not there, or is missing where an instance must be picked",
    explanation: "\
This covers positions past the end of a list or of a known `count`, keys that a map or a
`for_each` lacks, and sets, which have no positions. A resource with `count` or `for_each` needs an
index before an attribute, and any other takes none.",
    wrong: r#"
resource "terraform_data" "node" {
  count = 2
}

output "last" {
  value = terraform_data.node[2].id
}
"#,
    right: r#"
resource "terraform_data" "node" {
  count = 2
}

output "last" {
  value = terraform_data.node[1].id
}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(RULE);

const MAX_KEY_LENGTH: usize = 60;

/// For `[key]` after the text at `subject`, which gave `value`.
pub(super) fn finding(
    cx: &mut Context,
    case: &Case,
    site: &Site,
    fault: &Fault,
    (subject, value): (Span, &Value),
    key: &Value,
) -> Diagnostic {
    let holder = site.name(subject);
    let shown = key.render(MAX_KEY_LENGTH);

    let message = match &fault.problem {
        Problem::NoSuchKey | Problem::NoSuchAttribute(_) => {
            return missing_entry(cx, case, &holder, value, key);
        }
        Problem::IndexOutOfRange => match value.items().map(<[Value]>::len) {
            Ok(0) => format!("{holder} is empty, so it has no index {shown}"),
            Ok(length) => format!(
                "{holder} has {}, so it has no index {shown}",
                plural(length, "element")
            ),
            Err(_) => format!("{holder} has no index {shown}"),
        },
        Problem::WrongKind {
            found: found @ Type::Set(_),
            ..
        } => {
            let message = format!(
                "{holder} is {}, whose elements have no index or key",
                a_type(found)
            );
            let mut finding = case.finding(&RULE, sentence(&message));
            finding.fix(case.wrapped("Turn it into a list first", "tolist", subject));
            return finding;
        }
        Problem::WrongKind { found, .. } => {
            format!("{holder} is {}, so it takes no index", a_type(found))
        }
        _ => format!("An index into {holder} {}", shortfall(fault, "this one")),
    };

    case.finding(&RULE, sentence(&message))
}

fn missing_entry(
    cx: &mut Context,
    case: &Case,
    holder: &str,
    value: &Value,
    key: &Value,
) -> Diagnostic {
    let names = names_in(value);
    let names: Vec<&str> = names.iter().map(SmolStr::as_str).collect();
    let near = key
        .as_str()
        .and_then(|key| cx.closest(key, names.iter().copied()));

    let mut message = sentence(&format!(
        "{holder} has no key {}",
        key.render(MAX_KEY_LENGTH)
    ));
    if let (None, Some(names)) = (near, few_names(&names)) {
        message += &format!(", only {names}");
    }
    let mut finding = case.finding(&RULE, message);

    if let Some(near) = near {
        let span = case.refusal.span;
        let is_literal = key
            .as_str()
            .is_some_and(|key| case.text(span) == format!("[{}]", quote(key)));

        if is_literal {
            let edit = Edit::replace(span, format!("[{}]", quote(near)));
            finding.suggest_change(
                near,
                Change::rewrite_expression(case.file(), case.written().span, [edit]),
            );
        } else {
            finding.message += &format!(", but it has {}", quote(near));
        }
    }
    finding
}

/// For an attribute straight after a resource that is repeated by `slot`.
pub(super) fn missing_key(case: &Case, resource: Span, slot: Slot) -> Diagnostic {
    let address = case.text(resource);
    let index = if slot == Slot::Count {
        "[0]"
    } else {
        "[\"key\"]"
    };
    let message = format!(
        "`{address}` has `{}`, so pick an instance first, as in `{address}{index}`",
        slot.keyword()
    );
    let mut finding = case.finding(&RULE, message);

    let mut indexes = Vec::new();
    if case.block.get(slot).is_some() && !case.refusal.slot.is_repetition() {
        let own = if slot == Slot::Count {
            "[count.index]"
        } else {
            "[each.key]"
        };
        indexes.push(("Read it from the matching instance", own));
    }
    if slot == Slot::Count {
        indexes.push(("Read it from the first instance", "[0]"));
        indexes.push(("Read it from every instance", "[*]"));
    }

    for (title, index) in indexes {
        finding.fix(case.choice(title, [Edit::insert(resource.end, index)]));
    }
    finding
}

pub(super) fn needless_key(case: &Case, resource: Span) -> Diagnostic {
    let message = format!(
        "`{}` has neither `count` nor `for_each`, so it takes no index",
        case.text(resource)
    );
    let mut finding = case.finding(&RULE, message);

    let index = Span {
        start: resource.end,
        end: case.refusal.span.end,
    };
    finding.fix(case.choice("Remove the index", [Edit::replace(index, "")]));
    finding
}
