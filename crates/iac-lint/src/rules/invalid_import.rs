//! `invalid-import`.

use crate::context::Context;
use crate::presence::{Extent, Presence, presence, report_undeclared, suits};
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_model::{Declaration, Engine, Kind, Location, Repetition, Section, Slot, Target};

static RULE: Rule = Rule {
    code: "invalid-import",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "An `import` block does not lead to one instance of a managed resource",
    explanation: "\
The resource must be declared, unless the plan is run with `-generate-config-out`, and must have an
instance with that key. The block needs either `id` or `identity`.",
    wrong: r#"
resource "terraform_data" "node" {
  count = 1
}

import {
  to = terraform_data.node
  id = "a"
}
"#,
    right: r#"
resource "terraform_data" "node" {
  count = 1
}

import {
  to = terraform_data.node[0]
  id = "a"
}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(RULE, Check::Unit(check));

fn check(cx: &mut Context) {
    let module = cx.module;

    for import in module
        .unnamed(Section::Import)
        .filter(|import| !import.is_damaged())
    {
        if import.get(Slot::Id).is_some() == import.get(Slot::Identity).is_some() {
            cx.error(
                &RULE,
                import.location(),
                "An import needs either `id` or `identity`",
            );
        }
        check_target(cx, import);
    }

    if module.engine == Engine::Tofu {
        check_called_modules(cx);
    }
}

fn check_called_modules(cx: &mut Context) {
    let module = cx.module;

    for call in module.of_kind(Kind::Module) {
        if let Some(import) = cx
            .called_module(call)
            .and_then(|called| called.unnamed(Section::Import).next())
        {
            let message = "The module has an `import` block, which OpenTofu allows only in a root";
            cx.error(&RULE, call.location(), message)
                .see(import.location(), "The block");
        }
    }
}

fn check_target(cx: &mut Context, import: Declaration) {
    let Some(written) = import.get(Slot::To).map(|to| to.value()) else {
        return;
    };
    let location = written.location();

    let is_managed = |target: &Target| {
        target
            .resource
            .as_ref()
            .is_some_and(|it| it.address.kind == Kind::Resource)
    };
    let Some(target) = import.imported().filter(is_managed) else {
        cx.error(
            &RULE,
            location,
            "`to` must be the address of a managed resource, without quotes",
        );
        return;
    };

    // With a computed key only the blocks can be looked for, and `for_each` may be empty.
    let is_fixed = Target::from_fixed_expression(written.node).is_some();
    let severity = Severity::error_if(!import.is_repeated());

    match presence(
        cx,
        &target,
        if is_fixed {
            Extent::Instance
        } else {
            Extent::Blocks
        },
    ) {
        Presence::Undeclared(module, missing) => {
            let consequence = if target.modules.is_empty() {
                "only a plan with `-generate-config-out` can import it"
            } else {
                "there is nothing to import into"
            };
            report_undeclared(
                cx,
                (&RULE, severity),
                written,
                (module, &missing),
                consequence,
            );
        }
        Presence::NoInstance(block) => report_instance(cx, severity, location, &target, block),
        Presence::Present(resource) | Presence::Unknown(Some(resource)) => {
            check_against_resource(cx, import, &target, resource);
        }
        Presence::Unknown(None) => {}
    }
}

fn report_instance(
    cx: &mut Context,
    severity: Severity,
    location: Location,
    target: &Target,
    block: Declaration,
) {
    let address = block.address();
    let key = match block.kind() {
        Kind::Module => target
            .modules
            .iter()
            .find(|call| call.name == address.name)
            .and_then(|call| call.key.as_ref()),
        _ => target.resource_key(),
    };

    let message = match (block.repetition(), key) {
        (_, Some(key)) if suits(block, Some(key)) => format!("`{address}` has no instance `{key}`"),
        (Repetition::Count(_), _) => {
            format!("`{address}` has `count`, so it needs an index, as in `[0]`")
        }
        (Repetition::ForEach(_), _) => {
            format!("`{address}` has `for_each`, so it needs a key, as in `[\"a\"]`")
        }
        (_, Some(_)) => {
            format!("`{address}` has neither `count` nor `for_each`, so it takes no key")
        }
        (_, None) => format!("`{address}` is not enabled"),
    };
    cx.report(&RULE, severity, location, message)
        .see(block.location(), "It is declared here");
}

fn check_against_resource(
    cx: &mut Context,
    import: Declaration,
    target: &Target,
    resource: Declaration,
) {
    if let Some(provider) = import.get(Slot::Provider) {
        let location = provider.value().location();

        if !target.modules.is_empty() {
            cx.error(
                &RULE,
                location,
                "A resource in a module gets its provider from the module's call",
            );
        } else if import.provider() != resource.provider() {
            let message = "The resource has another provider; set `provider` there";
            cx.error(&RULE, location, message)
                .see(resource.location(), "The resource");
        }
    }

    for reference in import.references() {
        let is_own = reference.node.target == *resource.address() && target.modules.is_empty();
        if is_own && reference.node.place.slot == Slot::Id && !resource.is_repeated() {
            cx.error(
                &RULE,
                reference.location(),
                "The ID cannot come from the resource that is imported",
            );
        }
    }
}
