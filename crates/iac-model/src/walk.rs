//! Lowering a block: each argument with its slot, its guards and the iterators in scope.

use crate::guards::{Guards, walk_expression};
use crate::section::Section;
use crate::slot::{Reading, Slot};
use iac_syntax::{Attribute, Block, Expr, Item, Name};
use smol_str::SmolStr;

/// Where in its declaration an expression stands.
#[derive(Clone, Debug)]
pub struct Place {
    pub slot: Slot,
    /// The outermost nested block around it other than `lifecycle` and `_`, or else the
    /// declaration's own section.
    pub within: Section,
    pub is_in_lifecycle: bool,
    /// The name of that nested block, or else of the argument. It is for people, and for matching
    /// overrides: what the argument means is its slot.
    pub name: SmolStr,
}

/// A name that a `for` or a `dynamic` block binds.
#[derive(Clone, Copy, Debug)]
pub struct Binding<'a> {
    pub name: &'a Name,
    pub kind: BindingKind,
    /// What it iterates over. A `dynamic` block that is being typed may have nothing yet.
    pub collection: Option<&'a Expr>,
}

/// What an iterator stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    Key,
    Value,
    /// A `dynamic` block's object, with `key` and `value`.
    Pair,
}

/// An argument at any depth of a declaration.
pub struct Argument<'a, 'walk> {
    pub attribute: &'a Attribute,
    pub place: &'walk Place,
    pub guards: Guards,
    /// The names of the provider's blocks around it, outermost first.
    pub path: &'walk [&'a Name],
    /// The `dynamic` blocks around it, outermost first.
    pub iterators: &'walk [Binding<'a>],
}

impl Place {
    /// The place of a top-level item's content, before any nesting.
    pub(crate) fn top(section: Section) -> Self {
        Self {
            slot: Slot::Unexpected,
            within: section,
            is_in_lifecycle: false,
            name: SmolStr::default(),
        }
    }

    /// Whether the declaration's value or configuration is made from what stands here. Conditions
    /// and `depends_on` only guard and order it.
    pub fn gives_value(&self) -> bool {
        self.slot != Slot::DependsOn && !self.within.is_condition()
    }

    /// Whether `self` is available, in a block that has instances.
    pub fn has_self(&self) -> bool {
        matches!(
            self.within,
            Section::Provisioner
                | Section::Connection
                | Section::Postcondition
                | Section::ActionTrigger
                | Section::Action
                | Section::ActionConfig
        )
    }
}

impl<'a> Argument<'a, '_> {
    /// Visits every value in its expression, as [`walk_expression`] does. A slot that holds a type,
    /// keywords or addresses has none.
    pub fn walk_values(&self, visit: &mut impl FnMut(&'a Expr, Guards, &[&'a Name])) {
        if self.place.slot.reading() == Reading::Value {
            walk_expression(
                &self.attribute.value,
                self.guards,
                &mut self.iterator_names(),
                visit,
            );
        }
    }

    pub(crate) fn iterator_names(&self) -> Vec<&'a Name> {
        self.iterators.iter().map(|binding| binding.name).collect()
    }
}

/// The state of a descent from a declaration's body to one of its arguments.
#[derive(Clone)]
pub(crate) struct Descent {
    pub(crate) section: Section,
    pub(crate) place: Place,
    pub(crate) guards: Guards,
    /// Whether `place` already names a nested block.
    is_nested: bool,
}

impl Descent {
    pub(crate) fn start(section: Section) -> Self {
        Self {
            section,
            place: Place::top(section),
            guards: Guards::empty(),
            is_nested: false,
        }
    }

    /// Steps into `block`, which is written directly in `parent`.
    pub(crate) fn enter(&self, parent: &Block, block: &Block) -> Self {
        let section = self.section.of_block(block);
        let mut inner = Self {
            section,
            ..self.clone()
        };

        if section == Section::Lifecycle {
            inner.place.is_in_lifecycle = true;
        } else if !self.is_nested && !section.is_escape() {
            inner.is_nested = true;
            inner.place.within = section;
            inner.place.name = block
                .generated()
                .map_or(&block.kind, |(kind, _)| kind)
                .text
                .clone();
        }

        inner.guards |= self.guards_of(parent, section);
        inner
    }

    fn guards_of(&self, parent: &Block, inner: Section) -> Guards {
        match inner {
            Section::Content if is_sure_to_generate(parent) => Guards::LOOP,
            Section::Content => Guards::LOOP | Guards::DORMANT,
            Section::Connection
                if self.section == Section::Resource
                    && parent.body.block(Section::Provisioner.keyword()).is_none() =>
            {
                Guards::DEFERRED | Guards::DORMANT
            }
            Section::Connection => Guards::DEFERRED,
            _ if inner.is_condition() => Guards::DEFERRED,
            // Only OpenTofu's early evaluation gives names a meaning there.
            _ if self.section == Section::Terraform => Guards::DOUBTFUL,
            _ => Guards::empty(),
        }
    }

    /// The place and the guards of an argument that is written directly here.
    pub(crate) fn at_argument(&self, attribute: &Attribute) -> (Place, Guards) {
        let mut place = self.place.clone();
        place.slot = self.section.slot(&attribute.name.text);
        if !self.is_nested {
            place.name = attribute.name.text.clone();
        }

        let guards = match place.slot {
            Slot::MisplacedIgnoreChanges => self.guards | Guards::DOUBTFUL,
            Slot::Labels => self.guards | Guards::LOOP | Guards::DORMANT,
            _ => self.guards,
        };
        (place, guards)
    }

    /// The iterator that `block`, whose body this is, binds for one of its items.
    pub(crate) fn binding_for<'a>(&self, block: &'a Block, item: &Item) -> Option<Binding<'a>> {
        if self.section != Section::Dynamic {
            return None;
        }

        // The collection is evaluated outside the loop.
        let is_outside =
            item.as_attribute().is_some() && self.section.slot(&item.name().text) != Slot::Labels;
        if is_outside {
            return None;
        }

        Some(Binding {
            name: block.iterator()?,
            kind: BindingKind::Pair,
            collection: block.body.value(Slot::DynamicForEach.keyword()),
        })
    }
}

/// Whether a `dynamic` block iterates over a literal that is not empty.
fn is_sure_to_generate(dynamic: &Block) -> bool {
    let Some(collection) = dynamic.body.value(Slot::DynamicForEach.keyword()) else {
        return false;
    };

    collection
        .as_tuple()
        .is_some_and(|elements| !elements.is_empty())
        || collection
            .as_object()
            .is_some_and(|entries| !entries.is_empty())
}

/// Walks the arguments of blocks, reusing its buffers from one to the next.
#[derive(Default)]
pub(crate) struct Walker<'a> {
    path: Vec<&'a Name>,
    iterators: Vec<Binding<'a>>,
}

impl<'a> Walker<'a> {
    pub(crate) fn block(
        &mut self,
        descent: &Descent,
        block: &'a Block,
        visit: &mut impl FnMut(&Argument<'a, '_>),
    ) {
        for item in &block.body.items {
            let outer = self.iterators.len();
            self.iterators.extend(descent.binding_for(block, item));

            match item {
                Item::Attribute(attribute) => self.argument(descent, attribute, visit),
                Item::Block(nested) => self.nested(descent.enter(block, nested), nested, visit),
            }
            self.iterators.truncate(outer);
        }
    }

    pub(crate) fn argument(
        &mut self,
        descent: &Descent,
        attribute: &'a Attribute,
        visit: &mut impl FnMut(&Argument<'a, '_>),
    ) {
        let (place, guards) = descent.at_argument(attribute);
        visit(&Argument {
            attribute,
            place: &place,
            guards,
            path: &self.path,
            iterators: &self.iterators,
        });
    }

    fn nested(
        &mut self,
        descent: Descent,
        block: &'a Block,
        visit: &mut impl FnMut(&Argument<'a, '_>),
    ) {
        let outer = self.path.len();
        match descent.section {
            // A data source in a `check` is a declaration of its own.
            Section::Data => return,
            Section::ProviderBlock => self.path.push(&block.kind),
            Section::Dynamic => self.path.extend(block.labels.first()),
            _ => {}
        }

        self.block(&descent, block, visit);
        self.path.truncate(outer);
    }
}
