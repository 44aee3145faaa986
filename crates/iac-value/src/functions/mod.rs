//! The pure functions. Each family answers `None` for a name that is not its own.

mod collections;
mod encodings;
mod format;
mod network;
mod numbers;
mod strings;
mod yaml;

use crate::{Budget, Fault, Outcome, Scope, SequenceKind, Value};

/// These only move values about, so unknown and sensitive parts pass through them.
const STRUCTURAL: [&str; 18] = [
    "chunklist",
    "coalesce",
    "coalescelist",
    "concat",
    "element",
    "flatten",
    "keys",
    "length",
    "lookup",
    "merge",
    "one",
    "reverse",
    "setproduct",
    "slice",
    "values",
    "tolist",
    "tomap",
    "zipmap",
];

pub(crate) fn call(name: &str, arguments: &[Value], scope: &dyn Scope, budget: &Budget) -> Outcome {
    match (name, arguments) {
        ("sensitive", [value]) => return Ok(value.clone().sensitive_if(true)),
        ("nonsensitive", [value]) => return Ok(value.unmarked().0.clone()),
        ("issensitive", [value]) if !value.has_unknown() => {
            return Ok(Value::Bool(value.unmarked().1));
        }
        _ => {}
    }
    if !matches!(name, "length" | "lookup" | "element") {
        budget.spend(arguments.iter().map(Value::size).sum::<usize>() / 4)?;
    }
    let is_structural = STRUCTURAL.contains(&name);
    if !is_structural && arguments.iter().any(Value::has_unknown) {
        return Err(Fault::Unknown);
    }
    let is_sensitive = arguments.iter().any(|each| {
        if is_structural {
            each.unmarked().1
        } else {
            each.has_sensitive()
        }
    });
    let plain: Vec<Value> = arguments
        .iter()
        .map(|each| {
            if is_structural {
                each.unmarked().0.clone()
            } else {
                each.revealed()
            }
        })
        .collect();
    let families = [
        collections::call,
        strings::call,
        numbers::call,
        encodings::call,
        network::call,
    ];
    let mut result = files(name, &plain, scope);
    for family in families {
        if result == Ok(None) {
            result = family(name, &plain);
        }
    }
    let result = result?.ok_or(Fault::Unknown)?;
    if !is_structural || name == "setproduct" {
        budget.spend(result.size() / 4)?;
    }
    Ok(result.sensitive_if(is_sensitive))
}

fn files(name: &str, arguments: &[Value], scope: &dyn Scope) -> Outcome<Option<Value>> {
    Ok(Some(match (name, arguments) {
        ("file", [path]) => Value::string(scope.read_file(&path.to_text()?)?),
        ("fileexists", [path]) => match scope.read_file(&path.to_text()?) {
            Err(Fault::Invalid) => Value::Bool(false),
            found => found.map(|_| Value::Bool(true))?,
        },
        ("fileset", [folder, pattern]) => {
            let names = scope.list_files(&folder.to_text()?, &pattern.to_text()?)?;
            Value::sequence(SequenceKind::Set, names.iter().map(Value::string))
        }
        ("templatefile", [path, variables]) => {
            let (template, errors) =
                iac_syntax::parse_template(&scope.read_file(&path.to_text()?)?);
            if !errors.is_empty() {
                return Err(Fault::Unknown);
            }
            crate::evaluate(
                &template,
                &TemplateVariables(variables),
                &Budget::new(10_000),
            )?
        }
        _ => return Ok(None),
    }))
}

/// Reads no files, so a template cannot include itself.
struct TemplateVariables<'a>(&'a Value);

impl Scope for TemplateVariables<'_> {
    fn lookup(&self, root: &str, _: &[iac_syntax::Step]) -> (Value, usize) {
        (self.0.attribute(root).unwrap_or(Value::Unknown), 0)
    }
}

fn texts(list: &Value) -> Outcome<Vec<smol_str::SmolStr>> {
    list.items()?.iter().map(Value::to_text).collect()
}

fn count(value: &Value) -> Outcome<usize> {
    usize::try_from(value.to_integer()?).map_err(|_| Fault::Invalid)
}
