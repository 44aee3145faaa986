//! Where a backend keeps a state, and whether that is the state which a reader names.

use crate::text_pattern::{ANY, WORKSPACE, may_be_equal};
use iac_sema::normalize_path;
use std::path::Path;

/// The file of a root without a backend.
pub(crate) const LOCAL_STATE: &str = "terraform.tfstate";

/// Words that any key may have, and that so tell no root from another.
const COMMON_WORDS: [&str; 7] = [
    "terraform",
    "tfstate",
    "state",
    "states",
    "default",
    "env",
    "tofu",
];

/// Every part is a [pattern](crate::text_pattern).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StateAddress {
    backend: String,
    /// The bucket, the account and container, or the host and organization.
    store: Vec<String>,
    /// Of the default workspace.
    key: String,
    /// Of any other.
    workspace_key: String,
}

/// How well a state fits what a reader names, the worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// Too little is known to rule it out.
    Possible,
    /// What is known of the keys agrees, and has a telling word.
    Partial,
    /// The keys are the same, but a store is unknown.
    SameKey,
    Exact,
}

/// Gives the setting of a backend with a name such as `key` or `workspaces.name`.
pub(crate) type Setting<'a> = &'a dyn Fn(&str) -> Option<String>;

impl StateAddress {
    /// `folder` is where a relative path starts. What a backend needs and lacks is unknown, since
    /// `init` may be given it.
    pub(crate) fn new(backend: &str, setting: Setting, folder: &Path) -> Self {
        let or = |name, default: &str| setting(name).unwrap_or_else(|| default.to_owned());
        let needed = |name| or(name, &ANY.to_string());
        let path = |written: String| match written.starts_with(ANY) {
            true => written,
            false => iac_sema::with_slashes(&normalize_path(&folder.join(written))),
        };

        let (store, key, workspace_key) = match backend {
            "s3" => {
                let (prefix, key) = (or("workspace_key_prefix", "env:"), needed("key"));
                let workspace_key = format!("{prefix}/{WORKSPACE}/{key}");
                (
                    vec![needed("bucket")],
                    key,
                    workspace_key.trim_start_matches('/').to_owned(),
                )
            }
            "gcs" => {
                let prefix = needed("prefix");
                let key_of = |name: &str| format!("{}/{name}.tfstate", prefix.trim_matches('/'));
                (
                    vec![needed("bucket")],
                    key_of("default"),
                    key_of(&WORKSPACE.to_string()),
                )
            }
            "azurerm" => {
                let store = vec![needed("storage_account_name"), needed("container_name")];
                (
                    store,
                    needed("key"),
                    format!("{}env:{WORKSPACE}", needed("key")),
                )
            }
            "local" => {
                let workspaces = path(or("workspace_dir", "terraform.tfstate.d"));
                (
                    Vec::new(),
                    path(or("path", LOCAL_STATE)),
                    format!("{workspaces}/{WORKSPACE}/{LOCAL_STATE}"),
                )
            }
            "remote" | "cloud" => {
                let store = vec![or("hostname", "app.terraform.io"), needed("organization")];
                let prefixed = || Some(format!("{}{WORKSPACE}", setting("workspaces.prefix")?));
                let name = setting("workspaces.name")
                    .or_else(prefixed)
                    .unwrap_or(ANY.into());
                (store, name.clone(), name)
            }
            "consul" => (
                vec![needed("address")],
                needed("path"),
                format!("{}-env:{WORKSPACE}", needed("path")),
            ),
            "http" => (Vec::new(), needed("address"), needed("address")),
            _ => (Vec::new(), ANY.into(), ANY.into()),
        };

        let backend = if backend == "cloud" {
            "remote"
        } else {
            backend
        };
        Self {
            backend: backend.to_owned(),
            store,
            key,
            workspace_key,
        }
    }

    /// The one state that a reader takes from such a backend.
    pub(crate) fn in_workspace(mut self, workspace: Option<&str>) -> Self {
        match workspace {
            None | Some("" | "default") => self.workspace_key = self.key.clone(),
            Some(name) => {
                let name = name.replace(ANY, &WORKSPACE.to_string());
                self.workspace_key = self.workspace_key.replace(WORKSPACE, &name);

                // A workspace of which nothing is known may be the default one.
                if name != WORKSPACE.to_string() {
                    self.key = self.workspace_key.clone();
                }
            }
        }

        self
    }

    /// Equal for the states that are written to one place. A path on the disk needs no more than
    /// itself.
    pub(crate) fn place(&self) -> Self {
        if self.local_path().is_some() {
            self.default_state()
        } else {
            self.clone()
        }
    }

    /// The same, without the other workspaces.
    pub(crate) fn default_state(&self) -> Self {
        Self {
            workspace_key: String::new(),
            ..self.clone()
        }
    }

    /// The file that it is, for a local state.
    pub(crate) fn local_path(&self) -> Option<&Path> {
        (self.backend == "local").then(|| Path::new(&self.key))
    }

    pub(crate) fn is_known(&self) -> bool {
        let mut parts = self
            .store
            .iter()
            .chain([&self.backend, &self.key, &self.workspace_key]);
        parts.all(|part| !part.contains(ANY))
    }

    /// How well it fits a state from [`Self::in_workspace`]. `None` if that is surely another.
    pub(crate) fn fit(&self, read: &Self) -> Option<Fit> {
        if self.backend.contains(ANY) || read.backend.contains(ANY) {
            return Some(Fit::Possible);
        }

        let stores = || self.store.iter().zip(&read.store);
        if self.backend != read.backend || stores().any(|(own, other)| !may_be_equal(own, other)) {
            return None;
        }

        let is_same_store = stores().all(|(own, other)| own == other && !own.contains(ANY));
        let fit_of = |own: &String| fit_of_keys(own, &read.workspace_key, is_same_store);
        let as_default = may_be_equal(&self.key, &read.key).then_some(Fit::Possible);

        fit_of(&self.key)
            .max(fit_of(&self.workspace_key))
            .max(as_default)
    }
}

fn fit_of_keys(written: &str, read: &str, is_same_store: bool) -> Option<Fit> {
    if !may_be_equal(written, read) {
        return None;
    }

    // The name of a workspace may be anything, so a key that fits only thanks to it is less sure.
    let is_known = !written.contains(ANY) && !read.contains(ANY);
    let is_same = is_known && (written.contains(WORKSPACE) || !read.contains(WORKSPACE));
    let shares_a_word =
        telling_words(read).any(|word| telling_words(written).any(|own| own == word));

    Some(match (is_same, is_same_store, shares_a_word) {
        (true, true, _) => Fit::Exact,
        (true, false, true) => Fit::SameKey,
        (false, _, true) => Fit::Partial,
        (_, _, false) => Fit::Possible,
    })
}

fn telling_words(key: &str) -> impl Iterator<Item = &str> {
    let words = key.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| !word.is_empty() && !COMMON_WORDS.contains(word))
}
