//! What targeting the block at a place takes, in each root that reaches it.

use crate::Document;
use iac_graph::{Impact, Mode, Note, ScopeId, Shell, Target, Values, impact, relative_path};
use iac_model::{Address, Definition, FileKind, Kind, SourceFile, plural};
use iac_syntax::Span;
use iac_workspace::{Disk, Root, Workspace};
use std::sync::Arc;

/// A block in one of the places that its module has in a root.
pub struct Subject {
    pub root: Arc<Root>,
    scope: ScopeId,
    address: Address,
}

pub(crate) fn is_targetable(file: &SourceFile, definition: &Definition) -> bool {
    file.kind == FileKind::Configuration && definition.address.kind.is_targetable()
}

pub fn subjects(document: Document, offset: u32) -> Vec<Subject> {
    let Some(definition) = document
        .file
        .definition_at(offset)
        .filter(|found| is_targetable(document.file, found))
    else {
        return Vec::new();
    };
    let usages = document
        .file
        .path()
        .parent()
        .map(|folder| document.workspace.usages(folder))
        .unwrap_or_default();
    let declares = |(root, scope): &(Arc<Root>, ScopeId)| {
        root.tree
            .module(*scope)
            .is_some_and(|module| module.get(&definition.address).is_some())
    };
    usages
        .into_iter()
        .filter(declares)
        .map(|(root, scope)| Subject {
            root,
            scope,
            address: definition.address.clone(),
        })
        .collect()
}

impl Subject {
    /// The block's full address in its root.
    pub fn address(&self) -> String {
        format!(
            "{}{}",
            self.root.tree.scope(self.scope).prefix,
            self.address
        )
    }

    pub fn impacts<const N: usize>(&self, workspace: &Workspace, modes: [Mode; N]) -> [Impact; N] {
        let graph = self.root.graph();
        let block = self
            .root
            .tree
            .module(self.scope)
            .and_then(|module| module.get(&self.address));
        impacts(workspace, &self.root, modes, |values| {
            let targets = block
                .map(|block| graph.targets_for(values, self.scope, block))
                .filter(|targets| !targets.is_empty());
            targets.unwrap_or_else(|| {
                block
                    .map(|block| graph.block_target(self.scope, block))
                    .into_iter()
                    .collect()
            })
        })
    }
}

pub fn impacts<const N: usize>(
    workspace: &Workspace,
    root: &Root,
    modes: [Mode; N],
    targets: impl FnOnce(&Values) -> Vec<Target>,
) -> [Impact; N] {
    let (inputs, complaints) = workspace.inputs(root.tree.root(), &[]);
    let values = Values::new(&root.tree, &inputs, &Disk);
    let targets = targets(&values);
    modes.map(|mode| {
        let mut impact = impact(root.graph(), &values, mode, &targets);
        impact.notes.extend(complaints.iter().map(|reason| Note {
            code: "variables",
            message: format!("Variables are unknown, because {reason}."),
        }));
        impact
    })
}

/// The command for an answer, with the variable files that settings name and then `options`.
pub fn command(
    workspace: &Workspace,
    root: &Root,
    impact: &Impact,
    shell: Shell,
    options: &[(&str, String)],
) -> String {
    let files = workspace.configured_var_files(root.folder());
    let files = files
        .iter()
        .map(|path| ("-var-file", relative_path(root.folder(), path)));
    impact.command(
        shell,
        &files.chain(options.iter().cloned()).collect::<Vec<_>>(),
    )
}

/// Where the code lenses of a file go.
pub fn lenses(file: &SourceFile) -> Vec<Span> {
    let has_lens = |each: &&Definition| {
        is_targetable(file, each) && matches!(each.address.kind, Kind::Resource | Kind::Module)
    };
    file.definitions
        .iter()
        .filter(has_lens)
        .map(Definition::header_span)
        .collect()
}

/// Each root costs a graph, so a lens on a widely used module looks at a few.
const MAX_ROOTS_IN_LENS: usize = 3;

pub fn lens_title(document: Document, offset: u32) -> Option<String> {
    let subjects = subjects(document, offset);
    let impacts: Vec<Impact> = subjects
        .iter()
        .take(MAX_ROOTS_IN_LENS)
        .flat_map(|subject| subject.impacts(document.workspace, [Mode::Target]))
        .collect();
    let counts = impacts.iter().map(|impact| impact.unasked().count());
    let amount = match (
        counts.clone().min()?,
        counts.max()?,
        impacts.iter().all(|impact| impact.incomplete.is_empty()),
    ) {
        (0, 0, true) => "nothing else".to_owned(),
        (least, most, true) if least == most => least.to_string(),
        (least, most, true) => format!("{least} to {most}"),
        (least, _, false) => format!("{least} (list incomplete)"),
    };
    let callers = match subjects.len() {
        1 => String::new(),
        count if count > MAX_ROOTS_IN_LENS => {
            format!(" under the first {MAX_ROOTS_IN_LENS} of {count} callers")
        }
        count => format!(" under {}", plural(count, "caller")),
    };
    Some(format!("-target pulls in {amount}{callers}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn a_lens_counts_only_blocks_with_instances() {
        let fixture = Fixture::new(
            "resource \"t_a\" \"$0a\" { x = [t_a.b, t_a.c] }\nresource \"t_a\" \"b\" {}\nresource \"t_a\" \"c\" { count = 0 }\n",
        );
        assert_eq!(lenses(fixture.document().file).len(), 3);
        assert_eq!(
            lens_title(fixture.document(), fixture.offset).unwrap(),
            "-target pulls in 1"
        );
    }
}
