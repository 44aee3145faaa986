//! Findings with their source, for people.

use super::outcome::Outcome;
use crate::cli::secrets::Secrets;
use crate::cli::terminal::{Terminal, WorkingFolder};
use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use iac_lint::{Diagnostic, Severity};
use iac_model::Location;
use iac_syntax::{Span, printable};
use std::io::{Result, Write};

/// Further along a line than this, a finding gets its place but no excerpt.
const MAX_BYTES_BEFORE: usize = 2_000;
const MAX_BYTES_AFTER: usize = 400;
const MAX_RELATED: usize = 5;

/// Drawing an excerpt takes far longer than finding what it shows.
const MAX_DRAWN: usize = 30_000;

pub(super) fn print(outcome: &Outcome, terminal: &mut Terminal) -> Result<()> {
    let renderer = if terminal.has_colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    };

    for finding in outcome.found.iter().take(MAX_DRAWN) {
        let group = describe(finding, &outcome.secrets, &terminal.folder);
        writeln!(terminal.out, "{}\n", renderer.render(&[group]))?;
    }

    for finding in outcome.found.iter().skip(MAX_DRAWN) {
        let (severity, code) = (finding.severity.name(), finding.rule.code);
        let place = terminal.folder.describe(&finding.location);
        writeln!(
            terminal.out,
            "{severity}[{code}]: {}\n --> {}\n",
            finding.message,
            printable(&place)
        )?;
    }
    Ok(())
}

fn describe<'a>(finding: &'a Diagnostic, secrets: &Secrets, here: &WorkingFolder) -> Group<'a> {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Hint => Level::NOTE.with_name("hint"),
    };
    let title = level.primary_title(&finding.message).id(finding.rule.code);

    let mut group = title.element(excerpt(&finding.location, None, secrets, here));
    for (location, note) in finding.related.iter().take(MAX_RELATED) {
        group = group.element(excerpt(location, Some(note), secrets, here));
    }
    for fix in &finding.fixes {
        let name = if fix.is_safe { "fix" } else { "choice" };
        group = group.element(Level::HELP.with_name(name).message(&fix.title));
    }
    group
}

/// The first line of a place, without sensitive values or anything that a terminal would act on.
/// A related place has a note.
fn excerpt<'a>(
    location: &Location,
    note: Option<&'a str>,
    secrets: &Secrets,
    here: &WorkingFolder,
) -> Element<'a> {
    let Location { source, span } = location;
    let path = printable(&here.relative(&source.path)).into_owned();
    let (line, column) = source.position(span.start);

    let start = span.start as usize;
    let line_start = source.lines().start(line - 1).unwrap_or(0) as usize;
    if start - line_start > MAX_BYTES_BEFORE {
        return Origin::path(path)
            .line(line as usize)
            .char_column(column as usize)
            .into();
    }

    let rest = &source.text[start..source.text.ceil_char_boundary(start + MAX_BYTES_AFTER)];
    let line_end = start + rest.find(['\r', '\n']).unwrap_or(rest.len());
    let end = line_end.min(span.end as usize);

    let shown = |from: usize, to: usize| {
        let is_control = |character: char| character.is_control() && character != '\t';
        secrets
            .mask(source, Span::new(from, to))
            .replace(is_control, "\u{fffd}")
    };
    let before = shown(line_start, start);
    let before = before.trim_start_matches('\u{feff}');
    let marked = shown(start, end);

    let kind = match note {
        Some(_) => AnnotationKind::Context,
        None => AnnotationKind::Primary,
    };
    let annotation = kind
        .span(before.len()..before.len() + marked.len())
        .label(note);

    Snippet::source(format!("{before}{marked}{}", shown(end, line_end)))
        .line_start(line as usize)
        .path(path)
        .annotation(annotation)
        .into()
}
