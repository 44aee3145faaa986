//! From what the client sends to paths and text.

use crate::server::abilities::Encoding;
use crate::server::documents::{OpenDocument, Presence};
use iac_model::FileKind;
use ropey::Rope;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use tower_lsp::lsp_types as lsp;

/// The path under which the workspace knows `uri`.
pub(crate) fn path(uri: &lsp::Url) -> PathBuf {
    if uri.scheme() == "file"
        && let Ok(path) = uri.to_file_path()
    {
        return iac_sema::normalize_path(&path);
    }
    detached_path(uri)
}

/// Any other scheme gets a folder of its own, since `git:/a/main.tf` is not the file at that path.
fn detached_path(uri: &lsp::Url) -> PathBuf {
    let mut hasher = DefaultHasher::new();
    uri.hash(&mut hasher);
    let folder = Path::new(iac_workspace::DETACHED).join(hasher.finish().to_string());

    match Path::new(uri.path()).file_name() {
        Some(name) if FileKind::of(Path::new(name)).is_some() => folder.join(name),
        _ => folder.join("untitled.tf"),
    }
}

/// The folders on disk that the client starts with.
pub(crate) fn workspace_folders(params: &lsp::InitializeParams) -> Vec<PathBuf> {
    #[expect(deprecated, reason = "a client may still send only this")]
    if let (None, None, Some(path)) = (
        &params.workspace_folders,
        &params.root_uri,
        &params.root_path,
    ) {
        return vec![iac_sema::normalize_path(Path::new(path))];
    }

    let uris: Vec<&lsp::Url> = match &params.workspace_folders {
        Some(folders) => folders.iter().map(|folder| &folder.uri).collect(),
        None => params.root_uri.iter().collect(),
    };

    uris.into_iter()
        .filter(|uri| uri.scheme() == "file")
        .map(path)
        .collect()
}

/// The paths of folders that the client adds or removes.
pub(crate) fn folder_paths(folders: &[lsp::WorkspaceFolder]) -> Vec<PathBuf> {
    folders.iter().map(|folder| path(&folder.uri)).collect()
}

/// A document that the client has just opened.
pub(crate) fn document(item: lsp::TextDocumentItem) -> OpenDocument {
    OpenDocument {
        uri: item.uri,
        version: item.version,
        text: Rope::from(item.text),
        presence: Presence::New,
    }
}

/// Makes one of the client's edits to the text of an open document.
pub(crate) fn apply_change(
    text: &mut Rope,
    change: &lsp::TextDocumentContentChangeEvent,
    encoding: Encoding,
) {
    let Some(range) = change.range else {
        *text = Rope::from_str(&change.text);
        return;
    };

    let start = character_index(text, range.start, encoding);
    let end = character_index(text, range.end, encoding);
    let (start, end) = (start.min(end), start.max(end));

    text.remove(start..end);
    text.insert(start, &change.text);
}

/// A position past the end of its line or of the text means that end.
fn character_index(text: &Rope, position: lsp::Position, encoding: Encoding) -> usize {
    let Some(line) = text.get_line(position.line as usize) else {
        return text.len_chars();
    };

    let ending_length = line
        .chars_at(line.len_chars())
        .reversed()
        .take_while(|character| matches!(character, '\n' | '\r'))
        .count();
    let line = line.slice(..line.len_chars() - ending_length);

    let column = position.character as usize;
    let index_in_line = match encoding {
        Encoding::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
        Encoding::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
    };
    text.line_to_char(position.line as usize) + index_in_line
}
