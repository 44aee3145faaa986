//! Where a unit's module, or a part of a stack, comes from.

use iac_model::Location;
use iac_sema::normalize_path;
use std::path::{Path, PathBuf};

/// A `source` argument.
#[derive(Clone)]
pub struct Source {
    pub location: Location,
    /// `None` if it cannot be told.
    pub chosen: Option<ModuleSource>,
    /// What the branches of its conditionals give, with `None` for one that cannot be told.
    pub alternatives: Vec<Option<ModuleSource>>,
    /// Where its files are, if they are at hand.
    pub folder: Option<PathBuf>,
    pub may_vary: bool,
}

/// What a source stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum ModuleSource {
    Local(PathBuf),
    /// As the `source` and the `version` of a module call would have it.
    Remote {
        source: String,
        version: String,
    },
}

impl ModuleSource {
    /// `folder` is where a relative path starts.
    pub(crate) fn parse(text: &str, folder: &Path) -> Self {
        if let Some(address) = text.strip_prefix("tfr://") {
            let (module, query) = address.split_once('?').unwrap_or((address, ""));
            let version = query
                .split('&')
                .find_map(|pair| pair.strip_prefix("version="));
            let module = module.trim_end_matches("//.").trim_matches('/');
            return Self::Remote {
                source: module.to_owned(),
                version: version.unwrap_or_default().to_owned(),
            };
        }

        // Unlike in a module call, a path needs no `./`, and nothing without `tfr` is in a registry.
        let path = text.strip_prefix("file://").unwrap_or(text);
        let is_path = path.starts_with('.') || Path::new(path).is_absolute();
        let starts_with_host = path
            .split_once('/')
            .is_some_and(|(first, _)| first.contains('.'));
        if is_path || !(path.contains(':') || starts_with_host) {
            let path = path.split('?').next().unwrap_or(path);
            return Self::Local(normalize_path(&folder.join(path.replace('\\', "/"))));
        }

        Self::Remote {
            source: text.to_owned(),
            version: String::new(),
        }
    }

    /// The source and the version of a remote one.
    pub fn remote(&self) -> Option<(&str, &str)> {
        match self {
            Self::Remote { source, version } => Some((source, version)),
            Self::Local(_) => None,
        }
    }

    /// The folder within its package that a remote source names.
    pub fn subfolder(&self) -> Option<&str> {
        let Self::Remote { source, .. } = self else {
            return None;
        };
        let address = source.split('?').next()?;
        let after_scheme = address.split_once("://").map_or(address, |(_, rest)| rest);
        Some(after_scheme.split_once("//")?.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_form() {
        let parse = |text| ModuleSource::parse(text, Path::new("/live/app"));
        let local = |path: &str| ModuleSource::Local(path.into());
        let remote = |source: &str, version: &str| ModuleSource::Remote {
            source: source.into(),
            version: version.into(),
        };

        assert_eq!(parse("../../modules//app"), local("/modules/app"));
        assert_eq!(parse("modules/app/aws"), local("/live/app/modules/app/aws"));
        assert_eq!(parse("/repo//app"), local("/repo/app"));
        assert_eq!(
            parse("tfr:///a/b/aws//sub?version=1.2.3"),
            remote("a/b/aws//sub", "1.2.3")
        );
        assert_eq!(
            parse("tfr://r.example/a/b/aws"),
            remote("r.example/a/b/aws", "")
        );
        assert_eq!(parse("github.com/a/b//c?ref=v1").subfolder(), Some("c"));
        assert_eq!(parse("git::https://h.example/a.git").subfolder(), None);
    }
}
