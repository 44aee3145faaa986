//! Variables' types and defaults, and variable files.

use crate::{Context, Rule, Severity};
use iac_model::{Declaration, Kind, Located, Module, SourceFile};
use iac_syntax::{Attribute, Expr, ExprKind};
use iac_value::{Fault, Type};
use std::sync::Arc;

pub(super) const INVALID_VARIABLE: Rule = Rule {
    code: "invalid-variable",
    summary: "A variable's type is not a type, or a value for it does not fit",
    explanation: "\
This covers defaults and `.tfvars` files, where a value must also be literal. A misfit is a warning in a file that
Terraform does not load by itself, since the file may be meant for another module.",
};

pub(super) const UNDECLARED_VARIABLE: Rule = Rule {
    code: "undeclared-variable",
    summary: "A variable file or a test sets a variable that the module does not declare",
    explanation: "\
The value is never used. A `.tfvars` file belongs to the module in its folder or, failing that, to the nearest one up
to two folders above, if that declares at least half of its names.",
};

pub(super) fn check_declaration(cx: &mut Context, variable: Declaration) {
    let Some(ty) = variable
        .attribute("type")
        .filter(|_| variable.kind() == Kind::Variable && !variable.is_damaged())
    else {
        return;
    };
    let has_error = ty
        .file
        .tree
        .errors
        .iter()
        .any(|error| error.span.meets(ty.node.span()));
    if Type::parse(&ty.node.value).is_none() && ty.node.value.as_str().is_none() && !has_error {
        let message = "This is not a type; use `string`, `number`, `bool`, `any`, or `list()`, `set()`, `map()`, `tuple()` or `object()` of those";
        cx.error(&INVALID_VARIABLE, ty.file.at(ty.node.value.span), message);
    }
    variable
        .attribute("default")
        .inspect(|default| check_fit(cx, variable, default.value(), Severity::Error));
}

fn check_fit(cx: &mut Context, variable: Declaration, value: Located<Expr>, severity: Severity) {
    let Some(ty) = variable.expression("type").and_then(Type::parse) else {
        return;
    };
    let constant = iac_value::constant(value.node);
    if !constant.has_unknown() && constant.convert(&ty) == Err(Fault::Invalid) {
        cx.report(
            &INVALID_VARIABLE,
            severity,
            value.file.at(value.node.span),
            format!(
                "This value does not fit `{}`, which is of type {ty}",
                variable.address()
            ),
        );
    }
}

pub(super) fn check_assignments(cx: &mut Context, file: &Arc<SourceFile>) {
    if !file.tree.gaps.is_empty() {
        return;
    }
    let module = cx.workspace.module_of(file);
    let name = file.source.name();
    let is_loaded = name.starts_with("terraform.tfvars") || name.contains(".auto.tfvars");
    let severity = Severity::error_if(is_loaded && cx.folder.has_configuration());
    for block in file.tree.body.blocks() {
        cx.report(
            &INVALID_VARIABLE,
            severity,
            file.at(block.kind.span),
            "A variable file holds only `name = value` lines, and no blocks",
        );
    }
    for assignment in file.tree.body.attributes() {
        let found = Located {
            file,
            node: assignment,
        };
        let variable = module
            .as_deref()
            .and_then(|module| declared(cx, module, found));
        // Terraform does not evaluate what it has no variable for.
        let severity = if variable.is_some() {
            severity
        } else {
            Severity::Warning
        };
        match first_computed(&assignment.value, &mut Vec::new()) {
            Some(computed) => {
                _ = cx.report(
                    &INVALID_VARIABLE,
                    severity,
                    file.at(computed.span),
                    "A variable file cannot use references or functions",
                )
            }
            None => _ = variable.map(|variable| check_fit(cx, variable, found.value(), severity)),
        }
    }
}

fn first_computed<'a>(expr: &'a Expr, bound: &mut Vec<&'a iac_syntax::Name>) -> Option<&'a Expr> {
    match &expr.kind {
        ExprKind::Invalid(_) | ExprKind::Conditional(_) => return None,
        ExprKind::Call(_) => return Some(expr),
        ExprKind::Path(root, _) if bound.iter().all(|name| name.text != root.text) => {
            return Some(expr);
        }
        _ => {}
    }
    let mut first = None;
    expr.for_each_child(bound, &mut |child, bound| {
        first = first.or_else(|| first_computed(child, bound))
    });
    first
}

/// The variable that an assignment sets, or else a warning.
pub(super) fn declared<'m>(
    cx: &mut Context,
    module: &'m Module,
    assignment: Located<Attribute>,
) -> Option<Declaration<'m>> {
    let name = &assignment.node.name.text;
    let variable = module.named(Kind::Variable, name);
    if variable.is_none() && !module.may_hide(name) {
        let near = cx.closest(name, module.of_kind(Kind::Variable).map(Declaration::name));
        let location = assignment.name_location();
        cx.warning(
            &UNDECLARED_VARIABLE,
            location.clone(),
            format!("The module has no variable `{name}`"),
        )
        .suggest(near, location);
    }
    variable
}
