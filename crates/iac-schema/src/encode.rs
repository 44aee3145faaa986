//! Schema JSON to the encoding that `view` reads. Equal strings, types and blocks are stored once.

use crate::short_source;
use crate::view::{flag, tag};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Deserialize)]
struct SchemaFile {
    provider_schemas: BTreeMap<String, ProviderJson>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProviderJson {
    provider: NestedBlock,
    resource_schemas: BTreeMap<String, NestedBlock>,
    data_source_schemas: BTreeMap<String, NestedBlock>,
    ephemeral_resource_schemas: BTreeMap<String, NestedBlock>,
    action_schemas: BTreeMap<String, NestedBlock>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct NestedBlock {
    block: BlockJson,
    nesting_mode: String,
    min_items: u32,
    max_items: u32,
    labels: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct BlockJson {
    attributes: BTreeMap<String, AttributeJson>,
    block_types: BTreeMap<String, NestedBlock>,
    /// Set only on an attribute's `nested_type`.
    nesting_mode: String,
    description: String,
    deprecated: bool,
    open: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AttributeJson {
    r#type: Value,
    nested_type: Option<Box<BlockJson>>,
    description: String,
    required: bool,
    optional: bool,
    computed: bool,
    sensitive: bool,
    deprecated: bool,
}

/// Flags, type and description, by name.
type Fields<'a> = BTreeMap<&'a str, [u32; 3]>;

struct Encoder {
    bytes: Vec<u8>,
    stored: FxHashMap<Vec<u8>, u32>,
    keeps_prose: bool,
}

pub(crate) fn providers(
    json: &str,
    version_of: Option<&dyn Fn(&str) -> String>,
) -> serde_json::Result<Vec<u8>> {
    let file: SchemaFile = serde_json::from_str(json)?;
    let sources: Vec<String> = file
        .provider_schemas
        .keys()
        .map(|source| short_source(source))
        .collect();
    let mut encoder = Encoder::new(version_of.is_none());
    let mut providers = Fields::new();
    for (source, (address, provider)) in sources.iter().zip(&file.provider_schemas) {
        let mut sections = Fields::from([("provider", encoder.nested_block(&provider.provider))]);
        for (keyword, types) in [
            ("resource", &provider.resource_schemas),
            ("data", &provider.data_source_schemas),
            ("ephemeral", &provider.ephemeral_resource_schemas),
            ("action", &provider.action_schemas),
        ] {
            let types = types
                .iter()
                .map(|(name, schema)| (name.as_str(), encoder.nested_block(schema)))
                .collect();
            sections.insert(
                keyword,
                [0, encoder.plain_object(&types), encoder.string("")],
            );
        }
        let version = version_of
            .map(|version_of| version_of(address))
            .unwrap_or_default();
        providers.insert(
            source,
            [0, encoder.plain_object(&sections), encoder.string(&version)],
        );
    }
    Ok(encoder.finish(&providers))
}

pub(crate) fn language(json: &str) -> serde_json::Result<Vec<u8>> {
    let files: BTreeMap<String, BlockJson> = serde_json::from_str(json)?;
    let mut encoder = Encoder::new(true);
    let files = files
        .iter()
        .map(|(name, body)| {
            (
                name.as_str(),
                [0, encoder.block(body, ""), encoder.string("")],
            )
        })
        .collect();
    Ok(encoder.finish(&files))
}

fn flags(pairs: &[(bool, u32)]) -> u32 {
    pairs
        .iter()
        .filter(|(is_set, _)| *is_set)
        .map(|(_, flag)| flag)
        .sum()
}

impl Encoder {
    fn new(keeps_prose: bool) -> Self {
        Self {
            bytes: vec![0; 4],
            stored: FxHashMap::default(),
            keeps_prose,
        }
    }

    fn finish(mut self, root: &Fields) -> Vec<u8> {
        let root = self.plain_object(root) >> 3;
        self.bytes[..4].copy_from_slice(&root.to_le_bytes());
        self.bytes
    }

    fn store(&mut self, record: Vec<u8>) -> u32 {
        *self.stored.entry(record).or_insert_with_key(|record| {
            self.bytes.extend(record);
            (self.bytes.len() - record.len()) as u32
        })
    }

    fn string(&mut self, text: &str) -> u32 {
        self.store([&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat())
    }

    fn prose(&mut self, text: &str) -> u32 {
        self.string(if self.keeps_prose { text } else { "" })
    }

    fn object(&mut self, fields: &Fields, is_open: bool, labels: &str, description: &str) -> u32 {
        let mut words = vec![
            fields.len() as u32,
            is_open.into(),
            self.string(labels),
            self.prose(description),
        ];
        for (name, rest) in fields {
            words.push(self.string(name));
            words.extend(rest);
        }
        self.store(words.into_iter().flat_map(u32::to_le_bytes).collect()) << 3 | tag::OBJECT
    }

    fn plain_object(&mut self, fields: &Fields) -> u32 {
        self.object(fields, false, "", "")
    }

    fn collection(&mut self, kind: &str, element: u32) -> u32 {
        let tag = match kind {
            "list" => tag::LIST,
            "set" => tag::SET,
            "map" => tag::MAP,
            _ => return element,
        };
        self.store(element.to_le_bytes().into()) << 3 | tag
    }

    fn block(&mut self, block: &BlockJson, labels: &str) -> u32 {
        let mut fields: Fields = block
            .attributes
            .iter()
            .map(|(name, json)| (name.as_str(), self.attribute(json)))
            .collect();
        fields.extend(
            block
                .block_types
                .iter()
                .map(|(name, json)| (name.as_str(), self.nested_block(json))),
        );
        self.object(&fields, block.open, labels, &block.description)
    }

    fn nested_block(&mut self, nested: &NestedBlock) -> [u32; 3] {
        let flags = flags(&[
            (nested.min_items > 0, flag::REQUIRED),
            (nested.block.deprecated, flag::DEPRECATED),
        ]);
        let object = self.block(&nested.block, &nested.labels.join(" "));
        let flags = flag::BLOCK | flags | nested.max_items.min(0xffff) << 16;
        [
            flags,
            self.collection(&nested.nesting_mode, object),
            self.prose(&nested.block.description),
        ]
    }

    fn attribute(&mut self, attribute: &AttributeJson) -> [u32; 3] {
        let flags = flags(&[
            (attribute.required, flag::REQUIRED),
            (attribute.optional, flag::OPTIONAL),
            (attribute.computed, flag::COMPUTED),
            (attribute.sensitive, flag::SENSITIVE),
            (attribute.deprecated, flag::DEPRECATED),
        ]);
        let ty = match &attribute.nested_type {
            Some(nested) => {
                let object = self.block(nested, "");
                self.collection(&nested.nesting_mode, object)
            }
            None => self.ty(&attribute.r#type),
        };
        [flags, ty, self.prose(&attribute.description)]
    }

    fn ty(&mut self, json: &Value) -> u32 {
        match (json.as_str().or(json[0].as_str()), &json[1]) {
            (Some("string"), _) => tag::STRING,
            (Some("number"), _) => tag::NUMBER,
            (Some("bool"), _) => tag::BOOL,
            (Some("object"), Value::Object(members)) => {
                let fields = members.iter().map(|(name, ty)| {
                    (
                        name.as_str(),
                        [flag::OPTIONAL, self.ty(ty), self.string("")],
                    )
                });
                let fields = fields.collect();
                self.plain_object(&fields)
            }
            (Some(kind @ ("list" | "set" | "map")), element) => {
                let element = self.ty(element);
                self.collection(kind, element)
            }
            _ => tag::ANY,
        }
    }
}
