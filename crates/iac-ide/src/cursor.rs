//! Where an offset is in a file's tree.

use iac_model::{Declaration, FileKind, Kind, Module, Source, SourceFile};
use iac_schema::{Block as Shape, Field};
use iac_syntax::{Attribute, Block, Expr, ExprKind, Item, Loop, Name, TemplatePart};
use iac_workspace::ModuleSchemas;

/// Typed at the cursor in a copy of the file, so that half-written code has a name there.
pub(crate) const PLACEHOLDER: &str = "iaclscursor";

pub(crate) struct Cursor<'a> {
    pub(crate) file: &'a SourceFile,
    pub(crate) offset: u32,
    /// The blocks around it, outermost first.
    pub(crate) blocks: Vec<&'a Block>,
    pub(crate) attribute: Option<&'a Attribute>,
    /// The expressions around it, outermost first.
    pub(crate) exprs: Vec<&'a Expr>,
    /// The iterators in scope, innermost last.
    pub(crate) iterators: Vec<Binding<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Binding<'a> {
    pub(crate) name: &'a Name,
    /// What it takes its values from. A key has none.
    pub(crate) collection: Option<&'a Expr>,
    /// It is an object with `key` and `value`.
    pub(crate) is_dynamic: bool,
}

/// What a body may hold.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shapes<'s> {
    pub(crate) language: Option<Shape<'s>>,
    pub(crate) provider: Option<Shape<'s>>,
}

pub(crate) fn with_placeholder(file: &SourceFile, offset: u32) -> SourceFile {
    let (before, after) = file.text().split_at(offset as usize);
    SourceFile::parse(
        Source::new(
            file.path().to_owned(),
            [before, PLACEHOLDER, after].concat().into(),
            false,
        ),
        file.kind,
        Some(file),
    )
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(file: &'a SourceFile, offset: u32) -> Self {
        let mut cursor = Self {
            file,
            offset,
            blocks: Vec::new(),
            attribute: None,
            exprs: Vec::new(),
            iterators: Vec::new(),
        };
        let mut body = &file.tree.body;
        while let Some(item) = body
            .items
            .iter()
            .filter(|item| item.span().touches(offset))
            .min_by_key(|item| item.span().len())
        {
            match item {
                Item::Block(block) => {
                    let collection = block.body.attribute("for_each");
                    let name = block
                        .iterator()
                        .filter(|_| collection.is_none_or(|each| !each.span().touches(offset)));
                    cursor.iterators.extend(name.map(|name| Binding {
                        name,
                        collection: collection.map(|each| &each.value),
                        is_dynamic: true,
                    }));
                    cursor.blocks.push(block);
                    body = &block.body;
                }
                Item::Attribute(attribute) => {
                    cursor.attribute = Some(attribute);
                    cursor.descend(&attribute.value);
                    break;
                }
            }
        }
        cursor
    }

    fn descend(&mut self, value: &'a Expr) {
        let mut next = Some(value).filter(|value| value.span.touches(self.offset));
        while let Some(expr) = next.take() {
            self.exprs.push(expr);
            expr.for_each_child(&mut Vec::new(), &mut |child, bound| {
                if next.is_none() && child.span.touches(self.offset) {
                    next = Some(child);
                    let collection = |name: &Name| {
                        loops(expr)
                            .into_iter()
                            .find(|head| std::ptr::eq(&head.value, name))
                            .map(|head| &head.collection)
                    };
                    self.iterators.extend(bound.iter().map(|name| Binding {
                        name,
                        collection: collection(name),
                        is_dynamic: false,
                    }));
                }
            });
        }
    }

    pub(crate) fn iterator(&self, name: &str) -> Option<Binding<'a>> {
        self.iterators
            .iter()
            .rfind(|binding| binding.name.text == name)
            .copied()
    }

    /// The declaration that the cursor is in.
    pub(crate) fn declaration<'m>(&self, module: &'m Module) -> Option<Declaration<'m>> {
        module.get(&self.file.definition_at(self.offset)?.address)
    }

    /// The blocks whose braces the cursor is between.
    pub(crate) fn enclosing(&self) -> &[&'a Block] {
        let is_outside = self.blocks.last().is_some_and(|block| {
            self.offset <= block.body.span.start
                || (self.offset == block.body.span.end
                    && self.file.text()[block.body.span].ends_with('}'))
        });
        &self.blocks[..self.blocks.len() - usize::from(is_outside)]
    }

    /// What the body around the cursor may hold.
    pub(crate) fn shapes<'s>(&self, module: Option<(&Module, &'s ModuleSchemas)>) -> Shapes<'s> {
        let language = match self.file.kind {
            FileKind::Configuration => Some(iac_schema::configuration_file()),
            FileKind::Test => Some(iac_schema::test_file()),
            _ => None,
        };
        let mut shapes = Shapes {
            language,
            provider: None,
        };
        let mut generated = None;
        for block in self.enclosing() {
            let inner = |shape: Option<Shape<'s>>, name: &str| {
                shape
                    .and_then(|shape| shape.field(name))
                    .and_then(Field::block)
            };
            let kind = block.kind.text.as_str();
            shapes = match (kind, generated.take()) {
                ("content", Some(shape)) => Shapes {
                    language: None,
                    provider: shape,
                },
                ("dynamic", _) => {
                    generated = Some(inner(shapes.provider, block.label(0).unwrap_or_default()));
                    Shapes::default()
                }
                _ => {
                    let is_declaration = Kind::from_keyword(kind).is_some()
                        && shapes.provider.is_none()
                        && inner(shapes.language, kind).is_some();
                    let own = module
                        .filter(|_| is_declaration)
                        .and_then(|(module, schemas)| schemas.block(self.declaration(module)?));
                    Shapes {
                        language: inner(shapes.language, kind),
                        provider: own.map(|(shape, _)| shape).or(inner(shapes.provider, kind)),
                    }
                }
            };
        }
        shapes
    }
}

fn loops(expr: &Expr) -> Vec<&Loop> {
    let mut found = Vec::new();
    match &expr.kind {
        ExprKind::For(clause) => found.push(&clause.head),
        ExprKind::Template(parts) => {
            let mut pending: Vec<&TemplatePart> = parts.iter().collect();
            while let Some(part) = pending.pop() {
                match part {
                    TemplatePart::If(_, then, otherwise) => {
                        pending.extend(then.iter().chain(otherwise))
                    }
                    TemplatePart::For(head, body) => {
                        found.push(head);
                        pending.extend(body);
                    }
                    _ => {}
                }
            }
        }
        _ => {}
    }
    found
}

impl<'s> Shapes<'s> {
    pub(crate) fn field(self, name: &str) -> Option<Field<'s>> {
        self.provider
            .into_iter()
            .chain(self.language)
            .find_map(|shape| shape.field(name))
    }
}
