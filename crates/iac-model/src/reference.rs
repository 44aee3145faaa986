//! Finding the references in a block: which arguments hold expressions, and which hold keywords or addresses.

use crate::{Address, Kind};
use iac_syntax::{Attribute, Block, Body, Expr, ExprKind, Item, Name, Span, Step};
use smol_str::SmolStr;

#[derive(Clone, Debug)]
pub struct Reference {
    pub target: Address,
    /// From the first word to the target's name.
    pub span: Span,
    pub name_span: Span,
    /// The attribute that is read next, directly or after one literal key.
    pub member: Option<Name>,
    /// Whether an index or splat follows the name.
    pub is_indexed: bool,
    /// The argument or nested block that holds it, counting those of `lifecycle` as the block's own.
    pub argument: SmolStr,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Value,
    /// A dependency, but in a place that Terraform may never evaluate, such as a `dynamic` block's content.
    Dormant,
    /// Saved from an expression that does not parse.
    Salvaged,
    /// In `moved`, `removed`, an import's `to` or a test's list of objects: a name, but no dependency.
    Mention,
    /// In `provider` or `providers`.
    Provider,
    /// A call of `provider::name::function`.
    ProviderFunction,
}

impl Reference {
    pub fn is_dependency(&self) -> bool {
        matches!(self.role, Role::Value | Role::Dormant | Role::Salvaged)
    }

    pub fn member_name(&self) -> Option<&str> {
        self.member.as_ref().map(|member| member.text.as_str())
    }
}

pub(crate) struct Collector<'a> {
    found: Vec<Reference>,
    bound: Vec<&'a Name>,
    argument: SmolStr,
    in_test: bool,
}

impl<'a> Collector<'a> {
    pub(crate) fn new(in_test: bool) -> Self {
        Self {
            found: Vec::new(),
            bound: Vec::new(),
            argument: SmolStr::default(),
            in_test,
        }
    }

    pub(crate) fn local(&mut self, local: &'a Attribute) -> Box<[Reference]> {
        self.argument = local.name.text.clone();
        self.value(&local.value, Role::Value);
        self.found.drain(..).collect()
    }

    pub(crate) fn block(&mut self, block: &'a Block, kind: Kind) -> Box<[Reference]> {
        let keyword = block.kind.text.as_str();
        for item in &block.body.items {
            self.argument = item.name().text.clone();
            match item {
                Item::Attribute(attribute) => self.own_argument(keyword, kind, attribute),
                Item::Block(nested) => self.own_block(block, nested),
            }
        }
        if matches!(keyword, "terraform" | "language") {
            // Only OpenTofu's early evaluation gives names a meaning here.
            self.found
                .retain(|reference| matches!(reference.target.kind, Kind::Variable | Kind::Local));
        }
        self.found.drain(..).collect()
    }

    fn own_argument(
        &mut self,
        keyword: &str,
        kind: Kind,
        Attribute { name, value }: &'a Attribute,
    ) {
        match (keyword, name.text.as_str()) {
            ("variable" | "output", "type") | ("run", "command" | "providers") => {}
            // Misplaced, which is an error of its own.
            (_, "ignore_changes" | "lifecycle") if kind.is_typed() => {}
            (_, "override_during") if self.in_test => {}
            ("moved" | "removed", _) | ("import", "to") | ("run", "expect_failures") => {
                self.mentions(value)
            }
            (_, "target") if self.in_test && keyword.starts_with("override_") => {
                self.mentions(value)
            }
            (_, "provider") if kind.is_typed() || keyword == "import" => self.provider(value),
            ("module", "providers") => value
                .as_object()
                .into_iter()
                .flatten()
                .for_each(|(_, passed)| self.provider(passed)),
            (_, "depends_on") => self.listed(value),
            _ => self.value(value, Role::Value),
        }
    }

    fn own_block(&mut self, parent: &Block, block: &'a Block) {
        match (parent.kind.text.as_str(), block.kind.text.as_str()) {
            ("check", "data") => {}
            ("terraform", _) => self.body(&block.body, Role::Salvaged),
            (_, "lifecycle" | "_") => {
                for item in &block.body.items {
                    self.argument = item.name().text.clone();
                    match item {
                        Item::Attribute(attribute)
                            if attribute.name.text == "replace_triggered_by" =>
                        {
                            self.listed(&attribute.value)
                        }
                        // `ignore_changes` and its misspellings name attributes, not other blocks.
                        Item::Attribute(attribute)
                            if block.kind.text != "_"
                                && !matches!(
                                    &*attribute.name.text,
                                    "enabled" | "prevent_destroy" | "destroy"
                                ) => {}
                        _ => self.item(item, &block.kind.text, Role::Value),
                    }
                }
            }
            ("resource", "connection") if parent.body.block("provisioner").is_none() => {
                self.body(&block.body, Role::Dormant)
            }
            _ => {
                self.argument = block
                    .generated()
                    .map_or(&block.kind, |(kind, _)| kind)
                    .text
                    .clone();
                // A generated `lifecycle` is an error of its own.
                if self.argument != "lifecycle" {
                    self.nested(block, Role::Value);
                }
            }
        }
    }

    fn body(&mut self, body: &'a Body, role: Role) {
        body.items.iter().for_each(|item| self.item(item, "", role));
    }

    fn item(&mut self, item: &'a Item, parent: &str, role: Role) {
        match (item, parent, item.name().text.as_str()) {
            (Item::Block(block), ..) => self.nested(block, role),
            (_, _, "ignore_changes") if parent != "_" => {}
            (_, "provisioner", "when" | "on_failure")
            | (_, "action_trigger", "events" | "on_failure")
            | (_, "plan_options", "mode") => {}
            (Item::Attribute(attribute), _, "override_during" | "target" | "replace")
                if self.in_test && parent != "variables" =>
            {
                self.mentions(&attribute.value);
            }
            (Item::Attribute(attribute), ..) => self.value(&attribute.value, role),
        }
    }

    fn nested(&mut self, block: &'a Block, role: Role) {
        let Some(iterator) = block.iterator() else {
            return block
                .body
                .items
                .iter()
                .for_each(|item| self.item(item, &block.kind.text, role));
        };
        let collection = block.body.value("for_each");
        collection.inspect(|collection| self.value(collection, role));
        let is_filled = collection.is_some_and(|collection| {
            collection
                .as_tuple()
                .is_some_and(|elements| !elements.is_empty())
                || collection
                    .as_object()
                    .is_some_and(|entries| !entries.is_empty())
        });
        let role = if role == Role::Value && !is_filled {
            Role::Dormant
        } else {
            role
        };
        self.bound.push(iterator);
        let inner = block
            .body
            .items
            .iter()
            .filter(|item| !matches!(&*item.name().text, "for_each" | "iterator"));
        inner.for_each(|item| self.item(item, "", role));
        self.bound.pop();
    }

    /// A list of references, each of which may be in quotes.
    fn listed(&mut self, list: &'a Expr) {
        for element in list.as_tuple().unwrap_or(std::slice::from_ref(list)) {
            match element.unquoted().as_ref().and_then(Expr::as_path) {
                Some((root, steps)) => self.sink(Role::Value).path(root, steps),
                None => self.value(element, Role::Value),
            }
        }
    }

    fn mentions(&mut self, list: &'a Expr) {
        for element in list.as_tuple().unwrap_or(std::slice::from_ref(list)) {
            if let Some((root, steps @ [_, ..])) = element.as_path() {
                self.sink(Role::Mention).path(root, steps);
                self.keys(element);
            }
        }
    }

    fn provider(&mut self, value: &'a Expr) {
        if let Some((root, steps)) = value.or_unquoted().as_path() {
            let (target, name_span) = Address::of_provider(root, steps);
            self.sink(Role::Provider)
                .push(target, root.span, name_span, &[]);
            self.keys(value);
        }
    }

    fn keys(&mut self, path: &'a Expr) {
        path.for_each_child(&mut Vec::new(), &mut |key, _| self.value(key, Role::Value));
    }

    fn value(&mut self, expr: &'a Expr, role: Role) {
        let mut bound = std::mem::take(&mut self.bound);
        self.sink(role).expression(expr, &mut bound);
        self.bound = bound;
    }

    fn sink(&mut self, role: Role) -> Sink<'_> {
        Sink {
            found: &mut self.found,
            argument: &self.argument,
            in_test: self.in_test,
            role,
        }
    }
}

struct Sink<'s> {
    found: &'s mut Vec<Reference>,
    argument: &'s SmolStr,
    in_test: bool,
    role: Role,
}

impl Sink<'_> {
    fn expression<'a>(&mut self, expr: &'a Expr, bound: &mut Vec<&'a Name>) {
        let role = self.role;
        match &expr.kind {
            ExprKind::Path(root, steps) if !bound.iter().any(|name| name.text == root.text) => {
                self.path(root, steps)
            }
            ExprKind::Invalid(_) => self.role = Role::Salvaged,
            // The second argument is a type.
            ExprKind::Call(call) if matches!(&*call.name.text, "convert" | "core::convert") => {
                return call
                    .arguments
                    .iter()
                    .take(1)
                    .for_each(|value| self.expression(value, bound));
            }
            ExprKind::Call(call)
                if role != Role::Salvaged && call.name.text.starts_with("provider::") =>
            {
                let parts: Vec<&str> = call.name.text.split("::").collect();
                let alias = if parts.len() > 3 { parts[2] } else { "" };
                self.role = Role::ProviderFunction;
                self.push(
                    Address::new(Kind::Provider, parts[1], alias),
                    call.name.span,
                    call.name.span,
                    &[],
                );
                self.role = role;
            }
            _ => {}
        }
        expr.for_each_child(bound, &mut |child, bound| self.expression(child, bound));
        self.role = role;
    }

    fn path(&mut self, root: &Name, steps: &[Step]) {
        let (target, used) = Address::of_path(&root.text, steps, self.in_test);
        let name_span = steps[..used].last().map_or(root.span, |step| step.span);
        self.push(target, root.span, name_span, &steps[used..]);
    }

    fn push(&mut self, target: Address, first: Span, name_span: Span, rest: &[Step]) {
        let keys = usize::from(rest.first().is_some_and(Step::is_literal_index));
        self.found.push(Reference {
            target,
            span: first.to(name_span),
            name_span,
            member: rest.get(keys).and_then(|step| {
                Some(Name {
                    text: step.name()?.clone(),
                    span: step.span,
                })
            }),
            is_indexed: rest.first().is_some_and(|step| step.name().is_none()),
            argument: self.argument.clone(),
            role: self.role,
        });
    }
}
