//! `provider-bug`.

use super::attachments::attachments;
use super::resources::Resource;
use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use crate::tags::{AWS, IgnoredKeys, is_aws};
use iac_model::{Declaration, DeclarationId, Engine, Kind, Location, Module, Pin, Version};
use iac_sema::InstanceId;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

static RULE: Rule = Rule {
    code: "provider-bug",
    severity: Severity::Warning,
    reach: Reach::Unit,
    summary: "The configuration meets a known bug of the provider version that it is held to",
    explanation: "\
Reported only when the lock file or a version constraint rules out the fix.

| AWS provider before | Bug |
| --- | --- |
| 1.43.1 | an update to EC2 tags also sends the unchanged ones, which a strict IAM policy refuses |
| 3.24.0 | `volume_tags = {}` strips the tags of attached volumes |
| 3.24.0 | so does `ignore_changes = [root_block_device]`, as reported under Terraform 0.14; \
not when `required_version` asks for 1.1 or later |
| 5.0.0 | a resource that repeats a default tag with the same value never settles |",
    wrong: r#"
terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 4.0" }
  }
}

provider "aws" {
  default_tags {
    tags = { Team = "network" }
  }
}

resource "aws_vpc" "main" {
  tags = { Team = "network" }
}
"#,
    right: r#"
terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = ">= 5.0" }
  }
}

provider "aws" {
  default_tags {
    tags = { Team = "network" }
  }
}

resource "aws_vpc" "main" {
  tags = { Team = "network" }
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE, Check::Unit(check));

struct Bug {
    fixed_in: Version,
    effect: &'static str,
    /// Where some resources meet the bug.
    find: for<'a> fn(&Context<'a>, &[Declaration<'a>]) -> Vec<Location>,
    /// Whether one finding on the version says it all.
    is_about_version: bool,
}

static BUGS: [Bug; 4] = [
    Bug {
        fixed_in: Version([1, 43, 1]),
        effect: "sends unchanged EC2 tags again with every tag update",
        find: ec2_tags,
        is_about_version: true,
    },
    Bug {
        fixed_in: Version([3, 24, 0]),
        effect: "takes empty `volume_tags` as an order to strip the tags of attached volumes",
        find: empty_volume_tags,
        is_about_version: false,
    },
    Bug {
        fixed_in: Version([3, 24, 0]),
        effect: "can strip the tags of attached volumes when `root_block_device` is ignored \
                 under Terraform before 1.1",
        find: ignored_root_devices,
        is_about_version: false,
    },
    Bug {
        fixed_in: Version([5, 0, 0]),
        effect: "plans this tag again forever, because it repeats a default tag with the same \
                 value",
        find: repeated_defaults,
        is_about_version: false,
    },
];

const EC2_TYPES: [&str; 14] = [
    "aws_ami",
    "aws_customer_gateway",
    "aws_ebs_volume",
    "aws_eip",
    "aws_instance",
    "aws_internet_gateway",
    "aws_nat_gateway",
    "aws_network_acl",
    "aws_network_interface",
    "aws_route_table",
    "aws_security_group",
    "aws_subnet",
    "aws_vpc",
    "aws_vpn_gateway",
];

fn check(cx: &mut Context) {
    let module = cx.module;
    for name in names_of_aws(module) {
        let mut pins = module.provider_pins(name);
        pins.extend(cx.schemas.locked(name));

        for bug in &BUGS {
            let Some(pin) = pins
                .iter()
                .find(|pin| pin.constraint.is_below(bug.fixed_in))
            else {
                continue;
            };

            let resources: Vec<Declaration> = module
                .of_kind(Kind::Resource)
                .filter(|&resource| resource.provider().ty == name && is_aws(resource))
                .collect();
            let places = (bug.find)(cx, &resources);
            report(cx, bug, pin, places);
        }
    }
}

/// The local names by which a module knows the AWS provider.
fn names_of_aws(module: &Module) -> BTreeSet<&str> {
    let required = module.required_providers().map(|(name, _)| name);
    required
        .chain(["aws"])
        .filter(|name| module.provider_source(name) == AWS)
        .collect()
}

fn report(cx: &mut Context, bug: &Bug, pin: &Pin, mut places: Vec<Location>) {
    let message = format!(
        "The AWS provider before {} {}; upgrade it",
        bug.fixed_in, bug.effect
    );
    if bug.is_about_version {
        places.truncate(1);
    }

    // A finding in the lock file would not be seen.
    let files = &cx.module.files;
    let is_pin_in_module = files.iter().any(|file| file.path() == pin.location.path());

    for place in places {
        if bug.is_about_version && is_pin_in_module {
            cx.warning(&RULE, pin.location.clone(), &message)
                .see(place, "tags that it affects");
        } else {
            cx.warning(&RULE, place, &message)
                .see(pin.location.clone(), "this rules out the fix");
        }
    }
}

fn ec2_tags(_: &Context, resources: &[Declaration]) -> Vec<Location> {
    let mut places = Vec::new();
    for resource in resources {
        // Configurations of that age write `tags` as a block.
        if EC2_TYPES.contains(&resource.address().ty.as_str())
            && let Some(tags) = resource
                .provider_items()
                .find(|item| item.name().text == "tags")
        {
            places.push(tags.file.at(tags.name().span));
        }
    }
    places
}

fn empty_volume_tags(cx: &Context, resources: &[Declaration]) -> Vec<Location> {
    let mut places = Vec::new();
    for instance in instances_that_can_strip(cx, resources) {
        let Some(tags) = instance.argument("volume_tags") else {
            continue;
        };
        let value = cx.values.evaluate(InstanceId::ROOT, &tags.node.value);
        if value.entries().is_ok_and(|entries| entries.is_empty()) {
            places.push(tags.name_location());
        }
    }
    places
}

fn ignored_root_devices(cx: &Context, resources: &[Declaration]) -> Vec<Location> {
    let mut pins = cx.module.engine_pins();
    if cx.module.engine == Engine::Tofu
        || pins.any(|pin| pin.constraint.lowest() >= Version([1, 1, 0]))
    {
        return Vec::new();
    }

    instances_that_can_strip(cx, resources)
        .into_iter()
        .filter(|instance| !instance.sets("volume_tags"))
        .filter_map(|instance| IgnoredKeys::of(instance, &["root_block_device"]).whole())
        .collect()
}

/// Those of the resources that have a tagged volume attached, and do not ignore `volume_tags`.
fn instances_that_can_strip<'a>(
    cx: &Context,
    resources: &[Declaration<'a>],
) -> Vec<Declaration<'a>> {
    let with_tagged_volume: FxHashSet<DeclarationId> = attachments(cx)
        .iter()
        .filter(|attachment| attachment.instance.is_own() && attachment.volume.block.sets("tags"))
        .map(|attachment| attachment.instance.block.id)
        .collect();

    let mut instances = resources.to_vec();
    instances.retain(|&instance| {
        with_tagged_volume.contains(&instance.id)
            && IgnoredKeys::of(instance, &["volume_tags"])
                .whole()
                .is_none()
    });
    instances
}

fn repeated_defaults<'a>(cx: &Context<'a>, resources: &[Declaration<'a>]) -> Vec<Location> {
    let mut places = Vec::new();
    for &block in resources {
        let Some(tags) = block.argument("tags") else {
            continue;
        };
        let resource = Resource::own(block);
        let defaults = resource.provider_tags(cx).defaults.entries;
        if defaults.is_empty() {
            continue;
        }

        let ignored = IgnoredKeys::of(block, &["tags"]);
        for (key, entry) in resource.keys(cx, tags).entries {
            if let Some(default) = defaults.get(&key)
                && let (Ok(own), Ok(default)) = (entry.value.to_text(), default.value.to_text())
                && own == default
                && !ignored.covers(&key)
            {
                places.push(entry.location);
            }
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::check_only;
    use expect_test::expect;

    const TWO_TAGGED: &str = r#"
resource "aws_vpc" "a" { tags = { Name = "a" } }
resource "aws_vpc" "b" { tags = { Name = "b" } }
"#;

    fn held_to(version: &str, rest: &str) -> String {
        format!(
            r#"
terraform {{
  required_providers {{
    aws = {{ source = "hashicorp/aws", version = "{version}" }}
  }}
}}{rest}"#
        )
    }

    fn with_tagged_volume(instance: &str) -> String {
        format!(
            r#"
resource "aws_instance" "app" {{
  {instance}
}}
resource "aws_ebs_volume" "data" {{ tags = {{ Name = "data" }} }}
resource "aws_volume_attachment" "data" {{
  instance_id = aws_instance.app.id
  volume_id   = aws_ebs_volume.data.id
}}
"#
        )
    }

    #[test]
    fn resent_tags_are_reported_once_on_the_version() {
        check_only(
            RULE.code,
            &held_to("1.42.0", TWO_TAGGED),
            expect![[r#"
                warning[provider-bug] main.tf:3:49 `"1.42.0"`
                  The AWS provider before 1.43.1 sends unchanged EC2 tags again with every tag update; upgrade it
                  see main.tf:6:26 `tags`: tags that it affects
            "#]],
        );
        check_only(RULE.code, &held_to("~> 1.42", TWO_TAGGED), expect![""]);
    }

    #[test]
    fn a_locked_version_is_reported_on_the_tags() {
        let lock_file = r#"#- .terraform.lock.hcl
provider "registry.terraform.io/hashicorp/aws" {
  version = "1.42.0"
}
"#;
        check_only(
            RULE.code,
            &format!("{TWO_TAGGED}{lock_file}"),
            expect![[r#"
                warning[provider-bug] main.tf:1:26 `tags`
                  The AWS provider before 1.43.1 sends unchanged EC2 tags again with every tag update; upgrade it
                  see .terraform.lock.hcl:2:13 `"1.42.0"`: this rules out the fix
            "#]],
        );
    }

    #[test]
    fn empty_volume_tags_strip_an_attached_volume() {
        let empty = with_tagged_volume("volume_tags = {}");
        let ignored =
            with_tagged_volume("volume_tags = {}\nlifecycle { ignore_changes = [volume_tags] }");
        let alone = "\nresource \"aws_instance\" \"app\" { volume_tags = {} }";

        check_only(
            RULE.code,
            &held_to("3.23.0", &empty),
            expect![[r#"
                warning[provider-bug] main.tf:7:3 `volume_tags`
                  The AWS provider before 3.24.0 takes empty `volume_tags` as an order to strip the tags of attached volumes; upgrade it
                  see main.tf:3:49 `"3.23.0"`: this rules out the fix
            "#]],
        );
        check_only(RULE.code, &held_to("3.24.0", &empty), expect![""]);
        check_only(RULE.code, &held_to("3.23.0", &ignored), expect![""]);
        check_only(RULE.code, &held_to("3.23.0", alone), expect![""]);
    }

    #[test]
    fn an_ignored_root_device_does_so_under_an_old_terraform() {
        let ignoring = with_tagged_volume("lifecycle { ignore_changes = [root_block_device] }");
        let recent = format!("{ignoring}terraform {{ required_version = \">= 1.1\" }}");

        check_only(
            RULE.code,
            &held_to("3.23.0", &ignoring),
            expect![[r#"
                warning[provider-bug] main.tf:7:33 `root_block_device`
                  The AWS provider before 3.24.0 can strip the tags of attached volumes when `root_block_device` is ignored under Terraform before 1.1; upgrade it
                  see main.tf:3:49 `"3.23.0"`: this rules out the fix
            "#]],
        );
        check_only(RULE.code, &held_to("3.23.0", &recent), expect![""]);
    }

    #[test]
    fn only_a_default_that_is_repeated_exactly_never_settles() {
        let rest = r#"
provider "aws" {
  default_tags { tags = { Same = "a", Other = "a", Ignored = "a" } }
}
resource "aws_vpc" "main" {
  tags = { Same = "a", Other = "b", Ignored = "a" }
  lifecycle { ignore_changes = [tags["Ignored"]] }
}
"#;
        check_only(
            RULE.code,
            &held_to("~> 4.0", rest),
            expect![[r#"
                warning[provider-bug] main.tf:10:12 `Same`
                  The AWS provider before 5.0.0 plans this tag again forever, because it repeats a default tag with the same value; upgrade it
                  see main.tf:3:49 `"~> 4.0"`: this rules out the fix
            "#]],
        );
    }
}
