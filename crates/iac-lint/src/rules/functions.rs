use super::expressions::{Exposure, walk};
use super::references::INVALID_REFERENCE;
use crate::{Context, Fix, Rule, Severity};
use iac_model::{Declaration, Kind, Located, plural};
use iac_syntax::{Call, Edit, ExprKind};

pub(super) const INVALID_CALL: Rule = Rule {
    code: "invalid-call",
    summary: "A function does not exist, or gets the wrong number of arguments",
    explanation: "\
The functions of both Terraform and OpenTofu are accepted. A provider's function needs that provider in
`required_providers`. It is a warning in a branch or loop that may not run, and is not reported inside `try` or `can`.",
};

pub(super) fn check(cx: &mut Context, declaration: Declaration) {
    if declaration.is_damaged() {
        return;
    }
    let default = declaration
        .expression("default")
        .filter(|_| declaration.kind() == Kind::Variable);
    walk(declaration, &mut |found, exposure, _| {
        let severity = Severity::error_if(exposure == Exposure::Certain);
        match &found.node.kind {
            _ if exposure == Exposure::Caught => {}
            ExprKind::Call(call)
                if default.is_some_and(|default| default.span.covers(found.node.span)) =>
            {
                cx.report(
                    &INVALID_CALL,
                    severity,
                    found.file.at(call.name.span),
                    "A default cannot call a function; compute it in a local value instead",
                );
            }
            ExprKind::Call(call) => check_call(cx, found.with(call), severity),
            ExprKind::Object(entries) if !found.file.is_json => {
                let is_static = |steps: &[iac_syntax::Step]| {
                    !steps.is_empty()
                        && steps
                            .iter()
                            .all(|step| step.name().is_some_and(|name| !name.is_empty()))
                };
                for (key, _) in entries
                    .iter()
                    .filter(|(key, _)| key.as_path().is_some_and(|(_, steps)| is_static(steps)))
                {
                    let text = &found.file.text()[key.span];
                    let choices = [
                        ("Use its value as the key", format!("({text})")),
                        ("Use this text as the key", format!("\"{text}\"")),
                    ];
                    cx.report(
                        &INVALID_REFERENCE,
                        severity,
                        found.file.at(key.span),
                        "A key with a dot needs parentheses if it is a reference, or quotes if it is text",
                    )
                    .fix(choices.map(|(title, new)| Fix::choice(title, found.file, [Edit::replace(key.span, new)])));
                }
            }
            _ => {}
        }
    });
}

fn check_call(cx: &mut Context, found: Located<Call>, severity: Severity) {
    let (call, location) = (found.node, || found.file.at(found.node.name.span));
    let name = call.name.text.as_str();
    if name.starts_with("provider::") {
        return;
    }
    let Some(function) = iac_schema::function(name) else {
        let (message, near) = match name {
            "list" => ("`list()` was removed; write `[a, b]`".to_owned(), None),
            "map" => ("`map()` was removed; write `{ a = b }`".to_owned(), None),
            _ => (
                format!("There is no function `{name}`"),
                cx.closest(
                    name,
                    iac_schema::functions()
                        .iter()
                        .map(|each| each.name.as_str()),
                ),
            ),
        };
        let severity = severity.min(Severity::error_if(cx.knows_the_language()));
        cx.report(&INVALID_CALL, severity, location(), message)
            .suggest(near, location());
        return;
    };
    let (wanted, given) = (function.parameters.len(), call.arguments.len());
    if !call.expands_last && (given < wanted || (given > wanted && function.variadic.is_none())) {
        let at_least = if function.variadic.is_some() {
            "at least "
        } else {
            ""
        };
        cx.report(
            &INVALID_CALL,
            severity,
            location(),
            format!(
                "`{name}` takes {at_least}{}, but gets {given}",
                plural(wanted, "argument")
            ),
        );
    }
}
