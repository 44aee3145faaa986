//! The members of a sensitive value.
//!
//! The keys of such a value may be secrets too, and its type does not say where they come from. So
//! they are shown only if a type constraint or a schema has an object with the very same names.

use iac_model::Kind;
use iac_sema::{ScopeId, Unit};
use iac_value::{Members, Type};
use std::collections::BTreeSet;

/// How many objects deep a schema is searched. Some have millions of paths.
const MAX_SCHEMA_DEPTH: usize = 3;

/// The members of an object like `ty` that is declared in a module, or in one that it calls.
pub(super) fn members_like(ty: &Type, unit: &Unit, scope: ScopeId) -> Members {
    let Some(wanted) = ty.members() else {
        return Members::new();
    };

    let mut searched_schemas = BTreeSet::new();
    for (inner, module) in unit.tree().modules() {
        if inner != scope && !unit.tree().ancestry(inner).any(|caller| caller == scope) {
            continue;
        }

        for declaration in module.declarations() {
            let address = declaration.address();
            let found = match address.kind {
                Kind::Variable | Kind::Output => declaration
                    .declared_type()
                    .and_then(|declared| find(&declared, wanted, usize::MAX)),
                kind if kind.is_resource() && searched_schemas.insert((kind, &address.ty)) => {
                    let schema = unit.schemas(inner).block(declaration);
                    schema.and_then(|(schema, _)| find(&schema.ty(), wanted, MAX_SCHEMA_DEPTH))
                }
                _ => None,
            };

            if let Some(members) = found {
                return members;
            }
        }
    }
    Members::new()
}

/// The members of an object within `declared` that has the same names as `wanted`.
fn find(declared: &Type, wanted: &Members, depth: usize) -> Option<Members> {
    if let Some(element) = declared.element() {
        return find(element, wanted, depth);
    }
    if let Type::Tuple(elements) = declared {
        return elements
            .iter()
            .find_map(|element| find(element, wanted, depth));
    }
    if depth == 0 {
        return None;
    }

    let members = declared.members()?;
    if members.keys().eq(wanted.keys()) {
        return Some(members.clone());
    }
    members
        .values()
        .find_map(|member| find(&member.ty, wanted, depth - 1))
}
