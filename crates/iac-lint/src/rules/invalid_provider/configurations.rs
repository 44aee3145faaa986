//! `provider` blocks, and the arguments that name one.

use super::RULE;
use super::requirements::check_local_name;
use crate::context::Context;
use iac_model::vocabulary::RESERVED_IN_PROVIDER;
use iac_model::{Address, BodyItem, Declaration, Engine, Kind, Located, Slot};
use iac_syntax::{Expr, StepKind};

pub(super) fn check_block(cx: &mut Context, provider: Declaration) {
    if provider.kind() != Kind::Provider || provider.is_damaged() {
        return;
    }

    let written = provider.base().nested();
    if let Some(label) = written.block.labels.first() {
        check_local_name(cx, &label.text, written.file.at(label.span));
    }

    for name in written.items().map(BodyItem::name) {
        if RESERVED_IN_PROVIDER.contains(&name.text.as_str()) {
            let message = format!("A `provider` block cannot have `{}`", name.text);
            cx.error(&RULE, written.file.at(name.span), message);
        }
    }

    if cx.module.engine != Engine::Tofu {
        return;
    }
    let Some(collection) = provider.get(Slot::ForEach) else {
        return;
    };
    if provider.get(Slot::Alias).is_none() {
        cx.error(
            &RULE,
            collection.name_location(),
            "A provider with `for_each` needs an `alias`",
        );
    }
    for reference in provider.references() {
        if reference.node.place.slot == Slot::ForEach && reference.node.target.kind.is_targetable()
        {
            let message = "A provider's `for_each` can read only variables and locals";
            cx.error(&RULE, reference.location(), message);
        }
    }
}

pub(super) fn check_uses(cx: &mut Context) {
    let module = cx.module;

    for block in module.declarations().filter(|block| !block.is_damaged()) {
        if let Some(named) = block.get(Slot::Provider) {
            check_use(cx, named.value());
        }
        if let Some(passed) = block.get(Slot::Providers) {
            check_map(cx, passed.value());
        }
    }
}

fn check_map(cx: &mut Context, map: Located<Expr>) {
    let Some(entries) = map.node.as_object() else {
        cx.error(
            &RULE,
            map.location(),
            "`providers` is written out, as in `{ aws = aws.other }`",
        );
        return;
    };

    let mut seen = Vec::new();
    for (key, passed) in entries {
        check_use(cx, map.with(passed));

        let inner = Address::of_provider(key);
        if inner.is_some() && seen.contains(&inner) {
            cx.error(
                &RULE,
                map.with(key).location(),
                "This provider is already passed",
            );
        }
        seen.push(inner);
    }
}

fn check_use(cx: &mut Context, named: Located<Expr>) {
    // `legacy-quotes` explains this one.
    if named
        .node
        .sole_interpolation()
        .is_some_and(|inner| inner.as_path().is_some())
    {
        return;
    }

    let unquoted = named.node.or_unquoted();
    let has_key = match unquoted.as_path() {
        Some((_, [])) => false,
        Some((_, [alias])) if alias.name().is_some() => false,
        Some((_, [alias, key]))
            if alias.name().is_some() && matches!(key.kind, StepKind::Index(_)) =>
        {
            true
        }
        _ => {
            let message = "A provider is named as `NAME` or `NAME.ALIAS`, and cannot be computed";
            cx.error(&RULE, named.location(), message);
            return;
        }
    };

    let module = cx.module;
    let Some(provider) = Address::of_provider(named.node).and_then(|address| module.get(&address))
    else {
        return;
    };
    if module.engine != Engine::Tofu
        || provider.is_damaged()
        || has_key == provider.get(Slot::ForEach).is_some()
    {
        return;
    }

    let message = if has_key {
        "This provider has no `for_each`, so it takes no key"
    } else {
        "This provider has `for_each`, so pick an instance with a key"
    };
    cx.error(&RULE, named.location(), message)
        .see(provider.location(), "The provider");
}
