//! `unknown-attribute`.

use super::case::{Case, Site};
use crate::context::Context;
use crate::describe::{a_type, few_names, sentence};
use crate::diagnostic::Diagnostic;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_model::Declaration;
use iac_syntax::{Edit, Span};
use iac_value::{Type, Value};
use smol_str::SmolStr;

static RULE: Rule = Rule {
    code: "unknown-attribute",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "An attribute is read from a value that does not have it",
    explanation: "\
Types flow through variables, locals, resources, module outputs and loops. `try` and `can` hide
the mistake, unless the attribute is one that a resource's schema lacks.",
    wrong: r#"
variable "subnets" {
  type = list(object({ id = string }))
}

output "first" {
  value = var.subnets.id
}
"#,
    right: r#"
variable "subnets" {
  type = list(object({ id = string }))
}

output "first" {
  value = var.subnets[0].id
}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(RULE);

/// For `.name` after the text at `subject`, which gave `value`.
pub(super) fn finding(
    cx: &mut Context,
    case: &Case,
    site: &Site,
    subject: Span,
    value: &Value,
) -> Diagnostic {
    let name = site.text(site.span).trim_start_matches('.');
    let holder = sentence(&site.name(subject));
    let ty = value.ty();

    if ty.is_sequence() {
        return of_sequence(
            case,
            format!("{holder} is {}", a_type(&ty)),
            name,
            subject,
            &ty,
        );
    }
    if ty.is_primitive() {
        let message = format!(
            "{holder} is {}, so it has no attribute `{name}`",
            a_type(&ty)
        );
        return case.finding(&RULE, message);
    }

    let names = names_in(value);
    let names: Vec<&str> = names.iter().map(SmolStr::as_str).collect();

    // Terraform 0.11 had the outputs of another state as its attributes.
    let source = case.declaration_behind(subject);
    let is_remote_state = source.is_some_and(Declaration::is_remote_state)
        && ty.is_of_schema()
        && ty.attribute("outputs").is_some();
    if is_remote_state && iac_model::closest(name, names.iter().copied()).is_none() {
        let mut finding = case.finding(
            &RULE,
            format!("{holder} has `{name}` among its `outputs`, if at all"),
        );
        let fix = case.choice(
            "Read it from `outputs`",
            [Edit::insert(subject.end, ".outputs")],
        );
        finding.fix(fix.map(|fix| fix.safe_if(true)));
        return finding;
    }

    let near = cx.closest(name, names.iter().copied());

    let noun = if matches!(ty, Type::Map(_)) {
        "key"
    } else {
        "attribute"
    };
    let mut message = format!("{holder} has no {noun} `{name}`");
    if let (None, Some(names)) = (near, few_names(&names)) {
        message += &format!(", only {names}");
    }

    let mut finding = case.finding(&RULE, message);
    let location = finding.location.clone();
    finding.suggest(near, location);
    finding
}

fn of_sequence(case: &Case, start: String, name: &str, subject: Span, ty: &Type) -> Diagnostic {
    let message = format!("{start}, so pick an element before reading `{name}`");
    let mut finding = case.finding(&RULE, message);

    // The fixes would only lead to the next error.
    let lacks_it = ty.element().is_some_and(|element| {
        element.is_primitive()
            || element
                .members()
                .is_some_and(|members| !members.contains_key(name))
    });
    if lacks_it {
        return finding;
    }

    if matches!(ty, Type::Set(_)) {
        finding.fix(case.wrapped("Read it from the only element", "one", subject));
    } else {
        finding.fix(case.choice(
            "Read it from the first element",
            [Edit::insert(subject.end, "[0]")],
        ));
    }
    finding.fix(case.choice(
        "Read it from every element",
        [Edit::insert(subject.end, "[*]")],
    ));
    finding
}

/// The attributes or keys of a value. Those of a sensitive one are part of the secret.
pub(super) fn names_in(value: &Value) -> Vec<SmolStr> {
    if value.is_sensitive() && !value.is_unknown() {
        return Vec::new();
    }

    match value.entries() {
        Ok(entries) => entries.keys().cloned().collect(),
        Err(_) => value
            .ty()
            .members()
            .into_iter()
            .flat_map(|members| members.keys().cloned())
            .collect(),
    }
}
