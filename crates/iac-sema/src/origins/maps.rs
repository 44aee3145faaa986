//! The keys of a map, each with where it comes from.

use super::{MAX_FOLLOWED, Written};
use crate::tree::ScopeId;
use crate::values::Values;
use iac_model::Location;
use iac_syntax::{Expr, ExprKind, TemplatePart};
use iac_value::{Cause, Type, Value};
use smol_str::SmolStr;
use std::collections::BTreeMap;

/// The keys that a map is sure to have.
#[derive(Default)]
pub struct MapOrigins {
    pub entries: BTreeMap<SmolStr, MapEntry>,
    /// The parts whose keys are unknown.
    pub unknown: Vec<Location>,
}

/// One key's value, and where that is written.
#[derive(Clone, Debug)]
pub struct MapEntry {
    pub value: Value,
    /// The key, or else the expression that yields it.
    pub location: Location,
    pub scope: ScopeId,
    /// The last local, variable or output on the way.
    pub through: Option<String>,
    /// Whether it came through `merge`.
    pub is_merged: bool,
    /// What an unknown string is sure to end with.
    pub ending: SmolStr,
}

/// How a part of a map was reached.
#[derive(Clone, Copy, Default)]
struct Route<'a> {
    through: Option<&'a str>,
    is_merged: bool,
}

struct MapWalk<'v, 'a> {
    values: &'v Values<'a>,
    found: MapOrigins,
    followed: u32,
}

impl<'a> Values<'a> {
    /// The keys of a map, each with its value and its origin. A null value is no key.
    pub fn map_origins(&self, written: Written<'a>) -> MapOrigins {
        let mut walk = MapWalk {
            values: self,
            found: MapOrigins::default(),
            followed: 0,
        };
        walk.add(written, Route::default());

        walk.found.entries.retain(|_, entry| !entry.value.is_null());
        walk.found
    }
}

impl MapEntry {
    /// Whether the two values are sure to differ.
    pub fn differs_from(&self, other: &Self) -> bool {
        match (self.value.to_text(), other.value.to_text()) {
            (Ok(left), Ok(right)) => left != right,
            (Ok(text), Err(_)) => !text.ends_with(&*other.ending),
            (Err(_), Ok(_)) => other.differs_from(self),
            (Err(_), Err(_)) => {
                !self.ending.ends_with(&*other.ending) && !other.ending.ends_with(&*self.ending)
            }
        }
    }

    fn new(value: Value, at: Written, route: Route) -> Self {
        Self {
            value,
            location: at.expr.location(),
            scope: at.scope,
            through: route.through.map(str::to_owned),
            is_merged: route.is_merged,
            ending: SmolStr::default(),
        }
    }
}

impl<'a> MapWalk<'_, 'a> {
    fn add(&mut self, written: Written<'a>, route: Route<'a>) {
        self.followed += 1;
        if self.followed > MAX_FOLLOWED {
            return self.add_unknown(written, Cause::Limit);
        }

        let bare = written.with(written.expr.node.unwrapped());
        match &bare.expr.node.kind {
            ExprKind::Object(entries) => self.add_literal(bare, entries, route),
            ExprKind::Call(call) if call.name.text == "merge" && !call.expands_last => {
                for argument in &call.arguments {
                    self.add(
                        bare.with(argument),
                        Route {
                            is_merged: true,
                            ..route
                        },
                    );
                }
            }
            ExprKind::Path(..) => {
                let route = Route {
                    through: Some(bare.expr.text()),
                    ..route
                };
                match self.values.alias(bare) {
                    Some(next) => self.add(next, route),
                    None => self.add_computed(bare, route),
                }
            }
            _ => self.add_computed(bare, route),
        }
    }

    fn add_literal(&mut self, object: Written<'a>, entries: &'a [(Expr, Expr)], route: Route) {
        for (key, value) in entries {
            let key = object.with(key);
            let Ok(name) = self.values.value_of(key).to_text() else {
                self.found.unknown.push(key.expr.location());
                continue;
            };

            let entry = MapEntry::new(self.values.value_of(object.with(value)), key, route);
            self.found.entries.insert(
                name,
                MapEntry {
                    ending: literal_ending(value),
                    ..entry
                },
            );
        }
    }

    fn add_computed(&mut self, written: Written<'a>, route: Route) {
        let map = self.values.value_of(written);
        if map.is_null() {
            return;
        }
        let Ok(entries) = map.entries() else {
            return self.add_unknown(written, map.cause().cloned().unwrap_or(Cause::Error));
        };

        for (key, value) in entries {
            self.found
                .entries
                .insert(key.clone(), MapEntry::new(value.clone(), written, route));
        }
    }

    /// What comes later in a `merge` wins, so the values so far are now in doubt.
    fn add_unknown(&mut self, written: Written, cause: Cause) {
        let unknown = Value::unknown(Type::Any, cause);
        for entry in self.found.entries.values_mut() {
            entry.value = unknown.clone();
            entry.ending = SmolStr::default();
        }

        self.found.unknown.push(written.expr.location());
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
