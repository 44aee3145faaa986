//! Comparing the arguments of one object in two versions, as its provider would.

use super::answer::{Difference, DoubtKind, Effect};
use super::arguments::entries;
use super::shape::Shape;
use super::spelling::may_mean_the_same;
use iac_schema::Nesting;
use iac_value::{Marks, Sameness, Standing, Type, Value};
use smol_str::SmolStr;
use std::collections::BTreeSet;

/// Pairing the changed elements of a set takes the square of their number.
const MAX_PAIRED: usize = 50;

/// The gravest come first.
pub(super) fn differences(shape: Shape, old: &Value, new: &Value) -> Vec<Difference> {
    let mut found = in_bodies(shape, old, new);
    found.sort_by_key(|difference| {
        (
            difference.effect == Effect::Updates,
            difference.doubt.is_some(),
            difference.effect,
        )
    });
    found
}

fn in_bodies(shape: Shape, old: &Value, new: &Value) -> Vec<Difference> {
    let (old, new) = (entries(old), entries(new));
    let names: BTreeSet<&SmolStr> = old.keys().chain(new.keys()).collect();

    let mut found = Vec::new();
    for name in names {
        let field = Field { shape, name };
        let (old, new) = (old.get(name), new.get(name));

        let are_rows = [old, new]
            .into_iter()
            .flatten()
            .all(|value| !value.is_unknown());
        match shape.nested(name) {
            _ if new.is_none() && field.is_kept_when_unset() => {}
            Some(inner) if are_rows => field.in_rows(inner, old, new, &mut found),
            _ => found.extend(field.in_values(old, new)),
        }
    }
    found
}

/// One name in a body.
#[derive(Clone, Copy)]
struct Field<'s, 'n> {
    shape: Shape<'s>,
    name: &'n SmolStr,
}

impl Field<'_, '_> {
    fn is_computed(self) -> bool {
        self.shape
            .field(self.name)
            .is_some_and(|field| field.is_computed())
    }

    fn is_kept_when_unset(self) -> bool {
        self.shape.is_legacy && self.is_computed()
    }

    fn difference(
        self,
        effect: Effect,
        doubt: Option<DoubtKind>,
        old: Option<&Value>,
        new: Option<&Value>,
    ) -> Difference {
        let is_secret = self
            .shape
            .field(self.name)
            .is_none_or(|field| field.is_sensitive() || field.block().is_some());
        let shown = |value: Option<&Value>| value.cloned().unwrap_or(Value::null(Type::Any));
        let (old, new) = (shown(old), shown(new));

        // One that is sensitive now may have been all along.
        let is_secret = is_secret || old.has_sensitive() || new.has_sensitive();
        Difference {
            path: vec![self.name.clone()],
            effect,
            doubt,
            old: old.sensitive_if(is_secret),
            new: new.sensitive_if(is_secret),
        }
    }

    fn in_values(self, old: Option<&Value>, new: Option<&Value>) -> Option<Difference> {
        let doubt = match (old, new) {
            (_, Some(new)) if new.standing() == Standing::Pending => None,
            (Some(old), Some(new)) => match self.compare(old, new) {
                Sameness::Same => return self.in_marks(old, new),
                Sameness::Unsure => Some(DoubtKind::UnknownValue),
                Sameness::Different if !self.shape.is_plain && may_mean_the_same(old, new) => {
                    Some(DoubtKind::ProviderComparison)
                }
                Sameness::Different => None,
            },
            (Some(only), None) | (None, Some(only)) => self.doubt_of_presence(only)?,
            (None, None) => return None,
        };
        Some(self.difference(self.shape.effect_of_any_part(self.name), doubt, old, new))
    }

    /// An argument that takes any type has its value's type as part of its value.
    fn compare(self, old: &Value, new: &Value) -> Sameness {
        let content = new.compared_with_old(old);
        let field = self.shape.field(self.name);

        match field {
            None if content == Sameness::Different
                && !new.has_unknown()
                && new
                    .convert(&old.ty())
                    .is_ok_and(|new| new.compared_with_old(old) == Sameness::Same) =>
            {
                Sameness::Unsure
            }
            Some(field) if field.ty().has_any() => {
                let has_doubtful_type = old.has_doubtful_type() || new.has_doubtful_type();
                match content {
                    Sameness::Same if old.ty() == new.ty() => Sameness::Same,
                    Sameness::Same if has_doubtful_type => Sameness::Unsure,
                    Sameness::Same => Sameness::Different,
                    _ => content,
                }
            }
            _ => content,
        }
    }

    /// A value that only becomes sensitive, or ceases to be, is updated.
    fn in_marks(self, old: &Value, new: &Value) -> Option<Difference> {
        let is_marked = |value: &Value| value.deep_marks().contains(Marks::SENSITIVE);
        if is_marked(old) == is_marked(new)
            || self
                .shape
                .field(self.name)
                .is_some_and(|field| field.is_sensitive())
        {
            return None;
        }

        let is_doubtful = (old.deep_marks() | new.deep_marks()).contains(Marks::DOUBTFUL);
        Some(self.difference(
            Effect::Updates,
            is_doubtful.then_some(DoubtKind::UnknownValue),
            Some(old),
            Some(new),
        ))
    }

    /// For a value that only one version sets. `None` if that is no change.
    fn doubt_of_presence(self, value: &Value) -> Option<Option<DoubtKind>> {
        let plain = value.unmarked();
        let size = plain
            .items()
            .map(<[_]>::len)
            .or_else(|_| plain.entries().map(|entries| entries.len()));
        let may_be_null = value.compared_with_old(&Value::null(Type::Any)) != Sameness::Different;

        // A default that the schema does not show is a constant, unlike the id of another object.
        let may_have_default = self.is_computed()
            || self.shape.schema.is_none()
            || (self.shape.is_legacy && size.is_err() && !value.is_identifier());

        match size {
            Ok(0) if self.shape.is_legacy => None,
            _ if may_have_default => Some(Some(DoubtKind::ProviderDefault)),
            _ if may_be_null => Some(Some(DoubtKind::UnknownValue)),
            _ => Some(None),
        }
    }

    fn in_rows(
        self,
        inner: Shape,
        old: Option<&Value>,
        new: Option<&Value>,
        found: &mut Vec<Difference>,
    ) {
        let rows = |value: Option<&Value>| -> Vec<Value> {
            value
                .and_then(|value| value.unmarked().items().ok())
                .unwrap_or_default()
                .to_vec()
        };
        let (mut old_rows, mut new_rows) = (rows(old), rows(new));
        if self
            .shape
            .field(self.name)
            .is_some_and(|field| field.nesting() == Nesting::Set)
        {
            pair_up(inner, &mut old_rows, &mut new_rows);
        }

        for (old, new) in old_rows.iter().zip(&new_rows) {
            found.extend(self.in_row(inner, old, new));
        }

        // The older SDK may fill in a block that is not written, and keep one that no longer is.
        let paired = old_rows.len().min(new_rows.len());
        for row in old_rows[paired..].iter().chain(&new_rows[paired..]) {
            let is_optional =
                |name: &SmolStr| inner.field(name).is_none_or(|field| !field.is_required());
            let may_be_filled_in = self.is_computed()
                || (self.shape.is_legacy
                    && (new.is_none() || entries(row).keys().all(is_optional)));

            let doubt = match row.is_unknown() {
                true if row.keys_or_whole().standing() != Standing::Pending => {
                    Some(DoubtKind::UnknownValue)
                }
                false if may_be_filled_in && (old.is_none() || new.is_none()) => {
                    Some(DoubtKind::ProviderDefault)
                }
                _ => None,
            };
            found.push(self.difference(self.effect_of_row(inner, row), doubt, old, new));
        }
    }

    fn in_row(self, inner: Shape, old: &Value, new: &Value) -> Vec<Difference> {
        let mut found = match (old.as_each(), new.as_each()) {
            (Some((old_keys, old)), Some((new_keys, new)))
                if new_keys.compared_with_old(old_keys) == Sameness::Same =>
            {
                let mut found = in_bodies(inner, old, new);
                found
                    .iter_mut()
                    .for_each(|difference| difference.doubt = Some(DoubtKind::UnknownValue));
                found
            }
            _ if old.is_unknown() || new.is_unknown() => {
                return self.in_values(Some(old), Some(new)).into_iter().collect();
            }
            _ => in_bodies(inner, old, new),
        };

        for difference in &mut found {
            difference.path.insert(0, self.name.clone());
            if self.name == "timeouts" {
                difference.effect = Effect::Updates;
            }
        }
        found
    }

    /// What it does to add or remove a block.
    fn effect_of_row(self, inner: Shape, row: &Value) -> Effect {
        let own = self.shape.effect(self.name);
        if own == Effect::Replaces || self.name == "timeouts" {
            return own;
        }
        if row.is_unknown() {
            return self.shape.effect_of_any_part(self.name);
        }

        let of_parts = entries(row)
            .keys()
            .map(|name| inner.effect_of_any_part(name))
            .min();
        match (own, of_parts.map(|effect| effect.max(Effect::MayReplace))) {
            (Effect::NotKnown, Some(effect)) => effect,
            (_, effect) => own.min(effect.unwrap_or(own)),
        }
    }
}

/// Drops the elements that two sets share, and puts the rest beside those that are most like them.
fn pair_up(shape: Shape, old: &mut Vec<Value>, new: &mut Vec<Value>) {
    let is_kept = |row: &Value| row.standing() == Standing::Kept;
    let old_digests: BTreeSet<u64> = old.iter().map(Value::digest).collect();
    let shared: BTreeSet<u64> = new
        .iter()
        .filter(|row| is_kept(row))
        .map(Value::digest)
        .filter(|digest| old_digests.contains(digest))
        .collect();

    old.retain(|row| !shared.contains(&row.digest()));
    new.retain(|row| !is_kept(row) || !shared.contains(&row.digest()));
    if old.len().max(new.len()) > MAX_PAIRED {
        return;
    }

    let distance = |old: &Value, new: &Value| {
        let found = in_bodies(shape, old, new);
        let certain = found
            .iter()
            .filter(|difference| difference.doubt.is_none())
            .count();
        (old.is_unknown() != new.is_unknown(), certain, found.len())
    };
    let mut distances = Vec::new();
    for one in old.iter() {
        distances.push(Vec::from_iter(new.iter().map(|other| distance(one, other))));
    }

    for position in 0..old.len().min(new.len()) {
        let count = new.len();
        let pairs =
            (position..old.len()).flat_map(|one| (position..count).map(move |other| (one, other)));
        if let Some((one, other)) = pairs.min_by_key(|&(one, other)| distances[one][other]) {
            old.swap(position, one);
            distances.swap(position, one);

            new.swap(position, other);
            for row in &mut distances {
                row.swap(position, other);
            }
        }
    }
}
