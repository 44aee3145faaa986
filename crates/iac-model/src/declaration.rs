use crate::{Address, Definition, Kind, Location, Module, Reference, ReferenceId, SourceFile};
use iac_syntax::{Attribute, Block, Expr, Item};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DeclarationId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Part {
    pub(crate) file: u32,
    pub(crate) definition: u32,
}

/// A block or local value with its overrides applied.
#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub module: &'a Module,
    pub id: DeclarationId,
}

/// A piece of a tree with its file.
pub struct Located<'a, T> {
    pub file: &'a Arc<SourceFile>,
    pub node: &'a T,
}

impl<T> Copy for Located<'_, T> {}

impl<T> Clone for Located<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, T> Located<'a, T> {
    pub fn with<U>(self, node: &'a U) -> Located<'a, U> {
        Located {
            file: self.file,
            node,
        }
    }
}

impl<'a> Located<'a, Attribute> {
    pub fn value(self) -> Located<'a, Expr> {
        self.with(&self.node.value)
    }

    pub fn name_location(self) -> Location {
        self.file.at(self.node.name.span)
    }
}

/// What `lifecycle` holds that an override leaves in place, and cannot set.
const NEVER_OVERRIDDEN: [&str; 3] = ["replace_triggered_by", "precondition", "postcondition"];

impl<'a> Declaration<'a> {
    /// The definition that overrides build on.
    pub fn base(self) -> Located<'a, Definition> {
        self.module
            .definition(self.module.bases[self.id.0 as usize])
    }

    fn override_parts(self) -> &'a [Part] {
        self.module
            .overrides
            .get(&self.id)
            .map_or(&[], Vec::as_slice)
    }

    fn parts(self) -> impl DoubleEndedIterator<Item = Part> + use<'a> {
        std::iter::once(self.module.bases[self.id.0 as usize])
            .chain(self.override_parts().iter().copied())
    }

    /// The base and then each override.
    pub fn definitions(self) -> impl DoubleEndedIterator<Item = Located<'a, Definition>> {
        self.parts().map(move |part| self.module.definition(part))
    }

    pub fn address(self) -> &'a Address {
        &self.base().node.address
    }

    pub fn kind(self) -> Kind {
        self.module.kinds[self.id.0 as usize]
    }

    pub fn name(self) -> &'a str {
        &self.address().name
    }

    pub fn location(self) -> Location {
        self.base().file.at(self.base().node.name_span)
    }

    /// Whether a syntax error could be hiding some of its arguments.
    pub fn is_damaged(self) -> bool {
        let overlaps = |each: Located<Definition>| {
            each.file
                .tree
                .gaps
                .iter()
                .any(|gap| gap.start < each.node.span().end && each.node.span().start < gap.end)
        };
        // A stray `}` ends a block early, and leaves its other arguments outside.
        let has_strays = |each: Located<Definition>| {
            !each.file.tree.gaps.is_empty() && each.file.tree.body.attributes().next().is_some()
        };
        self.definitions()
            .any(|each| overlaps(each) || has_strays(each))
    }

    /// The expression of a local value or an output.
    pub fn value(self) -> Option<Located<'a, Expr>> {
        let last = self.definitions().next_back()?;
        last.node
            .local()
            .map(|local| last.with(&local.value))
            .or_else(|| Some(self.attribute("value")?.value()))
    }

    /// A meta-argument or other argument written directly in the block.
    pub fn attribute(self, name: &str) -> Option<Located<'a, Attribute>> {
        self.definitions()
            .rev()
            .find_map(|each| Some(each.with(each.node.body().attribute(name)?)))
    }

    pub fn expression(self, name: &str) -> Option<&'a Expr> {
        self.attribute(name).map(|attribute| &attribute.node.value)
    }

    pub fn text(self, name: &str) -> Option<&'a str> {
        self.expression(name)?.as_str()
    }

    /// Whether a variable's or output's value must not be shown. In doubt, it must not.
    pub fn is_sensitive(self) -> bool {
        let is_set = |flag: &&str| {
            self.expression(flag)
                .is_some_and(|value| value.kind != iac_syntax::ExprKind::Bool(false))
        };
        matches!(self.kind(), Kind::Variable | Kind::Output)
            && ["sensitive", "ephemeral"].iter().any(is_set)
    }

    /// An argument of `lifecycle`.
    pub fn lifecycle(self, name: &str) -> Option<Located<'a, Attribute>> {
        self.definitions().rev().find_map(|each| {
            Some(each.with(each.node.body().block("lifecycle")?.body.attribute(name)?))
        })
    }

    /// Whether it has `count` or `for_each`.
    pub fn is_repeated(self) -> bool {
        self.attribute("count").is_some() || self.attribute("for_each").is_some()
    }

    /// The arguments and nested blocks that are in force.
    pub fn items(self) -> impl Iterator<Item = Located<'a, Item>> {
        self.definitions()
            .enumerate()
            .flat_map(move |(position, definition)| {
                let is_kept = move |item: &&Item| {
                    item.name().text == "lifecycle"
                        || !self.is_replaced(position, &item.effective_name().text)
                };
                definition
                    .node
                    .items()
                    .filter(is_kept)
                    .map(move |item| definition.with(item))
            })
    }

    /// The nested blocks of one type that are written out, not generated.
    pub fn blocks(self, kind: &'a str) -> impl Iterator<Item = Located<'a, Block>> {
        self.items().filter_map(move |item| {
            Some(
                item.with(
                    &**item
                        .node
                        .as_block()
                        .filter(|block| block.kind.text == kind)?,
                ),
            )
        })
    }

    /// Whether an argument or nested block of this name is written, or generated by `dynamic`.
    pub fn has(self, name: &str) -> bool {
        self.items()
            .any(|item| item.node.effective_name().text == name)
    }

    /// What a module call passes to its module.
    pub fn inputs(self) -> impl Iterator<Item = Located<'a, Attribute>> {
        let meta = iac_schema::language_block("module");
        self.items().filter_map(move |item| {
            let attribute = item.node.as_attribute()?;
            let is_meta = meta.is_some_and(|meta| {
                meta.field(&attribute.name.text)
                    .is_some_and(|field| !field.is_block())
            }) && self
                .attribute(&attribute.name.text)
                .is_some_and(|direct| std::ptr::eq(direct.node, attribute));
            (!is_meta).then_some(item.with(attribute))
        })
    }

    /// The references in the arguments that are in force.
    pub fn references(self) -> impl Iterator<Item = (ReferenceId, &'a Reference)> {
        let has_overrides = !self.override_parts().is_empty();
        self.parts().enumerate().flat_map(move |(position, part)| {
            let all = (0..)
                .map(move |index| ReferenceId { part, index })
                .zip(&self.module.definition(part).node.references);
            all.filter(move |(_, reference)| {
                !has_overrides
                    || match NEVER_OVERRIDDEN.contains(&&*reference.argument)
                        && self.kind() != Kind::Local
                    {
                        true => position == 0,
                        false => !self.is_replaced(position, &reference.argument),
                    }
            })
        })
    }

    fn is_replaced(self, position: usize, name: &str) -> bool {
        self.override_parts()[position..]
            .iter()
            .map(|&part| self.module.definition(part).node)
            .any(|later| {
                let in_lifecycle = later
                    .body()
                    .block("lifecycle")
                    .is_some_and(|block| block.body.attribute(name).is_some());
                later.local().is_some()
                    || in_lifecycle
                    || later.items().any(|item| item.effective_name().text == name)
            })
    }
}
