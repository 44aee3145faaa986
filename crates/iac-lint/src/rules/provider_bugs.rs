//! Bugs of old provider releases, as a table.

use super::tag_fights::{attachments, is_aws, map_of};
use crate::{Context, ProviderTags, Rule, ignoring_entry};
use iac_graph::ScopeId;
use iac_model::{Declaration, Kind, Location, Version};

pub(super) const PROVIDER_BUG: Rule = Rule {
    code: "provider-bug",
    summary: "The configuration meets a known bug of the provider version that it is held to",
    explanation: "\
Reported only when the lock file or a version constraint rules out the fix.

| AWS provider before | Bug |
| --- | --- |
| 1.43.1 | an update to EC2 tags also sends the unchanged ones, which a strict IAM policy refuses |
| 3.24.0 | `volume_tags = {}` strips the tags of attached volumes |
| 3.24.0 | so does `ignore_changes = [root_block_device]`, as reported under Terraform 0.14; not when `required_version` asks for 1.1 or later |
| 5.0.0 | a resource that repeats a default tag with the same value never settles |",
};

struct Bug {
    fixed_in: Version,
    effect: &'static str,
    /// Where a resource meets the bug.
    find: fn(&Context, Declaration) -> Vec<Location>,
    /// One finding on the version says it all.
    is_about_version: bool,
}

const BUGS: [Bug; 4] = [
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
        effect: "can strip the tags of attached volumes when `root_block_device` is ignored under Terraform before 1.1",
        find: ignored_root_device,
        is_about_version: false,
    },
    Bug {
        fixed_in: Version([5, 0, 0]),
        effect: "plans this tag again forever, because it repeats a default tag with the same value",
        find: repeated_default,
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

pub(super) fn check(cx: &mut Context) {
    let module = cx.module;
    let names = module
        .required_providers()
        .map(|(name, _)| name)
        .chain(["aws"])
        .filter(|name| module.provider_source(name) == "hashicorp/aws");
    for name in names.collect::<std::collections::BTreeSet<_>>() {
        let mut limits = module.provider_constraints(name);
        limits.extend(cx.schemas.locked(name));
        for bug in &BUGS {
            let Some((_, pin)) = limits
                .iter()
                .find(|(limit, _)| limit.is_below(bug.fixed_in))
            else {
                continue;
            };
            let resources = module
                .of_kind(Kind::Resource)
                .filter(|each| is_aws(*each) && each.provider().ty == name);
            let places: Vec<Location> = resources
                .flat_map(|resource| (bug.find)(cx, resource))
                .collect();
            let message = format!(
                "The AWS provider before {} {}; upgrade it",
                bug.fixed_in, bug.effect
            );
            let is_pin_shown = module.files.iter().any(|file| file.path() == pin.path());
            for place in places
                .into_iter()
                .take(if bug.is_about_version { 1 } else { usize::MAX })
            {
                match bug.is_about_version && is_pin_shown {
                    true => cx
                        .warning(&PROVIDER_BUG, pin.clone(), &message)
                        .see(place, "tags that it affects"),
                    false => cx
                        .warning(&PROVIDER_BUG, place, &message)
                        .see(pin.clone(), "this rules out the fix"),
                };
            }
        }
    }
}

fn ec2_tags(_: &Context, resource: Declaration) -> Vec<Location> {
    let tags = resource
        .items()
        .find(|item| item.node.name().text == "tags")
        .filter(|_| EC2_TYPES.contains(&resource.address().ty.as_str()));
    tags.map(|item| item.file.at(item.node.name().span))
        .into_iter()
        .collect()
}

fn has_tagged_volume(cx: &Context, instance: Declaration) -> bool {
    attachments(cx).iter().any(|each| {
        (each.instance.scope, each.instance.resource.id) == (ScopeId::ROOT, instance.id)
            && each.volume.resource.has("tags")
    }) && ignoring_entry(instance, &["volume_tags"], None).is_none()
}

fn empty_volume_tags(cx: &Context, resource: Declaration) -> Vec<Location> {
    let is_empty = |value| {
        cx.values
            .evaluate(iac_graph::InstanceId::ROOT, value)
            .entries()
            .is_ok_and(|entries| entries.is_empty())
    };
    let tags = resource
        .attribute("volume_tags")
        .filter(|tags| is_empty(&tags.node.value) && has_tagged_volume(cx, resource));
    tags.map(|tags| tags.name_location()).into_iter().collect()
}

fn ignored_root_device(cx: &Context, resource: Declaration) -> Vec<Location> {
    let is_recent = || {
        cx.module.engine == iac_model::Engine::Tofu
            || cx
                .module
                .engine_constraints()
                .any(|limit| limit.lowest() >= Version([1, 1, 0]))
    };
    let entry = ignoring_entry(resource, &["root_block_device"], None);
    entry
        .filter(|_| !resource.has("volume_tags") && !is_recent() && has_tagged_volume(cx, resource))
        .into_iter()
        .collect()
}

fn repeated_default(cx: &Context, resource: Declaration) -> Vec<Location> {
    let Some(own) = map_of(cx, ScopeId::ROOT, resource, "tags") else {
        return Vec::new();
    };
    let defaults = ProviderTags::of(cx.values, ScopeId::ROOT, resource).defaults;
    let repeats = own.entries.iter().filter(|&(key, entry)| {
        entry.value.to_text().is_ok_and(|text| {
            defaults
                .entries
                .get(key)
                .is_some_and(|default| default.value.to_text() == Ok(text))
        }) && ignoring_entry(resource, &["tags"], Some(key)).is_none()
    });
    repeats.map(|(_, entry)| entry.location.clone()).collect()
}
