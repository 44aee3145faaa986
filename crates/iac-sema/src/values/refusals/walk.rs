//! The way through a declaration: its instances, its nested blocks and their repetitions.

use super::entry::{Entry, Presence, name_of};
use super::{Mistake, Reason, Refusal, Visit};
use crate::tree::ScopeId;
use crate::values::{Frame, Values};
use iac_model::{BodyItem, Declaration, Kind, Located, Meaning, Nested, Section, Slot, SourceFile};
use iac_schema::Block;
use iac_syntax::{Attribute, Span};
use iac_value::{Fault, Inspection, Occasion, Value};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// What checking a body costs, apart from its expressions.
const BODY_STEPS: usize = 10;

/// The check of one declaration.
pub(super) struct Walk<'v, 'a> {
    pub(super) values: &'v Values<'a>,
    pub(super) scope: ScopeId,
    pub(super) block: Declaration<'a>,
    pub(super) found: Vec<Refusal<'a>>,
    /// The place of each in `found`.
    places: FxHashMap<Mistake, usize>,
    includes_doubts: bool,
    /// By an input, the last collection that was right for it. Instances often share one.
    pub(super) fitted: FxHashMap<*const Attribute, Value>,
}

/// Where a body is evaluated.
#[derive(Clone)]
pub(super) struct Setting<'a> {
    pub(super) frame: Frame,
    /// False if the body may never be evaluated there.
    pub(super) is_sure: bool,
    /// What the provider says of the body.
    pub(super) schema: Option<Block<'a>>,
    /// The same in the embedded schema, which has the provider's rules.
    pub(super) rules: Option<Block<'static>>,
}

/// An argument in its setting.
#[derive(Clone, Copy)]
pub(super) struct Spot<'s, 'a> {
    pub(super) setting: &'s Setting<'a>,
    pub(super) argument: Located<'a, Attribute>,
    pub(super) slot: Slot,
}

impl<'a> Setting<'a> {
    pub(super) fn spot(&self, argument: Located<'a, Attribute>, slot: Slot) -> Spot<'_, 'a> {
        Spot {
            setting: self,
            argument,
            slot,
        }
    }

    fn refusal(&self, file: &'a Arc<SourceFile>, span: Span, reason: Reason) -> Refusal<'a> {
        Refusal {
            file,
            argument: None,
            slot: Slot::ProviderArgument,
            span,
            reason,
            is_sure: self.is_sure,
            module: self.frame.module,
            key: self
                .frame
                .instance
                .as_ref()
                .and_then(|instance| instance.key.clone()),
        }
    }

    /// The same, inside the provider's nested block of this name.
    fn inside(&self, name: &str) -> Self {
        Self {
            schema: self.schema.and_then(|outer| outer.field(name)?.block()),
            rules: self.rules.and_then(|outer| outer.field(name)?.block()),
            ..self.clone()
        }
    }

    /// The same, for a body that `validate` looks at and a plan may not.
    pub(super) fn deferred(&self, values: &Values) -> Self {
        Self {
            is_sure: self.is_sure && values.is_validating(),
            ..self.clone()
        }
    }
}

impl<'v, 'a> Walk<'v, 'a> {
    pub(super) fn new(values: &'v Values<'a>, scope: ScopeId, block: Declaration<'a>) -> Self {
        Self {
            values,
            scope,
            block,
            found: Vec::new(),
            places: Default::default(),
            fitted: Default::default(),
            // `validate` tries the inputs of a call, whether or not it has instances.
            includes_doubts: values.includes_doubts(scope) || block.kind() == Kind::Variable,
        }
    }

    pub(super) fn declaration(&mut self, visit: Visit) {
        let block = self.block;
        if block.section().holds_settings() || block.section() == Section::Removed {
            return;
        }

        if !visit.is_sure && !self.includes_doubts {
            return;
        }

        let mut any = Setting {
            frame: Frame::of_block(visit.module, block),
            is_sure: visit.is_sure && block.is_evaluated(),
            schema: self.values.trusted_schema(self.scope, block),
            rules: self.values.trusted_rules(self.scope, block),
        };

        // What fails in the data source of a `check` only draws a warning.
        if block.enclosing_check().is_some() {
            any = any.deferred(self.values);
        }

        if block.kind() == Kind::Local {
            return self.local(&any);
        }

        self.repetition(&any);
        match self.values.expansion(visit.module, block) {
            Ok(instances) if !instances.is_empty() && !self.values.is_validating() => {
                for instance in instances
                    .iter()
                    .take_while(|_| self.values.spend(BODY_STEPS))
                {
                    let frame = any.frame.at(instance);
                    self.instance(&Setting { frame, ..any });
                }
            }
            _ => self.instance(&any.deferred(self.values)),
        }
    }

    /// Whether what is found there would be of any use.
    pub(super) fn looks_at(&self, setting: &Setting) -> bool {
        setting.is_sure || self.includes_doubts
    }

    fn instance(&mut self, setting: &Setting<'a>) {
        if !self.looks_at(setting) {
            return;
        }

        // An instance that fails a precondition is not planned.
        let mut preconditions: Vec<Nested> = self.block.sections(Section::Precondition).collect();
        for lifecycle in self.block.sections(Section::Lifecycle) {
            preconditions.extend(lifecycle.sections(Section::Precondition));
        }

        let mut is_stopped = false;
        for precondition in preconditions {
            is_stopped |= self.condition(setting, precondition);
        }
        if is_stopped && !self.values.is_validating() {
            return;
        }

        let base = self.block.base();
        self.provider_body(setting, base.with(&base.node.name_span), self.block.items());
    }

    /// A body that the provider judges as a whole. `header` names it.
    fn provider_body(
        &mut self,
        setting: &Setting<'a>,
        header: Located<'a, Span>,
        items: impl Iterator<Item = BodyItem<'a>>,
    ) {
        if !self.looks_at(setting) {
            return;
        }

        let mut entries = Vec::new();
        for item in items {
            if let Some(presence) = self.item(setting, item)
                && setting.schema.is_some()
            {
                entries.push(Entry {
                    item,
                    name: &item.name().text,
                    presence,
                });
            }
        }
        if setting.schema.is_some() {
            self.body_rules(setting, header, &entries);
        }
    }

    /// For an item that is the provider's, gives whether it sets its field.
    fn item(&mut self, setting: &Setting<'a>, item: BodyItem<'a>) -> Option<Presence> {
        match (item.meaning, item.attribute(), item.nested()) {
            (Meaning::Argument(slot @ Slot::ProviderArgument), Some(argument), _) => {
                return Some(self.provider_argument(setting.spot(argument, slot)));
            }
            (Meaning::Argument(slot), Some(argument), _) => {
                self.argument(setting.spot(argument, slot))
            }
            (Meaning::Block(Section::ProviderBlock), _, Some(nested)) => {
                let inner = setting.inside(&item.name().text);
                self.provider_body(&inner, name_of(item), nested.items());
                return Some(Presence::Blocks(1));
            }
            (Meaning::Block(Section::Dynamic), _, Some(nested)) => {
                return Some(self.dynamic(setting, item, nested));
            }
            (_, _, Some(nested)) => self.nested(setting, nested),
            _ => {}
        }
        None
    }

    fn nested(&mut self, outer: &Setting<'a>, nested: Nested<'a>) {
        match nested.section {
            Section::ActionConfig | Section::Lifecycle => self.body(outer, nested),
            Section::Provisioner | Section::Connection | Section::ActionTrigger => {
                let is_provisioner = nested.section == Section::Provisioner;
                let name = if is_provisioner {
                    nested.block.label(0)
                } else {
                    None
                };
                let setting = Setting {
                    schema: name.and_then(|name| iac_schema::provisioners().field(name)?.block()),
                    rules: None,
                    ..outer.deferred(self.values)
                };
                self.body(&setting, nested);
            }
            Section::Validation | Section::Postcondition | Section::Assert => {
                self.condition(outer, nested);
            }
            _ => {}
        }
    }

    fn body(&mut self, setting: &Setting<'a>, nested: Nested<'a>) {
        if !self.looks_at(setting) {
            return;
        }

        for item in nested.items() {
            self.item(setting, item);
        }
    }

    fn dynamic(
        &mut self,
        outer: &Setting<'a>,
        item: BodyItem<'a>,
        dynamic: Nested<'a>,
    ) -> Presence {
        let Some(argument) = dynamic.get(Slot::DynamicForEach) else {
            return Presence::InDoubt;
        };
        let collection = self.dynamic_collection(outer.spot(argument, Slot::DynamicForEach));
        let (Some(content), Some(iterator)) = (dynamic.content(), dynamic.block.iterator()) else {
            return Presence::InDoubt;
        };

        let elements = collection.elements();
        if !self.values.spend(elements.len() * BODY_STEPS) {
            return Presence::InDoubt;
        }

        let inner = outer.inside(&item.name().text);
        let values = self.values;
        let mut generate = |(key, value): (Value, Value), is_sure| {
            let pair = Value::object([("key".into(), key), ("value".into(), value)]);
            let setting = Setting {
                frame: outer.frame.clone().with_name(&iterator.text, pair),
                is_sure,
                ..inner
            };
            self.provider_body(&setting, name_of(item), content.items());
        };

        let count = elements.len();
        if count == 0 {
            generate(collection.any_element(), false);
        }
        for element in elements.into_iter().take_while(|_| !values.is_exhausted()) {
            generate(element, outer.is_sure);
        }

        // Unknown elements of a set may turn out to be the same.
        match count {
            _ if collection.disclosed().is_unknown() || collection.disclosed().is_partial() => {
                Presence::InDoubt
            }
            _ if collection.disclosed().is_set() && collection.has_unknown() => Presence::InDoubt,
            0 if collection.has_unknown() || collection.is_null() => Presence::InDoubt,
            0 => Presence::Unset,
            _ => Presence::Blocks(count),
        }
    }

    /// Evaluates an argument, and takes note of the faults on the way.
    pub(super) fn evaluate(&mut self, spot: Spot<'_, 'a>) -> Value {
        let inspection = self
            .values
            .inspect(&spot.setting.frame, &spot.argument.node.value);
        self.note(spot, &inspection);
        inspection.value
    }

    pub(super) fn note(&mut self, spot: Spot<'_, 'a>, inspection: &Inspection) {
        for fault in &inspection.faults {
            let span = fault.span.unwrap_or(spot.argument.node.value.span);
            let reason = Reason::Fault(Box::new(fault.clone()));
            self.refuse_part(spot, span, reason, self.is_sure(fault));
        }

        for comparison in &inspection.comparisons {
            let (one, other) = (comparison.subject, comparison.literal);
            let span = if one.start < other.start {
                one.to(other)
            } else {
                other.to(one)
            };
            self.refuse_part(
                spot,
                span,
                Reason::FutileComparison(comparison.clone()),
                false,
            );
        }
    }

    /// Whether the run meets a fault wherever it evaluates the argument.
    pub(super) fn is_sure(&self, fault: &Fault) -> bool {
        if self.values.is_validating() {
            return matches!(fault.occasion, Occasion::Always | Occasion::UnlessDecided);
        }

        fault.is_inevitable()
    }

    /// Refuses the whole value of an argument.
    pub(super) fn refuse(&mut self, spot: Spot<'_, 'a>, reason: Reason) {
        self.refuse_part(spot, spot.argument.node.value.span, reason, true);
    }

    pub(super) fn refuse_part(
        &mut self,
        spot: Spot<'_, 'a>,
        span: Span,
        reason: Reason,
        is_sure: bool,
    ) {
        self.keep(Refusal {
            argument: Some(spot.argument.node),
            slot: spot.slot,
            is_sure: is_sure && spot.setting.is_sure,
            ..spot.setting.refusal(spot.argument.file, span, reason)
        });
    }

    /// Refuses what a body sets or lacks, at one of its names.
    pub(super) fn refuse_in_body(
        &mut self,
        setting: &Setting<'a>,
        name: Located<'a, Span>,
        reason: Reason,
    ) {
        self.keep(setting.refusal(name.file, *name.node, reason));
    }

    pub(super) fn keep(&mut self, refusal: Refusal<'a>) {
        let place = *self
            .places
            .entry(Mistake::of(&refusal))
            .or_insert(self.found.len());

        match self.found.get_mut(place) {
            Some(known) if refusal.is_sure && !known.is_sure => *known = refusal,
            Some(_) => {}
            None => self.found.push(refusal),
        }
    }

    pub(super) fn forget(&mut self, is_unwanted: impl Fn(&Refusal) -> bool) {
        self.found.retain(|known| !is_unwanted(known));
        self.places = self.found.iter().map(Mistake::of).zip(0..).collect();
    }
}
