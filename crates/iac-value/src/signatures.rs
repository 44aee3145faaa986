//! The built-in functions of both engines: their parameters, results and summaries.

use crate::value::types::Type;
use serde::{Deserialize, Deserializer, de};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// A built-in function of either engine.
#[derive(Debug, Deserialize)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<Parameter>,
    /// Takes any further arguments.
    pub variadic: Option<Parameter>,
    #[serde(deserialize_with = "deserialize_type")]
    pub returns: Type,
    pub summary: String,
    /// Set when only one engine has it.
    pub engine: Option<String>,
    /// By engine, the first release that has it, unless that engine always did.
    #[serde(default)]
    pub since: BTreeMap<String, String>,
}

/// A parameter of a [`Function`].
#[derive(Debug, Deserialize)]
pub struct Parameter {
    pub name: String,
    #[serde(rename = "type", deserialize_with = "deserialize_type")]
    pub ty: Type,
    /// Whether it takes a null.
    #[serde(default)]
    pub nullable: bool,
}

static FUNCTIONS: LazyLock<Vec<Function>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../data/functions.json"))
        .expect("functions.json is checked by this crate's tests")
});

/// Every built-in function, in order of name.
pub fn functions() -> &'static [Function] {
    &FUNCTIONS
}

/// The name of a function without `core::`, which any built-in one may have.
pub fn plain_name(written: &str) -> &str {
    written.strip_prefix("core::").unwrap_or(written)
}

/// The built-in function of this name, which may start with `core::`.
pub fn function(name: &str) -> Option<&'static Function> {
    let name = plain_name(name);
    let index = FUNCTIONS
        .binary_search_by(|function| function.name.as_str().cmp(name))
        .ok()?;
    Some(&FUNCTIONS[index])
}

fn deserialize_type<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Type, D::Error> {
    let text = String::deserialize(deserializer)?;
    let (expr, _) = iac_syntax::parse_expression(&text);
    Type::parse(&expr).ok_or_else(|| de::Error::custom(format!("`{text}` is not a type")))
}
