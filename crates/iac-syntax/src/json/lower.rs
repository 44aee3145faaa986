//! From JSON values to blocks, arguments and expressions.

use super::dialect::{CONTENT, JsonDialect, Strings};
use super::reader::{Json, Node, source_offsets};
use crate::native::{parse_expression, parse_template};
use crate::{Attribute, Block, Body, Expr, ExprKind, Item, Name, Span, SyntaxError};
use std::sync::Arc;

pub(super) struct Lowering<'a> {
    pub(super) text: &'a str,
    pub(super) dialect: JsonDialect,
    pub(super) errors: &'a mut Vec<SyntaxError>,
}

fn name(key: &Node) -> Name {
    let text = if let Json::String(text) = &key.value {
        text.as_str()
    } else {
        ""
    };
    Name {
        text: text.into(),
        span: Span {
            start: key.span.start + 1,
            end: key.span.end - 1,
        },
    }
}

/// Whether a value can only be a provider's block, because a `dynamic` block is inside it.
fn holds_dynamic(node: &Node) -> bool {
    let has_content = |node: &Node| matches!(&node.value, Json::Object(properties) if properties.iter().any(|(key, _)| name(key).text == CONTENT));
    match &node.value {
        Json::Array(elements) => elements.iter().any(holds_dynamic),
        Json::Object(properties) => properties.iter().any(|(key, value)| match &value.value {
            Json::Object(blocks) if name(key).text == "dynamic" => {
                blocks.iter().any(|(_, block)| match &block.value {
                    Json::Array(several) => several.iter().any(has_content),
                    _ => has_content(block),
                })
            }
            _ => holds_dynamic(value),
        }),
        _ => false,
    }
}

impl Lowering<'_> {
    pub(super) fn file(&mut self, root: &Node) -> Body {
        let parent = self.dialect.top_level();
        let items = self
            .objects(root)
            .into_iter()
            .flat_map(|object| self.body(object, parent).items)
            .collect();
        Body {
            items,
            span: root.span,
        }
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
                self.errors.push(SyntaxError::new(
                    node.span,
                    "Expected a JSON object here, for a block or its labels",
                ));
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
        let mut seen = rustc_hash::FxHashSet::default();
        for (key, value) in properties {
            let name = name(key);
            if name.text == "//" {
                continue;
            }
            if let Some(labels) = self.dialect.block_labels(parent, &name.text) {
                self.blocks(
                    &name,
                    &name.text,
                    Vec::new(),
                    labels,
                    value,
                    &mut body.items,
                );
            } else if self.dialect.has_provider_blocks(parent) && holds_dynamic(value) {
                self.blocks(&name, CONTENT, Vec::new(), 0, value, &mut body.items);
            } else if seen.insert(name.text.clone()) {
                let value = self.expression(value, self.dialect.strings(parent, &name.text));
                body.items.push(Item::Attribute(Attribute { name, value }));
            } else if self.dialect.has_provider_blocks(parent) {
                // A repeated name is a repeated block, if the provider has one of that name.
                self.blocks(&name, CONTENT, Vec::new(), 0, value, &mut body.items);
            } else {
                self.errors.push(SyntaxError::new(
                    name.span,
                    format!("`{}` is already set above", name.text),
                ));
            }
        }
        body
    }

    fn blocks(
        &mut self,
        kind: &Name,
        shape: &str,
        labels: Vec<Name>,
        missing: usize,
        node: &Node,
        items: &mut Vec<Item>,
    ) {
        for object in self.objects(node) {
            match &object.value {
                Json::Object(properties) if missing > 0 => {
                    for (key, value) in properties {
                        let labels = labels.iter().cloned().chain([name(key)]).collect();
                        self.blocks(kind, shape, labels, missing - 1, value, items);
                    }
                }
                _ => {
                    let kind = Name {
                        text: kind.text.clone(),
                        span: labels.last().unwrap_or(kind).span,
                    };
                    let body = self.body(object, shape);
                    items.push(Item::Block(Arc::new(Block {
                        kind,
                        labels: labels.clone(),
                        body,
                    })));
                }
            }
        }
    }

    fn expression(&mut self, node: &Node, strings: Strings) -> Expr {
        let kind = match &node.value {
            Json::Null => ExprKind::Null,
            Json::Bool(value) => ExprKind::Bool(*value),
            Json::Number => ExprKind::Number(self.text[node.span].into()),
            Json::Array(elements) => ExprKind::Tuple(
                elements
                    .iter()
                    .map(|each| self.expression(each, strings))
                    .collect(),
            ),
            Json::Object(properties) => ExprKind::Object(
                properties
                    .iter()
                    .map(|(key, value)| {
                        (
                            self.expression(key, strings),
                            self.expression(value, strings),
                        )
                    })
                    .collect(),
            ),
            Json::String(text) if strings == Strings::Expression => {
                self.embedded(parse_expression(text), node.span)
            }
            Json::String(text) if strings == Strings::Template && text.contains('{') => {
                self.embedded(parse_template(text), node.span)
            }
            Json::String(text) => ExprKind::String(text.into()),
        };
        Expr {
            kind,
            span: node.span,
        }
    }

    /// Moves what was parsed from a string's value to where it is written in the file.
    fn embedded(
        &mut self,
        (mut expr, errors): (Expr, Vec<SyntaxError>),
        literal: Span,
    ) -> ExprKind {
        let offsets = source_offsets(self.text, literal);
        let to = |offset: u32| offsets[offset as usize];
        expr.shift(&to);
        for mut error in errors {
            error.span.shift(&to);
            self.errors.push(error);
        }
        expr.kind
    }
}
