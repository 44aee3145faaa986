//! What is wrong with one entry, and what can be done about it.

use crate::rule::{Rule, Severity};

/// The judgement of one entry.
pub(super) struct Verdict {
    pub(super) problem: Option<Problem>,
    pub(super) remedy: Remedy,
    /// For an entry that ends in `.%` or `.#`, the path before that.
    pub(super) counted: Option<String>,
    /// The prefix of keys that the entry tries to match.
    pub(super) prefix: Option<String>,
}

/// A finding that has no place yet.
pub(super) struct Problem {
    pub(super) rule: &'static Rule,
    pub(super) severity: Severity,
    pub(super) message: String,
}

/// What should stand in an entry's place.
pub(super) enum Remedy {
    /// What the entry evidently means, correctly spelt.
    Write(String),
    Delete,
    /// Spellings for a person to choose from. There may be none.
    Choose(Vec<String>),
}

impl Verdict {
    /// An entry that ignores `path`.
    pub(super) fn fine(path: impl Into<String>) -> Self {
        Self {
            problem: None,
            remedy: Remedy::Write(path.into()),
            counted: None,
            prefix: None,
        }
    }

    /// The path that the entry evidently stands for.
    pub(super) fn meaning(&self) -> Option<&str> {
        match &self.remedy {
            Remedy::Write(path) => Some(path),
            Remedy::Delete | Remedy::Choose(_) => None,
        }
    }

    /// Adds a problem. An entry gets one finding, so an earlier problem keeps its rule and wording,
    /// and takes the graver severity.
    pub(super) fn and(mut self, later: Problem) -> Self {
        match &mut self.problem {
            Some(earlier) => earlier.severity = earlier.severity.max(later.severity),
            None => self.problem = Some(later),
        }
        self
    }

    /// Offers the evident spelling instead of applying it unasked.
    pub(super) fn left_to_choice(mut self) -> Self {
        if let Remedy::Write(path) = self.remedy {
            self.remedy = Remedy::Choose(vec![path]);
        }
        self
    }
}

impl Problem {
    pub(super) fn new(rule: &'static Rule, severity: Severity, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity,
            message: message.into(),
        }
    }

    pub(super) fn error(rule: &'static Rule, message: impl Into<String>) -> Self {
        Self::new(rule, Severity::Error, message)
    }

    pub(super) fn warning(rule: &'static Rule, message: impl Into<String>) -> Self {
        Self::new(rule, Severity::Warning, message)
    }

    pub(super) fn with_remedy(self, remedy: Remedy) -> Verdict {
        Verdict {
            problem: Some(self),
            remedy,
            counted: None,
            prefix: None,
        }
    }

    pub(super) fn with_choices(self, paths: impl IntoIterator<Item = String>) -> Verdict {
        self.with_remedy(Remedy::Choose(paths.into_iter().collect()))
    }

    pub(super) fn without_remedy(self) -> Verdict {
        self.with_choices([])
    }
}
