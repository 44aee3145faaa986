//! What is kept of previews between requests: a marker, its hover and its fix all need the same one.

use iac_graph::preview::Extent;
use iac_ide::preview::RootPreview;
use iac_workspace::{EarlierVersion, GitError, ReferenceRecords, Workspace};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

type Shared<K, V> = Arc<Mutex<FxHashMap<K, V>>>;

/// The commit that a folder is compared with, or why there is none.
pub(super) type Base = Result<Arc<EarlierVersion>, Arc<GitError>>;

/// Forgetting replaces the maps, so that a request on an older snapshot cannot add to the new ones.
#[derive(Clone, Default)]
pub(super) struct Previews {
    bases: Shared<PathBuf, (Base, ReferenceRecords)>,
    of_roots: Shared<(PathBuf, Extent), Arc<RootPreview>>,
}

impl Previews {
    /// After an edit, which leaves the commit and the disk as they were.
    pub(super) fn forget_answers(&mut self) {
        self.of_roots = Shared::default();
    }

    /// After a change to the disk or the settings.
    pub(super) fn forget_all(&mut self) {
        *self = Self::default();
    }

    /// The version of `folder` that `reference` names.
    pub(super) fn base(&self, workspace: &Workspace, reference: &str, folder: &Path) -> Base {
        let mut bases = self.bases.lock();
        let (base, records) = bases.entry(folder.to_owned()).or_insert_with(|| {
            let earlier = EarlierVersion::at(reference, workspace, folder);
            let records = ReferenceRecords::of(reference, workspace, folder);
            (earlier.map(Arc::new).map_err(Arc::new), records)
        });

        // The request that found them may have been cancelled, and with it what it had noted.
        records.note(workspace);
        base.clone()
    }

    /// The preview of each root that the answers about a document are for.
    pub(super) fn reaching(
        &self,
        document: iac_ide::Document,
        earlier: &EarlierVersion,
        extent: Extent,
    ) -> Vec<Arc<RootPreview>> {
        let workspace = document.workspace;
        let usages = document
            .run_folders()
            .into_iter()
            .flat_map(|folder| workspace.usages(&folder));
        let mut roots: Vec<_> = usages.map(|(root, _)| root).collect();
        roots.dedup_by(|root, other| root.folder() == other.folder());

        let mut previews = Vec::new();
        for root in roots {
            let mut known = self.of_roots.lock();
            let preview = known
                .entry((root.folder().to_owned(), extent))
                .or_insert_with(|| Arc::new(RootPreview::new(workspace, earlier, root, extent)));
            previews.push(preview.clone());
        }
        previews
    }
}
