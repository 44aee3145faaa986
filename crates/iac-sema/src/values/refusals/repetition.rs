//! What `count`, `for_each` and `enabled` require of their values.

use super::Reason;
use super::walk::{Setting, Spot, Walk};
use iac_model::{Engine, Repetition, Section, Slot};
use iac_syntax::{Expr, ExprKind};
use iac_value::{Cause, Computed, Marks, Stop, Type, Value};

/// Attributes that are read-only, but that their provider works out while it plans.
const PLANNED_BY_PROVIDER: [&str; 1] = ["domain_validation_options"];

/// The functions that give a list or a tuple, of which `for_each` takes neither.
const LIST_FUNCTIONS: [&str; 14] = [
    "chunklist",
    "coalescelist",
    "compact",
    "concat",
    "distinct",
    "flatten",
    "formatlist",
    "keys",
    "range",
    "reverse",
    "slice",
    "sort",
    "tolist",
    "values",
];

impl<'a> Walk<'_, 'a> {
    pub(super) fn repetition(&mut self, setting: &Setting<'a>) {
        match self.block.repetition() {
            Repetition::Single => {}
            Repetition::Count(argument) => self.count(setting.spot(argument, Slot::Count)),
            Repetition::ForEach(argument) => self.for_each(setting.spot(argument, Slot::ForEach)),
            Repetition::Enabled(argument) => self.enabled(setting.spot(argument, Slot::Enabled)),
        }
    }

    fn count(&mut self, spot: Spot<'_, 'a>) {
        let value = self.evaluate(spot);
        if !self.is_usable(spot, &value) || !self.fit(spot, &value, &Type::Number) {
            return;
        }

        match value.unmarked().to_integer() {
            Ok(0..) => {}
            Ok(_) | Err(Stop::Fault(_)) => self.refuse(spot, Reason::NotACount),
            Err(_) => self.require_known(spot, &value),
        }
    }

    fn enabled(&mut self, spot: Spot<'_, 'a>) {
        let value = self.evaluate(spot);
        if self.is_usable(spot, &value) && self.fit(spot, &value, &Type::Bool) {
            self.require_known(spot, &value);
        }
    }

    fn for_each(&mut self, spot: Spot<'_, 'a>) {
        // An import names no instances of its own, so any collection will do.
        if self.block.section() == Section::Import {
            let value = self.dynamic_collection(spot);
            return self.require_known(spot, &value);
        }

        let value = self.evaluate(spot);
        if !self.is_usable(spot, &value) {
            return;
        }
        if value.marks().contains(Marks::SENSITIVE) {
            return self.refuse(spot, Reason::Sensitive);
        }

        let written = &spot.argument.node.value;
        let ty = value.ty();
        let is_empty = value.unmarked().items().is_ok_and(<[Value]>::is_empty);
        match &ty {
            _ if value.is_loose() && !gives_list(written) => {}
            Type::Any | Type::Map(_) | Type::Object(_) => {}
            Type::Set(element) if is_empty || matches!(**element, Type::String | Type::Any) => {}
            Type::Set(_) => {
                // An empty set passes, whatever it is a set of.
                let is_sure = !value.is_unknown();
                return self.refuse_part(spot, written.span, Reason::NotIterable(ty), is_sure);
            }
            _ => return self.refuse(spot, Reason::NotIterable(ty)),
        }

        let keys = value.unmarked().items().unwrap_or_default();
        if keys.iter().any(Value::is_null) {
            self.refuse(spot, Reason::NullKey);
        }

        self.require_known(spot, &value);
    }

    /// The collection of a `dynamic` block, which may be of any kind.
    pub(super) fn dynamic_collection(&mut self, spot: Spot<'_, 'a>) -> Value {
        let value = self.evaluate(spot);

        if value.is_null() {
            self.refuse(spot, Reason::Null);
        } else if value.ty().is_primitive() && !value.is_loose() {
            self.refuse(spot, Reason::NotIterable(value.ty()));
        }
        value
    }

    fn is_usable(&mut self, spot: Spot<'_, 'a>, value: &Value) -> bool {
        let takes_ephemeral = spot.slot == Slot::Count && self.block.module.engine == Engine::Tofu;
        if value.marks().contains(Marks::EPHEMERAL) && !takes_ephemeral {
            self.refuse(spot, Reason::Ephemeral);
            return false;
        }

        if value.is_null() {
            self.refuse(spot, Reason::Null);
            return false;
        }
        true
    }

    pub(super) fn require_known(&mut self, spot: Spot<'_, 'a>, value: &Value) {
        if value.is_unknown()
            && let Some(Cause::Computed(computed)) = value.cause()
            && !self.may_be_known(computed)
        {
            self.refuse(spot, Reason::UnknownUntilApply(computed.clone()));
        }
    }

    /// Whether even a first plan may know an attribute that its provider sets.
    fn may_be_known(&self, computed: &Computed) -> bool {
        let imports = self.values.tree.root().unnamed(Section::Import);
        let mut imported = imports.filter_map(|import| import.imported()?.resource);

        PLANNED_BY_PROVIDER.contains(&computed.attribute.as_str())
            || imported.any(|resource| resource.address.to_string() == computed.resource)
    }
}

/// Whether the form of an expression makes it a list or a tuple, whatever it holds.
fn gives_list(expr: &Expr) -> bool {
    match &expr.unwrapped().kind {
        ExprKind::For(clause) => clause.key.is_none(),
        ExprKind::Call(call) => LIST_FUNCTIONS.contains(&call.name.text.as_str()),
        _ => false,
    }
}
