//! `invalid-condition`.

use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_model::{Argument, Definition, FileKind, Kind, Section, Slot, SourceFile};
use std::sync::Arc;

static RULE: Rule = Rule {
    code: "invalid-condition",
    severity: Severity::Error,
    reach: Reach::Module,
    summary: "A condition reads nothing, or a validation does not read its variable",
    explanation: "Both engines refuse such a condition, as it could not test anything.",
    wrong: r#"
variable "size" {
  validation {
    condition     = true
    error_message = "The size must be above zero."
  }
}
"#,
    right: r#"
variable "size" {
  validation {
    condition     = var.size > 0
    error_message = "The size must be above zero."
  }
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(
    RULE,
    Check::File(check_configuration),
    Check::Module(check_variables),
    Check::AnyFile(check_test_file)
);

fn check_test_file(cx: &mut Context, file: &Arc<SourceFile>) {
    if file.kind == FileKind::Test {
        for definition in &file.definitions {
            check_definition(cx, file, definition);
        }
    }
}

fn check_configuration(cx: &mut Context, file: &Arc<SourceFile>) {
    for definition in &file.definitions {
        if definition.section != Section::Variable {
            check_definition(cx, file, definition);
        }
    }
}

/// Whether a name in a validation is a slip depends on the other files.
fn check_variables(cx: &mut Context) {
    for file in &cx.module.files {
        for definition in &file.definitions {
            if definition.section == Section::Variable {
                check_definition(cx, file, definition);
            }
        }
    }
}

fn check_definition(cx: &mut Context, file: &SourceFile, definition: &Definition) {
    let holds_blocks =
        definition.section != Section::Locals && definition.body().blocks().next().is_some();
    let mut errors = file.tree.errors.iter();
    if !holds_blocks || errors.any(|error| error.span.meets(definition.span())) {
        return;
    }

    definition.walk_arguments(&mut |argument| {
        if argument.place.slot == Slot::Condition && argument.place.within.is_condition() {
            check_condition(cx, file, definition, argument);
        }
    });
}

fn check_condition(cx: &mut Context, file: &SourceFile, owner: &Definition, argument: &Argument) {
    let span = argument.attribute.value.span;
    let references = owner.references.iter();
    let mut read =
        references.filter(|reference| reference.is_dependency() && span.covers(reference.span));

    if argument.place.within == Section::Validation {
        // A slip in the name has a finding of its own.
        let is_slip = |target: &iac_model::Address| {
            let is_declared = file.kind != FileKind::Test && cx.module.get(target).is_some();
            !is_declared
                && iac_model::closest(&target.name, [owner.address.name.as_str()]).is_some()
        };
        let may_be_own = |target: &iac_model::Address| {
            *target == owner.address || target.kind == Kind::Malformed || is_slip(target)
        };

        if !read.any(|reference| may_be_own(&reference.target)) {
            let message = format!("The condition must read `{}`", owner.address);
            cx.error(&RULE, file.at(span), message);
        }
    } else if read.next().is_none() {
        cx.error(
            &RULE,
            file.at(span),
            "A condition must read something in the configuration",
        );
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check_only;
    use expect_test::expect;

    #[test]
    fn a_similar_name_is_a_slip_only_if_it_is_not_declared() {
        check_only(
            "invalid-condition",
            r#"
#- main.tf
variable "regions" {
  validation {
    condition     = var.region != ""
    error_message = "It is empty."
  }
  validation {
    condition     = var.regoins != ""
    error_message = "It is empty."
  }
}
#- other.tf
variable "region" {}
"#,
            expect![[r#"
                error[invalid-condition] main.tf:3:21 `var.region != ""`
                  The condition must read `var.regions`
            "#]],
        );
    }
}
