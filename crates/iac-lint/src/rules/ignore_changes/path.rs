//! Walking an entry's text along the resource's schema.

use super::entry::{Remedy, Verdict};
use super::keys;
use super::rules::*;
use crate::{Context, Severity, is_tag_map};
use iac_graph::{MapOrigins, ScopeId, Written};
use iac_model::{Declaration, Located};
use iac_schema::{Block as Shape, Type};
use iac_syntax::{Item, is_identifier, quote};
use iac_workspace::Trust;

const META_ARGUMENTS: [&str; 6] = [
    "count",
    "for_each",
    "depends_on",
    "provider",
    "lifecycle",
    "provisioner",
];

pub(super) enum Step<'t> {
    /// After a dot.
    Word(&'t str),
    Number(u64),
    Key(String),
    Splat,
    /// `.%` or `.#`
    Size,
    /// In brackets, and not a literal.
    Other(&'t str),
}

pub(super) struct Walk<'c, 'a> {
    cx: &'c Context<'a>,
    resource: Declaration<'c>,
    schema: Option<(Shape<'c>, Trust)>,
    /// The correct spelling so far.
    path: String,
    /// What the resource writes at that path.
    written: Vec<Located<'c, Item>>,
    /// A fault on the way that has an evident mend.
    mended: Option<(Severity, String)>,
}

/// The first step of `text`, and what is left.
pub(super) fn step(text: &str) -> Option<(Step<'_>, &str)> {
    if let Some(rest) = text.strip_prefix('.') {
        let (word, rest) = rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()));
        let step = match word {
            "*" => Step::Splat,
            "%" | "#" => Step::Size,
            _ => word.parse().map_or(Step::Word(word), Step::Number),
        };
        return Some((step, rest));
    }
    let inside = text.strip_prefix('[')?;
    let mut ends = inside
        .match_indices(']')
        .map(|(at, _)| (inside[..at].trim(), &inside[at + 1..]));
    if inside.trim_start().starts_with('"') {
        let literal = |(key, rest)| match iac_syntax::parse_expression(key) {
            (key, errors) if errors.is_empty() => Some((Step::Key(key.as_str()?.to_owned()), rest)),
            _ => None,
        };
        return ends
            .take(64)
            .find_map(literal)
            .or(Some((Step::Other(inside), "")));
    }
    let (key, rest) = ends.next()?;
    Some((
        if key == "*" {
            Step::Splat
        } else {
            key.parse().map_or(Step::Other(key), Step::Number)
        },
        rest,
    ))
}

/// Terraform reads these as an index, although they are neither a whole number nor text.
pub(super) fn is_odd_literal(key: &str) -> bool {
    matches!(key, "true" | "false")
        || (key.starts_with(|first: char| first.is_ascii_digit()) && key.parse::<f64>().is_ok())
}

pub(super) fn odd_index(path: &str, key: &str) -> Verdict {
    let message = format!("An index is a whole number or a key in quotes, and `{key}` is neither");
    Verdict::faulty(
        &INDEX,
        Severity::Warning,
        message,
        Remedy::Choose(vec![path.to_owned()]),
    )
}

impl<'c, 'a: 'c> Walk<'c, 'a> {
    pub(super) fn new(cx: &'c Context<'a>, resource: Declaration<'c>) -> Self {
        Self {
            cx,
            resource,
            schema: cx.schemas.block(resource),
            path: String::new(),
            written: resource.items().collect(),
            mended: None,
        }
    }

    pub(super) fn has_argument(&self, name: &str) -> bool {
        self.schema
            .is_some_and(|(shape, _)| shape.field(name).is_some())
            || (self.resource.has(name) && !META_ARGUMENTS.contains(&name))
    }

    fn is_trusted(&self) -> bool {
        self.schema
            .is_some_and(|(_, trust)| trust != Trust::OtherVersion)
    }

    pub(super) fn verdict(mut self, text: &str) -> Verdict {
        let (name, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
        let verdict = match self.bare_tag_key(name, text) {
            Some(verdict) => verdict,
            None if META_ARGUMENTS.contains(&name) && !self.has_argument(name) => Verdict::faulty(
                &UNKNOWN_NAME,
                Severity::Error,
                format!("`{name}` is not part of the resource, so it has no changes to ignore"),
                Remedy::Choose(Vec::new()),
            ),
            None => self.member(self.schema.map(|(shape, _)| shape), name, rest),
        };
        match self.mended {
            Some((severity, message)) => verdict.or_problem(&INDEX, severity, message),
            None => verdict,
        }
    }

    fn bare_tag_key(&self, name: &str, text: &str) -> Option<Verdict> {
        let tags = self
            .resource
            .attribute("tags")
            .filter(|_| !self.has_argument(name))?;
        let origins = self.origins(tags.value());
        // No provider has an argument with a capital or a space in its name.
        let is_certain = self.is_trusted()
            || text.contains(|each: char| {
                !each.is_ascii_lowercase() && !each.is_ascii_digit() && each != '_'
            });
        let entry = origins.entries.get(text).filter(|_| is_certain)?;
        let meant = format!("tags[{}]", quote(text));
        let message = format!("`{text}` is a key of `tags`, not an argument; write `{meant}`");
        Some(Verdict::faulty(
            &UNKNOWN_NAME,
            Severity::Error,
            message,
            if entry.through.is_none() {
                Remedy::Rewrite(meant)
            } else {
                Remedy::Choose(vec![meant])
            },
        ))
    }

    fn origins(&self, expr: Located<'c, iac_syntax::Expr>) -> MapOrigins {
        self.cx.values.map_origins(Written {
            scope: ScopeId::ROOT,
            expr,
        })
    }

    /// Steps into the argument or block `name` of an object whose fields may be unknown.
    fn member(&mut self, shape: Option<Shape>, name: &str, rest: &str) -> Verdict {
        let is_named = |item: &Located<Item>| item.node.effective_name().text == name;
        let own: Vec<Located<Item>> = self.written.iter().copied().filter(is_named).collect();
        let field = shape.and_then(|shape| shape.field(name));
        let is_missing = shape.is_some()
            && field.is_none()
            && self.is_trusted()
            && (own.is_empty() || self.schema.is_some_and(|(_, trust)| trust == Trust::Exact));
        if is_missing || !is_identifier(name) {
            return self.unknown_name(shape, name, rest);
        }
        self.path += if self.path.is_empty() { "" } else { "." };
        self.path += name;
        let value = own
            .iter()
            .find_map(|item| Some(item.with(&item.node.as_attribute()?.value)));
        let bodies = own
            .iter()
            .filter_map(|item| Some(item.with(item.node.as_block()?.generated()?.1?)));
        self.written = bodies
            .flat_map(|body| body.node.items.iter().map(move |item| body.with(item)))
            .collect();
        let is_map = match field {
            Some(field) => matches!(field.ty(), Type::Map(_)) && field.block().is_none(),
            None => {
                is_tag_map(name)
                    && self.written.is_empty()
                    && value.is_none_or(|value| value.node.as_tuple().is_none())
            }
        };
        let verdict = match field.filter(|_| self.is_trusted()) {
            _ if is_map => {
                let holds_text =
                    field
                        .and_then(|field| field.ty().element())
                        .is_some_and(|element| {
                            matches!(element, Type::String | Type::Number | Type::Bool)
                        });
                keys::verdict(
                    &self.path,
                    rest,
                    &value.map(|value| self.origins(value)).unwrap_or_default(),
                    holds_text,
                )
            }
            Some(field) => self.value(field.ty(), field.max_items(), rest),
            None => self.value(Type::Any, None, rest),
        };
        if field.is_some_and(|field| field.is_read_only())
            && self.is_trusted()
            && verdict.problem.is_none()
            && (rest.is_empty() || name != "tags_all")
        {
            return Verdict::faulty(
                &READ_ONLY,
                Severity::Warning,
                format!("Only the provider sets `{name}`, so ignoring it does nothing"),
                Remedy::Delete,
            );
        }
        verdict
    }

    fn unknown_name(&self, shape: Option<Shape>, name: &str, rest: &str) -> Verdict {
        let near = shape
            .and_then(|shape| iac_model::closest(name, shape.fields().map(|field| field.name())));
        let owner = if self.path.is_empty() {
            self.resource.address().ty.as_str()
        } else {
            &self.path
        };
        let hint = near
            .map(|near| format!("; did you mean `{near}`?"))
            .unwrap_or_default();
        let spelling = near.map(|near| {
            format!(
                "{}{}{near}{rest}",
                self.path,
                if self.path.is_empty() { "" } else { "." }
            )
        });
        Verdict::faulty(
            &UNKNOWN_NAME,
            Severity::Error,
            format!("`{owner}` has no argument or block `{name}`{hint}"),
            Remedy::Choose(spelling.into_iter().collect()),
        )
    }

    fn value(&mut self, ty: Type, max_items: Option<u32>, text: &str) -> Verdict {
        let path = self.path.clone();
        let refused = |message: String, choices: Vec<String>| {
            Verdict::faulty(&INDEX, Severity::Error, message, Remedy::Choose(choices))
        };
        let Some((first, rest)) = step(text).filter(|_| path.len() < 1000) else {
            return if text.is_empty() {
                Verdict::fine(path)
            } else {
                Verdict::faulty(
                    &QUOTED,
                    Severity::Error,
                    "Terraform cannot read this entry",
                    Remedy::Choose(Vec::new()),
                )
            };
        };
        let element = ty.element().unwrap_or(Type::Any);
        match (first, ty) {
            (Step::Size, _) => keys::count_key(&path, text, Severity::Error),
            (Step::Splat, _) if rest.is_empty() => keys::everything(&path, Severity::Error),
            (Step::Splat, _) => {
                let choices = [format!("{path}[0]{rest}"), path]
                    .into_iter()
                    .skip(usize::from(matches!(ty, Type::Set(_))))
                    .collect();
                Verdict::faulty(
                    &PATTERN,
                    Severity::Error,
                    "A splat cannot be used here; list each index, or ignore the whole",
                    Remedy::Choose(choices),
                )
            }
            (Step::Other(key), Type::List(_) | Type::Map(_) | Type::Any) if is_odd_literal(key) => {
                odd_index(&path, key)
            }
            (Step::Other(_), _) => Verdict::computed(),
            (_, Type::Set(_)) => refused(
                format!(
                    "`{path}` is a set, whose elements have no index or key, so it can only be ignored whole"
                ),
                vec![path],
            ),
            (_, Type::String | Type::Number | Type::Bool) => refused(
                format!("`{path}` is a single value, with nothing inside it"),
                vec![path],
            ),
            (Step::Number(index), Type::List(_))
                if max_items.is_some_and(|limit| index >= limit.into()) =>
            {
                let message = format!(
                    "`{path}` has at most {}, so index {index} ignores nothing",
                    iac_model::plural(max_items.unwrap_or(1) as usize, "item")
                );
                Verdict::faulty(
                    &INDEX,
                    Severity::Warning,
                    message,
                    Remedy::Choose(vec![format!("{path}[0]{rest}")]),
                )
            }
            (Step::Number(_), Type::Object(_)) => refused(
                format!("`{path}` is a single block, so it takes no index"),
                vec![format!("{path}{rest}")],
            ),
            (Step::Number(index), _) => self.deeper(&format!("[{index}]"), element, rest),
            (Step::Word(name), Type::Object(shape)) => self.member(Some(shape), name, rest),
            (Step::Word(name), Type::Any) => self.member(None, name, rest),
            (Step::Word(_), Type::List(_)) if max_items == Some(1) => {
                self.mended = Some((
                    Severity::Error,
                    format!("`{path}` is a list, so it needs an index: `{path}[0]`"),
                ));
                self.deeper("[0]", element, text)
            }
            (Step::Word(_), Type::List(_)) => refused(
                format!("`{path}` is a list, so it needs an index"),
                vec![format!("{path}[0]{text}"), path],
            ),
            (Step::Word(key), _) => {
                self.mended = Some((
                    Severity::Warning,
                    format!("`{path}` is a map, so a key needs brackets and quotes to be ignored"),
                ));
                self.deeper(&format!("[{}]", quote(key)), element, rest)
            }
            (Step::Key(key), Type::List(_))
                if matches!(element, Type::Object(_)) && rest.is_empty() =>
            {
                let message = format!(
                    "A key on the list `{path}` is dropped, so this ignores the whole of it"
                );
                Verdict::faulty(
                    &INDEX,
                    Severity::Warning,
                    message,
                    Remedy::Choose(vec![format!("{path}[0].{key}"), path]),
                )
            }
            (Step::Key(key), Type::List(_)) if key.parse::<u64>().is_err() => refused(
                format!("`{path}` is a list, so its index is a number"),
                vec![path],
            ),
            (Step::Key(key), Type::Object(_)) => refused(
                format!("`{path}` is a block, so its arguments follow a dot"),
                vec![format!("{path}.{key}{rest}")],
            ),
            (Step::Key(key), _) => self.deeper(&format!("[{}]", quote(&key)), element, rest),
        }
    }

    fn deeper(&mut self, step: &str, ty: Type, rest: &str) -> Verdict {
        self.path += step;
        self.value(ty, None, rest)
    }
}
