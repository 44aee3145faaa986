//! The verdict on one entry, from how it is written and what it names.

use super::path::Walk;
use super::rules::*;
use crate::{Context, Rule, Severity};
use iac_model::{Declaration, Kind, Located};
use iac_syntax::{Expr, ExprKind, StepKind, comment_spans, quote};

#[derive(Clone, PartialEq)]
pub(super) enum Remedy {
    /// What the entry evidently means, correctly spelt.
    Rewrite(String),
    Delete,
    /// Spellings for a person to choose from.
    Choose(Vec<String>),
}

pub(super) struct Problem {
    pub(super) rule: &'static Rule,
    pub(super) severity: Severity,
    pub(super) message: String,
}

pub(super) struct Verdict {
    pub(super) problem: Option<Problem>,
    pub(super) remedy: Remedy,
    /// For an entry that ends in `.%` or `.#`, the path before that.
    pub(super) counted: Option<String>,
    /// The prefix of tag keys that was meant.
    pub(super) prefix: Option<String>,
}

impl Verdict {
    pub(super) fn fine(path: String) -> Self {
        Self {
            problem: None,
            remedy: Remedy::Rewrite(path),
            counted: None,
            prefix: None,
        }
    }

    pub(super) fn faulty(
        rule: &'static Rule,
        severity: Severity,
        message: impl Into<String>,
        remedy: Remedy,
    ) -> Self {
        Self {
            problem: Some(Problem {
                rule,
                severity,
                message: message.into(),
            }),
            remedy,
            counted: None,
            prefix: None,
        }
    }

    pub(super) fn computed() -> Self {
        let message = "`ignore_changes` is read before anything is evaluated, so it must be written out in full";
        Self::faulty(
            &COMPUTED,
            Severity::Error,
            message,
            Remedy::Choose(Vec::new()),
        )
    }

    pub(super) fn or_problem(
        mut self,
        rule: &'static Rule,
        severity: Severity,
        message: impl Into<String>,
    ) -> Self {
        let problem = self.problem.get_or_insert_with(|| Problem {
            rule,
            severity,
            message: message.into(),
        });
        problem.severity = problem.severity.max(severity);
        self
    }

    pub(super) fn meaning(&self) -> Option<&str> {
        if let Remedy::Rewrite(path) = &self.remedy {
            Some(path)
        } else {
            None
        }
    }
}

/// `None` when the entry is too damaged to judge, and the syntax error should speak.
pub(super) fn judge(cx: &Context, resource: Declaration, found: Located<Expr>) -> Option<Verdict> {
    let (entry, source) = (found.node, &found.file.text()[found.node.span]);
    let inner = entry.unwrapped();
    let (text, wrapping) = match (inner.as_str(), &inner.kind) {
        (Some(text), _) => match text
            .trim()
            .strip_prefix("${")
            .and_then(|rest| rest.strip_suffix('}'))
        {
            Some(interpolated) => (interpolated.trim().to_owned(), Some(Severity::Error)),
            None if text.contains("${") => return Some(Verdict::computed()),
            None => (
                text.trim().to_owned(),
                (!found.file.is_json).then_some(Severity::Warning),
            ),
        },
        (_, ExprKind::Path(..)) if is_whole(inner) => (path_text(found.with(inner))?, None),
        (_, ExprKind::Path(..) | ExprKind::Invalid(_) | ExprKind::Binary(..))
            if is_one_word(source) =>
        {
            (source.to_owned(), None)
        }
        (_, ExprKind::Path(..) | ExprKind::Invalid(_)) => return None,
        _ => return Some(Verdict::computed()),
    };
    let wrapping = if inner.span == entry.span {
        wrapping
    } else {
        Some(Severity::Error)
    };
    let mut verdict = named(cx, resource, &text);
    if !is_static(inner) {
        let spelling = verdict
            .meaning()
            .map(|path| format!("; write `{path}`"))
            .unwrap_or_default();
        verdict = verdict.or_problem(
            &QUOTED,
            Severity::Error,
            format!("Terraform cannot read this entry{spelling}"),
        );
    }
    if let Some(severity) = wrapping {
        let path = verdict.meaning().unwrap_or(&text).to_owned();
        verdict = verdict.or_problem(
            &QUOTED,
            severity,
            format!("Write this entry as plain `{path}`"),
        );
    }
    if let (Remedy::Rewrite(path), false) = (
        &verdict.remedy,
        found.file.is_json || source.contains(".#") || comment_spans(source).is_empty(),
    ) {
        verdict.remedy = Remedy::Choose(vec![path.clone()]);
    }
    Some(verdict)
}

fn is_whole(path: &Expr) -> bool {
    let mut is_whole = path.as_path().is_some_and(|(_, steps)| {
        steps
            .iter()
            .all(|step| step.name().is_none_or(|name| !name.is_empty()))
    });
    path.walk(&mut |inner| is_whole &= !matches!(inner.kind, ExprKind::Invalid(_)));
    is_whole
}

/// Such as `tags.a/b` or `tags.%`, which read as arithmetic or not at all.
fn is_one_word(source: &str) -> bool {
    let outside_keys = source.split('"').step_by(2).collect::<String>();
    source == "*"
        || (source.contains(['.', '['])
            && !source.ends_with(['.', '['])
            && !outside_keys.contains(|each: char| each.is_whitespace() || "()".contains(each)))
}

/// The path with no spaces or comments in it.
fn path_text(found: Located<Expr>) -> Option<String> {
    let (root, steps) = found.node.as_path()?;
    let steps = steps.iter().map(|step| match &step.kind {
        StepKind::Index(key) => {
            format!(
                "[{}]",
                key.as_str()
                    .map_or_else(|| found.file.text()[key.span].to_owned(), quote)
            )
        }
        StepKind::FullSplat => "[*]".to_owned(),
        _ => format!(".{}", &found.file.text()[step.span]),
    });
    Some(
        std::iter::once(root.text.to_string())
            .chain(steps)
            .collect(),
    )
}

/// Whether Terraform can read it as a path. In quotes it does not take `.0`.
fn is_static(entry: &Expr) -> bool {
    let unquoted = entry.unquoted();
    let is_readable = |step: &iac_syntax::Step| match &step.kind {
        StepKind::LegacyIndex(_) => unquoted.is_none(),
        StepKind::Attribute(name) => !name.is_empty(),
        _ => step.is_literal_index(),
    };
    unquoted
        .as_ref()
        .unwrap_or(entry)
        .as_path()
        .is_some_and(|(_, steps)| steps.iter().all(is_readable))
}

/// Takes off what cannot start an entry, and walks the rest.
fn named(cx: &Context, resource: Declaration, text: &str) -> Verdict {
    let walk = Walk::new(cx, resource);
    let own = format!("{}.", resource.address());
    let (root, rest) = text.split_once('.').unwrap_or((text, ""));
    if !rest.is_empty() && !walk.has_argument(root) {
        if let Some(path) = text
            .strip_prefix("self.")
            .or_else(|| text.strip_prefix(&own))
        {
            let message = "An entry starts at the resource's own arguments, with no `self` or address before them";
            return walk
                .verdict(path)
                .or_problem(&UNKNOWN_NAME, Severity::Error, message);
        }
        let name = rest.split(['.', '[']).next().unwrap_or_default();
        let is_declared = [Kind::Variable, Kind::Local, Kind::Module]
            .into_iter()
            .any(|kind| kind.prefix() == root && cx.module.named(kind, name).is_some());
        if is_declared || matches!(root, "var" | "each" | "count") {
            return Verdict::computed();
        }
    }
    walk.verdict(text)
}
