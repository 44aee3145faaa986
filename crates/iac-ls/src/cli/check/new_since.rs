//! `--new-since`: leaving out the findings that a commit had already.

use super::{check_all, is_about_settings};
use crate::cli::arguments::CheckOptions;
use anyhow::{Result, ensure};
use iac_graph::History;
use iac_lint::Diagnostic;
use iac_model::{FileKind, Source, SourceFile};
use iac_workspace::{Discovery, EarlierVersion, Workspace};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What tells a finding from others, wherever its lines and its file have moved to.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Fingerprint {
    code: &'static str,
    severity: &'static str,
    /// The address of the block that it is in.
    owner: String,
    /// The text that it points at, without spaces.
    text: String,
    message: String,
}

/// How many findings of the commit are left with each fingerprint, by folder.
#[derive(Default)]
struct Baseline(FxHashMap<Fingerprint, Vec<PathBuf>>);

/// Parses each text once, as long as findings come in order of file.
#[derive(Default)]
struct Owners(Option<SourceFile>);

/// Checks the same folders as they were at `reference`, and drops from `found` what was there.
/// Gives how many it dropped.
pub(super) fn drop_known(
    found: &mut Vec<Diagnostic>,
    reference: &str,
    workspace: &Workspace,
    discovery: &Discovery,
    options: &CheckOptions,
) -> Result<usize> {
    let Some(first) = discovery.files.keys().next() else {
        return Ok(0);
    };
    let earlier = EarlierVersion::at(reference, workspace, first)?;
    let is_in_one_repository = discovery.files.keys().all(|folder| earlier.covers(folder));
    ensure!(
        is_in_one_repository,
        "--new-since needs all paths to be in one git repository"
    );
    if found.is_empty() {
        return Ok(0);
    }

    // A file that is gone may live on under another name.
    let mut files = discovery.files.clone();
    let mut left_folders = Vec::new();
    for path in earlier.removed_files() {
        if let (Some(folder), Some(name), Some(_)) =
            (path.parent(), path.file_name(), FileKind::of(&path))
        {
            files
                .entry(folder.to_owned())
                .or_default()
                .insert(name.to_owned());
            left_folders.push(folder.to_owned());
        }
    }
    left_folders.retain(|folder| workspace.folder(folder).files.is_empty());

    earlier.workspace.index_all(&discovery.initialised_roots);
    earlier.workspace.index_all(&discovery.terragrunt_folders());
    let mut owners = Owners::default();
    let mut baseline = Baseline::default();
    for finding in check_all(&earlier.workspace, &files, options).found {
        baseline
            .0
            .entry(fingerprint(&finding, &mut owners))
            .or_default()
            .push(finding.folder().to_owned());
    }

    let count = found.len();
    found.retain(|finding| {
        let fingerprint = fingerprint(finding, &mut owners);
        let folder = finding.folder();
        let is_new_folder = || earlier.workspace.folder(folder).files.is_empty();

        let is_known = baseline.take(&fingerprint, |old| old == folder)
            || (is_new_folder()
                && baseline.take(&fingerprint, |old| {
                    left_folders.iter().any(|left| left == old)
                }));
        !is_known || is_about_settings(finding)
    });
    Ok(count - found.len())
}

impl Baseline {
    /// Each old finding excuses one present one, so a copy of a mistake is new.
    fn take(&mut self, fingerprint: &Fingerprint, is_its_folder: impl Fn(&Path) -> bool) -> bool {
        let Some(folders) = self.0.get_mut(fingerprint) else {
            return false;
        };
        let position = folders.iter().position(|folder| is_its_folder(folder));
        position
            .map(|position| folders.swap_remove(position))
            .is_some()
    }
}

impl Owners {
    fn at(&mut self, source: &Source, offset: u32) -> String {
        let Some(kind) = FileKind::of(&source.path) else {
            return String::new();
        };

        self.0.take_if(|file| {
            file.path() != source.path || !Arc::ptr_eq(&file.source.text, &source.text)
        });
        let parse = || {
            SourceFile::parse(
                Source::new(source.path.clone(), source.text.clone()),
                kind,
                None,
            )
        };
        let file = self.0.get_or_insert_with(parse);

        let next = file
            .definitions
            .partition_point(|definition| definition.span().end < offset);
        let owner = file
            .definitions
            .get(next)
            .filter(|definition| definition.span().touches(offset));
        owner
            .map(|owner| owner.address.to_string())
            .unwrap_or_default()
    }
}

fn fingerprint(finding: &Diagnostic, owners: &mut Owners) -> Fingerprint {
    let (source, span) = (&finding.location.source, finding.location.span);
    Fingerprint {
        code: finding.rule.code,
        severity: finding.severity.name(),
        owner: owners.at(source, span.start),
        text: source.text[span].split_whitespace().collect(),
        message: without_places(finding),
    }
}

/// A message without the lines, files and provider releases that it names.
fn without_places(finding: &Diagnostic) -> String {
    // A name with spaces in it is more than one word.
    let mut message = finding.message.clone();
    for (place, _) in &finding.related {
        message = message.replace(&*place.source.name(), "a.tf");
    }
    let (own, _) = message.split_once("going by ").unwrap_or((&message, ""));

    let mut kept = String::new();
    let mut previous = "";
    for word in own.split(' ') {
        let name = word.trim_matches(|character: char| !character.is_alphanumeric());
        if previous != "line" && FileKind::of(Path::new(name)).is_none() {
            kept += word;
        }
        previous = name;
    }
    kept
}
