//! SARIF 2.1.0.

use crate::cli::Terminal;
use iac_lint::{Diagnostic, Fix, RULES, Severity};
use iac_model::Source;
use iac_syntax::Span;
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub(super) fn log(found: &[&Diagnostic], terminal: &Terminal) -> Value {
    let rules = RULES.iter().map(|rule| {
        json!({ "id": rule.code, "shortDescription": { "text": rule.summary }, "help": { "text": rule.explanation, "markdown": rule.explanation } })
    });
    json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "iac-ls", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Value>() } },
            "columnKind": "unicodeCodePoints",
            "results": found.iter().map(|each| result(each, terminal)).collect::<Value>(),
        }],
    })
}

fn result(diagnostic: &Diagnostic, terminal: &Terminal) -> Value {
    let physical = |location: &iac_model::Location| json!({ "artifactLocation": artifact(&location.source, terminal), "region": region(&location.source, location.span) });
    let related = diagnostic.related.iter().enumerate().map(
        |(id, (location, note))| json!({ "id": id, "physicalLocation": physical(location), "message": message(note) }),
    );
    json!({
        "ruleId": diagnostic.rule.code,
        "ruleIndex": RULES.iter().position(|rule| rule.code == diagnostic.rule.code),
        "level": if diagnostic.severity == Severity::Hint { "note" } else { diagnostic.severity.name() },
        "message": message(&diagnostic.message),
        "locations": [{ "physicalLocation": physical(&diagnostic.location) }],
        "relatedLocations": related.collect::<Value>(),
        "fixes": diagnostic.fixes.iter().filter(|each| each.is_safe).map(|each| fix(each, terminal)).collect::<Value>(),
    })
}

/// In SARIF, `[text](target)` is a link even in plain text.
fn message(text: &str) -> Value {
    json!({ "text": text.replace("](", "] (") })
}

fn fix(fix: &Fix, terminal: &Terminal) -> Value {
    let mut by_file: BTreeMap<_, (&Source, Vec<Value>)> = BTreeMap::new();
    for each in &fix.edits {
        let replacement = json!({ "deletedRegion": region(&each.source, each.edit.span), "insertedContent": { "text": each.edit.text } });
        by_file
            .entry(&each.source.path)
            .or_insert((&each.source, Vec::new()))
            .1
            .push(replacement);
    }
    let changes = by_file.into_values().map(|(source, replacements)| json!({ "artifactLocation": artifact(source, terminal), "replacements": replacements }));
    json!({ "description": message(&fix.title), "artifactChanges": changes.collect::<Value>() })
}

fn artifact(source: &Source, terminal: &Terminal) -> Value {
    const RESERVED: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_');
    json!({ "uri": percent_encoding::utf8_percent_encode(&terminal.relative(&source.path), RESERVED).to_string() })
}

fn region(source: &Source, span: Span) -> Value {
    let (start, end) = (source.position(span.start), source.position(span.end));
    json!({ "startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1 })
}
