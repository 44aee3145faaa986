//! Open buffers.

use super::convert::Encoding;
use ropey::Rope;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use tower_lsp::lsp_types::{Position, TextDocumentContentChangeEvent, Url};

#[derive(Clone)]
pub(super) struct OpenDocument {
    /// As the client spells it.
    pub(super) uri: Url,
    pub(super) version: i32,
    pub(super) text: Rope,
}

/// Any scheme but `file` gets a folder of its own, since `git:/a/main.tf` is not the file at that path.
pub(super) fn path_of(uri: &Url) -> PathBuf {
    if let Some(path) = Some(uri)
        .filter(|uri| uri.scheme() == "file")
        .and_then(|uri| uri.to_file_path().ok())
    {
        return iac_graph::normalize_path(&path);
    }
    let mut hasher = std::hash::DefaultHasher::new();
    uri.hash(&mut hasher);
    let name = Path::new(uri.path())
        .file_name()
        .map(Path::new)
        .filter(|name| iac_model::FileKind::of(name).is_some());
    Path::new(iac_workspace::DETACHED)
        .join(hasher.finish().to_string())
        .join(name.unwrap_or("untitled.tf".as_ref()))
}

impl OpenDocument {
    pub(super) fn apply(&mut self, change: &TextDocumentContentChangeEvent, encoding: Encoding) {
        let Some(range) = change.range else {
            return self.text = Rope::from_str(&change.text);
        };
        let [start, end] =
            [range.start, range.end].map(|position| self.character(position, encoding));
        self.text.remove(start.min(end)..start.max(end));
        self.text.insert(start.min(end), &change.text);
    }

    /// A position past the end of its line or of the text means that end.
    fn character(&self, position: Position, encoding: Encoding) -> usize {
        let Some(line) = self.text.get_line(position.line as usize) else {
            return self.text.len_chars();
        };
        let ending = line
            .chars_at(line.len_chars())
            .reversed()
            .take_while(|each| matches!(each, '\n' | '\r'))
            .count();
        let (line, column) = (
            line.slice(..line.len_chars() - ending),
            position.character as usize,
        );
        let within = match encoding {
            Encoding::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
            Encoding::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
        };
        self.text.line_to_char(position.line as usize) + within
    }
}
