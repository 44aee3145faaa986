//! `unknown-until-apply`.

use super::case::Case;
use crate::diagnostic::{Diagnostic, Fix};
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_edit::Change;
use iac_model::{Address, Builtin, Dialect, Slot};
use iac_syntax::{Edit, Expr};
use iac_value::Computed;

static RULE: Rule = Rule {
    code: "unknown-until-apply",
    severity: Severity::Warning,
    reach: Reach::Unit,
    summary: "`count` or `for_each` depends on a value that only an apply can tell",
    explanation:
        "\
A plan must know every instance. This one fails until the resource that it reads exists, and
again whenever that is replaced. Give `for_each` keys that are written in the configuration, and
keep what is unknown in the values. Changing the keys of instances that exist takes `moved` blocks.",
    wrong: r#"
resource "terraform_data" "a" {}

resource "terraform_data" "b" {}

resource "terraform_data" "each" {
  for_each = toset([terraform_data.a.id, terraform_data.b.id])
  input    = each.value
}
"#,
    right: r#"
resource "terraform_data" "a" {}

resource "terraform_data" "b" {}

resource "terraform_data" "each" {
  for_each = { a = terraform_data.a.id, b = terraform_data.b.id }
  input    = each.value
}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(RULE);

pub(super) fn finding(case: &Case, computed: &Computed) -> Diagnostic {
    let Computed {
        resource,
        attribute,
        ..
    } = computed;
    let advice = match case.refusal.slot {
        Slot::ForEach => "; use keys that are written in the configuration",
        _ => "",
    };
    let message = format!(
        "`{}` depends on `{attribute}` of `{resource}`, which is unknown until that is created, \
         so a first plan fails{advice}",
        case.argument_name()
    );

    let mut finding = case.finding(&RULE, message);
    if case.refusal.slot == Slot::ForEach {
        finding.fix(static_keys(case));
    }
    finding
}

/// Turns `toset(list)` into a map with the same values.
fn static_keys(case: &Case) -> Option<Fix> {
    let call = case
        .written()
        .as_call()
        .filter(|call| call.name.text == "toset")?;
    let [list] = &call.arguments[..] else {
        return None;
    };
    if case.file().is_json || case.text(case.written().span).contains(['#', '/']) {
        return None;
    }

    let map = match list.as_tuple().and_then(|items| keyed_by_name(case, items)) {
        Some(map) => map,
        None => format!(
            "{{ for index, value in {} : index => value }}",
            case.text(list.span)
        ),
    };
    let mut edits = vec![Edit::replace(case.written().span, map)];

    // In a set, the key was the value.
    for reference in case.block.references() {
        if reference.node.target.builtin() == Some(Builtin::EachKey) {
            edits.push(Edit::replace(reference.node.name_span, "value"));
        }
    }

    let [definition] = case.block.definitions().collect::<Vec<_>>()[..] else {
        return None;
    };
    let change = Change::rewrite_item(case.file(), definition.node.span(), edits).ok()?;
    Some(Fix::choice("Use keys that a plan knows", change))
}

/// `{ a = aws_subnet.a.id, b = aws_subnet.b.id }`, if the names tell the items apart.
fn keyed_by_name(case: &Case, items: &[Expr]) -> Option<String> {
    let mut names = Vec::new();
    let mut entries = Vec::new();
    for item in items {
        let (root, steps) = item.as_path()?;
        let name = Address::of_path(&root.text, steps, Dialect::Configuration)
            .address
            .name;
        if name.is_empty() || name == "for" || names.contains(&name) {
            return None;
        }

        entries.push(format!("{name} = {}", case.text(item.span)));
        names.push(name);
    }

    Some(format!("{{ {} }}", entries.join(", ")))
}
