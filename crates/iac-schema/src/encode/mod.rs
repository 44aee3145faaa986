//! Schema JSON to the encoding. Equal strings, types and blocks are stored once.

mod json;

use crate::format::{MAX_ITEMS_SHIFT, TAG_BITS, flag, tag};
use crate::source::short_source;
use json::{AttributeJson, BlockJson, NestedBlock, ProviderJson, SchemaFile};
use rustc_hash::FxHashMap;
use serde_json::Value;
use std::collections::BTreeMap;

/// What the encoded schemas are for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// For this run, with descriptions.
    Use,
    /// To ship: without descriptions, but with each provider's version.
    Embed {
        version_of: &'a dyn Fn(&str) -> String,
    },
}

struct FieldWords {
    flags: u32,
    ty: u32,
    description: u32,
}

type Fields<'a> = BTreeMap<&'a str, FieldWords>;

/// What a block has besides its fields.
#[derive(Default)]
struct BlockHead<'a> {
    is_open: bool,
    labels: &'a str,
    description: &'a str,
}

struct Encoder<'a> {
    bytes: Vec<u8>,
    /// The offset of each record so far.
    stored: FxHashMap<Vec<u8>, u32>,
    purpose: Purpose<'a>,
}

pub(crate) fn providers(json: &str, purpose: Purpose) -> serde_json::Result<Vec<u8>> {
    let file: SchemaFile = serde_json::from_str(json)?;
    let sources: Vec<String> = file
        .provider_schemas
        .keys()
        .map(|address| short_source(address))
        .collect();

    let mut encoder = Encoder::new(purpose);
    let mut providers = Fields::new();
    for (source, (address, provider)) in sources.iter().zip(&file.provider_schemas) {
        let version = match purpose {
            Purpose::Use => String::new(),
            Purpose::Embed { version_of } => version_of(address),
        };
        let sections = encoder.provider(provider);
        providers.insert(source, encoder.plain_field(sections, &version));
    }

    Ok(encoder.finish(&providers))
}

pub(crate) fn language(json: &str) -> serde_json::Result<Vec<u8>> {
    let bodies: BTreeMap<String, BlockJson> = serde_json::from_str(json)?;

    let mut encoder = Encoder::new(Purpose::Use);
    let mut files = Fields::new();
    for (name, body) in &bodies {
        let block = encoder.block(body, "");
        files.insert(name, encoder.plain_field(block, ""));
    }

    Ok(encoder.finish(&files))
}

fn flag_if(is_set: bool, flag: u32) -> u32 {
    if is_set { flag } else { 0 }
}

impl<'a> Encoder<'a> {
    fn new(purpose: Purpose<'a>) -> Self {
        // The first word will link to the root block.
        Self {
            bytes: vec![0; 4],
            stored: FxHashMap::default(),
            purpose,
        }
    }

    fn finish(mut self, root: &Fields) -> Vec<u8> {
        let root = self.object(root, BlockHead::default()) >> TAG_BITS;
        self.bytes[..4].copy_from_slice(&root.to_le_bytes());
        self.bytes
    }

    fn provider(&mut self, provider: &ProviderJson) -> u32 {
        let mut sections = Fields::from([("provider", self.nested_block(&provider.provider))]);

        for (keyword, schemas) in [
            ("resource", &provider.resource_schemas),
            ("data", &provider.data_source_schemas),
            ("ephemeral", &provider.ephemeral_resource_schemas),
            ("action", &provider.action_schemas),
        ] {
            let mut types = Fields::new();
            for (name, schema) in schemas {
                types.insert(name, self.nested_block(schema));
            }

            let section = self.object(&types, BlockHead::default());
            sections.insert(keyword, self.plain_field(section, ""));
        }

        self.object(&sections, BlockHead::default())
    }

    fn block(&mut self, block: &BlockJson, labels: &str) -> u32 {
        let mut fields = Fields::new();
        for (name, attribute) in &block.attributes {
            fields.insert(name, self.attribute(attribute));
        }
        for (name, nested) in &block.block_types {
            fields.insert(name, self.nested_block(nested));
        }

        self.object(
            &fields,
            BlockHead {
                is_open: block.open,
                labels,
                description: &block.description,
            },
        )
    }

    fn nested_block(&mut self, nested: &NestedBlock) -> FieldWords {
        let flags = flag::BLOCK
            | flag_if(nested.min_items > 0, flag::REQUIRED)
            | flag_if(nested.block.deprecated, flag::DEPRECATED)
            | nested.max_items.min(0xffff) << MAX_ITEMS_SHIFT;

        let object = self.block(&nested.block, &nested.labels.join(" "));
        FieldWords {
            flags,
            ty: self.collection(&nested.nesting_mode, object),
            description: self.prose(&nested.block.description),
        }
    }

    fn attribute(&mut self, attribute: &AttributeJson) -> FieldWords {
        let flags = flag_if(attribute.required, flag::REQUIRED)
            | flag_if(attribute.optional, flag::OPTIONAL)
            | flag_if(attribute.computed, flag::COMPUTED)
            | flag_if(attribute.sensitive, flag::SENSITIVE)
            | flag_if(attribute.write_only, flag::WRITE_ONLY)
            | flag_if(attribute.deprecated, flag::DEPRECATED);

        let ty = match &attribute.nested_type {
            Some(nested) => {
                let object = self.block(nested, "");
                self.collection(&nested.nesting_mode, object)
            }
            None => self.ty(&attribute.r#type),
        };

        FieldWords {
            flags,
            ty,
            description: self.prose(&attribute.description),
        }
    }

    /// A type is written as a word, such as `"string"`, or as a pair, such as `["list", ...]`.
    fn ty(&mut self, json: &Value) -> u32 {
        let kind = json.as_str().or(json[0].as_str());

        match (kind, &json[1]) {
            (Some("string"), _) => tag::STRING,
            (Some("number"), _) => tag::NUMBER,
            (Some("bool"), _) => tag::BOOL,
            (Some("object"), Value::Object(members)) => {
                let mut fields = Fields::new();
                for (name, member) in members {
                    let ty = self.ty(member);
                    fields.insert(
                        name,
                        FieldWords {
                            flags: flag::OPTIONAL,
                            ..self.plain_field(ty, "")
                        },
                    );
                }
                self.object(&fields, BlockHead::default())
            }
            (Some(kind @ ("list" | "set" | "map")), element) => {
                let element = self.ty(element);
                self.collection(kind, element)
            }
            _ => tag::ANY,
        }
    }

    /// A list, set or map of the element. For any other kind, the element itself.
    fn collection(&mut self, kind: &str, element: u32) -> u32 {
        let tag = match kind {
            "list" => tag::LIST,
            "set" => tag::SET,
            "map" => tag::MAP,
            _ => return element,
        };
        self.store(element.to_le_bytes().into()) << TAG_BITS | tag
    }

    fn object(&mut self, fields: &Fields, head: BlockHead) -> u32 {
        let mut words = vec![
            fields.len() as u32,
            head.is_open.into(),
            self.string(head.labels),
            self.prose(head.description),
        ];
        for (name, field) in fields {
            words.extend([self.string(name), field.flags, field.ty, field.description]);
        }

        let record = words.into_iter().flat_map(u32::to_le_bytes).collect();
        self.store(record) << TAG_BITS | tag::OBJECT
    }

    fn plain_field(&mut self, ty: u32, description: &str) -> FieldWords {
        FieldWords {
            flags: 0,
            ty,
            description: self.string(description),
        }
    }

    fn prose(&mut self, text: &str) -> u32 {
        match self.purpose {
            Purpose::Use => self.string(text),
            Purpose::Embed { .. } => self.string(""),
        }
    }

    fn string(&mut self, text: &str) -> u32 {
        let length = (text.len() as u32).to_le_bytes();
        self.store([&length, text.as_bytes()].concat())
    }

    fn store(&mut self, record: Vec<u8>) -> u32 {
        if let Some(&offset) = self.stored.get(&record) {
            return offset;
        }

        let offset = self.bytes.len() as u32;
        self.bytes.extend(&record);
        self.stored.insert(record, offset);
        offset
    }
}
