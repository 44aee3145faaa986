//! `invalid-function-argument`.

use super::case::{Case, Site};
use crate::describe::{failed_call, shortfall, steps};
use crate::diagnostic::Diagnostic;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use crate::rules::invalid_call;
use iac_syntax::{Call, Edit};
use iac_value::{Fault, Problem, Purpose, Type};

static RULE: Rule = Rule {
    code: "invalid-function-argument",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "A function cannot work with what it is given",
    explanation: "\
The type of each argument is checked even where its value is unknown. Where the values are known
the function is run, so a bad pattern, network or JSON text is found too.",
    wrong: r#"
output "subnet" {
  value = cidrsubnet("10.0.0.0/16", 2, 4)
}
"#,
    right: r#"
output "subnet" {
  value = cidrsubnet("10.0.0.0/16", 2, 3)
}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(RULE);

pub(super) fn finding(case: &Case, site: &Site, fault: &Fault) -> Diagnostic {
    // The same words as without evaluating, so that only the graver of the two is shown.
    if matches!(fault.problem, Problem::ArgumentCount)
        && fault.template.is_none()
        && let Some(call) = case.expression_at(case.refusal.span).as_call()
        && let Some(message) = invalid_call::wrong_count(call)
    {
        let location = case.file().at(call.name.span);
        return Diagnostic::new(&invalid_call::RULE, Severity::Error, location, message);
    }

    let message = match &fault.purpose {
        Some(Purpose::Argument {
            function,
            parameter,
        }) => {
            let given = if fault.path.is_empty() {
                site.name(site.span)
            } else {
                "it".to_owned()
            };
            format!(
                "`{parameter}{}` of `{function}` {}",
                steps(&fault.path),
                shortfall(fault, &given)
            )
        }
        Some(Purpose::Call(function)) => failed_call(function, fault),
        _ => format!("What `...` expands {}", shortfall(fault, "this value")),
    };

    let mut finding = case.finding(&RULE, message);
    add_fixes(&mut finding, case, fault);
    finding
}

fn add_fixes(finding: &mut Diagnostic, case: &Case, fault: &Fault) {
    let (Problem::Conversion { found, .. } | Problem::WrongKind { found, .. }) = &fault.problem
    else {
        return;
    };
    let span = case.refusal.span;
    let Some(call) = call_around(case) else {
        return;
    };

    let takes_many =
        iac_value::function(&call.name.text).is_some_and(|function| function.variadic.is_some());
    if matches!(found, Type::Set(_)) && call.name.text != "merge" {
        finding.fix(case.wrapped("Turn it into a list", "tolist", span));
    } else if found.is_sequence() && takes_many && call.arguments.len() == 1 && !call.expands_last {
        finding.fix(case.choice(
            "Pass its elements as the arguments",
            [Edit::insert(span.end, "...")],
        ));
    }
}

/// The call that has the part at fault as one of its arguments.
fn call_around<'a>(case: &Case<'a>) -> Option<&'a Call> {
    let mut around = None;
    case.written().walk(&mut |expr| {
        if let Some(call) = expr.as_call()
            && call
                .arguments
                .iter()
                .any(|argument| argument.span == case.refusal.span)
        {
            around = Some(call);
        }
    });
    around
}
