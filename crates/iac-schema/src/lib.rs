//! What the language and the providers allow.
//!
//! Schemas are read in place from one compact encoding, so nothing is decoded until it is looked up.
//! Choosing a schema for a module is left to the workspace.

mod encode;
mod functions;
mod view;

pub use functions::{Function, Parameter, function, functions};
use std::borrow::Cow;
use std::sync::LazyLock;
pub use view::{Block, Field, Type};

/// The schemas of some providers.
pub struct Schemas(Cow<'static, [u8]>);

/// One provider's schema.
#[derive(Clone, Copy)]
pub struct Provider<'a>(Field<'a>);

static EMBEDDED: Schemas = Schemas(Cow::Borrowed(include_bytes!("../data/providers.bin")));

static LANGUAGE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    encode::language(include_str!("../data/language.json"))
        .expect("language.json is checked by this crate's tests")
});

impl Schemas {
    pub fn embedded() -> &'static Schemas {
        &EMBEDDED
    }

    /// Reads the output of `providers schema -json`, descriptions included.
    pub fn from_json(json: &str) -> serde_json::Result<Self> {
        Ok(Self(encode::providers(json, None)?.into()))
    }

    /// The bytes to embed for that output: with each provider's version, and without any prose.
    pub fn encode_for_embedding(
        json: &str,
        version_of: &dyn Fn(&str) -> String,
    ) -> serde_json::Result<Vec<u8>> {
        encode::providers(json, Some(version_of))
    }

    /// `source` is as [`short_source`] gives it.
    pub fn provider(&self, source: &str) -> Option<Provider<'_>> {
        Block::root(&self.0).field(source).map(Provider)
    }

    pub fn providers(&self) -> impl Iterator<Item = Provider<'_>> {
        Block::root(&self.0).fields().map(Provider)
    }
}

impl<'a> Provider<'a> {
    pub fn source(self) -> &'a str {
        self.0.name()
    }

    /// Empty unless the schema is embedded.
    pub fn version(self) -> &'a str {
        self.0.description()
    }

    /// For `provider`, the provider's own arguments. For `resource`, `data`, `ephemeral` or `action`, a field per type.
    pub fn section(self, keyword: &str) -> Option<Block<'a>> {
        self.0.block()?.field(keyword)?.block()
    }
}

/// The body of a `.tf` file, as either engine accepts it.
pub fn configuration_file() -> Block<'static> {
    language_file("configuration")
}

/// What the language itself allows in a top-level block of a `.tf` file.
pub fn language_block(keyword: &str) -> Option<Block<'static>> {
    configuration_file().field(keyword)?.block()
}

/// The body of a `.tftest.hcl` file.
pub fn test_file() -> Block<'static> {
    language_file("test")
}

fn language_file(name: &str) -> Block<'static> {
    Block::root(&LANGUAGE)
        .field(name)
        .and_then(Field::block)
        .expect("language.json describes both kinds of file")
}

/// A provider's source address in lower case, without a public registry's host: `hashicorp/aws`.
pub fn short_source(source: &str) -> String {
    let source = source.to_lowercase();
    match source.split('/').collect::<Vec<_>>()[..] {
        [name] => format!("hashicorp/{name}"),
        [
            "registry.terraform.io" | "registry.opentofu.org" | "terraform.io",
            namespace,
            name,
        ] => {
            format!("{namespace}/{name}")
        }
        _ => source,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn embedded_schemas_hold_nesting_and_flags_but_no_prose() {
        let aws = Schemas::embedded().provider("hashicorp/aws").unwrap();
        let instance = aws
            .section("resource")
            .unwrap()
            .field("aws_instance")
            .unwrap()
            .block()
            .unwrap();
        let root_device = instance.field("root_block_device").unwrap();
        assert!(root_device.is_block() && matches!(root_device.ty(), Type::List(_)));
        assert_eq!(root_device.max_items(), Some(1));
        assert_eq!(
            instance.field("tags").unwrap().ty().to_string(),
            "map(string)"
        );
        assert!(instance.field("arn").unwrap().is_read_only());
        assert!(
            instance
                .fields()
                .all(|field| field.description().is_empty())
        );
    }

    #[test]
    fn a_schema_file_keeps_descriptions_and_nested_types() {
        let json = r#"{"provider_schemas": {"registry.terraform.io/Acme/box": {"resource_schemas": {"box_a": {"block": {
            "attributes": {"rules": {"description": "Who may.", "required": true,
                "nested_type": {"nesting_mode": "set", "attributes": {"port": {"type": "number", "optional": true}}}}}}}}}}}"#;
        let schemas = Schemas::from_json(json).unwrap();
        let resource = schemas
            .provider("acme/box")
            .unwrap()
            .section("resource")
            .unwrap()
            .field("box_a")
            .unwrap();
        let rules = resource.block().unwrap().field("rules").unwrap();
        assert_eq!(
            (rules.description(), rules.ty().to_string().as_str()),
            ("Who may.", "set(object)")
        );
        assert!(rules.block().unwrap().field("port").is_some());
    }

    #[test]
    fn the_language_describes_blocks_and_functions() {
        assert_eq!(
            configuration_file()
                .field("resource")
                .unwrap()
                .block()
                .unwrap()
                .labels()
                .count(),
            2
        );
        assert!(test_file().field("run").is_some());
        assert!(functions().is_sorted_by_key(|function| &function.name));
        assert_eq!(function("core::upper").unwrap().parameters.len(), 1);
    }
}
