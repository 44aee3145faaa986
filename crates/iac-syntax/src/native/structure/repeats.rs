//! Finding arguments that one body sets twice.

use crate::error::SyntaxError;
use crate::tree::{Attribute, Item};
use rustc_hash::FxHashSet;

/// Up to this many items, as in most bodies, comparing names beats hashing them.
const MAX_COMPARED_ITEMS: usize = 32;

/// Reports every argument that has the name of an earlier one.
pub(super) fn report_repeats(items: &[Item], errors: &mut Vec<SyntaxError>) {
    let mut seen = FxHashSet::default();
    for (index, item) in items.iter().enumerate() {
        let Item::Attribute(Attribute { name, .. }) = item else {
            continue;
        };

        let is_repeat = if items.len() <= MAX_COMPARED_ITEMS {
            let mut earlier = items[..index].iter().filter_map(Item::as_attribute);
            earlier.any(|other| {
                other.name.text.len() == name.text.len() && other.name.text == name.text
            })
        } else {
            !seen.insert(name.text.as_str())
        };
        if is_repeat {
            errors.push(SyntaxError::repeated_argument(name.span, &name.text));
        }
    }
}
