//! Tags that never settle, or that the AWS provider refuses or mishandles.

mod attachments;
mod provider_bug;
mod resources;
mod sides;
mod tag_ignored_by_provider;
mod tag_resource_fight;
mod unstable_tag;
mod volume_tags_conflict;
mod volume_tags_fight;
