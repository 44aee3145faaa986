//! Who reads the outputs of a root: other roots through its state, and units that depend on it.

use crate::ties::Tie;
use crate::workspace::Workspace;
use iac_model::{Kind, Location, Module};
use iac_sema::state_uses;
use smol_str::SmolStr;
use std::path::{Path, PathBuf};

/// A place at which one root reads the outputs of another.
#[derive(Clone)]
pub struct OutputReader {
    pub root: PathBuf,
    /// `None` if any may be meant.
    pub output: Option<SmolStr>,
    /// Of the output's name, or else of the whole reference.
    pub location: Location,
    /// False if the state that is read there may be another root's.
    pub is_certain: bool,
    /// Every root whose outputs the same text reads.
    pub sources: Vec<PathBuf>,
}

/// An output that a change removes, and that is still read.
pub struct LostOutput {
    pub name: SmolStr,
    /// In the old version.
    pub location: Location,
    pub readers: Vec<OutputReader>,
}

/// Every place in the repository that reads, or may read, an output of the root in a folder.
pub fn output_readers(workspace: &Workspace, root: &Path) -> Vec<OutputReader> {
    let mut readers = Vec::new();

    for folder in workspace.tied_to(Tie::Needs, root) {
        let Some(unit) = workspace.unit_config(&folder) else {
            continue;
        };

        for read in &unit.output_reads {
            let mut dependencies = unit
                .dependencies
                .iter()
                .filter(|dependency| dependency.folder.as_deref() == Some(root));
            if dependencies.any(|dependency| {
                dependency.name.is_some()
                    && (read.dependency.is_none() || read.dependency == dependency.name)
            }) {
                readers.push(OutputReader {
                    root: folder.clone(),
                    output: read.output.clone(),
                    location: read.location.clone(),
                    is_certain: read.dependency.is_some(),
                    sources: vec![root.to_owned()],
                });
            }
        }
    }

    for unit in workspace.readers_of_state(root) {
        let reads = unit
            .states()
            .map(|states| states.reads())
            .unwrap_or_default();

        for (scope, module) in unit.tree().modules() {
            for used in state_uses(module) {
                let block = used.reference.declaration().map(|block| block.id);
                let meant: Vec<_> = reads
                    .iter()
                    .filter(|read| {
                        read.scope == scope
                            && Some(read.block) == block
                            && read.may_be(used.key.as_ref())
                    })
                    .collect();

                // A root that only fits less well than the writer is not read.
                let is_read = |read: &&iac_sema::StateRead| match &read.writer {
                    Some(writer) => writer == root,
                    None => read.candidates.iter().any(|candidate| candidate == root),
                };

                if meant.iter().any(is_read) {
                    readers.push(OutputReader {
                        root: unit.root().run_folder().to_owned(),
                        output: used.output.and_then(|step| step.name()).map(SmolStr::from),
                        location: used.location(),
                        is_certain: meant.iter().all(|read| read.writer.is_some()),
                        sources: meant
                            .iter()
                            .filter_map(|read| read.writer.clone())
                            .collect(),
                    });
                }
            }
        }
    }

    readers
}

/// The outputs that `old` has and `new` lacks, and that other roots name.
pub fn lost_outputs(workspace: &Workspace, old: &Module, new: &Module) -> Vec<LostOutput> {
    let mut lost = Vec::new();

    for output in old.of_kind(Kind::Output) {
        if new.named(Kind::Output, output.name()).is_none() && !new.may_hide(output.name()) {
            lost.push(LostOutput {
                name: output.name().into(),
                location: output.location(),
                readers: Vec::new(),
            });
        }
    }

    if lost.is_empty() {
        return lost;
    }

    for reader in output_readers(workspace, new.run_folder()) {
        if let Some(output) = lost
            .iter_mut()
            .find(|output| Some(&output.name) == reader.output.as_ref())
        {
            output.readers.push(reader);
        }
    }

    lost.retain(|output| !output.readers.is_empty());
    lost
}
