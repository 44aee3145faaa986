//! Terraform's dependency graph at the level of blocks. An edge leads from a block to what it needs.
//!
//! Each scope has a node for each declaration and one for its entry, which stands for the call's
//! `count`, `for_each` and `depends_on`. The node of a `module` block stands for the whole of the
//! module.

mod build;

use iac_model::{Declaration, DeclarationId, Kind, Location, ReferenceId, Resolved, Slot, Target};
use iac_sema::{ModuleTree, ScopeId};
use petgraph::Direction;
use petgraph::graph::{DiGraph, EdgeReference, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use std::sync::Arc;

/// A declaration in one scope, or a scope's entry.
pub type Node = NodeIndex;

/// What each block of a root and its modules needs.
pub struct Graph {
    pub tree: Arc<ModuleTree>,
    pub(crate) edges: DiGraph<ScopeId, Link>,
    /// By scope; its declarations follow it.
    entries: Vec<u32>,
    /// By scope. One that is not built has only its entry.
    built: Vec<bool>,
    /// The nodes that refer to something that is not declared, each with that reference.
    pub(crate) dangling: Vec<(Node, Link)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Link {
    Reference(ScopeId, ReferenceId),
    /// An input of a module that we cannot see into, which may or may not use it.
    Possible(ScopeId, ReferenceId),
    Provider,
    /// From a whole module to each of its parts.
    Contains,
    /// From each part of a module to its entry.
    Within,
}

pub(crate) type Edge<'a> = EdgeReference<'a, Link>;

/// One reference on a chain, at the place where it is written.
#[derive(Clone, Debug)]
pub struct Hop {
    /// What is referred to, with the path of the module that the reference is in.
    pub address: String,
    /// The argument that holds the reference.
    pub argument: SmolStr,
    pub location: Location,
}

impl Graph {
    /// The node of a declaration.
    pub fn node(&self, scope: ScopeId, declaration: DeclarationId) -> Node {
        Node::from(self.entries[scope.index()] + 1 + declaration.0)
    }

    /// The declarations that a node needs directly, or that need it, each with the reference if
    /// there is one.
    pub fn neighbours(
        &self,
        node: Node,
        direction: Direction,
    ) -> Vec<(Declaration<'_>, Option<Hop>)> {
        let mut found = Vec::new();
        let mut pending = vec![node];
        let mut seen_entries = FxHashSet::default();

        while let Some(near) = pending.pop() {
            for edge in self.edges.edges_directed(near, direction) {
                let far = far_end(edge, direction);
                if let Some(declaration) = self.declaration(far) {
                    found.push((
                        declaration,
                        self.hop(edge.source(), edge.target(), *edge.weight()),
                    ));
                } else if seen_entries.insert(far) {
                    pending.push(far);
                }
            }
        }
        found
    }

    /// The node of the block that a target names, whatever its keys. Inside an unseen module, that
    /// module's entry.
    pub(crate) fn locate(&self, mut scope: ScopeId, target: &Target) -> Option<Node> {
        for step in &target.modules {
            scope = self.tree.child_named(scope, &step.name)?;
            if self.tree.module(scope).is_none() || !self.is_built(scope) {
                return Some(self.entry(scope));
            }
        }

        let Some(resource) = &target.resource else {
            return Some(self.entry(scope));
        };
        let block = self.tree.module(scope)?.get(&resource.address)?;
        Some(self.node(scope, block.id))
    }

    /// Every resource in and below a scope, and the entry of each unseen module there.
    pub(crate) fn resources_under(&self, top: ScopeId) -> Vec<Node> {
        let mut nodes = Vec::new();

        for scope in self.tree.descendants(top) {
            let Some(module) = self.tree.module(scope) else {
                nodes.push(self.entry(scope));
                continue;
            };

            let resources = module
                .declarations()
                .filter(|block| block.kind().is_resource());
            nodes.extend(resources.map(|resource| self.node(scope, resource.id)));
        }
        nodes
    }

    pub(crate) fn entry(&self, scope: ScopeId) -> Node {
        Node::from(self.entries[scope.index()])
    }

    pub(crate) fn scope(&self, node: Node) -> ScopeId {
        self.edges[node]
    }

    /// `None` for an entry.
    pub(crate) fn declaration(&self, node: Node) -> Option<Declaration<'_>> {
        let scope = self.scope(node);
        let id = (node.index() as u32).checked_sub(self.entries[scope.index()] + 1)?;
        Some(self.tree.module(scope)?.declaration(DeclarationId(id)))
    }

    pub(crate) fn kind(&self, node: Node) -> Option<Kind> {
        self.declaration(node).map(Declaration::kind)
    }

    pub(crate) fn is_resource(&self, node: Node) -> bool {
        self.kind(node).is_some_and(Kind::is_resource)
    }

    /// Whether a plan lists it. It never lists an ephemeral resource.
    pub(crate) fn is_listed(&self, node: Node) -> bool {
        matches!(self.kind(node), Some(Kind::Resource | Kind::Data))
    }

    /// Whether it is the entry of a module that we cannot see into.
    pub(crate) fn is_unseen(&self, node: Node) -> bool {
        self.tree.module(self.scope(node)).is_none()
    }

    /// An entry has the address of its call.
    pub(crate) fn address(&self, node: Node) -> String {
        let scope = self.scope(node);

        match self.declaration(node) {
            Some(declaration) => self.tree.address(scope, declaration),
            None => self.tree.scope(scope).address().to_owned(),
        }
    }

    pub(crate) fn reference(&self, link: Link) -> Option<Resolved<'_>> {
        let (Link::Reference(scope, id) | Link::Possible(scope, id)) = link else {
            return None;
        };
        Some(self.tree.module(scope)?.reference(id))
    }

    /// What there is to show of an edge. Those that only express nesting have nothing.
    pub(crate) fn hop(&self, from: Node, to: Node, link: Link) -> Option<Hop> {
        let scope = match link {
            Link::Reference(scope, _) | Link::Possible(scope, _) => scope,
            Link::Provider => return self.provider_hop(from, to),
            Link::Contains | Link::Within => return None,
        };
        let reference = self.reference(link)?;

        let mut address = format!("{}{}", self.tree.scope(scope).prefix, reference.node.target);
        let leads_into_module =
            reference.node.target.kind == Kind::Module && self.scope(to) != scope;
        if leads_into_module && let Some(output) = reference.node.member_name() {
            address.extend([".", output]);
        }

        Some(Hop {
            address,
            argument: reference.node.place.name.clone(),
            location: reference.location(),
        })
    }

    fn provider_hop(&self, resource: Node, provider: Node) -> Option<Hop> {
        let resource = self.declaration(resource)?;
        let location = match resource.get(Slot::Provider) {
            Some(written) => written.value().location(),
            None => resource.location(),
        };

        Some(Hop {
            address: self.address(provider),
            argument: Slot::Provider.keyword().into(),
            location,
        })
    }

    fn is_built(&self, scope: ScopeId) -> bool {
        self.built[scope.index()]
    }
}

/// The end of an edge that a walk in this direction arrives at.
pub(crate) fn far_end(edge: Edge, direction: Direction) -> Node {
    match direction {
        Direction::Outgoing => edge.target(),
        Direction::Incoming => edge.source(),
    }
}
