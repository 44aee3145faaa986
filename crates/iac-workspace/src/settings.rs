//! `iac-ls.toml`. A file applies to its folder and all below, and builds on those above it.

use crate::{Workspace, read_source};
use iac_model::{Engine, Location, Source};
use iac_syntax::Span;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use toml::Spanned;

pub const SETTINGS_FILE: &str = "iac-ls.toml";

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    Hint,
    Warning,
    Error,
}

#[derive(Clone, Default)]
pub struct Settings {
    pub engine: Option<Engine>,
    pub var_files: Option<Vec<PathBuf>>,
    /// By rule code, with where that is written.
    pub rules: BTreeMap<String, (Level, Location)>,
    pub problems: Vec<(Location, String)>,
    /// The outermost first.
    excludes: Vec<Arc<Gitignore>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct SettingsFile {
    engine: Option<Engine>,
    exclude: Vec<Spanned<String>>,
    var_files: Option<Vec<PathBuf>>,
    rules: BTreeMap<Spanned<String>, Level>,
}

impl Settings {
    pub(crate) fn excludes(&self, path: &Path) -> bool {
        let mut verdicts = self
            .excludes
            .iter()
            .rev()
            .map(|patterns| patterns.matched_path_or_any_parents(path, false));
        verdicts
            .find(|verdict| !verdict.is_none())
            .is_some_and(|verdict| verdict.is_ignore())
    }

    fn read(folder: &Path) -> Option<Arc<Self>> {
        let path = folder.join(SETTINGS_FILE);
        let mut settings = Self::default();
        match read_source(&path) {
            Ok(source) => settings.fill(folder, Arc::new(source)),
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
                    || path.symlink_metadata().is_err() =>
            {
                return None;
            }
            Err(error) => {
                let location = Location {
                    source: Arc::new(Source::new(path, "".into(), false)),
                    span: Span::default(),
                };
                settings
                    .problems
                    .push((location, format!("This file cannot be read: {error}")));
            }
        }
        Some(Arc::new(settings))
    }

    fn fill(&mut self, folder: &Path, source: Arc<Source>) {
        let at = |range: std::ops::Range<usize>| {
            let span = Span::new(
                source.text.floor_char_boundary(range.start),
                source.text.ceil_char_boundary(range.end),
            );
            Location {
                source: source.clone(),
                span,
            }
        };
        let file: SettingsFile = toml::from_str(&source.text).unwrap_or_else(|error| {
            let message = if source.is_lossy {
                "it is not UTF-8 text"
            } else {
                error.message()
            };
            self.problems.push((
                at(error.span().unwrap_or(0..0)),
                format!("These settings are not valid: {message}"),
            ));
            SettingsFile::default()
        });
        let mut patterns = GitignoreBuilder::new(folder);
        for pattern in &file.exclude {
            if let Err(error) = patterns.add_line(None, pattern.get_ref()) {
                self.problems.push((
                    at(pattern.span()),
                    format!("This pattern is not valid: {error}"),
                ));
            }
        }
        self.excludes.extend(patterns.build().map(Arc::new));
        self.engine = file.engine;
        self.var_files = file
            .var_files
            .map(|names| names.iter().map(|name| folder.join(name)).collect());
        self.rules = file
            .rules
            .iter()
            .map(|(code, level)| (code.get_ref().clone(), (*level, at(code.span()))))
            .collect();
    }

    fn under(mut self, outer: &Self) -> Self {
        self.engine = self.engine.or(outer.engine);
        self.var_files = self.var_files.or_else(|| outer.var_files.clone());
        self.rules = outer.rules.clone().into_iter().chain(self.rules).collect();
        self.problems.extend(outer.problems.iter().cloned());
        self.excludes.splice(0..0, outer.excludes.iter().cloned());
        self
    }
}

impl Workspace {
    pub fn settings(&self, folder: &Path) -> Settings {
        let files = folder.ancestors().filter_map(|each| {
            self.cache
                .remember(&self.cache.settings, each, || Settings::read(each))
                .inspect(|_| self.consult(each))
        });
        files.fold(Settings::default(), |inner, outer| inner.under(&outer))
    }
}
