mod names;
mod tags;
mod target;

use crate::Document;
use crate::cursor::Cursor;
use crate::markup::{Markup, Style};
use iac_graph::Shell;
use iac_syntax::Span;

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub style: Style<'a>,
    pub shell: Shell,
    /// Leave out what any other Terraform server shows.
    pub is_companion: bool,
    /// Callers may be missing, because the workspace is still being read.
    pub is_indexing: bool,
}

pub fn hover(document: Document, offset: u32, options: Options) -> Option<(Span, String)> {
    let cursor = Cursor::new(document.file, offset);
    let mut markup = Markup::new(options.style);
    let span = target::hover(document, offset, options, &mut markup)
        .or_else(|| tags::hover(document, &cursor, &mut markup))
        .or_else(|| {
            if options.is_companion {
                None
            } else {
                names::hover(document, &cursor, &mut markup)
            }
        })?;
    Some((span, markup.finish()))
}

#[cfg(test)]
fn check(fixture: &str, expected: expect_test::Expect) {
    let fixture = crate::testing::Fixture::new(fixture);
    let link = |location: &iac_model::Location| {
        format!("{}#L{}", fixture.name(location.path()), location.line())
    };
    let style = Style {
        is_markdown: true,
        link: &link,
        command_link: &|_, _| None,
    };
    let options = Options {
        style,
        shell: Shell::Bash,
        is_companion: false,
        is_indexing: false,
    };
    expected.assert_eq(
        &hover(fixture.document(), fixture.offset, options)
            .map(|(_, text)| text)
            .unwrap_or_default(),
    );
}
