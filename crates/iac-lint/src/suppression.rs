//! `# iac-ls: ignore[code, ...]` comments.

use crate::diagnostic::{Diagnostic, Fix};
use crate::regions::Regions;
use crate::rule::Rule;
use iac_edit::Change;
use iac_model::{Location, SourceFile};
use iac_syntax::{Item, Span, comment_spans};
use iac_workspace::Folder;
use memchr::memmem::Finder;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

const MARK: &str = "iac-ls:";

/// The fix that silences one finding with a comment.
pub fn suppression(file: &SourceFile, diagnostic: &Diagnostic) -> Option<Fix> {
    if !diagnostic.rule.can_be_silenced {
        return None;
    }

    let code = diagnostic.rule.code;
    let comment = format!("# {MARK} ignore[{code}]");
    let change = Change::insert_comment(file, diagnostic.location.span.start, &comment).ok()?;
    Some(Fix::choice(format!("Silence `{code}` here"), change))
}

/// One code in a comment that is addressed to us.
pub(crate) struct Directive<'a> {
    pub(crate) comment: Span,
    /// Empty if the comment has the wrong form.
    pub(crate) code: &'a str,
    /// What it applies to.
    scope: Span,
}

/// Where the comments of a folder silence each code.
pub(crate) struct Suppressions<'a> {
    by_code: FxHashMap<&'a str, Regions>,
}

impl<'a> Suppressions<'a> {
    pub(crate) fn of(folder: &'a Folder) -> Self {
        let mut scopes: FxHashMap<&str, Vec<Location>> = FxHashMap::default();
        for file in &folder.files {
            for directive in directives(file) {
                let scope = file.at(directive.scope);
                scopes.entry(directive.code).or_default().push(scope);
            }
        }

        let by_code = scopes
            .into_iter()
            .map(|(code, scopes)| (code, Regions::from_iter(scopes)))
            .collect();
        Self { by_code }
    }

    pub(crate) fn silence(&self, rule: &Rule, location: &Location) -> bool {
        let regions = self.by_code.get(rule.code);
        rule.can_be_silenced && regions.is_some_and(|regions| regions.hold(location))
    }
}

pub(crate) fn directives(file: &SourceFile) -> Vec<Directive<'_>> {
    static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(MARK));

    let mut directives = Vec::new();
    if file.is_json || FINDER.find(file.text().as_bytes()).is_none() {
        return directives;
    }

    let comments = comment_spans(file.text());
    for (index, &comment) in comments.iter().enumerate() {
        let words = file.text()[comment].trim_start_matches(['#', '/', '*', ' ', '\t']);
        let Some(request) = words.strip_prefix(MARK) else {
            continue;
        };

        let codes = request
            .trim_start()
            .strip_prefix("ignore[")
            .and_then(|rest| rest.split_once(']'))
            .map_or("", |(codes, _)| codes);
        let scope = scope_of(file, &comments[index..]);
        for code in codes.split(',').map(str::trim) {
            directives.push(Directive {
                comment,
                code,
                scope,
            });
        }
    }
    directives
}

/// What the first of these comments applies to.
fn scope_of(file: &SourceFile, comments: &[Span]) -> Span {
    let text = file.text();
    let own_line = iac_syntax::line_span(text, comments[0].start);
    let before = &text[own_line.start as usize..comments[0].start as usize];
    if !before.trim().is_empty() {
        return own_line;
    }

    let mut code_start = comments[0].start;
    for comment in comments {
        if comment.start != code_start {
            break;
        }
        code_start = (text.len() - text[comment.end as usize..].trim_start().len()) as u32;
    }

    let mut scope = iac_syntax::line_span(text, code_start);
    if let Some(item) = item_starting_at(file, code_start) {
        scope.end = scope.end.max(item.span().end);
    }
    scope
}

fn item_starting_at(file: &SourceFile, offset: u32) -> Option<&Item> {
    let mut body = &file.tree.body;
    loop {
        let index = body.items.partition_point(|item| item.span().end <= offset);
        let item = body.items.get(index)?;
        if item.span().start == offset {
            return Some(item);
        }
        body = &item.as_block()?.body;
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{Fixture, findings};

    #[test]
    fn a_comment_applies_to_its_line_or_to_what_starts_below_it() {
        let found = findings(
            r#"
locals {
  a = 1 # iac-ls: ignore[unused-declaration]
  b = 2
}
# iac-ls: ignore[deprecated, unused-declaration] for later
# Another comment.
locals {
  c = 3
  d = 4
}
locals { e = 5 }
"#,
        );

        let lines: Vec<u32> = found
            .iter()
            .map(|finding| finding.location.line())
            .collect();
        assert_eq!(lines, [3, 11]);
    }

    #[test]
    fn the_offered_comment_silences_its_finding() {
        let fixture = Fixture::new("locals {\n  a = 1\n}\n");
        let found = fixture.check();
        let file = fixture.workspace.file(found[0].location.path()).unwrap();

        let fix = super::suppression(&file, &found[0]).unwrap();
        let text = &fix.change.apply().unwrap()[0].text;
        assert_eq!(
            &**text,
            "locals {\n  # iac-ls: ignore[unused-declaration]\n  a = 1\n}\n"
        );
        assert_eq!(findings(text), []);
    }
}
