//! What a module call must and may pass in `providers`.

use super::RULE;
use crate::context::Context;
use crate::rules::undeclared_reference;
use iac_model::{Address, Declaration, Kind, Module, Repetition, Role, Slot};
use iac_sema::ScopeId;

pub(super) fn check(cx: &mut Context) {
    let module = cx.module;

    for call in module.of_kind(Kind::Module) {
        let Some(called) = cx.called_module(call).filter(|called| !called.is_damaged()) else {
            continue;
        };

        check_repetition(cx, call);
        if call
            .expression(Slot::Providers)
            .is_none_or(|map| map.as_object().is_some())
        {
            check_passed(cx, call, called);
            check_aliases(cx, call, called);
        }
    }
}

/// An empty block only stands for a configuration that is passed in.
fn is_configured(provider: &Declaration) -> bool {
    provider.provider_items().next().is_some()
}

fn short_name(provider: &Address) -> String {
    if provider.name.is_empty() {
        return provider.ty.to_string();
    }
    format!("{}.{}", provider.ty, provider.name)
}

fn check_repetition(cx: &mut Context, call: Declaration) {
    let argument = match call.repetition() {
        Repetition::Count(argument)
        | Repetition::ForEach(argument)
        | Repetition::Enabled(argument) => Some(argument),
        Repetition::Single => call.get(Slot::DependsOn).filter(|list| {
            list.node
                .value
                .as_tuple()
                .is_some_and(|entries| !entries.is_empty())
        }),
    };
    let tree = cx.tree;
    let (Some(argument), Some(child)) = (argument, tree.child(ScopeId::ROOT, call.id)) else {
        return;
    };

    let scopes = std::iter::once(child).chain(tree.descendants(child));
    let mut providers = scopes
        .filter_map(|scope| tree.module(scope))
        .flat_map(|inner| inner.of_kind(Kind::Provider));
    if let Some(provider) = providers.find(is_configured) {
        let message = format!(
            "The module configures a provider itself, so its call cannot have `{}`",
            argument.node.name.text
        );
        cx.error(&RULE, argument.name_location(), message)
            .see(provider.location(), "The provider");
    }
}

fn check_passed(cx: &mut Context, call: Declaration, called: &Module) {
    let Some(map) = call.get(Slot::Providers).map(|map| map.value()) else {
        return;
    };

    for (key, passed) in map.node.as_object().unwrap_or_default() {
        let (Some(inner), Some(outer)) = (Address::of_provider(key), Address::of_provider(passed))
        else {
            continue;
        };

        if let Some(own) = called.get(&inner).filter(is_configured) {
            let message = format!(
                "The module configures `{}` itself, so it cannot be given one",
                short_name(&inner)
            );
            cx.error(&RULE, map.with(key).location(), message)
                .see(own.location(), "The provider");
            continue;
        }

        let (wanted, given) = (
            called.provider_source(&inner.ty),
            cx.module.provider_source(&outer.ty),
        );
        if wanted != given && !cx.module.is_damaged() {
            let message = format!(
                "In the module `{}` is `{wanted}`, but this is `{given}`",
                inner.ty
            );
            cx.error(&RULE, map.with(passed).location(), message);
        }
    }
}

fn check_aliases(cx: &mut Context, call: Declaration, called: &Module) {
    let is_missing =
        |alias: &Address| called.get(alias).is_none() && call.passed_provider(alias).is_none();

    let mut required: Vec<_> = called.required_providers().collect();
    required.sort_by_key(|(name, _)| *name);
    for (_, requirement) in required {
        for alias in requirement
            .aliases
            .iter()
            .filter(|alias| !alias.name.is_empty() && is_missing(alias))
        {
            let message = format!(
                "The module needs `{}`, so pass it in `providers`",
                short_name(alias)
            );
            cx.error(&RULE, call.location(), message)
                .see(requirement.location.clone(), "The requirement");
        }
    }

    if cx.workspace.is_installed(&called.folder) {
        return;
    }

    // On its own, the module's check can only say that some caller may pass it.
    for reference in called.declarations().flat_map(Declaration::references) {
        let alias = &reference.node.target;
        if reference.node.role != Role::Provider
            || !undeclared_reference::lacks_alias(called, alias)
            || !is_missing(alias)
        {
            continue;
        }

        let message = format!(
            "`{}` is not passed to this module, and aliases are not inherited",
            short_name(alias)
        );
        let finding = cx.error(&undeclared_reference::RULE, reference.location(), message);
        finding.see(call.location(), "The module is called here");
        finding.origin = Some(call.location());
    }
}
