//! What each kind of argument requires of its value.

use super::Reason;
use super::entry::Presence;
use super::fit::{dropped_keys, written_part};
use super::walk::{Setting, Spot, Walk};
use crate::tree::ScopeId;
use iac_model::{Declaration, Engine, Kind, Slot};
use iac_value::{Fault, Marks, Problem, Stop, Type, Value};

impl<'a> Walk<'_, 'a> {
    pub(super) fn local(&mut self, setting: &Setting<'a>) {
        if let Some(in_force) = self.block.definitions().next_back()
            && let Some(argument) = in_force.node.local()
        {
            self.declared_value(setting.spot(in_force.with(argument), Slot::Local));
        }
    }

    pub(super) fn argument(&mut self, spot: Spot<'_, 'a>) {
        match spot.slot {
            Slot::ModuleInput => self.module_input(spot),
            Slot::Value => self.output(spot),
            Slot::Id => self.import_id(spot),
            Slot::ProvisionerArgument => self.provisioner_argument(spot),
            Slot::Identity | Slot::Condition => {
                self.evaluate(spot);
            }
            _ => {}
        }
    }

    /// The value of a local or an output, before any conversion.
    fn declared_value(&mut self, spot: Spot<'_, 'a>) -> Value {
        let module = spot.setting.frame.module;

        // Going by its name shows a cycle to what is on it.
        self.values.declaration(module, self.block);
        let inspection = self
            .values
            .inspect_once(module, self.block, &spot.argument.node.value);

        self.note(spot, &inspection);
        inspection.value.clone()
    }

    fn output(&mut self, spot: Spot<'_, 'a>) {
        let value = self.declared_value(spot);
        if let Some(ty) = self.block.declared_type() {
            self.fit(spot, &value, &ty);
        }

        if is_off(self.block, Slot::Ephemeral) && value.deep_marks().contains(Marks::EPHEMERAL) {
            self.refuse(spot, Reason::Ephemeral);
        } else if self.scope == ScopeId::ROOT
            && is_off(self.block, Slot::Sensitive)
            && holds_sensitive(&value)
        {
            self.refuse(spot, Reason::Sensitive);
        }
    }

    fn module_input(&mut self, spot: Spot<'_, 'a>) {
        let value = self.evaluate(spot);

        let tree = self.values.tree;
        let called = tree
            .child(self.scope, self.block.id)
            .and_then(|child| tree.module(child));
        let name = &spot.argument.node.name.text;
        let variable = called.and_then(|called| called.named(Kind::Variable, name));
        let Some(variable) = variable.filter(|variable| !variable.is_damaged()) else {
            return;
        };

        // Terraform looks only at what the variable's type keeps.
        let is_ephemeral = |value: &Value| value.deep_marks().contains(Marks::EPHEMERAL);
        let is_dropped = || {
            let kept = variable
                .declared_type()
                .and_then(|ty| value.convert(&ty).ok());
            self.block.module.engine == Engine::Terraform
                && kept.is_some_and(|kept| !is_ephemeral(&kept))
        };
        if is_off(variable, Slot::Ephemeral) && is_ephemeral(&value) && !is_dropped() {
            self.refuse(spot, Reason::Ephemeral);
        }

        let needs_value =
            variable.flag(Slot::Nullable) == Some(false) && variable.get(Slot::Default).is_none();
        if needs_value && value.is_null() {
            self.refuse(spot, Reason::Null);
        } else if let Some(ty) = self.values.declared_type(variable) {
            self.fit_input(spot, value, &ty);
        }
    }

    fn fit_input(&mut self, spot: Spot<'_, 'a>, value: Value, wanted: &Type) {
        let argument = spot.argument.node;
        let last = self.fitted.get(&std::ptr::from_ref(argument));
        if last.is_some_and(|last| last.identity() == value.identity())
            || !self.fit(spot, &value, wanted)
        {
            return;
        }

        let dropped = dropped_keys(&value, wanted);
        if dropped.is_empty() && value.identity().is_some() {
            self.fitted.insert(argument, value);
        }

        for key in dropped {
            let span = key
                .written_span(&argument.value)
                .unwrap_or(argument.value.span);
            self.refuse_part(spot, span, Reason::DroppedKey(key), true);
        }
    }

    pub(super) fn provider_argument(&mut self, spot: Spot<'_, 'a>) -> Presence {
        let value = self.evaluate(spot);
        self.schema_rules(spot, &value);
        self.value_rules(spot, &value);
        Presence::of(&value)
    }

    fn schema_rules(&mut self, spot: Spot<'_, 'a>, value: &Value) {
        let name = &spot.argument.node.name.text;
        let field = spot.setting.schema.and_then(|schema| schema.field(name));
        let Some(field) = field.filter(|field| !field.is_block() && !field.is_read_only()) else {
            return;
        };

        // A schema from an older engine does not tell which arguments are write-only.
        let is_stored = matches!(self.block.kind(), Kind::Resource | Kind::Data)
            && !field.is_write_only()
            && !name.ends_with("_wo")
            && field.block().is_none();
        if is_stored && value.deep_marks().contains(Marks::EPHEMERAL) {
            self.refuse(spot, Reason::Ephemeral);
        }

        let ty = field.ty();
        if value.is_null() && field.is_required() {
            self.refuse(spot, Reason::Null);
        } else if holds_schema_objects(&ty) {
            self.fit_kind(spot, value, &ty);
        } else {
            self.fit(spot, value, &ty);
        }
    }

    fn provisioner_argument(&mut self, spot: Spot<'_, 'a>) {
        let value = self.evaluate(spot);

        let name = &spot.argument.node.name.text;
        if let Some(field) = spot.setting.schema.and_then(|schema| schema.field(name)) {
            self.fit(spot, &value, &field.ty());
        }
    }

    fn import_id(&mut self, spot: Spot<'_, 'a>) {
        let value = self.evaluate(spot);

        if value.is_null() {
            self.refuse(spot, Reason::Null);
        } else if value.marks().contains(Marks::SENSITIVE)
            && self.block.module.engine == Engine::Tofu
        {
            self.refuse(spot, Reason::Sensitive);
        } else if self.fit(spot, &value, &Type::String) {
            self.require_known(spot, &value);
        }
    }

    /// Refuses a value that does not convert, and tells whether it does.
    pub(super) fn fit(&mut self, spot: Spot<'_, 'a>, value: &Value, wanted: &Type) -> bool {
        let Err(Stop::Fault(fault)) = self.values.convert(value, wanted) else {
            return true;
        };

        self.misfit(spot, fault);
        false
    }

    /// As [`Self::fit`], but it looks no deeper than the kind of value. A schema does not tell
    /// which members of its objects may be left out.
    fn fit_kind(&mut self, spot: Spot<'_, 'a>, value: &Value, wanted: &Type) {
        let found = value.ty();
        let fits = found == Type::Any
            || value.is_loose()
            || (!found.is_primitive() && found.is_sequence() == wanted.is_sequence());
        if fits {
            return;
        }

        let wanted = wanted.clone();
        let mut fault = Fault::new(Problem::Conversion { wanted, found });
        fault.is_certain = !value.is_unknown();
        self.misfit(spot, Box::new(fault));
    }

    fn misfit(&mut self, spot: Spot<'_, 'a>, fault: Box<Fault>) {
        let (part, _) = written_part(&spot.argument.node.value, &fault.path);

        // No list or map is a string, and no string is one of those.
        let differs_in_kind = matches!(
            &fault.problem,
            Problem::Conversion { wanted, found } if wanted.is_primitive() != found.is_primitive()
        );
        let is_sure = self.is_sure(&fault) || (differs_in_kind && fault.path.is_empty());
        self.refuse_part(spot, part.span, Reason::Misfit(fault), is_sure);
    }
}

/// Whether a flag such as `sensitive` is sure to be false.
fn is_off(declaration: Declaration, slot: Slot) -> bool {
    declaration.get(slot).is_none() || declaration.flag(slot) == Some(false)
}

fn holds_schema_objects(ty: &Type) -> bool {
    ty.is_of_schema() || ty.element().is_some_and(holds_schema_objects)
}

/// Whether a plan is sure to mark some part as sensitive. It marks what a resource's schema calls
/// so, whether or not that has a value.
fn holds_sensitive(value: &Value) -> bool {
    if value.deep_marks().contains(Marks::SENSITIVE) {
        return true;
    }

    if value.is_partial() {
        let ty = value.ty();
        return ty
            .members()
            .is_some_and(|all| all.values().any(|member| member.is_sensitive));
    }

    value
        .items()
        .is_ok_and(|items| items.iter().any(holds_sensitive))
        || value
            .entries()
            .is_ok_and(|entries| entries.values().any(holds_sensitive))
}
