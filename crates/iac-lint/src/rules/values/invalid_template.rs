//! `invalid-template`.

use super::case::Case;
use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_model::{Location, Source};
use iac_syntax::Edit;
use iac_value::{Fault, Problem};
use smol_str::SmolStr;
use std::sync::Arc;

pub(super) static RULE: Rule = Rule {
    code: "invalid-template",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "A template does not parse, or reads a variable that it is not given",
    explanation: "\
A template needs every variable that it names, even in a branch that is not taken. For a literal
`${`, as in a shell script, write `$${`. The finding is shown at the call and in the template, as
is any other mistake in a template's expressions.",
    wrong: r#"
#- main.tf
output "greeting" {
  value = templatefile("${path.module}/greeting.tftpl", { who = "you" })
}
#- greeting.tftpl
Hello, ${name}!
"#,
    right: r#"
#- main.tf
output "greeting" {
  value = templatefile("${path.module}/greeting.tftpl", { name = "you" })
}
#- greeting.tftpl
Hello, ${name}!
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(RULE);

pub(super) fn finding(cx: &mut Context, case: &Case, fault: &Fault) -> Option<Diagnostic> {
    let message = match &fault.problem {
        Problem::MissingVariable(name, given) => {
            return Some(missing_variable(cx, case, name, given));
        }
        Problem::UnknownFunction(name) if cx.knows_the_language() => {
            format!("The template calls `{name}`, but there is no such function")
        }
        Problem::TemplateSyntax(error) => format!("The template does not parse: {error}"),
        _ => return None,
    };

    Some(case.finding(&RULE, message))
}

fn missing_variable(cx: &mut Context, case: &Case, name: &str, given: &[SmolStr]) -> Diagnostic {
    let mut finding = case.finding(
        &RULE,
        format!("The template reads `{name}`, which it is not given"),
    );

    let Some(near) = cx.closest(name, given.iter().map(SmolStr::as_str)) else {
        return finding;
    };
    finding.message += &format!("; it is given `{near}`");

    let entries = case
        .expression_at(case.refusal.span)
        .as_object()
        .unwrap_or_default();
    if let Some((key, _)) = entries.iter().find(|(key, _)| key.as_str() == Some(near)) {
        finding.fix(case.choice(
            &format!("Change `{near}` to `{name}`"),
            [Edit::replace(key.span, name)],
        ));
    }
    finding
}

/// The place of a fault in a template file.
pub(super) fn place(case: &Case, fault: &Fault) -> Option<Location> {
    let place = fault.template.as_ref()?;
    let path = case.values.path(place.path.as_ref()?)?;
    let text = String::from_utf8(case.values.unit.files().read(&path).ok()?).ok()?;

    // It may have been saved again since it was evaluated.
    text.get(place.span.range())?;
    Some(Location {
        source: Arc::new(Source::new(path, text.into())),
        span: place.span,
    })
}
