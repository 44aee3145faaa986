//! `tag-resource-fight`.

mod owner;
#[cfg(test)]
mod tests;

use super::resources::{Resource, aws_resources};
use super::sides::{Side, report_fight};
use crate::context::Context;
use crate::diagnostic::Fix;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use crate::tags::{IgnoreTagsList, add_ignore_entry, add_ignore_tags};
use iac_model::{Address, Located};
use iac_sema::{InstanceId, Referent, ScopeId};
use iac_syntax::{Attribute, quote};
use owner::{Owner, Owners, TagArgument, Undoing};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::collections::BTreeMap;

static RULE: Rule = Rule {
    code: "tag-resource-fight",
    severity: Severity::Warning,
    reach: Reach::Unit,
    summary: "An `aws_ec2_tag` or `aws_autoscaling_group_tag` sets a tag that another resource \
              removes or changes",
    explanation: "\
A managed resource owns all of its tags, even without a `tags` argument.

| The tag is on | Way out |
| --- | --- |
| a managed resource | ignore `tags[\"key\"]` there, or list the key in the provider's `ignore_tags` |
| a managed Auto Scaling group | ignore `tag` there, or use `ignore_tags` |
| a root volume that the instance tags | move the tag to the instance |
| something that another `aws_ec2_tag` gives another value | keep one |",
    wrong: r#"
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_ec2_tag" "team" {
  resource_id = aws_vpc.main.id
  key         = "Team"
  value       = "network"
}
"#,
    right: r#"
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"

  lifecycle {
    ignore_changes = [tags["Team"]]
  }
}

resource "aws_ec2_tag" "team" {
  resource_id = aws_vpc.main.id
  key         = "Team"
  value       = "network"
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE, Check::Unit(check));

const EC2_TAG: &str = "aws_ec2_tag";
const GROUP_TAG: &str = "aws_autoscaling_group_tag";

/// A resource that sets one tag in each of its instances.
struct Tagger<'a> {
    resource: Resource<'a>,
    /// The argument that says what it tags.
    subject: Located<'a, Attribute>,
    /// The keys that are known, each with its value if that is known too.
    tags: BTreeMap<SmolStr, Option<SmolStr>>,
}

/// It is equal for two taggers only if they are sure to tag one object.
#[derive(Clone, PartialEq, Eq, Hash)]
struct TaggedObject {
    provider: Address,
    /// Its id, or the reference that gives that.
    name: String,
}

/// By object and key, the first tagger that sets it.
type FirstTaggers<'t, 'a> = FxHashMap<(TaggedObject, SmolStr), &'t Tagger<'a>>;

fn check(cx: &mut Context) {
    let taggers: Vec<Tagger> = aws_resources(cx, &[EC2_TAG, GROUP_TAG])
        .into_iter()
        .filter_map(|resource| Tagger::read(cx, resource))
        .collect();

    let mut owners = Owners::default();
    let mut firsts = FirstTaggers::default();
    for tagger in &taggers {
        let referent = tagger.resource.referent(cx, tagger.subject);

        if let Some(referent) = &referent
            && let Some(owner) = owners.find(cx, tagger.resource, referent)
        {
            check_against_owner(cx, tagger, owner);
        }
        if let Some(object) = tagger.object(cx, referent.as_ref()) {
            check_against_earlier(cx, tagger, &object, &mut firsts);
        }
    }
}

fn check_against_owner<'a>(cx: &mut Context<'a>, tagger: &Tagger<'a>, owner: &Owner<'a>) {
    for (key, value) in &tagger.tags {
        let Some(undoing) = owner.undoing(key, value.as_ref()) else {
            continue;
        };
        let (effect, other_side) = match &undoing {
            Undoing::Changes(entry) => ("gives it another value", entry.clone()),
            Undoing::Removes => ("removes it", owner.location()),
        };

        let message = format!(
            "`{}` sets the tag {}, but `{}` {effect} in every apply",
            tagger.resource.address(cx),
            quote(key),
            owner.resource.address(cx),
        );
        let sides = [
            Side {
                scope: tagger.resource.scope,
                location: tagger.subject.name_location(),
                note: "the tag resource",
            },
            Side {
                scope: owner.resource.scope,
                location: other_side,
                note: "this owns all of the object's tags",
            },
        ];

        let in_provider = ignore_in_provider(cx, owner, key, &undoing);
        report_fight(cx, &RULE, &sides, message)
            .fix(ignore_on_owner(owner, key, &undoing))
            .fix(in_provider);
    }
}

fn ignore_on_owner(owner: &Owner, key: &str, undoing: &Undoing) -> Option<Fix> {
    if !owner.resource.is_own() {
        return None;
    }

    let (entry, is_evident) = match owner.argument {
        TagArgument::Tags => {
            // Where the owner has the key too, or may have it, the author must choose.
            let is_evident = matches!(undoing, Undoing::Removes) && owner.are_all_keys_known();
            (format!("tags[{}]", quote(key)), is_evident)
        }
        TagArgument::TagBlocks => ("tag".to_owned(), false),
        TagArgument::VolumeTags | TagArgument::RootDeviceTags => return None,
    };

    let block = owner.resource.block;
    let title = format!("Ignore `{entry}` on `{}`", block.address());
    Some(add_ignore_entry(&title, block, &entry)?.safe_if(is_evident))
}

fn ignore_in_provider<'a>(
    cx: &Context<'a>,
    owner: &Owner<'a>,
    key: &str,
    undoing: &Undoing,
) -> Option<Fix> {
    let (scope, provider) = owner.resource.provider_block(cx)?;

    // A key that the owner sets would never settle once the provider hides it.
    if scope != ScopeId::ROOT || matches!(undoing, Undoing::Changes(_)) {
        return None;
    }
    add_ignore_tags(provider, IgnoreTagsList::Keys, key)
}

fn check_against_earlier<'t, 'a>(
    cx: &mut Context,
    tagger: &'t Tagger<'a>,
    object: &TaggedObject,
    firsts: &mut FirstTaggers<'t, 'a>,
) {
    for (key, value) in &tagger.tags {
        let first = *firsts
            .entry((object.clone(), key.clone()))
            .or_insert(tagger);
        let (Some(value), Some(first_value)) = (value, &first.tags[key]) else {
            continue;
        };
        if value == first_value {
            continue;
        }

        let message = format!(
            "`{}` sets the tag {} on the same object to another value, so the two will alternate",
            first.resource.block.address(),
            quote(key),
        );
        cx.warning(&RULE, tagger.subject.name_location(), message)
            .see(first.subject.name_location(), "the other one");
    }
}

impl<'a> Tagger<'a> {
    fn read(cx: &Context<'a>, resource: Resource<'a>) -> Option<Self> {
        let block = resource.block;
        let subject = block
            .argument("resource_id")
            .or_else(|| block.argument("autoscaling_group_name"))?;
        let (key, value) = match block.provider_blocks("tag").next() {
            Some(tag) => (tag.argument("key")?, tag.argument("value")?),
            None => (block.argument("key")?, block.argument("value")?),
        };

        let mut tags = BTreeMap::new();
        for frame in cx
            .values
            .frames(cx.values.any_instance(resource.scope), block)
        {
            let text = |argument: Located<Attribute>| {
                cx.values
                    .evaluate_in(&frame, &argument.node.value)
                    .to_text()
                    .ok()
            };
            if let Some(key) = text(key) {
                tags.insert(key, text(value));
            }
        }

        Some(Self {
            resource,
            subject,
            tags,
        })
    }

    /// What it tags, if it is sure to exist and all of its instances tag the same.
    fn object(&self, cx: &Context, referent: Option<&Referent>) -> Option<TaggedObject> {
        let block = self.resource.block;
        if !self.resource.is_own() || cx.values.count(InstanceId::ROOT, block).is_none() {
            return None;
        }

        let name = match referent {
            Some(referent) => {
                let is_key_computed = referent.key.contains('.');
                if is_key_computed || referent.scope != ScopeId::ROOT {
                    return None;
                }
                let address = referent.resource.address();
                format!("{address}{}.{}", referent.key, referent.attribute)
            }
            None => {
                let id = cx
                    .values
                    .evaluate(InstanceId::ROOT, &self.subject.node.value);
                id.to_text().ok()?.into()
            }
        };

        Some(TaggedObject {
            provider: block.provider(),
            name,
        })
    }
}
