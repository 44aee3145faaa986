//! In a module's `source`: local folders.

use super::{Item, ItemKind};
use crate::Document;
use crate::cursor::Cursor;
use iac_syntax::Span;

pub(super) fn items(
    document: Document,
    cursor: &Cursor,
    typed: &str,
    span: &mut Span,
) -> Option<Vec<Item>> {
    cursor
        .blocks
        .last()
        .filter(|block| block.kind.text == "module")?;
    let (folder, name) = typed.rsplit_once('/').unwrap_or(("", typed));
    span.start = span.end.checked_sub(name.len() as u32).filter(|&start| {
        document.file.text().get(start as usize..span.end as usize) == Some(name)
    })?;
    if !typed.starts_with("./") && !typed.starts_with("../") {
        return Some(
            ["./", "../"]
                .map(|start| Item::new(start, ItemKind::Folder, ""))
                .into(),
        )
        .filter(|_| folder.is_empty());
    }
    let folders = iac_workspace::subfolders(&document.file.path().parent()?.join(folder));
    Some(
        folders
            .into_iter()
            .map(|name| Item::new(name, ItemKind::Folder, ""))
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn folders_are_offered_after_a_local_prefix() {
        let files = "#- main.tf\nmodule \"a\" {\n  source = \"./modules/n$0\"\n}\n#- modules/net/main.tf\n#- modules/db/main.tf\n";
        assert_eq!(crate::completion::labels(files), ["net"]);
    }
}
