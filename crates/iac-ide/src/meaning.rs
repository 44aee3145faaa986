//! What a path leads to, as far as its members and types are known. Hover and completion share it.

use crate::cursor::Cursor;
use iac_graph::{InstanceId, ScopeId, Values};
use iac_model::{Address, Declaration, Kind, Module};
use iac_schema::Type as ProviderType;
use iac_syntax::{Expr, Step, StepKind};
use iac_value::{Type, Value};
use iac_workspace::ModuleSchemas;

/// How many locals and iterators one path may go through.
const MAX_DEPTH: u32 = 16;

#[derive(Clone)]
pub(crate) enum Meaning<'a> {
    Provider(ProviderType<'a>),
    Declared(Type),
    Value(Value),
    Module(ScopeId),
    /// The instances of a block with `count` or `for_each`.
    Instances(Box<Meaning<'a>>),
    /// `each`, or a `dynamic` block's iterator.
    Pair(Option<Box<Meaning<'a>>>),
}

pub(crate) struct Member {
    pub(crate) name: String,
    pub(crate) ty: String,
    pub(crate) description: String,
}

pub(crate) struct Resolver<'a, 'tree> {
    pub(crate) cursor: &'a Cursor<'a>,
    pub(crate) module: &'a Module,
    pub(crate) schemas: &'a ModuleSchemas,
    pub(crate) values: &'a Values<'tree>,
    pub(crate) instance: InstanceId,
}

impl<'a> Resolver<'a, '_> {
    /// What may follow the path after a dot.
    pub(crate) fn members(&self, root: &str, steps: &[Step]) -> Option<Vec<Member>> {
        let member = |name: &str, ty: String, description: &str| Member {
            name: name.to_owned(),
            ty,
            description: description.to_owned(),
        };
        Some(match self.resolve(root, steps, 0)? {
            Meaning::Provider(ProviderType::Object(shape)) => shape
                .fields()
                .map(|field| member(field.name(), field.ty().to_string(), field.description()))
                .collect(),
            Meaning::Declared(Type::Object(members)) => members
                .iter()
                .map(|(name, each)| member(name, each.ty.to_string(), ""))
                .collect(),
            Meaning::Value(Value::Mapping(_, entries)) => entries
                .iter()
                .map(|(name, value)| member(name, Type::of(value).to_string(), ""))
                .collect(),
            Meaning::Module(scope) => {
                let outputs = self.values.tree.module(scope)?.of_kind(Kind::Output);
                outputs
                    .map(|output| {
                        member(
                            output.name(),
                            "output".to_owned(),
                            output.text("description").unwrap_or_default(),
                        )
                    })
                    .collect()
            }
            Meaning::Pair(_) => vec![
                member("key", "string".to_owned(), "The key of this instance."),
                member("value", "any".to_owned(), "The value of this instance."),
            ],
            _ => return None,
        })
    }

    fn resolve(&self, root: &str, steps: &[Step], depth: u32) -> Option<Meaning<'a>> {
        let element = |collection: Option<&Expr>| self.expression(collection?, depth + 1).element();
        let owner = || self.cursor.declaration(self.module);
        let (start, used) = match (self.cursor.iterator(root), root) {
            _ if depth > MAX_DEPTH => return None,
            (Some(binding), _) if binding.is_dynamic => {
                (Meaning::Pair(element(binding.collection).map(Box::new)), 0)
            }
            (Some(binding), _) => (element(binding.collection)?, 0),
            (None, "each") => (
                Meaning::Pair(element(owner()?.expression("for_each")).map(Box::new)),
                0,
            ),
            (None, "self") => (self.instance_of(owner()?)?, 0),
            _ => {
                let (address, used) = Address::of_path(
                    root,
                    steps,
                    self.cursor.file.kind == iac_model::FileKind::Test,
                );
                (self.declaration(self.module.get(&address)?, depth)?, used)
            }
        };
        steps[used..]
            .iter()
            .try_fold(start, |meaning, step| match &step.kind {
                StepKind::Attribute(name) => self.member(meaning, name),
                StepKind::Index(key)
                    if let (Some(name), Meaning::Value(_) | Meaning::Declared(Type::Object(_))) =
                        (key.as_str(), &meaning) =>
                {
                    self.member(meaning, name)
                }
                _ => meaning.element(),
            })
    }

    fn expression(&self, expr: &Expr, depth: u32) -> Meaning<'a> {
        let followed = expr
            .unwrapped()
            .as_path()
            .and_then(|(root, steps)| self.resolve(&root.text, steps, depth));
        followed.unwrap_or_else(|| Meaning::Value(self.values.evaluate(self.instance, expr)))
    }

    fn declaration(&self, declaration: Declaration, depth: u32) -> Option<Meaning<'a>> {
        match declaration.kind() {
            Kind::Variable | Kind::Output => {
                Some(match declaration.expression("type").and_then(Type::parse) {
                    Some(ty @ (Type::Object(_) | Type::List(_) | Type::Set(_))) => {
                        Meaning::Declared(ty)
                    }
                    Some(Type::Map(element)) if matches!(*element, Type::Object(_)) => {
                        Meaning::Declared(Type::Map(element))
                    }
                    _ => Meaning::Value(self.values.declaration(self.instance, declaration)),
                })
            }
            Kind::Local => Some(self.expression(declaration.value()?.node, depth + 1)),
            _ => self.instance_of(declaration).map(|one| {
                if declaration.is_repeated() {
                    Meaning::Instances(one.into())
                } else {
                    one
                }
            }),
        }
    }

    fn instance_of(&self, block: Declaration) -> Option<Meaning<'a>> {
        if block.kind() == Kind::Module {
            return self
                .values
                .tree
                .child_named(self.values.scope(self.instance), block.name())
                .map(Meaning::Module);
        }
        // Without a schema, the arguments that are written are all that we know of.
        let written = || {
            Value::object(
                block
                    .items()
                    .map(|item| (item.node.effective_name().text.clone(), Value::Unknown))
                    .filter(|(name, _)| !is_meta(name)),
            )
        };
        Some(self.schemas.block(block).map_or_else(
            || Meaning::Value(written()),
            |(shape, _)| Meaning::Provider(ProviderType::Object(shape)),
        ))
    }

    fn member(&self, meaning: Meaning<'a>, name: &str) -> Option<Meaning<'a>> {
        match meaning {
            Meaning::Provider(ProviderType::Object(shape)) => {
                Some(Meaning::Provider(shape.field(name)?.ty()))
            }
            Meaning::Declared(Type::Object(mut members)) => {
                Some(Meaning::Declared(members.remove(name)?.ty))
            }
            Meaning::Value(value) => value.attribute(name).ok().map(Meaning::Value),
            Meaning::Module(scope) => {
                let output = self.values.tree.module(scope)?.named(Kind::Output, name)?;
                Some(Meaning::Value(
                    self.values
                        .declaration(self.values.any_instance(scope), output),
                ))
            }
            Meaning::Pair(value) => value.filter(|_| name == "value").map(|value| *value),
            collection => collection.element(),
        }
    }
}

pub(crate) fn is_meta(name: &str) -> bool {
    iac_schema::language_block("resource").is_some_and(|shape| shape.field(name).is_some())
}

impl Meaning<'_> {
    fn element(self) -> Option<Self> {
        match self {
            Self::Provider(ty) => ty.element().map(Self::Provider),
            Self::Declared(Type::List(element) | Type::Set(element) | Type::Map(element)) => {
                Some(Self::Declared(*element))
            }
            // One element stands for all, so only its shape can be trusted.
            Self::Value(value) => {
                let first = value
                    .items()
                    .ok()
                    .and_then(<[_]>::first)
                    .or_else(|| value.entries().ok()?.values().next())?;
                Some(Self::Declared(Type::of(first))).filter(|_| !first.unmarked().1)
            }
            Self::Instances(one) => Some(*one),
            _ => None,
        }
    }
}
