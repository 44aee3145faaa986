//! In Terragrunt's own files: its blocks, the inputs of the unit's module, the outputs of its
//! dependencies, and its names and functions.

use super::item::{Item, ItemKind, Rank};
use super::{Completions, Typing, bodies, keys, module_paths, references};
use crate::cursor::{PLACEHOLDER, Shapes};
use crate::document::Document;
use crate::members::Path;
use iac_model::{Declaration, Kind, Module, Site};
use iac_syntax::{Expr, Next, is_identifier};
use iac_terragrunt::{FIRST_WORDS, Role, role_at};
use iac_value::{Member, Type};

const MAX_TYPE_LENGTH: usize = 80;

/// Of the units that share a file, how many offer their variables.
const MAX_UNITS: usize = 20;

pub(super) fn candidates(
    document: Document,
    site: &Site,
    typing: Typing,
    starts_item: bool,
) -> Option<Completions> {
    let items = match (typing.role, site.exprs.last()) {
        (Next::Quoted, Some(expr))
            if role_at(site) == Role::Path && typing.is_prompted_by(&['"', '/']) =>
        {
            return module_paths::candidates(document, expr.as_str()?, typing.word.end);
        }
        (Next::Operand | Next::Member, Some(expr)) if typing.is_prompted_by(&['.']) => {
            names(document, site, expr)?
        }
        (Next::Name, Some(_)) if !typing.is_unasked => {
            keys::items(document, site, typing.word.end, &|site| {
                wanted(document, site)
            })?
        }
        (Next::Name, None) if starts_item && !typing.is_unasked => {
            bodies::of_language(site, Shapes::of_language(site))
        }
        _ => return None,
    };

    Some(Completions {
        items,
        span: typing.word,
    })
}

/// The type of the whole argument at a site.
fn wanted(document: Document, site: &Site) -> Option<Type> {
    match role_at(site) {
        Role::Inputs => {
            let modules: Vec<_> = document
                .units()
                .take(MAX_UNITS)
                .map(|unit| document.workspace.module_of_unit(&unit))
                .collect();
            Some(super::fit::type_of_inputs(
                modules.iter().map(|module| &**module),
            ))
        }
        Role::Mocks(label) => Some(type_of_outputs(
            document,
            &*document.dependency_module(label)?,
        )),
        Role::Path | Role::Other => Some(
            Shapes::of_language(site)
                .field(&site.attribute?.name.text)?
                .ty(),
        ),
    }
}

fn type_of_outputs(document: Document, module: &Module) -> Type {
    let untyped = || {
        let member = |output: Declaration| (output.name().into(), Member::required(Type::Any));
        Type::object(module.of_kind(Kind::Output).map(member))
    };

    document
        .workspace
        .output_types(module.run_folder())
        .unwrap_or_else(untyped)
}

fn names(document: Document, site: &Site, expr: &Expr) -> Option<Vec<Item>> {
    let typed = expr.as_path().and_then(|(root, steps)| {
        let position = steps
            .iter()
            .position(|step| step.name().is_some_and(|name| name.contains(PLACEHOLDER)))?;
        Some(Path {
            root,
            steps: &steps[..position],
        })
    });

    match typed {
        Some(path) if site.iterator(&path.root.text).is_some() => None,
        Some(path) => members(document, path),
        None if expr.as_path().is_some() || expr.as_call().is_some() => {
            Some(first_words(site, expr))
        }
        None => None,
    }
}

fn first_words(site: &Site, expr: &Expr) -> Vec<Item> {
    let mut items = Vec::new();

    for iterator in &site.iterators {
        items.push(Item::new(iterator.name.text.as_str(), ItemKind::Value, "").ranked(Rank::First));
    }

    items.extend(FIRST_WORDS.map(|word| Item::new(word, ItemKind::Module, "")));
    items.extend(
        ["true", "false", "null"]
            .map(|word| Item::new(word, ItemKind::Keyword, "").ranked(Rank::Later)),
    );

    for function in iac_terragrunt::functions()
        .iter()
        .chain(iac_value::functions())
    {
        items.push(references::of_function(function, expr).ranked(Rank::Later));
    }

    items
}

fn members(document: Document, path: Path) -> Option<Vec<Item>> {
    let words: Vec<&str> = path
        .steps
        .iter()
        .filter_map(|step| Some(step.key()?.as_str()))
        .collect();
    let named = |name: &str, detail: &str| Item::new(name, ItemKind::Value, detail);

    let ty = match (path.root.text.as_str(), &words[..]) {
        (keyword @ ("dependency" | "include" | "feature"), []) => {
            let mut files: Vec<_> = document
                .units()
                .take(1)
                .flat_map(|unit| unit.files.clone())
                .collect();
            files.retain(|_| keyword != "include");
            files.push(document.file.clone());

            let blocks = files
                .iter()
                .flat_map(|file| file.tree.body.blocks_of(keyword));
            return Some(
                blocks
                    .filter_map(|block| Some(named(block.label(0)?, keyword)))
                    .collect(),
            );
        }
        ("dependency", [_]) => return Some(vec![named("outputs", "")]),
        ("dependency", [label, "outputs"]) => {
            type_of_outputs(document, &*document.dependency_module(label)?)
        }
        _ => {
            let value = document
                .evaluate(|evaluation, file| Some(evaluation.value(file, &path.to_expr())))?;
            if value.is_sensitive() {
                return None;
            }

            match value.entries() {
                Ok(entries) => Type::object(
                    entries
                        .iter()
                        .map(|(key, entry)| (key.clone(), Member::required(entry.ty()))),
                ),
                Err(_) => value.ty(),
            }
        }
    };

    let members = ty.members()?.iter().filter(|(name, _)| is_identifier(name));
    Some(
        members
            .map(|(name, member)| {
                named(name, &member.ty.render(MAX_TYPE_LENGTH)).described(&member.description)
            })
            .collect(),
    )
}
