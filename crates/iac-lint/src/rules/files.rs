//! Files that cannot be read or parsed.

use crate::{Context, Diagnostic, Rule, Severity};
use iac_model::{Engine, Location, Source, SourceFile};
use iac_syntax::{Span, comment_spans};
use iac_workspace::{Level, Settings, Unreadable};
use std::sync::Arc;

pub(super) const SYNTAX_ERROR: Rule = Rule {
    code: "syntax-error",
    summary: "The text is not valid HCL or JSON",
    explanation: "\
Every error in a native file is reported, and the rest of the file is still checked. A JSON file is read up to its
first error. While a file is damaged, names that it may be hiding are not reported as undeclared.",
};

pub const UNREADABLE_FILE: Rule = Rule {
    code: "unreadable-file",
    summary: "A file or folder could not be read",
    explanation: "\
The message names the cause: permissions, a broken link, a FIFO or device, text that is not UTF-8 outside comments,
or a size above our limit. It cannot be silenced, so that a check never passes on a file that it did not see. To leave a
file out on purpose, list it under `exclude` in `iac-ls.toml`.",
};

pub(super) const NOT_ANALYSED: Rule = Rule {
    code: "not-analysed",
    summary: "The code passes a limit of iac-ls, so part of it was not checked",
    explanation: "\
Terraform may well accept it. `docs/limits.md` lists the limits. Where whole blocks went unread, `--check` exits with 2.",
};

pub const INVALID_SETTINGS: Rule = Rule {
    code: "invalid-settings",
    summary: "An `iac-ls.toml` cannot be used",
    explanation: "It has a syntax error, an unknown key or an unknown rule code. `--check` exits with 2.",
};

pub(super) fn check_folder(cx: &mut Context) {
    cx.found.extend(cx.folder.unreadable.iter().map(unreadable));
    for file in cx
        .folder
        .files
        .iter()
        .filter(|file| !file.is_tofu() || cx.module.engine == Engine::Tofu)
    {
        if let Some(span) = undecodable(file) {
            let cause = if file.text().contains('\0') {
                "it looks like UTF-16"
            } else {
                "it has a byte of another encoding here"
            };
            cx.error(
                &UNREADABLE_FILE,
                file.at(span),
                format!("This file is not UTF-8: {cause}. Save it as UTF-8"),
            );
            cx.claimed.push(file.at(file.tree.body.span));
            continue;
        }
        for error in &file.tree.errors {
            cx.report(
                if error.is_limit {
                    &NOT_ANALYSED
                } else {
                    &SYNTAX_ERROR
                },
                Severity::error_if(!error.is_limit),
                file.at(error.span),
                &error.message,
            );
        }
    }
}

fn undecodable(file: &SourceFile) -> Option<Span> {
    let comments = file.source.is_lossy.then(|| comment_spans(file.text()))?;
    let mut replaced = file
        .text()
        .match_indices(char::REPLACEMENT_CHARACTER)
        .map(|(at, found)| Span::new(at, at + found.len()));
    replaced.find(|&span| {
        !comments
            .get(comments.partition_point(|comment| comment.end <= span.start))
            .is_some_and(|comment| comment.covers(span))
    })
}

pub fn unreadable(file: &Unreadable) -> Diagnostic {
    let location = Location {
        source: Arc::new(Source::new(file.path.clone(), "".into(), false)),
        span: Span::default(),
    };
    Diagnostic::new(
        &UNREADABLE_FILE,
        Severity::Error,
        location,
        format!(
            "This was not checked, because it cannot be read: {}",
            file.reason
        ),
    )
}

pub(crate) fn settings_problems(settings: &Settings) -> Vec<Diagnostic> {
    let problem = |location: &Location, message: &str| {
        Diagnostic::new(
            &INVALID_SETTINGS,
            Severity::Error,
            location.clone(),
            message,
        )
    };
    let mut found: Vec<Diagnostic> = settings
        .problems
        .iter()
        .map(|(location, message)| problem(location, message))
        .collect();
    for (code, (level, location)) in &settings.rules {
        match super::rule(code) {
            Some(rule) if rule.can_be_silenced() || *level == Level::Error => {}
            Some(_) => found.push(problem(location, &format!("`{code}` is always an error"))),
            None => {
                let near = iac_model::closest(code, super::RULES.iter().map(|rule| rule.code));
                found
                    .push_mut(problem(location, &format!("There is no rule `{code}`")))
                    .suggest(near, location.clone());
            }
        }
    }
    found
}
