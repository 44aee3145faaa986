//! The parts of a comparison that cannot be followed to single blocks.

use super::Version;
use super::fingerprint::Fingerprint;
use crate::gap::{Gap, GapReason, GapSubject};
use crate::history::{DifferenceKind, History};
use iac_model::{Meaning, Module, Section, Target};
use iac_sema::ScopeId;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(crate) fn gaps(old: Version, new: Version, history: &dyn History) -> Vec<Gap> {
    let mut gaps = Vec::new();
    add_damage(old, new, &mut gaps);
    add_untracked(new, history, &mut gaps);
    add_settings(old, new, history, &mut gaps);
    gaps
}

fn add_damage(old: Version, new: Version, gaps: &mut Vec<Gap>) {
    let tree = &old.graph.tree;
    for (scope, module) in tree.modules() {
        if module.is_damaged() {
            gaps.push(Gap {
                subject: GapSubject::module(tree.scope(scope).address()),
                reason: GapReason::EarlierDamage,
            });
        }
    }

    for file in &new.graph.tree.root().unknown_files {
        gaps.push(Gap {
            subject: GapSubject::File(file.path.clone()),
            reason: GapReason::UnknownFile(file.reason.clone()),
        });
    }

    // A change may be hidden anywhere, not only on the way from a target.
    let tree = &new.graph.tree;
    for scope in tree.ids() {
        let subject = GapSubject::module(tree.scope(scope).address());
        match &tree.scope(scope).module {
            Ok(module) if module.is_damaged() => gaps.push(Gap {
                subject,
                reason: GapReason::PresentDamage,
            }),
            Ok(_) => {}
            // The call of a remote module says all that could change in it.
            Err(reason) if reason.is_remote() => {}
            Err(reason) => gaps.push(Gap {
                subject,
                reason: GapReason::Module(reason.clone()),
            }),
        }
    }
}

/// The files of the unit whose earlier version is not known.
fn add_untracked(new: Version, history: &dyn History, gaps: &mut Vec<Gap>) {
    let configuration = new
        .graph
        .tree
        .modules()
        .flat_map(|(_, module)| &module.files)
        .map(|file| file.path());
    let variable_files = &new.values.unit.inputs().assumed.variable_files;
    let paths: BTreeSet<&Path> = configuration
        .chain(variable_files.iter().map(PathBuf::as_path))
        .collect();

    for path in paths {
        for difference in history.differences(path) {
            if let DifferenceKind::Unknown(why) = difference.kind {
                gaps.push(Gap {
                    subject: GapSubject::File(difference.path),
                    reason: GapReason::Untracked(why),
                });
            }
        }
    }
}

fn add_settings(old: Version, new: Version, history: &dyn History, gaps: &mut Vec<Gap>) {
    let tree = &new.graph.tree;
    for (scope, module) in tree.modules() {
        let entry = old.graph.locate(
            ScopeId::ROOT,
            &tree.target_from_root(scope, Target::default()),
        );
        let earlier = entry.and_then(|entry| old.graph.tree.module(old.graph.scope(entry)));

        if earlier.is_some_and(|earlier| settings(earlier) != settings(module)) {
            gaps.push(Gap {
                subject: GapSubject::module(tree.scope(scope).address()),
                reason: GapReason::SettingsChanged,
            });
        }
    }

    // Many repositories ignore the lock file on purpose, so only a known change counts.
    if let Some(lock_file) = &new.values.unit.providers().lock_file {
        let differences = history.differences(lock_file.path());
        if differences
            .iter()
            .any(|difference| difference.kind == DifferenceKind::Content)
        {
            gaps.push(Gap {
                subject: GapSubject::File(lock_file.path().to_owned()),
                reason: GapReason::SettingsChanged,
            });
        }
    }
}

/// A fingerprint of the providers that a module requires, and of its backend.
fn settings(module: &Module) -> u64 {
    let items = module
        .unnamed(Section::Terraform)
        .flat_map(|block| block.items());
    let relevant = items.filter(|item| {
        matches!(
            item.meaning,
            Meaning::Block(Section::RequiredProviders | Section::Backend | Section::Cloud)
        )
    });

    let mut print = Fingerprint::default();
    print.items(relevant.map(|item| item.node));
    print.finish()
}
