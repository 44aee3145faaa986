//! Reading half-written code at the cursor, and what the schemas allow there.

use iac_model::{Declaration, Enclosing, Module, Section, Site, Slot, Source, SourceFile};
use iac_schema::{Block, Field};
use iac_sema::{ScopeId, Unit};
use iac_syntax::Expr;

/// Typed at the cursor in a copy of the file, so that half-written code has a name there.
pub(crate) const PLACEHOLDER: &str = "iaclscursor";

/// A copy of the file with the [`PLACEHOLDER`] at `offset`.
pub(crate) fn with_placeholder(file: &SourceFile, offset: u32) -> SourceFile {
    with_text(file, offset, PLACEHOLDER)
}

/// A copy of the file with `typed` at `offset`.
pub(crate) fn with_text(file: &SourceFile, offset: u32, typed: &str) -> SourceFile {
    let (before, after) = file.text().split_at(offset as usize);
    let text = [before, typed, after].concat();

    let source = Source::new(file.path().to_owned(), text.into());
    SourceFile::parse(source, file.kind, Some(file))
}

/// The declaration of `module` that a site is in.
pub(crate) fn owner<'m>(site: &Site, module: &'m Module) -> Option<Declaration<'m>> {
    module.get(&site.definition()?.address)
}

/// The expression in a slot of the block that a site is in, or else of a block that it overrides.
pub(crate) fn owners_expression<'a>(
    site: &Site<'a>,
    module: &'a Module,
    slot: Slot,
) -> Option<&'a Expr> {
    match site.definition()?.get(slot) {
        Some(attribute) => Some(&attribute.value),
        None => owner(site, module)?.expression(slot),
    }
}

/// What a body may hold, by the language's schema and by a provider's.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shapes<'s> {
    pub(crate) language: Option<Block<'s>>,
    pub(crate) provider: Option<Block<'s>>,
    /// The same in the embedded schema, which has the provider's rules.
    pub(crate) facts: Option<Block<'s>>,
}

impl<'s> Shapes<'s> {
    /// The shapes of the body around a site, in one module of a unit.
    pub(crate) fn at(site: &Site, unit: &'s Unit, scope: ScopeId) -> Self {
        let owner = || owner(site, unit.tree().module(scope)?);
        let schemas = unit.schemas(scope);
        let facts = || {
            let (block, trust) = schemas.embedded_block(owner()?, iac_sema::Witness::Primary)?;
            (trust > iac_sema::Trust::OtherVersion).then_some(block)
        };

        Self {
            language: Self::of_language(site).language,
            provider: providers_shape(site, || Some(schemas.block(owner()?)?.0)),
            facts: providers_shape(site, facts),
        }
    }

    /// The same, by the language alone.
    pub(crate) fn of_language(site: &Site) -> Self {
        let file = site.file;
        let mut language = if file.kind.is_foreign() {
            iac_terragrunt::schema_of(file)
        } else {
            file.kind.schema()
        };

        for Enclosing { block, .. } in site.enclosing() {
            language = nested(language, &block.kind.text);
        }
        Self {
            language,
            provider: None,
            facts: None,
        }
    }

    /// The provider's field of this name, or else the language's.
    pub(crate) fn field(self, name: &str) -> Option<Field<'s>> {
        self.providers_field(name)
            .or_else(|| self.language?.field(name))
    }

    /// The provider's field of this name.
    pub(crate) fn providers_field(self, name: &str) -> Option<Field<'s>> {
        self.provider?.field(name)
    }
}

/// The part of a provider's schema that describes the body around a site.
fn providers_shape<'s>(site: &Site, of_owner: impl Fn() -> Option<Block<'s>>) -> Option<Block<'s>> {
    let mut shape = None;
    let mut generated = None;

    for &Enclosing { block, section } in site.enclosing() {
        shape = match section {
            Section::Resource
            | Section::Data
            | Section::Ephemeral
            | Section::Provider
            | Section::ActionConfig => of_owner(),
            Section::ProviderBlock => nested(shape, &block.kind.text),
            Section::ProviderEscape => shape,
            Section::Dynamic => {
                generated = nested(shape, block.label(0).unwrap_or_default());
                None
            }
            Section::Content => generated.take(),
            _ => None,
        };
    }
    shape
}

/// Whether the provider marks a field sensitive, or any part of it.
pub(crate) fn holds_secrets(field: Field) -> bool {
    // A block is not searched, since it can be huge, and one that is set like an argument is wrong.
    field.is_sensitive()
        || field.is_block()
        || field
            .block()
            .is_some_and(|inner| inner.fields().any(holds_secrets))
}

fn nested<'s>(shape: Option<Block<'s>>, name: &str) -> Option<Block<'s>> {
    shape?.field(name)?.block()
}
