//! Asking the real console. It stops at the first error, so each expression is a local under `try`.

use crate::process::{command, output, write};
use anyhow::{Result, ensure};
use iac_value::Type;
use std::fmt::Write;
use std::fs::File;
use std::path::Path;

/// In the place of a value that the engine itself leaves unknown.
pub(super) const UNKNOWN: &str = "unknown";

/// The value of an expression in brackets.
pub(super) struct Answer {
    pub(super) json: String,
    /// As [`spell`] has it.
    pub(super) ty: String,
}

/// An expression for the JSON of another. Infinity has none.
pub(super) fn as_json(text: &str) -> String {
    format!("try(jsonencode({text}), \"no JSON\")")
}

/// `None` for each that is refused.
pub(super) fn evaluate(engine: &str, texts: &[&str]) -> Result<Vec<Option<Answer>>> {
    let (mut locals, mut values, mut types) = (String::new(), String::new(), String::new());
    for (index, text) in texts.iter().enumerate() {
        let local = format!("local.e{index}");
        writeln!(locals, "e{index} = try([{text}], null)")?;
        writeln!(values, "{},", as_json(&local))?;
        writeln!(types, "e{index:06} = {local}")?;
    }

    let folder = tempfile::tempdir()?;
    let configuration =
        format!("locals {{\n{locals}values = [\n{values}]\ntypes = {{\n{types}}}\n}}\n");
    write(&folder.path().join("main.tf"), &configuration)?;

    // Each is on a line of its own, as a string in HCL.
    let printed = ask(engine, folder.path(), "local.values")?;
    let mut values = Vec::new();
    for line in printed.lines().filter(|line| line.starts_with("  ")) {
        let quoted = iac_syntax::parse_expression(line.trim().trim_end_matches(',')).0;
        values.push(quoted.as_str().unwrap_or(UNKNOWN).to_owned());
    }

    let printed = ask(engine, folder.path(), "type(local.types)")?;
    let listed = printed.trim_end().trim_end_matches("})");
    let types: Vec<&str> = listed.split("\n    e0").skip(1).collect();
    ensure!(
        values.len() == texts.len() && types.len() == texts.len(),
        "the console left some out"
    );

    let mut answers = Vec::new();
    for (json, entry) in values.into_iter().zip(types) {
        let ty = entry
            .split_once(':')
            .map_or("", |(_, ty)| ty)
            .trim_end()
            .trim_end_matches(',');
        let ty = ty.replace(char::is_whitespace, "").replace(",)", ")");
        answers.push((json != "null").then_some(Answer { json, ty }));
    }
    Ok(answers)
}

fn ask(engine: &str, folder: &Path, line: &str) -> Result<String> {
    let question = folder.join("question");
    write(&question, line)?;

    output(
        command(engine, folder)
            .args(["console", "-no-color"])
            .stdin(File::open(question)?),
    )
}

/// A type as the console prints it, without any white space.
pub(super) fn spell(ty: &Type) -> String {
    let text = match ty {
        Type::Any => "dynamic".to_owned(),
        Type::List(element) => format!("list({})", spell(element)),
        Type::Set(element) => format!("set({})", spell(element)),
        Type::Map(element) => format!("map({})", spell(element)),
        Type::Tuple(elements) => {
            let elements: String = elements
                .iter()
                .map(|element| spell(element) + ",")
                .collect();
            format!("tuple([{elements}])")
        }
        Type::Object(members) => {
            let spelt = members
                .iter()
                .map(|(name, member)| format!("{name}:{},", spell(&member.ty)));
            format!("object({{{}}})", spelt.collect::<String>())
        }
        _ => ty.to_string(),
    };

    text.replace(char::is_whitespace, "")
}
