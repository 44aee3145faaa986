//! Whether the configuration has what an address in `moved`, `removed` or `import` names.

use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::rule::{Rule, Severity};
use iac_model::{Address, Declaration, Key, Kind, Located, Module, Repetition, Target};
use iac_sema::{InstanceId, ScopeId, Values};
use iac_syntax::Expr;

/// How an address is read where it has no key.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    /// Each step stands for a block, whatever its instances.
    Blocks,
    /// The last step stands for a block, and the others for one instance each.
    LastBlock,
    Instance,
}

pub(crate) enum Presence<'a> {
    Present(Declaration<'a>),
    /// With the module that lacks the block.
    Undeclared(&'a Module, Address),
    /// The block is there, but has no instance with that key.
    NoInstance(Declaration<'a>),
    /// With the block, if at least that is known.
    Unknown(Option<Declaration<'a>>),
}

/// What the checked module and those that it calls have at an address.
pub(crate) fn presence<'a>(cx: &Context<'a>, target: &Target, extent: Extent) -> Presence<'a> {
    let mut steps: Vec<(Address, Option<&Key>)> = Vec::new();
    for call in &target.modules {
        steps.push((
            Address::named(Kind::Module, call.name.clone()),
            call.key.as_ref(),
        ));
    }
    if let Some(resource) = &target.resource {
        steps.push((resource.address.clone(), resource.key.as_ref()));
    }

    let (values, tree) = (cx.values, cx.tree);
    let (mut scope, mut instance) = (ScopeId::ROOT, InstanceId::ROOT);
    let mut is_sure = true;

    for (position, (address, key)) in steps.iter().enumerate() {
        let Some(module) = tree.module(scope) else {
            break;
        };
        let block = match module.get(address) {
            Some(block) if !block.is_damaged() => block,
            None if !module.may_hide(&address.name) => {
                return Presence::Undeclared(module, address.clone());
            }
            _ => break,
        };

        let is_last = position + 1 == steps.len();
        if extent == Extent::Instance || (extent == Extent::LastBlock && !is_last) {
            match has_instance(values, instance, block, *key) {
                Some(false) => return Presence::NoInstance(block),
                known => is_sure &= known.is_some(),
            }
        }

        if is_last {
            return if is_sure {
                Presence::Present(block)
            } else {
                Presence::Unknown(Some(block))
            };
        }
        let Some(child) = tree.child(scope, block.id) else {
            break;
        };

        let keyed = values.child_with_key(instance, child, *key).ok().flatten();
        (scope, instance) = (child, keyed.unwrap_or_else(|| values.any_instance(child)));
    }

    Presence::Unknown(None)
}

/// Whether a key is of the kind that a block's instances have.
pub(crate) fn suits(block: Declaration, key: Option<&Key>) -> bool {
    matches!(
        (block.repetition(), key),
        (Repetition::Count(_), Some(Key::Index(_)))
            | (Repetition::ForEach(_), Some(Key::Name(_)))
            | (Repetition::Single | Repetition::Enabled(_), None)
    )
}

fn has_instance(
    values: &Values,
    module: InstanceId,
    block: Declaration,
    key: Option<&Key>,
) -> Option<bool> {
    if !suits(block, key) {
        return Some(false);
    }

    let instances = values.expansion(module, block).ok()?;
    Some(
        instances
            .iter()
            .any(|instance| instance.key.as_ref() == key),
    )
}

/// A finding at an address that names the undeclared `missing`, with any near miss in `module`.
pub(crate) fn report_undeclared<'c>(
    cx: &'c mut Context,
    (rule, severity): (&'static Rule, Severity),
    written: Located<Expr>,
    (module, missing): (&Module, &Address),
    consequence: &str,
) -> &'c mut Diagnostic {
    let siblings = module
        .of_kind(missing.kind)
        .filter(|block| block.address().ty == missing.ty);
    let near = cx.closest(&missing.name, siblings.map(Declaration::name));

    let message = format!("`{missing}` is not declared, so {consequence}");
    let finding = cx.report(rule, severity, written.location(), message);

    let (_, steps) = written.node.as_path().unzip();
    if let Some(step) = steps
        .into_iter()
        .flatten()
        .rfind(|step| step.name() == Some(&missing.name))
    {
        finding.suggest(near, written.file.at(step.span));
    }
    finding
}
