//! Why a value must not be shown.

use super::Value;
use std::sync::Arc;

bitflags::bitflags! {
    /// Any of these hides a value. Only the first two are grounds for a finding.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Marks: u8 {
        const SENSITIVE = 1;
        const EPHEMERAL = 1 << 1;
        /// It may be either, or have a part that is.
        const DOUBTFUL = 1 << 2;
    }
}

impl Value {
    /// The marks on the value as a whole.
    pub fn marks(&self) -> Marks {
        match self {
            Self::Sensitive(marks, _) => *marks,
            _ => Marks::empty(),
        }
    }

    /// The marks on it or on any part.
    pub fn deep_marks(&self) -> Marks {
        self.measure().marks
    }

    /// Whether the value as a whole must not be shown.
    pub fn is_sensitive(&self) -> bool {
        !self.marks().is_empty()
    }

    /// Whether any part must not be shown.
    pub fn has_sensitive(&self) -> bool {
        !self.deep_marks().is_empty()
    }

    /// Adds marks that Terraform is sure to give it.
    pub fn marked(self, marks: Marks) -> Self {
        match self {
            _ if marks.is_empty() => self,
            Self::Sensitive(own, inner) => Self::Sensitive(own | marks, inner),
            _ => Self::Sensitive(marks, Arc::new(self)),
        }
    }

    /// Takes these marks off the value as a whole.
    pub(crate) fn without_marks(&self, marks: Marks) -> Self {
        self.disclosed().clone().marked(self.marks() - marks)
    }

    /// Hides it, without claiming that Terraform would.
    pub fn sensitive_if(self, may_be_sensitive: bool) -> Self {
        if may_be_sensitive && !self.is_sensitive() {
            return self.marked(Marks::DOUBTFUL);
        }
        self
    }

    /// The value under its outer marks of secrecy.
    pub fn disclosed(&self) -> &Value {
        match self {
            Self::Sensitive(_, inner) => inner,
            _ => self,
        }
    }

    /// The value with no such mark at any depth.
    pub(crate) fn revealed(&self) -> Value {
        if !self.disclosed().has_sensitive() {
            return self.disclosed().clone();
        }
        self.unmarked()
            .map_parts(Self::revealed)
            .loose_if(self.is_loose())
    }

    /// `ephemeralasnull`.
    pub(crate) fn without_ephemeral(&self) -> Value {
        let marks = self.marks();
        if !marks.contains(Marks::EPHEMERAL) {
            let kept = self.unmarked().map_parts(Self::without_ephemeral);
            return kept.loose_if(self.is_loose()).marked(marks);
        }

        let emptied = if self.is_unknown() {
            self.disclosed().clone()
        } else {
            Self::null(self.ty())
        };
        emptied.marked(marks - Marks::EPHEMERAL)
    }
}

/// All the outer marks of some values.
pub(crate) fn outer_marks(values: &[Value]) -> Marks {
    values.iter().map(Value::marks).collect()
}

/// All the marks anywhere in some values.
pub(crate) fn deep_marks(values: &[Value]) -> Marks {
    values.iter().map(Value::deep_marks).collect()
}
