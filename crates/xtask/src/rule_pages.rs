use crate::process::{repository, write};
use iac_lint::RULES;

fn pages() -> Vec<(String, String)> {
    let rows: String = RULES
        .iter()
        .map(|rule| format!("| [`{0}`]({0}.md) | {1} |\n", rule.code, rule.summary))
        .collect();
    let index = format!(
        "# Rules\n\n`iac-ls explain CODE` prints the same pages. `cargo xtask docs` generates them.\n\n| Code | Finds |\n| --- | --- |\n{rows}"
    );
    RULES
        .iter()
        .map(|rule| (format!("{}.md", rule.code), rule.page()))
        .chain([("README.md".to_owned(), index)])
        .collect()
}

pub(crate) fn regenerate() -> anyhow::Result<()> {
    pages()
        .iter()
        .try_for_each(|(name, text)| write(&repository().join("docs/rules").join(name), text))
}

#[test]
fn the_pages_are_current() {
    let folder = repository().join("docs/rules");
    assert_eq!(folder.read_dir().unwrap().count(), pages().len());
    for (name, text) in pages() {
        assert_eq!(
            std::fs::read_to_string(folder.join(name)).unwrap(),
            text,
            "run `cargo xtask docs`"
        );
    }
}
