//! Reading and writing the text of an entry.
//!
//! Many wrong entries, such as `tags.a/b` and `tags.%`, are no paths to the parser, so the steps
//! of an entry are read from its text.

use iac_model::SourceFile;
use iac_syntax::{Expr, StepKind, parse_expression, quote};

/// How many `]` are tried as the end of a key in quotes. Each try costs a parse.
const MAX_BRACKETS_IN_KEY: usize = 64;

/// One step of an entry, as it is written.
pub(super) enum Step<'t> {
    /// After a dot.
    Word(&'t str),
    /// After a dot or in brackets.
    Number(u64),
    /// In brackets and quotes.
    Key(String),
    /// `.*` or `[*]`
    Splat,
    /// `.%` or `.#`
    Size,
    /// Anything else in brackets.
    Other(&'t str),
}

/// The name that `text` starts with, and the steps after it.
pub(super) fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(['.', '[']).unwrap_or(text.len()))
}

/// The step that `text` starts with, and what is left.
pub(super) fn split_step(text: &str) -> Option<(Step<'_>, &str)> {
    if let Some(after_dot) = text.strip_prefix('.') {
        let (word, rest) = split_name(after_dot);
        let step = match word {
            "*" => Step::Splat,
            "%" | "#" => Step::Size,
            _ => word.parse().map_or(Step::Word(word), Step::Number),
        };
        return Some((step, rest));
    }

    let inside = text.strip_prefix('[')?;
    if inside.trim_start().starts_with('"') {
        return Some(split_key(inside).unwrap_or((Step::Other(inside), "")));
    }

    let (index, rest) = inside.split_once(']')?;
    let step = match index.trim() {
        "*" => Step::Splat,
        index => index.parse().map_or(Step::Other(index), Step::Number),
    };
    Some((step, rest))
}

/// The key may hold brackets itself: it ends at the first that has a whole string before it.
fn split_key(inside: &str) -> Option<(Step<'_>, &str)> {
    for (end, _) in inside.match_indices(']').take(MAX_BRACKETS_IN_KEY) {
        let (key, errors) = parse_expression(inside[..end].trim());
        if errors.is_empty()
            && let Some(key) = key.as_str()
        {
            return Some((Step::Key(key.to_owned()), &inside[end + 1..]));
        }
    }
    None
}

/// Whether Terraform takes this as an index, although it is neither a whole number nor text.
pub(super) fn is_odd_literal(index: &str) -> bool {
    let starts_with_digit = index.starts_with(|first: char| first.is_ascii_digit());
    matches!(index, "true" | "false") || (starts_with_digit && index.parse::<f64>().is_ok())
}

/// Whether Terraform can read the entry as a path. In quotes, it does not take `.0`.
pub(super) fn is_readable(entry: &Expr) -> bool {
    let unquoted = entry.unquoted();
    let Some((_, steps)) = unquoted.as_ref().unwrap_or(entry).as_path() else {
        return false;
    };

    steps.iter().all(|step| match &step.kind {
        StepKind::LegacyIndex(_) => unquoted.is_none(),
        StepKind::Attribute(name) => !name.is_empty(),
        _ => step.is_literal_index(),
    })
}

/// Whether Terraform could read `path` if a fix wrote it into a list.
pub(super) fn can_be_written(path: &str) -> bool {
    // With its brackets, since a list that starts with `for` is a loop.
    let (list, errors) = parse_expression(&format!("[{path}]"));
    errors.is_empty() && matches!(list.as_tuple(), Some([entry]) if is_readable(entry))
}

/// `map["key"]`
pub(super) fn with_key(map: &str, key: &str) -> String {
    format!("{map}[{}]", quote(key))
}

/// `owner.name`, or just the name where there is no owner.
pub(super) fn with_name(owner: &str, name: &str) -> String {
    if owner.is_empty() {
        name.to_owned()
    } else {
        format!("{owner}.{name}")
    }
}

/// An entry or keyword as this file's syntax has it.
pub(super) fn spelt_for(file: &SourceFile, path: &str) -> String {
    if file.is_json {
        quote(path)
    } else {
        path.to_owned()
    }
}
