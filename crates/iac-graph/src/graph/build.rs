//! Making the nodes and edges. Comments cite the rules of `fixtures/target/README.md`.

use super::{Graph, Link, Node};
use iac_model::{Address, Declaration, Engine, Kind, Module, Resolved, Role, Slot};
use iac_sema::{Call, ModuleTree, ScopeId};
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;
use std::sync::Arc;

impl Graph {
    /// The whole graph of a root.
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
            let is_built = match tree.call(scope) {
                None => true,
                Some(call) if call.caller == ScopeId::ROOT => is_wanted(call.block),
                Some(call) => graph.is_built(call.caller),
            };
            graph.built.push(is_built);
            graph.add_nodes(scope, tree.module(scope));
        }

        for (scope, module) in tree.modules() {
            if !graph.is_built(scope) {
                continue;
            }

            let mut providers = FxHashMap::default();
            for declaration in module.declarations() {
                if scope == ScopeId::ROOT && !is_wanted(declaration) {
                    continue;
                }

                iac_value::checkpoint();
                graph.connect(&tree, scope, declaration);
                if declaration.kind().is_typed() {
                    graph.connect_provider(scope, declaration, &mut providers);
                }
            }
        }

        graph
    }

    fn add_nodes(&mut self, scope: ScopeId, module: Option<&Module>) {
        let entry = self.edges.add_node(scope);
        self.entries.push(entry.index() as u32);

        if self.is_built(scope)
            && let Some(module) = module
        {
            for _ in module.declarations() {
                self.edges.add_node(scope);
            }
        }
    }

    fn connect(&mut self, tree: &ModuleTree, scope: ScopeId, declaration: Declaration) {
        let mut user = self.node(scope, declaration.id);

        // Rules 12 and 14.
        if let Some((caller, call)) = tree.scope(scope).parent
            && !matches!(declaration.kind(), Kind::Unnamed | Kind::Provider)
        {
            self.edges.add_edge(user, self.entry(scope), Link::Within);
            self.edges
                .add_edge(self.node(caller, call), user, Link::Contains);
        }

        if let Some(callee) = tree.child(scope, declaration.id) {
            return self.connect_call(
                tree,
                Call {
                    caller: scope,
                    block: declaration,
                    callee,
                },
            );
        }

        // Rule 10: what an `import` block reads is needed by the resource that it aims at.
        if declaration.kind() == Kind::Unnamed {
            let Some(resource) = declaration
                .imported()
                .and_then(|target| self.locate(scope, &target))
            else {
                return;
            };
            user = resource;
        }

        for reference in declaration.references() {
            self.refer(user, scope, reference, Link::Reference(scope, reference.id));
        }
    }

    /// Rule 9. `known` holds the node of each configuration that the scope has asked for so far.
    fn connect_provider(
        &mut self,
        scope: ScopeId,
        resource: Declaration,
        known: &mut FxHashMap<Address, Option<Node>>,
    ) {
        let provider = *known
            .entry(resource.provider())
            .or_insert_with_key(|wanted| self.provider_node(scope, wanted));

        if let Some(provider) = provider {
            self.edges
                .add_edge(self.node(scope, resource.id), provider, Link::Provider);
        }
    }

    fn provider_node(&self, scope: ScopeId, wanted: &Address) -> Option<Node> {
        let (owner, block) = self.tree.provider_block(scope, wanted.clone())?;
        Some(self.node(owner, block.id))
    }

    /// Rules 11 and 12.
    fn connect_call(&mut self, tree: &ModuleTree, call: Call) {
        let whole = self.node(call.caller, call.block.id);
        let entry = self.entry(call.callee);
        self.edges.add_edge(whole, entry, Link::Contains);
        self.edges
            .add_edge(entry, self.entry(call.caller), Link::Within);

        let called = tree.module(call.callee);
        for reference in call.block.references() {
            let place = &reference.node.place;
            let user = match place.slot {
                Slot::ModuleInput => {
                    match called.and_then(|module| module.named(Kind::Variable, &place.name)) {
                        Some(variable) => self.node(call.callee, variable.id),
                        None => whole,
                    }
                }
                Slot::Count | Slot::ForEach | Slot::Enabled | Slot::DependsOn | Slot::Providers => {
                    entry
                }
                _ => whole,
            };

            self.refer(
                user,
                call.caller,
                reference,
                Link::Reference(call.caller, reference.id),
            );
            if called.is_none() && user == whole {
                self.refer(
                    entry,
                    call.caller,
                    reference,
                    Link::Possible(call.caller, reference.id),
                );
            }
        }
    }

    fn refer(&mut self, user: Node, scope: ScopeId, reference: Resolved, link: Link) {
        let target = &reference.node.target;

        let needed = match reference.node.role {
            Role::ProviderFunction if reference.owner.module.engine == Engine::Tofu => {
                self.provider_node(scope, target)
            }
            Role::Dependency if !matches!(target.kind, Kind::Builtin | Kind::Malformed) => {
                let declaration = reference.declaration();
                if declaration.is_none() && matches!(link, Link::Reference(..)) {
                    self.dangling.push((user, link));
                }
                declaration.map(|declaration| self.referent(scope, declaration, reference))
            }
            _ => None,
        };
        let Some(needed) = needed else {
            return;
        };

        // A resource may name itself in a provisioner, and a variable in its validation; a local may not.
        if needed != user || self.kind(user) == Some(Kind::Local) {
            self.edges.add_edge(user, needed, link);
        }
    }

    /// Rules 13 and 14: one output of a module, or else all of what is referred to.
    fn referent(&self, scope: ScopeId, declaration: Declaration, reference: Resolved) -> Node {
        let whole = self.node(scope, declaration.id);
        if declaration.kind() != Kind::Module {
            return whole;
        }
        let (Some(child), Some(name)) = (
            self.tree.child(scope, declaration.id),
            reference.node.member_name(),
        ) else {
            return whole;
        };

        match self.tree.module(child) {
            Some(module) if self.is_built(child) => module
                .named(Kind::Output, name)
                .map_or(whole, |output| self.node(child, output.id)),
            _ => self.entry(child),
        }
    }
}
