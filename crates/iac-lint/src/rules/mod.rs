//! The rules. Each file registers its own, so a new rule needs only its `mod` line here.

mod carriage_return;
mod dependency_cycle;
mod duplicate_declaration;
mod ignore_changes;
mod invalid_block;
mod invalid_call;
mod invalid_reference;
pub(crate) mod invalid_settings;
mod invalid_suppression;
mod invalid_variable;
mod legacy_interpolation;
mod legacy_provider_version;
mod legacy_quotes;
mod missing_module_input;
mod module_not_found;
mod not_analysed;
mod override_without_base;
mod provider_schema;
mod syntax_error;
mod tag_conflicts;
mod undeclared_reference;
mod undeclared_variable;
mod unknown_module_input;
mod unknown_module_output;
pub(crate) mod unreadable_file;
mod unused_declaration;
mod values;
