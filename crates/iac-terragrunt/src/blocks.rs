//! Finding blocks in a file. Some may also be written as an argument that holds an object.

use iac_model::{FileKind, SourceFile};
use iac_syntax::{Expr, Item, Name, Span};

/// The arguments of a block, or the entries of an object that stands for one.
#[derive(Clone, Copy)]
pub(crate) enum Body<'a> {
    Block(&'a iac_syntax::Body),
    Object(&'a Expr),
}

/// A block with its label, which may be empty.
#[derive(Clone, Copy)]
pub(crate) struct Named<'a> {
    pub(crate) name: &'a str,
    /// Of the label, or else of the keyword.
    pub(crate) span: Span,
    pub(crate) body: Body<'a>,
}

impl<'a> Body<'a> {
    /// The expression of one argument.
    pub(crate) fn get(self, name: &str) -> Option<&'a Expr> {
        match self {
            Self::Block(body) => body.value(name),
            Self::Object(object) => object.entry(name),
        }
    }
}

/// What the top level of a Terragrunt file may hold. A file of values may hold anything.
pub fn schema_of(file: &SourceFile) -> Option<iac_schema::Block<'static>> {
    match file.kind {
        _ if is_of_stack(file) => Some(iac_schema::language_file("terragrunt_stack")),
        FileKind::Variables => None,
        _ if file.source.name() == VALUES_FILE => None,
        _ => Some(iac_schema::language_file("terragrunt")),
    }
}

/// Whether it is the file of a stack, or one that only a stack can include.
pub(crate) fn is_of_stack(file: &SourceFile) -> bool {
    let has_parts = || {
        ["unit", "stack"]
            .iter()
            .any(|keyword| file.tree.body.block(keyword).is_some())
    };
    file.kind == FileKind::TerragruntStack || (file.kind == FileKind::Generic && has_parts())
}

pub(crate) const VALUES_FILE: &str = "terragrunt.values.hcl";

/// The blocks with this keyword directly in a body.
pub(crate) fn blocks<'a>(body: &'a iac_syntax::Body, keyword: &str) -> Vec<Named<'a>> {
    let mut found = Vec::new();
    for block in body.blocks_of(keyword) {
        let label = block.labels.first();
        found.push(Named {
            name: label.map_or("", |label| &label.text),
            span: label.unwrap_or(&block.kind).span,
            body: Body::Block(&block.body),
        });
    }
    found
}

/// The `include` blocks of a file. In JSON, the label of one is read as an argument.
pub(crate) fn includes(file: &SourceFile) -> Vec<Named<'_>> {
    let mut found = Vec::new();
    for include in blocks(&file.tree.body, "include") {
        match include.body {
            Body::Block(body) if file.is_json && body.value("path").is_none() => {
                found.extend(body.attributes().map(|labelled| Named {
                    name: &labelled.name.text,
                    span: labelled.name.span,
                    body: Body::Object(&labelled.value),
                }));
            }
            _ => found.push(include),
        }
    }
    found
}

/// The names and expressions in the `locals` of a file.
pub(crate) fn locals(file: &SourceFile) -> impl Iterator<Item = (&Name, &Expr)> {
    let items = file
        .tree
        .body
        .blocks_of("locals")
        .flat_map(|block| &block.body.items);
    items
        .filter_map(Item::as_attribute)
        .map(|local| (&local.name, &local.value))
}
