//! Providers' schemas: those that are embedded, and those that the user brings.

use crate::encode::{self, Purpose};
use crate::view::{Block, Encoded, Field};

/// The schemas of some providers.
pub struct Schemas(Encoded);

/// One provider's schema.
#[derive(Clone, Copy)]
pub struct Provider<'a>(Field<'a>);

static EMBEDDED: Schemas = Schemas(Encoded::Static(include_bytes!("../data/providers.bin")));

impl Schemas {
    /// The schemas that ship with the program.
    pub fn embedded() -> &'static Schemas {
        &EMBEDDED
    }

    /// Reads the output of `providers schema -json`, descriptions included.
    pub fn from_json(json: &str) -> serde_json::Result<Self> {
        let bytes = encode::providers(json, Purpose::Use)?;
        Ok(Self(Encoded::Shared(bytes.into())))
    }

    /// The bytes to embed for that output: with each provider's version, and without any prose.
    pub fn encode_for_embedding(
        json: &str,
        version_of: &dyn Fn(&str) -> String,
    ) -> serde_json::Result<Vec<u8>> {
        encode::providers(json, Purpose::Embed { version_of })
    }

    /// The provider with this source, spelt as [`crate::short_source`] gives it.
    pub fn provider(&self, source: &str) -> Option<Provider<'_>> {
        self.0.root().field(source).map(Provider)
    }

    /// Every provider, in order of source.
    pub fn providers(&self) -> impl Iterator<Item = Provider<'_>> {
        self.0.root().fields().map(Provider)
    }
}

impl<'a> Provider<'a> {
    /// Such as `hashicorp/aws`.
    pub fn source(self) -> &'a str {
        self.0.name()
    }

    /// Empty unless the schema is embedded.
    pub fn version(self) -> &'a str {
        self.0.description()
    }

    /// For `provider`, the provider's own arguments. For `resource`, `data`, `ephemeral` or
    /// `action`, a field for each type.
    pub fn section(self, keyword: &str) -> Option<Block<'a>> {
        self.0.block()?.field(keyword)?.block()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::Nesting;
    use iac_value::Type;

    fn aws_resource(name: &str) -> Block<'static> {
        let aws = Schemas::embedded().provider("hashicorp/aws").unwrap();
        aws.section("resource")
            .unwrap()
            .field(name)
            .unwrap()
            .block()
            .unwrap()
    }

    #[test]
    fn embedded_schemas_hold_nesting_and_flags_but_no_prose() {
        let instance = aws_resource("aws_instance");
        let root_device = instance.field("root_block_device").unwrap();

        assert!(root_device.is_block());
        assert_eq!(root_device.nesting(), Nesting::List);
        assert_eq!(root_device.max_items(), Some(1));
        assert_eq!(
            instance.field("tags").unwrap().ty(),
            Type::map(Type::String)
        );
        assert!(instance.field("arn").unwrap().is_read_only());
        assert!(
            instance
                .fields()
                .all(|field| field.description().is_empty())
        );
    }

    #[test]
    fn a_huge_type_is_compared_and_read_without_expanding_it() {
        let acl = aws_resource("aws_wafv2_web_acl");

        assert!(acl.ty() == acl.ty());
        assert_eq!(
            acl.ty().members().unwrap()["rule"].ty.to_string(),
            "set(object)"
        );
    }

    #[test]
    fn a_schema_file_keeps_descriptions_and_nested_types() {
        let json = r#"{"provider_schemas": {"registry.terraform.io/Acme/box": {
            "resource_schemas": {"box_a": {"block": {"attributes": {"rules": {
                "description": "Who may.", "required": true,
                "nested_type": {"nesting_mode": "set",
                    "attributes": {"port": {"type": "number", "optional": true}}}}}}}}}}}"#;
        let schemas = Schemas::from_json(json).unwrap();

        let types = schemas
            .provider("acme/box")
            .unwrap()
            .section("resource")
            .unwrap();
        let rules = types
            .field("box_a")
            .unwrap()
            .block()
            .unwrap()
            .field("rules")
            .unwrap();

        assert_eq!(rules.description(), "Who may.");
        assert_eq!(rules.ty().to_string(), "set(object)");
        assert!(rules.block().unwrap().field("port").is_some());
    }
}
