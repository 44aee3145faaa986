//! The findings of `--check`, in each format.

mod sarif;
mod text;

use super::Terminal;
use super::arguments::ReportFormat;
use anyhow::Result;
use iac_lint::{Diagnostic, Severity};
use iac_model::{Location, Source};
use serde_json::{Value, json};
use std::io::Write;

pub(super) fn print(
    format: ReportFormat,
    with_hints: bool,
    found: &[Diagnostic],
    terminal: &mut Terminal,
) -> Result<()> {
    let shown: Vec<&Diagnostic> = found
        .iter()
        .filter(|each| with_hints || format == ReportFormat::Json || each.severity > Severity::Hint)
        .collect();
    match format {
        ReportFormat::Text => shown
            .iter()
            .try_for_each(|each| text::print(each, terminal))?,
        ReportFormat::Github => shown
            .iter()
            .try_for_each(|each| annotation(each, terminal))?,
        ReportFormat::Sarif => {
            let log = sarif::log(&shown, terminal);
            writeln!(terminal.out, "{log}")?;
        }
        ReportFormat::Json => {
            write!(terminal.out, "{{\"diagnostics\": [")?;
            for (index, each) in shown.iter().enumerate() {
                let line = json(each, terminal);
                write!(
                    terminal.out,
                    "{}\n{line}",
                    if index == 0 { "" } else { "," }
                )?;
            }
            writeln!(terminal.out, "\n]}}")?;
        }
    }
    Ok(())
}

fn json(diagnostic: &Diagnostic, terminal: &Terminal) -> Value {
    let placed = |source: &Source, span: iac_syntax::Span, mut object: Value| {
        object["path"] = terminal.relative(&source.path).into();
        for (name, offset) in [("start", span.start), ("end", span.end)] {
            let (line, column) = source.position(offset);
            object[name] = json!({ "line": line, "column": column });
        }
        object
    };
    let fixes = diagnostic.fixes.iter().map(|fix| {
        let edits: Vec<Value> = fix
            .edits
            .iter()
            .map(|each| {
                placed(
                    &each.source,
                    each.edit.span,
                    json!({ "text": each.edit.text }),
                )
            })
            .collect();
        json!({ "title": fix.title, "safe": fix.is_safe, "edits": edits })
    });
    let related = diagnostic.related.iter().map(|(location, note)| {
        placed(&location.source, location.span, json!({ "message": note }))
    });
    let mut object = json!({ "code": diagnostic.rule.code, "severity": diagnostic.severity.name(), "message": diagnostic.message });
    (object["fixes"], object["related"]) = (fixes.collect(), related.collect());
    placed(
        &diagnostic.location.source,
        diagnostic.location.span,
        object,
    )
}

/// A workflow command of GitHub Actions.
fn annotation(diagnostic: &Diagnostic, terminal: &mut Terminal) -> std::io::Result<()> {
    let data = |text: &str| {
        text.replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
    };
    let Location { source, span } = &diagnostic.location;
    let file = data(&terminal.relative(&source.path))
        .replace(':', "%3A")
        .replace(',', "%2C");
    let ((line, column), (end_line, end_column)) =
        (source.position(span.start), source.position(span.end));
    let columns = if line == end_line {
        format!(",col={column},endColumn={end_column}")
    } else {
        String::new()
    };
    let level = if diagnostic.severity == Severity::Hint {
        "notice"
    } else {
        diagnostic.severity.name()
    };
    writeln!(
        terminal.out,
        "::{level} file={},line={line},endLine={end_line}{columns},title={}::{}",
        iac_syntax::printable(&file),
        diagnostic.rule.code,
        data(&diagnostic.message)
    )
}
