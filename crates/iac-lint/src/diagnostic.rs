//! Findings and their fixes.

use crate::rule::{Rule, Severity};
use iac_edit::{Change, EditError};
use iac_model::Location;
use iac_syntax::printable;
use std::path::Path;
use std::sync::Arc;

/// What a rule found at one place.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub location: Location,
    /// One line, free of control characters.
    pub message: String,
    /// Other places that bear on it, each with a note.
    pub related: Vec<(Location, String)>,
    /// The safe ones have passed their check. For the others, see [`crate::check_choices`].
    pub fixes: Vec<Fix>,
    /// For a finding outside the checked folder's own files, the place in those that leads to it.
    pub origin: Option<Location>,
    /// Whether it holds only if the module is run as a root, and so not if anything calls it.
    pub assumes_root: bool,
    /// The place in a template at which it is shown as well.
    pub(crate) echo: Option<Location>,
    /// A safe fix that failed its check, and so is not among `fixes`.
    pub(crate) withdrawn: Option<Box<Withdrawn>>,
    /// Where rules that give way stay silent because of this finding.
    pub(crate) explained: Vec<Location>,
}

/// A change that ends a finding.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    /// A command, on one line.
    pub title: String,
    /// The one evident reading of what the author wrote, rather than a choice.
    pub is_safe: bool,
    /// Findings that one change ends share it.
    pub change: Arc<Change>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Withdrawn {
    pub(crate) title: String,
    pub(crate) reason: EditError,
}

impl Diagnostic {
    pub(crate) fn new(
        rule: &'static Rule,
        severity: Severity,
        location: Location,
        message: impl AsRef<str>,
    ) -> Self {
        Self {
            rule,
            severity,
            location,
            message: printable(message.as_ref()).into_owned(),
            related: Vec::new(),
            fixes: Vec::new(),
            origin: None,
            assumes_root: false,
            echo: None,
            withdrawn: None,
            explained: Vec::new(),
        }
    }

    /// The fix that `--fix` applies.
    pub fn safe_fix(&self) -> Option<&Fix> {
        self.fixes.iter().find(|fix| fix.is_safe)
    }

    /// The folder of the file that it is in.
    pub fn folder(&self) -> &Path {
        let path = self.location.path();
        path.parent().unwrap_or(path)
    }

    /// Takes it out of a module that nobody edits, to the place that has to change instead.
    pub(crate) fn move_out_to(&mut self, caller: Location) {
        let inside = std::mem::replace(&mut self.location, caller);
        self.related.insert(0, (inside, "It fails here".to_owned()));

        self.fixes.clear();
        (self.origin, self.echo) = (None, None);
    }

    /// Adds a related place.
    pub(crate) fn see(&mut self, location: Location, note: impl AsRef<str>) -> &mut Self {
        let note = printable(note.as_ref()).into_owned();
        self.related.push((location, note));
        self
    }

    /// Adds fixes: an array of them, or the `Option` or `Result` of an attempt to make one.
    pub(crate) fn fix(&mut self, fixes: impl IntoIterator<Item = Fix>) -> &mut Self {
        self.fixes.extend(fixes);
        self
    }

    /// Adds a near miss to the message, with a fix that writes it over the name at `location`.
    pub(crate) fn suggest(&mut self, near: Option<&str>, location: Location) -> &mut Self {
        match near {
            Some(near) => self.suggest_change(near, Ok(Change::replace_name(&location, near))),
            None => self,
        }
    }

    /// Like [`Diagnostic::suggest`], where writing the near miss takes more than a new name.
    pub(crate) fn suggest_change(
        &mut self,
        near: &str,
        change: Result<Change, EditError>,
    ) -> &mut Self {
        self.message += &format!("; did you mean `{}`?", printable(near));
        self.fix(change.map(|change| Fix::choice(format!("Change to `{near}`"), change)))
    }

    /// Makes each of its fixes a choice, if it is in doubt whether they are right.
    pub(crate) fn make_choices_if(&mut self, is_in_doubt: bool) {
        for fix in &mut self.fixes {
            fix.is_safe &= !is_in_doubt;
        }
    }

    /// Keeps the rules that give way silent about whatever starts within `location`.
    pub(crate) fn explains(&mut self, location: Location) -> &mut Self {
        self.explained.push(location);
        self
    }

    /// The same finding, at its place in a template.
    pub(crate) fn echoed(&self) -> Option<Self> {
        let mut echo = Self::new(self.rule, self.severity, self.echo.clone()?, &self.message);
        echo.see(self.location.clone(), "The template is rendered here");
        echo.origin = self.origin.clone().or_else(|| Some(self.location.clone()));
        echo.assumes_root = self.assumes_root;
        Some(echo)
    }

    pub(crate) fn sort_key(&self) -> impl Ord {
        (
            self.location.path().as_os_str(),
            self.location.span,
            self.rule.code,
            &self.message,
        )
    }
}

impl Fix {
    /// A fix that is offered, but never applied unasked.
    pub fn choice(title: impl AsRef<str>, change: impl Into<Arc<Change>>) -> Self {
        Self {
            title: printable(title.as_ref()).into_owned(),
            is_safe: false,
            change: change.into(),
        }
    }

    /// A fix that `--fix` applies.
    pub(crate) fn safe(title: impl AsRef<str>, change: impl Into<Arc<Change>>) -> Self {
        Self::choice(title, change).safe_if(true)
    }

    pub(crate) fn safe_if(self, is_safe: bool) -> Self {
        Self { is_safe, ..self }
    }
}
