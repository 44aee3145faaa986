//! What the editor shows for the thing under the pointer.

mod declarations;
mod expression;
mod fights;
mod names;
mod provider_facts;
mod tags;
mod target;
mod terragrunt;
mod value;

use crate::document::Document;
use crate::markup::{Markup, Style};
use iac_model::Site;
use iac_syntax::Span;
use iac_wording::Shell;

/// What a hover depends on apart from the files.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub style: Style<'a>,
    /// The shell that commands are quoted for.
    pub shell: Shell,
    /// Leave out what any other Terraform server shows.
    pub is_companion: bool,
    /// Callers may be missing, because the workspace is still being read.
    pub is_indexing: bool,
}

/// The text for an offset, and the span that it is about.
pub fn hover(document: Document, offset: u32, options: Options) -> Option<(Span, String)> {
    let site = Site::new(document.file, offset);
    let mut markup = Markup::new(options.style);

    if document.file.kind.is_foreign() {
        // Another server for Terraform shows nothing in these files.
        let span = document
            .is_of_terragrunt()
            .then(|| terragrunt::hover(document, &site, &mut markup))??;
        return Some((span, markup.finish()));
    }

    // Each kind of hover tells from the site whether it applies before it evaluates anything.
    let mut span = target::hover(document, offset, options, &mut markup);
    if span.is_none() {
        span = tags::hover(document, &site, &mut markup);
    }
    if span.is_none() && !options.is_companion {
        span = names::hover(document, &site, &mut markup);
    }

    let of_fights = fights::hover(document, offset, &mut markup);
    Some((span.or(of_fights)?, markup.finish()))
}

/// The Markdown at the cursor of a fixture, or nothing.
#[cfg(test)]
fn markdown(fixture: &str) -> String {
    let fixture = crate::testing::Fixture::new(fixture);
    let link = |location: &iac_model::Location| {
        format!("{}#L{}", fixture.name(location.path()), location.line())
    };
    let options = Options {
        style: Style {
            is_markdown: true,
            link: &link,
            command_link: &|_, _| None,
        },
        shell: Shell::Bash,
        is_companion: false,
        is_indexing: false,
    };

    let found = hover(fixture.document(), fixture.offset, options);
    found.map(|(_, text)| text).unwrap_or_default()
}

#[cfg(test)]
fn check(fixture: &str, expected: expect_test::Expect) {
    expected.assert_eq(&markdown(fixture));
}
