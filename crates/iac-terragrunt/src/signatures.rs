//! Terragrunt's own functions: their parameters, results and summaries.

use iac_value::Function;
use std::sync::LazyLock;

static FUNCTIONS: LazyLock<Vec<Function>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../data/functions.json"))
        .expect("functions.json is read by every test of a unit")
});

/// All of them, in order of name.
pub fn functions() -> &'static [Function] {
    &FUNCTIONS
}

/// The one with this name.
pub fn function(name: &str) -> Option<&'static Function> {
    let position = FUNCTIONS.binary_search_by(|function| function.name.as_str().cmp(name));
    Some(&FUNCTIONS[position.ok()?])
}
