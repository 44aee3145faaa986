//! Following an expression back to where its value is written, through locals, variables and outputs.

use crate::{ScopeId, Values};
use iac_model::{Address, Declaration, Kind, Located, Location};
use iac_syntax::{Expr, ExprKind, Step, StepKind, TemplatePart};
use iac_value::Value;
use smol_str::SmolStr;
use std::collections::BTreeMap;

/// How many expressions one question may follow.
const MAX_FOLLOWED: u32 = 500;

/// An expression in its module.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub scope: ScopeId,
    pub expr: Located<'a, Expr>,
}

/// The resource that an expression reads, and what it reads of it.
pub struct Referent<'a> {
    pub scope: ScopeId,
    pub resource: Declaration<'a>,
    /// The instance key as written, or empty.
    pub key: String,
    /// The attribute names after that, joined by dots.
    pub attribute: String,
    /// The outermost scope on the way.
    pub common_scope: ScopeId,
}

#[derive(Clone, Debug)]
pub struct MapEntry {
    pub value: Value,
    /// The key, or else the expression that yields it.
    pub location: Location,
    pub scope: ScopeId,
    /// The last local, variable or output on the way.
    pub through: Option<String>,
    pub is_merged: bool,
    /// What an unknown string is sure to end with.
    pub ending: SmolStr,
}

impl MapEntry {
    /// Whether the two values are sure to differ.
    pub fn differs_from(&self, other: &Self) -> bool {
        match (self.value.to_text(), other.value.to_text()) {
            (Ok(left), Ok(right)) => left != right,
            (Ok(text), Err(_)) => !text.ends_with(&*other.ending),
            (Err(_), Ok(_)) => other.differs_from(self),
            _ => !self.ending.ends_with(&*other.ending) && !other.ending.ends_with(&*self.ending),
        }
    }
}

fn literal_ending(expr: &Expr) -> SmolStr {
    match &expr.kind {
        ExprKind::Template(parts) if let Some(TemplatePart::Text(text)) = parts.last() => {
            text.clone()
        }
        _ => SmolStr::default(),
    }
}

/// The keys that a map is sure to have.
#[derive(Default)]
pub struct MapOrigins {
    pub entries: BTreeMap<SmolStr, MapEntry>,
    /// The parts whose keys are unknown.
    pub unknown: Vec<Location>,
}

impl<'a> Written<'a> {
    fn with(self, expr: &'a Expr) -> Self {
        Self {
            expr: self.expr.with(expr),
            ..self
        }
    }
}

impl<'a> Values<'a> {
    fn value_of(&self, written: Written) -> Value {
        self.evaluate(self.any_instance(written.scope), written.expr.node)
    }

    /// If the expression is only another name for one, that one and the name.
    fn alias(&self, written: Written<'a>) -> Option<(Written<'a>, String)> {
        let (root, steps) = written.expr.node.unwrapped().as_path()?;
        let (address, used) = Address::of_path(&root.text, steps, false);
        let declaration = self.tree.module(written.scope)?.get(&address)?;
        let (scope, holder, expr) = match (address.kind, &steps[used..]) {
            (Kind::Local, []) => (written.scope, declaration, declaration.value()?),
            (Kind::Variable, []) => {
                let (parent, call) = self.tree.call(written.scope)?;
                (parent, declaration, call.attribute(&address.name)?.value())
            }
            (
                Kind::Module,
                [name]
                | [
                    Step {
                        kind: StepKind::Index(_),
                        ..
                    },
                    name,
                ],
            ) => {
                let child = self.tree.child(written.scope, declaration.id)?;
                let output = self.tree.module(child)?.named(Kind::Output, name.name()?)?;
                (child, output, output.value()?)
            }
            _ => return None,
        };
        // Looking past the name would lose its sensitivity.
        let is_hidden = holder.is_sensitive() || holder.is_damaged();
        (!is_hidden).then(|| {
            (
                Written { scope, expr },
                written.expr.file.text()[written.expr.node.unwrapped().span].to_owned(),
            )
        })
    }

    /// The one resource attribute that an expression stands for.
    pub fn referent(&self, mut written: Written<'a>) -> Option<Referent<'a>> {
        let mut common_scope = written.scope;
        for _ in 0..MAX_FOLLOWED {
            let expr = written.expr.node.unwrapped();
            if let Some(call) = expr
                .as_call()
                .filter(|call| matches!(&*call.name.text, "try" | "one" | "element"))
            {
                written = written.with(call.arguments.first()?);
            } else if let Some((next, _)) = self.alias(written) {
                written = next;
                common_scope = common_scope.min(next.scope);
            } else {
                let (root, steps) = expr.as_path()?;
                let (address, used) = Address::of_path(&root.text, steps, false);
                let resource = self
                    .tree
                    .module(written.scope)?
                    .get(&address)
                    .filter(|found| found.kind().is_resource())?;
                let key = steps
                    .get(used)
                    .filter(|step| step.name().is_none())
                    .map_or("", |step| &written.expr.file.text()[step.span]);
                let names: Vec<&str> = steps[used..]
                    .iter()
                    .filter_map(|step| Some(step.name()?.as_str()))
                    .collect();
                return Some(Referent {
                    scope: written.scope,
                    resource,
                    key: key.to_owned(),
                    attribute: names.join("."),
                    common_scope,
                });
            }
        }
        None
    }

    /// The keys of a map, each with its value and its origin.
    pub fn map_origins(&self, written: Written<'a>) -> MapOrigins {
        let mut walk = MapWalk {
            values: self,
            found: MapOrigins::default(),
            followed: 0,
        };
        walk.add(written, None, false);
        walk.found
            .entries
            .retain(|_, entry| entry.value != Value::Null);
        walk.found
    }
}

struct MapWalk<'v, 'a> {
    values: &'v Values<'a>,
    found: MapOrigins,
    followed: u32,
}

impl<'a> MapWalk<'_, 'a> {
    fn add(&mut self, written: Written<'a>, through: Option<&str>, is_merged: bool) {
        self.followed += 1;
        let expr = written.expr.node.unwrapped();
        let entry = |value, at: &Expr| {
            let location = written.expr.file.at(at.span);
            MapEntry {
                value,
                location,
                scope: written.scope,
                through: through.map(str::to_owned),
                is_merged,
                ending: SmolStr::default(),
            }
        };
        match &expr.kind {
            _ if self.followed > MAX_FOLLOWED => self.add_unknown(written),
            ExprKind::Object(items) => {
                for (key, value) in items {
                    match self.values.value_of(written.with(key)).to_text() {
                        Ok(name) => {
                            let found = entry(self.values.value_of(written.with(value)), key);
                            self.found.entries.insert(
                                name,
                                MapEntry {
                                    ending: literal_ending(value),
                                    ..found
                                },
                            );
                        }
                        Err(_) => self.found.unknown.push(written.expr.file.at(key.span)),
                    }
                }
            }
            ExprKind::Call(call) if call.name.text == "merge" && !call.expands_last => {
                call.arguments
                    .iter()
                    .for_each(|argument| self.add(written.with(argument), through, true));
            }
            _ => match (self.values.alias(written), self.values.value_of(written)) {
                (Some((next, name)), _) => self.add(next, Some(&name), is_merged),
                (None, Value::Null) => {}
                (None, value) => {
                    let Ok(entries) = value.entries() else {
                        return self.add_unknown(written);
                    };
                    let through = expr
                        .as_path()
                        .map(|_| &written.expr.file.text()[expr.span])
                        .or(through);
                    for (key, value) in entries {
                        self.found.entries.insert(
                            key.clone(),
                            MapEntry {
                                through: through.map(str::to_owned),
                                ..entry(value.clone(), expr)
                            },
                        );
                    }
                }
            },
        }
    }

    /// What comes later in a `merge` wins, so the values so far are now in doubt.
    fn add_unknown(&mut self, written: Written) {
        for entry in self.found.entries.values_mut() {
            (entry.value, entry.ending) = (Value::Unknown, SmolStr::default());
        }
        self.found
            .unknown
            .push(written.expr.file.at(written.expr.node.span));
    }
}
