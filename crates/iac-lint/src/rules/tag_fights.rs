//! Two resources that each undo the other's tags, wherever in the module tree they are.

use crate::tags::add_ignore_tags;
use crate::{Context, Diagnostic, ProviderTags, Rule, add_ignore_entry, ignoring_entry};
use iac_graph::{MapOrigins, Referent, ScopeId, Written};
use iac_model::{Declaration, Kind, Located, Location};
use iac_syntax::{Attribute, quote};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

pub(super) const VOLUME_TAGS_FIGHT: Rule = Rule {
    code: "volume-tags-fight",
    summary: "An instance's `volume_tags` and an attached volume's `tags` overwrite each other",
    explanation: "\
`volume_tags` applies to every volume that is attached to the instance, so each apply undoes the last, even when the keys
differ. Move the tags into `root_block_device`, or ignore `volume_tags` on the instance. Ignoring `tags` on the volume
only lets the instance win.",
};

pub(super) const TAG_RESOURCE_FIGHT: Rule = Rule {
    code: "tag-resource-fight",
    summary: "An `aws_ec2_tag` or `aws_autoscaling_group_tag` sets a tag that another resource removes or changes",
    explanation: "\
A managed resource owns all of its tags, even without a `tags` argument.

| The tag is on | Way out |
| --- | --- |
| a managed resource | ignore `tags[\"key\"]` there, or list the key in the provider's `ignore_tags` |
| a managed Auto Scaling group | ignore `tag` there, or use `ignore_tags` |
| a root volume that the instance tags | move the tag to the instance |
| something that another `aws_ec2_tag` gives another value | keep one |",
};

pub(super) struct Attachment<'a> {
    scope: ScopeId,
    block: Declaration<'a>,
    pub(super) instance: Referent<'a>,
    pub(super) volume: Referent<'a>,
}

/// One key that a tag resource sets.
struct SetTag<'a> {
    scope: ScopeId,
    block: Declaration<'a>,
    subject: Located<'a, Attribute>,
    key: SmolStr,
    value: Option<SmolStr>,
}

pub(super) fn is_aws(resource: Declaration) -> bool {
    resource.address().ty.starts_with("aws_")
        && resource.module.provider_source(&resource.provider().ty) == "hashicorp/aws"
}

pub(super) fn map_of<'a>(
    cx: &Context<'a>,
    scope: ScopeId,
    resource: Declaration<'a>,
    name: &str,
) -> Option<MapOrigins> {
    Some(cx.values.map_origins(Written {
        scope,
        expr: resource.attribute(name)?.value(),
    }))
}

/// The resources of some types in the whole tree, less those that are sure not to exist.
fn resources<'a>(cx: &Context<'a>, types: &[&str]) -> Vec<(ScopeId, Declaration<'a>)> {
    let mut by_module: FxHashMap<*const iac_model::Module, Vec<Declaration>> = FxHashMap::default();
    let mut found = Vec::new();
    for (scope, module) in cx.tree.modules() {
        let wanted = || {
            module
                .of_kind(Kind::Resource)
                .filter(|each| types.contains(&each.address().ty.as_str()) && is_aws(*each))
                .collect()
        };
        found.extend(
            by_module
                .entry(module)
                .or_insert_with(wanted)
                .iter()
                .map(|&block| (scope, block)),
        );
    }
    found.retain(|&(scope, block)| may_exist(cx, scope, block));
    found
}

fn may_exist(cx: &Context, scope: ScopeId, block: Declaration) -> bool {
    let calls = cx
        .tree
        .ancestry(scope)
        .filter_map(|inner| cx.tree.call(inner));
    calls.chain([(scope, block)]).all(|(scope, block)| {
        !block.is_damaged() && cx.values.count(cx.values.any_instance(scope), block) != Some(0)
    })
}

fn referent<'a>(
    cx: &Context<'a>,
    scope: ScopeId,
    argument: Located<'a, Attribute>,
) -> Option<Referent<'a>> {
    cx.values.referent(Written {
        scope,
        expr: argument.value(),
    })
}

pub(super) fn attachments<'a>(cx: &Context<'a>) -> Vec<Attachment<'a>> {
    let attachment = |(scope, block): (ScopeId, Declaration<'a>)| {
        let end = |name: &str, ty: &str| {
            let found = referent(cx, scope, block.attribute(name)?)?;
            (found.resource.kind() == Kind::Resource
                && found.resource.address().ty == ty
                && found.attribute == "id")
                .then_some(found)
        };
        Some(Attachment {
            scope,
            block,
            instance: end("instance_id", "aws_instance")?,
            volume: end("volume_id", "aws_ebs_volume")?,
        })
    };
    resources(cx, &["aws_volume_attachment"])
        .into_iter()
        .filter_map(attachment)
        .collect()
}

pub(super) fn check(cx: &mut Context) {
    // A fight that lies wholly inside a called module is that module's finding.
    for each in attachments(cx)
        .iter()
        .filter(|each| each.instance.common_scope.min(each.volume.common_scope) == ScopeId::ROOT)
    {
        volume_tags(cx, each);
    }
    let mut firsts: FxHashMap<(String, SmolStr), SetTag> = FxHashMap::default();
    for tag in resources(cx, &["aws_ec2_tag", "aws_autoscaling_group_tag"])
        .into_iter()
        .flat_map(|(scope, block)| set_tags(cx, scope, block))
        .collect::<Vec<_>>()
    {
        let owner = referent(cx, tag.scope, tag.subject);
        if let Some(owner) = owner.as_ref().filter(|owner| {
            owner.common_scope == ScopeId::ROOT && owner.resource.kind() == Kind::Resource
        }) {
            against_owner(cx, &tag, owner);
        }
        if let Some(subject) = subject_name(cx, &tag, owner.as_ref()) {
            match firsts.get(&(subject.clone(), tag.key.clone())) {
                Some(first) => against_twin(cx, &tag, first),
                None => _ = firsts.insert((subject, tag.key.clone()), tag),
            }
        }
    }
}

/// Reports at the first of the places that is in this module, or else at the call that leads to the first.
fn report<'c>(
    cx: &'c mut Context,
    rule: &'static Rule,
    places: &[(ScopeId, Location, &str)],
    message: String,
) -> &'c mut Diagnostic {
    let own = places
        .iter()
        .find(|(scope, ..)| *scope == ScopeId::ROOT)
        .map(|(_, location, _)| location.clone());
    let call = || {
        cx.tree
            .calls_to(places[0].0)
            .first()
            .map(|(_, call)| call.location())
    };
    let location = own.or_else(call).unwrap_or_else(|| places[0].1.clone());
    let diagnostic = cx.warning(rule, location.clone(), message);
    places
        .iter()
        .filter(|(_, other, _)| *other != location)
        .for_each(|(_, other, note)| _ = diagnostic.see(other.clone(), note));
    diagnostic
}

fn address(cx: &Context, scope: ScopeId, block: Declaration) -> String {
    format!("{}{}", cx.tree.scope(scope).prefix, block.address())
}

fn volume_tags<'a>(cx: &mut Context<'a>, attachment: &Attachment<'a>) -> Option<()> {
    let Attachment {
        instance, volume, ..
    } = attachment;
    let (shared, own) = (
        map_of(cx, instance.scope, instance.resource, "volume_tags")?,
        map_of(cx, volume.scope, volume.resource, "tags")?,
    );
    let provider = ProviderTags::of(cx.values, instance.scope, instance.resource);
    let is_contested = |key: &SmolStr| {
        let differs = match (shared.entries.get(key), own.entries.get(key)) {
            (Some(left), Some(right)) => left.differs_from(right),
            _ if provider.defaults.entries.contains_key(key) => false,
            (Some(_), None) => own.unknown.is_empty(),
            (None, _) => shared.unknown.is_empty(),
        };
        differs
            && provider.ignoring(key).is_none()
            && ignoring_entry(instance.resource, &["volume_tags"], Some(key)).is_none()
    };
    let key = shared
        .entries
        .keys()
        .chain(own.entries.keys())
        .find(|key| !shared.entries.is_empty() && !own.entries.is_empty() && is_contested(key))?;
    let message = format!(
        "`volume_tags` of `{}` also applies to the attached `{}`, so the two will overwrite the tag {} in turn; tag `root_block_device` instead",
        address(cx, instance.scope, instance.resource),
        address(cx, volume.scope, volume.resource),
        quote(key),
    );
    let places = [
        (
            instance.scope,
            instance.resource.attribute("volume_tags")?.name_location(),
            "the instance's `volume_tags`",
        ),
        (
            volume.scope,
            volume.resource.attribute("tags")?.name_location(),
            "the volume's own tags",
        ),
        (
            attachment.scope,
            attachment.block.location(),
            "attached here",
        ),
    ];
    let fix = add_ignore_entry(
        "Ignore changes to `volume_tags`",
        instance.resource,
        "volume_tags",
    )
    .filter(|_| instance.scope == ScopeId::ROOT);
    report(cx, &VOLUME_TAGS_FIGHT, &places, message).fix(fix);
    Some(())
}

fn set_tags<'a>(cx: &Context<'a>, scope: ScopeId, block: Declaration<'a>) -> Vec<SetTag<'a>> {
    let nested = block.blocks("tag").next();
    let each = |name: &str| {
        let expr = nested.map_or(block.expression(name), |tag| tag.node.body.value(name));
        expr.map(|expr| {
            cx.values
                .in_each_instance(cx.values.any_instance(scope), block, expr)
        })
        .unwrap_or_default()
    };
    let Some(subject) = block
        .attribute("resource_id")
        .or(block.attribute("autoscaling_group_name"))
    else {
        return Vec::new();
    };
    let pairs = each("key")
        .into_iter()
        .zip(each("value"))
        .filter_map(|(key, value)| Some((key.to_text().ok()?, value.to_text().ok())));
    let distinct: std::collections::BTreeMap<_, _> = pairs.collect();
    distinct
        .into_iter()
        .map(|(key, value)| SetTag {
            scope,
            block,
            subject,
            key,
            value,
        })
        .collect()
}

/// Text that is equal for two tag resources only if they are sure to tag one object.
fn subject_name(cx: &Context, tag: &SetTag, owner: Option<&Referent>) -> Option<String> {
    let instance = cx.values.any_instance(tag.scope);
    cx.values
        .count(instance, tag.block)
        .filter(|_| tag.scope == ScopeId::ROOT)?;
    let subject = match owner {
        Some(owner) if owner.key.contains('.') || owner.scope != ScopeId::ROOT => return None,
        Some(owner) => format!(
            "{}{}.{}",
            owner.resource.address(),
            owner.key,
            owner.attribute
        ),
        None => cx
            .values
            .evaluate(instance, &tag.subject.node.value)
            .to_text()
            .ok()?
            .to_string(),
    };
    Some(format!("{} {subject}", tag.block.provider()))
}

fn against_twin(cx: &mut Context, tag: &SetTag, first: &SetTag) {
    if tag.value.is_some() && first.value.is_some() && tag.value != first.value {
        let message = format!(
            "`{}` sets the tag {} on the same object to another value, so the two will alternate",
            first.block.address(),
            quote(&tag.key)
        );
        cx.warning(&TAG_RESOURCE_FIGHT, tag.subject.name_location(), message)
            .see(first.subject.name_location(), "the other one");
    }
}

fn against_owner<'a>(cx: &mut Context<'a>, tag: &SetTag<'a>, owner: &Referent<'a>) -> Option<()> {
    let (resource, key) = (owner.resource, tag.key.as_str());
    let configuration = |scope, block: Declaration| {
        cx.tree
            .provider_block(scope, block.provider())
            .map(|(scope, provider)| (scope, provider.id))
    };
    let provider = ProviderTags::of(cx.values, owner.scope, resource);
    // Another account has tags of its own on a shared object.
    let is_same_account = configuration(tag.scope, tag.block)
        == configuration(owner.scope, resource)
        && (tag.scope != owner.scope || tag.block.provider() == resource.provider());
    if !is_same_account
        || provider.is_uncertain
        || provider.ignoring(key).is_some()
        || !may_exist(cx, owner.scope, resource)
    {
        return None;
    }
    let (path, own) = owned_tags(cx, tag, owner)?;
    let known = own
        .as_ref()
        .and_then(|tags| tags.entries.get(key))
        .or(provider.defaults.entries.get(key));
    let agrees = known.is_some_and(|entry| {
        entry
            .value
            .to_text()
            .ok()
            .zip(tag.value.as_ref())
            .is_none_or(|(left, right)| left == *right)
    });
    if agrees || ignoring_entry(resource, path, Some(key)).is_some() {
        return None;
    }
    let effect = if known.is_some() {
        "gives it another value"
    } else {
        "removes it"
    };
    let message = format!(
        "`{}` sets the tag {}, but `{}` {effect} in every apply",
        address(cx, tag.scope, tag.block),
        quote(key),
        address(cx, owner.scope, resource)
    );
    let other_side = known
        .map(|entry| entry.location.clone())
        .or(resource.attribute(path[0]).map(|tags| tags.name_location()))
        .unwrap_or(resource.location());
    let entry = match path {
        _ if owner.scope != ScopeId::ROOT => None,
        ["tags"] => Some(format!("tags[{}]", quote(key))),
        ["tag"] => Some("tag".to_owned()),
        _ => None,
    };
    let is_evident = path == ["tags"]
        && known.is_none()
        && own.as_ref().is_none_or(|tags| tags.unknown.is_empty());
    let ignore = entry.and_then(|entry| {
        add_ignore_entry(
            &format!("Ignore `{entry}` on `{}`", resource.address()),
            resource,
            &entry,
        )
    });
    let hide = cx
        .tree
        .provider_block(owner.scope, resource.provider())
        .filter(|(scope, _)| *scope == ScopeId::ROOT && known.is_none());
    let places = [
        (tag.scope, tag.subject.name_location(), "the tag resource"),
        (
            owner.scope,
            other_side,
            "this owns all of the object's tags",
        ),
    ];
    let fixes = ignore
        .map(|fix| fix.safe_if(is_evident))
        .into_iter()
        .chain(hide.and_then(|(_, block)| add_ignore_tags(block, "keys", key)));
    report(cx, &TAG_RESOURCE_FIGHT, &places, message).fix(fixes);
    Some(())
}

/// The argument by which a resource owns the tags of the tagged object, and its keys if it is set.
fn owned_tags<'a>(
    cx: &Context<'a>,
    tag: &SetTag,
    owner: &Referent<'a>,
) -> Option<(&'static [&'static str], Option<MapOrigins>)> {
    let (resource, scope) = (owner.resource, owner.scope);
    match (
        tag.block.address().ty.as_str(),
        resource.address().ty.as_str(),
        owner.attribute.as_str(),
    ) {
        ("aws_autoscaling_group_tag", "aws_autoscaling_group", "name" | "id") => {
            let text = |block: Located<iac_syntax::Block>, name| {
                block.node.body.value(name).and_then(|expr| {
                    cx.values
                        .evaluate(cx.values.any_instance(scope), expr)
                        .to_text()
                        .ok()
                })
            };
            let repeats = resource.blocks("tag").any(|block| {
                text(block, "key").as_ref() == Some(&tag.key) && text(block, "value") == tag.value
            });
            (!repeats).then_some((&["tag"], None))
        }
        ("aws_ec2_tag", "aws_instance", "root_block_device.volume_id") => {
            let of_root = resource
                .blocks("root_block_device")
                .find_map(|block| Some(block.with(block.node.body.value("tags")?)));
            let of_root = of_root.map(|expr| {
                (
                    &["root_block_device", "tags"][..],
                    cx.values.map_origins(Written { scope, expr }),
                )
            });
            let all =
                map_of(cx, scope, resource, "volume_tags").map(|tags| (&["volume_tags"][..], tags));
            all.into_iter()
                .chain(of_root)
                .find(|(_, tags)| !tags.entries.is_empty())
                .map(|(path, tags)| (path, Some(tags)))
        }
        ("aws_ec2_tag", ty, "id") => {
            iac_schema::Schemas::embedded()
                .provider("hashicorp/aws")?
                .section("resource")?
                .field(ty)?
                .block()?
                .field("tags")?;
            Some((&["tags"], map_of(cx, scope, resource, "tags")))
        }
        _ => None,
    }
}
