//! Where in a value the instances of one module are.

use std::collections::BTreeMap;

/// All that a value may be. The default is a value with no parts, such as null or a string.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Shape {
    /// It may be an instance of the module.
    pub(super) is_instance: bool,
    /// It may be something else, with any attributes.
    is_other: bool,
    /// The attributes whose names are known.
    fields: BTreeMap<String, Shape>,
    /// What it has under keys that are not known.
    entries: Option<Box<Shape>>,
    /// What it holds as a list or a set.
    items: Option<Box<Shape>>,
}

impl Shape {
    /// An instance, and nothing else.
    pub(super) fn instance() -> Self {
        Self {
            is_instance: true,
            ..Self::default()
        }
    }

    /// Anything that holds no instance.
    pub(super) fn other() -> Self {
        Self {
            is_other: true,
            ..Self::default()
        }
    }

    /// A list of such values.
    pub(super) fn list(item: Self) -> Self {
        Self {
            items: Some(Box::new(item)),
            ..Self::default()
        }
    }

    /// A map of such values.
    pub(super) fn map(entry: Self) -> Self {
        Self {
            entries: Some(Box::new(entry)),
            ..Self::default()
        }
    }

    /// An object with one attribute.
    pub(super) fn field(name: &str, value: Self) -> Self {
        Self {
            fields: BTreeMap::from([(name.to_owned(), value)]),
            ..Self::default()
        }
    }

    /// Whether an instance may be in it, at any depth.
    pub(super) fn holds_instance(&self) -> bool {
        self.is_instance || self.parts().any(Self::holds_instance)
    }

    /// Whether something that is no instance may give the attribute `name`.
    pub(super) fn has_rival_for(&self, name: &str) -> bool {
        self.is_other || self.entries.is_some() || self.fields.contains_key(name)
    }

    /// How many shapes it is made of.
    pub(super) fn size(&self) -> usize {
        1 + self.parts().map(Self::size).sum::<usize>()
    }

    /// Makes it a value that may also be `other`.
    pub(super) fn join(&mut self, other: &Self) {
        self.is_instance |= other.is_instance;
        self.is_other |= other.is_other;

        for (name, value) in &other.fields {
            self.fields.entry(name.clone()).or_default().join(value);
        }
        if let Some(entries) = &other.entries {
            self.entries.get_or_insert_default().join(entries);
        }
        if let Some(items) = &other.items {
            self.items.get_or_insert_default().join(items);
        }
    }

    /// What `.name` gives.
    pub(super) fn attribute(&self, name: &str) -> Self {
        self.any_of(self.fields.get(name).into_iter().chain(self.unnamed()))
    }

    /// What any key or index gives.
    pub(super) fn element(&self) -> Self {
        self.any_of(self.parts())
    }

    /// What a loop has for a key. That of a set's element is the element, and that of a list's is a
    /// number, from which nothing is read.
    pub(super) fn key(&self) -> Self {
        self.any_of(self.items.iter().map(Box::as_ref))
    }

    /// What a splat goes through: the items of a list, or else the value itself.
    pub(super) fn splatted(&self) -> Self {
        let mut each = self.clone();
        if let Some(items) = each.items.take() {
            each.join(&items);
        }
        each
    }

    /// What is left when all lists in lists are opened.
    pub(super) fn flattened(&self) -> Self {
        let mut leaves = self.clone();
        while leaves.items.is_some() {
            leaves = leaves.splatted();
        }
        leaves
    }

    /// The same, with no detail where there is no instance.
    pub(super) fn simplified(self) -> Self {
        if self.holds_instance() || self.parts().next().is_none() {
            return self;
        }
        Self::other()
    }

    fn any_of<'a>(&self, parts: impl Iterator<Item = &'a Self>) -> Self {
        let mut result = Self {
            is_other: self.is_other || self.is_instance,
            ..Self::default()
        };
        for part in parts {
            result.join(part);
        }
        result
    }

    fn parts(&self) -> impl Iterator<Item = &Self> {
        self.fields.values().chain(self.unnamed())
    }

    fn unnamed(&self) -> impl Iterator<Item = &Self> {
        self.entries.iter().chain(&self.items).map(Box::as_ref)
    }
}
