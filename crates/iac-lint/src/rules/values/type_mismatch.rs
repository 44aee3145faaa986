//! `type-mismatch`.

use super::case::{Case, Site};
use crate::context::Context;
use crate::describe::{code_or, shortfall, steps, two_types};
use crate::diagnostic::{Diagnostic, Fix};
use crate::registry::register;
use crate::reshape::unwrap_list;
use crate::rule::{Reach, Rule, Severity};
use crate::rules::provider_schema::mistyped_argument;
use iac_edit::Change;
use iac_model::{Kind, Located, Slot};
use iac_sema::written_part;
use iac_syntax::{Edit, Expr};
use iac_value::{Fault, Part, Problem, Purpose, Type};

static RULE: Rule = Rule {
    code: "type-mismatch",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "A value is not of the type that its place needs",
    explanation: "\
This covers operators, conditions, the two results of a conditional, text, loops, module inputs
and typed outputs. Terraform's own conversions count: `\"8\"` is a number and `\"true\"` a bool, but
`0` is no bool.",
    wrong: r#"
variable "zones" {
  type = list(string)
}

output "summary" {
  value = "Zones: ${var.zones}"
}
"#,
    right: r#"
variable "zones" {
  type = list(string)
}

output "summary" {
  value = "Zones: ${join(", ", var.zones)}"
}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(RULE);

/// For a value that an operator or another part of an expression cannot use.
pub(super) fn operand(case: &Case, site: &Site, fault: &Fault) -> Diagnostic {
    let message = match &fault.problem {
        Problem::NoCommonType(first, second) => {
            let (first, second) = two_types(first, second);
            format!(
                "Both results must convert to one type, but one is {first} and the other {second}"
            )
        }
        Problem::ZeroByZero => "Zero divided by zero has no value".to_owned(),
        _ => format!(
            "{} {}",
            role(fault),
            shortfall(fault, &site.name(site.span))
        ),
    };

    let mut finding = case.finding(&RULE, message);
    if let (Some(Purpose::Interpolation), Problem::Conversion { found, .. }) =
        (&fault.purpose, &fault.problem)
    {
        let span = case.refusal.span;
        if found.is_sequence() && found.element().is_none_or(Type::is_primitive) {
            let edits = [
                Edit::insert(span.start, "join(\",\", "),
                Edit::insert(span.end, ")"),
            ];
            finding.fix(case.choice("Join the elements with commas", edits));
        }
        finding.fix(case.wrapped("Write it as JSON", "jsonencode", span));
    }
    finding
}

/// What the value at fault is needed as, to start a message.
pub(crate) fn role(fault: &Fault) -> String {
    match &fault.purpose {
        Some(Purpose::Operand(operator)) => format!("An operand of `{operator}`"),
        Some(Purpose::Condition) => "A condition".to_owned(),
        Some(Purpose::Interpolation) => "What goes into text".to_owned(),
        Some(Purpose::Key) => "A key".to_owned(),
        Some(Purpose::Iteration) => "What `for` goes over".to_owned(),
        Some(Purpose::Results) => "A result of the conditional".to_owned(),
        _ => "The value".to_owned(),
    }
}

/// For a value that does not convert to the type of what it is given for.
pub(super) fn misfit(cx: &mut Context, case: &Case, fault: &Fault) -> Diagnostic {
    let (rule, name) = match case.refusal.slot {
        Slot::ProviderArgument => (&mistyped_argument::RULE, case.argument_name().to_owned()),
        Slot::Value => (&RULE, case.block.address().to_string()),
        _ => (&RULE, case.argument_name().to_owned()),
    };

    let mut finding = misfit_finding(cx, rule, case.argument().value(), &name, fault);
    finding.related = case.finding(rule, "").related;

    let tree = case.values.tree;
    if case.refusal.slot == Slot::ModuleInput
        && let Some(called) = tree
            .child(case.scope, case.block.id)
            .and_then(|child| tree.module(child))
        && let Some(ty) = called
            .named(Kind::Variable, &name)
            .and_then(|variable| variable.get(Slot::Type))
    {
        finding.see(ty.value().location(), format!("The type of `{name}`"));
    }
    finding
}

/// A finding at the part of `value` that keeps it from being what `name` needs.
pub(crate) fn misfit_finding(
    cx: &mut Context,
    rule: &'static Rule,
    value: Located<Expr>,
    name: &str,
    fault: &Fault,
) -> Diagnostic {
    let (part, steps_written) = written_part(value.node, &fault.path);
    let part = value.with(part);

    let given = format!("{}{}", part.text(), steps(&fault.path[steps_written..]));
    let given = code_or(&given, "this value");
    let message = format!(
        "`{name}{}` {}",
        steps(&fault.path),
        shortfall(fault, &given)
    );
    let mut finding = Diagnostic::new(rule, rule.severity, part.location(), message);

    if steps_written < fault.path.len() {
        return finding;
    }

    match &fault.problem {
        Problem::MissingAttribute(wanted) => {
            let entries = part.node.as_object().unwrap_or_default();
            let keys = entries.iter().filter_map(|(key, _)| key.as_str());

            if let Some(near) = cx.closest(wanted, keys)
                && let Some((key, _)) = entries.iter().find(|(key, _)| key.as_str() == Some(near))
            {
                let key = part.with(key);
                let edit = Edit::replace(key.node.span, key.text().replacen(near, wanted, 1));
                finding.message += &format!(", and has `{near}` instead");
                finding.fix(rewrite(
                    part,
                    &format!("Change `{near}` to `{wanted}`"),
                    [edit],
                ));
            }
        }
        Problem::Conversion { wanted, found } => {
            finding.fix(list_fix(part, wanted, found));

            // Terraform 0.11 needed brackets around a list, and flattened what was in them.
            if let [outer @ .., Part::Index(_)] = &fault.path[..]
                && wanted.is_primitive()
                && found.is_sequence()
                && part.node.as_tuple().is_none()
            {
                finding.fix(unwrap_list(value.with(written_part(value.node, outer).0)));
            }
        }
        _ => {}
    }
    finding
}

/// Adds the brackets that a single element lacks.
fn list_fix(part: Located<Expr>, wanted: &Type, found: &Type) -> Option<Fix> {
    let element = wanted.element()?;
    if !wanted.is_sequence()
        || found.is_sequence()
        || element.is_sequence()
        || found.is_primitive() != element.is_primitive()
    {
        return None;
    }

    let span = part.node.span;
    rewrite(
        part,
        "Make it a list of one",
        [Edit::insert(span.start, "["), Edit::insert(span.end, "]")],
    )
}

fn rewrite(part: Located<Expr>, title: &str, edits: impl IntoIterator<Item = Edit>) -> Option<Fix> {
    // A heredoc must end its line.
    if part.text().starts_with("<<") {
        return None;
    }

    let change = Change::rewrite_expression(part.file, part.node.span, edits).ok()?;
    Some(Fix::choice(title, change))
}
