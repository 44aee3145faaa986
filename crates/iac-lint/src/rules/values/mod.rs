//! The rules that evaluate: what `validate` or a plan would refuse in the values of a unit.
//!
//! The unit is evaluated with its inputs unknown, and then with each set of values that it is
//! likely to be planned with. `verdict` finds out what a refusal rests on, `placement` where it is
//! shown, and each rule's file words it.

mod case;
mod dropped_key;
mod duplicate_key;
mod ephemeral_value;
mod failed_condition;
mod invalid_count;
mod invalid_for_each;
mod invalid_function_argument;
mod invalid_index;
mod invalid_template;
mod missing_file;
mod never_equal;
mod null_value;
pub(crate) mod of_plan;
mod placement;
mod provider_rules;
mod runs;
mod sensitive_value;
#[cfg(test)]
mod tests;
mod type_mismatch;
mod unknown_attribute;
mod unknown_until_apply;
mod verdict;
mod wording;
mod written_files;

pub(super) use dropped_key::finding as dropped_key_finding;

pub(super) use type_mismatch::{misfit_finding, role as role_of_fault};

use crate::registry::{Check, register};

register!(check: Check::Unit(runs::check));
