//! The check of a resource's whole list: its form, and how its entries bear on each other.

use super::fixes::ListFixes;
use super::resource::Resource;
use super::verdict::Verdict;
use super::{computed, count_key, entry, list_form, tags_all};
use crate::context::Context;
use crate::registry::{Check, register};
use iac_model::{Kind, Located, Slot};
use iac_syntax::{Attribute, Expr, ExprKind};
use std::collections::BTreeSet;

register!(check: Check::Unit(check));

fn check(cx: &mut Context) {
    let module = cx.module;
    for declaration in module.of_kind(Kind::Resource) {
        if let Some(argument) = declaration.get(Slot::IgnoreChanges) {
            let resource = Resource::new(cx, declaration);
            check_argument(cx, &resource, argument);
        }
    }
}

fn check_argument(cx: &mut Context, resource: &Resource, argument: Located<Attribute>) {
    let value = argument.value();
    let Some(entries) = value.node.as_tuple() else {
        if !list_form::stands_for_all(value) {
            check_lone_entry(cx, resource, value);
        } else if !list_form::is_plain_all(value) {
            cx.add(list_form::misspelt_all(argument));
        }
        return;
    };

    // An unclosed list is for the syntax error to explain.
    if !value.text().ends_with(']') {
        return;
    }

    let holds_all = entries
        .iter()
        .any(|entry| list_form::stands_for_all(value.with(entry)));
    if holds_all && !resource.has_argument(list_form::ALL) {
        cx.add(list_form::misspelt_all(argument));
    } else {
        check_entries(cx, resource, value, entries);
    }
}

fn check_lone_entry(cx: &mut Context, resource: &Resource, value: Located<Expr>) {
    if matches!(value.node.kind, ExprKind::Invalid(_)) {
        return;
    }
    let Some(verdict) = entry::judge(resource, value) else {
        return;
    };

    match &verdict.problem {
        Some(problem) if problem.rule == &computed::RULE => {
            cx.error(problem.rule, value.location(), &problem.message)
                .explains(value.location());
        }
        _ => {
            cx.add(list_form::missing_brackets(value, verdict.meaning()));
        }
    }
}

fn check_entries(cx: &mut Context, resource: &Resource, list: Located<Expr>, entries: &[Expr]) {
    let mut verdicts = Vec::with_capacity(entries.len());
    for (position, entry) in entries.iter().enumerate() {
        if let Some(verdict) = entry::judge(resource, list.with(entry)) {
            verdicts.push((position, verdict));
        }
    }

    weigh_against_each_other(&mut verdicts);
    verdicts.retain(|(_, verdict)| verdict.problem.is_some());
    if verdicts.is_empty() {
        return;
    }

    let mut fixes = ListFixes::new(resource.declaration, list, entries, &verdicts);
    for (position, verdict) in &verdicts {
        let Some(problem) = &verdict.problem else {
            continue;
        };
        let location = list.with(&entries[*position]).location();
        cx.report(
            problem.rule,
            problem.severity,
            location.clone(),
            &problem.message,
        )
        .fix(fixes.for_entry(*position, verdict))
        .explains(location);
    }
}

fn weigh_against_each_other(verdicts: &mut [(usize, Verdict)]) {
    let depends_on_others =
        |verdict: &Verdict| verdict.counted.is_some() || tags_all::ignored_key(verdict).is_some();
    if !verdicts
        .iter()
        .any(|(_, verdict)| depends_on_others(verdict))
    {
        return;
    }

    let meant: BTreeSet<String> = verdicts
        .iter()
        .filter_map(|(_, verdict)| verdict.meaning())
        .map(str::to_owned)
        .collect();
    for (_, verdict) in verdicts {
        count_key::weigh(verdict, &meant);
        tags_all::weigh(verdict, &meant);
    }
}

#[cfg(test)]
mod tests {
    use crate::diagnostic::Diagnostic;
    use crate::rules::ignore_changes::testing::{check_lists, resources};
    use crate::testing::{Fixture, findings};
    use expect_test::expect;

    /// The findings in a list with this many entries, for as many tags.
    fn long_list(size: usize, entry: fn(usize) -> String) -> Vec<Diagnostic> {
        let tags: String = (0..size)
            .map(|number| format!("Tag{number} = \"a\"\n"))
            .collect();
        let entries: String = (0..size).map(|number| entry(number) + ",\n").collect();

        let body = format!("tags = {{\n{tags}}}");
        Fixture::new(&resources("aws_vpc", &body, &[&format!("[\n{entries}]")])).check()
    }

    #[test]
    fn entries_that_work_are_left_alone() {
        check_lists(
            &[
                "all",
                "[]",
                r#"[tags, tags, tags["Name"], tags["Other"], tags["a]b"], ami, timeouts.create]"#,
                "[root_block_device, root_block_device[0].iops, root_block_device.0.iops]",
                r#"[root_block_device[0].tags["a"], ebs_block_device, ipv6_addresses[3]]"#,
            ],
            expect![""],
        );
    }

    #[test]
    fn damage_is_left_to_the_syntax_error() {
        check_lists(&["[tags.]", "[\"ami\", tags.Name"], expect![""]);
    }

    #[test]
    fn no_finding_is_lost_in_a_long_list() {
        let found = long_list(5000, |number| format!("tags[\"tag{number}\"]"));

        assert_eq!(found.len(), 5000);
        assert!(
            found
                .iter()
                .all(|finding| finding.rule.code == "ignore-changes-key-case")
        );
    }

    #[test]
    fn only_the_first_finding_of_a_long_list_carries_the_shared_fix() {
        let edits_by_finding = |size| -> Vec<usize> {
            let found = long_list(size, |number| format!("tags.Tag{number}"));
            let fixes = found.iter().filter_map(Diagnostic::safe_fix);
            fixes.map(|fix| fix.change.edit_count()).collect()
        };

        assert_eq!(edits_by_finding(50), [50; 50]);
        assert_eq!(edits_by_finding(51), [51]);
    }

    #[test]
    fn silencing_a_rule_brings_back_the_syntax_error_that_it_explained() {
        for (list, code) in [
            ("[tags.%]", "ignore-changes-count-key"),
            ("[tags.\"Name\"]", "ignore-changes-dotted-key"),
            ("[tags.aws:plan]", "ignore-changes-dotted-key"),
            ("[*]", "ignore-changes-list-form"),
        ] {
            let codes = |value: &str| {
                let found = findings(&resources("aws_vpc", "", &[value]));
                let mut codes: Vec<&str> = found.iter().map(|finding| finding.rule.code).collect();
                codes.dedup();
                codes
            };

            assert_eq!(codes(list), [code], "{list}");
            let silenced = format!("{list} # iac-ls: ignore[{code}]");
            assert_eq!(codes(&silenced), ["syntax-error"], "{list}");
        }
    }
}
