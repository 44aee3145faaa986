//! `modules.json`, in which `init` records the modules that it installed for a root.

use crate::source::{FileSource, is_absence};
use iac_model::{ModuleConstraint, ModuleSource};
use iac_sema::Unavailable;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::path::Path;

pub(crate) const MANIFEST_FILE: &str = "modules.json";

pub(crate) enum Manifest {
    /// By key: the names of the calls from the root, joined by dots.
    Records(FxHashMap<String, Record>),
    Unreadable,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct ManifestFile {
    modules: Option<Vec<Record>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Record {
    key: String,
    source: String,
    version: Option<String>,
    dir: String,
}

/// What a module call asks for, as far as that is written in plain strings.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    pub(crate) source: Option<&'a str>,
    pub(crate) version: Option<&'a str>,
}

impl Manifest {
    /// The manifest in `folder`, if there is one.
    pub(crate) fn read(files: &dyn FileSource, folder: &Path) -> Option<Self> {
        let bytes = match files.read(&folder.join(MANIFEST_FILE)) {
            Ok(bytes) => bytes,
            Err(error) if is_absence(&error) => return None,
            // The fault is with a folder above, so there is no sign of a manifest.
            Err(_) if files.resolve(folder).is_err() => return None,
            Err(_) => return Some(Self::Unreadable),
        };

        // Terraform takes an empty file for one without records.
        if bytes.is_empty() {
            return Some(Self::Records(FxHashMap::default()));
        }
        let Ok(file) = serde_json::from_slice::<ManifestFile>(&bytes) else {
            return Some(Self::Unreadable);
        };

        let records = file.modules.into_iter().flatten();
        let by_key = records.map(|record| (record.key.clone(), record));
        Some(Self::Records(by_key.collect()))
    }

    /// Where the module for a call is installed, relative to the root.
    pub(crate) fn folder_of(&self, key: &str, wanted: Wanted) -> Result<&str, Unavailable> {
        let Self::Records(records) = self else {
            return Err(Unavailable::BadManifest);
        };
        let record = records.get(key).ok_or(wanted.when_not_installed())?;

        if wanted.rules_out(record) {
            return Err(Unavailable::Outdated);
        }
        Ok(&record.dir)
    }
}

impl Wanted<'_> {
    pub(crate) fn when_not_installed(self) -> Unavailable {
        match self.source {
            Some(_) => Unavailable::NotInstalled,
            None => Unavailable::ComputedSource,
        }
    }

    fn rules_out(self, record: &Record) -> bool {
        if let Some(source) = self.source
            && !ModuleSource::parse(source).is_installed_as(&record.source)
        {
            return true;
        }

        let constraint = self.version.and_then(ModuleConstraint::parse);
        match (constraint, &record.version) {
            (Some(constraint), Some(version)) => constraint.admits(version) == Some(false),
            (Some(_), None) => true,
            (None, _) => false,
        }
    }
}
