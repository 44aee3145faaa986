use serde::Deserialize;
use std::sync::LazyLock;

/// A built-in function of either engine.
#[derive(Deserialize)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub variadic: Option<Parameter>,
    pub returns: String,
    pub summary: String,
    /// Set when only one engine has it.
    pub engine: Option<String>,
}

#[derive(Deserialize)]
pub struct Parameter {
    pub name: String,
    pub r#type: String,
}

static FUNCTIONS: LazyLock<Vec<Function>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../data/functions.json"))
        .expect("functions.json is checked by this crate's tests")
});

/// In order of name.
pub fn functions() -> &'static [Function] {
    &FUNCTIONS
}

pub fn function(name: &str) -> Option<&'static Function> {
    let name = name.strip_prefix("core::").unwrap_or(name);
    FUNCTIONS
        .binary_search_by(|function| function.name.as_str().cmp(name))
        .ok()
        .map(|index| &FUNCTIONS[index])
}
