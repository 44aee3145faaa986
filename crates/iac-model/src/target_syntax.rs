//! Reading a [`Target`] from the command line or from an expression.

use crate::address::Address;
use crate::engine::Engine;
use crate::kind::Kind;
use crate::target::{Key, ModuleStep, ResourceStep, Target};
use iac_syntax::{Expr, ExprKind, Step, StepKind, quote};
use smol_str::SmolStr;
use std::fmt;

/// Words that Terraform, unlike OpenTofu, refuses as a resource's type.
const RESERVED: [&str; 12] = [
    "var",
    "local",
    "each",
    "count",
    "path",
    "self",
    "terraform",
    "template",
    "lazy",
    "arg",
    "action",
    "list",
];

/// Why a text is no address and, where that is evident, what was meant.
#[derive(Debug)]
pub struct TargetError {
    problem: Problem,
    meant: Option<Box<Target>>,
}

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error(
        "an address is names joined by dots, with any keys in brackets, as in \
         `module.a[\"x\"].type.name[0]`"
    )]
    NotAPath,
    #[error(
        "an address cannot hold a wildcard; leave out the last key to take every instance, or use \
         `--match`"
    )]
    Wildcard,
    #[error("`module` must be followed by a dot and the name of a call")]
    NamelessCall,
    #[error("only resources, data sources and module calls can be targeted")]
    NotTargetable,
    #[error("an address ends at the resource's name or key, and cannot name an attribute")]
    Attribute,
    #[error("a resource's address needs its type, a dot and its name")]
    NamelessResource,
    #[error("a name takes one key at most")]
    TwoKeys,
    #[error("an index goes in brackets")]
    DottedIndex,
    #[error("an index must be a whole number")]
    Fraction,
    #[error(
        "a key is a whole number or a string in double quotes, which a shell removes unless the \
         whole address is quoted"
    )]
    ComputedKey,
}

/// A name between dots, with the key after it.
struct Word<'a> {
    name: &'a SmolStr,
    key: Option<Key>,
}

impl Target {
    /// Parses an address on the command line as the engine does.
    pub fn parse(text: &str, engine: Engine) -> Result<Self, TargetError> {
        parse_exactly(text, engine).map_err(|problem| TargetError {
            problem,
            meant: guess(text, engine).map(Box::new),
        })
    }

    /// An address that is written out in full, with no computed key.
    pub fn from_fixed_expression(expr: &Expr) -> Option<Self> {
        let (root, steps) = expr.as_path()?;
        let read_key = |step: &Step| key_in_block(step).map(Some);

        from_words(&words(&root.text, steps, read_key).ok()?, Engine::Terraform).ok()
    }

    /// The address in a `moved`, `removed` or `import` block. A computed key counts as none.
    pub fn from_expression(expr: &Expr) -> Option<Self> {
        let (root, steps) = expr.as_path()?;
        let words = words(&root.text, steps, |step| Ok(key_in_block(step).ok())).ok()?;
        from_words(&words, Engine::Terraform).ok()
    }
}

fn parse_exactly(text: &str, engine: Engine) -> Result<Target, Problem> {
    let (expr, errors) = iac_syntax::parse_expression(text);

    match expr.as_path() {
        Some((root, steps)) if errors.is_empty() => {
            let words = words(&root.text, steps, |step| key(step).map(Some))?;
            from_words(&words, engine)
        }
        _ if text.contains('*') => Err(Problem::Wildcard),
        _ => Err(Problem::NotAPath),
    }
}

fn words<'a>(
    root: &'a SmolStr,
    steps: &'a [Step],
    read_key: impl Fn(&Step) -> Result<Option<Key>, Problem>,
) -> Result<Vec<Word<'a>>, Problem> {
    let mut words = Vec::new();
    let mut word = Word {
        name: root,
        key: None,
    };

    for step in steps {
        if let Some(name) = step.name() {
            words.push(word);
            word = Word { name, key: None };
        } else if word.key.is_none() {
            word.key = read_key(step)?;
        } else {
            return Err(Problem::TwoKeys);
        }
    }

    words.push(word);
    Ok(words)
}

/// Unlike the command line, a block may also write an index after a dot.
fn key_in_block(step: &Step) -> Result<Key, Problem> {
    match step.kind {
        StepKind::LegacyIndex(index) => Ok(Key::Index(index)),
        _ => key(step),
    }
}

fn key(step: &Step) -> Result<Key, Problem> {
    let key = match &step.kind {
        StepKind::Index(key) => key,
        StepKind::LegacyIndex(_) => return Err(Problem::DottedIndex),
        _ => return Err(Problem::Wildcard),
    };

    // Evaluating puts a string in its normal form, and reads `1e3`.
    let value = iac_value::constant(key);
    match (&key.kind, value.as_str()) {
        (ExprKind::String(_), Some(name)) => Ok(Key::Name(name.into())),
        (ExprKind::Number(_), _) => match value.to_integer() {
            Ok(index) => Ok(Key::Index(index as u64)),
            Err(_) => Err(Problem::Fraction),
        },
        _ => Err(Problem::ComputedKey),
    }
}

fn from_words(mut words: &[Word], engine: Engine) -> Result<Target, Problem> {
    let mut target = Target::default();
    while let [keyword, call, rest @ ..] = words
        && keyword.name == "module"
        && keyword.key.is_none()
    {
        target.modules.push(ModuleStep {
            name: call.name.clone(),
            key: call.key.clone(),
        });
        words = rest;
    }

    if !words.is_empty() {
        target.resource = Some(resource(words, engine)?);
    }
    Ok(target)
}

fn resource(words: &[Word], engine: Engine) -> Result<ResourceStep, Problem> {
    let is_terraform = engine == Engine::Terraform;
    let first = &words[0];

    let (kind, rest) = match (first.name.as_str(), &first.key) {
        ("module", _) => return Err(Problem::NamelessCall),
        ("data", None) => (Kind::Data, &words[1..]),
        ("ephemeral", None) => (Kind::Ephemeral, &words[1..]),
        ("resource", None) if is_terraform => (Kind::Resource, &words[1..]),
        (name, _) if is_terraform && RESERVED.contains(&name) => {
            return Err(Problem::NotTargetable);
        }
        _ => (Kind::Resource, words),
    };

    match rest {
        [ty, last] if ty.key.is_none() => Ok(ResourceStep {
            address: Address::new(kind, ty.name.clone(), last.name.clone()),
            key: last.key.clone(),
        }),
        [_, _, _, ..] => Err(Problem::Attribute),
        _ => Err(Problem::NamelessResource),
    }
}

/// What someone who typed `text` meant: the same with its keys spelt right, or else that without
/// an attribute at its end.
fn guess(text: &str, engine: Engine) -> Option<Target> {
    let respelt = respell(text);
    if let Ok(target) = parse_exactly(&respelt, engine) {
        return Some(target);
    }

    let (shorter, _) = respelt.rsplit_once('.')?;
    parse_exactly(shorter, engine).ok()
}

fn respell(text: &str) -> String {
    let text = unquoted(text).replace(".[", "[").replace("\\\"", "\"");

    let mut respelt = String::new();
    for (position, piece) in text.split(['[', ']']).enumerate() {
        let is_in_brackets = position % 2 == 1;
        if is_in_brackets {
            respelt += &respell_key(piece);
        } else {
            respelt += &respell_names(piece);
        }
    }
    respelt
}

/// `a.b.0` gives `a.b[0]`, and `a.b.*` gives `a.b`.
fn respell_names(names: &str) -> String {
    let mut respelt = String::new();
    for (position, word) in names.split('.').enumerate() {
        if let Ok(index) = word.parse::<u64>() {
            respelt += &format!("[{index}]");
        } else if word != "*" {
            if position > 0 {
                respelt.push('.');
            }
            respelt += word;
        }
    }
    respelt
}

fn respell_key(key: &str) -> String {
    if key.trim().parse::<f64>().is_ok() {
        return format!("[{key}]");
    }

    match unquoted(key) {
        "" | "*" => String::new(),
        name => format!("[{}]", quote(name)),
    }
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['\'', '"'])
}

impl fmt::Display for TargetError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.problem)?;
        if let Some(meant) = &self.meant {
            write!(out, "; did you mean `{meant}`?")?;
        }
        Ok(())
    }
}

impl std::error::Error for TargetError {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_slips_get_the_right_spelling() {
        for (typed, meant) in [
            ("a.web.0", "a.web[0]"),
            ("a.web.[0]", "a.web[0]"),
            ("a.web[key]", "a.web[\"key\"]"),
            ("a.web[eu-1.x]", "a.web[\"eu-1.x\"]"),
            ("a.web['key']", "a.web[\"key\"]"),
            ("a.web[\\\"key\\\"]", "a.web[\"key\"]"),
            ("module.m.0.a.web[*]", "module.m[0].a.web"),
            ("'a.web'", "a.web"),
            ("a.web[0].id", "a.web[0]"),
        ] {
            let error = Target::parse(typed, Engine::Terraform).unwrap_err();

            let ending = format!("did you mean `{meant}`?");
            assert!(error.to_string().ends_with(&ending), "{typed}: {error}");
        }
    }
}
