//! The verdict on one entry, from how it is written and where it starts.

use super::notation::{can_be_written, is_readable, split_name, with_key};
use super::resource::Resource;
use super::verdict::{Remedy, Verdict};
use super::{computed, path, quoted, unknown_name};
use crate::rule::Severity;
use iac_model::{Address, Dialect, Kind, Located, Namespace, Section, Slot};
use iac_syntax::{Expr, ExprKind, StepKind, comment_spans};

/// An entry without its quotes, `${ }` or parentheses.
struct Bare {
    text: String,
    /// How Terraform takes what was around it, if there was anything.
    wrapping: Option<Severity>,
}

/// Why an entry has no text to follow.
enum NoPath {
    Computed,
    Damaged,
}

/// Nothing, if the entry is too damaged to judge and the syntax error should speak.
pub(super) fn judge(resource: &Resource, entry: Located<Expr>) -> Option<Verdict> {
    let bare = match unwrap(entry) {
        Ok(bare) => bare,
        Err(NoPath::Computed) => return Some(computed::verdict()),
        Err(NoPath::Damaged) => return None,
    };

    let mut verdict = judge_start(resource, &bare.text);
    let is_readable = is_readable(entry.node.unwrapped());
    if verdict.problem.is_none() && is_readable && bare.wrapping.is_none() {
        return Some(verdict);
    }

    if verdict.meaning().is_some_and(|path| !can_be_written(path)) {
        verdict.remedy = Remedy::Choose(Vec::new());
    }
    if !is_readable {
        let problem = quoted::unreadable(verdict.meaning());
        verdict = verdict.and(problem);
    }
    if let Some(severity) = bare.wrapping {
        let problem = quoted::wrapped(verdict.meaning().unwrap_or(&bare.text), severity);
        verdict = verdict.and(problem);
    }
    if holds_comment(entry) {
        verdict = verdict.left_to_choice();
    }
    Some(verdict)
}

fn unwrap(entry: Located<Expr>) -> Result<Bare, NoPath> {
    let inner = entry.with(entry.node.unwrapped());
    let mut bare = match inner.node.as_str() {
        Some(text) => unquote(inner, text)?,
        None => Bare {
            text: unquoted_text(entry, inner)?,
            wrapping: None,
        },
    };

    if inner.node.span != entry.node.span {
        bare.wrapping = Some(Severity::Error);
    }
    Ok(bare)
}

fn unquote(string: Located<Expr>, text: &str) -> Result<Bare, NoPath> {
    let text = text.trim();
    let interpolated = text
        .strip_prefix("${")
        .and_then(|rest| rest.strip_suffix('}'));

    let (text, wrapping) = match interpolated {
        Some(path) => (path.trim(), Some(Severity::Error)),
        None if text.contains("${") => return Err(NoPath::Computed),
        None if string.file.is_json => (text, None),
        None => (text, Some(Severity::Warning)),
    };
    Ok(Bare {
        text: text.to_owned(),
        wrapping,
    })
}

fn unquoted_text(entry: Located<Expr>, inner: Located<Expr>) -> Result<String, NoPath> {
    if let Some(text) = path_text(inner) {
        return Ok(text);
    }

    match inner.node.kind {
        ExprKind::Path(..) | ExprKind::Invalid(_) | ExprKind::Binary(..)
            if is_one_word(entry.text()) =>
        {
            Ok(entry.text().to_owned())
        }
        ExprKind::Path(..) | ExprKind::Invalid(_) => Err(NoPath::Damaged),
        _ => Err(NoPath::Computed),
    }
}

/// The text of an undamaged path, with no spaces or comments in it.
fn path_text(path: Located<Expr>) -> Option<String> {
    let (root, steps) = path.node.as_path()?;
    let mut is_damaged = false;
    path.node
        .walk(&mut |inner| is_damaged |= matches!(inner.kind, ExprKind::Invalid(_)));
    if is_damaged {
        return None;
    }

    let source = path.file.text();
    let mut text = root.text.to_string();
    for step in steps {
        match &step.kind {
            StepKind::Attribute(name) if name.is_empty() => return None,
            StepKind::Index(index) => match index.as_str() {
                Some(key) => text += &with_key("", key),
                None => text += &format!("[{}]", &source[index.span]),
            },
            StepKind::FullSplat => text += "[*]",
            _ => text += &format!(".{}", &source[step.span]),
        }
    }
    Some(text)
}

/// Such as `tags.a/b` or `tags.%`, which the parser reads as arithmetic or not at all.
fn is_one_word(source: &str) -> bool {
    let separates = |character: char| character.is_whitespace() || matches!(character, '(' | ')');
    let mut outside_quotes = source.split('"').step_by(2);
    let has_whole_step = source.contains(['.', '[']) && !source.ends_with(['.', '[']);

    source == "*" || (has_whole_step && !outside_quotes.any(|piece| piece.contains(separates)))
}

/// Whether rewriting the entry would lose a comment.
fn holds_comment(entry: Located<Expr>) -> bool {
    let source = entry.text();
    !entry.file.is_json && !source.contains(".#") && !comment_spans(source).is_empty()
}

/// Deals with a start that makes the text a reference, and not a path within the resource.
fn judge_start(resource: &Resource, text: &str) -> Verdict {
    if let Some((root, rest)) = text.split_once('.')
        && !rest.is_empty()
        && !resource.has_argument(root)
    {
        if let Some(inner) = after_own_address(resource, root, rest) {
            return judge_path(resource, inner).and(unknown_name::own_address());
        }
        if is_reference(resource, root, split_name(rest).0) {
            return computed::verdict();
        }
    }
    judge_path(resource, text)
}

fn after_own_address<'t>(resource: &Resource, root: &str, rest: &'t str) -> Option<&'t str> {
    let address = resource.declaration.address();
    if Namespace::from_word(root) == Some(Namespace::Own) {
        Some(rest)
    } else if root == address.ty {
        rest.strip_prefix(address.name.as_str())?.strip_prefix('.')
    } else {
        None
    }
}

fn is_reference(resource: &Resource, root: &str, name: &str) -> bool {
    match Address::kind_after(root, Dialect::Configuration) {
        Some(Kind::Variable) => true,
        // A provider might have a block of either name.
        Some(kind @ (Kind::Local | Kind::Module)) => {
            resource.declaration.module.named(kind, name).is_some()
        }
        _ => matches!(
            Namespace::from_word(root),
            Some(Namespace::Each | Namespace::Count)
        ),
    }
}

fn judge_path(resource: &Resource, text: &str) -> Verdict {
    let (name, _) = split_name(text);
    if !resource.has_argument(name) {
        if let Some(verdict) = as_tag_key(resource, text) {
            return verdict;
        }
        if is_meta_argument(name) {
            return unknown_name::meta_argument(name);
        }
    }
    path::follow(resource, text)
}

/// The verdict on text that is a key of the resource's `tags`, with nothing before it.
fn as_tag_key(resource: &Resource, text: &str) -> Option<Verdict> {
    // No provider has an argument with a capital or a space in its name.
    let could_be_argument = text
        .bytes()
        .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
    if could_be_argument && !resource.trusts_schema() {
        return None;
    }

    let tags = resource.contents().get("tags")?;
    let tag = resource.keys_of(tags).get(text)?;
    Some(unknown_name::tag_key(text, tag))
}

fn is_meta_argument(name: &str) -> bool {
    let (slot, section) = (Section::Resource.slot(name), Section::Resource.nested(name));
    matches!(
        slot,
        Slot::Count | Slot::ForEach | Slot::DependsOn | Slot::Provider
    ) || matches!(section, Section::Lifecycle | Section::Provisioner)
}
