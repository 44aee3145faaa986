//! Blocks and their items, each with what it means.

use crate::definition::Definition;
use crate::file::{Located, SourceFile};
use crate::section::Section;
use crate::slot::Slot;
use iac_syntax::{Attribute, Block, Body, Expr, Item, Name};
use std::sync::Arc;

/// A block with its section.
#[derive(Clone, Copy)]
pub struct Nested<'a> {
    pub file: &'a Arc<SourceFile>,
    pub block: &'a Block,
    pub section: Section,
}

/// An argument or a block, with what it means where it is.
#[derive(Clone, Copy)]
pub struct BodyItem<'a> {
    pub file: &'a Arc<SourceFile>,
    pub node: &'a Item,
    pub meaning: Meaning,
}

/// The slot of an argument, or the section of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Argument(Slot),
    Block(Section),
}

impl<'a> BodyItem<'a> {
    /// The items of a body in a given section, as they are written.
    pub fn all(
        file: &'a Arc<SourceFile>,
        body: &'a Body,
        section: Section,
    ) -> impl Iterator<Item = Self> + Clone + use<'a> {
        body.items
            .iter()
            .map(move |node| Self::new(file, node, section))
    }

    /// The top-level items of a file.
    pub fn of_file(file: &'a Arc<SourceFile>) -> impl Iterator<Item = Self> + Clone + use<'a> {
        Self::all(file, &file.tree.body, file.kind.section())
    }

    fn new(file: &'a Arc<SourceFile>, node: &'a Item, parent: Section) -> Self {
        let meaning = match node {
            Item::Attribute(attribute) => Meaning::Argument(parent.slot(&attribute.name.text)),
            Item::Block(block) => Meaning::Block(parent.of_block(block)),
        };
        Self {
            file,
            node,
            meaning,
        }
    }

    /// The name of the argument or block, or of the blocks that a `dynamic` block makes.
    pub fn name(self) -> &'a Name {
        self.node.effective_name()
    }

    /// The argument, if it is one.
    pub fn attribute(self) -> Option<Located<'a, Attribute>> {
        Some(Located {
            file: self.file,
            node: self.node.as_attribute()?,
        })
    }

    /// The block, if it is one.
    pub fn nested(self) -> Option<Nested<'a>> {
        let Meaning::Block(section) = self.meaning else {
            return None;
        };
        Some(Nested {
            file: self.file,
            block: self.node.as_block()?,
            section,
        })
    }

    /// Whether it is `count`, `for_each` or `lifecycle`.
    pub fn repeats_or_has_lifecycle(self) -> bool {
        matches!(
            self.meaning,
            Meaning::Argument(Slot::Count | Slot::ForEach) | Meaning::Block(Section::Lifecycle)
        )
    }

    /// Whether a provider's schema describes it.
    pub fn is_providers(self) -> bool {
        matches!(
            self.meaning,
            Meaning::Argument(Slot::ProviderArgument | Slot::MisplacedIgnoreChanges)
                | Meaning::Block(Section::ProviderBlock | Section::Dynamic)
        )
    }
}

impl<'a> Nested<'a> {
    /// Its items, as they are written.
    pub fn items(self) -> impl Iterator<Item = BodyItem<'a>> + Clone + use<'a> {
        BodyItem::all(self.file, &self.block.body, self.section)
    }

    /// The argument in a slot that the language names here.
    pub fn get(self, slot: Slot) -> Option<Located<'a, Attribute>> {
        if !self.section.named_slots().contains(&slot) {
            return None;
        }
        Some(Located {
            file: self.file,
            node: self.block.body.attribute(slot.keyword())?,
        })
    }

    /// The argument with a name that a provider or the user chose.
    pub fn argument(self, name: &str) -> Option<Located<'a, Attribute>> {
        if !self.section.slot(name).keyword().is_empty() {
            return None;
        }
        Some(Located {
            file: self.file,
            node: self.block.body.attribute(name)?,
        })
    }

    /// The blocks of one section that are directly in it.
    pub fn sections(self, section: Section) -> impl Iterator<Item = Self> + use<'a> {
        self.items()
            .filter_map(BodyItem::nested)
            .filter(move |inner| inner.section == section)
    }

    /// The block that holds its arguments: the `content` of a `dynamic` block, or else itself.
    pub fn content(self) -> Option<Self> {
        if self.section == Section::Dynamic {
            self.sections(Section::Content).next()
        } else {
            Some(self)
        }
    }

    /// Whether it is `_`, whose items count as those of the block around it.
    pub fn is_escape(self) -> bool {
        self.block.kind.text == Section::ProviderEscape.keyword()
    }

    /// Whether it is a `provider_meta` block.
    pub fn is_provider_meta(self) -> bool {
        self.section == Section::Settings && self.block.kind.text == "provider_meta"
    }

    /// Whether it is a provisioner with `when = destroy`.
    pub fn runs_on_destroy(self) -> bool {
        self.has_word(Slot::When, "destroy")
    }

    /// Whether it is the `plan_options` of a run that is to refresh only, and also not to refresh.
    pub fn refreshes_only_and_never(self) -> bool {
        let refresh = self.block.body.value("refresh").map(|flag| &flag.kind);
        self.has_word(Slot::Mode, "refresh-only")
            && refresh == Some(&iac_syntax::ExprKind::Bool(false))
    }

    /// For an override in a test, the kind of thing that it is for.
    pub fn overrides(self) -> Option<crate::Kind> {
        crate::Kind::from_keyword(self.block.kind.text.strip_prefix("override_")?)
    }

    fn has_word(self, slot: Slot, word: &str) -> bool {
        self.get(slot)
            .is_some_and(|argument| argument.node.value.or_unquoted().as_keyword() == Some(word))
    }

    /// Its body with its file.
    pub fn body(self) -> Located<'a, Body> {
        Located {
            file: self.file,
            node: &self.block.body,
        }
    }
}

impl<'a> Located<'a, Definition> {
    /// Its block. For a local value that is the whole of its `locals`.
    pub fn nested(self) -> Nested<'a> {
        Nested {
            file: self.file,
            block: &self.node.block,
            section: self.node.section,
        }
    }

    /// Its arguments and nested blocks, with those of its `_` block in place of that.
    pub fn items(self) -> impl Iterator<Item = BodyItem<'a>> + use<'a> {
        let Self {
            file,
            node: definition,
        } = self;

        definition.body().items.iter().flat_map(move |item| {
            let (items, section) = match item {
                Item::Block(block)
                    if block.kind.text == "_" && definition.section.of_block(block).is_escape() =>
                {
                    (&block.body.items[..], definition.section.of_block(block))
                }
                _ => (std::slice::from_ref(item), definition.section),
            };
            items
                .iter()
                .map(move |node| BodyItem::new(file, node, section))
        })
    }
}

/// If a block of a test is an `override_module`, the call that it is for and the outputs that it gives.
pub fn module_override(block: &Block) -> Option<(crate::target::Target, &[(Expr, Expr)])> {
    if block.kind.text != "override_module" {
        return None;
    }

    let target = block.body.value(Slot::Target.keyword())?;
    let outputs = block.body.value("outputs")?.as_object()?;
    Some((
        crate::target::Target::from_fixed_expression(target)?,
        outputs,
    ))
}
