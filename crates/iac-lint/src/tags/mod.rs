//! What is known about a resource's tags: what ignores them, and what its provider adds or hides.

mod ignore_changes;
mod provider;
#[cfg(test)]
mod tests;

pub use ignore_changes::{IgnoredKeys, add_ignore_entry};
pub use provider::{IgnoreTagsList, ProviderTags, add_ignore_tags, is_aws};

pub(crate) use provider::AWS;

/// Whether an argument of this name is a map of tags with any provider.
pub fn is_tag_map(name: &str) -> bool {
    matches!(name, "tags" | "tags_all" | "labels" | "annotations")
        || name.ends_with("_tags")
        || name.ends_with("_labels")
}
