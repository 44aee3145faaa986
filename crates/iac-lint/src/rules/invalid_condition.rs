//! `invalid-condition`.

use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_model::{Argument, Definition, FileKind, Kind, Section, Slot, SourceFile};
use std::sync::Arc;

static RULE: Rule = Rule {
    code: "invalid-condition",
    severity: Severity::Error,
    reach: Reach::File,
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
    Check::File(check_file),
    Check::AnyFile(check_test_file)
);

fn check_test_file(cx: &mut Context, file: &Arc<SourceFile>) {
    if file.kind == FileKind::Test {
        check_file(cx, file);
    }
}

fn check_file(cx: &mut Context, file: &Arc<SourceFile>) {
    for definition in &file.definitions {
        let is_damaged = file
            .tree
            .errors
            .iter()
            .any(|error| error.span.meets(definition.span()));
        let holds_blocks =
            definition.section != Section::Locals && definition.body().blocks().next().is_some();
        if is_damaged || !holds_blocks {
            continue;
        }

        definition.walk_arguments(&mut |argument| {
            if argument.place.slot == Slot::Condition && argument.place.within.is_condition() {
                check_condition(cx, file, definition, argument);
            }
        });
    }
}

fn check_condition(cx: &mut Context, file: &SourceFile, owner: &Definition, argument: &Argument) {
    let span = argument.attribute.value.span;
    let references = owner.references.iter();
    let mut read =
        references.filter(|reference| reference.is_dependency() && span.covers(reference.span));

    if argument.place.within == Section::Validation {
        // A slip in the name has a finding of its own.
        let may_be_own = |target: &iac_model::Address| {
            *target == owner.address
                || target.kind == Kind::Malformed
                || iac_model::closest(&target.name, [owner.address.name.as_str()]).is_some()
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
