//! Hashes that equal values share, whatever their marks.

use super::Value;
use super::types::Type;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;

impl Value {
    /// It tells unknown parts apart only by their terms.
    pub fn digest(&self) -> u64 {
        let compute = || {
            let mut hasher = DefaultHasher::new();
            self.feed(&mut hasher);
            hasher.finish()
        };

        match self.learnt() {
            Some(learnt) => *learnt.digest.get_or_init(compute),
            None => compute(),
        }
    }

    fn feed_as_part(&self, hasher: &mut DefaultHasher) {
        match self.learnt() {
            Some(_) => self.digest().hash(hasher),
            None => self.feed(hasher),
        }
    }

    fn feed(&self, hasher: &mut DefaultHasher) {
        let plain = self.unmarked();
        discriminant(plain).hash(hasher);

        match plain {
            Self::Unknown(unknown) => {
                discriminant(&unknown.ty).hash(hasher);
                unknown.term.as_ref().map(|term| term.id).hash(hasher);
            }
            Self::Bool(value) => value.hash(hasher),
            Self::Number(number) => number.to_text().hash(hasher),
            Self::String(text) => text.hash(hasher),
            Self::Sequence(sequence) => {
                (plain.is_set(), sequence.items.len()).hash(hasher);
                for item in &sequence.items {
                    item.feed_as_part(hasher);
                }
            }
            Self::Mapping(mapping) => {
                (mapping.entries.len(), &mapping.rest).hash(hasher);
                for (key, value) in &mapping.entries {
                    key.hash(hasher);
                    value.feed_as_part(hasher);
                }
            }
            Self::Null(_) | Self::Sensitive(..) | Self::Loose(_) => {}
        }
    }
}

impl Type {
    /// It covers the defaults of optional attributes, and does not look into a schema.
    pub(crate) fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        discriminant(self).hash(&mut hasher);
        if self.summary().has_lazy {
            return hasher.finish();
        }

        for (name, member) in self.members().into_iter().flatten() {
            (name, member.default.as_ref().map(Value::digest)).hash(&mut hasher);
        }
        for part in self.parts() {
            part.digest().hash(&mut hasher);
        }
        hasher.finish()
    }
}
