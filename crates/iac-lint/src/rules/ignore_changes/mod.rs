//! The `ignore-changes-*` rules. What Terraform does with each kind of entry, and which fixes may
//! be applied unasked, is recorded in `fixtures/ignore-changes/README.md`.
//!
//! One analysis serves all but `misplaced`: `list` takes a list apart, `entry` reads each entry,
//! and `path` and `map_key` follow it along the schema. They decide which mistake was made, and
//! the file of its code words it and names the remedy.

// The analysis.
mod entry;
mod fixes;
mod key_index;
mod list;
mod map_key;
mod notation;
mod path;
mod resource;
#[cfg(test)]
mod testing;
mod verdict;

// The codes.
mod computed;
mod count_key;
mod dotted_key;
mod index;
mod key_case;
mod list_form;
mod misplaced;
mod pattern;
mod quoted;
mod read_only;
mod tags_all;
mod unknown_name;
