//! `unstable-argument`.

use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use crate::tags::add_ignore_entry;
use iac_graph::preview::{
    Action, Change, Difference, Effect, Link, Version, calls_impure_function, standing_changes,
};
use iac_value::Standing;
use rustc_hash::FxHashSet;

static RULE: Rule = Rule {
    code: "unstable-argument",
    severity: Severity::Warning,
    reach: Reach::Unit,
    summary: "An argument's value comes from `timestamp()`, `plantimestamp()`, `uuid()` or `bcrypt()`",
    explanation: "\
Every plan changes it, so no plan is ever empty, and an argument that forces replacement replaces its
resource on every apply. To keep the value from when the resource was created, ignore the argument,
or take it from a `time_static` or `random_uuid` resource.

For a `null_resource`, a `terraform_data` or `keepers`, that is the usual way to do something every
time, so there it is a hint. For a tag, see [`unstable-tag`](unstable-tag.md).",
    wrong: r#"
resource "aws_sqs_queue" "jobs" {
  name = "jobs-${uuid()}"
}
"#,
    right: r#"
resource "aws_sqs_queue" "jobs" {
  name = "jobs-${uuid()}"

  lifecycle {
    ignore_changes = [name]
  }
}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(RULE, Check::Unit(check));

/// A call in another module is that module's finding.
fn check(cx: &mut Context) {
    if cx.skips_values {
        return;
    }
    let Some(first_impure) = cx
        .module
        .declarations()
        .find(|&block| calls_impure_function(block))
    else {
        return;
    };

    let version = Version {
        unit: &cx.unit.with_inputs(inputs(cx)),
        graph: &iac_graph::Graph::build(cx.tree.clone()),
    };

    let standing = standing_changes(version);
    let is_limit = |gap: &iac_graph::Gap| matches!(gap.reason, iac_graph::GapReason::Limit(_));
    if standing.incomplete.iter().any(is_limit) {
        let message =
            "What reads this passes a limit, so arguments that never settle may be missed";
        cx.warning(&super::not_analysed::RULE, first_impure.location(), message);
    }

    let mut reported = FxHashSet::default();
    for change in standing.changes {
        // What follows from another resource's change ends with that.
        let follows = change
            .because
            .iter()
            .skip(1)
            .any(|link| link.is_changed_object);
        let is_own = |link: &&Link| link.location.path().parent() == Some(&cx.folder.path);
        if follows
            || change.trigger.is_some()
            || !change.because.last().as_ref().is_some_and(is_own)
        {
            continue;
        }

        let Some(unstable) = change.differences.iter().find(is_unstable) else {
            continue;
        };

        // A default tag is one finding for all of the provider's resources.
        let mut own_links = change.because.iter().filter(is_own);
        let link = if unstable.path[0] == "tags_all" {
            own_links.next_back()
        } else {
            own_links.next()
        };
        if let Some(link) = link
            && reported.insert((link.location.path().to_owned(), link.location.span))
        {
            report(cx, &change, unstable, link);
        }
    }
}

fn inputs(cx: &Context) -> iac_sema::Inputs {
    if cx.workspace.is_surely_root(&cx.folder.path) {
        return cx
            .workspace
            .input_sets(cx.module)
            .into_iter()
            .next()
            .unwrap_or_default();
    }
    iac_sema::Inputs::default()
}

/// Whether no plan is without it.
fn is_unstable(difference: &&Difference) -> bool {
    let is_pending =
        difference.new.standing() == Standing::Pending || difference.path[0] == "tags_all";
    is_pending && difference.doubt.is_none()
}

/// `first` is the gravest of its unstable differences.
fn report(cx: &mut Context, change: &Change, first: &Difference, link: &Link) {
    let Some(resource) = &change.address.resource else {
        return;
    };
    let (address, name) = (change.address.without_keys(), first.path.join("."));

    let outcome = if change.action == Action::Replace && first.effect == Effect::Replaces {
        format!("which replaces `{address}` on every apply")
    } else {
        format!("so `{address}` never settles")
    };
    let message = format!("`{name}` gets a new value in every plan, {outcome}");

    let is_meant = first.path[0] == "keepers"
        || matches!(
            resource.address.ty.as_str(),
            "null_resource" | "terraform_data"
        );
    let severity = if is_meant {
        Severity::Hint
    } else {
        Severity::Warning
    };
    let block = cx.module.get(&resource.address);
    let finding = cx.report(&RULE, severity, link.location.clone(), message);

    if let Some(source) = change.because.last()
        && source.location != link.location
    {
        finding.see(source.location.clone(), "The value is made here");
    }
    if let Some(block) = block
        && change.address.modules.is_empty()
        && first.path[0] != "tags_all"
    {
        let title = format!(
            "Keep the first value, by ignoring all changes to `{}`",
            first.path[0]
        );
        finding.fix(add_ignore_entry(&title, block, &first.path[0]));
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::check_only;
    use expect_test::expect;

    #[test]
    fn it_tells_a_replacement_from_an_update_and_leaves_out_what_follows() {
        check_only(
            "unstable",
            r#"
locals { now = formatdate("YYYYMMDD", timestamp()) }
resource "aws_sqs_queue" "jobs" { name = "jobs-${local.now}" }
resource "aws_sqs_queue_policy" "jobs" { queue_url = aws_sqs_queue.jobs.id }
resource "aws_db_instance" "main" { final_snapshot_identifier = "last-${local.now}" }
resource "terraform_data" "always" { triggers_replace = uuid() }
resource "aws_vpc" "tagged" { tags = { At = timestamp() } }
"#,
            expect![[r#"
                warning[unstable-argument] main.tf:2:42 `"jobs-${local.now}"`
                  `name` gets a new value in every plan, which replaces `aws_sqs_queue.jobs` on every apply
                  see main.tf:1:16 `formatdate("YYYYMMDD", timestamp())`: The value is made here
                  choice: Keep the first value, by ignoring all changes to `name`
                    - resource "aws_sqs_queue" "jobs" { name = "jobs-${local.now}" }
                    + resource "aws_sqs_queue" "jobs" {
                    +   name = "jobs-${local.now}"
                    +
                    +   lifecycle {
                    +     ignore_changes = [name]
                    +   }
                    + }
                warning[unstable-argument] main.tf:4:65 `"last-${local.now}"`
                  `final_snapshot_identifier` gets a new value in every plan, so `aws_db_instance.main` never settles
                  see main.tf:1:16 `formatdate("YYYYMMDD", timestamp())`: The value is made here
                  choice: Keep the first value, by ignoring all changes to `final_snapshot_identifier`
                    - resource "aws_db_instance" "main" { final_snapshot_identifier = "last-${local.now}" }
                    + resource "aws_db_instance" "main" {
                    +   final_snapshot_identifier = "last-${local.now}"
                    +
                    +   lifecycle {
                    +     ignore_changes = [final_snapshot_identifier]
                    +   }
                    + }
                hint[unstable-argument] main.tf:5:57 `uuid()`
                  `triggers_replace` gets a new value in every plan, which replaces `terraform_data.always` on every apply
                  choice: Keep the first value, by ignoring all changes to `triggers_replace`
                    - resource "terraform_data" "always" { triggers_replace = uuid() }
                    + resource "terraform_data" "always" {
                    +   triggers_replace = uuid()
                    +
                    +   lifecycle {
                    +     ignore_changes = [triggers_replace]
                    +   }
                    + }
                warning[unstable-tag] main.tf:6:40 `At`
                  The tag "At" gets a new value in every plan, so `aws_vpc.tagged` never settles
                  choice: Keep the first value, by ignoring changes to this tag
                    - resource "aws_vpc" "tagged" { tags = { At = timestamp() } }
                    + resource "aws_vpc" "tagged" {
                    +   tags = { At = timestamp() }
                    +
                    +   lifecycle {
                    +     ignore_changes = [tags["At"]]
                    +   }
                    + }
            "#]],
        );
    }

    #[test]
    fn a_value_for_a_module_or_a_provider_is_reported_where_it_is_given() {
        check_only(
            RULE.code,
            r#"
provider "aws" {
  default_tags { tags = { At = timestamp() } }
}
resource "aws_vpc" "a" {}
resource "aws_vpc" "b" {}
module "user" {
  source = "./user"
  hash   = bcrypt("word")
}
#- user/main.tf
variable "hash" {}
resource "aws_ssm_parameter" "hash" { value = var.hash }
resource "aws_sqs_queue" "own" { name = uuid() }
"#,
            expect![[r#"
                warning[unstable-argument] main.tf:2:25 `{ At = timestamp() }`
                  `tags_all` gets a new value in every plan, so `aws_vpc.a` never settles
                warning[unstable-argument] main.tf:8:12 `bcrypt("word")`
                  `value` gets a new value in every plan, so `module.user.aws_ssm_parameter.hash` never settles
            "#]],
        );
    }

    #[test]
    fn what_is_ignored_absent_or_not_taken_is_stable() {
        check_only(
            RULE.code,
            r#"
variable "name" {}
locals { facts = { now = timestamp(), team = "a" } }
resource "aws_sqs_queue" "part" { name = local.facts.team }
resource "aws_sqs_queue" "branch" { name = var.name == null ? uuid() : var.name }
resource "aws_sqs_queue" "named" { name = uuidv5("dns", "example.com") }
resource "aws_sqs_queue" "absent" {
  count = 0
  name  = uuid()
}
resource "aws_sqs_queue" "ignoring" {
  name = uuid()
  lifecycle { ignore_changes = all }
}
output "now" { value = timestamp() }
"#,
            expect![""],
        );
    }
}
