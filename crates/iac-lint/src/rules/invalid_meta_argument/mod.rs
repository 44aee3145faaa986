//! `invalid-meta-argument`: the arguments that are read before anything is evaluated.

mod constants;
mod lists;
mod source;

pub(super) use constants::fault_in_constraint;

use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_model::{Argument, Declaration, FileKind, Located, Section, Slot, SourceFile};
use iac_syntax::Expr;
use iac_value::Type;
use std::sync::Arc;

static RULE: Rule = Rule {
    code: "invalid-meta-argument",
    severity: Severity::Error,
    reach: Reach::Module,
    summary: "One of the language's own arguments is not written in the form that it needs",
    explanation: "\
These are read before anything is evaluated. `description`, `sensitive` and the like take a constant.
`depends_on` takes a list of whole blocks, and `replace_triggered_by` one of managed resources or their
attributes. `when`, `command` and the like take one of a few words.",
    wrong: r#"
resource "terraform_data" "first" {}

resource "terraform_data" "second" {
  depends_on = [terraform_data.first.id]
}
"#,
    right: r#"
resource "terraform_data" "first" {}

resource "terraform_data" "second" {
  depends_on = [terraform_data.first]
}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(
    RULE,
    Check::Argument(check_in_configuration),
    Check::AnyFile(check_test_file),
    Check::Module(source::check)
);

fn check_in_configuration<'a>(
    cx: &mut Context<'a>,
    owner: Declaration<'a>,
    file: &'a Arc<SourceFile>,
    argument: &Argument<'a, '_>,
) {
    if !argument.place.slot.keyword().is_empty() && !owner.is_damaged() {
        check_argument(cx, file, owner.section(), argument);
    }
}

fn check_test_file(cx: &mut Context, file: &Arc<SourceFile>) {
    if file.kind != FileKind::Test || !file.tree.errors.is_empty() {
        return;
    }

    // A test's providers may read its variables.
    for definition in file
        .definitions
        .iter()
        .filter(|block| block.section != Section::Provider)
    {
        definition
            .walk_arguments(&mut |argument| check_argument(cx, file, definition.section, argument));
    }
}

fn check_argument(cx: &mut Context, file: &Arc<SourceFile>, owner: Section, argument: &Argument) {
    let value = Located {
        file,
        node: &argument.attribute.value,
    };
    let slot = argument.place.slot;

    match slot {
        Slot::Description | Slot::Deprecated => constants::check(cx, value, slot, &Type::String),
        Slot::Sensitive
        | Slot::Ephemeral
        | Slot::Nullable
        | Slot::Const
        | Slot::CreateBeforeDestroy
        | Slot::IgnoreNestedDeprecations => constants::check(cx, value, slot, &Type::Bool),
        Slot::Destroy if owner == Section::Removed => {
            constants::check(cx, value, slot, &Type::Bool)
        }
        // Whether it may be computed depends on the engine.
        Slot::PreventDestroy if value.node.first_computed().is_none() => {
            constants::check(cx, value, slot, &Type::Bool);
        }
        Slot::Alias => constants::check_alias(cx, value),
        Slot::RequiredVersion => constants::check_constraint(cx, value, slot),
        Slot::Version
            if argument.place.within == Section::Provider || value.node.as_str().is_some() =>
        {
            constants::check_constraint(cx, value, slot);
        }
        Slot::When | Slot::OnFailure if argument.place.within == Section::Provisioner => {
            constants::check_word(cx, value, slot);
        }
        Slot::Command | Slot::Mode | Slot::OverrideDuring => constants::check_word(cx, value, slot),
        Slot::Iterator => constants::check_iterator(cx, value),
        Slot::DependsOn => lists::check_dependencies(cx, value),
        Slot::ReplaceTriggeredBy => lists::check_triggers(cx, value),
        Slot::Events => lists::check_events(cx, value),
        Slot::Actions => lists::check_actions(cx, value),
        Slot::ExpectFailures => lists::check_expected_failures(cx, value),
        _ => {}
    }
}

fn report<'c>(
    cx: &'c mut Context,
    value: Located<Expr>,
    message: impl AsRef<str>,
) -> &'c mut Diagnostic {
    cx.error(&RULE, value.location(), message)
}
