//! Whether the configuration has what an address in `moved`, `removed` or `import` names.

use crate::context::Context;
use iac_model::{Address, Declaration, Key, Kind, Module, Repetition, Target};
use iac_sema::{InstanceId, ScopeId, Values};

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

/// The declared address of the same kind and type that `address` is likely a slip for.
pub(crate) fn likely_meant(
    cx: &mut Context,
    module: &Module,
    address: &Address,
) -> Option<Address> {
    let siblings = module
        .of_kind(address.kind)
        .filter(|block| block.address().ty == address.ty);
    let name = cx.closest(&address.name, siblings.map(Declaration::name))?;

    Some(Address::new(address.kind, address.ty.clone(), name))
}
