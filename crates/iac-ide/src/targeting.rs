//! What targeting the block at a place takes, in each root that reaches it.

use crate::document::Document;
use iac_graph::{Impact, Mode, Note, targets_for};
use iac_model::{Address, Definition, FileKind, Kind, SourceFile, Target};
use iac_sema::{ScopeId, Values, relative_path};
use iac_syntax::Span;
use iac_wording::{Flag, Shell};
use iac_workspace::{Root, Workspace};
use std::sync::Arc;

/// Each root costs a graph, so a lens on a widely used module looks at a few.
const MAX_ROOTS_IN_LENS: usize = 3;

/// A block in one of the places that its module has in a root.
pub struct Subject {
    pub root: Arc<Root>,
    scope: ScopeId,
    address: Address,
}

/// The block at an offset, once for each call of its module. One that cannot be targeted has none.
pub fn subjects(document: Document, offset: u32) -> Vec<Subject> {
    let Some(definition) = targetable_at(document.file, offset) else {
        return Vec::new();
    };
    let Some(folder) = document.file.path().parent() else {
        return Vec::new();
    };

    let mut subjects = Vec::new();
    for (root, scope) in document.workspace.usages(folder) {
        let module = root.tree.module(scope);
        if module.is_some_and(|module| module.get(&definition.address).is_some()) {
            subjects.push(Subject {
                root,
                scope,
                address: definition.address.clone(),
            });
        }
    }
    subjects
}

/// The block at an offset, if `-target` can name it.
pub(crate) fn targetable_at(file: &SourceFile, offset: u32) -> Option<&Definition> {
    if file.kind != FileKind::Configuration {
        return None;
    }
    file.definition_at(offset)
        .filter(|definition| definition.address.kind.is_targetable())
}

impl Subject {
    /// The block's full address in its root.
    pub fn address(&self) -> String {
        let prefix = &self.root.tree.scope(self.scope).prefix;
        format!("{prefix}{}", self.address)
    }

    /// The answer for all of the block's instances, in each mode.
    pub fn impacts<const N: usize>(&self, workspace: &Workspace, modes: [Mode; N]) -> [Impact; N] {
        impacts(workspace, &self.root, modes, |values| self.targets(values))
    }

    fn targets(&self, values: &Values) -> Vec<Target> {
        let module = values.tree.module(self.scope);
        let Some(block) = module.and_then(|module| module.get(&self.address)) else {
            return Vec::new();
        };

        let targets = targets_for(values, self.scope, block);
        if !targets.is_empty() {
            return targets;
        }

        // Its module has no instances, but the block still has an address.
        let own = Target::from(block.address());
        vec![values.tree.target_from_root(self.scope, own)]
    }
}

/// The answer in each mode for the targets that `targets` picks, from one evaluation of the root.
pub fn impacts<const N: usize>(
    workspace: &Workspace,
    root: &Root,
    modes: [Mode; N],
    targets: impl FnOnce(&Values) -> Vec<Target>,
) -> [Impact; N] {
    let planned = workspace.unit(root, &[]);
    let values = Values::new(&planned.unit);
    let targets = targets(&values);

    modes.map(|mode| {
        let mut impact = iac_graph::impact(root.graph(), &values, mode, &targets);
        for problem in &planned.problems {
            impact
                .notes
                .push(Note::UnknownVariables(problem.to_string()));
        }
        impact
    })
}

/// The command for an answer, with the variable files that settings name and then `flags`.
pub fn command(
    workspace: &Workspace,
    root: &Root,
    impact: &Impact,
    shell: Shell,
    flags: &[Flag],
) -> String {
    let mut all_flags = Vec::new();
    for path in workspace.configured_var_files(root.folder()) {
        all_flags.push(Flag {
            name: "-var-file",
            value: relative_path(root.folder(), &path),
        });
    }
    all_flags.extend_from_slice(flags);

    iac_wording::command(impact, shell, &all_flags)
}

/// Where the code lenses of a file go.
pub fn lenses(file: &SourceFile) -> Vec<Span> {
    if file.kind != FileKind::Configuration {
        return Vec::new();
    }

    file.definitions
        .iter()
        .filter(|definition| matches!(definition.address.kind, Kind::Resource | Kind::Module))
        .map(Definition::header_span)
        .collect()
}

/// What the lens of the block at an offset says.
pub fn lens_title(document: Document, offset: u32) -> Option<String> {
    let subjects = subjects(document, offset);
    let impacts: Vec<Impact> = subjects
        .iter()
        .take(MAX_ROOTS_IN_LENS)
        .flat_map(|subject| subject.impacts(document.workspace, [Mode::Target]))
        .collect();

    iac_wording::short_headline(&impacts, subjects.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    fn title(text: &str) -> String {
        let fixture = Fixture::new(text);
        lens_title(fixture.document(), fixture.offset).unwrap()
    }

    #[test]
    fn a_lens_counts_only_blocks_with_instances() {
        let text = r#"
resource "t_a" "$0a" { x = [t_a.b, t_a.c] }
resource "t_a" "b" {}
resource "t_a" "c" { count = 0 }
"#;

        assert_eq!(lenses(Fixture::new(text).document().file).len(), 3);
        assert_eq!(title(text), "-target pulls in 1");
    }

    #[test]
    fn a_lens_sums_up_the_first_callers() {
        let called = |times: usize| {
            let mut text = "#- main.tf\n".to_owned();
            for index in 0..times {
                text += &format!("module \"m{index}\" {{ source = \"./net\" }}\n");
            }
            title(&(text + "#- net/main.tf\nresource \"t_a\" \"$0a\" {}\n"))
        };

        assert_eq!(called(2), "-target pulls in nothing else under 2 callers");
        assert_eq!(
            called(4),
            "-target pulls in nothing else under the first 3 of 4 callers"
        );
    }

    #[test]
    fn a_broken_variable_file_is_noted() {
        let fixture = Fixture::new(
            r#"
#- main.tf
resource "t_a" "$0a" {}
#- terraform.tfvars
size = [
"#,
        );

        let subjects = subjects(fixture.document(), fixture.offset);
        let [impact] = subjects[0].impacts(&fixture.workspace, [Mode::Target]);

        let [Note::UnknownVariables(reason)] = &impact.notes[..] else {
            panic!("{:?}", impact.notes);
        };
        assert!(reason.starts_with("terraform.tfvars has a syntax error"));
    }
}
