//! From JSON values to blocks, arguments and expressions.

use super::dialect::{CONTENT, JsonDialect, Strings};
use super::reader::{Json, Node};
use super::string::source_offsets;
use crate::error::SyntaxError;
use crate::native::{parse_expression, parse_template};
use crate::span::Span;
use crate::tree::{Attribute, Block, Body, Expr, ExprKind, Item, Name};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The name of a property that stands for a comment.
const COMMENT: &str = "//";

/// Lowers the JSON that was read from `text`.
pub(super) struct Lowering<'a> {
    pub(super) text: &'a str,
    pub(super) dialect: JsonDialect,
    pub(super) errors: &'a mut Vec<SyntaxError>,
}

/// What all the blocks under one property have in common.
#[derive(Clone, Copy)]
struct BlockType<'a> {
    name: &'a Name,
    /// What the dialect's tables call the body of such a block.
    parent: &'a str,
    label_count: usize,
}

impl Lowering<'_> {
    pub(super) fn file(&mut self, root: &Node) -> Vec<Item> {
        let parent = self.dialect.top_level();
        self.objects(root)
            .into_iter()
            .flat_map(|object| self.body(object, parent).items)
            .collect()
    }

    /// Wherever an object is expected, an array of objects may stand.
    fn objects<'n>(&mut self, node: &'n Node) -> Vec<&'n Node> {
        match &node.value {
            Json::Object(_) => vec![node],
            Json::Array(elements) => elements
                .iter()
                .flat_map(|element| self.objects(element))
                .collect(),
            Json::Null => Vec::new(),
            _ => {
                let message = "Expected a JSON object here, for a block or its labels";
                self.errors.push(SyntaxError::new(node.span, message));
                Vec::new()
            }
        }
    }

    fn body(&mut self, object: &Node, parent: &str) -> Body {
        let mut body = Body {
            items: Vec::new(),
            span: object.span,
        };
        let Json::Object(properties) = &object.value else {
            return body;
        };

        let mut arguments = FxHashSet::default();
        for (key, value) in properties {
            let name = key_name(key);
            if name.text == COMMENT {
                continue;
            }

            if let Some(label_count) = self.dialect.block_labels(parent, &name.text) {
                let block_type = BlockType {
                    name: &name,
                    parent: &name.text,
                    label_count,
                };
                self.blocks(block_type, Vec::new(), value, &mut body.items);
            } else if self.dialect.has_provider_blocks(parent) && holds_dynamic(value) {
                self.provider_blocks(&name, value, &mut body.items);
            } else if arguments.insert(name.text.clone()) {
                let value = self.expression(value, self.dialect.strings(parent, &name.text));
                body.items.push(Item::Attribute(Attribute { name, value }));
            } else if self.dialect.has_provider_blocks(parent) {
                // A repeated name is a repeated block, if the provider has one of that name.
                self.provider_blocks(&name, value, &mut body.items);
            } else {
                let error = SyntaxError::repeated_argument(name.span, &name.text);
                self.errors.push(error);
            }
        }
        body
    }

    fn provider_blocks(&mut self, name: &Name, node: &Node, items: &mut Vec<Item>) {
        let block_type = BlockType {
            name,
            parent: CONTENT,
            label_count: 0,
        };
        self.blocks(block_type, Vec::new(), node, items);
    }

    /// Adds the blocks in `node`. The keys of each level of objects give one more label, until
    /// `labels` has them all and the object is a body.
    fn blocks(
        &mut self,
        block_type: BlockType,
        labels: Vec<Name>,
        node: &Node,
        items: &mut Vec<Item>,
    ) {
        for object in self.objects(node) {
            if labels.len() < block_type.label_count
                && let Json::Object(properties) = &object.value
            {
                for (key, value) in properties {
                    let labels = labels.iter().cloned().chain([key_name(key)]).collect();
                    self.blocks(block_type, labels, value, items);
                }
                continue;
            }

            // Many blocks share the key of their type, so each is placed at its last label.
            let kind = Name {
                text: block_type.name.text.clone(),
                span: labels.last().unwrap_or(block_type.name).span,
            };
            let body = self.body(object, block_type.parent);
            let labels = labels.clone();
            items.push(Item::Block(Arc::new(Block { kind, labels, body })));
        }
    }

    fn expression(&mut self, node: &Node, strings: Strings) -> Expr {
        let span = node.span;
        let kind = match &node.value {
            Json::Null => ExprKind::Null,
            Json::Bool(value) => ExprKind::Bool(*value),
            Json::Number => ExprKind::Number(self.text[span].into()),
            Json::String(text) => self.string(text, span, strings),
            Json::Array(elements) => {
                let elements = elements
                    .iter()
                    .map(|element| self.expression(element, strings));
                ExprKind::Tuple(elements.collect())
            }
            Json::Object(properties) => {
                let entries = properties.iter().map(|(key, value)| {
                    let key = self.expression(key, strings);
                    (key, self.expression(value, strings))
                });
                ExprKind::Object(entries.collect())
            }
        };
        Expr { kind, span }
    }

    fn string(&mut self, value: &str, literal: Span, strings: Strings) -> ExprKind {
        let (mut expr, errors) = match strings {
            Strings::Expression => parse_expression(value),
            Strings::Template if value.contains('{') => parse_template(value),
            Strings::Template | Strings::Literal => return ExprKind::String(value.into()),
        };

        // What was parsed has offsets into the decoded value; move it to where it is written.
        let offsets = source_offsets(self.text, literal);
        let in_file = |offset: u32| offsets[offset as usize];
        expr.shift(&in_file);
        for mut error in errors {
            error.span.shift(&in_file);
            self.errors.push(error);
        }
        expr.kind
    }
}

fn key_name(key: &Node) -> Name {
    let inside_quotes = Span {
        start: key.span.start + 1,
        end: key.span.end - 1,
    };
    Name {
        text: key_text(key).into(),
        span: inside_quotes,
    }
}

fn key_text(key: &Node) -> &str {
    match &key.value {
        Json::String(text) => text,
        _ => "",
    }
}

/// Whether a value can only be a provider's block, because a `dynamic` block is inside it.
fn holds_dynamic(node: &Node) -> bool {
    match &node.value {
        Json::Array(elements) => elements.iter().any(holds_dynamic),
        Json::Object(properties) => properties.iter().any(|(key, value)| match &value.value {
            Json::Object(by_label) if key_text(key) == "dynamic" => {
                by_label.iter().any(|(_, bodies)| is_dynamic_body(bodies))
            }
            _ => holds_dynamic(value),
        }),
        _ => false,
    }
}

/// Whether `node` is the body of a `dynamic` block, or an array with one.
fn is_dynamic_body(node: &Node) -> bool {
    match &node.value {
        Json::Array(bodies) => bodies.iter().any(has_content),
        _ => has_content(node),
    }
}

fn has_content(node: &Node) -> bool {
    let Json::Object(properties) = &node.value else {
        return false;
    };
    properties.iter().any(|(key, _)| key_text(key) == CONTENT)
}
