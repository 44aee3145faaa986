//! What is allowed on its own, but not together or not in that kind of file.

use super::{RULE, dynamic};
use crate::context::Context;
use crate::rule::Severity;
use iac_model::vocabulary::{BACKENDS, RETIRED_BACKENDS};
use iac_model::{
    BodyItem, Declaration, Engine, Kind, Nested, Section, Slot, SourceFile, check_variable_name,
};
use std::sync::Arc;

/// Checks what can be judged only with the overrides applied.
pub(super) fn check_merged(cx: &mut Context, declaration: Declaration) {
    if declaration.is_damaged() {
        return;
    }

    match declaration.kind() {
        Kind::Variable => check_variable(cx, declaration),
        Kind::Check if !declaration.has_section(Section::Assert) => {
            cx.error(
                &RULE,
                declaration.location(),
                "A check needs at least one `assert` block",
            );
        }
        Kind::Module => check_enabled(cx, declaration),
        Kind::Provider => dynamic::check(
            cx,
            declaration.items(),
            Severity::error_if(declaration.is_evaluated()),
        ),
        kind if kind.is_resource() => check_resource(cx, declaration),
        _ => {}
    }

    for backend in declaration.sections(Section::Backend) {
        check_backend(cx, backend);
    }
}

fn check_variable(cx: &mut Context, variable: Declaration) {
    if let Err(reserved) = check_variable_name(variable.name()) {
        cx.error(&RULE, variable.location(), reserved.to_string());
    } else if variable.name() == Slot::IgnoreNestedDeprecations.keyword()
        && cx.module.engine == Engine::Terraform
    {
        let message = "Since Terraform 1.15 this name has a meaning of its own in a module call";
        cx.warning(&RULE, variable.location(), message);
    }

    for slot in [Slot::Sensitive, Slot::Ephemeral] {
        if variable.flag(Slot::Const) == Some(true)
            && variable.flag(slot) == Some(true)
            && let Some(flag) = variable.get(slot)
        {
            let message = format!("A variable cannot be both `const` and `{}`", slot.keyword());
            cx.error(&RULE, flag.name_location(), message);
        }
    }
}

fn check_resource(cx: &mut Context, resource: Declaration) {
    check_enabled(cx, resource);
    dynamic::check(cx, resource.items(), Severity::Error);

    let is_scoped = resource.enclosing_check().is_some();
    for item in resource.base().nested().items() {
        let name = item.node.name();

        if item.nested().is_some() && name.text == Section::Locals.keyword() {
            cx.error(
                &RULE,
                item.file.at(name.span),
                "`locals` belongs at the top of a file",
            );
        } else if is_scoped && item.repeats_or_has_lifecycle() {
            let message = format!("A data source in a check cannot have `{}`", name.text);
            cx.error(&RULE, item.file.at(name.span), message);
        }
    }
}

fn check_enabled(cx: &mut Context, block: Declaration) {
    if block.is_repeated()
        && let Some(flag) = block.get(Slot::Enabled)
    {
        cx.error(
            &RULE,
            flag.name_location(),
            "`enabled` cannot go with `count` or `for_each`",
        );
    }
}

fn check_backend(cx: &mut Context, backend: Nested) {
    let Some(label) = backend.block.labels.first() else {
        return;
    };
    let (name, location) = (label.text.as_str(), backend.file.at(label.span));

    if RETIRED_BACKENDS.contains(&name) {
        cx.warning(
            &RULE,
            location,
            format!("No release since 1.3 has the backend `{name}`"),
        );
    } else if !BACKENDS.contains(&name) {
        let severity = Severity::error_if(cx.knows_the_language());
        let near = iac_model::closest(name, BACKENDS);
        cx.report(
            &RULE,
            severity,
            location.clone(),
            format!("There is no backend `{name}`"),
        )
        .suggest(near, location);
    }
}

/// Whether a module is a root, only its callers can tell.
pub(super) fn check_root_outputs(cx: &mut Context) {
    let module = cx.module;

    for output in module
        .of_kind(Kind::Output)
        .filter(|output| !output.is_damaged())
    {
        let is_ephemeral = output.flag(Slot::Ephemeral) == Some(true);
        let is_deprecated =
            output.get(Slot::Deprecated).is_some() && module.engine == Engine::Terraform;
        let slot = if is_ephemeral {
            Slot::Ephemeral
        } else {
            Slot::Deprecated
        };

        if (is_ephemeral || is_deprecated)
            && !cx.workspace.is_library(module)
            && let Some(flag) = output.get(slot)
        {
            // A module that deprecates an output has callers somewhere.
            let severity = Severity::error_if(is_ephemeral || module.backend().is_some());
            let message = format!(
                "Only the output of a called module can be `{}`",
                slot.keyword()
            );
            cx.report(&RULE, severity, flag.name_location(), message)
                .assumes_root = true;
        }
    }
}

pub(super) fn check_override_file(cx: &mut Context, file: &Arc<SourceFile>) {
    if !file.is_override || !file.tree.gaps.is_empty() {
        return;
    }

    for block in BodyItem::of_file(file).filter_map(BodyItem::nested) {
        check_overriding(cx, block);
    }
}

fn check_overriding(cx: &mut Context, block: Nested) {
    let is_refused = match block.section {
        Section::Moved | Section::Import | Section::Check => true,
        Section::Removed => cx.module.engine == Engine::Tofu,
        section => section.is_condition(),
    };
    if is_refused {
        let message = format!(
            "An override file cannot have a `{}` block",
            block.block.kind.text
        );
        cx.error(&RULE, block.file.at(block.block.kind.span), message);
        return;
    }

    if let Some(list) = block.get(Slot::DependsOn)
        && list
            .node
            .value
            .as_tuple()
            .is_some_and(|entries| !entries.is_empty())
    {
        cx.error(
            &RULE,
            list.name_location(),
            "An override cannot set `depends_on`",
        );
    }

    for inner in block.items().filter_map(BodyItem::nested) {
        check_overriding(cx, inner);
    }
}
