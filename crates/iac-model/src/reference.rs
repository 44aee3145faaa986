//! The references in an argument, by how its slot is read.

use crate::address::{Address, Dialect};
use crate::guards::{Guards, walk_expression};
use crate::kind::Kind;
use crate::slot::Reading;
use crate::walk::{Argument, Place};
use iac_syntax::{Call, Expr, ExprKind, Name, Span, Step, StepKind};
use smol_str::SmolStr;

/// A use of a name, as one file tells it. [`crate::Resolved`] adds what the module knows.
#[derive(Clone, Debug)]
pub struct Reference {
    pub target: Address,
    /// From the first word to the target's name.
    pub span: Span,
    pub name_span: Span,
    /// The steps that are left after the target's name.
    pub steps: Box<[Access]>,
    pub place: Place,
    pub guards: Guards,
    pub role: Role,
}

/// Why a reference names its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It reads the target or waits for it.
    Dependency,
    /// In `moved`, `removed`, an import's `to` or a test's list of objects: only a name.
    Mention,
    /// In `provider` or `providers`.
    Provider,
    /// A call of `provider::name::function`.
    ProviderFunction,
}

/// One step into the value that a reference names.
#[derive(Clone, Debug, PartialEq)]
pub struct Access {
    pub kind: AccessKind,
    /// A name without its dot; an index with its brackets.
    pub span: Span,
}

/// How a step is written.
#[derive(Clone, Debug, PartialEq)]
pub enum AccessKind {
    /// `.name`, which is empty after a dangling dot.
    Attribute(SmolStr),
    /// `["name"]`
    Key(SmolStr),
    /// `[0]`, `.0` or `[true]`
    Index,
    /// An index that must be evaluated.
    Computed,
    Splat,
}

impl Reference {
    /// The span of the name with all its steps.
    pub fn whole_span(&self) -> Span {
        self.steps
            .last()
            .map_or(self.span, |last| self.span.to(last.span))
    }

    /// Whether its target must be worked out before its own block.
    pub fn is_dependency(&self) -> bool {
        self.role == Role::Dependency
    }

    /// Whether it may be no reference at all, so that nothing should be reported of it.
    pub fn is_doubtful(&self) -> bool {
        self.guards.contains(Guards::DOUBTFUL)
    }

    /// The attribute that is read next, directly or after one literal key. That is as far as
    /// Terraform looks when it decides which output of a module a reference depends on.
    pub fn member(&self) -> Option<&Access> {
        let step = match &*self.steps {
            [
                Access {
                    kind: AccessKind::Key(_) | AccessKind::Index,
                    ..
                },
                second,
                ..,
            ] => second,
            steps => steps.first()?,
        };
        if step.attribute().is_some() {
            Some(step)
        } else {
            None
        }
    }

    /// The name of [`Self::member`].
    pub fn member_name(&self) -> Option<&str> {
        self.member()?.attribute()
    }
}

impl Access {
    /// What kind of step this is.
    pub fn of(step: &Step) -> Self {
        let kind = match &step.kind {
            StepKind::Attribute(name) => AccessKind::Attribute(name.clone()),
            StepKind::Index(key) if let ExprKind::String(name) = &key.kind => {
                AccessKind::Key(name.clone())
            }
            StepKind::AttributeSplat | StepKind::FullSplat => AccessKind::Splat,
            _ if step.is_literal_index() => AccessKind::Index,
            _ => AccessKind::Computed,
        };
        Self {
            kind,
            span: step.span,
        }
    }

    /// The name after a dot.
    pub fn attribute(&self) -> Option<&str> {
        match &self.kind {
            AccessKind::Attribute(name) => Some(name),
            _ => None,
        }
    }

    /// The name after a dot, or in brackets and quotes.
    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            AccessKind::Attribute(name) | AccessKind::Key(name) => Some(name),
            _ => None,
        }
    }
}

/// Adds the references in one argument to `found`.
pub(crate) fn collect(argument: &Argument, dialect: Dialect, found: &mut Vec<Reference>) {
    let mut collector = Collector {
        argument,
        dialect,
        found,
    };
    let value = &argument.attribute.value;
    let elements = value.as_tuple().unwrap_or(std::slice::from_ref(value));

    match argument.place.slot.reading() {
        Reading::Value => collector.value(value),
        Reading::Dependencies => {
            for element in elements {
                collector.dependency(element);
            }
        }
        Reading::Addresses => {
            for element in elements {
                collector.mention(element);
            }
        }
        Reading::Provider => collector.provider(value),
        Reading::ProviderMap => {
            for (_, passed) in value.as_object().unwrap_or_default() {
                collector.provider(passed);
            }
        }
        Reading::Type | Reading::Words => {}
    }
}

struct Collector<'a, 'c> {
    argument: &'c Argument<'a, 'c>,
    dialect: Dialect,
    found: &'c mut Vec<Reference>,
}

impl<'a> Collector<'a, '_> {
    fn value(&mut self, value: &'a Expr) {
        let mut iterators = self.argument.iterator_names();

        walk_expression(
            value,
            self.argument.guards,
            &mut iterators,
            &mut |expr, guards, iterators| match &expr.kind {
                ExprKind::Path(root, steps)
                    if iterators.iter().all(|name| name.text != root.text) =>
                {
                    self.path(root, steps, Role::Dependency, guards);
                }
                ExprKind::Call(call) if !guards.contains(Guards::DOUBTFUL) => {
                    self.provider_function(call, guards)
                }
                _ => {}
            },
        );
    }

    fn dependency(&mut self, element: &'a Expr) {
        match element.unquoted().as_ref().and_then(Expr::as_path) {
            Some((root, steps)) => self.path(root, steps, Role::Dependency, self.argument.guards),
            None => self.value(element),
        }
    }

    fn mention(&mut self, element: &'a Expr) {
        if let Some((root, steps @ [_, ..])) = element.as_path() {
            self.path(root, steps, Role::Mention, self.argument.guards);
            self.keys_of(element);
        }
    }

    fn provider(&mut self, value: &'a Expr) {
        let unquoted = value.or_unquoted();
        let (Some(target), Some((root, steps))) =
            (Address::of_provider(&unquoted), unquoted.as_path())
        else {
            return;
        };

        let name_span = match steps.first() {
            Some(alias) if alias.name().is_some() => alias.span,
            _ => root.span,
        };
        self.push(
            target,
            root.span.to(name_span),
            name_span,
            Role::Provider,
            self.argument.guards,
        );
        self.keys_of(value);
    }

    fn provider_function(&mut self, call: &Call, guards: Guards) {
        let Some(rest) = call.name.text.strip_prefix("provider::") else {
            return;
        };

        let parts: Vec<&str> = rest.split("::").collect();
        let alias = if parts.len() > 2 { parts[1] } else { "" };
        let target = Address::new(Kind::Provider, parts[0], alias);
        self.push(
            target,
            call.name.span,
            call.name.span,
            Role::ProviderFunction,
            guards,
        );
    }

    /// The keys in an address are evaluated, although the address is not.
    fn keys_of(&mut self, address: &'a Expr) {
        address.for_each_child(&mut Vec::new(), &mut |key, _| self.value(key));
    }

    fn path(&mut self, root: &Name, steps: &[Step], role: Role, guards: Guards) {
        let start = Address::of_path(&root.text, steps, self.dialect);
        let (used, left) = steps.split_at(start.steps_used);
        let name_span = used.last().map_or(root.span, |step| step.span);

        let reference = self.push(
            start.address,
            root.span.to(name_span),
            name_span,
            role,
            guards,
        );
        reference.steps = left.iter().map(Access::of).collect();
    }

    fn push(
        &mut self,
        target: Address,
        span: Span,
        name_span: Span,
        role: Role,
        guards: Guards,
    ) -> &mut Reference {
        let place = self.argument.place.clone();
        self.found.push_mut(Reference {
            target,
            span,
            name_span,
            steps: Box::default(),
            place,
            guards,
            role,
        })
    }
}
