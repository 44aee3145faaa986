//! In an expression: references, their attributes, iterators, functions and keywords.

use super::fit::{fits, wanted_type};
use super::item::{Item, ItemKind, Rank};
use super::templates;
use crate::cursor::{PLACEHOLDER, owner, owners_expression};
use crate::document::Document;
use crate::members::{Path, members};
use crate::signature::signature_of;
use iac_model::{Address, Dialect, FileKind, Kind, Module, Namespace, Place, Reading, Site, Slot};
use iac_sema::Values;
use iac_syntax::{Expr, is_identifier};
use iac_value::Type;
use std::collections::BTreeSet;

/// `expr` is the innermost expression of the site, which stands in `slot`.
pub(super) fn items(document: Document, site: &Site, slot: Slot, expr: &Expr) -> Option<Vec<Item>> {
    if site.file.kind == FileKind::Variables {
        return None;
    }
    let module = document.module()?;

    let before = match expr.as_call() {
        Some(_) => None,
        None => {
            let (root, steps) = expr.as_path()?;
            let typed = steps
                .iter()
                .position(|step| step.name().is_some_and(|name| name.contains(PLACEHOLDER)));
            typed.map(|index| Path {
                root,
                steps: &steps[..index],
            })
        }
    };

    let reading = slot.reading();
    if matches!(reading, Reading::Provider | Reading::ProviderMap) || slot == Slot::RunProviders {
        return Some(providers(&module, before));
    }
    if reading == Reading::Words || !slot.choices().is_empty() {
        return Some(words(slot.choices(), ItemKind::Keyword));
    }

    let wanted = wanted_type(document, site, &module).unwrap_or(Type::Any);
    let Some(path) = before else {
        return Some(first_words(site, slot, &module, expr, &wanted));
    };
    let parts = address_parts(site, &module, path, &wanted);
    Some(parts.unwrap_or_else(|| attributes(document, site, &module, path, &wanted)))
}

/// `First` for what has the wanted type.
fn rank_by_type(found: &Type, wanted: &Type) -> Rank {
    if fits(found, wanted) {
        Rank::First
    } else {
        Rank::Usual
    }
}

fn words(words: &[&str], kind: ItemKind) -> Vec<Item> {
    words
        .iter()
        .map(|word| Item::new(*word, kind, ""))
        .collect()
}

/// The provider configurations, or the aliases of the provider that is `before` the dot.
fn providers(module: &Module, before: Option<Path>) -> Vec<Item> {
    let mut items = Vec::new();

    // A default configuration needs no block.
    if before.is_none() {
        for name in module.provider_names() {
            items.push(Item::new(name.as_str(), ItemKind::Module, "provider"));
        }
    }

    for provider in module.of_kind(Kind::Provider) {
        let Address {
            ty, name: alias, ..
        } = provider.address();
        let label = match before {
            None if alias.is_empty() => ty.to_string(),
            None => format!("{ty}.{alias}"),
            Some(path) if path.root.text == *ty && !alias.is_empty() => alias.to_string(),
            Some(_) => continue,
        };
        items.push(Item::new(label, ItemKind::Module, "provider"));
    }
    items
}

/// What an expression may start with.
fn first_words(site: &Site, slot: Slot, module: &Module, expr: &Expr, wanted: &Type) -> Vec<Item> {
    let mut items = Vec::new();
    for word in nearby_words(site, slot, module) {
        items.push(Item::new(word, ItemKind::Value, "").ranked(Rank::First));
    }
    for word in declared_words(module) {
        items.push(Item::new(word, ItemKind::Module, ""));
    }
    if slot.reading() != Reading::Value {
        return items;
    }

    for word in [Namespace::Path.word(), Namespace::Engine.word(), "null"] {
        items.push(Item::new(word, ItemKind::Keyword, "").ranked(Rank::Later));
    }
    for word in ["true", "false"] {
        let rank = match wanted {
            Type::Bool => Rank::First,
            Type::Any => Rank::Usual,
            _ => Rank::Last,
        };
        items.push(Item::new(word, ItemKind::Keyword, "").ranked(rank));
    }
    if !wanted.is_primitive() {
        items.extend(templates::loops());
    }

    for function in iac_value::functions() {
        let only_in = function.engine.as_deref();
        if only_in.is_some_and(|engine| engine != module.engine.program()) {
            continue;
        }

        let rank = if fits(&function.returns, wanted) {
            Rank::Later
        } else {
            Rank::Last
        };
        items.push(of_function(function, expr).ranked(rank));
    }

    items
}

/// `expr` is what is being typed, which may have its parentheses already.
pub(super) fn of_function(function: &'static iac_value::Function, expr: &Expr) -> Item {
    let item = Item::new(
        &function.name,
        ItemKind::Function,
        signature_of(function).label,
    )
    .described(&function.summary);

    match expr.as_call() {
        Some(_) => item,
        None => item.inserting(format!("{}($0)", function.name)),
    }
}

/// The first words that mean something only here.
fn nearby_words<'a>(site: &Site<'a>, slot: Slot, module: &'a Module) -> Vec<&'a str> {
    let iterators = site.iterators.iter();
    let mut words: Vec<&str> = iterators
        .map(|iterator| iterator.name.text.as_str())
        .collect();

    if site.dialect() == Dialect::Test {
        words.extend([Kind::Output.prefix(), Kind::Run.prefix()]);
    }

    // What decides a block's instances cannot use one of them.
    if slot.is_repetition() {
        return words;
    }

    if owners_expression(site, module, Slot::ForEach).is_some() {
        words.push(Namespace::Each.word());
    }
    if owners_expression(site, module, Slot::Count).is_some() {
        words.push(Namespace::Count.word());
    }
    if site.dialect() == Dialect::Action {
        words.push(Namespace::Caller.word());
    } else if site.place.as_ref().is_some_and(Place::has_self) {
        words.push(Namespace::Own.word());
    }
    words
}

/// The first words of the module's declarations that have a value.
fn declared_words(module: &Module) -> BTreeSet<&str> {
    let mut words = BTreeSet::new();

    for declaration in module.declarations() {
        words.insert(match declaration.kind() {
            Kind::Resource => declaration.address().ty.as_str(),
            Kind::Module | Kind::Auxiliary if !declaration.address().ty.is_empty() => declaration
                .address()
                .ty
                .split('.')
                .next()
                .unwrap_or_default(),
            Kind::Provider if module.file_kind == FileKind::Components => Kind::Provider.prefix(),
            kind @ (Kind::Data | Kind::Ephemeral | Kind::Variable | Kind::Local | Kind::Module) => {
                kind.prefix()
            }
            _ => continue,
        });
    }
    words
}

/// The names that continue an address. `None` once the address is whole.
fn address_parts(site: &Site, module: &Module, path: Path, wanted: &Type) -> Option<Vec<Item>> {
    let root = path.root.text.as_str();
    if site.iterator(root).is_some() {
        return None;
    }

    if let Some(&(_, _, count)) = site
        .dialect()
        .own_words()
        .iter()
        .find(|(word, ..)| *word == root)
    {
        return (path.steps.len() < count).then(|| next_names(site, module, path));
    }

    let names = |kind, ty| Some(declared(site, module, kind, ty, wanted));
    match (Address::kind_after(root, site.dialect()), path.steps) {
        (Some(Kind::Builtin), []) => match Namespace::from_word(root)? {
            Namespace::Each | Namespace::Own | Namespace::Caller => None,
            namespace => Some(words(namespace.names(), ItemKind::Value)),
        },
        (Some(Kind::Run), []) => Some(runs(site)),
        (Some(kind), []) if kind.is_typed() => names(kind, None),
        (Some(kind), [ty]) if kind.is_typed() => names(kind, Some(ty.name()?)),
        (Some(kind), []) => names(kind, Some("")),
        (None, []) => names(Kind::Resource, Some(root)),
        _ => None,
    }
}

/// The names that follow a path in the addresses of a module's other declarations.
fn next_names(site: &Site, module: &Module, path: Path) -> Vec<Item> {
    let typed = path.steps.iter().filter_map(|step| step.name());
    let start = typed.fold(format!("{}.", path.root.text), |start, name| {
        format!("{start}{name}.")
    });
    let owner = owner(site, module).map(|owner| owner.id);

    let mut items = Vec::new();
    for declaration in module
        .declarations()
        .filter(|declaration| Some(declaration.id) != owner)
    {
        if let Some(rest) = declaration.address().to_string().strip_prefix(&start) {
            items.push(Item::new(
                rest.split('.').next().unwrap_or(rest),
                ItemKind::Value,
                declaration.address().noun(),
            ));
        }
    }

    items
}

fn runs(site: &Site) -> Vec<Item> {
    let addresses = site
        .file
        .definitions
        .iter()
        .map(|definition| &definition.address);
    addresses
        .filter(|address| address.kind == Kind::Run)
        .map(|run| Item::new(run.name.as_str(), ItemKind::Value, ""))
        .collect()
}

/// The names of the declarations of one kind and type or, while `ty` is not yet given, their types.
fn declared(
    site: &Site,
    module: &Module,
    kind: Kind,
    ty: Option<&str>,
    wanted: &Type,
) -> Vec<Item> {
    // What is moved or removed is no longer declared.
    if site.slot() == Some(Slot::From) && ty.is_some() {
        return Vec::new();
    }
    let owner = owner(site, module).map(|owner| owner.id);

    let mut items = Vec::new();
    for declaration in module.of_kind(kind) {
        // Only a variable can refer to itself, in its validations.
        if Some(declaration.id) == owner && kind != Kind::Variable {
            continue;
        }

        let address = declaration.address();
        if ty.is_none() {
            items.push(Item::new(address.ty.as_str(), ItemKind::Type, kind.noun()));
        } else if ty == Some(address.ty.as_str()) {
            let description = declaration.text(Slot::Description).unwrap_or_default();
            let declared_type = declaration.declared_type().unwrap_or(Type::Any);

            let mut item = Item::new(declaration.name(), ItemKind::Value, kind.noun());
            item.is_of_open_set = kind != Kind::Variable;
            items.push(
                item.described(description)
                    .ranked(rank_by_type(&declared_type, wanted)),
            );
        }
    }
    items
}

/// The attributes and keys of a path's value that can be written after a dot.
fn attributes(
    document: Document,
    site: &Site,
    module: &Module,
    path: Path,
    wanted: &Type,
) -> Vec<Item> {
    let (unit, scope) = document.unit(module);

    let mut items = Vec::new();
    for (name, member) in members(&Values::new(&unit), scope, site, path) {
        if is_identifier(&name) {
            let item = Item::new(name, ItemKind::Argument, member.ty.to_string());
            let rank = rank_by_type(&member.ty, wanted);
            items.push(item.described(&member.description).ranked(rank));
        }
    }
    items
}

#[cfg(test)]
mod tests;
