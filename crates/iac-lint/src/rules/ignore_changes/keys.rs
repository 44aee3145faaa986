//! What follows a map in an entry.

use super::entry::{Remedy, Verdict};
use super::path::{Step, is_odd_literal, odd_index, step};
use super::rules::*;
use crate::Severity;
use iac_graph::MapOrigins;
use iac_syntax::{is_identifier, quote};

/// Namespaces that controllers put before their tag keys, and that are never keys themselves.
const KNOWN_PREFIXES: [&str; 7] = [
    "kubernetes",
    "kubernetes.io",
    "kubernetes.io/cluster",
    "kubernetes.io/role",
    "k8s.io",
    "k8s.io/cluster-autoscaler",
    "karpenter.sh",
];

const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];

pub(super) fn count_key(map: &str, suffix: &str, severity: Severity) -> Verdict {
    let message = format!(
        "`{map}{suffix}` was the size of `{map}` in Terraform 0.11, and means nothing now; name each key as `{map}[\"key\"]`"
    );
    Verdict {
        counted: Some(map.to_owned()),
        ..Verdict::faulty(
            &COUNT_KEY,
            severity,
            message,
            Remedy::Choose(vec![map.to_owned()]),
        )
    }
}

pub(super) fn everything(path: &str, severity: Severity) -> Verdict {
    Verdict::faulty(
        &PATTERN,
        severity,
        format!("There are no wildcards here; all of it is spelt `{path}`"),
        Remedy::Rewrite(path.to_owned()),
    )
}

/// `holds_text` is true when the map's values are known to have nothing inside them.
pub(super) fn verdict(map: &str, text: &str, configured: &MapOrigins, holds_text: bool) -> Verdict {
    let Some((first, rest)) = step(text) else {
        return if text.is_empty() {
            Verdict::fine(map.to_owned())
        } else {
            Verdict::computed()
        };
    };
    let unquoted = |key: &str, message: &str| {
        let spelt = format!("{map}[{}]", quote(key));
        of_key(map, key, configured, true).or_problem(
            &DOTTED_KEY,
            Severity::Error,
            format!("{message}: `{spelt}`"),
        )
    };
    match first {
        Step::Size if rest.is_empty() => count_key(map, text, Severity::Error),
        Step::Splat if rest.is_empty() => everything(map, Severity::Error),
        Step::Key(key) if rest.is_empty() => of_key(map, &key, configured, false),
        Step::Key(key) if holds_text => Verdict::faulty(
            &INDEX,
            Severity::Error,
            format!("A value of `{map}` has nothing inside it"),
            Remedy::Choose(vec![format!("{map}[{}]", quote(&key))]),
        ),
        Step::Key(_) => Verdict::fine(format!("{map}{text}")),
        Step::Number(index) if rest.is_empty() => {
            let message = format!("`{map}` is a map, so a number ignores nothing");
            Verdict::faulty(
                &INDEX,
                Severity::Warning,
                message,
                Remedy::Choose(vec![format!("{map}[\"{index}\"]"), map.to_owned()]),
            )
        }
        Step::Other(key) if rest.is_empty() && is_odd_literal(key) => odd_index(map, key),
        _ if let Some(key) = misquoted_key(text) => {
            unquoted(key, "A key goes in double quotes and brackets, with no dot")
        }
        Step::Other(key)
            if rest.is_empty() && (configured.entries.contains_key(key) || is_identifier(key)) =>
        {
            let mut verdict = unquoted(key, "A key goes in quotes");
            if let (Remedy::Rewrite(spelt), false) =
                (&verdict.remedy, configured.entries.contains_key(key))
            {
                verdict.remedy = Remedy::Choose(vec![spelt.clone()]);
            }
            verdict
        }
        _ => match text.strip_prefix('.') {
            Some(key) if key.contains("${") => Verdict::computed(),
            Some(key)
                if key.contains('[')
                    || key.contains(QUOTES) && !configured.entries.contains_key(key) =>
            {
                let message =
                    format!("A key of `{map}` is written `{map}[\"key\"]`, with nothing after it");
                Verdict::faulty(
                    &DOTTED_KEY,
                    Severity::error_if(holds_text),
                    message,
                    Remedy::Choose(Vec::new()),
                )
            }
            Some(key) => {
                let severity = Severity::error_if(holds_text && key.contains('.'));
                let effect = if is_identifier(key) {
                    "Terraform accepts a dot after a map, but ignores nothing"
                } else {
                    "A key cannot follow a dot"
                };
                of_key(map, key, configured, true).or_problem(
                    &DOTTED_KEY,
                    severity,
                    format!("{effect}; write `{map}[{}]`", quote(key)),
                )
            }
            None if holds_text || !matches!(first, Step::Number(_)) => Verdict::computed(),
            None => Verdict::fine(format!("{map}{text}")),
        },
    }
}

/// The key in `."key"`, `.["key"]`, `['key']` and the like.
fn misquoted_key(text: &str) -> Option<&str> {
    let text = text.strip_prefix('.').unwrap_or(text);
    let quoted = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        .unwrap_or(text);
    let key = quoted.strip_prefix(QUOTES)?.strip_suffix(QUOTES)?;
    (!key.is_empty() && !key.contains(QUOTES) && !key.contains(['\\', '{'])).then_some(key)
}

/// `is_legacy` is true for spellings from Terraform 0.11, when an entry matched every key that began with it.
fn of_key(map: &str, key: &str, configured: &MapOrigins, is_legacy: bool) -> Verdict {
    let spelt = |key: &str| format!("{map}[{}]", quote(key));
    let keys = || configured.entries.keys().map(|each| each.as_str());
    let stem = key
        .split('*')
        .next()
        .unwrap_or_default()
        .trim_end_matches('%');
    let heads_a_key = is_legacy
        && keys().any(|each| {
            each.strip_prefix(key)
                .is_some_and(|rest| rest.starts_with(['/', '.', ':']))
        });
    match key {
        _ if configured.entries.contains_key(key) => Verdict::fine(spelt(key)),
        "*" => everything(map, Severity::Warning),
        "%" | "#" => count_key(map, &format!(".{key}"), Severity::Warning),
        _ if stem != key
            || key.ends_with(['/', ':', '.'])
            || KNOWN_PREFIXES.contains(&key)
            || heads_a_key =>
        {
            let message = format!(
                "Keys are matched exactly, never by prefix or wildcard, so {} ignores nothing; list each full key, or use the provider's `ignore_tags`",
                quote(key)
            );
            let full_keys = keys()
                .filter(|each| !stem.is_empty() && each.starts_with(stem))
                .map(spelt)
                .take(5)
                .collect();
            Verdict {
                prefix: Some(stem.to_owned()).filter(|stem| !stem.is_empty()),
                ..Verdict::faulty(
                    &PATTERN,
                    Severity::Warning,
                    message,
                    Remedy::Choose(full_keys),
                )
            }
        }
        _ => match keys().find(|each| each.to_lowercase() == key.to_lowercase()) {
            Some(other) => {
                let message = format!(
                    "Keys are matched by case: the resource sets {}, not {}",
                    quote(other),
                    quote(key)
                );
                let choices = [other]
                    .into_iter()
                    .chain(is_legacy.then_some(key))
                    .map(spelt)
                    .collect();
                Verdict::faulty(
                    &KEY_CASE,
                    Severity::Warning,
                    message,
                    Remedy::Choose(choices),
                )
            }
            None => Verdict::fine(spelt(key)),
        },
    }
}
