//! Quick fixes and refactorings.

mod declare_variable;
mod extract_local;
mod ignore_tags;

use crate::Document;
use crate::cursor::Cursor;
use iac_lint::{Diagnostic, FileEdit, Fix};
use iac_syntax::Span;

const MAX_DIAGNOSTICS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ActionKind {
    QuickFix,
    Rewrite,
    Extract,
}

pub struct Action<'a> {
    pub kind: ActionKind,
    pub fix: Fix,
    pub diagnostics: Vec<&'a Diagnostic>,
}

/// `found` are the diagnostics of the file's folder. As a companion, we offer only what comes from our own rules.
pub fn actions<'a>(
    document: Document,
    selection: Span,
    found: &'a [Diagnostic],
    is_companion: bool,
) -> Vec<Action<'a>> {
    let here: Vec<&Diagnostic> = found
        .iter()
        .filter(|each| {
            each.location.span.meets(selection) && each.location.path() == document.file.path()
        })
        .take(MAX_DIAGNOSTICS)
        .collect();
    let own = here.iter().flat_map(|&each| {
        each.fixes
            .iter()
            .cloned()
            .chain(declare_variable::fix(document, each))
            .map(move |fix| (each, fix))
    });
    let silencers = here
        .iter()
        .filter_map(|&each| Some((each, iac_lint::suppression(document.file, each)?)));
    let mut actions: Vec<Action> = Vec::new();
    for (diagnostic, fix) in own.chain(silencers) {
        match actions.iter_mut().find(|action| action.fix == fix) {
            Some(same) => same.diagnostics.push(diagnostic),
            None => actions.push(Action {
                kind: ActionKind::QuickFix,
                fix,
                diagnostics: vec![diagnostic],
            }),
        }
    }
    actions.sort_by_key(|action| !action.fix.is_safe);
    let cursor = Cursor::new(document.file, selection.start);
    let extraction = extract_local::fix(document, &cursor, selection).filter(|_| !is_companion);
    let others = ignore_tags::fix(document, &cursor)
        .map(|fix| (ActionKind::Rewrite, fix))
        .into_iter()
        .chain(extraction.map(|fix| (ActionKind::Extract, fix)));
    actions.extend(others.map(|(kind, fix)| Action {
        kind,
        fix,
        diagnostics: Vec::new(),
    }));
    actions
}

/// What `--fix` would do to this file.
pub fn fix_all(document: Document) -> Option<Fix> {
    let path = document.file.path();
    let (mut changed, _) =
        iac_lint::settle(document.workspace, path.parent()?, &|other| other == path);
    let (source, text) = changed.pop()?;
    let edits = crate::formatting::line_edits(&source.text, &text)
        .into_iter()
        .map(|edit| FileEdit {
            source: source.clone(),
            edit,
        });
    Some(Fix {
        title: "Apply every safe fix in this file".to_owned(),
        is_safe: true,
        edits: edits.collect(),
    })
}

#[cfg(test)]
fn applied(fixture: &str, title: &str) -> Option<String> {
    let fixture = crate::testing::Fixture::new(fixture);
    let found = iac_lint::check(
        &fixture.workspace,
        fixture.document().file.path().parent().unwrap(),
    );
    let action = actions(fixture.document(), fixture.selection, &found, false)
        .into_iter()
        .find(|action| action.fix.title.starts_with(title))?;
    Some(fixture.edited(&action.fix.edits))
}

#[cfg(test)]
mod tests {
    use super::applied;

    #[test]
    fn one_action_mends_a_whole_list() {
        let resource = "resource \"x_y\" \"a\" {\n  lifecycle {\n    ignore_changes = [$0tags.%, tags.A, \"tags.b/c\"] # why\n  }\n}\n";
        assert!(
            applied(resource, "Mend 3")
                .unwrap()
                .contains("[tags[\"A\"], tags[\"b/c\"]] # why")
        );
        assert!(
            applied(resource, "Silence")
                .unwrap()
                .contains("    # iac-ls: ignore[ignore-changes-count-key]\n    ignore_changes")
        );
    }

    #[test]
    fn required_arguments_are_added_and_unused_declarations_removed() {
        assert!(
            applied("resource \"aws_subnet\" \"$0a\" {}\n", "Add the required")
                .unwrap()
                .ends_with("{\n  vpc_id = \"\"\n}\n")
        );
        assert_eq!(
            applied("variable \"$0a\" {\n}\nlocals {}\n", "Remove").unwrap(),
            "#- main.tf\nlocals {}\n"
        );
    }

    #[test]
    fn a_prefix_goes_to_the_provider() {
        let files = "provider \"aws\" {}\nresource \"aws_vpc\" \"a\" {\n  lifecycle { ignore_changes = [$0tags[\"team/*\"]] }\n}\n";
        let fixed = applied(files, "Add `ignore_tags").unwrap();
        assert!(
            fixed.contains("{\n  ignore_tags {\n    key_prefixes = [\"team/\"]\n  }\n}")
                && fixed.contains("ignore_changes = []"),
            "{fixed}"
        );
    }
}
