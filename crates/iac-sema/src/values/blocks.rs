//! The values of resources and module calls, which depend on their instances.

use super::frame::Frame;
use super::instances::Instance;
use super::{InstanceId, Values, View, address_of, unknown};
use crate::tree::ScopeId;
use iac_model::{Declaration, Engine, Key, Kind, Meaning, Repetition, ResourceStep, Slot, Target};
use iac_syntax::{Attribute, Expr, Step, StepKind};
use iac_value::{Cause, Found, Member, Standing, Type, Value};

/// What every instance of a resource has in common.
struct ResourceShape<'a> {
    ty: Type,
    cause: Cause,
    /// The arguments whose values a plan leaves as they are written, if those are text.
    as_written: Vec<&'a Attribute>,
    /// It is `terraform_data`, which keeps any value as it is written.
    keeps_any_value: bool,
}

impl Values<'_> {
    pub(super) fn resource(&self, module: InstanceId, resource: Declaration) -> Value {
        if let Some(symbols) = self.symbols() {
            let of_frame = |frame: &Frame| symbols.resource(self, frame, resource);
            let any = Frame::of_block(module, resource);

            return match self.expansion(module, resource) {
                Ok(instances) => {
                    let values = instances
                        .iter()
                        .map(|instance| (instance.key.clone(), of_frame(&any.at(instance))));
                    collected(resource, values, || unknown(Cause::Error))
                }
                Err(_) => self.unknown_instances(module, resource, of_frame(&any)),
            };
        }

        let shape = self.resource_shape(module, resource);
        if self.is_validating() {
            let ty = if resource.is_repeated() {
                Type::Any
            } else {
                shape.ty
            };
            return Value::unknown(ty, shape.cause);
        }

        let instances = match self.visible_instances(module, resource) {
            Ok(instances) => instances,
            Err(cause) => return Value::unknown(repeated_type(resource, shape.ty), cause),
        };

        let any = Frame::of_block(module, resource);
        let planned = self.planned(module, resource, &instances);
        let left_out = || Value::unknown(shape.ty.clone(), Cause::Untargeted(address_of(resource)));
        if planned.is_empty() && !instances.is_empty() && !resource.is_repeated() {
            return left_out();
        }

        let values = planned.iter().map(|instance| {
            (
                instance.key.clone(),
                self.resource_instance(&shape, &any.at(instance)),
            )
        });
        collected(resource, values, left_out)
    }

    /// `self`, in any instance of a resource.
    pub(super) fn any_resource_instance(&self, module: InstanceId, resource: Declaration) -> Value {
        let shape = self.resource_shape(module, resource);
        Value::partial(shape.ty, [], shape.cause)
    }

    /// A block with a syntax error has no value that can be trusted, but it keeps its type.
    pub(super) fn damaged(&self, module: InstanceId, declaration: Declaration) -> Value {
        let ty = match declaration.kind() {
            kind if kind.is_typed() => {
                repeated_type(declaration, self.resource_shape(module, declaration).ty)
            }
            Kind::Module if matches!(self.view, View::Types) => {
                return self.module_call(module, declaration);
            }
            Kind::Local if matches!(self.view, View::Types) => {
                self.local_or_output(module, declaration).ty()
            }
            _ => declaration.declared_type().unwrap_or(Type::Any),
        };
        Value::unknown(ty, Cause::SyntaxError(address_of(declaration)))
    }

    /// A plan gives a configured argument the value that is written, unless changes to it are
    /// ignored. A provider may convert anything but text to a type of its own.
    fn resource_shape<'d>(
        &self,
        module: InstanceId,
        resource: Declaration<'d>,
    ) -> ResourceShape<'d> {
        let schema = self.trusted_schema(self.scope(module), resource);
        let is_managed = resource.kind() == Kind::Resource;
        let keeps_any_value = resource.address().ty == "terraform_data";

        // Without a schema we cannot tell which arguments the provider holds sensitive.
        let mut as_written = Vec::new();
        if let Some(schema) = schema
            && is_managed
            && resource.get(Slot::IgnoreChanges).is_none()
        {
            for item in resource.items() {
                if let Some(argument) = item.node.as_attribute()
                    && item.meaning == Meaning::Argument(Slot::ProviderArgument)
                    && (keeps_any_value || may_be_cheap_text(&argument.value))
                    && schema
                        .field(&argument.name.text)
                        .is_some_and(|field| !field.is_sensitive())
                {
                    as_written.push(argument);
                }
            }
        }

        let ty = match (schema, self.view) {
            (Some(schema), _) => schema.ty(),
            // The arguments that are written are all that we know of.
            (None, View::Types) => Type::object(
                resource
                    .provider_items()
                    .map(|item| (item.name().text.clone(), Member::required(Type::Any))),
            ),
            (None, _) => Type::Any,
        };

        let cause = if is_managed {
            Cause::Apply(address_of(resource))
        } else {
            Cause::Plan(address_of(resource))
        };
        ResourceShape {
            ty,
            cause,
            as_written,
            keeps_any_value,
        }
    }

    fn resource_instance(&self, shape: &ResourceShape, frame: &Frame) -> Value {
        let members = shape.ty.members();
        let mut known = Vec::new();

        for argument in &shape.as_written {
            let name = &argument.name.text;
            let takes_text = members
                .and_then(|members| members.get(name))
                .is_some_and(|member| member.ty == Type::String);
            if !takes_text && !shape.keeps_any_value {
                continue;
            }

            let value = self.evaluate_in(frame, &argument.value);
            if shape.keeps_any_value || value.as_str().is_some() {
                known.push((name.clone(), value));
            }
        }

        known.extend(self.outputs_of_state(frame, &shape.cause));
        Value::partial(shape.ty.clone(), known, shape.cause.clone())
    }

    /// The instances of a resource that the plan has. Only those can be read from an empty state.
    fn planned<'i>(
        &self,
        module: InstanceId,
        resource: Declaration,
        instances: &'i [Instance],
    ) -> Vec<&'i Instance> {
        let View::Targeted(narrowing) = self.view else {
            return instances.iter().collect();
        };

        let modules = self.steps(module);
        let address = |key: Option<Key>| Target {
            modules: modules.clone(),
            resource: Some(ResourceStep {
                address: resource.address().clone(),
                key,
            }),
        };
        if !narrowing.matches(&address(None)) {
            return instances.iter().collect();
        }

        let planned: Vec<&Instance> = instances
            .iter()
            .filter(|instance| narrowing.plans(address(instance.key.clone())))
            .collect();
        if planned.len() < instances.len() {
            self.was_narrowed.set(true);
        }
        planned
    }

    pub(super) fn module_call(&self, module: InstanceId, call: Declaration) -> Value {
        let Some(child) = self.tree.child(self.scope(module), call.id) else {
            return unknown(Cause::ModuleUnavailable(address_of(call)));
        };

        if self.is_validating() {
            return unknown(Cause::AnyInstance);
        }

        // OpenTofu builds the value from the outputs, so without any it sees no instances.
        let lacks_outputs = |called: &iac_model::Module| {
            !called.is_damaged() && called.of_kind(Kind::Output).next().is_none()
        };
        if self.tree.root().engine == Engine::Tofu
            && call.is_repeated()
            && self.tree.module(child).is_some_and(lacks_outputs)
        {
            return collected(call, std::iter::empty(), || unknown(Cause::Error));
        }

        if let Err(cause) = self.visible_instances(module, call) {
            if self.symbols().is_some() {
                let any = self.outputs(call, child, self.any_child(module, child));
                return self.unknown_instances(module, call, any);
            }

            let any = self.outputs(call, child, self.any_instance(child));
            return Value::unknown(repeated_type(call, any.ty()), cause);
        }

        let children = self.children(module, child).unwrap_or_default();
        let values = children
            .iter()
            .map(|&inner| (self.key(inner), self.outputs(call, child, inner)));
        collected(call, values, || unknown(Cause::Error))
    }

    /// One instance of a module, as its caller sees it.
    fn outputs(&self, call: Declaration, child: ScopeId, inner: InstanceId) -> Value {
        let unavailable = Cause::ModuleUnavailable(address_of(call));
        let Some(called) = self.tree.module(child) else {
            return match self.symbols() {
                Some(symbols) => symbols.closed_module(self, inner),
                None => unknown(unavailable),
            };
        };

        let outputs = called
            .of_kind(Kind::Output)
            .map(|output| (output.name().into(), self.declaration(inner, output)));
        if called.is_damaged() && !matches!(self.view, View::Types) {
            return Value::partial(Type::Any, outputs, unavailable);
        }
        Value::object(outputs)
    }

    /// Reads `.out` or `[key].out` without the module's other outputs, which may depend on the reader.
    pub(super) fn single_output(
        &self,
        module: InstanceId,
        call: Declaration,
        steps: &[Step],
    ) -> Option<Found> {
        let (key, name) = match steps {
            [first, ..] if first.name().is_some() => (None, first.name()?),
            [first, second, ..] => (Some(literal_key(first)?), second.name()?),
            _ => return None,
        };
        if key.is_some() != call.is_repeated() || self.is_validating() {
            return None;
        }

        let child = self.tree.child(self.scope(module), call.id)?;
        let output = self.tree.module(child)?.named(Kind::Output, name)?;
        let value = match self.visible_instances(module, call) {
            Ok(_) => self.declaration(
                self.child_with_key(module, child, key.as_ref()).ok()??,
                output,
            ),
            Err(_) if self.symbols().is_some() => {
                let any = self.declaration(self.any_child(module, child), output);
                let all = self.unknown_instances(module, call, any);
                match &key {
                    Some(Key::Index(index)) => all.element_at(&Value::integer(*index as i64)),
                    Some(Key::Name(name)) => all.element_at(&Value::string(name)),
                    None => all,
                }
            }
            Err(cause) => {
                let any = self.declaration(self.any_instance(child), output);
                Value::unknown(any.ty(), cause).sensitive_if(any.is_sensitive())
            }
        };
        Some(Found {
            value,
            steps_used: 1 + usize::from(key.is_some()),
        })
    }

    /// In a symbolic run, the value of a block whose instances are unknown.
    fn unknown_instances(&self, module: InstanceId, block: Declaration, any: Value) -> Value {
        let (ty, keys) = (
            repeated_type(block, any.ty()),
            self.unknown_keys(module, block),
        );
        if block.is_repeated() {
            return Value::each(ty, keys, any);
        }

        let standing = keys.standing().max(any.standing()).min(Standing::Doubtful);
        Value::symbol(ty, (keys.digest(), any.digest()), standing)
    }

    /// The instances that references to a block see, or why those are unknown.
    fn visible_instances(
        &self,
        module: InstanceId,
        block: Declaration,
    ) -> Result<std::rc::Rc<[Instance]>, Cause> {
        if matches!(self.view, View::Types) && !matches!(block.repetition(), Repetition::Single) {
            return Err(Cause::AnyInstance);
        }
        self.expansion(module, block)
            .map_err(|reason| reason.cause(block))
    }
}

/// Calls and collections are seldom text and often costly, so they are not evaluated to find out.
fn may_be_cheap_text(expr: &Expr) -> bool {
    expr.as_tuple().is_none() && expr.as_object().is_none() && expr.as_call().is_none()
}

fn literal_key(step: &Step) -> Option<Key> {
    match &step.kind {
        StepKind::LegacyIndex(index) => Some(Key::Index(*index)),
        StepKind::Index(key) if step.is_literal_index() => {
            let key = iac_value::constant(key);
            match key.as_str() {
                Some(name) => Some(Key::Name(name.into())),
                None => Some(Key::Index(key.to_integer().ok()? as u64)),
            }
        }
        _ => None,
    }
}

/// The type of a block whose instances are unknown.
fn repeated_type(block: Declaration, instance: Type) -> Type {
    match block.repetition() {
        Repetition::Count(_) => Type::list(instance),
        Repetition::ForEach(_) => Type::map(instance),
        Repetition::Single | Repetition::Enabled(_) => instance,
    }
}

/// A tuple for `count`, an object for `for_each`, and otherwise the one instance. `hole` fills the
/// indexes that are missing below the highest.
fn collected(
    block: Declaration,
    mut instances: impl Iterator<Item = (Option<Key>, Value)>,
    hole: impl Fn() -> Value,
) -> Value {
    match block.repetition() {
        Repetition::Count(_) => {
            let mut items = Vec::new();
            for (key, value) in instances {
                if let Some(Key::Index(index)) = key {
                    items.resize_with(index as usize, &hole);
                    items.push(value);
                }
            }
            Value::tuple(items)
        }
        Repetition::ForEach(_) => {
            let mut entries = Vec::new();
            for (key, value) in instances {
                if let Some(Key::Name(name)) = key {
                    entries.push((name, value));
                }
            }
            Value::object(entries)
        }
        Repetition::Single | Repetition::Enabled(_) => match instances.next() {
            Some((_, value)) => value,
            None => Value::null(Type::Any),
        },
    }
}
