//! References, with what their module knows of them.

use super::{Declaration, DeclarationId, DefinitionId, Module, Repetition};
use crate::address::Address;
use crate::file::{Located, SourceFile};
use crate::guards::Guards;
use crate::kind::Kind;
use crate::reference::{Access, AccessKind, Reference, Role};
use crate::source::Location;
use std::sync::Arc;

/// A reference in its module: it knows its declaration, the steps left over and its guards.
#[derive(Clone, Copy)]
pub struct Resolved<'a> {
    pub id: ReferenceId,
    /// The declaration that it is written in.
    pub owner: Declaration<'a>,
    pub file: &'a Arc<SourceFile>,
    pub node: &'a Reference,
}

/// A reference's place in its module.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReferenceId {
    owner: DeclarationId,
    definition: DefinitionId,
    index: u32,
}

/// What the steps after `module.name` read, given how the call is repeated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ModuleRead<'a> {
    /// An output, of one instance or of each. The step may be computed.
    Output(&'a Access),
    /// A name directly on a call with `count`, which needs an index first.
    MissingIndex(&'a Access),
    /// The instances, or one of them, as a whole.
    Whole,
}

impl Module {
    /// What it refers to and does not declare, in order. Terragrunt may generate that.
    pub fn undeclared(&self) -> &[Address] {
        self.undeclared.get_or_init(|| {
            let mut missing = std::collections::BTreeSet::new();
            let definitions = self.files.iter().flat_map(|file| &file.definitions);

            for reference in definitions.flat_map(|definition| &definition.references) {
                let target = &reference.target;
                let needs_declaration = match reference.role {
                    Role::Dependency => !matches!(target.kind, Kind::Builtin | Kind::Malformed),
                    Role::Provider => !self.asks_caller_for(target),
                    Role::Mention | Role::ProviderFunction => false,
                };
                if needs_declaration
                    && !target.name.is_empty()
                    && !reference.is_doubtful()
                    && self.get(target).is_none()
                {
                    missing.insert(target.clone());
                }
            }
            missing.into_iter().collect()
        })
    }

    fn asks_caller_for(&self, provider: &Address) -> bool {
        self.requirement(&provider.ty)
            .is_some_and(|requirement| requirement.aliases.contains(provider))
    }

    /// The reference with an id from this module.
    pub fn reference(&self, id: ReferenceId) -> Resolved<'_> {
        let definition = self.definition(id.definition);
        Resolved {
            id,
            owner: self.declaration(id.owner),
            file: definition.file,
            node: &definition.node.references[id.index as usize],
        }
    }
}

impl<'a> Declaration<'a> {
    /// The references in the arguments that are in force.
    pub fn references(self) -> impl Iterator<Item = Resolved<'a>> + use<'a> {
        let has_overrides = self.has_overrides();

        self.definition_ids()
            .enumerate()
            .flat_map(move |(position, definition)| {
                self.references_in(definition).filter(move |reference| {
                    !has_overrides || self.is_in_force(position, &reference.node.place)
                })
            })
    }

    fn references_in(
        self,
        definition: DefinitionId,
    ) -> impl Iterator<Item = Resolved<'a>> + use<'a> {
        let Located { file, node } = self.module.definition(definition);

        (0..)
            .zip(&node.references)
            .map(move |(index, node)| Resolved {
                id: ReferenceId {
                    owner: self.id,
                    definition,
                    index,
                },
                owner: self,
                file,
                node,
            })
    }

    /// The guards of everything in it, apart from its repetition.
    pub(super) fn own_guards(self) -> Guards {
        if self.is_evaluated() {
            Guards::empty()
        } else {
            Guards::DORMANT
        }
    }

    /// What these steps read of a module call.
    pub fn module_read(self, steps: &[Access]) -> ModuleRead<'_> {
        let Some(first) = steps.first() else {
            return ModuleRead::Whole;
        };

        let output = match (self.repetition(), &first.kind) {
            (Repetition::Count(_), AccessKind::Attribute(_)) => {
                return ModuleRead::MissingIndex(first);
            }
            // A splat wraps a map in a list, so the next name is a key.
            (Repetition::ForEach(_), AccessKind::Splat) => None,
            (Repetition::Count(_) | Repetition::ForEach(_), _) | (_, AccessKind::Splat) => {
                steps.get(1)
            }
            _ => Some(first),
        };
        output.map_or(ModuleRead::Whole, ModuleRead::Output)
    }
}

impl<'a> Resolved<'a> {
    /// The declaration that it names. A built-in name has none.
    pub fn declaration(self) -> Option<Declaration<'a>> {
        self.owner.module.get(&self.node.target)
    }

    /// All that guards it: in its expression, in its block, and by the block's repetition.
    pub fn guards(self) -> Guards {
        let mut guards = self.node.guards | self.owner.own_guards();

        let is_single = matches!(self.owner.repetition(), Repetition::Single);
        if !is_single && !self.node.place.slot.is_repetition() {
            guards |= Guards::REPEATED;
        }
        guards
    }

    /// For a reference to a declared module call, what it reads of it.
    pub fn module_read(self) -> Option<ModuleRead<'a>> {
        if self.node.target.kind != Kind::Module {
            return None;
        }
        Some(self.declaration()?.module_read(&self.node.steps))
    }

    /// Where it is written, from its first word to its target's name.
    pub fn location(self) -> Location {
        self.file.at(self.node.span)
    }
}
