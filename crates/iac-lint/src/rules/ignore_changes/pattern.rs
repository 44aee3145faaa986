//! `ignore-changes-pattern`.

use super::key_index::KeyIndex;
use super::notation::with_key;
use super::verdict::{Problem, Remedy, Verdict};
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_syntax::quote;
use iac_value::Type;

static RULE: Rule = Rule {
    code: "ignore-changes-pattern",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "An entry uses a wildcard, a splat or a prefix",
    explanation: "\
A key is matched exactly, so `tags[\"team/*\"]` and `tags[\"kubernetes.io\"]` ignore nothing. Every tag
is spelt `tags`. For a prefix, list the full keys, or use the AWS provider's
`ignore_tags { key_prefixes = [...] }`, which applies to all of its resources.",
    wrong: r#"
resource "aws_vpc" "main" {
  lifecycle {
    ignore_changes = [tags["team/*"]]
  }
}
"#,
    right: r#"
resource "aws_vpc" "main" {
  lifecycle {
    ignore_changes = [tags["team/name"], tags["team/owner"]]
  }
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE);

/// Namespaces that controllers put before their tag keys, and that are never keys themselves.
const KNOWN_PREFIXES: [&str; 7] = [
    "kubernetes",
    "kubernetes.io",
    "kubernetes.io/cluster",
    "kubernetes.io/role",
    "k8s.io",
    "k8s.io/cluster-autoscaler",
    "karpenter.sh",
];

/// What stands between a namespace and the rest of a key.
const SEPARATORS: [char; 3] = ['/', '.', ':'];

const MAX_OFFERED_KEYS: usize = 5;

/// Whether a key is evidently meant to match other keys.
pub(super) fn is_pattern(key: &str) -> bool {
    before_wildcard(key) != key || key.ends_with(SEPARATORS) || KNOWN_PREFIXES.contains(&key)
}

/// Whether one of the keys is `name`, a separator and more.
pub(super) fn is_namespace_in(keys: &KeyIndex, name: &str) -> bool {
    SEPARATORS.iter().any(|separator| {
        let prefix = format!("{name}{separator}");
        keys.starting_with(&prefix).next().is_some()
    })
}

/// For a key of `map` that is meant to match others.
pub(super) fn prefix(map: &str, key: &str, keys: &KeyIndex) -> Verdict {
    let message = format!(
        "Keys are matched exactly, never by prefix or wildcard, so {} ignores nothing; \
         list each full key, or use the provider's `ignore_tags`",
        quote(key)
    );
    let problem = Problem::warning(&RULE, message);

    let prefix = before_wildcard(key);
    if prefix.is_empty() {
        return problem.without_remedy();
    }

    let matching = keys.starting_with(prefix).take(MAX_OFFERED_KEYS);
    Verdict {
        prefix: Some(prefix.to_owned()),
        ..problem.with_choices(matching.map(|key| with_key(map, key)))
    }
}

/// For `path.*`, `path[*]` or `path["*"]`.
pub(super) fn everything(path: &str, severity: Severity) -> Verdict {
    let message = format!("There are no wildcards here; all of it is spelt `{path}`");
    Problem::new(&RULE, severity, message).with_remedy(Remedy::Write(path.to_owned()))
}

/// For a splat on a value of this type, with further steps after it.
pub(super) fn splat(path: &str, ty: &Type, rest: &str) -> Verdict {
    let message = "A splat cannot be used here; list each index, or ignore the whole";
    let problem = Problem::error(&RULE, message);

    match ty {
        Type::Set(_) => problem.with_choices([path.to_owned()]),
        _ => problem.with_choices([format!("{path}[0]{rest}"), path.to_owned()]),
    }
}

fn before_wildcard(key: &str) -> &str {
    let end = key.find('*').unwrap_or(key.len());
    key[..end].trim_end_matches('%')
}

#[cfg(test)]
mod tests {
    use crate::rules::ignore_changes::testing::{check_lists, check_lists_in, resources};
    use crate::testing::check_only;
    use expect_test::expect;

    #[test]
    fn a_wildcard_for_everything_is_the_whole() {
        check_lists(
            &["[tags.*]", r#"[tags["*"]]"#, "[root_block_device[*]]"],
            expect![[r#"
                error[ignore-changes-pattern] main.tf:4:23 `tags.*`
                  There are no wildcards here; all of it is spelt `tags`
                  fix: Rewrite as `tags`
                    -     ignore_changes = [tags.*]
                    +     ignore_changes = [tags]
                warning[ignore-changes-pattern] main.tf:10:23 `tags["*"]`
                  There are no wildcards here; all of it is spelt `tags`
                  fix: Rewrite as `tags`
                    -     ignore_changes = [tags["*"]]
                    +     ignore_changes = [tags]
                error[ignore-changes-pattern] main.tf:16:23 `root_block_device[*]`
                  There are no wildcards here; all of it is spelt `root_block_device`
                  fix: Rewrite as `root_block_device`
                    -     ignore_changes = [root_block_device[*]]
                    +     ignore_changes = [root_block_device]
            "#]],
        );
    }

    #[test]
    fn a_splat_becomes_an_index_unless_it_is_on_a_set() {
        check_lists(
            &["[root_block_device[*].iops]", "[ebs_block_device.*.iops]"],
            expect![[r#"
                error[ignore-changes-pattern] main.tf:4:23 `root_block_device[*].iops`
                  A splat cannot be used here; list each index, or ignore the whole
                  choice: Change to `root_block_device[0].iops`
                    -     ignore_changes = [root_block_device[*].iops]
                    +     ignore_changes = [root_block_device[0].iops]
                  choice: Change to `root_block_device`
                    -     ignore_changes = [root_block_device[*].iops]
                    +     ignore_changes = [root_block_device]
                error[ignore-changes-pattern] main.tf:10:23 `ebs_block_device.*.iops`
                  A splat cannot be used here; list each index, or ignore the whole
                  choice: Change to `ebs_block_device`
                    -     ignore_changes = [ebs_block_device.*.iops]
                    +     ignore_changes = [ebs_block_device]
            "#]],
        );
    }

    #[test]
    fn the_keys_that_a_prefix_would_match_are_offered() {
        check_lists(
            &[
                r#"[tags["team/%"]]"#,
                "[tags.team]",
                r#"[tags["*owner"], tags["kubernetes.io"]]"#,
            ],
            expect![[r#"
                warning[ignore-changes-pattern] main.tf:4:23 `tags["team/%"]`
                  Keys are matched exactly, never by prefix or wildcard, so "team/%" ignores nothing; list each full key, or use the provider's `ignore_tags`
                  choice: Change to `tags["team/owner"]`
                    -     ignore_changes = [tags["team/%"]]
                    +     ignore_changes = [tags["team/owner"]]
                warning[ignore-changes-pattern] main.tf:10:23 `tags.team`
                  Keys are matched exactly, never by prefix or wildcard, so "team" ignores nothing; list each full key, or use the provider's `ignore_tags`
                  choice: Change to `tags["team/owner"]`
                    -     ignore_changes = [tags.team]
                    +     ignore_changes = [tags["team/owner"]]
                warning[ignore-changes-pattern] main.tf:16:23 `tags["*owner"]`
                  Keys are matched exactly, never by prefix or wildcard, so "*owner" ignores nothing; list each full key, or use the provider's `ignore_tags`
                warning[ignore-changes-pattern] main.tf:16:39 `tags["kubernetes.io"]`
                  Keys are matched exactly, never by prefix or wildcard, so "kubernetes.io" ignores nothing; list each full key, or use the provider's `ignore_tags`
            "#]],
        );
    }

    #[test]
    fn so_is_the_providers_list_of_prefixes() {
        let resource = resources("aws_vpc", "", &[r#"[cidr_block, tags["aws:"]]"#]);
        let fixture = format!("provider \"aws\" {{}}\n{resource}");
        check_only(
            "ignore-changes",
            &fixture,
            expect![[r#"
            warning[ignore-changes-pattern] main.tf:5:35 `tags["aws:"]`
              Keys are matched exactly, never by prefix or wildcard, so "aws:" ignores nothing; list each full key, or use the provider's `ignore_tags`
              choice: Add `ignore_tags { key_prefixes = ["aws:"] }` to the provider, for all of its resources
                - provider "aws" {}
                + provider "aws" {
                +   ignore_tags {
                +     key_prefixes = ["aws:"]
                +   }
                + }
                -     ignore_changes = [cidr_block, tags["aws:"]]
                +     ignore_changes = [cidr_block]
        "#]],
        );
    }

    #[test]
    fn an_exact_key_is_no_pattern() {
        let tags = r#"tags = { "a*" = 1, "team/owner" = 2 }"#;
        check_lists_in(
            "aws_vpc",
            tags,
            &[r#"[tags["a*"], tags["team"]]"#],
            expect![""],
        );
    }
}
