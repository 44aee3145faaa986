//! Many changes at once.

use crate::{block, expression, expressions, file, item, named_file};
use iac_edit::{Change, EditError, apply_all, check_all};
use iac_model::SourceFile;

fn unwrappings(file: &SourceFile) -> Vec<Change> {
    let all = expressions(file).into_iter();
    all.filter_map(|expr| Change::unwrap_interpolation(file, expr).ok())
        .collect()
}

#[test]
fn a_failing_change_among_thousands_on_one_line_costs_only_itself() {
    let elements = "\"${x}\", ".repeat(5000);
    let file = file(&format!("a = [{elements}[\"${{for}}\"], {elements}]\n"));
    let changes = unwrappings(&file);
    let changes: Vec<&Change> = changes.iter().collect();

    let outcomes = check_all(&changes);
    assert!(outcomes[5000].is_err());
    assert_eq!(outcomes.iter().flatten().count(), 10_000);

    let applied = apply_all(&changes);
    let bare = "x, ".repeat(5000);
    assert_eq!(applied.outcomes, outcomes);
    assert!(*applied.files[0].text == format!("a = [{bare}[\"${{for}}\"], {bare}]\n"));
}

#[test]
fn alternatives_all_pass_but_only_the_first_is_applied() {
    let file = file("a = b\n");
    let span = expression(&file, "b").span;
    let [first, second] =
        ["c", "d"].map(|new| Change::replace_expression(&file, span, new).unwrap());

    assert_eq!(check_all(&[&first, &second]), [Ok(()), Ok(())]);

    let applied = apply_all(&[&first, &second]);
    assert_eq!(applied.outcomes, [Ok(()), Err(EditError::Conflict)]);
    assert_eq!(&*applied.files[0].text, "a = c\n");
    assert_eq!(first.and(second).check(), Err(EditError::Overlap));
}

#[test]
fn additions_at_one_place_go_together_unless_they_share_a_name() {
    let file = file("b {\n}\n");
    let body = &block(&file, "b").body;
    let changes =
        ["x = 1", "y = 2", "x = 3"].map(|new| Change::add_items(&file, body, new).unwrap());

    let applied = apply_all(&changes.each_ref());
    assert_eq!(applied.outcomes, [Ok(()), Ok(()), Err(EditError::Conflict)]);
    assert_eq!(&*applied.files[0].text, "b {\n  x = 1\n  y = 2\n}\n");
}

#[test]
fn a_change_to_two_files_is_applied_to_both_or_neither() {
    let (from, to) = (file("x = 1\n"), named_file("other.tf", "b {\n  x = 2\n}\n"));
    let removal = Change::remove_item(&from, item(&from, "x").span()).unwrap();
    let addition = Change::add_items(&to, &block(&to, "b").body, "x = 1").unwrap();

    let applied = apply_all(&[&removal.and(addition)]);
    assert!(applied.outcomes[0].is_err());
    assert!(applied.files.is_empty());
}
