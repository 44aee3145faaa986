//! The value of a path at the cursor, and the names that may follow it. Hover and completion share
//! them.

mod declared;
mod sample;

use crate::cursor::owner;
use iac_model::{Address, Declaration, FileKind, Site, Slot};
use iac_sema::{Frame, ScopeId, Values};
use iac_syntax::{Expr, ExprKind, Name, Step};
use iac_value::{Member, Members, Value};
use sample::Sampler;

/// A name and some of its steps, such as those before the cursor.
#[derive(Clone, Copy)]
pub(crate) struct Path<'a> {
    pub(crate) root: &'a Name,
    pub(crate) steps: &'a [Step],
}

impl Path<'_> {
    /// An expression that is only this path.
    pub(crate) fn to_expr(self) -> Expr {
        Expr {
            kind: ExprKind::Path(self.root.clone().into(), self.steps.into()),
            span: self.root.span,
        }
    }
}

/// What may follow a path after a dot. Of a sensitive value, that is only what a declared type or a
/// schema tells.
pub(crate) fn members(values: &Values, scope: ScopeId, site: &Site, path: Path) -> Members {
    // An empty list, a null or a block without instances has no members, but its type may.
    let types = Values::types_only(values.unit);

    let mut is_sensitive = false;
    for values in [values, &types] {
        let Some(sampler) = Sampler::new(values, scope, site) else {
            break;
        };
        let sample = sampler.path(path);

        is_sensitive |= sample.is_sensitive();
        let found = if is_sensitive {
            declared::members_like(&sample.ty(), values.unit, scope)
        } else {
            members_of(&sample)
        };
        if !found.is_empty() {
            return found;
        }
    }
    Members::new()
}

/// The value that an expression has at a site, in every instance and for every element.
pub(crate) fn value_at(values: &Values, scope: ScopeId, site: &Site, expr: &Expr) -> Value {
    let frame = values.bind(block_frame(values, scope, site), &site.iterators);
    values.evaluate_in(&frame, expr)
}

/// The resources whose `action_trigger` names an action.
pub(crate) fn triggers<'a>(action: Declaration<'a>) -> impl Iterator<Item = Declaration<'a>> {
    let address: &Address = action.address();

    action.module.declarations().filter(move |resource| {
        resource.references().any(|reference| {
            reference.node.place.slot == Slot::Actions && reference.node.target == *address
        })
    })
}

/// The frame of a site, without its iterators.
fn block_frame(values: &Values, scope: ScopeId, site: &Site) -> Frame {
    let instance = values.any_instance(scope);
    if matches!(site.file.kind, FileKind::Test | FileKind::Mocks) {
        return Frame::of_test(instance);
    }

    match values
        .tree
        .module(scope)
        .and_then(|module| owner(site, module))
    {
        Some(block) => Frame::of_block(instance, block),
        None => Frame::of_module(instance),
    }
}

/// The attributes of an object, or the keys of a known map.
fn members_of(value: &Value) -> Members {
    if let Some(members) = value.ty().members() {
        return members.clone();
    }

    let entries = value.entries().into_iter().flatten();
    entries
        .map(|(key, entry)| (key.clone(), Member::required(entry.ty())))
        .collect()
}
