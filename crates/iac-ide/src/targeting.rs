//! What targeting the block at a place takes, in each root that reaches it.

use crate::document::Document;
use iac_graph::{BlockTargets, Impact, Mode, Note, Widening, targets_for};
use iac_model::{
    Address, Declaration, Definition, FileKind, Kind, Location, Module, SourceFile, Target,
};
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
    /// Its header.
    pub location: Location,
    scope: ScopeId,
    address: Address,
}

/// The block at an offset, once for each call of its module. One that cannot be targeted has none.
pub fn subjects(document: Document, offset: u32) -> Vec<Subject> {
    let Some(folder) = document.file.path().parent() else {
        return Vec::new();
    };
    subjects_among(document.workspace.usages(folder), document.file, offset)
}

/// The same, but in this root only.
pub fn subjects_in(root: &Arc<Root>, file: &SourceFile, offset: u32) -> Vec<Subject> {
    let mut usages = Vec::new();
    for (scope, module) in root.tree.modules() {
        if [&module.folder, module.run_folder()]
            .contains(&file.path().parent().unwrap_or(file.path()))
        {
            usages.push((root.clone(), scope));
        }
    }
    subjects_among(usages, file, offset)
}

fn subjects_among(
    usages: Vec<(Arc<Root>, ScopeId)>,
    file: &SourceFile,
    offset: u32,
) -> Vec<Subject> {
    let Some(definition) = targetable_at(file, offset) else {
        return Vec::new();
    };

    let mut subjects = Vec::new();
    for (root, scope) in usages {
        let module = root.tree.module(scope);
        if let Some(block) = module.and_then(|module| module.get(&definition.address)) {
            subjects.push(Subject::new(&root, scope, block));
        }
    }
    subjects
}

/// The block with this address in a root, or the one that `moved` blocks say it has become.
pub fn subject_named(root: &Arc<Root>, block: &Target) -> Option<Subject> {
    let calls = block.modules.iter();
    let mut addresses: Vec<Address> = calls
        .map(|step| Address::named(Kind::Module, step.name.clone()))
        .collect();
    addresses.extend(block.resource.iter().map(|step| step.address.clone()));
    let (last, calls) = addresses.split_last()?;

    let mut scope = ScopeId::ROOT;
    for call in calls {
        let call = successor(root.tree.module(scope)?, call)?;
        scope = root.tree.child(scope, call.id)?;
    }

    let found = successor(root.tree.module(scope)?, last)?;
    Some(Subject::new(root, scope, found))
}

/// The block with this address, after any renames within its module.
fn successor<'a>(module: &'a Module, address: &Address) -> Option<Declaration<'a>> {
    let mut address = address.clone();

    // Moves that form a cycle must not hold us.
    for _ in 0..=module.moves().count() {
        if let Some(block) = module.get(&address) {
            return Some(block);
        }

        let old = Target::from(&address);
        let to = module.moves().find(|moved| moved.from == old)?.to;
        address = match (&to.modules[..], to.resource) {
            ([], Some(resource)) => resource.address,
            ([call], None) => Address::named(Kind::Module, call.name.clone()),
            _ => return None,
        };
    }
    None
}

/// The block at an offset, if `-target` can name it.
pub(crate) fn targetable_at(file: &SourceFile, offset: u32) -> Option<&Definition> {
    if file.kind != FileKind::Configuration {
        return None;
    }
    file.definition_at(offset)
        .filter(|definition| definition.address.kind.is_targetable())
}

/// Where the block with this address starts in a file.
pub fn offset_of(file: &SourceFile, address: &str) -> Option<u32> {
    let mut definitions = file.definitions.iter();
    let found = definitions.find(|definition| definition.address.to_string() == address)?;
    Some(found.header_span().start)
}

impl Subject {
    fn new(root: &Arc<Root>, scope: ScopeId, block: Declaration) -> Self {
        let base = block.base();
        Self {
            root: root.clone(),
            location: base.file.at(base.node.header_span()),
            scope,
            address: block.address().clone(),
        }
    }

    /// The block's full address in its root, without keys.
    pub fn address(&self) -> String {
        format!("{}{}", self.prefix(), self.address)
    }

    /// `module.a.module.b.`, or empty in the root module.
    pub fn prefix(&self) -> &str {
        &self.root.tree.scope(self.scope).prefix
    }

    /// The answer for all of the block's instances, in each mode.
    pub fn impacts<const N: usize>(&self, workspace: &Workspace, modes: [Mode; N]) -> [Impact; N] {
        impacts(workspace, &self.root, modes, |values| self.targets(values))
    }

    fn targets(&self, values: &Values) -> BlockTargets {
        let module = values.tree.module(self.scope);
        let Some(block) = module.and_then(|module| module.get(&self.address)) else {
            return BlockTargets::default();
        };

        let targets = targets_for(values, self.scope, block);
        if !targets.is_empty() {
            return targets;
        }

        // Its module has no instances, but the block still has an address.
        let own = Target::from(block.address());
        vec![values.tree.target_from_root(self.scope, own)].into()
    }
}

/// The answer in each mode for the targets that `targets` picks, from one evaluation of the root.
pub fn impacts<const N: usize>(
    workspace: &Workspace,
    root: &Root,
    modes: [Mode; N],
    targets: impl Fn(&Values) -> BlockTargets,
) -> [Impact; N] {
    let planned = workspace.unit(root, &[]);
    let values = Values::new(&planned.unit);

    modes.map(|mode| {
        let targets = targets(&values);
        let mut impact = iac_graph::impact(root.graph(), &values, mode, targets, Widening::Refused);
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

/// The blocks of a file that get a code lens, each with the span of its header.
pub fn lenses(file: &SourceFile) -> Vec<(&Address, Span)> {
    if file.kind != FileKind::Configuration {
        return Vec::new();
    }

    file.definitions
        .iter()
        .filter(|definition| matches!(definition.address.kind, Kind::Resource | Kind::Module))
        .map(|definition| (&definition.address, definition.header_span()))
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
mod tests;
