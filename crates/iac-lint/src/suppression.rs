//! `# iac-ls: ignore[code, ...]` comments.

use crate::{Diagnostic, Fix, Rule, Severity, rule};
use iac_model::SourceFile;
use iac_syntax::{Edit, ExprKind, Item, Span, comment_spans, line_span};
use iac_workspace::Folder;

pub(crate) const INVALID_SUPPRESSION: Rule = Rule {
    code: "invalid-suppression",
    summary: "An `iac-ls:` comment that silences nothing",
    explanation: "\
The form is `# iac-ls: ignore[code]`, with commas between several codes and any reason after the bracket. At the end
of a line it applies to that line. On a line of its own it applies to the next line, or to the whole block or argument
that starts there.",
};

const MARK: &str = "iac-ls:";

pub(crate) fn apply(folder: &Folder, found: &mut Vec<Diagnostic>) {
    let finder = memchr::memmem::Finder::new(MARK);
    for file in folder
        .files
        .iter()
        .filter(|file| !file.is_json && finder.find(file.text().as_bytes()).is_some())
    {
        let comments = comment_spans(file.text());
        let mut silenced: Vec<(&str, Span)> = Vec::new();
        for (index, &comment) in comments.iter().enumerate() {
            let Some(directive) = file.text()[comment]
                .trim_start_matches(['#', '/', '*', ' ', '\t'])
                .strip_prefix(MARK)
            else {
                continue;
            };
            let codes = directive
                .trim_start()
                .strip_prefix("ignore[")
                .and_then(|rest| rest.split_once(']'))
                .map(|(codes, _)| codes);
            let mut complain = |message: String| {
                found.push(Diagnostic::new(
                    &INVALID_SUPPRESSION,
                    Severity::Warning,
                    file.at(comment),
                    message,
                ))
            };
            for code in codes.unwrap_or_default().split(',').map(str::trim) {
                match rule(code) {
                    Some(rule) if rule.can_be_silenced() => {
                        silenced.push((rule.code, reach(file, &comments[index..])))
                    }
                    Some(_) => complain(format!("`{code}` cannot be silenced")),
                    None if code.is_empty() => {
                        complain("Write this as `iac-ls: ignore[code]`".to_owned())
                    }
                    None => complain(format!(
                        "There is no rule `{code}`; `iac-ls explain` lists them"
                    )),
                }
            }
        }
        found.retain(|each| {
            let Span { start, .. } = each.location.span;
            each.location.path() != file.path()
                || !silenced.iter().any(|&(code, reach)| {
                    code == each.rule.code && reach.start <= start && start < reach.end
                })
        });
    }
}

/// What the first of these comments applies to.
fn reach(file: &SourceFile, comments: &[Span]) -> Span {
    let text = file.text();
    let line = line_span(text, comments[0].start);
    if !text[line.start as usize..comments[0].start as usize]
        .trim()
        .is_empty()
    {
        return line;
    }
    let skip_space = |from: u32| (text.len() - text[from as usize..].trim_start().len()) as u32;
    let mut next = comments[0].start;
    for comment in comments {
        if comment.start != next {
            break;
        }
        next = skip_space(comment.end);
    }
    let mut reach = line_span(text, next);
    let mut body = &file.tree.body;
    while let Some(item) = body
        .items
        .get(body.items.partition_point(|item| item.span().end <= next))
    {
        match item {
            _ if item.span().start == next => reach.end = reach.end.max(item.span().end),
            Item::Block(block) => {
                body = &block.body;
                continue;
            }
            Item::Attribute(_) => {}
        }
        break;
    }
    reach
}

/// The fix that silences one finding with a comment.
pub fn suppression(file: &SourceFile, diagnostic: &Diagnostic) -> Option<Fix> {
    if file.is_json || !diagnostic.rule.can_be_silenced() {
        return None;
    }
    // A comment inside a heredoc would be text, so it goes above the whole argument.
    let mut place = diagnostic.location.span.start;
    file.tree.body.walk(&mut |item| {
        let Some(attribute) = item
            .as_attribute()
            .filter(|attribute| attribute.span().touches(place))
        else {
            return;
        };
        attribute.value.walk(&mut |expr| {
            if matches!(expr.kind, ExprKind::Template(_))
                && expr.span.touches(place)
                && expr.span.start < line_span(file.text(), place).start
            {
                place = attribute.name.span.start;
            }
        });
    });
    let code = diagnostic.rule.code;
    Some(Fix::choice(
        format!("Silence `{code}` here"),
        file,
        [Edit::insert_above(
            file.text(),
            place,
            &format!("# {MARK} ignore[{code}]"),
        )],
    ))
}
