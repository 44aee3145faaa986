//! `.tftest.hcl` files, against the module that they test.

use super::{language, references, variables};
use crate::{Context, Severity};
use iac_model::{Kind, Located, Role, SourceFile};
use std::sync::Arc;

pub(super) fn check(cx: &mut Context, file: &Arc<SourceFile>) {
    language::check_file(cx, file, iac_schema::test_file());
    if !file.tree.gaps.is_empty() {
        return;
    }
    for run in file
        .definitions
        .iter()
        .filter(|each| each.address.kind == Kind::Run)
    {
        let Some(module) = cx.workspace.module_under_test(file, &run.block) else {
            continue;
        };
        let assignments = run
            .block
            .body
            .blocks_of("variables")
            .flat_map(|block| block.body.attributes());
        // A value that only the test's own conditions read needs no variable.
        let is_read = |name: &str| {
            run.references
                .iter()
                .any(|each| each.target.kind == Kind::Variable && each.target.name == name)
        };
        for assignment in assignments.filter(|assignment| !is_read(&assignment.name.text)) {
            variables::declared(
                cx,
                &module,
                Located {
                    file,
                    node: assignment,
                },
            );
        }
        for reference in run
            .references
            .iter()
            .filter(|each| each.role == Role::Value && each.argument == "assert")
        {
            // Variables may come from the test or the command line, and an OpenTofu test can name more than blocks.
            let is_in_module = reference.target.kind.is_resource()
                || matches!(
                    reference.target.kind,
                    Kind::Output | Kind::Local | Kind::Module
                );
            if is_in_module && module.get(&reference.target).is_none() {
                references::undeclared(
                    cx,
                    &module,
                    Located {
                        file,
                        node: reference,
                    },
                    Severity::Error,
                );
            }
        }
    }
}
