//! The addresses that `-target` takes.

use iac_model::{Address, Engine, Kind};
use iac_syntax::{Expr, ExprKind, Step, StepKind, quote};
use smol_str::SmolStr;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    Index(u64),
    Name(SmolStr),
}

/// A module call or a resource, with any keys.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Target {
    pub modules: Vec<(SmolStr, Option<Key>)>,
    pub resource: Option<(Address, Option<Key>)>,
}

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

type Word<'a> = (&'a SmolStr, Option<Key>);

impl Target {
    /// Parses as the engine does. An error says what is wrong and, where that is evident, what was meant.
    pub fn parse(text: &str, engine: Engine) -> Result<Self, String> {
        Self::parse_exactly(text, engine).map_err(|reason| {
            match respellings(text)
                .into_iter()
                .find_map(|mended| Self::parse_exactly(&mended, engine).ok())
            {
                Some(meant) => format!("{reason}; did you mean `{}`?", meant),
                None => reason.to_owned(),
            }
        })
    }

    fn parse_exactly(text: &str, engine: Engine) -> Result<Self, &'static str> {
        let (expr, errors) = iac_syntax::parse_expression(text);
        let (root, steps) = expr.as_path().filter(|_| errors.is_empty()).ok_or(match text.contains('*') {
            true => WILDCARD,
            false => {
                "an address is names joined by dots, with any keys in brackets, as in `module.a[\"x\"].type.name[0]`"
            }
        })?;
        Self::from_words(words(&root.text, steps, key)?, engine)
    }

    /// The address in a `moved`, `removed` or `import` block. A computed key counts as none.
    pub fn from_expression(expr: &Expr) -> Option<Self> {
        let (root, steps) = expr.as_path()?;
        Self::from_words(
            words(&root.text, steps, |step| Ok(key(step).unwrap_or(None))).ok()?,
            Engine::Terraform,
        )
        .ok()
    }

    fn from_words(words: Vec<Word>, engine: Engine) -> Result<Self, &'static str> {
        let mut target = Self::default();
        let mut rest = &words[..];
        while let [(word, None), (name, key), more @ ..] = rest
            && *word == "module"
        {
            target.modules.push(((*name).clone(), key.clone()));
            rest = more;
        }
        let (kind, rest) = match (rest.first().map(|(word, key)| (word.as_str(), key)), engine) {
            (None, _) => return Ok(target),
            (Some(("module", _)), _) => {
                return Err("`module` must be followed by a dot and the name of a call");
            }
            (Some(("data", None)), _) => (Kind::Data, &rest[1..]),
            (Some(("ephemeral", None)), _) => (Kind::Ephemeral, &rest[1..]),
            (Some(("resource", None)), Engine::Terraform) => (Kind::Resource, &rest[1..]),
            (Some((word, _)), Engine::Terraform) if RESERVED.contains(&word) => {
                return Err("only resources, data sources and module calls can be targeted");
            }
            _ => (Kind::Resource, rest),
        };
        match rest {
            [(ty, None), (name, key)] => {
                target.resource = Some((
                    Address::new(kind, (*ty).clone(), (*name).clone()),
                    key.clone(),
                ))
            }
            [_, _, _, ..] => {
                return Err(
                    "an address ends at the resource's name or key, and cannot name an attribute",
                );
            }
            _ => return Err("a resource's address needs its type, a dot and its name"),
        }
        Ok(target)
    }

    pub(crate) fn has_keys(&self) -> bool {
        self.modules.iter().any(|(_, key)| key.is_some())
            || matches!(self.resource, Some((_, Some(_))))
    }

    /// The address of the block.
    pub fn without_keys(&self) -> Self {
        let modules = self
            .modules
            .iter()
            .map(|(name, _)| (name.clone(), None))
            .collect();
        Self {
            modules,
            resource: self
                .resource
                .as_ref()
                .map(|(address, _)| (address.clone(), None)),
        }
    }

    /// Whether `-target` with this address selects that instance.
    pub(crate) fn contains(&self, instance: &Self) -> bool {
        let Some((address, key)) = &self.resource else {
            let Some(((name, key), outer)) = self.modules.split_last() else {
                return true;
            };
            let last = instance.modules.get(outer.len());
            return instance.modules.starts_with(outer)
                && last.is_some_and(|last| last.0 == *name && (key.is_none() || last.1 == *key));
        };
        self.modules == instance.modules
            && instance
                .resource
                .as_ref()
                .is_some_and(|other| other.0 == *address && (key.is_none() || other.1 == *key))
    }
}

const WILDCARD: &str = "an address cannot hold a wildcard; leave out the last key to take every instance, or use `--match`";

fn words<'a>(
    root: &'a SmolStr,
    steps: &'a [Step],
    key: impl Fn(&Step) -> Result<Option<Key>, &'static str>,
) -> Result<Vec<Word<'a>>, &'static str> {
    let mut words = vec![(root, None)];
    for step in steps {
        match (step.name(), words.last_mut()) {
            (None, Some((_, slot @ None))) => *slot = key(step)?,
            (None, _) => return Err("a name takes one key at most"),
            (Some(name), _) => words.push((name, None)),
        }
    }
    Ok(words)
}

fn key(step: &Step) -> Result<Option<Key>, &'static str> {
    let key = match &step.kind {
        StepKind::Index(key) => key,
        StepKind::LegacyIndex(_) => return Err("an index goes in brackets"),
        _ => return Err(WILDCARD),
    };
    match (&key.kind, iac_value::constant(key)) {
        (ExprKind::String(_), iac_value::Value::String(name)) => Ok(Some(Key::Name(name))),
        (ExprKind::Number(_), number) => number
            .to_integer()
            .map(|index| Some(Key::Index(index as u64)))
            .map_err(|_| "an index must be a whole number"),
        _ => Err(
            "a key is a whole number or a string in double quotes, which a shell removes unless the whole address is quoted",
        ),
    }
}

/// What someone who typed `text` may have meant, likeliest first.
fn respellings(text: &str) -> Vec<String> {
    let text = text
        .trim()
        .trim_matches(['\'', '"'])
        .replace(".[", "[")
        .replace("\\\"", "\"");
    let mut mended = String::new();
    for (position, piece) in text.split(['[', ']']).enumerate() {
        let bare = piece.trim().trim_matches(['\'', '"']);
        if position % 2 == 0 {
            for (position, word) in piece.split('.').enumerate() {
                match word.parse::<u64>() {
                    Ok(index) => mended += &format!("[{index}]"),
                    Err(_) if word == "*" => {}
                    Err(_) => mended.extend([if position == 0 { "" } else { "." }, word]),
                }
            }
        } else if piece.trim().parse::<f64>().is_ok() {
            mended += &format!("[{piece}]");
        } else if !matches!(bare, "" | "*") {
            mended += &format!("[{}]", quote(bare));
        }
    }
    let shorter = mended.rsplit_once('.').map(|(start, _)| start.to_owned());
    [mended].into_iter().chain(shorter).collect()
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Index(index) => write!(out, "[{index}]"),
            Self::Name(name) => write!(out, "[{}]", quote(name)),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut separator = "";
        for (name, key) in &self.modules {
            write!(
                out,
                "{}module.{name}",
                std::mem::replace(&mut separator, ".")
            )?;
            key.iter().try_for_each(|key| key.fmt(out))?;
        }
        let Some((address, key)) = &self.resource else {
            return Ok(());
        };
        write!(out, "{separator}{address}")?;
        key.iter().try_for_each(|key| key.fmt(out))
    }
}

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
            let message = Target::parse(typed, Engine::Terraform).unwrap_err();
            assert!(
                message.ends_with(&format!("did you mean `{meant}`?")),
                "{typed}: {message}"
            );
        }
    }
}
