//! Where a module call leads: a local folder, or what `init` installed.

use crate::{Workspace, read_source};
use iac_graph::{Loader, Unavailable, normalize_path};
use iac_model::{Constraint, Declaration, Module, Version};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// `modules.json`, by key.
pub(crate) type Manifest = FxHashMap<String, Installed>;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct ManifestFile {
    modules: Vec<Installed>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Installed {
    key: String,
    source: String,
    version: Option<String>,
    dir: String,
}

/// A root's `.terraform`, or where `TF_DATA_DIR` puts it.
pub(crate) fn data_folder(root: &Path) -> PathBuf {
    let name = std::env::var_os("TF_DATA_DIR").filter(|name| !name.is_empty());
    normalize_path(&root.join(name.unwrap_or(".terraform".into())))
}

fn is_local(source: &str) -> bool {
    ["./", "../", ".\\", "..\\"]
        .iter()
        .any(|prefix| source.starts_with(prefix))
        || matches!(source, "." | "..")
}

/// Follows links as Terraform does, but keeps the spelling of `folder` where that leads to the same place.
fn resolve(folder: &Path, source: &str) -> PathBuf {
    let joined = folder.join(source.replace('\\', "/"));
    let spelt = normalize_path(&joined);
    let Ok(real) = dunce::canonicalize(&joined) else {
        return spelt;
    };
    let has_no_link =
        || dunce::canonicalize(folder).is_ok_and(|base| normalize_path(&base.join(source)) == real);
    if real == spelt
        || (has_no_link() && dunce::canonicalize(&spelt).is_ok_and(|same| same == real))
    {
        spelt
    } else {
        real
    }
}

impl Workspace {
    /// The folder of a call whose source is a local path.
    pub fn local_source(&self, call: Declaration) -> Option<PathBuf> {
        let source = call.text("source").filter(|source| is_local(source))?;
        let caller = self.folder(&call.module.folder);
        let mut called = caller.called.lock();
        if let Some(known) = called.get(source) {
            return Some(known.clone());
        }
        let path = resolve(&caller.path, source);
        self.cache
            .callers
            .lock()
            .entry(path.clone().into())
            .or_default()
            .insert(caller.path.clone());
        called.insert(source.to_owned(), path.clone());
        Some(path)
    }

    fn installed(&self, root: &Path, call: Declaration, key: &str) -> Result<PathBuf, Unavailable> {
        let folder = data_folder(root).join("modules");
        self.consult(&folder);
        let manifest = self.cache.remember(&self.cache.manifests, &folder, || {
            let file = read_source(&folder.join("modules.json"))
                .ok()
                .and_then(|source| serde_json::from_str::<ManifestFile>(&source.text).ok());
            Arc::new(
                file.into_iter()
                    .flat_map(|file| file.modules)
                    .map(|entry| (entry.key.clone(), entry))
                    .collect(),
            )
        });
        let source = call.text("source");
        let entry = manifest.get(key).ok_or(if source.is_some() {
            Unavailable::NotInstalled
        } else {
            Unavailable::ComputedSource
        })?;
        let wanted = call
            .text("version")
            .and_then(Constraint::parse)
            .zip(entry.version.as_deref().and_then(Version::parse));
        if source.is_some_and(|source| !is_same_source(source, &entry.source))
            || wanted.is_some_and(|(constraint, version)| !constraint.admits(version))
        {
            return Err(Unavailable::Outdated);
        }
        let path = normalize_path(&root.join(&entry.dir));
        self.cache
            .callers
            .lock()
            .entry(path.clone().into())
            .or_default()
            .insert(call.module.folder.clone());
        Ok(path)
    }
}

/// The manifest spells a source in full, with a host, a scheme and `.git` that the configuration may leave out.
fn is_same_source(written: &str, recorded: &str) -> bool {
    let words = |source: &str| {
        let (location, query) = source.split_once('?').unwrap_or((source, ""));
        let mut query: Vec<&str> = query.split('&').collect();
        query.sort_unstable();
        let all = format!("{location} {}", query.join(" "))
            .replace("%2F", "/")
            .replace("%2f", "/")
            .to_lowercase();
        let words = all
            .split(|each: char| !each.is_alphanumeric())
            .filter(|word| !matches!(*word, "" | "git"));
        words.map(str::to_owned).collect::<Vec<_>>()
    };
    words(recorded).ends_with(&words(written))
}

impl Loader for Workspace {
    fn load(
        &self,
        root: &Module,
        call: Declaration,
        key: &str,
    ) -> Result<Arc<Module>, Unavailable> {
        let (path, absent) = match self.local_source(call) {
            Some(path) => (path, Unavailable::Missing),
            None => (
                self.installed(&root.folder, call, key)?,
                Unavailable::NotInstalled,
            ),
        };
        let folder = self.folder(&path);
        if folder.exists {
            Ok(folder.module(root.engine))
        } else {
            Err(absent)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::is_same_source;

    #[test]
    fn shorthand_sources_match_their_full_spelling_only() {
        assert!(is_same_source(
            "acme/net/aws",
            "registry.example/acme/net/aws"
        ));
        assert!(is_same_source(
            "git.example/a/b//c?ref=v1/x",
            "git::https://git.example/a/b.git//c?ref=v1%2Fx"
        ));
        assert!(!is_same_source(
            "git.example/a/b?ref=v2",
            "git::https://git.example/a/b.git?ref=v1"
        ));
        assert!(!is_same_source(
            "acme/net/aws",
            "registry.example/acme/net/aws//modules/x"
        ));
    }
}
