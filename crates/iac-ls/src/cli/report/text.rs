//! A finding with its source, for people.

use crate::cli::Terminal;
use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use iac_lint::{Diagnostic, Severity};
use iac_model::Location;
use iac_syntax::printable;
use std::io::Write;

/// Further along a line than this, a finding gets its place but no excerpt.
const MAX_BYTES_BEFORE: usize = 2_000;
const MAX_BYTES_AFTER: usize = 400;
const MAX_RELATED: usize = 5;

pub(super) fn print(diagnostic: &Diagnostic, terminal: &mut Terminal) -> std::io::Result<()> {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Hint => Level::NOTE.with_name("hint"),
    };
    let related = diagnostic
        .related
        .iter()
        .take(MAX_RELATED)
        .map(|(location, note)| excerpt(terminal, location, AnnotationKind::Context, Some(note)));
    let fixes = diagnostic.fixes.iter().map(|fix| {
        Level::HELP
            .with_name(if fix.is_safe { "fix" } else { "choice" })
            .message(&fix.title)
    });
    let title = level
        .primary_title(&diagnostic.message)
        .id(diagnostic.rule.code);
    let group = title
        .element(excerpt(
            terminal,
            &diagnostic.location,
            AnnotationKind::Primary,
            None,
        ))
        .elements(related)
        .elements(fixes);
    let renderer = if terminal.has_colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    writeln!(terminal.out, "{}\n", renderer.render(&[group]))
}

/// The first line of a place, with nothing in it that a terminal would act on.
fn excerpt<'a>(
    terminal: &Terminal,
    location: &Location,
    kind: AnnotationKind,
    label: Option<&'a String>,
) -> Element<'a> {
    let (text, start) = (&*location.source.text, location.span.start as usize);
    let line_start = location
        .source
        .lines()
        .start(location.line() - 1)
        .unwrap_or(0) as usize;
    let path = printable(&terminal.relative(location.path())).into_owned();
    if start - line_start > MAX_BYTES_BEFORE {
        let (line, column) = location.source.position(location.span.start);
        return Origin::path(path)
            .line(line as usize)
            .char_column(column as usize)
            .into();
    }
    let rest = text[start..text.ceil_char_boundary(start + MAX_BYTES_AFTER)]
        .split(['\r', '\n'])
        .next()
        .unwrap_or_default();
    let (marked, after) = rest.split_at(rest.len().min(location.span.len() as usize));
    let clean =
        |text: &str| text.replace(|each: char| each.is_control() && each != '\t', "\u{fffd}");
    let (before, marked) = (
        clean(text[line_start..start].trim_start_matches('\u{feff}')),
        clean(marked),
    );
    let annotation = kind
        .span(before.len()..before.len() + marked.len())
        .label(label.map(String::as_str));
    Snippet::source([before, marked, clean(after)].concat())
        .line_start(location.line() as usize)
        .path(path)
        .annotation(annotation)
        .into()
}
