use iac_model::{Location, Source, SourceFile};
use iac_syntax::{Edit, printable};
use std::sync::Arc;

#[derive(Debug, PartialEq)]
pub struct Rule {
    pub code: &'static str,
    pub summary: &'static str,
    /// In Markdown.
    pub explanation: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Hint,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub location: Location,
    /// One line, free of control characters.
    pub message: String,
    pub related: Vec<(Location, String)>,
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    /// The one evident reading of what the author wrote, rather than a choice.
    pub is_safe: bool,
    pub edits: Vec<FileEdit>,
}

#[derive(Clone, Debug)]
pub struct FileEdit {
    pub source: Arc<Source>,
    pub edit: Edit,
}

impl Rule {
    /// A check must not turn green on a file that it could not understand.
    pub(crate) fn can_be_silenced(&self) -> bool {
        !matches!(
            self.code,
            "syntax-error" | "unreadable-file" | "invalid-settings"
        )
    }

    /// The rule's page of the manual.
    pub fn page(&self) -> String {
        format!(
            "# {}\n\n{}.\n\n{}\n",
            self.code,
            self.summary,
            self.explanation.trim()
        )
    }
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hint => "hint",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }

    pub(crate) fn error_if(is_certain: bool) -> Self {
        if is_certain {
            Self::Error
        } else {
            Self::Warning
        }
    }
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
        }
    }

    pub(crate) fn see(&mut self, location: Location, note: impl AsRef<str>) -> &mut Self {
        self.related
            .push((location, printable(note.as_ref()).into_owned()));
        self
    }

    pub(crate) fn fix(&mut self, fixes: impl IntoIterator<Item = Fix>) -> &mut Self {
        self.fixes.extend(fixes);
        self
    }

    /// Adds a near miss to the message, with a fix that writes it at `location`.
    pub(crate) fn suggest(&mut self, near: Option<&str>, location: Location) -> &mut Self {
        if let Some(near) = near {
            self.message += &format!("; did you mean `{}`?", printable(near));
            let edit = FileEdit {
                source: location.source,
                edit: Edit::replace(location.span, near),
            };
            self.fixes.push(Fix {
                title: format!("Change to `{}`", printable(near)),
                is_safe: false,
                edits: vec![edit],
            });
        }
        self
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
    pub fn choice(
        title: impl AsRef<str>,
        file: &SourceFile,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Self {
        Self {
            title: printable(title.as_ref()).into_owned(),
            is_safe: false,
            edits: Vec::new(),
        }
        .and(file, edits)
    }

    /// Adds edits, which may be to another file.
    pub(crate) fn and(mut self, file: &SourceFile, edits: impl IntoIterator<Item = Edit>) -> Self {
        self.edits.extend(edits.into_iter().map(|edit| FileEdit {
            source: file.source.clone(),
            edit,
        }));
        self
    }

    pub(crate) fn safe(
        title: impl AsRef<str>,
        file: &SourceFile,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Self {
        Self::choice(title, file, edits).safe_if(true)
    }

    pub(crate) fn safe_if(self, is_safe: bool) -> Self {
        Self { is_safe, ..self }
    }
}

impl PartialEq for FileEdit {
    fn eq(&self, other: &Self) -> bool {
        self.edit == other.edit && self.source.path == other.source.path
    }
}
