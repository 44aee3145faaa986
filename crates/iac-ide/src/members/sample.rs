//! A value with the shape that a path has at a site.
//!
//! Where the path may mean any of several elements, the first stands for all. The evaluator's own
//! stand-in would have no members if the elements differ, and would be sensitive as a whole if any
//! part of one is. So a sample tells names and types, but its content must not be shown.

use super::{Path, block_frame, triggers};
use crate::cursor::{owner, owners_expression};
use iac_model::{
    Address, Binding, BindingKind, Declaration, Dialect, Kind, Module, Namespace, Site, Slot,
};
use iac_sema::{Frame, ScopeId, Values};
use iac_syntax::{Expr, Step, StepKind};
use iac_value::{Cause, Member, Members, Type, Value};

/// Evaluates with a sample for each name that a site binds.
pub(super) struct Sampler<'a> {
    values: &'a Values<'a>,
    scope: ScopeId,
    module: &'a Module,
    dialect: Dialect,
    frame: Frame,
    /// The iterators that are bound so far.
    iterators: &'a [Binding<'a>],
}

impl<'a> Sampler<'a> {
    /// There is none for a module that is unavailable.
    pub(super) fn new<'unit: 'a>(
        values: &'a Values<'unit>,
        scope: ScopeId,
        site: &'a Site<'a>,
    ) -> Option<Self> {
        let module = values.tree.module(scope)?;
        let mut sampler = Self {
            values,
            scope,
            module,
            dialect: site.dialect(),
            frame: block_frame(values, scope, site),
            iterators: &[],
        };

        let collection = sampler.collection(owners_expression(site, module, Slot::ForEach));
        let key = Value::unknown(Type::String, Cause::AnyInstance);
        sampler.bind(
            Namespace::Each.word(),
            pair(key, first_element(&collection)),
        );

        if sampler.dialect == Dialect::Action
            && let Some(action) = owner(site, module)
            && let Some(resource) = triggers(action).next()
        {
            let instance = sampler.instance_of(resource);
            sampler.bind(Namespace::Caller.word(), instance);
        }

        for (position, iterator) in site.iterators.iter().enumerate() {
            let value = sampler.iterator(iterator);
            sampler.bind(&iterator.name.text, value);
            sampler.iterators = &site.iterators[..=position];
        }
        Some(sampler)
    }

    /// The sample of a path. After a splat, that is of one element, as the next step would see it.
    pub(super) fn path(&self, path: Path) -> Value {
        let (mut value, steps) = self.start(path);
        for step in steps {
            value = self.step(&value, step);
        }
        value
    }

    /// The value of the first names of a path, and the steps after those.
    fn start<'p>(&self, path: Path<'p>) -> (Value, &'p [Step]) {
        let is_iterator = self
            .iterators
            .iter()
            .any(|iterator| iterator.name.text == path.root.text);
        let start = Address::of_path(&path.root.text, path.steps, self.dialect);

        if !is_iterator
            && start.address.kind == Kind::Module
            && let Some(call) = self.module.get(&start.address)
            && let Some(instances) = self.module_call(call)
        {
            return (instances, &path.steps[start.steps_used..]);
        }

        let names = path.steps.iter().take_while(|step| step.name().is_some());
        let (steps, rest) = path.steps.split_at(names.count());
        let head = Path { steps, ..path }.to_expr();
        (self.values.evaluate_in(&self.frame, &head), rest)
    }

    fn step(&self, value: &Value, step: &Step) -> Value {
        let exact = match &step.kind {
            StepKind::Attribute(name) => {
                return value
                    .attribute(name)
                    .unwrap_or_else(|_| nothing().sensitive_if(value.is_sensitive()));
            }
            StepKind::Index(key) => {
                let key = self.values.evaluate_in(&self.frame, key);
                if key.is_unknown() {
                    None
                } else {
                    value.index(&key).ok()
                }
            }
            StepKind::LegacyIndex(_) => None,
            StepKind::FullSplat | StepKind::AttributeSplat if value.ty().is_sequence() => None,
            StepKind::FullSplat | StepKind::AttributeSplat => Some(value.clone()),
        };
        exact.unwrap_or_else(|| first_element(value))
    }

    /// A call with one instance, whatever its `count` is. Its outputs have their descriptions.
    fn module_call(&self, call: Declaration) -> Option<Value> {
        let child = self.values.tree.child(self.scope, call.id)?;
        let inner = self.values.any_instance(child);

        let mut members = Members::new();
        let mut outputs = Vec::new();
        for output in self.values.tree.module(child)?.of_kind(Kind::Output) {
            let value = self.values.declaration(inner, output);
            let description = output.text(Slot::Description).unwrap_or_default();
            members.insert(output.name().into(), described(&value, description));
            outputs.push((output.name().into(), value));
        }

        let instance = Value::partial(Type::object(members), outputs, Cause::AnyInstance);
        Some(if call.is_repeated() {
            Value::tuple([instance])
        } else {
            instance
        })
    }

    fn instance_of(&self, resource: Declaration) -> Value {
        let value = self
            .values
            .declaration(self.values.any_instance(self.scope), resource);
        if resource.is_repeated() {
            first_element(&value)
        } else {
            value
        }
    }

    fn iterator(&self, iterator: &Binding) -> Value {
        let collection = self.collection(iterator.collection);
        let key = || collection.any_element().0;

        match iterator.kind {
            BindingKind::Key => key(),
            BindingKind::Value => first_element(&collection),
            BindingKind::Pair => pair(key(), first_element(&collection)),
        }
    }

    fn collection(&self, expr: Option<&Expr>) -> Value {
        let Some(expr) = expr else {
            return nothing();
        };

        match expr.unwrapped().as_path() {
            Some((root, steps)) if !steps.iter().any(Step::is_splat) => {
                self.path(Path { root, steps })
            }
            _ => self.values.evaluate_in(&self.frame, expr),
        }
    }

    fn bind(&mut self, name: &str, value: Value) {
        self.frame = self.frame.clone().with_name(name, value);
    }
}

/// The first element that is not null, or else an unknown of the elements' type.
fn first_element(collection: &Value) -> Value {
    let items = collection.items().unwrap_or_default();
    let entries = collection
        .entries()
        .into_iter()
        .flat_map(|entries| entries.values());

    match items
        .iter()
        .chain(entries)
        .find(|element| !element.is_null())
    {
        Some(element) => element.clone(),
        None => collection.any_element().1,
    }
}

/// `each`, or the iterator of a `dynamic` block.
fn pair(key: Value, value: Value) -> Value {
    let ty = Type::object([
        ("key".into(), described(&key, "The key of this instance.")),
        (
            "value".into(),
            described(&value, "The value of this instance."),
        ),
    ]);
    Value::partial(
        ty,
        [("key".into(), key), ("value".into(), value)],
        Cause::AnyInstance,
    )
}

fn described(value: &Value, description: &str) -> Member {
    Member {
        description: description.into(),
        ..Member::required(value.ty())
    }
}

fn nothing() -> Value {
    Value::unknown(Type::Any, Cause::Error)
}
