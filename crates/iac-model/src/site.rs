//! What stands at one offset of a file.

use crate::address::Dialect;
use crate::definition::Definition;
use crate::file::SourceFile;
use crate::guards::Guards;
use crate::reference::Reference;
use crate::section::Section;
use crate::slot::Slot;
use crate::walk::{Binding, BindingKind, Descent, Place};
use iac_syntax::{Attribute, Block, Body, Expr, ExprKind, Item, Loop, Name, TemplatePart};

/// The blocks, argument and expressions around an offset, with what they mean.
pub struct Site<'a> {
    pub file: &'a SourceFile,
    pub offset: u32,
    /// The blocks around it, header included, outermost first.
    pub blocks: Vec<Enclosing<'a>>,
    pub attribute: Option<&'a Attribute>,
    /// Where `attribute` stands.
    pub place: Option<Place>,
    /// The expressions around it, outermost first.
    pub exprs: Vec<&'a Expr>,
    /// The iterators in scope, innermost last.
    pub iterators: Vec<Binding<'a>>,
    /// The guards of each of `exprs`.
    pub guards: Vec<Guards>,
}

/// A block around a site.
#[derive(Clone, Copy)]
pub struct Enclosing<'a> {
    pub block: &'a Block,
    pub section: Section,
}

impl<'a> Site<'a> {
    /// Finds what is at `offset`. An offset at either end of a piece counts as in it.
    pub fn new(file: &'a SourceFile, offset: u32) -> Self {
        let mut site = Self {
            file,
            offset,
            blocks: Vec::new(),
            attribute: None,
            place: None,
            exprs: Vec::new(),
            iterators: Vec::new(),
            guards: Vec::new(),
        };

        let mut descent = Descent::start(file.kind.section());
        let mut body = &file.tree.body;
        while let Some(item) = item_at(body, offset) {
            let parent = site.blocks.last().map(|outer| outer.block);
            if let Some(parent) = parent {
                site.iterators.extend(descent.binding_for(parent, item));
            }

            match item {
                Item::Block(block) => {
                    let section = descent.section.of_block(block);
                    descent = match parent {
                        Some(parent) if section != Section::Data => descent.enter(parent, block),
                        _ => Descent::start(section),
                    };
                    site.blocks.push(Enclosing { block, section });
                    body = &block.body;
                }
                Item::Attribute(attribute) => {
                    let (place, guards) = descent.at_argument(attribute);
                    site.attribute = Some(attribute);
                    site.place = Some(place);
                    site.descend(&attribute.value, guards);
                    break;
                }
            }
        }

        site
    }

    fn descend(&mut self, value: &'a Expr, guards: Guards) {
        if !value.span.touches(self.offset) {
            return;
        }

        let mut next = Some((value, guards));
        while let Some((expr, guards)) = next.take() {
            self.exprs.push(expr);
            self.guards.push(guards);

            let mut position = 0;
            expr.for_each_child(&mut Vec::new(), &mut |child, bound| {
                if next.is_none() && child.span.touches(self.offset) {
                    let added = Guards::of_child(expr, position).unwrap_or(Guards::DOUBTFUL);
                    next = Some((child, guards | Guards::of_template(expr) | added));
                    self.iterators
                        .extend(bound.iter().map(|name| loop_binding(expr, name)));
                }
                position += 1;
            });
        }
    }

    /// The slot of the argument that it is in.
    pub fn slot(&self) -> Option<Slot> {
        Some(self.place.as_ref()?.slot)
    }

    /// The iterator that a name means here.
    pub fn iterator(&self, name: &str) -> Option<Binding<'a>> {
        self.iterators
            .iter()
            .rfind(|binding| binding.name.text == name)
            .copied()
    }

    /// The innermost definition around it.
    pub fn definition(&self) -> Option<&'a Definition> {
        self.file.definition_at(self.offset)
    }

    /// The reference that the innermost expression starts with, if that is a path to no iterator.
    pub fn reference(&self) -> Option<&'a Reference> {
        let (root, _) = self.exprs.last()?.as_path()?;
        self.definition()?
            .references
            .iter()
            .find(|reference| reference.span.start == root.span.start)
    }

    /// What the first words of a path mean here.
    pub fn dialect(&self) -> Dialect {
        match self.definition() {
            Some(definition) => definition.dialect,
            None => self.file.kind.dialect().unwrap_or(Dialect::Configuration),
        }
    }

    /// The blocks whose braces it is between.
    pub fn enclosing(&self) -> &[Enclosing<'a>] {
        let Some((last, outer)) = self.blocks.split_last() else {
            return &[];
        };

        let body = last.block.body.span;
        let is_before = self.offset <= body.start;
        let is_after = self.offset == body.end && self.file.text()[body].ends_with('}');
        if is_before || is_after {
            outer
        } else {
            &self.blocks
        }
    }

    /// The section of the body that it is in.
    pub fn section(&self) -> Section {
        self.enclosing()
            .last()
            .map_or(self.file.kind.section(), |inner| inner.section)
    }
}

fn item_at(body: &Body, offset: u32) -> Option<&Item> {
    body.items
        .iter()
        .filter(|item| item.span().touches(offset))
        .min_by_key(|item| item.span().len())
}

/// The binding of a name that `expr` itself introduces.
fn loop_binding<'a>(expr: &'a Expr, name: &'a Name) -> Binding<'a> {
    let head = loops(expr)
        .into_iter()
        .find(|head| head.names().any(|bound| std::ptr::eq(bound, name)));
    let is_value = head.is_some_and(|head| std::ptr::eq(&head.value, name));

    Binding {
        name,
        kind: if is_value {
            BindingKind::Value
        } else {
            BindingKind::Key
        },
        collection: head.map(|head| &head.collection),
    }
}

/// The loops of a `for` expression or a template, but not those of the expressions in it.
fn loops(expr: &Expr) -> Vec<&Loop> {
    let mut pending: Vec<&TemplatePart> = match &expr.kind {
        ExprKind::For(clause) => return vec![&clause.head],
        ExprKind::Template(parts) => parts.iter().collect(),
        _ => return Vec::new(),
    };

    let mut found = Vec::new();
    while let Some(part) = pending.pop() {
        match part {
            TemplatePart::If(_, then, otherwise) => pending.extend(then.iter().chain(otherwise)),
            TemplatePart::For(head, body) => {
                found.push(&**head);
                pending.extend(body);
            }
            TemplatePart::Text(_) | TemplatePart::Interpolation(_) => {}
        }
    }
    found
}
