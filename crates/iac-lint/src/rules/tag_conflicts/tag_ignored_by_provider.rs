//! `tag-ignored-by-provider`.

use super::resources::Resource;
use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use crate::tags::{IgnoredKeys, is_aws};
use iac_model::{Kind, Located};
use iac_sema::ScopeId;
use iac_syntax::{Attribute, quote};

static RULE: Rule = Rule {
    code: "tag-ignored-by-provider",
    severity: Severity::Warning,
    reach: Reach::Unit,
    summary: "A resource sets a tag that its provider's `ignore_tags` hides",
    explanation: "\
The provider never reads the tag back, so every plan adds it again. Drop the tag, or narrow
`ignore_tags`.",
    wrong: r#"
provider "aws" {
  ignore_tags {
    key_prefixes = ["cost:"]
  }
}

resource "aws_vpc" "main" {
  tags = { "cost:team" = "network" }
}
"#,
    right: r#"
provider "aws" {
  ignore_tags {
    keys = ["cost:scanned"]
  }
}

resource "aws_vpc" "main" {
  tags = { "cost:team" = "network" }
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE, Check::Unit(check));

fn check(cx: &mut Context) {
    let module = cx.module;
    let mut providers = module.of_kind(Kind::Provider);
    if !providers.any(|provider| provider.sets("ignore_tags")) {
        return;
    }

    for block in module.of_kind(Kind::Resource) {
        if let Some(tags) = block.argument("tags")
            && is_aws(block)
        {
            check_tags(cx, Resource::own(block), tags);
        }
    }
}

fn check_tags<'a>(cx: &mut Context<'a>, resource: Resource<'a>, tags: Located<'a, Attribute>) {
    let provider = resource.provider_tags(cx);
    let ignored = IgnoredKeys::of(resource.block, &["tags"]);

    for (key, entry) in resource.keys(cx, tags).entries {
        let Some(list) = provider.ignoring(&key) else {
            continue;
        };
        if entry.scope != ScopeId::ROOT || ignored.covers(&key) {
            continue;
        }

        let message = format!(
            "The provider's `ignore_tags` hides the tag {}, so every plan will add it again",
            quote(&key)
        );
        cx.warning(&RULE, entry.location, message)
            .see(list.clone(), "hidden by this");
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::check_only;
    use expect_test::expect;

    #[test]
    fn keys_and_prefixes_are_reported_where_the_key_is_written() {
        check_only(
            RULE.code,
            r#"
provider "aws" {
  ignore_tags {
    keys         = ["Owner"]
    key_prefixes = ["cost:"]
  }
}
locals { common = { Owner = "a", Owners = "b" } }
resource "aws_vpc" "main" {
  tags = merge(local.common, { "cost:team" = "c" })
}
"#,
            expect![[r#"
                warning[tag-ignored-by-provider] main.tf:7:21 `Owner`
                  The provider's `ignore_tags` hides the tag "Owner", so every plan will add it again
                  see main.tf:3:20 `["Owner"]`: hidden by this
                warning[tag-ignored-by-provider] main.tf:9:32 `"cost:team"`
                  The provider's `ignore_tags` hides the tag "cost:team", so every plan will add it again
                  see main.tf:4:20 `["cost:"]`: hidden by this
            "#]],
        );
    }

    #[test]
    fn ignored_keys_other_configurations_and_secrets_are_left_alone() {
        check_only(
            RULE.code,
            r#"
provider "aws" {
  ignore_tags { keys = ["Owner"] }
}
provider "aws" { alias = "plain" }
resource "aws_vpc" "ignoring" {
  tags = { Owner = "a" }
  lifecycle { ignore_changes = [tags["Owner"]] }
}
resource "aws_vpc" "elsewhere" {
  provider = aws.plain
  tags     = { Owner = "a" }
}
resource "aws_vpc" "secret" { tags = sensitive({ Owner = "a" }) }
"#,
            expect![""],
        );
    }
}
