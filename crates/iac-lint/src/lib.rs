//! The rules, each with its page, check, fixes and tests. The editor and `--check` both run
//! [`Memory::check`].
//!
//! An error is only for what Terraform itself refuses, and damage in one place never causes one
//! elsewhere. This crate writes no file and knows no output format.

mod add_arguments;
mod check_budget;
mod context;
mod describe;
mod diagnostic;
mod fixture;
mod foreign;
mod memory;
mod page;
mod presence;
mod provider_types;
mod provider_wording;
mod regions;
mod registry;
mod reshape;
mod rule;
mod rules;
mod settle;
mod shapes;
mod side_modules;
mod silencing;
mod skipped;
mod suppression;
mod tags;
#[cfg(test)]
mod testing;
mod units;
mod value_history;
mod vetting;

pub use diagnostic::{Diagnostic, Fix};
pub use fixture::{FixtureFile, split_files};
pub use foreign::merge_foreign;
pub use memory::{Memory, check, check_without_showing_hints, structure_errors};
pub use provider_wording::describe_rules;
pub use registry::{rule, rules};
pub use rule::{Reach, Rule, Severity};
pub use rules::fights::fights_of;
pub use rules::invalid_settings::INVALID_SETTINGS;
pub use rules::unreadable_file::{UNREADABLE_FILE, unreadable};
pub use rules::values::of_plan::plan_errors;
pub use settle::{Obstacle, Settled, Unapplied, fixable_count, settle};
pub use skipped::{Skipped, SkippedKind, module_gap, provider_gap, skipped};
pub use suppression::suppression;
pub use tags::{
    IgnoreTagsList, IgnoredKeys, ProviderTags, add_ignore_entry, add_ignore_tags, is_aws,
    is_tag_map,
};
pub use vetting::check_choices;
