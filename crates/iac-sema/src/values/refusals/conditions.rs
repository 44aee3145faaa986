//! `validation`, `precondition`, `postcondition` and `assert` blocks.

use super::Reason;
use super::walk::{Setting, Walk};
use iac_model::{Nested, Slot};
use iac_value::Type;

impl<'a> Walk<'_, 'a> {
    /// Checks one such block, and tells whether its condition is false.
    pub(super) fn condition(&mut self, setting: &Setting<'a>, block: Nested<'a>) -> bool {
        // Releases differ in whether they evaluate the message of a condition that holds.
        let deferred = setting.deferred(self.values);
        let mut message = None;
        if let Some(argument) = block.get(Slot::ErrorMessage) {
            let spot = deferred.spot(argument, Slot::ErrorMessage);
            let value = self.evaluate(spot);

            // Its type matters only once the condition fails.
            if !self.values.is_validating() {
                self.fit(spot, &value, &Type::String);
            }
            message = value.as_str().map(Into::into);
        }

        let Some(argument) = block.get(Slot::Condition) else {
            return false;
        };
        let spot = setting.spot(argument, Slot::Condition);
        let value = self.evaluate(spot);
        if value.is_null() {
            self.refuse(spot, Reason::Null);
            return false;
        }

        let is_false =
            self.fit(spot, &value, &Type::Bool) && matches!(value.unmarked().to_bool(), Ok(false));
        if is_false && !self.values.is_validating() {
            self.refuse(spot, Reason::FailedCondition(block.section, message));
        }
        is_false
    }
}
