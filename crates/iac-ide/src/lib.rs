//! Editor features, one to a file. They speak in byte offsets and plain structs; only the binary
//! knows LSP.

pub mod actions;
pub mod alternatives;
pub mod call_hierarchy;
pub mod completion;
pub mod context;
mod cursor;
mod document;
pub mod entry_files;
pub mod folding;
pub mod formatting;
pub mod hover;
pub mod inlay_hints;
mod line_diff;
pub mod links;
pub mod markup;
mod matching;
mod members;
pub mod navigation;
mod occurrences;
pub mod preview;
pub mod rename;
pub mod selection;
pub mod semantic_tokens;
pub mod signature;
pub mod symbols;
pub mod targeting;
mod terragrunt;
#[cfg(test)]
mod testing;

pub use document::Document;
