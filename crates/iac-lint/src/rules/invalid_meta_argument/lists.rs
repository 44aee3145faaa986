//! Arguments that take a list of addresses or of words, written out.

use super::{RULE, report};
use crate::context::Context;
use crate::diagnostic::Fix;
use iac_edit::Change;
use iac_model::vocabulary::{ACTION_EVENTS, NEWER_ACTION_EVENTS};
use iac_model::{Address, Builtin, Dialect, Kind, Located, Slot};
use iac_syntax::{Edit, Expr, Span, Step, StepKind};

/// The entries of a list, after reporting a value that is not one.
fn entries<'a>(cx: &mut Context, value: Located<'a, Expr>, slot: Slot) -> &'a [Expr] {
    if let Some(entries) = value.node.as_tuple() {
        return entries;
    }

    let message = format!(
        "`{}` must be a list that is written out, in brackets",
        slot.keyword()
    );
    let finding = report(cx, value, message);

    if value.node.as_path().is_some() && !value.file.is_json {
        let span = value.node.span;
        let edits = [Edit::insert(span.start, "["), Edit::insert(span.end, "]")];
        let change = Change::rewrite_expression(value.file, span, edits);
        finding.fix(change.map(|change| Fix::choice("Put it in brackets", change)));
    }
    &[]
}

/// What a path names, and the steps after that.
fn split(expr: &Expr, dialect: Dialect) -> Option<(Address, &[Step])> {
    let (root, steps) = expr.as_path()?;
    let start = Address::of_path(&root.text, steps, dialect);

    Some((start.address, &steps[start.steps_used..]))
}

pub(super) fn check_dependencies(cx: &mut Context, value: Located<Expr>) {
    for entry in entries(cx, value, Slot::DependsOn) {
        // `legacy-quotes` explains this one.
        if entry
            .sole_interpolation()
            .is_some_and(|inner| inner.as_path().is_some())
        {
            continue;
        }

        let unquoted = entry.or_unquoted();
        let Some((address, steps)) = split(&unquoted, Dialect::Configuration) else {
            report(
                cx,
                value.with(entry),
                "An entry of `depends_on` must be a plain reference",
            );
            continue;
        };

        let extra = extra_steps(address.kind, steps);
        if address.kind == Kind::Action {
            report(cx, value.with(entry), "Nothing can depend on an action");
        } else if address.kind != Kind::Malformed && !extra.is_empty() {
            report_extra_steps(cx, value.with(entry), &address, extra);
        }
    }
}

/// The steps that `depends_on` does not allow: all but a literal key, and a module's output.
fn extra_steps(kind: Kind, mut steps: &[Step]) -> &[Step] {
    if kind.is_targetable() && steps.first().is_some_and(Step::is_literal_index) {
        steps = &steps[1..];
    }
    if kind == Kind::Module && steps.first().is_some_and(|step| step.name().is_some()) {
        steps = &steps[1..];
    }
    steps
}

fn report_extra_steps(cx: &mut Context, entry: Located<Expr>, address: &Address, extra: &[Step]) {
    let message = match extra[0].name() {
        Some(_) => {
            format!("`depends_on` takes the whole of `{address}`, not one of its attributes")
        }
        None => {
            format!("`depends_on` takes `{address}` as a whole, or with a key that is written out")
        }
    };
    let finding = report(cx, entry, message);

    if entry.node.as_path().is_some() && !entry.file.is_json {
        let kept = entry.file.text()[..extra[0].span.start as usize].trim_end_matches('.');
        let edit = Edit::replace(Span::new(kept.len(), entry.node.span.end as usize), "");
        let change = Change::rewrite_expression(entry.file, entry.node.span, [edit]);
        finding.fix(change.map(|change| Fix::choice("Depend on the whole of it", change)));
    }
}

pub(super) fn check_triggers(cx: &mut Context, value: Located<Expr>) {
    for entry in entries(cx, value, Slot::ReplaceTriggeredBy) {
        let unquoted = entry.or_unquoted();
        let written = if value.file.is_json { &unquoted } else { entry };
        let Some((address, steps)) = split(written.unwrapped(), Dialect::Configuration) else {
            let message =
                "An entry of `replace_triggered_by` must be a plain reference to a resource";
            report(cx, value.with(entry), message);
            continue;
        };

        if !matches!(address.kind, Kind::Resource | Kind::Malformed) {
            let message = format!(
                "Only a managed resource can trigger a replacement; \
                 put `{address}` in the `input` of a `terraform_data`, and name that"
            );
            report(cx, value.with(entry), message);
        } else if !steps.iter().all(is_trigger_step) {
            let message =
                "Here a key is a literal, `count.index` or `each.key`, and `[*]` is not allowed";
            report(cx, value.with(entry), message);
        }
    }
}

fn is_trigger_step(step: &Step) -> bool {
    let StepKind::Index(key) = &step.kind else {
        return !step.is_splat();
    };

    let read =
        split(key.unwrapped(), Dialect::Configuration).and_then(|(address, _)| address.builtin());
    key.first_computed().is_none() || matches!(read, Some(Builtin::CountIndex | Builtin::EachKey))
}

pub(super) fn check_events(cx: &mut Context, value: Located<Expr>) {
    let mut seen = Vec::new();
    for entry in entries(cx, value, Slot::Events) {
        let event = entry
            .or_unquoted()
            .as_keyword()
            .unwrap_or_default()
            .to_owned();

        if seen.contains(&event) {
            report(cx, value.with(entry), "This event is already listed");
        } else if ![&ACTION_EVENTS[..], &NEWER_ACTION_EVENTS]
            .concat()
            .contains(&event.as_str())
        {
            let message = format!("An event is one of `{}`", ACTION_EVENTS.join("`, `"));
            let severity = crate::rule::Severity::error_if(cx.knows_the_language());
            cx.report(&RULE, severity, value.with(entry).location(), message);
        }
        seen.push(event);
    }
}

pub(super) fn check_actions(cx: &mut Context, value: Located<Expr>) {
    if value.node.as_tuple().is_some_and(<[Expr]>::is_empty) {
        report(cx, value, "`actions` must name at least one action");
    }

    for entry in entries(cx, value, Slot::Actions) {
        if split(entry, Dialect::Configuration)
            .is_some_and(|(address, _)| address.kind != Kind::Action)
        {
            report(
                cx,
                value.with(entry),
                "An entry of `actions` is written `action.TYPE.NAME`",
            );
        }
    }
}

pub(super) fn check_expected_failures(cx: &mut Context, value: Located<Expr>) {
    for entry in entries(cx, value, Slot::ExpectFailures) {
        if let Some((address, _)) = split(entry, Dialect::Test)
            && matches!(
                address.kind,
                Kind::Local | Kind::Module | Kind::Builtin | Kind::Run
            )
        {
            let message =
                "Only a variable, an output, a resource or a check has conditions that can fail";
            report(cx, value.with(entry), message);
        }
    }
}
