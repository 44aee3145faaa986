//! Tags that one resource can never settle by itself.

use super::tag_fights::{is_aws, map_of};
use crate::{Context, ProviderTags, Rule, add_ignore_entry, ignoring_entry};
use iac_graph::{ScopeId, Written};
use iac_model::{Declaration, Kind, Located};
use iac_syntax::{Expr, quote};
use rustc_hash::FxHashSet;

pub(super) const VOLUME_TAGS_CONFLICT: Rule = Rule {
    code: "volume-tags-conflict",
    summary: "An instance sets both `volume_tags` and a block device's `tags`",
    explanation: "The provider refuses the two together. Keep the tags in `root_block_device` and `ebs_block_device`: those reach no other volume.",
};

pub(super) const TAG_IGNORED_BY_PROVIDER: Rule = Rule {
    code: "tag-ignored-by-provider",
    summary: "A resource sets a tag that its provider's `ignore_tags` hides",
    explanation: "The provider never reads the tag back, so every plan adds it again. Drop the tag, or narrow `ignore_tags`.",
};

pub(super) const UNSTABLE_TAG: Rule = Rule {
    code: "unstable-tag",
    summary: "A tag's value comes from `timestamp()`, `plantimestamp()` or `uuid()`",
    explanation: "Every plan changes it. To keep the value from when the resource was created, ignore the key: `ignore_changes = [tags[\"CreatedAt\"]]`.",
};

pub(super) fn check(cx: &mut Context) {
    let module = cx.module;
    let hides_tags = module
        .of_kind(Kind::Provider)
        .any(|provider| provider.has("ignore_tags"));
    let unstable_locals: FxHashSet<&str> = (module.of_kind(Kind::Local))
        .filter(|local| {
            local
                .value()
                .is_some_and(|value| mentions_clock(&value.file.text()[value.node.span]))
        })
        .map(Declaration::name)
        .collect();
    for resource in module.of_kind(Kind::Resource) {
        if resource.address().ty == "aws_instance" && is_aws(resource) {
            device_tags(cx, resource);
        }
        let Some(tags) = resource.attribute("tags") else {
            continue;
        };
        if hides_tags && is_aws(resource) {
            hidden_keys(cx, resource);
        }
        if !unstable_locals.is_empty() || mentions_clock(&tags.file.text()[tags.node.value.span]) {
            unstable_keys(cx, resource, tags.value(), &unstable_locals, &mut 0);
        }
    }
}

/// A quick look at the text, before the tree.
fn mentions_clock(text: &str) -> bool {
    text.contains("timestamp(") || text.contains("uuid(")
}

fn device_tags(cx: &mut Context, instance: Declaration) {
    let Some(shared) = instance.attribute("volume_tags") else {
        return;
    };
    let is_filled = |cx: &Context, expr| {
        !cx.values
            .map_origins(Written {
                scope: ScopeId::ROOT,
                expr,
            })
            .entries
            .is_empty()
    };
    for device in instance
        .blocks("root_block_device")
        .chain(instance.blocks("ebs_block_device"))
    {
        let Some(own) = device
            .node
            .body
            .attribute("tags")
            .map(|tags| device.with(tags))
        else {
            continue;
        };
        if is_filled(cx, shared.value()) && is_filled(cx, own.value()) {
            let is_known = |tags: Located<Expr>| {
                !cx.values
                    .evaluate(iac_graph::InstanceId::ROOT, tags.node)
                    .has_unknown()
            };
            // The provider passes over unknown values, and an instance that is never made.
            let severity =
                crate::Severity::error_if(is_known(shared.value()) && is_known(own.value()));
            let message = format!(
                "The provider refuses `tags` in `{}` together with `volume_tags`",
                device.node.kind.text
            );
            cx.report(
                &VOLUME_TAGS_CONFLICT,
                severity,
                own.name_location(),
                message,
            )
            .see(shared.name_location(), "`volume_tags` is set here");
        }
    }
}

fn hidden_keys(cx: &mut Context, resource: Declaration) {
    let provider = ProviderTags::of(cx.values, ScopeId::ROOT, resource);
    for (key, entry) in map_of(cx, ScopeId::ROOT, resource, "tags")
        .into_iter()
        .flat_map(|tags| tags.entries)
    {
        if let Some(list) = provider.ignoring(&key).filter(|_| {
            entry.scope == ScopeId::ROOT
                && ignoring_entry(resource, &["tags"], Some(&key)).is_none()
        }) {
            let message = format!(
                "The provider's `ignore_tags` hides the tag {}, so every plan will add it again",
                quote(&key)
            );
            cx.warning(&TAG_IGNORED_BY_PROVIDER, entry.location, message)
                .see(list.clone(), "hidden by this");
        }
    }
}

fn unstable_keys<'a>(
    cx: &mut Context<'a>,
    resource: Declaration<'a>,
    tags: Located<'a, Expr>,
    unstable_locals: &FxHashSet<&str>,
    followed: &mut u32,
) {
    *followed += 1;
    let local = |expr: &Expr| match expr.as_path()? {
        (root, [name]) if root.text == "local" => resource.module.named(Kind::Local, name.name()?),
        _ => None,
    };
    let expr = tags.node.unwrapped();
    let parts = expr
        .as_call()
        .filter(|call| call.name.text == "merge")
        .map(|call| call.arguments.iter().map(|argument| tags.with(argument)));
    for part in parts
        .into_iter()
        .flatten()
        .chain(local(expr).and_then(Declaration::value))
    {
        if *followed < 50 {
            unstable_keys(cx, resource, part, unstable_locals, followed);
        }
    }
    for (key, value) in expr.as_object().into_iter().flatten() {
        let is_unstable = is_from_clock(value) || {
            let mut reads_clock = false;
            value.walk(&mut |inner| {
                reads_clock |= local(inner)
                    .filter(|local| unstable_locals.contains(local.name()))
                    .and_then(Declaration::value)
                    .is_some_and(|value| is_from_clock(value.node));
            });
            reads_clock
        };
        let Some(name) = key.as_str().filter(|name| {
            is_unstable && ignoring_entry(resource, &["tags"], Some(name)).is_none()
        }) else {
            continue;
        };
        let is_final = map_of(cx, ScopeId::ROOT, resource, "tags").is_some_and(|all| {
            all.entries
                .get(name)
                .is_some_and(|entry| entry.location == tags.file.at(key.span))
        });
        if is_final
            && ProviderTags::of(cx.values, ScopeId::ROOT, resource)
                .ignoring(name)
                .is_none()
        {
            let fix = add_ignore_entry(
                "Keep the first value, by ignoring changes to this tag",
                resource,
                &format!("tags[{}]", quote(name)),
            );
            let message = format!(
                "The tag {} gets a new value in every plan, so `{}` never settles",
                quote(name),
                resource.address()
            );
            cx.warning(&UNSTABLE_TAG, tags.file.at(key.span), message)
                .fix(fix);
        }
    }
}

fn is_from_clock(value: &Expr) -> bool {
    let mut found = false;
    value.walk(&mut |inner| {
        found |= inner
            .as_call()
            .is_some_and(|call| matches!(&*call.name.text, "timestamp" | "plantimestamp" | "uuid"))
    });
    found
}
