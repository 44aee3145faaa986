//! Text for a hover, in Markdown or plain. Whatever comes from a user's files stays text.

use iac_model::Location;
use iac_syntax::printable;
use std::path::Path;

/// What the client can show.
#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub is_markdown: bool,
    /// The address of a link to a place.
    pub link: &'a dyn Fn(&Location) -> String,
    /// The address of a link that runs a client's command for an answer, if the client has such
    /// links.
    pub command_link: &'a dyn Fn(&str, Meant) -> Option<String>,
}

/// Which of a hover's answers a command is for.
#[derive(Clone, Copy)]
pub struct Meant<'a> {
    pub index: usize,
    pub root: &'a Path,
    /// The block's address in that root.
    pub block: &'a str,
}

/// A hover that is being written.
pub(crate) struct Markup<'a> {
    style: Style<'a>,
    text: String,
}

impl<'a> Markup<'a> {
    pub(crate) fn new(style: Style<'a>) -> Self {
        Self {
            style,
            text: String::new(),
        }
    }

    /// All that has been written.
    pub(crate) fn finish(self) -> String {
        self.text.trim().to_owned()
    }

    /// Starts a paragraph, unless one has just been started.
    pub(crate) fn paragraph(&mut self) -> &mut Self {
        self.text.truncate(self.text.trim_end().len());
        self.raw("\n\n")
    }

    /// Starts an item of a list.
    pub(crate) fn bullet(&mut self) -> &mut Self {
        if !self.text.ends_with('\n') {
            self.raw("\n");
        }
        self.raw("- ")
    }

    /// A line across the hover.
    pub(crate) fn rule(&mut self) -> &mut Self {
        self.paragraph().syntax("---").paragraph()
    }

    /// [Prose](Self::prose) in bold.
    pub(crate) fn bold(&mut self, text: &str) -> &mut Self {
        self.syntax("**").prose(text).syntax("**")
    }

    /// Text in which nothing has a meaning.
    pub(crate) fn text(&mut self, text: &str) -> &mut Self {
        let mut starts_line = self.text.is_empty() || self.text.ends_with('\n');

        for character in printable(text).chars() {
            if "\\`*_[]<>&|~$".contains(character) || (starts_line && "#-+=".contains(character)) {
                self.syntax("\\");
            }
            self.text.push(character);
            starts_line = false;
        }
        self
    }

    /// Text on one line, in which code is between backticks.
    pub(crate) fn prose(&mut self, text: &str) -> &mut Self {
        let lines: Vec<&str> = text.trim().lines().map(str::trim).collect();
        let line = lines.join(" ");

        let is_paired = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
        if !is_paired {
            return self.text(&line);
        }

        for (index, piece) in line.split('`').enumerate() {
            if index.is_multiple_of(2) {
                self.text(piece);
            } else {
                self.code(piece);
            }
        }
        self
    }

    /// Code within a line.
    pub(crate) fn code(&mut self, code: &str) -> &mut Self {
        if code.is_empty() {
            return self;
        }

        let fence = fence(code, 1);
        let padding = if code.contains('`') { " " } else { "" };
        self.syntax(&fence).syntax(padding);
        self.raw(&printable(code));
        self.syntax(padding).syntax(&fence)
    }

    /// Code in a paragraph of its own.
    pub(crate) fn code_block(&mut self, language: &str, code: &str) -> &mut Self {
        let fence = fence(code, 3);
        let lines: Vec<_> = code.lines().map(printable).collect();

        self.paragraph().syntax(&format!("{fence}{language}\n"));
        self.raw(&lines.join("\n"));
        self.syntax(&format!("\n{fence}"))
    }

    /// Code that links to a place.
    pub(crate) fn link(&mut self, code: &str, location: &Location) -> &mut Self {
        let address = (self.style.link)(location);
        self.syntax("[").code(code).end_link(&address)
    }

    /// A separator and a link that runs a command for an answer, if the client has such links.
    pub(crate) fn command(&mut self, title: &str, command: &str, answer: Meant) -> &mut Self {
        if self.style.is_markdown
            && let Some(address) = (self.style.command_link)(command, answer)
        {
            self.text(" · ").syntax("[").text(title).end_link(&address);
        }
        self
    }

    fn end_link(&mut self, address: &str) -> &mut Self {
        let address = address
            .replace('(', "%28")
            .replace(')', "%29")
            .replace('&', "%26");
        self.syntax(&format!("]({address})"))
    }

    /// Marks that plain text goes without.
    fn syntax(&mut self, markdown: &str) -> &mut Self {
        if self.style.is_markdown {
            self.raw(markdown);
        }
        self
    }

    fn raw(&mut self, text: &str) -> &mut Self {
        self.text += text;
        self
    }
}

/// More backticks than any run of them in the code.
fn fence(code: &str, at_least: usize) -> String {
    let runs = code.split(|character| character != '`');
    "`".repeat(runs.map(|run| run.len() + 1).fold(at_least, usize::max))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_stays_text() {
        let mut markup = Markup::new(Style {
            is_markdown: true,
            link: &|_| String::new(),
            command_link: &|_, _| None,
        });

        markup
            .text("# [a](b) <i>\n")
            .code("x` ``\x1b[31m")
            .code_block("sh", "```");

        assert_eq!(
            markup.finish(),
            "\\# \\[a\\](b) \\<i\\>\\\\n``` x` ``\\u001b[31m ```\n\n````sh\n```\n````"
        );
    }
}
