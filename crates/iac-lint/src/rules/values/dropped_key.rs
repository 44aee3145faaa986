//! `dropped-key`.

use crate::describe::steps;
use crate::diagnostic::Diagnostic;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_edit::Change;
use iac_model::Located;
use iac_sema::DroppedKey;
use iac_syntax::{Edit, Expr};

static RULE: Rule = Rule {
    code: "dropped-key",
    severity: Severity::Warning,
    reach: Reach::Unit,
    summary: "A key is dropped, as the variable's type has no such attribute",
    explanation: "\
Terraform leaves it out in silence. It is a warning if the key looks like an attribute that is not
given, which then takes its default, and otherwise a hint.",
    wrong: r#"
#- main.tf
variable "disk" {
  type = object({ size = number, encrypted = optional(bool, false) })
}
#- terraform.tfvars
disk = { size = 10, encypted = true }
"#,
    right: r#"
#- main.tf
variable "disk" {
  type = object({ size = number, encrypted = optional(bool, false) })
}
#- terraform.tfvars
disk = { size = 10, encrypted = true }
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(RULE);

/// For a key in `value`, which is given for the variable `name`.
pub(crate) fn finding(value: Located<Expr>, name: &str, key: &DroppedKey) -> Option<Diagnostic> {
    let written = key.written_span(value.node);

    // An object that is made for something else often has more than is needed.
    if key.meant.is_none() && written.is_none() {
        return None;
    }

    let severity = if key.meant.is_some() {
        Severity::Warning
    } else {
        Severity::Hint
    };
    let location = value.file.at(written.unwrap_or(value.node.span));
    let message = format!(
        "`{name}{}` has no attribute `{}`, so that is dropped",
        steps(&key.path),
        key.name
    );
    let mut finding = Diagnostic::new(&RULE, severity, location, message);

    match (&key.meant, written) {
        (Some(meant), Some(span)) => {
            let respelt = value.file.text()[span].replacen(key.name.as_str(), meant, 1);
            let change = Change::rewrite_expression(
                value.file,
                value.node.span,
                [Edit::replace(span, respelt)],
            );
            finding.suggest_change(meant, change);
        }
        (Some(meant), None) => finding.message += &format!("; did you mean `{meant}`?"),
        (None, _) => {}
    }
    Some(finding)
}
