//! `iac-ls.toml`. A file applies to its folder and all below, and builds on those above it.

use crate::source::{FileSource, is_absence};
use iac_model::{Engine, Location, Source};
use iac_syntax::Span;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use toml::Spanned;

/// The name of a file of settings.
pub const SETTINGS_FILE: &str = "iac-ls.toml";

/// The severity that settings give a rule.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    Hint,
    Warning,
    Error,
}

/// The settings that apply to a folder.
#[derive(Clone, Default)]
pub struct Settings {
    pub engine: Option<Engine>,
    /// Absolute.
    pub var_files: Option<Vec<PathBuf>>,
    /// By rule code, with where that is written.
    pub rules: BTreeMap<String, (Level, Location)>,
    /// What could not be used, the innermost file first.
    pub problems: Vec<(Location, SettingsProblem)>,
    /// The innermost first.
    excludes: Vec<Arc<Gitignore>>,
}

/// What is wrong in a file of settings, with the reason that its reader gave.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SettingsProblem {
    #[error("This file cannot be read: {0}")]
    Unreadable(String),
    #[error("These settings are not valid: it is not UTF-8 text")]
    NotUtf8,
    #[error("These settings are not valid: {0}")]
    Invalid(String),
    #[error("This pattern is not valid: {0}")]
    InvalidPattern(String),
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
    /// The settings of the one file in `folder`, if it has one.
    pub(crate) fn read(files: &dyn FileSource, folder: &Path) -> Option<Self> {
        let path = folder.join(SETTINGS_FILE);
        let error = match files.read_source(&path) {
            Ok(source) => return Some(Self::parse(folder, &Arc::new(source))),
            Err(error) => error,
        };

        // A folder that cannot be entered gives the same errors, whether or not it has the file.
        if is_absence(&error) {
            return None;
        }
        let entries = files.list(folder).ok()?;
        if entries.iter().all(|entry| entry.name != SETTINGS_FILE) {
            return None;
        }

        let empty = Arc::new(Source::new(path, "".into()));
        let problem = SettingsProblem::Unreadable(error.to_string());
        Some(Self::unusable(locate(&empty, 0..0), problem))
    }

    /// Fills in what these settings leave open from those of a folder above.
    pub(crate) fn inherit(&mut self, outer: &Self) {
        self.engine = self.engine.or(outer.engine);
        if self.var_files.is_none() {
            self.var_files.clone_from(&outer.var_files);
        }

        for (code, level) in &outer.rules {
            let entry = self.rules.entry(code.clone());
            entry.or_insert_with(|| level.clone());
        }

        self.problems.extend_from_slice(&outer.problems);
        self.excludes.extend_from_slice(&outer.excludes);
    }

    /// Whether the innermost `exclude` that speaks of a file leaves it out.
    pub(crate) fn excludes(&self, path: &Path) -> bool {
        self.excludes
            .iter()
            .map(|patterns| patterns.matched_path_or_any_parents(path, false))
            .find(|verdict| !verdict.is_none())
            .is_some_and(|verdict| verdict.is_ignore())
    }

    fn parse(folder: &Path, source: &Arc<Source>) -> Self {
        let file: SettingsFile = match toml::from_str(&source.text) {
            Ok(file) => file,
            Err(error) => {
                let problem = if source.is_lossy {
                    SettingsProblem::NotUtf8
                } else {
                    SettingsProblem::Invalid(error.message().to_owned())
                };
                return Self::unusable(locate(source, error.span().unwrap_or(0..0)), problem);
            }
        };

        let mut settings = Self {
            engine: file.engine,
            ..Self::default()
        };
        if let Some(names) = file.var_files {
            settings.var_files = Some(names.iter().map(|name| folder.join(name)).collect());
        }

        for (code, level) in file.rules {
            let location = locate(source, code.span());
            settings.rules.insert(code.into_inner(), (level, location));
        }

        let mut patterns = GitignoreBuilder::new(folder);
        for pattern in &file.exclude {
            if let Err(error) = patterns.add_line(None, pattern.get_ref()) {
                let location = locate(source, pattern.span());
                let problem = SettingsProblem::InvalidPattern(error.to_string());
                settings.problems.push((location, problem));
            }
        }
        if let Ok(patterns) = patterns.build() {
            settings.excludes.push(Arc::new(patterns));
        }

        settings
    }

    fn unusable(location: Location, problem: SettingsProblem) -> Self {
        Self {
            problems: vec![(location, problem)],
            ..Self::default()
        }
    }
}

fn locate(source: &Arc<Source>, range: Range<usize>) -> Location {
    let start = source.text.floor_char_boundary(range.start);
    let end = source.text.ceil_char_boundary(range.end);

    Location {
        source: source.clone(),
        span: Span::new(start, end),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Project, workspace};

    #[test]
    fn inner_settings_win_and_the_rest_is_inherited() {
        let outer = "engine = \"tofu\"\nexclude = [\"*.tf\"]\n[rules]\na = \"off\"\nb = \"off\"";
        let inner = "exclude = [\"!kept.tf\"]\n[rules]\nb = \"error\"";
        let project = Project::with(&[("iac-ls.toml", outer), ("in/iac-ls.toml", inner)]);

        let settings = workspace().settings(&project.path("in"));

        assert_eq!(settings.engine, Some(Engine::Tofu));
        assert_eq!(settings.rules["a"].0, Level::Off);
        assert_eq!(settings.rules["b"].0, Level::Error);
        assert!(settings.excludes(&project.path("in/other.tf")));
        assert!(!settings.excludes(&project.path("in/kept.tf")));
    }

    #[test]
    fn an_unknown_setting_is_a_problem_on_its_line() {
        let project = Project::with(&[("iac-ls.toml", "\nengin = \"tofu\"")]);

        let settings = workspace().settings(&project.path(""));

        let (location, problem) = &settings.problems[0];
        assert_eq!(location.line(), 2);
        assert!(matches!(problem, SettingsProblem::Invalid(_)));
    }
}
