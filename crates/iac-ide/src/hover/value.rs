//! The line of a hover that shows a value.

use crate::markup::Markup;
use iac_sema::Values;
use iac_value::{Stop, Value};
use iac_wording::describe_assumptions;

/// About how many bytes of a value are shown.
pub(super) const MAX_VALUE_LENGTH: usize = 400;

/// Says which run the values so far are those of, if they could be different in another.
pub(super) fn show_assumptions(markup: &mut Markup, values: &Values) {
    let assumed = &values.unit.inputs().assumed;
    if values.used_workspace().is_some() || !assumed.variable_files.is_empty() {
        let root = values.tree.root().run_folder();
        markup
            .paragraph()
            .prose(&describe_assumptions(assumed, root));
    }
}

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
