//! The workspaces and variable files that a user could pick for a root.

use iac_model::{Address, Builtin, Dialect, FileKind, Module};
use iac_sema::{ScopeId, Values};
use iac_syntax::{BinaryOperator, Expr, ExprKind, StepKind};
use iac_workspace::{Root, Workspace, WorkspaceName};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// What a user could pick for a root.
pub struct Alternatives {
    pub workspaces: BTreeSet<String>,
    pub var_files: BTreeSet<PathBuf>,
}

/// The workspaces that a root has state for or tells apart, and its variable files.
pub fn alternatives(workspace: &Workspace, root: &Root) -> Alternatives {
    let unit = workspace.unit(root, &[]).unit;
    let values = Values::new(&unit);

    let mut workspaces = BTreeSet::from(["default".to_owned()]);
    workspaces.extend(unit.inputs().assumed.workspace.clone());
    workspaces.extend(iac_workspace::subfolders(
        &root.folder().join("terraform.tfstate.d"),
    ));
    for (scope, module) in root.tree.modules() {
        add_names_in(module, scope, &values, &mut workspaces);
    }
    workspaces.retain(|name| name.parse::<WorkspaceName>().is_ok());

    let mut var_files = BTreeSet::from_iter(workspace.configured_var_files(root.folder()));
    for file in workspace.companions(root.tree.root()) {
        let is_loaded = unit
            .inputs()
            .assumed
            .variable_files
            .iter()
            .any(|path| path == file.path());
        if file.kind == FileKind::Variables && !is_loaded {
            var_files.insert(file.path().to_owned());
        }
    }

    Alternatives {
        workspaces,
        var_files,
    }
}

/// Adds what `terraform.workspace` is compared with, and the keys of the maps that it indexes.
fn add_names_in(module: &Module, scope: ScopeId, values: &Values, names: &mut BTreeSet<String>) {
    for declaration in module.declarations() {
        let mut references = declaration.references();
        if !references.any(|used| used.node.target.builtin() == Some(Builtin::Workspace)) {
            continue;
        }

        declaration.walk_arguments(&mut |_, argument| {
            argument.walk_values(&mut |expr, _, _| {
                let Some(other) = counterpart(expr) else {
                    return;
                };

                let value = values.evaluate(values.any_instance(scope), &other);
                let texts = std::iter::once(&value).chain(value.items().unwrap_or_default());
                names.extend(texts.filter_map(|text| text.as_str().map(str::to_owned)));
                if let Ok(entries) = value.entries() {
                    names.extend(entries.keys().map(ToString::to_string));
                }
            });
        });
    }
}

/// The expression that `expr` compares with the workspace, or looks it up in.
fn counterpart(expr: &Expr) -> Option<Expr> {
    match &expr.kind {
        ExprKind::Binary(BinaryOperator::Eq | BinaryOperator::NotEq, sides) => match &**sides {
            [name, other] | [other, name] if is_workspace(name) => Some(other.clone()),
            _ => None,
        },
        ExprKind::Call(call) if matches!(call.name.text.as_str(), "lookup" | "contains") => {
            match &call.arguments[..] {
                [collection, name, ..] if is_workspace(name) => Some(collection.clone()),
                _ => None,
            }
        }
        ExprKind::Path(root, steps) => {
            let index = steps
                .iter()
                .position(|step| matches!(&step.kind, StepKind::Index(key) if is_workspace(key)))?;
            Some(Expr {
                kind: ExprKind::Path(root.clone(), steps[..index].into()),
                span: expr.span,
            })
        }
        _ => None,
    }
}

fn is_workspace(expr: &Expr) -> bool {
    expr.unwrapped().as_path().is_some_and(|(root, steps)| {
        let start = Address::of_path(&root.text, steps, Dialect::Configuration);
        start.address.builtin() == Some(Builtin::Workspace)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn a_root_offers_the_workspaces_that_it_tells_apart_and_its_variable_files() {
        let fixture = Fixture::new(
            r#"
#- main.tf
variable "n" {}
locals {
  sizes   = { dev = 1, "not a name" = 2 }
  secrets = sensitive({ hidden = 1 })
  a       = terraform.workspace == "prod" ? local.sizes[terraform.workspace] : 0
  b       = [contains(["qa"], terraform.workspace), local.secrets[terraform.workspace]]
}
#- terraform.tfstate.d/old/terraform.tfstate
#- terraform.tfvars
#- env/prod.tfvars
n = 1
"#,
        );
        let folder = fixture.document().file.path().parent().unwrap();

        let found = alternatives(&fixture.workspace, &fixture.workspace.root(folder));

        assert_eq!(
            Vec::from_iter(found.workspaces),
            ["default", "dev", "old", "prod", "qa"]
        );
        assert_eq!(
            Vec::from_iter(found.var_files),
            [folder.join("env/prod.tfvars")]
        );
    }
}
