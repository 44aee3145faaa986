use super::expressions::{Exposure, walk};
use super::files::NOT_ANALYSED;
use crate::add_arguments::add_arguments;
use crate::{Context, Rule, Severity};
use iac_graph::{ScopeId, Unavailable};
use iac_model::{Declaration, Kind, Located, Module};
use iac_syntax::{Expr, Step, StepKind};
use rustc_hash::FxHashSet;

pub(super) const MODULE_NOT_FOUND: Rule = Rule {
    code: "module-not-found",
    summary: "A local module source leads nowhere, or back to its caller",
    explanation: "A module from a registry or a URL is never reported: if it is not installed, its call is simply not checked.",
};

pub(super) const MISSING_INPUT: Rule = Rule {
    code: "missing-module-input",
    summary: "A module call leaves out a variable that has no default",
    explanation: "Checked for local modules, and for installed ones whose source and version still match the call.",
};

pub(super) const UNKNOWN_INPUT: Rule = Rule {
    code: "unknown-module-input",
    summary: "A module call sets a variable that the module does not have",
    explanation: "Checked for local modules, and for installed ones whose source and version still match the call.",
};

pub(super) const UNKNOWN_OUTPUT: Rule = Rule {
    code: "unknown-module-output",
    summary: "A reference reads an output that the module does not have",
    explanation: "It is a warning in a branch or loop that may not run, and is not reported inside `try` or `can`.",
};

pub(super) fn check(cx: &mut Context) {
    let (module, tree) = (cx.module, cx.tree);
    for call in module.of_kind(Kind::Module) {
        let Some(child) = tree
            .child(ScopeId::ROOT, call.id)
            .and_then(|child| tree.module(child))
        else {
            continue;
        };
        if !call.is_damaged() {
            inputs(cx, call, child);
        }
    }
    unavailable(cx);
    for owner in module.declarations() {
        let is_suspect = |reference: &iac_model::Reference| {
            let called = (reference.target.kind == Kind::Module)
                .then(|| called(cx, &reference.target.name))
                .flatten();
            called.is_some_and(|(call, child)| {
                call.is_repeated() != reference.is_indexed
                    || reference
                        .member_name()
                        .is_none_or(|name| child.named(Kind::Output, name).is_none())
            })
        };
        if owner
            .references()
            .any(|(_, reference)| is_suspect(reference))
        {
            walk(owner, &mut |found, exposure, bound| {
                if exposure != Exposure::Caught && bound.iter().all(|name| name.text != "module") {
                    output(cx, found, exposure);
                }
            });
        }
    }
}

fn called<'a>(cx: &Context<'a>, name: &str) -> Option<(Declaration<'a>, &'a Module)> {
    let call = cx.module.named(Kind::Module, name)?;
    Some((
        call,
        cx.tree.module(cx.tree.child(ScopeId::ROOT, call.id)?)?,
    ))
}

fn unavailable(cx: &mut Context) {
    let tree = cx.tree;
    let mut reported = FxHashSet::default();
    for id in tree.ids() {
        let Err(reason) = &tree.scope(id).module else {
            continue;
        };
        let Some(&(top, call)) = tree.calls_to(id).first() else {
            continue;
        };
        let location = || {
            call.attribute("source").map_or(call.location(), |source| {
                source.file.at(source.node.value.span)
            })
        };
        let leads_here = || {
            tree.call(id)
                .and_then(|(_, inner)| cx.workspace.local_source(inner))
                .is_some_and(|path| path == cx.module.folder)
        };
        match reason {
            _ if cx.folder.is_detached() => {}
            Unavailable::Missing if top == id => {
                _ = cx.error(
                    &MODULE_NOT_FOUND,
                    location(),
                    "There is no folder at this path",
                )
            }
            Unavailable::Recursive if leads_here() && reported.insert(top) => {
                cx.error(
                    &MODULE_NOT_FOUND,
                    location(),
                    "This call leads back to the module that it is in, so it would never end",
                );
            }
            Unavailable::TooDeep | Unavailable::TooMany if reported.insert(top) => {
                cx.warning(
                    &NOT_ANALYSED,
                    location(),
                    format!("Cycles through this call were not looked for: {reason}"),
                );
            }
            _ => {}
        }
    }
}

fn inputs(cx: &mut Context, call: Declaration, child: &Module) {
    for input in call.inputs() {
        let name = &input.node.name.text;
        if child.named(Kind::Variable, name).is_none() && !child.may_hide(name) {
            let near = cx.closest(name, child.of_kind(Kind::Variable).map(Declaration::name));
            cx.error(
                &UNKNOWN_INPUT,
                input.name_location(),
                format!("The module has no variable `{name}`"),
            )
            .suggest(near, input.name_location());
        }
    }
    // An override cannot supply what the original call lacks.
    let given: FxHashSet<&str> = call
        .base()
        .node
        .items()
        .map(|item| item.name().text.as_str())
        .collect();
    let is_required =
        |variable: &Declaration| variable.attribute("default").is_none() && !variable.is_damaged();
    let missing: Vec<Declaration> = child
        .of_kind(Kind::Variable)
        .filter(|variable| !given.contains(variable.name()))
        .filter(is_required)
        .collect();
    // A slip in the name `default`, or an override that is lost, makes a variable look required.
    let shape = iac_schema::language_block("variable");
    let is_sound = |variable: &Declaration| {
        variable
            .items()
            .all(|item| shape.is_some_and(|shape| shape.field(&item.node.name().text).is_some()))
    };
    let may_lose_default = !child.unreadable.is_empty()
        || child
            .files
            .iter()
            .any(|file| file.is_override && !file.tree.gaps.is_empty());
    if missing.is_empty() || may_lose_default || !missing.iter().all(is_sound) {
        return;
    }
    let names: Vec<&str> = missing.iter().map(|variable| variable.name()).collect();
    let placeholders = missing.iter().map(|variable| {
        (
            variable.name(),
            variable
                .expression("type")
                .and_then(iac_value::Type::parse)
                .map(|ty| ty.to_string()),
        )
    });
    let message = format!(
        "This call must set `{}`, which {} no default",
        names.join("`, `"),
        if names.len() == 1 { "has" } else { "have" }
    );
    let fix = add_arguments(
        call.base().with(&call.base().node.block.body),
        placeholders.map(|(name, ty)| (name, ty.unwrap_or_default(), false)),
    );
    let diagnostic = cx.error(&MISSING_INPUT, call.location(), message).fix(fix);
    missing.iter().take(5).for_each(|variable| {
        _ = diagnostic.see(
            variable.location(),
            format!("`{}` is declared here", variable.name()),
        )
    });
}

fn output(cx: &mut Context, found: Located<Expr>, exposure: Exposure) {
    let Some((root, [name, steps @ ..])) = found.node.as_path() else {
        return;
    };
    let Some((call, child)) = name
        .name()
        .filter(|_| root.text == "module")
        .and_then(|name| called(cx, name))
    else {
        return;
    };
    let is_splat =
        |step: &Step| matches!(step.kind, StepKind::FullSplat | StepKind::AttributeSplat);
    let severity = Severity::error_if(exposure == Exposure::Certain);
    let read = match (
        call.attribute("count").is_some(),
        call.attribute("for_each").is_some(),
        steps,
    ) {
        _ if call.is_damaged() => return,
        (true, false, [first, ..]) if first.name().is_some_and(|name| !name.is_empty()) => {
            let message = format!(
                "`{0}` has `count`, so pick an instance first, as in `{0}[0]`",
                call.address()
            );
            cx.report(
                &UNKNOWN_OUTPUT,
                severity,
                found.file.at(first.span),
                message,
            );
            return;
        }
        // A splat over a map wraps it, so the next name is a key.
        (false, true, [first, ..]) if is_splat(first) => return,
        (false, false, [first, second, ..]) if is_splat(first) => second,
        (false, false, [first, ..]) => first,
        (true, false, [_, second, ..]) | (false, true, [_, second, ..]) => second,
        _ => return,
    };
    let name = match &read.kind {
        StepKind::Index(key) => key.as_str(),
        _ => read.name().map(|name| name.as_str()),
    };
    if let Some(name) = name.filter(|name| {
        !name.is_empty() && child.named(Kind::Output, name).is_none() && !child.may_hide(name)
    }) {
        let near = cx
            .closest(name, child.of_kind(Kind::Output).map(Declaration::name))
            .filter(|_| read.name().is_some());
        cx.report(
            &UNKNOWN_OUTPUT,
            severity,
            found.file.at(read.span),
            format!("`{}` has no output `{name}`", call.address()),
        )
        .suggest(near, found.file.at(read.span));
    }
}
