//! `duplicate-key`.

use super::case::Case;
use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_model::{Argument, Guards, SourceFile};
use iac_syntax::{Edit, Expr, ExprKind};
use iac_value::Value;
use rustc_hash::FxHashMap;
use std::sync::Arc;

static RULE: Rule = Rule {
    code: "duplicate-key",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "An object gets the same key twice",
    explanation: "\
A `for` expression fails on it, unless `...` groups the values. In an object that is written out,
the last value wins in silence, which is a warning.",
    wrong: r#"
output "owners" {
  value = { for name in ["ann", "ali"] : substr(name, 0, 1) => name }
}
"#,
    right: r#"
output "owners" {
  value = { for name in ["ann", "ali"] : substr(name, 0, 1) => name... }
}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(
    RULE,
    Check::WrittenArgument(check_argument),
    Check::AnyFile(check_variable_file)
);

const MAX_KEY_LENGTH: usize = 60;

pub(super) fn in_loop(case: &Case, key: &Value) -> Diagnostic {
    let message = format!("Two elements give the key {}", key.render(MAX_KEY_LENGTH));
    let mut finding = case.finding(&RULE, message);

    case.written().walk(&mut |expr| {
        if let ExprKind::For(clause) = &expr.kind
            && clause
                .key
                .as_ref()
                .is_some_and(|key| key.span == case.refusal.span)
        {
            let edit = Edit::insert(clause.value.span.end, " ...");
            finding.fix(case.choice("Group the values of each key in a list", [edit]));
        }
    });
    finding
}

fn check_argument<'a>(
    cx: &mut Context<'a>,
    file: &'a Arc<SourceFile>,
    argument: &Argument<'a, '_>,
) {
    // In JSON, a repeated key may be a repeated block.
    if file.is_json {
        return;
    }

    argument.walk_values(&mut |expr, guards, _| {
        if !guards.contains(Guards::DOUBTFUL) {
            check_object(cx, file, expr);
        }
    });
}

fn check_variable_file(cx: &mut Context, file: &Arc<SourceFile>) {
    if file.kind != iac_model::FileKind::Variables || file.is_json || !file.tree.errors.is_empty() {
        return;
    }

    for assignment in file.tree.body.attributes() {
        assignment
            .value
            .walk(&mut |expr| check_object(cx, file, expr));
    }
}

fn check_object(cx: &mut Context, file: &SourceFile, expr: &Expr) {
    let Some(entries @ [_, _, ..]) = expr.as_object() else {
        return;
    };

    let mut earlier: FxHashMap<&str, &(Expr, Expr)> = FxHashMap::default();
    for entry in entries {
        let (key, value) = entry;
        let Some((first, lost)) = key.as_str().and_then(|name| earlier.insert(name, entry)) else {
            continue;
        };

        let text = file.text();
        let (severity, message) = if text[lost.span] == text[value.span] {
            (Severity::Hint, "This key is already set, to the same value")
        } else {
            (
                Severity::Warning,
                "This key is already set, and the earlier value is lost",
            )
        };
        cx.report(&RULE, severity, file.at(key.span), message)
            .see(file.at(first.span), "The earlier one");
    }
}
