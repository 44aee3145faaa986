//! The type that the expression at the cursor should have.

use super::bodies::assigned_module;
use crate::cursor::{Shapes, owners_expression};
use crate::document::Document;
use iac_model::{Kind, Module, Site, Slot};
use iac_syntax::{BinaryOperator, Expr, ExprKind, UnaryOperator};
use iac_value::Type;

/// The functions whose arguments are of the kind that their result is.
const KEEPING_THE_TYPE: [&str; 7] = [
    "coalesce", "concat", "merge", "tolist", "tomap", "toset", "try",
];

/// The type that is wanted of the innermost expression, if its place tells.
pub(super) fn wanted_type(document: Document, site: &Site, module: &Module) -> Option<Type> {
    if let [.., parent, inner] = &site.exprs[..] {
        match &parent.kind {
            ExprKind::Conditional(parts) if parts[0].span == inner.span => return Some(Type::Bool),
            ExprKind::Unary(UnaryOperator::Not, _)
            | ExprKind::Binary(BinaryOperator::And | BinaryOperator::Or, _) => {
                return Some(Type::Bool);
            }
            _ => {}
        }
    }

    type_within(type_of_argument(document, site, module)?, &site.exprs)
}

/// The type that is wanted of the last of `exprs`, which lead to it from a value that is to be a
/// `wanted`.
pub(super) fn type_within(mut wanted: Type, exprs: &[&Expr]) -> Option<Type> {
    for pair in exprs.windows(2) {
        wanted = type_of_part(&wanted, pair[0], pair[1])?;
    }
    Some(wanted)
}

/// What is wanted of `part`, where `whole` is to be a `wanted`.
fn type_of_part(wanted: &Type, whole: &Expr, part: &Expr) -> Option<Type> {
    let is_part = |expr: &Expr| expr.span == part.span;

    let ty = match &whole.kind {
        ExprKind::Parenthesized(_) => wanted,
        ExprKind::Conditional(parts) if !is_part(&parts[0]) => wanted,
        ExprKind::Call(call) if KEEPING_THE_TYPE.contains(&call.name.text.as_str()) => wanted,
        ExprKind::For(clause) if is_part(&clause.value) && !clause.groups => wanted.element()?,
        ExprKind::Tuple(items) => match wanted {
            Type::Tuple(types) => types.get(items.iter().position(is_part)?)?,
            _ => wanted.element()?,
        },
        ExprKind::Object(entries) => {
            let (key, _) = entries.iter().find(|(_, value)| is_part(value))?;
            wanted
                .element()
                .or_else(|| wanted.attribute(key.as_str()?))?
        }
        _ => return None,
    };
    Some(ty.clone())
}

/// Whether a value of type `found` is of the kind that is wanted, with no conversion.
pub(super) fn fits(found: &Type, wanted: &Type) -> bool {
    let is_keyed = |ty: &Type| matches!(ty, Type::Map(_) | Type::Object(_));

    (wanted.is_primitive() && found == wanted)
        || (wanted.is_sequence() && found.is_sequence())
        || (is_keyed(wanted) && is_keyed(found))
}

/// An object with an attribute for each variable of these modules.
pub(super) fn type_of_inputs<'m>(modules: impl Iterator<Item = &'m Module>) -> Type {
    let variables = modules.flat_map(|module| module.of_kind(Kind::Variable));

    Type::object(variables.map(|variable| {
        let member = iac_value::Member {
            default: variable
                .get(Slot::Default)
                .map(|_| iac_value::Value::null(Type::Any)),
            description: variable.text(Slot::Description).unwrap_or_default().into(),
            ..iac_value::Member::required(variable.declared_type().unwrap_or(Type::Any))
        };
        (variable.name().into(), member)
    }))
}

pub(super) fn type_of_argument(document: Document, site: &Site, module: &Module) -> Option<Type> {
    let name = &site.attribute?.name.text;

    match site.slot()? {
        Slot::ModuleInput | Slot::Assignment => {
            return assigned_module(document, site)?
                .named(Kind::Variable, name)?
                .declared_type();
        }
        Slot::Inputs => {
            let called = document
                .workspace
                .called_module(crate::cursor::owner(site, module)?)?;
            return Some(type_of_inputs(std::iter::once(&*called)));
        }
        Slot::Default => return Type::parse(owners_expression(site, module, Slot::Type)?),
        _ => {}
    }

    let unit = document.workspace.unit_of_module(module);
    let shapes = Shapes::at(site, &unit, iac_sema::ScopeId::ROOT);
    Some(shapes.field(name)?.ty())
}
