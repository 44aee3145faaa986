//! In a `source`: local folders.

use super::Completions;
use super::item::{Item, ItemKind};
use crate::cursor::PLACEHOLDER;
use crate::document::Document;
use iac_model::ModuleSource;
use iac_syntax::Span;

/// `source` is the whole string, with the placeholder at `offset`.
pub(super) fn candidates(document: Document, source: &str, offset: u32) -> Option<Completions> {
    let typed = source.split(PLACEHOLDER).next()?;
    let (folder, name) = typed.rsplit_once('/').unwrap_or(("", typed));

    // With an escape in the name, its text is not what is written.
    if !document.file.text()[..offset as usize].ends_with(name) {
        return None;
    }
    let span = Span {
        start: offset - name.len() as u32,
        end: offset,
    };

    let names = if ModuleSource::parse(typed).is_local() {
        iac_workspace::subfolders(&document.file.path().parent()?.join(folder))
    } else if folder.is_empty() {
        vec!["./".to_owned(), "../".to_owned()]
    } else {
        return None;
    };

    let items = names
        .into_iter()
        .map(|name| Item::new(name, ItemKind::Folder, ""));
    Some(Completions {
        items: items.collect(),
        span,
    })
}

#[cfg(test)]
mod tests {
    use crate::completion::labels;

    fn sources(typed: &str) -> Vec<String> {
        labels(&format!(
            r#"
#- main.tf
module "a" {{
  source = "{typed}"
}}
#- modules/net/main.tf
#- modules/db/main.tf
"#
        ))
    }

    #[test]
    fn folders_are_offered_after_a_local_prefix() {
        assert_eq!(sources("./modules/n$0"), ["net"]);
        assert_eq!(sources("./$0"), ["modules"]);
        assert_eq!(sources("$0"), ["../", "./"]);
        assert!(sources("modules/$0").is_empty());
    }
}
