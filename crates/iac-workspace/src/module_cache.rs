//! The remote modules that `iac-ls fetch` has put into the user's cache.
//!
//! `packages/` holds each download, named by its content. `sources/` has a small file for each
//! source that was asked for, which names a folder in there. Both are made elsewhere and then
//! renamed into place, so a reader sees one whole or not at all.

use iac_model::{Declaration, Slot};
use sha2::{Digest, Sha256};
use std::path::{Component, Path, PathBuf};

/// The folder that holds the fetched modules.
#[derive(Clone, Debug, PartialEq)]
pub struct ModuleCache(pub PathBuf);

/// What a call asks for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Request {
    pub source: String,
    /// Empty if it has no constraint.
    pub version: String,
}

impl Request {
    /// `None` unless its source and its version are plain strings.
    pub fn of(call: Declaration) -> Option<Self> {
        let version = match call.get(Slot::Version) {
            Some(_) => call.text(Slot::Version)?,
            None => "",
        };
        Some(Self::new(call.text(Slot::Source)?, version))
    }

    /// `version` is empty if there is no constraint.
    pub fn new(source: &str, version: &str) -> Self {
        Self {
            source: source.to_owned(),
            version: version.split_whitespace().collect(),
        }
    }
}

impl ModuleCache {
    /// Where the downloads are.
    pub fn packages(&self) -> PathBuf {
        self.0.join("packages")
    }

    /// Where the records are.
    pub fn sources(&self) -> PathBuf {
        self.0.join("sources")
    }

    /// The file that names the folder for a request, relative to [`Self::packages`]. Its name is a
    /// hash, since a source may hold a password.
    pub fn record(&self, request: &Request) -> PathBuf {
        let key = format!("{}\0{}", request.source, request.version);
        self.sources().join(hex::encode(Sha256::digest(key)))
    }

    /// The folder of the module, if it was fetched.
    pub fn folder_of(&self, request: &Request) -> Option<PathBuf> {
        let relative = PathBuf::from(std::fs::read_to_string(self.record(request)).ok()?);
        let stays_inside = relative
            .components()
            .all(|part| matches!(part, Component::Normal(_)));

        let folder = self.packages().join(relative);
        (stays_inside && self.package_of(&folder).is_some() && folder.is_dir()).then_some(folder)
    }

    /// The top of the download that a path is in.
    pub fn package_of(&self, path: &Path) -> Option<PathBuf> {
        let mut parts = path.strip_prefix(&self.0).ok()?.iter();
        let (kind, name) = (parts.next()?, parts.next()?);
        Some(self.0.join(kind).join(name))
    }
}
