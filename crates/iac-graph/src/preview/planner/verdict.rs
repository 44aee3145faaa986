//! From the differences in an object's arguments to an action, and to what its readers see.

use super::{Planned, Planner};
use crate::preview::answer::{Action, Difference, Doubt, DoubtKind, Effect};
use crate::preview::applied::{Prior, Record};
use crate::preview::arguments::{self, entries};
use crate::preview::attributes::{Fate, attributes};
use crate::preview::differences::differences;
use crate::preview::ignoring::with_ignored;
use crate::preview::inventory::Object;
use crate::preview::shape::Shape;
use iac_model::Slot;
use iac_sema::Values;
use iac_value::{Sameness, Standing, Type, Value, hash_of};

/// The arguments that a provider adds its own entries to, each with the attribute that has both.
const TAGS: [(&str, &str); 2] = [("tags", "tags_all"), ("labels", "terraform_labels")];

impl Planner<'_> {
    pub(super) fn plan_resource(&self, values: &Values, object: &Object) -> Planned {
        let block = object.declaration(values);
        let shape = Shape::of(values.unit, values.scope(object.frame.module()), block);
        let written = arguments::of_block(values, &object.frame, block, shape);

        let index = self.by_address.get(&object.address).copied();
        let prior = index.map(|index| &self.priors[index]);
        let is_of_other_type = |prior: &Prior| {
            prior
                .address
                .resource
                .as_ref()
                .is_some_and(|old| old.address.ty != block.address().ty)
        };
        let doubt = match prior {
            Some(prior) if !is_of_other_type(prior) => {
                return Planned {
                    prior: index,
                    ..self.plan_stored(values, object, shape, prior, written)
                };
            }
            Some(_) => Some(DoubtKind::OtherType),
            None if self.possible_prior(&object.address).is_some() => Some(DoubtKind::Instances),
            None if self.imports.has(&object.address) => Some(DoubtKind::Import),
            None => None,
        };

        let (action, fate) = match doubt {
            Some(_) => (Action::Replace, Fate::Unsure),
            None => (Action::Create, Fate::New),
        };
        Planned {
            action: Some(action),
            doubt: doubt.map(Doubt::from),
            is_sure_to_change: doubt.is_none(),
            prior: index,
            arguments: written.clone(),
            ..Planned::unchanged(attributes(
                shape,
                &written,
                hash_of(("new", &object.address)),
                fate,
            ))
        }
    }

    fn plan_stored(
        &self,
        values: &Values,
        object: &Object,
        shape: Shape,
        prior: &Prior,
        written: Value,
    ) -> Planned {
        let block = object.declaration(values);
        let record = self.applied.record_of(self.old, prior, shape);
        let stored = self.stored_arguments(prior, &record, shape, &written);
        let kept = with_ignored(block, shape, &stored, &written);

        let mut found = differences(shape, &stored, &kept);
        if let Some(old) = &prior.object {
            found.extend(self.provider_effect(values, (old, &stored), (object, &kept), shape));
        }

        let (mut action, mut doubt) = judge(&found);
        let mut is_sure_to_change = found.iter().any(|difference| difference.doubt.is_none());
        let mut trigger = None;

        let is_tainted = self
            .applied
            .state
            .and_then(|state| state.0.get(&prior.address))
            .is_some_and(|recorded| recorded.is_tainted);
        if is_tainted {
            (action, doubt, is_sure_to_change) = (Some(Action::Replace), None, true);
        }
        if (action, &doubt) != (Some(Action::Replace), &None)
            && let Some((cause, is_sure)) = self.trigger(values, object)
        {
            (action, doubt) = (
                Some(Action::Replace),
                (!is_sure).then(|| DoubtKind::Trigger.into()),
            );
            is_sure_to_change |= is_sure;
            trigger = Some(cause);
        }

        let attributes = match (action, &doubt) {
            (None, _) => record.attributes.clone(),
            (Some(Action::Replace), None) => attributes(
                shape,
                &written,
                hash_of(("new", record.identity)),
                Fate::New,
            ),
            (Some(Action::Replace), Some(_)) => attributes(
                shape,
                &either(&kept, &written),
                record.identity,
                Fate::Unsure,
            ),
            _ => updated(shape, &record, &kept, &found),
        };
        Planned {
            action,
            doubt,
            is_sure_to_change,
            differences: found,
            prior: None,
            trigger,
            arguments: kept,
            attributes,
        }
    }

    /// The old arguments, and what the state has for those that only the new version sets.
    fn stored_arguments(
        &self,
        prior: &Prior,
        record: &Record,
        shape: Shape,
        written: &Value,
    ) -> Value {
        let Some(recorded) = self
            .applied
            .state
            .and_then(|state| state.0.get(&prior.address))
        else {
            return record.arguments.clone();
        };

        let real = arguments::normalised(&recorded.attributes, shape);
        let mut stored = entries(&record.arguments).clone();
        for name in entries(written).keys() {
            if let Some(value) = entries(&real).get(name) {
                stored.entry(name.clone()).or_insert_with(|| value.clone());
            }
        }
        Value::object(stored)
    }

    /// What a change to its `provider` block does to a resource. Each object comes with its arguments.
    fn provider_effect(
        &self,
        values: &Values,
        old: (&Object, &Value),
        new: (&Object, &Value),
        shape: Shape,
    ) -> Vec<Difference> {
        let block = new.0.declaration(values);
        let before =
            self.applied
                .providers
                .of(self.old, old.0.frame.module(), old.0.declaration(self.old));
        let after = self.providers.of(values, new.0.frame.module(), block);
        let hidden = || Value::null(Type::Any).sensitive_if(true);
        let difference = |name: &str, effect, doubt| Difference {
            path: vec![name.into()],
            effect,
            doubt,
            old: hidden(),
            new: hidden(),
        };

        let mut found = Vec::new();
        if after.place.compared_with_old(&before.place) != Sameness::Same
            && after.place.digest() != before.place.digest()
        {
            found.push(difference(
                Slot::Provider.keyword(),
                Effect::MayReplace,
                Some(DoubtKind::ProviderSettings),
            ));
        }

        for (own, all) in TAGS {
            let ignored = with_ignored(
                block,
                shape,
                &Value::object([]),
                &Value::object([(all.into(), Value::Bool(true))]),
            );
            if shape.field(all).is_none() || entries(&ignored).is_empty() {
                continue;
            }

            let (earlier, later) = (
                before.inherited(entries(old.1).get(own)),
                after.inherited(entries(new.1).get(own)),
            );
            match later.compared_with_old(&earlier) {
                Sameness::Same => {}
                Sameness::Unsure => found.push(difference(
                    all,
                    Effect::Updates,
                    Some(DoubtKind::UnknownValue),
                )),
                Sameness::Different => found.push(difference(all, Effect::Updates, None)),
            }
        }
        found
    }

    pub(super) fn plan_closed_module(&self, values: &Values, object: &Object) -> Planned {
        let written = arguments::of_call(values, &object.frame, object.declaration(values));
        let index = self.by_address.get(&object.address).copied();
        let record = index.map(|index| {
            self.applied
                .record_of(self.old, &self.priors[index], Shape::unknown())
        });

        let mut found = record
            .as_ref()
            .map(|record| differences(Shape::unknown(), &record.arguments, &written))
            .unwrap_or_default();
        let trigger = self.awaited_change(values, object).map(|(cause, _)| cause);
        if let Some(record) = record.as_ref()
            && found.is_empty()
            && trigger.is_none()
        {
            return Planned {
                prior: index,
                ..Planned::unchanged(record.attributes.clone())
            };
        }

        // An input that is in doubt may only be so through the module's own outputs.
        found.sort_by_key(|difference| difference.new.standing() == Standing::Doubtful);
        for difference in &mut found {
            difference.doubt = Some(DoubtKind::ClosedModule);
        }

        let is_new = record.is_none() && self.possible_prior(&object.address).is_none();
        Planned {
            action: Some(if is_new {
                Action::Create
            } else {
                Action::Replace
            }),
            doubt: Some(DoubtKind::ClosedModule.into()),
            differences: found,
            prior: index,
            trigger,
            arguments: written,
            ..Planned::unchanged(Value::symbol(
                Type::Any,
                &object.address,
                Standing::Doubtful,
            ))
        }
    }
}

/// The worst that these differences may do, and why that is not sure.
fn judge(found: &[Difference]) -> (Option<Action>, Option<Doubt>) {
    let gravest = found.iter().min_by_key(|difference| {
        let is_sure = difference.doubt.is_none()
            && matches!(difference.effect, Effect::Replaces | Effect::Updates);
        (
            difference.effect == Effect::Updates,
            !is_sure,
            difference.effect,
        )
    });
    let Some(gravest) = gravest else {
        return (None, None);
    };

    let (action, of_effect) = match gravest.effect {
        Effect::Replaces => (Action::Replace, None),
        Effect::MayReplace => (Action::Replace, Some(DoubtKind::ProviderDecides)),
        Effect::NotKnown => (Action::Replace, Some(DoubtKind::NoFacts)),
        Effect::Updates => (Action::Update, None),
    };
    let doubt = gravest.doubt.or(of_effect).map(|kind| Doubt {
        kind,
        argument: gravest.path.join(".").into(),
    });
    (Some(action), doubt)
}

/// The arguments of an object that may be replaced, which would bring back those that are ignored.
fn either(kept: &Value, written: &Value) -> Value {
    let mut all = entries(kept).clone();
    for (name, value) in entries(written) {
        if all
            .get(name)
            .is_none_or(|kept| kept.digest() != value.digest())
        {
            all.insert(
                name.clone(),
                Value::symbol(value.ty(), value.digest(), Standing::Doubtful).marked(value.marks()),
            );
        }
    }
    Value::object(all)
}

/// What is unchanged keeps its stored value, which a state may have filled in.
fn updated(shape: Shape, record: &Record, kept: &Value, found: &[Difference]) -> Value {
    let planned = attributes(shape, kept, record.identity, Fate::Updated);
    if planned.is_unknown() {
        return planned;
    }

    let mut all = entries(&planned).clone();
    for (name, stored) in entries(&record.attributes) {
        let is_changed = found.iter().any(|difference| difference.path[0] == *name);
        if !is_changed
            && all
                .get(name)
                .is_some_and(|value| value.standing() == Standing::Kept)
        {
            all.insert(name.clone(), stored.clone());
        }
    }

    if shape.is_terraform_data {
        let input = found
            .iter()
            .find(|difference| difference.path[0] == "input");
        let output = match input {
            Some(input) if input.doubt.is_some() => Some(Value::symbol(
                Type::Any,
                record.identity,
                Standing::Doubtful,
            )),
            Some(input)
                if input.new.compared_with_old(&input.old) != Sameness::Same
                    || input.new.ty() != input.old.ty() =>
            {
                entries(&planned).get("output").cloned()
            }
            _ => entries(&record.attributes).get("output").cloned(),
        };
        all.extend(output.map(|output| ("output".into(), output)));
    }
    Value::object(all)
}
