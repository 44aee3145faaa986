//! What each name in an expression is worth.

use super::{InstanceId, Repetition, Values};
use crate::{Key, ScopeId, relative_path};
use iac_model::{Address, Declaration, Kind};
use iac_syntax::{Expr, Step, StepKind};
use iac_value::{Fault, MappingKind, Outcome, Type, Value};

pub(super) struct Names<'a, 'tree> {
    pub(super) values: &'a Values<'tree>,
    pub(super) instance: InstanceId,
    pub(super) repetition: &'a Repetition,
}

impl iac_value::Scope for Names<'_, '_> {
    fn lookup(&self, root: &str, steps: &[Step]) -> (Value, usize) {
        let values = self.values;
        let (address, used) = Address::of_path(root, steps, false);
        if address.kind == Kind::Builtin {
            return (self.builtin(&address), used);
        }
        let scope = values.scope(self.instance);
        let Some(declaration) = values
            .tree
            .module(scope)
            .and_then(|module| module.get(&address))
        else {
            return (
                values.unknown(|| format!("`{address}` is not declared")),
                used,
            );
        };
        match values
            .tree
            .child(scope, declaration.id)
            .and_then(|child| self.single_output(child, &steps[used..]))
        {
            Some((value, more)) => (value, used + more),
            None => (values.declaration(self.instance, declaration), used),
        }
    }

    fn read_file(&self, path: &str) -> Outcome<String> {
        if path.starts_with('~') {
            return Err(Fault::Unknown);
        }
        let text = self
            .values
            .files
            .read(&self.values.tree.root().folder.join(path))?;
        self.values.budget.spend(text.len() / 16).map(|()| text)
    }

    fn list_files(&self, folder: &str, pattern: &str) -> Outcome<Vec<String>> {
        self.values.budget.spend(1000)?;
        self.values
            .files
            .list(&self.values.tree.root().folder.join(folder), pattern)
    }
}

impl Names<'_, '_> {
    fn builtin(&self, address: &Address) -> Value {
        let values = self.values;
        match (
            address.ty.as_str(),
            address.name.as_str(),
            &self.repetition.key,
        ) {
            ("count", "index", Some(Key::Index(index))) => Value::Number(*index as f64),
            ("each", "key", Some(Key::Name(key))) => Value::String(key.clone()),
            ("each", "value", _) => self.repetition.value.clone(),
            ("path", "root", _) => Value::string("."),
            ("path", "module", _) => values
                .tree
                .module(values.scope(self.instance))
                .map_or(Value::Unknown, |module| {
                    Value::string(relative_path(&values.tree.root().folder, &module.folder))
                }),
            ("terraform" | "tofu", "workspace", _) if values.inputs.workspace.is_some() => {
                values.used_workspace.set(true);
                values
                    .inputs
                    .workspace
                    .as_ref()
                    .map_or(Value::Unknown, Value::string)
            }
            _ => values.unknown(|| format!("`{address}` is only known at run time")),
        }
    }

    /// Reads `.out` or `[key].out` without the module's other outputs, which may depend on the reader.
    fn single_output(&self, child: ScopeId, steps: &[Step]) -> Option<(Value, usize)> {
        let values = self.values;
        let (key, name) = match steps {
            [first, ..] if first.name().is_some() => (None, first.name()?),
            [
                Step {
                    kind: StepKind::Index(key),
                    ..
                },
                second,
                ..,
            ] if steps[0].is_literal_index() => match iac_value::constant(key) {
                Value::String(name) => (Some(Key::Name(name)), second.name()?),
                number => (
                    Some(Key::Index(number.to_integer().ok()? as u64)),
                    second.name()?,
                ),
            },
            _ => return None,
        };
        let output = values.tree.module(child)?.named(Kind::Output, name)?;
        let instances = values.children(self.instance, child).ok()?;
        let found = instances
            .binary_search_by(|&instance| values.repetition(instance).key.cmp(&key))
            .ok()?;
        Some((
            values.declaration(instances[found], output),
            1 + usize::from(key.is_some()),
        ))
    }
}

impl Values<'_> {
    pub(super) fn compute(&self, instance: InstanceId, declaration: Declaration) -> Value {
        let value = match declaration.kind() {
            // Damage may be hiding a `sensitive`, a `type` or an override.
            _ if declaration.is_damaged() => {
                self.unknown(|| format!("`{}` has a syntax error", declaration.address()))
            }
            Kind::Variable => self.typed(declaration, self.variable(instance, declaration)),
            Kind::Local | Kind::Output => self.typed(
                declaration,
                declaration
                    .value()
                    .map_or(Value::Unknown, |value| self.evaluate(instance, value.node)),
            ),
            Kind::Module => self.whole_module(instance, declaration),
            _ => self.resource(instance, declaration),
        };
        value.sensitive_if(declaration.is_sensitive())
    }

    fn typed(&self, declaration: Declaration, value: Value) -> Value {
        let Some(ty) = declaration.expression("type") else {
            return value;
        };
        let converted = Type::parse(ty).and_then(|ty| value.convert(&ty).ok());
        converted.unwrap_or_else(|| {
            self.unknown(|| {
                format!(
                    "the value of `{}` does not fit its type",
                    declaration.address()
                )
            })
        })
    }

    fn variable(&self, instance: InstanceId, variable: Declaration) -> Value {
        let missing = || self.unknown(|| format!("`{}` has no known value", variable.address()));
        let given = match self.tree.call(self.scope(instance)) {
            Some((_, call)) if call.is_damaged() => Some(missing()),
            Some((_, call)) => {
                let written = call.attribute(variable.name()).or_else(|| {
                    call.inputs()
                        .find(|input| input.node.name.text == variable.name())
                });
                written.map(|input| {
                    self.evaluate_with(
                        self.parent(instance),
                        &self.repetition(instance),
                        &input.node.value,
                    )
                })
            }
            None => match self.inputs.variables.get(variable.name()) {
                Some(Value::Unknown) => Some(missing()),
                None if !self.inputs.uses_defaults => Some(missing()),
                given => given.cloned(),
            },
        };
        let refuses_null = variable
            .expression("nullable")
            .is_some_and(|flag| iac_value::constant(flag).to_bool() == Ok(false));
        let given = given.filter(|value| !(refuses_null && *value.unmarked().0 == Value::Null));
        given
            .or_else(|| variable.expression("default").map(iac_value::constant))
            .unwrap_or_else(missing)
    }

    fn whole_module(&self, instance: InstanceId, call: Declaration) -> Value {
        let Some(child) = self.tree.child(self.scope(instance), call.id) else {
            return Value::Unknown;
        };
        let instances = self.children(instance, child).unwrap_or_default();
        self.shaped(instance, call, |position, _| {
            match (self.tree.module(child), instances.get(position)) {
                (Some(module), Some(&inner)) => {
                    let outputs = module
                        .of_kind(Kind::Output)
                        .map(|output| (output.name().into(), self.declaration(inner, output)));
                    Value::mapping(
                        if module.is_damaged() {
                            MappingKind::Partial
                        } else {
                            MappingKind::Object
                        },
                        outputs,
                    )
                }
                _ => self.unknown(|| {
                    format!("it depends on `{}`, which cannot be read", call.address())
                }),
            }
        })
    }

    /// A plan gives a configured argument the value that is written, unless changes to it are ignored. A provider
    /// may convert anything but text to a type of its own, so only `terraform_data` is known beyond that.
    fn resource(&self, instance: InstanceId, resource: Declaration) -> Value {
        self.unknown(|| {
            format!(
                "it depends on `{}`, which only a plan can work out",
                resource.address()
            )
        });
        let is_plain_data = resource.address().ty == "terraform_data";
        let is_as_written =
            resource.kind() == Kind::Resource && resource.lifecycle("ignore_changes").is_none();
        let is_text = |expr: &Expr| {
            expr.as_tuple().is_none() && expr.as_object().is_none() && expr.as_call().is_none()
        };
        let arguments: Vec<_> = (resource.items().filter_map(|item| item.node.as_attribute()))
            .filter(|argument| {
                is_as_written
                    && !matches!(
                        &*argument.name.text,
                        "count" | "for_each" | "depends_on" | "provider"
                    )
            })
            .filter(|argument| is_plain_data || is_text(&argument.value))
            .collect();
        let schema = iac_schema::Schemas::embedded()
            .provider(&resource.module.provider_source(&resource.provider().ty));
        let schema = schema.and_then(|provider| {
            provider
                .section("resource")?
                .field(&resource.address().ty)?
                .block()
        });
        // Without a schema we cannot tell which arguments the provider holds sensitive.
        let is_public = |name: &str| {
            schema
                .and_then(|block| block.field(name))
                .is_some_and(|field| !field.is_sensitive())
        };
        self.shaped(instance, resource, |_, repetition| {
            let values = arguments.iter().map(|argument| {
                (
                    argument.name.text.clone(),
                    self.evaluate_with(instance, repetition, &argument.value),
                )
            });
            let known =
                values.filter(|(_, value)| is_plain_data || matches!(value, Value::String(_)));
            Value::mapping(
                MappingKind::Partial,
                known.filter(|(name, _)| is_public(name)),
            )
        })
    }

    /// A tuple for `count`, an object for `for_each`, and otherwise the one instance.
    fn shaped(
        &self,
        instance: InstanceId,
        block: Declaration,
        each: impl Fn(usize, &Repetition) -> Value,
    ) -> Value {
        let repetitions = match self.expansion(instance, block) {
            Ok(repetitions) => repetitions,
            Err(reason) => {
                self.blame.replace(Some(reason));
                return Value::Unknown;
            }
        };
        let mut instances = repetitions
            .iter()
            .enumerate()
            .map(|(position, repetition)| each(position, repetition));
        if block.attribute("count").is_some() {
            return Value::tuple(instances);
        }
        if block.attribute("for_each").is_none() {
            return instances.next().unwrap_or(Value::Null);
        }
        let names = repetitions.iter().filter_map(|each| {
            if let Some(Key::Name(name)) = &each.key {
                Some(name.clone())
            } else {
                None
            }
        });
        Value::object(names.zip(instances))
    }
}
