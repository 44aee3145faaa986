//! Which managed volumes are attached to which managed instances.

use super::resources::{Resource, aws_resources};
use crate::context::Context;
use iac_model::Kind;
use iac_sema::{Referent, ScopeId};

/// An `aws_volume_attachment` with both of its ends.
pub(super) struct Attachment<'a> {
    pub(super) resource: Resource<'a>,
    pub(super) instance: Resource<'a>,
    pub(super) volume: Resource<'a>,
    /// The outermost scope on the way to either end.
    pub(super) common_scope: ScopeId,
}

/// Those of the whole module tree.
pub(super) fn attachments<'a>(cx: &Context<'a>) -> Vec<Attachment<'a>> {
    let mut found = Vec::new();
    for resource in aws_resources(cx, &["aws_volume_attachment"]) {
        if let Some(instance) = end(cx, resource, "instance_id", "aws_instance")
            && let Some(volume) = end(cx, resource, "volume_id", "aws_ebs_volume")
        {
            found.push(Attachment {
                resource,
                instance: Resource::of(&instance),
                volume: Resource::of(&volume),
                common_scope: instance.common_scope.min(volume.common_scope),
            });
        }
    }
    found
}

/// The managed resource of type `ty` whose `id` the argument holds.
fn end<'a>(
    cx: &Context<'a>,
    attachment: Resource<'a>,
    argument: &str,
    ty: &str,
) -> Option<Referent<'a>> {
    let found = attachment.referent(cx, attachment.block.argument(argument)?)?;
    let address = found.resource.address();
    if address.kind != Kind::Resource || address.ty != ty || found.attribute != "id" {
        return None;
    }
    Some(found)
}
