//! The language's `==`.

use super::Value;
use super::outcome::{Cause, Outcome, Stop};

impl Value {
    /// Whether both have the same type and content. Sensitive marks make no difference.
    pub(crate) fn equals(&self, other: &Value) -> Outcome<bool> {
        if let (Self::String(left), Self::String(right)) = (self, other) {
            return Ok(left == right);
        }

        let has_null = self.is_null() || other.is_null();
        if has_null && !self.is_unknown() && !other.is_unknown() {
            return Ok(self.is_null() && other.is_null());
        }
        if let Some(cause) = self.cause().or(other.cause()) {
            // Terraform can tell some values apart by their types, lengths or beginnings.
            let is_opaque = |side: &Value| match side.cause() {
                Some(Cause::Computed(computed)) => side.is_unknown() && !computed.is_derived,
                _ => false,
            };
            let are_alike = has_null || self.ty() == other.ty();
            if are_alike && (is_opaque(self) || is_opaque(other)) {
                return Err(Stop::Unknown(cause.clone()));
            }
            return Err(Stop::Unknown(cause.weakened()));
        }
        if self.has_loose() || other.has_loose() {
            return Err(Stop::not_computed("=="));
        }

        let (left, right) = (self.revealed(), other.revealed());
        if left == right {
            return Ok(true);
        }
        // The schemas of two blocks can be alike without being the same.
        if left.ty().summary().has_lazy && right.ty().summary().has_lazy {
            return Err(Stop::not_computed("=="));
        }
        Ok(false)
    }
}
