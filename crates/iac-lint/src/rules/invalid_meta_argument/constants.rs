//! Arguments that take a constant or a word.

use super::report;
use crate::context::Context;
use crate::describe::{listed, shortfall};
use crate::diagnostic::Fix;
use iac_edit::Change;
use iac_model::{Engine, Located, ModuleConstraint, NAME_RULE, Slot};
use iac_syntax::{Expr, is_identifier};
use iac_value::{Stop, Type, constant};

pub(super) fn check(cx: &mut Context, value: Located<Expr>, slot: Slot, ty: &Type) {
    let name = slot.keyword();

    if let Some(computed) = value.node.first_computed() {
        let message = format!("`{name}` must be a constant, without references or functions");
        report(cx, value.with(computed), message);
        return;
    }

    let known = constant(value.node);
    if let Err(Stop::Fault(fault)) = known.convert(ty) {
        report(cx, value, format!("`{name}` {}", shortfall(&fault, "this")));
    } else if slot == Slot::Description && known.is_null() {
        report(
            cx,
            value,
            "`description` cannot be null; leave it out instead",
        );
    } else if slot == Slot::Deprecated
        && cx.module.engine == Engine::Tofu
        && known.as_str() == Some("")
    {
        report(cx, value, "`deprecated` must say what to do instead");
    }
}

pub(super) fn check_alias(cx: &mut Context, value: Located<Expr>) {
    check(cx, value, Slot::Alias, &Type::String);

    if value
        .node
        .as_str()
        .is_some_and(|alias| !is_identifier(alias))
    {
        report(cx, value, NAME_RULE);
    }
}

pub(super) fn check_constraint(cx: &mut Context, value: Located<Expr>, slot: Slot) {
    check(cx, value, slot, &Type::String);

    if let Some(message) = value.node.as_str().and_then(fault_in_constraint) {
        report(cx, value, message);
    }
}

/// What is wrong with the text of a version constraint.
pub(crate) fn fault_in_constraint(text: &str) -> Option<&'static str> {
    if text.is_empty() || ModuleConstraint::parse(text).is_some() {
        return None;
    }

    Some("A version constraint is written as in `~> 1.2`, or `>= 1.2, < 2.0` with a comma")
}

pub(super) fn check_word(cx: &mut Context, value: Located<Expr>, slot: Slot) {
    let choices = slot.choices();
    let unquoted = value.node.or_unquoted();
    let word = unquoted.as_keyword().unwrap_or_default();

    // Provisioners still take their words in quotes, which has a finding of its own.
    let is_in_quotes = value.text().starts_with('"') && !value.file.is_json;
    let may_be_quoted = matches!(slot, Slot::When | Slot::OnFailure);
    if choices.contains(&word) && (may_be_quoted || !is_in_quotes) {
        return;
    }

    let listed = listed(choices, "or");
    let finding = report(
        cx,
        value,
        format!("`{}` must be the word {listed}", slot.keyword()),
    );

    if let Some(near) = iac_model::closest(word, choices.iter().copied())
        && !value.file.is_json
    {
        finding.suggest_change(
            near,
            Change::replace_expression(value.file, value.node.span, near),
        );
    }
}

pub(super) fn check_iterator(cx: &mut Context, value: Located<Expr>) {
    if value.node.as_keyword().is_some() || value.file.is_json {
        return;
    }

    let finding = report(
        cx,
        value,
        "`iterator` must be a single name, without quotes",
    );
    if let Some(name) = value.node.as_str().filter(|name| is_identifier(name)) {
        let change = Change::replace_expression(value.file, value.node.span, name);
        finding.fix(change.map(|change| Fix::safe("Remove the quotes", change)));
    }
}
