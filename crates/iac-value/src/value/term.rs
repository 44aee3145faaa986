//! Names for unknown values, by which two versions of a configuration can be compared.
//!
//! A *term* says what an unknown value is: the same term is the same value, whatever that may be.
//! Only a [symbolic](crate::Scope::is_symbolic) evaluation makes terms, and it gives one to every
//! unknown value.

use super::outcome::Cause;
use super::types::Type;
use super::{Unknown, Value};
use smol_str::SmolStr;
use std::cell::Cell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

/// What the next plan makes of a value that is unknown to us.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Standing {
    /// The plan reads it from the state or from a data source, and finds what it was before.
    #[default]
    Kept,
    Doubtful,
    /// It is known only after the apply.
    Pending,
}

#[derive(Clone)]
pub(crate) struct Term {
    pub(crate) id: u64,
    pub(crate) standing: Standing,
    pub(crate) form: Form,
}

/// What is known of how the value is made.
#[derive(Clone)]
pub(crate) enum Form {
    Opaque,
    /// A string that is neither null nor empty.
    Identifier,
    /// The same, and it stands for an object.
    Handle(Handle),
    Text(Vec<Piece>),
    /// The result of a function that tells different arguments apart, such as `jsonencode`.
    Encoding(SmolStr, Value),
    Set(Vec<Value>),
    Choice(Choice),
    /// A collection whose keys are unknown, with an element that stands for all.
    Each {
        keys: Value,
        element: Value,
    },
}

/// One element of a known collection, where we cannot tell which.
#[derive(Clone)]
pub(crate) struct Choice {
    /// What picks one. It is unknown, or the collection lacks it, as it may lack the workspace
    /// `default` in a root that is always planned in another.
    pub(super) selector: Value,
    /// Each with the digest of its key.
    pub(super) candidates: Vec<(u64, Value)>,
}

/// What an `id`, an `arn` and the like have in common when they are of one object.
#[derive(Clone, Copy)]
pub struct Handle {
    pub object: u64,
    /// Which instance is meant, where the object stands for all those of a block. Else it is 0.
    pub selector: u64,
    pub attribute: &'static str,
}

/// A part of a string. No two literals are neighbours, and none is empty.
#[derive(Clone)]
pub(crate) enum Piece {
    Literal(String),
    Hole(Value),
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        (self.id, self.standing) == (other.id, other.standing)
    }
}

/// The hash by which symbols, and what they are made from, are told apart.
pub fn hash_of(identity: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    identity.hash(&mut hasher);
    hasher.finish()
}

impl Value {
    /// An unknown value that equals the others with this identity.
    pub fn symbol(ty: Type, identity: impl Hash, standing: Standing) -> Self {
        Self::with_form(ty, hash_of(identity), standing, Form::Opaque)
    }

    /// The same, for a string that is sure to be neither null nor empty.
    pub fn identifier(identity: impl Hash, standing: Standing) -> Self {
        Self::with_form(Type::String, hash_of(identity), standing, Form::Identifier)
    }

    /// An identifier that tells which object it is of, wherever it is passed.
    pub fn handle(object: u64, attribute: &'static str) -> Self {
        let handle = Handle {
            object,
            selector: 0,
            attribute,
        };
        let id = hash_of((object, attribute));
        Self::with_form(Type::String, id, Standing::Kept, Form::Handle(handle))
    }

    /// Whether it is unknown, and has a term.
    pub fn is_symbol(&self) -> bool {
        self.term().is_some()
    }

    pub fn as_handle(&self) -> Option<Handle> {
        match self.term()?.form {
            Form::Handle(handle) => Some(handle),
            _ => None,
        }
    }

    /// The elements of a collection if it is known which they are, be each of them unknown.
    pub fn known_items(&self) -> Option<Vec<Self>> {
        match self.term().map(|term| &term.form) {
            Some(Form::Set(items)) => Some(items.clone()),
            _ if self.is_unknown() || self.is_partial() || self.is_null() => None,
            _ => Some(self.elements().into_iter().map(|(_, item)| item).collect()),
        }
    }

    /// Whether it is null, or unknown in a way that does not rule that out.
    pub fn may_be_null(&self) -> bool {
        match self.term().map(|term| &term.form) {
            Some(Form::Opaque) => true,
            Some(Form::Choice(choice)) => choice.may_be_null(),
            Some(_) => false,
            None => self.is_null() || self.is_unknown(),
        }
    }

    /// Whether it was made by [`Self::identifier`].
    pub fn is_identifier(&self) -> bool {
        self.term()
            .is_some_and(|term| matches!(term.form, Form::Identifier))
    }

    /// A list or map with one element for each of some unknown `keys`.
    pub fn each(ty: Type, keys: Value, element: Value) -> Self {
        let id = hash_of(("each", keys.digest(), element.digest()));

        // There may be no element at all.
        let standing = keys
            .standing()
            .max(element.standing().min(Standing::Doubtful));
        Self::with_form(ty, id, standing, Form::Each { keys, element })
    }

    pub(crate) fn with_form(ty: Type, id: u64, standing: Standing, form: Form) -> Self {
        Self::unknown(ty, Cause::Stored).with_term(Arc::new(Term { id, standing, form }))
    }

    pub(crate) fn term(&self) -> Option<&Arc<Term>> {
        match self.unmarked() {
            Self::Unknown(unknown) => unknown.term.as_ref(),
            _ => None,
        }
    }

    /// A value that is unknown as a whole, with this term. It keeps its type and its marks.
    pub(crate) fn with_term(&self, term: Arc<Term>) -> Self {
        let unknown = Self::Unknown(Arc::new(Unknown {
            ty: self.ty(),
            cause: self.cause().cloned().unwrap_or(Cause::Stored),
            term: Some(term),
        }));
        unknown.loose_if(self.is_loose()).marked(self.marks())
    }

    /// The keys and the element of a value that was made by [`Self::each`].
    pub fn as_each(&self) -> Option<(&Value, &Value)> {
        match &self.term()?.form {
            Form::Each { keys, element } => Some((keys, element)),
            _ => None,
        }
    }

    /// The least settled of its unknown parts.
    pub fn standing(&self) -> Standing {
        self.measure().standing
    }

    pub(crate) fn has_unnamed(&self) -> bool {
        self.measure().has_unnamed
    }

    /// Gives a term to each unknown part that has none.
    pub fn named(&self, identity: impl Hash, standing: Standing) -> Self {
        if !self.has_unnamed() {
            return self.clone();
        }

        self.renamed(hash_of(identity), &Self::has_unnamed, standing)
    }

    /// The value as an apply has left it: what was pending is now kept.
    pub fn applied(&self, identity: impl Hash) -> Self {
        let renames = |part: &Value| part.standing() != Standing::Kept;
        self.renamed(hash_of(identity), &renames, Standing::Kept)
    }

    /// The element at a key of a collection, where either is unknown.
    pub fn element_at(&self, key: &Value) -> Self {
        let standing = key.standing();
        match self.as_each() {
            Some((_, element)) => element.for_key(key).marked(self.marks()),
            None => {
                let identity = ("element", self.digest(), key.digest());
                self.any_element()
                    .1
                    .named(identity, self.standing().max(standing))
            }
        }
    }

    /// What a value that stands for every element is for one of them.
    fn for_key(&self, key: &Value) -> Self {
        let Some(term) = self.term() else {
            if !self.has_unknown() {
                return self.clone();
            }
            let parts = self.unmarked().map_parts(|part| part.for_key(key));
            return parts.loose_if(self.is_loose()).marked(self.marks());
        };

        self.with_term(Arc::new(Term {
            id: hash_of((term.id, key.digest())),
            standing: term.standing.max(key.standing()),
            form: match term.form {
                Form::Identifier => Form::Identifier,
                Form::Handle(handle) => Form::Handle(Handle {
                    selector: hash_of((handle.selector, key.digest())),
                    ..handle
                }),
                _ => Form::Opaque,
            },
        }))
    }

    /// What decides the keys of a collection: less than all of it, if that is known.
    pub fn keys_or_whole(&self) -> &Value {
        self.as_each().map_or(self, |(keys, _)| keys)
    }

    fn renamed(&self, seed: u64, renames: &dyn Fn(&Value) -> bool, standing: Standing) -> Self {
        if !renames(self) {
            return self.clone();
        }
        if self.is_unknown() || self.is_partial() {
            return self.with_term(Arc::new(Term {
                id: seed,
                standing,
                form: Form::Opaque,
            }));
        }

        let position = Cell::new(0);
        let parts = self.unmarked().map_parts(|part| {
            position.set(position.get() + 1);
            part.renamed(hash_of((seed, position.get())), renames, standing)
        });
        parts.loose_if(self.is_loose()).marked(self.marks())
    }

    /// Gives the result of converting this value the terms that follow from its own.
    pub(crate) fn name_conversion(&self, converted: Value, wanted: &Type) -> Value {
        if !self.measure().has_term || !converted.has_unnamed() {
            return converted;
        }

        let keeps_content = wanted.element().unwrap_or(wanted).is_primitive();
        let is_set = matches!(wanted, Type::Set(_));
        if let Some(term) = self.term()
            && keeps_content
            && !is_set
        {
            return converted.with_term(term.clone());
        }

        if let (Type::Set(element), Ok(items)) = (wanted, self.unmarked().items())
            && let Ok(items) = items.iter().map(|item| item.convert(element)).collect()
        {
            return converted.with_term(set_term(items));
        }
        if is_set
            && self.ty() == *wanted
            && let Some(term) = self.term()
        {
            return converted.with_term(term.clone());
        }

        let identity = ("convert", self.digest(), wanted.digest());
        converted.named(identity, self.standing())
    }
}

fn set_term(items: Vec<Value>) -> Arc<Term> {
    let mut digests: Vec<u64> = items.iter().map(Value::digest).collect();
    digests.sort_unstable();
    digests.dedup();

    Arc::new(Term {
        id: hash_of(("set", digests)),
        standing: items.iter().map(Value::standing).max().unwrap_or_default(),
        form: Form::Set(items),
    })
}
