//! Turning the remedies for a list's entries into fixes.

use super::notation::{can_be_written, spelt_for};
use super::verdict::{Remedy, Verdict};
use crate::diagnostic::Fix;
use crate::tags::{IgnoreTagsList, add_ignore_tags, is_aws};
use iac_edit::Change;
use iac_model::{Declaration, Located};
use iac_syntax::Expr;
use std::sync::Arc;

/// Past this, only the first finding of a list carries the fix for all of it. Output that shows
/// each finding's edits would otherwise grow with the square of the list.
const MAX_REPEATED_EDITS: usize = 50;

/// For one list. Such fixes all edit the same place, so each costs a parse of its own to check.
pub(super) const MAX_PROVIDER_FIXES: usize = 20;

/// Hands out the fixes for the findings of one list.
pub(super) struct ListFixes<'a> {
    list: Located<'a, Expr>,
    entries: &'a [Expr],
    /// Applies every evident remedy at once, since deletions depend on each other's commas.
    shared: Option<Fix>,
    provider: Option<Declaration<'a>>,
    provider_fixes: usize,
}

impl<'a> ListFixes<'a> {
    /// `faulty` has the verdicts that name a problem, each with the position of its entry.
    pub(super) fn new(
        resource: Declaration<'a>,
        list: Located<'a, Expr>,
        entries: &'a [Expr],
        faulty: &[(usize, Verdict)],
    ) -> Self {
        let provider = if is_aws(resource) {
            resource.module.get(&resource.provider())
        } else {
            None
        };

        Self {
            list,
            entries,
            shared: shared_fix(list, entries, faulty),
            provider,
            provider_fixes: 0,
        }
    }

    /// The fixes for the entry at this position. Ask once for each, in order.
    pub(super) fn for_entry(&mut self, position: usize, verdict: &Verdict) -> Vec<Fix> {
        let Remedy::Choose(paths) = &verdict.remedy else {
            return self.next_shared().into_iter().collect();
        };

        let mut fixes = Vec::new();
        if verdict.counted.is_some()
            && let Some(removal) = self.removal(position)
        {
            fixes.push(Fix::choice("Delete the entry", removal));
        }
        for path in paths {
            if can_be_written(path)
                && let Some(change) = respelling(self.list.with(&self.entries[position]), path)
            {
                fixes.push(Fix::choice(format!("Change to `{path}`"), change));
            }
        }
        if let Some(prefix) = &verdict.prefix {
            fixes.extend(self.move_to_provider(position, prefix));
        }
        fixes
    }

    fn next_shared(&mut self) -> Option<Fix> {
        if self.shared.as_ref()?.change.edit_count() > MAX_REPEATED_EDITS {
            self.shared.take()
        } else {
            self.shared.clone()
        }
    }

    fn move_to_provider(&mut self, position: usize, prefix: &str) -> Option<Fix> {
        self.provider_fixes += 1;
        if self.provider_fixes > MAX_PROVIDER_FIXES {
            return None;
        }

        let fix = add_ignore_tags(self.provider?, IgnoreTagsList::KeyPrefixes, prefix)?;
        Some(extended(fix, self.removal(position)?))
    }

    fn removal(&self, position: usize) -> Option<Change> {
        Change::remove_from_list(self.list.file, self.list.node, &[position]).ok()
    }
}

/// The fix, making one more change.
pub(super) fn extended(fix: Fix, more: Change) -> Fix {
    let change = Arc::unwrap_or_clone(fix.change).and(more);
    Fix {
        change: Arc::new(change),
        ..fix
    }
}

fn shared_fix(list: Located<Expr>, entries: &[Expr], faulty: &[(usize, Verdict)]) -> Option<Fix> {
    let mut change = Change::default();
    let mut written = Vec::new();
    let mut deleted = Vec::new();
    for (position, verdict) in faulty {
        match &verdict.remedy {
            Remedy::Write(path) => {
                change = change.and(respelling(list.with(&entries[*position]), path)?);
                written.push(path);
            }
            Remedy::Delete => deleted.push(*position),
            Remedy::Choose(_) => {}
        }
    }
    if !deleted.is_empty() {
        change = change.and(Change::remove_from_list(list.file, list.node, &deleted).ok()?);
    }

    let title = match (written.as_slice(), deleted.len()) {
        ([], 0) => return None,
        ([], 1) => "Delete the entry".to_owned(),
        ([path], 0) => format!("Rewrite as `{path}`"),
        _ => format!("Fix {} entries of this list", written.len() + deleted.len()),
    };
    // An empty list overrides nothing, so the one that it replaced would come into force.
    let ends_override = list.file.is_override && deleted.len() == entries.len();
    Some(Fix::safe(title, change).safe_if(!ends_override))
}

fn respelling(entry: Located<Expr>, path: &str) -> Option<Change> {
    let text = spelt_for(entry.file, path);
    Change::replace_expression(entry.file, entry.node.span, &text).ok()
}

#[cfg(test)]
mod tests {
    use super::MAX_PROVIDER_FIXES;
    use crate::rules::ignore_changes::testing::{check_lists, resources};
    use crate::testing::{check_fixed, check_only, findings};
    use expect_test::expect;

    #[test]
    fn the_findings_of_a_list_share_one_fix_that_leaves_choices_alone() {
        check_lists(
            &[r#"["ami", tags["name"], arn]"#],
            expect![[r#"
            warning[ignore-changes-quoted] main.tf:4:23 `"ami"`
              Write this entry as plain `ami`
              fix: Fix 2 entries of this list
                -     ignore_changes = ["ami", tags["name"], arn]
                +     ignore_changes = [ami, tags["name"]]
            warning[ignore-changes-key-case] main.tf:4:30 `tags["name"]`
              Keys are matched by case: the resource sets "Name", not "name"
              choice: Change to `tags["Name"]`
                -     ignore_changes = ["ami", tags["name"], arn]
                +     ignore_changes = ["ami", tags["Name"], arn]
            warning[ignore-changes-read-only] main.tf:4:44 `arn`
              Only the provider sets `arn`, so ignoring it does nothing
              fix: Fix 2 entries of this list
                -     ignore_changes = ["ami", tags["name"], arn]
                +     ignore_changes = [ami, tags["name"]]
        "#]],
        );
    }

    #[test]
    fn comments_and_layout_survive() {
        check_fixed(
            r#"
resource "aws_vpc" "a" {
  lifecycle {
    ignore_changes = [
      "tags.%",
      # Set by the scanner.
      "tags.Scanned", # Nightly.
      arn
    ]
  }
}
"#,
            expect![[r#"
                #- main.tf
                resource "aws_vpc" "a" {
                  lifecycle {
                    ignore_changes = [
                      # Set by the scanner.
                      tags["Scanned"] # Nightly.
                    ]
                  }
                }
            "#]],
        );
    }

    #[test]
    fn json_entries_stay_strings() {
        check_fixed(
            r#"
#- main.tf.json
{"resource": {"aws_vpc": {"a": {"lifecycle": {
  "ignore_changes": ["tags.Name", "${cidr_block}", "tags.%"]
}}}}}
"#,
            expect![[r#"
                #- main.tf.json
                {"resource": {"aws_vpc": {"a": {"lifecycle": {
                  "ignore_changes": ["tags[\"Name\"]", "cidr_block"]
                }}}}}
            "#]],
        );
    }

    #[test]
    fn emptying_an_override_is_a_choice() {
        check_only(
            "ignore-changes",
            r#"
resource "aws_vpc" "a" {
  lifecycle { ignore_changes = [tags] }
}
#- override.tf
resource "aws_vpc" "a" {
  lifecycle { ignore_changes = [arn] }
}
"#,
            expect![[r#"
                warning[ignore-changes-read-only] override.tf:2:33 `arn`
                  Only the provider sets `arn`, so ignoring it does nothing
                  choice: Delete the entry
                    -   lifecycle { ignore_changes = [arn] }
                    +   lifecycle { ignore_changes = [] }
            "#]],
        );
    }

    #[test]
    fn only_the_first_prefixes_of_a_list_are_offered_to_the_provider() {
        let entries: String = (0..30)
            .map(|number| format!("tags[\"t{number}/*\"], "))
            .collect();
        let resource = resources("aws_vpc", "", &[&format!("[{entries}]")]);

        let found = findings(&format!("provider \"aws\" {{}}\n{resource}"));
        let offers = found.iter().flat_map(|finding| &finding.fixes);
        assert_eq!((found.len(), offers.count()), (30, MAX_PROVIDER_FIXES));
    }
}
