//! `count` and `for_each`, from constants and from the instances of other blocks.

use super::address::{Block, Keys};
use fastrand::Rng;

const LETTERS: Keys = Keys::Names(&["a", "b"]);
const NUMBERED: Keys = Keys::Names(&["k0", "k1"]);

/// An expression for a tuple or an object that a block can be repeated over.
#[derive(Clone)]
pub(super) struct Collection {
    pub(super) expression: String,
    pub(super) keys: Keys,
    /// The blocks whose instances decide its keys.
    pub(super) sources: Vec<Block>,
}

impl Collection {
    /// An object that no target can narrow.
    pub(super) fn constant() -> Self {
        Self {
            expression: "{ a = 0, b = 0 }".to_owned(),
            keys: LETTERS,
            sources: Vec::new(),
        }
    }

    /// The same collection, as another expression reads it.
    pub(super) fn read_as(&self, expression: String) -> Self {
        Self {
            expression,
            ..self.clone()
        }
    }

    /// An object with a key for each element. It is wholly known, so `try` can pass it on.
    pub(super) fn to_object(&self) -> Self {
        let (key, keys) = match self.keys {
            Keys::Indexes => ("\"k${key}\"", NUMBERED),
            Keys::None | Keys::Names(_) => ("key", self.keys),
        };

        Self {
            expression: format!("{{ for key, item in {} : {key} => 0 }}", self.expression),
            keys,
            sources: self.sources.clone(),
        }
    }
}

/// How a block is repeated.
pub(super) struct Repetition {
    /// The `count` or `for_each` argument, or nothing.
    pub(super) argument: String,
    pub(super) keys: Keys,
    /// The blocks whose instances decide its keys.
    pub(super) sources: Vec<Block>,
}

impl Repetition {
    /// Any repetition or none, perhaps over one of `collections`.
    pub(super) fn random(collections: &[Collection], rng: &mut Rng) -> Self {
        if rng.usize(..5) < 2
            && let Some(collection) = rng.choice(collections)
        {
            return Self::over(collection, rng);
        }

        let (argument, keys) = match rng.usize(..12) {
            0 | 1 => ("count = 2", Keys::Indexes),
            2 => ("count = 0", Keys::Indexes),
            3 => ("count = var.size", Keys::Indexes),
            4 | 5 => (r#"for_each = toset(["a", "b"])"#, LETTERS),
            6 => (
                r#"for_each = { for n in range(var.size) : "k${n}" => n }"#,
                NUMBERED,
            ),
            _ => ("", Keys::None),
        };
        Self {
            argument: argument.to_owned(),
            keys,
            sources: Vec::new(),
        }
    }

    fn over(collection: &Collection, rng: &mut Rng) -> Self {
        let items = &collection.expression;
        let (argument, keys) = match (collection.keys, rng.usize(..4)) {
            (_, 0) => (format!("count = length({items})"), Keys::Indexes),
            (Keys::Indexes, 1) => (format!("count = length({items}[*])"), Keys::Indexes),
            (Keys::Names(_), 1) => (format!("for_each = toset(keys({items}))"), collection.keys),
            (Keys::Names(_), 2) => (format!("for_each = {items}"), collection.keys),
            _ => {
                let object = collection.to_object();
                (format!("for_each = {}", object.expression), object.keys)
            }
        };

        Self {
            argument,
            keys,
            sources: collection.sources.clone(),
        }
    }
}
