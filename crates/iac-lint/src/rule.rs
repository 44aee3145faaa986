//! What a rule is.

/// One kind of finding. Each is a `static` in a file of its own under `rules/`.
#[derive(Debug)]
pub struct Rule {
    pub code: &'static str,
    /// The gravest that it reports. It reports less where it cannot be certain.
    pub severity: Severity,
    /// The widest reach of the checks that report it.
    pub reach: Reach,
    /// One line, without a full stop.
    pub summary: &'static str,
    /// In Markdown.
    pub explanation: &'static str,
    /// An example that gives this finding, in the form that [`split_files`] reads.
    pub wrong: &'static str,
    /// The example put right: it gives neither this finding nor any error.
    pub right: &'static str,
    /// False where a check would otherwise pass on a file that it could not understand.
    pub can_be_silenced: bool,
    /// Whether it stays silent at a place that a more specific rule has explained.
    pub gives_way: bool,
}

/// How grave a finding is. An error is only for what Terraform itself refuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Hint,
    Warning,
    Error,
}

/// What a check may look at, which decides when it must run again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// One file, with the module's engine, schemas, and `terraform` and `provider` blocks.
    ///
    /// A file with a `provider` block is always checked again, so such a block may be judged by
    /// who uses it. So is every file of a module with overrides, duplicates or unreadable files.
    File,
    /// All the files of the folder, and the module's schemas. Not the modules that it calls, nor
    /// values, which can come from those.
    Module,
    /// Anything: called modules, values, settings and the rest of the workspace.
    Unit,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code
    }
}

impl Severity {
    /// The word for it in output and settings.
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
