//! Several files and a cursor in one string. `#- path` starts a file, `$0` is the cursor, and `$1`
//! ends a selection.

use crate::document::Document;
use iac_edit::Change;
use iac_lint::split_files;
use iac_model::{Location, SourceFile};
use iac_syntax::Span;
use iac_workspace::{Environment, Workspace};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const CURSOR: &str = "$0";
const SELECTION_END: &str = "$1";

/// The files on disk, indexed, with the one that holds the cursor, or else the first, open.
pub(crate) struct Fixture {
    folder: tempfile::TempDir,
    pub(crate) workspace: Workspace,
    file: Arc<SourceFile>,
    pub(crate) offset: u32,
    pub(crate) selection: Span,
}

impl Fixture {
    pub(crate) fn new(text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let files = split_files(text);
        for file in &files {
            let path = folder.path().join(file.path);
            let unmarked = file.text.replace(CURSOR, "").replace(SELECTION_END, "");
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, unmarked).unwrap();
        }

        let workspace = Workspace::new(Environment::default());
        for file in &files {
            workspace.index(folder.path().join(file.path).parent().unwrap());
        }

        let marked = files.iter().find(|file| file.text.contains(CURSOR));
        let open = marked.unwrap_or(&files[0]);
        let selection = selection_in(open.text);
        Self {
            file: workspace.file(&folder.path().join(open.path)).unwrap(),
            folder,
            workspace,
            offset: selection.start,
            selection,
        }
    }

    pub(crate) fn document(&self) -> Document<'_> {
        Document {
            workspace: &self.workspace,
            file: &self.file,
        }
    }

    /// The folders that an editor would have open.
    pub(crate) fn project(&self) -> Vec<PathBuf> {
        vec![self.folder.path().to_owned()]
    }

    /// A stretch of the open file.
    pub(crate) fn text(&self, span: Span) -> &str {
        &self.file.text()[span]
    }

    /// A path as the fixture spells it.
    pub(crate) fn name(&self, path: &Path) -> String {
        iac_sema::relative_path(self.folder.path(), path)
    }

    /// `path:line text`
    pub(crate) fn place(&self, location: &Location) -> String {
        let text = &location.source.text[location.span];
        format!("{}:{} {text}", self.name(location.path()), location.line())
    }

    /// The files that a change touches, as they are afterwards, in order of path.
    pub(crate) fn edited(&self, change: &Change) -> String {
        let mut files = change.apply().unwrap();
        files.sort_by_key(|file| file.source.path.clone());

        let mut shown = String::new();
        for file in files {
            shown += &format!("#- {}\n{}", self.name(&file.source.path), file.text);
        }
        shown
    }
}

fn selection_in(text: &str) -> Span {
    let start = text.find(CURSOR).unwrap_or(0);
    match text.find(SELECTION_END) {
        Some(end) => Span::new(start, end - CURSOR.len()),
        None => Span::new(start, start),
    }
}
