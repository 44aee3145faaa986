//! A file's text, and places in it.

use iac_syntax::{LineIndex, Span};
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// A file's text. It is apart from the tree so that a finding can outlive that.
#[derive(Debug)]
pub struct Source {
    pub path: PathBuf,
    pub text: Arc<str>,
    /// Bytes that are not UTF-8 were replaced, so the text must not be written back.
    pub is_lossy: bool,
    lines: OnceLock<LineIndex>,
}

/// A stretch of a file.
#[derive(Clone, Debug)]
pub struct Location {
    pub source: Arc<Source>,
    pub span: Span,
}

impl Source {
    /// A file whose text is exactly this.
    pub fn new(path: PathBuf, text: Arc<str>) -> Self {
        Self {
            path,
            text,
            is_lossy: false,
            lines: OnceLock::new(),
        }
    }

    /// A file with these bytes. Terraform allows any in a comment, so none is a reason to give up.
    pub fn from_bytes(path: PathBuf, bytes: &[u8]) -> Self {
        match str::from_utf8(bytes) {
            Ok(text) => Self::new(path, text.into()),
            Err(_) => Self {
                is_lossy: true,
                ..Self::new(path, String::from_utf8_lossy(bytes).into())
            },
        }
    }

    /// Where its lines start.
    pub fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(&self.text))
    }

    /// The line and the column in characters, both counted from 1.
    pub fn position(&self, offset: u32) -> (u32, u32) {
        let lines = self.lines();
        let line = lines.line(offset);
        let line_start = lines.start(line).unwrap_or(0);
        let characters = lines.characters_before(&self.text, offset)
            - lines.characters_before(&self.text, line_start);

        // A byte order mark takes no column.
        let follows_mark = line == 0 && offset > 0 && self.text.starts_with('\u{feff}');
        let column = if follows_mark {
            characters
        } else {
            characters + 1
        };
        (line + 1, column)
    }

    /// The file's name without its folder.
    pub fn name(&self) -> Cow<'_, str> {
        self.path.file_name().unwrap_or_default().to_string_lossy()
    }
}

impl Location {
    /// "main.tf on line 3"
    pub fn describe(&self) -> String {
        format!("{} on line {}", self.source.name(), self.line())
    }

    /// The line that it starts on, counted from 1.
    pub fn line(&self) -> u32 {
        self.source.lines().line(self.span.start) + 1
    }

    /// The path of its file.
    pub fn path(&self) -> &Path {
        &self.source.path
    }
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        self.span == other.span && self.source.path == other.source.path
    }
}
