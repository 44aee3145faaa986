//! The line of a hover that shows a value.

use crate::markup::Markup;
use iac_value::{Stop, Value};

/// About how many bytes of a value are shown.
pub(super) const MAX_VALUE_LENGTH: usize = 400;

/// Adds a value, unless it is unknown or a whole resource, of which too little is known.
pub(super) fn show_value(markup: &mut Markup, value: &Value) {
    let is_unknown = matches!(value.entries(), Err(Stop::Unknown(_)));

    if value.is_sensitive() || !is_unknown {
        markup
            .paragraph()
            .text("Value: ")
            .code(&value.render(MAX_VALUE_LENGTH));
    }
}
