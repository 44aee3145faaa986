//! Text for a hover, in Markdown or plain. Whatever comes from a user's files stays text.

use iac_model::Location;
use iac_syntax::printable;

#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub is_markdown: bool,
    /// The address of a link to a place.
    pub link: &'a dyn Fn(&Location) -> String,
    /// The address of a link that runs a client's command for an answer, if the client has such links.
    pub command_link: &'a dyn Fn(&str, usize) -> Option<String>,
}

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

    pub(crate) fn finish(self) -> String {
        self.text.trim().to_owned()
    }

    fn syntax(&mut self, markdown: &str) -> &mut Self {
        self.text += if self.style.is_markdown { markdown } else { "" };
        self
    }

    pub(crate) fn paragraph(&mut self) -> &mut Self {
        self.text.truncate(self.text.trim_end().len());
        self.text += "\n\n";
        self
    }

    pub(crate) fn bullet(&mut self) -> &mut Self {
        self.text += if self.text.ends_with('\n') {
            "- "
        } else {
            "\n- "
        };
        self
    }

    pub(crate) fn rule(&mut self) -> &mut Self {
        self.paragraph().syntax("---").paragraph()
    }

    pub(crate) fn bold(&mut self, content: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        content(self.syntax("**")).syntax("**")
    }

    pub(crate) fn text(&mut self, text: &str) -> &mut Self {
        let at_line_start = self.text.is_empty() || self.text.ends_with('\n');
        for (at, character) in printable(text).char_indices() {
            let is_special = "\\`*_[]<>&|~$".contains(character)
                || (at == 0 && at_line_start && "#-+=".contains(character));
            self.syntax(if is_special { "\\" } else { "" })
                .text
                .push(character);
        }
        self
    }

    /// Text in which code is between backticks.
    pub(crate) fn prose(&mut self, text: &str) -> &mut Self {
        let line = text
            .trim()
            .lines()
            .map(str::trim)
            .collect::<Vec<_>>()
            .join(" ");
        let is_paired = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
        for (index, piece) in line.split(|each| is_paired && each == '`').enumerate() {
            if index % 2 == 0 {
                self.text(piece)
            } else {
                self.code(piece)
            };
        }
        self
    }

    pub(crate) fn code(&mut self, code: &str) -> &mut Self {
        if code.is_empty() {
            return self;
        }
        let (fence, padding) = (fence(code, 1), if code.contains('`') { " " } else { "" });
        self.syntax(&fence).syntax(padding).text += &printable(code);
        self.syntax(padding).syntax(&fence)
    }

    pub(crate) fn code_block(&mut self, language: &str, code: &str) -> &mut Self {
        let fence = fence(code, 3);
        let lines: Vec<_> = code.lines().map(printable).collect();
        self.paragraph()
            .syntax(&format!("{fence}{language}\n"))
            .text += &lines.join("\n");
        self.syntax(&format!("\n{fence}"))
    }

    pub(crate) fn link(&mut self, code: &str, location: &Location) -> &mut Self {
        let target = (self.style.link)(location);
        self.syntax("[").code(code).target(&target)
    }

    /// Adds nothing if the client has no such links.
    pub(crate) fn command(
        &mut self,
        before: &str,
        title: &str,
        command: &str,
        answer: usize,
    ) -> &mut Self {
        match (self.style.command_link)(command, answer).filter(|_| self.style.is_markdown) {
            Some(target) => self.text(before).syntax("[").text(title).target(&target),
            None => self,
        }
    }

    fn target(&mut self, address: &str) -> &mut Self {
        self.syntax(&format!(
            "]({})",
            address
                .replace('(', "%28")
                .replace(')', "%29")
                .replace('&', "%26")
        ))
    }
}

/// More backticks than any run of them in the code.
fn fence(code: &str, at_least: usize) -> String {
    "`".repeat(
        code.split(|character| character != '`')
            .map(|run| run.len() + 1)
            .fold(at_least, usize::max),
    )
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
