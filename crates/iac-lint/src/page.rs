//! A rule's page in the manual.

use crate::fixture::split_files;
use crate::rule::Rule;
use crate::rules::fights::claims_section;
use std::fmt::Write;

impl Rule {
    /// The rule's page of the manual, in Markdown.
    pub fn page(&self) -> String {
        format!(
            "# {}\n\n{}.\n\n{}\n{}\n## Example\n{}\n## Use instead\n{}",
            self.code,
            self.summary,
            self.explanation.trim(),
            claims_section(self),
            render_example(self.wrong),
            render_example(self.right),
        )
    }
}

fn render_example(example: &str) -> String {
    let files = split_files(example);
    let needs_names = files.iter().any(|file| file.path != "main.tf");

    let mut markdown = String::new();
    for file in files {
        if needs_names {
            let _ = write!(markdown, "\n`{}`:\n", file.path);
        }
        let mut other_languages = ["json", "toml"].into_iter();
        let language = other_languages
            .find(|extension| file.path.ends_with(extension))
            .unwrap_or("hcl");
        let text = file.text.trim_matches('\n');
        let _ = write!(markdown, "\n```{language}\n{text}\n```\n");
    }
    markdown
}
#[cfg(test)]
mod tests {
    use super::render_example;

    #[test]
    fn files_are_named_only_where_that_tells_something() {
        assert_eq!(render_example("\na = 1\n"), "\n```hcl\na = 1\n```\n");
        assert_eq!(
            render_example("#- main.tf\na = 1\n#- iac-ls.toml\nb = 2\n"),
            "\n`main.tf`:\n\n```hcl\na = 1\n```\n\n`iac-ls.toml`:\n\n```toml\nb = 2\n```\n"
        );
    }
}
