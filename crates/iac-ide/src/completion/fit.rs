//! The type that the expression at the cursor should have.

use crate::cursor::{Shapes, owner};
use crate::document::Document;
use iac_model::{Kind, Module, Site, Slot};
use iac_syntax::{BinaryOperator, ExprKind, UnaryOperator};
use iac_value::Type;

/// The type that is wanted of the innermost expression, if its place tells.
pub(super) fn wanted_type(document: Document, site: &Site, module: &Module) -> Option<Type> {
    let [.., parent, inner] = &site.exprs[..] else {
        return type_of_argument(document, site, module);
    };

    match &parent.kind {
        ExprKind::Conditional(parts) if parts[0].span == inner.span => Some(Type::Bool),
        ExprKind::Conditional(_) if site.exprs.len() == 2 => {
            type_of_argument(document, site, module)
        }
        ExprKind::Unary(UnaryOperator::Not, _)
        | ExprKind::Binary(BinaryOperator::And | BinaryOperator::Or, _) => Some(Type::Bool),
        _ => None,
    }
}

/// Whether a value of type `found` is of the kind that is wanted, with no conversion.
pub(super) fn fits(found: &Type, wanted: &Type) -> bool {
    let is_keyed = |ty: &Type| matches!(ty, Type::Map(_) | Type::Object(_));

    (wanted.is_primitive() && found == wanted)
        || (wanted.is_sequence() && found.is_sequence())
        || (is_keyed(wanted) && is_keyed(found))
}

fn type_of_argument(document: Document, site: &Site, module: &Module) -> Option<Type> {
    let name = &site.attribute?.name.text;

    if site.slot()? == Slot::ModuleInput {
        let called = document.workspace.called_module(owner(site, module)?)?;
        return called.named(Kind::Variable, name)?.declared_type();
    }

    let unit = document.workspace.module_unit(&module.folder);
    let shapes = Shapes::at(site, &unit, iac_sema::ScopeId::ROOT);
    Some(shapes.field(name)?.ty())
}
