//! The root, workspace and variable files in which a file is evaluated, the others that it could
//! have, and what could not be looked into.

use iac_model::{Address, Builtin, Dialect, Engine, FileKind, Module};
use iac_sema::{Assumptions, ScopeId, Unit, Values, relative_path};
use iac_syntax::{BinaryOperator, Expr, ExprKind, StepKind};
use iac_workspace::{Root, Workspace, WorkspaceName};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// What the answers about one module rest on.
pub struct Context {
    /// The roots that reach the module, and the module itself.
    pub roots: Vec<PathBuf>,
    /// How many of those the answers are for. The rest of this is about the first of them.
    pub roots_in_use: usize,
    pub root: PathBuf,
    pub engine: Engine,
    pub assumed: Assumptions,
    /// The variable files that settings name, beside those that load unasked.
    pub chosen_var_files: Vec<PathBuf>,
    pub skipped: Vec<Skipped>,
}

/// What a user could pick for a root.
pub struct Alternatives {
    pub workspaces: BTreeSet<String>,
    pub var_files: BTreeSet<PathBuf>,
}

/// Something that the checks and answers could not look into.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Skipped {
    pub kind: SkippedKind,
    pub name: String,
    pub reason: String,
}

/// What sort of thing was skipped.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SkippedKind {
    Module,
    Provider,
    File,
}

/// The context of the module in `folder`. It needs the workspace's index to know every root.
pub fn context(workspace: &Workspace, folder: &Path) -> Context {
    let usages = workspace.usages(folder);
    let in_use: BTreeSet<&Path> = usages.iter().map(|(root, _)| root.folder()).collect();
    let root = &usages[0].0;
    let unit = workspace.unit(root, &[]).unit;

    let mut roots = workspace.outermost_callers(folder);
    roots.insert(root.folder().to_owned());
    if !workspace.is_installed(folder) {
        roots.insert(folder.to_owned());
    }

    Context {
        roots: roots.into_iter().collect(),
        roots_in_use: in_use.len(),
        root: root.folder().to_owned(),
        engine: root.tree.root().engine,
        assumed: unit.inputs().assumed.clone(),
        chosen_var_files: workspace.configured_var_files(root.folder()),
        skipped: skipped(&unit),
    }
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

fn skipped(unit: &Unit) -> Vec<Skipped> {
    let tree = unit.tree();
    let mut skipped = BTreeSet::new();
    let mut add = |kind, name: &str, reason: &str| {
        skipped.insert(Skipped {
            kind,
            name: name.to_owned(),
            reason: reason.to_owned(),
        });
    };

    for id in tree.ids() {
        let scope = tree.scope(id);
        let module = match &scope.module {
            Ok(module) => module,
            Err(reason) => {
                add(SkippedKind::Module, scope.address(), &reason.to_string());
                continue;
            }
        };

        for file in module.unreadable.iter().chain(&module.unknown_files) {
            let name = relative_path(tree.root().run_folder(), &file.path);
            add(SkippedKind::File, &name, &file.reason);
        }

        let typed = module
            .declarations()
            .filter(|block| block.kind().is_typed());
        let providers: BTreeSet<_> = typed.map(|block| block.provider().ty).collect();
        for provider in providers {
            let schemas = unit.schemas(id);
            if schemas.provider(&provider).is_none() {
                let reason = "its schema is not embedded; `schemaFile` or `fetchSchemas` gives it";
                add(SkippedKind::Provider, &schemas.source(&provider), reason);
            }
        }
    }
    skipped.into_iter().collect()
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

    #[test]
    fn modules_and_providers_that_cannot_be_looked_into_are_named() {
        let fixture = Fixture::new(
            r#"
module "remote" { source = "acme/net/aws" }
resource "aws_vpc" "a" {}
resource "terraform_data" "a" {}
resource "acme_box" "a" {}
"#,
        );
        let folder = fixture.document().file.path().parent().unwrap();

        let skipped = context(&fixture.workspace, folder).skipped;

        let names: Vec<&str> = skipped.iter().map(|found| found.name.as_str()).collect();
        assert_eq!(names, ["module.remote", "hashicorp/acme"]);
    }
}
