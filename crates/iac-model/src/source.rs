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
    /// For a file that exists only in memory, where its text is written.
    pub origin: Option<Box<Origin>>,
    lines: OnceLock<LineIndex>,
}

/// Where the text of a generated file is written.
#[derive(Debug)]
pub struct Origin {
    pub source: Arc<Source>,
    /// In order, without gaps, and at least one.
    pub stretches: Vec<Stretch>,
}

/// A part of a generated text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch {
    /// In the generated text.
    pub start: u32,
    pub written: Span,
    /// Whether it is written out byte for byte, and not computed.
    pub is_verbatim: bool,
}

impl Origin {
    /// Where a span of the generated text comes from.
    pub fn locate(&self, span: Span) -> Location {
        let first = self.stretch_at(span.start);
        let last = self.stretch_at(span.end.saturating_sub(1).max(span.start));
        let within = |stretch: Stretch, offset: u32| {
            (stretch.written.start + offset.saturating_sub(stretch.start)).min(stretch.written.end)
        };

        let start = if first.is_verbatim {
            within(first, span.start)
        } else {
            first.written.start
        };
        let end = if last.is_verbatim {
            within(last, span.end)
        } else {
            last.written.end
        };
        Location {
            source: self.source.clone(),
            span: Span {
                start,
                end: end.max(start),
            },
        }
    }

    fn stretch_at(&self, offset: u32) -> Stretch {
        let after = self
            .stretches
            .partition_point(|stretch| stretch.start <= offset);
        self.stretches[after.saturating_sub(1)]
    }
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
            origin: None,
            lines: OnceLock::new(),
        }
    }

    /// A file that exists only in memory.
    pub fn generated(path: PathBuf, text: Arc<str>, origin: Origin) -> Self {
        Self {
            origin: Some(Box::new(origin)),
            ..Self::new(path, text)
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
