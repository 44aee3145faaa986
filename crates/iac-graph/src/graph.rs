//! Terraform's dependency graph at the level of blocks. An edge leads from a block to what it needs.
//!
//! Each scope has a node per declaration and one for its entry, which stands for the call's `count`, `for_each`
//! and `depends_on`. The node of a `module` block stands for the whole of the module.

use crate::{ModuleTree, ScopeId, Target};
use iac_model::{Declaration, DeclarationId, Engine, Kind, Location, Reference, ReferenceId, Role};
pub use petgraph::Direction;
use petgraph::graph::{DiGraph, EdgeReference, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::sync::Arc;

pub type Node = NodeIndex;

pub struct Graph {
    pub tree: Arc<ModuleTree>,
    pub(crate) edges: DiGraph<ScopeId, Link>,
    /// By scope; its declarations follow it.
    entries: Vec<u32>,
    /// By scope. One that is not built has only its entry.
    built: Vec<bool>,
    /// The nodes that refer to something that is not declared.
    pub(crate) dangling: Vec<(Node, ScopeId, ReferenceId)>,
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

const ENTRY_ARGUMENTS: [&str; 4] = ["count", "for_each", "depends_on", "enabled"];

impl Graph {
    pub fn build(tree: Arc<ModuleTree>) -> Self {
        Self::build_part(tree, |_| true)
    }

    /// Has only the edges from some of the root's declarations, and from all that those call.
    pub(crate) fn build_part(
        tree: Arc<ModuleTree>,
        is_wanted: impl Fn(Declaration) -> bool,
    ) -> Self {
        let mut graph = Self {
            tree: tree.clone(),
            edges: DiGraph::new(),
            entries: Vec::new(),
            built: Vec::new(),
            dangling: Vec::new(),
        };
        for scope in tree.ids() {
            let is_built = tree.call(scope).is_none_or(|(parent, call)| {
                if parent == ScopeId::ROOT {
                    is_wanted(call)
                } else {
                    graph.is_built(parent)
                }
            });
            graph.built.push(is_built);
            graph.entries.push(graph.edges.node_count() as u32);
            for _ in 0..=tree
                .module(scope)
                .filter(|_| is_built)
                .map_or(0, |module| module.declarations().len())
            {
                graph.edges.add_node(scope);
            }
        }
        for (scope, module) in tree.modules() {
            if !graph.is_built(scope) {
                continue;
            }
            let mut providers = FxHashMap::default();
            for declaration in module
                .declarations()
                .filter(|&each| scope != ScopeId::ROOT || is_wanted(each))
            {
                graph.connect(&tree, scope, declaration);
                if declaration.kind().is_typed() {
                    let configured = providers
                        .entry(declaration.provider())
                        .or_insert_with_key(|wanted| tree.provider_block(scope, wanted.clone()));
                    if let Some((owner, block)) = *configured {
                        graph.edges.add_edge(
                            graph.node(scope, declaration.id),
                            graph.node(owner, block.id),
                            Link::Provider,
                        );
                    }
                }
            }
        }
        graph
    }

    fn is_built(&self, scope: ScopeId) -> bool {
        self.built[scope.0 as usize]
    }

    fn connect(&mut self, tree: &ModuleTree, scope: ScopeId, declaration: Declaration) {
        let mut node = self.node(scope, declaration.id);
        if let Some((parent, call)) = tree.scope(scope).parent
            && !matches!(declaration.kind(), Kind::Unnamed | Kind::Provider)
        {
            self.edges.add_edge(node, self.entry(scope), Link::Within);
            self.edges
                .add_edge(self.node(parent, call), node, Link::Contains);
        }
        match (declaration.kind(), tree.child(scope, declaration.id)) {
            (_, Some(child)) => return self.connect_call(tree, scope, declaration, child),
            (Kind::Unnamed, _) => match self.imported(scope, declaration) {
                Some(resource) => node = resource,
                None => return,
            },
            _ => {}
        }
        for (id, reference) in declaration.references() {
            self.refer(tree, node, scope, reference, Link::Reference(scope, id));
        }
    }

    fn connect_call(
        &mut self,
        tree: &ModuleTree,
        scope: ScopeId,
        call: Declaration,
        child: ScopeId,
    ) {
        let (whole, entry) = (self.node(scope, call.id), self.entry(child));
        self.edges.add_edge(whole, entry, Link::Contains);
        self.edges.add_edge(entry, self.entry(scope), Link::Within);
        for (id, reference) in call.references() {
            let variable = tree
                .module(child)
                .and_then(|module| module.named(Kind::Variable, &reference.argument));
            let user = match variable {
                Some(variable) => self.node(child, variable.id),
                None if ENTRY_ARGUMENTS.contains(&&*reference.argument)
                    || reference.argument == "providers" =>
                {
                    entry
                }
                None => whole,
            };
            self.refer(tree, user, scope, reference, Link::Reference(scope, id));
            if tree.module(child).is_none() && user == whole {
                self.refer(tree, entry, scope, reference, Link::Possible(scope, id));
            }
        }
    }

    /// The resource that an `import` block aims at, or the entry of the unseen module that holds it.
    fn imported(&self, scope: ScopeId, block: Declaration) -> Option<Node> {
        let target = Target::from_expression(
            block
                .expression("to")
                .filter(|_| block.address().ty == "import")?,
        )?;
        self.locate(scope, &target)
    }

    /// The node of the block that a target names, whatever its keys. Inside an unseen module, that module's entry.
    pub(crate) fn locate(&self, mut scope: ScopeId, target: &Target) -> Option<Node> {
        for (name, _) in &target.modules {
            scope = self.tree.child_named(scope, name)?;
            if self.tree.module(scope).is_none() || !self.is_built(scope) {
                return Some(self.entry(scope));
            }
        }
        match &target.resource {
            Some((address, _)) => Some(self.node(scope, self.tree.module(scope)?.get(address)?.id)),
            None => Some(self.entry(scope)),
        }
    }

    fn refer(
        &mut self,
        tree: &ModuleTree,
        user: Node,
        scope: ScopeId,
        reference: &Reference,
        link: Link,
    ) {
        let Some(module) = tree.module(scope) else {
            return;
        };
        let needed = match (reference.role, reference.target.kind) {
            (Role::ProviderFunction, _) if module.engine == Engine::Tofu => tree
                .provider_block(scope, reference.target.clone())
                .map(|(owner, block)| self.node(owner, block.id)),
            (_, Kind::Builtin | Kind::Malformed) => None,
            _ if !reference.is_dependency() => None,
            _ => {
                let found = module.get(&reference.target);
                if let (None, Link::Reference(_, id)) = (found, link) {
                    self.dangling.push((user, scope, id));
                }
                found.map(|found| self.referent(scope, found, reference))
            }
        };
        // A resource may name itself in a provisioner, and a variable in its validation; a local may not.
        if let Some(needed) =
            needed.filter(|&needed| needed != user || self.kind(user) == Some(Kind::Local))
        {
            self.edges.add_edge(user, needed, link);
        }
    }

    fn referent(&self, scope: ScopeId, found: Declaration, reference: &Reference) -> Node {
        let output = || {
            let (child, name) = (self.tree.child(scope, found.id)?, reference.member_name()?);
            let Some(module) = self.tree.module(child).filter(|_| self.is_built(child)) else {
                return Some(self.entry(child));
            };
            Some(self.node(child, module.named(Kind::Output, name)?.id))
        };
        if found.kind() == Kind::Module {
            output()
        } else {
            None
        }
        .unwrap_or(self.node(scope, found.id))
    }

    pub fn node(&self, scope: ScopeId, declaration: DeclarationId) -> Node {
        Node::from(self.entries[scope.0 as usize] + 1 + declaration.0)
    }

    /// The declarations that a node needs directly, or that need it, each with the reference if there is one.
    pub fn neighbours(
        &self,
        node: Node,
        direction: Direction,
    ) -> Vec<(Declaration<'_>, Option<Hop>)> {
        let mut found = Vec::new();
        let mut pending = vec![node];
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(near) = pending.pop() {
            for edge in self.edges.edges_directed(near, direction) {
                let far = if direction == Direction::Outgoing {
                    edge.target()
                } else {
                    edge.source()
                };
                match self.declaration(far) {
                    Some(declaration) => found.push((
                        declaration,
                        self.hop(edge.source(), edge.target(), *edge.weight()),
                    )),
                    None => pending.extend(seen.insert(far).then_some(far)),
                }
            }
        }
        found
    }

    pub(crate) fn entry(&self, scope: ScopeId) -> Node {
        Node::from(self.entries[scope.0 as usize])
    }

    pub(crate) fn scope(&self, node: Node) -> ScopeId {
        self.edges[node]
    }

    /// `None` for an entry.
    pub(crate) fn declaration(&self, node: Node) -> Option<Declaration<'_>> {
        let scope = self.scope(node);
        let id = (node.index() as u32).checked_sub(self.entries[scope.0 as usize] + 1)?;
        Some(self.tree.module(scope)?.declaration(DeclarationId(id)))
    }

    pub(crate) fn kind(&self, node: Node) -> Option<Kind> {
        self.declaration(node).map(Declaration::kind)
    }

    pub(crate) fn is_resource(&self, node: Node) -> bool {
        self.kind(node).is_some_and(Kind::is_resource)
    }

    /// Whether it is the entry of a module that we cannot see into.
    pub(crate) fn is_unseen(&self, node: Node) -> bool {
        self.tree.module(self.scope(node)).is_none()
    }

    pub(crate) fn address(&self, node: Node) -> String {
        let scope = self.tree.scope(self.scope(node));
        match self.declaration(node) {
            Some(declaration) => format!("{}{}", scope.prefix, declaration.address()),
            None => scope.address().to_owned(),
        }
    }

    pub(crate) fn reference(&self, link: Link) -> Option<iac_model::Located<'_, Reference>> {
        let (Link::Reference(scope, id) | Link::Possible(scope, id)) = link else {
            return None;
        };
        Some(self.tree.module(scope)?.reference(id))
    }

    /// What there is to show of an edge. Those that only express nesting have nothing.
    pub(crate) fn hop(&self, from: Node, to: Node, link: Link) -> Option<Hop> {
        let (Link::Reference(scope, _) | Link::Possible(scope, _)) = link else {
            let user = self
                .declaration(from)
                .filter(|_| matches!(link, Link::Provider))?;
            let location = user
                .attribute("provider")
                .map_or(user.location(), |written| {
                    written.file.at(written.node.value.span)
                });
            return Some(Hop {
                address: self.address(to),
                argument: "provider".into(),
                location,
            });
        };
        let found = self.reference(link)?;
        let mut address = format!("{}{}", self.tree.scope(scope).prefix, found.node.target);
        if let Some(output) = found
            .node
            .member_name()
            .filter(|_| found.node.target.kind == Kind::Module && self.scope(to) != scope)
        {
            address.extend([".", output]);
        }
        Some(Hop {
            address,
            argument: found.node.argument.clone(),
            location: found.file.at(found.node.span),
        })
    }
}
