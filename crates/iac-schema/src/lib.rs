//! What the language and the providers allow, in the one [`iac_value::Type`].
//!
//! Schemas are read in place from one compact encoding, so nothing is decoded until it is looked
//! up. Which schema describes a module is for its unit to say.

mod draft;
mod encode;
mod format;
mod json;
mod language;
mod providers;
mod release;
mod rules;
mod source;
mod view;

pub use draft::{Change, DraftBlock, DraftField, DraftType};
pub use encode::{History, Sample};
pub use json::read_providers;
pub use language::{configuration_file, language_block, language_file, provisioners, test_file};
pub use providers::{Provider, Schemas};
pub use release::Release;
pub use rules::{Bounds, Rules, TextFormat, ValueRule};
pub use source::short_source;
pub use view::{Block, Field, Nesting};
