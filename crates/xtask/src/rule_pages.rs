//! `docs/rules`, generated from the rules themselves.

use crate::process::{repository, write};
use std::fmt::Write;
use std::path::PathBuf;

struct Page {
    name: String,
    text: String,
}

pub(crate) fn regenerate() -> anyhow::Result<()> {
    for page in pages() {
        write(&folder().join(page.name), &page.text)?;
    }
    Ok(())
}

fn folder() -> PathBuf {
    repository().join("docs/rules")
}

fn pages() -> Vec<Page> {
    let mut pages = vec![index()];
    for rule in iac_lint::rules() {
        pages.push(Page {
            name: format!("{}.md", rule.code),
            text: rule.page(),
        });
    }
    pages
}

fn index() -> Page {
    let mut text = "\
# Rules

`iac-ls explain CODE` prints the same pages. `cargo xtask docs` generates them.

| Code | At most | Finds |
| --- | --- | --- |
"
    .to_owned();

    for rule in iac_lint::rules() {
        let (code, severity, summary) = (rule.code, rule.severity.name(), rule.summary);
        let _ = writeln!(text, "| [`{code}`]({code}.md) | {severity} | {summary} |");
    }

    let name = "README.md".to_owned();
    Page { name, text }
}

#[test]
fn the_pages_are_current() {
    let pages = pages();
    assert_eq!(folder().read_dir().unwrap().count(), pages.len());

    for page in pages {
        let written = std::fs::read_to_string(folder().join(page.name)).unwrap();
        assert_eq!(written, page.text, "run `cargo xtask docs`");
    }
}
