//! Several files and a cursor in one string. `#- path` starts a file, `$0` is the cursor, and `$1` ends a selection.

use crate::Document;
use iac_lint::FileEdit;
use iac_model::{Location, SourceFile};
use iac_syntax::{Span, apply_edits};
use iac_workspace::Workspace;
use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) struct Fixture {
    folder: tempfile::TempDir,
    pub(crate) workspace: Workspace,
    file: Arc<SourceFile>,
    pub(crate) offset: u32,
    pub(crate) selection: Span,
}

impl Fixture {
    pub(crate) fn new(text: &str) -> Self {
        let text = if text.trim_start().starts_with("#- ") {
            text.to_owned()
        } else {
            format!("#- main.tf\n{text}")
        };
        let (folder, workspace) = (tempfile::tempdir().unwrap(), Workspace::default());
        let (mut cursor, mut paths) = (None, Vec::new());
        for section in text.split("#- ").skip(1) {
            let (name, content) = section.split_once('\n').unwrap();
            let path = folder.path().join(name);
            if let Some(start) = content.find("$0") {
                cursor = Some((
                    path.clone(),
                    Span::new(start, content.find("$1").map_or(start, |end| end - 2)),
                ));
            }
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(&path, content.replace("$0", "").replace("$1", "")).unwrap();
            paths.push(path);
        }
        paths
            .iter()
            .for_each(|path| workspace.index(path.parent().unwrap()));
        let (path, selection) = cursor.unwrap_or((paths[0].clone(), Span::default()));
        Self {
            file: workspace.file(&path).unwrap(),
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

    pub(crate) fn text(&self, span: Span) -> &str {
        &self.file.text()[span]
    }

    pub(crate) fn name(&self, path: &std::path::Path) -> String {
        iac_graph::relative_path(self.folder.path(), path)
    }

    /// `path:line text`
    pub(crate) fn place(&self, location: &Location) -> String {
        format!(
            "{}:{} {}",
            self.name(location.path()),
            location.line(),
            &location.source.text[location.span]
        )
    }

    /// The files that the edits change, as they are afterwards.
    pub(crate) fn edited(&self, edits: &[FileEdit]) -> String {
        let sources: BTreeMap<_, _> = edits
            .iter()
            .map(|each| (&each.source.path, &each.source))
            .collect();
        let edited = sources.into_iter().map(|(path, source)| {
            let own = edits
                .iter()
                .filter(|each| each.source.path == *path)
                .map(|each| &each.edit);
            format!("#- {}\n{}", self.name(path), apply_edits(&source.text, own))
        });
        edited.collect()
    }
}
