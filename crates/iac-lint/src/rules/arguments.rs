//! Resources, data sources and providers against their provider's schema.

use crate::add_arguments::add_arguments;
use crate::{Context, Fix, Rule, Severity};
use iac_model::{Declaration, Kind, Located, Location};
use iac_schema::{Block as Shape, Field, Type};
use iac_syntax::{Attribute, Block, Body, Edit, ExprKind, Item, Name};
use iac_value::{Fault, Type as Wanted};
use iac_workspace::Trust;

macro_rules! with_schema_note {
    ($text:literal) => {
        concat!(
            $text,
            "\n\nIt is an error only with the exact schema (`--schema` or `--fetch-schemas`). The embedded schema may be of\n",
            "another version than yours, and is used only if your version constraint admits that version."
        )
    };
}

pub(super) const UNKNOWN_TYPE: Rule = Rule {
    code: "unknown-type",
    summary: "The provider has no resource or data source of this type",
    explanation: with_schema_note!(
        "With the embedded schema, only a near miss of a real type is reported, as a warning."
    ),
};

pub(super) const UNKNOWN_ARGUMENT: Rule = Rule {
    code: "unknown-argument",
    summary: "The provider has no such argument or block, or only it can set it",
    explanation: with_schema_note!(
        "With the embedded schema, only a near miss of a real name is reported, as a warning."
    ),
};

pub(super) const MISSING_ARGUMENT: Rule = Rule {
    code: "missing-argument",
    summary: "A required argument or block is not set",
    explanation: with_schema_note!("With the embedded schema, this is a hint."),
};

pub(super) const MISTYPED_ARGUMENT: Rule = Rule {
    code: "mistyped-argument",
    summary: "A literal value is of the wrong type, or a block and an argument are confused",
    explanation: with_schema_note!("With the embedded schema, this is a hint."),
};

pub(super) const DEPRECATED: Rule = Rule {
    code: "deprecated",
    summary: "The provider has deprecated this type, argument or block",
    explanation: "\
A warning with the exact schema, or with the embedded one if your version constraint admits its version. The provider's
documentation names the replacement.",
};

pub(super) const LEGACY_MAP_BLOCK: Rule = Rule {
    code: "legacy-map-block",
    summary: "A map is written as a block, as Terraform 0.11 allowed",
    explanation: "\
```hcl
tags {     # refused
tags = {   # right
```

The schema decides, so a real nested block stays a block.",
};

struct Checker<'c, 'a> {
    cx: &'c mut Context<'a>,
    trust: Trust,
    /// The version of the provider whose embedded schema is in use.
    embedded: Option<&'c str>,
    is_damaged: bool,
}

pub(super) fn check(cx: &mut Context, declaration: Declaration) {
    let (address, schemas) = (declaration.address(), cx.schemas);
    let provider = match address.kind {
        Kind::Provider => schemas.provider(&address.ty),
        kind if kind.is_resource() => schemas.provider(&declaration.provider().ty),
        _ => None,
    };
    let Some((types, version, trust)) = provider.and_then(|(provider, trust)| {
        Some((
            provider.section(address.kind.keyword())?,
            provider.version(),
            trust,
        ))
    }) else {
        return;
    };
    let base = declaration.base();
    let embedded = (trust != Trust::Exact).then_some(version);
    let mut checker = Checker {
        cx,
        trust,
        embedded,
        is_damaged: declaration.is_damaged(),
    };
    let shape = if address.kind == Kind::Provider {
        Some(types)
    } else {
        checker.resource_type(types, base.with(&base.node.block.labels[0]), address.kind)
    };
    let (Some(shape), Some(meta)) = (shape, iac_schema::language_block(address.kind.keyword()))
    else {
        return;
    };
    if !super::expressions::is_evaluated(declaration) {
        checker.trust = if trust == Trust::Exact {
            Trust::Admitted
        } else {
            trust
        };
    }
    let items: Vec<Located<Item>> = declaration.items().collect();
    for &item in &items {
        let name = item.node.effective_name();
        if meta.field(&name.text).is_none() || shape.field(&name.text).is_some() {
            checker.item(item, shape, &|name| {
                items
                    .iter()
                    .filter(|other| other.node.effective_name().text == name)
                    .count()
            });
        }
    }
    // A provider's required arguments may come from the environment.
    if address.kind != Kind::Provider {
        checker.missing(
            shape,
            base.with(&base.node.block.body),
            declaration.location(),
            &|name| {
                items
                    .iter()
                    .any(|item| item.node.effective_name().text == name)
            },
        );
    }
}

impl Checker<'_, '_> {
    /// Reports what only the exact schema can be sure of, as `otherwise` with the embedded one.
    fn report(
        &mut self,
        rule: &'static Rule,
        otherwise: Option<Severity>,
        location: Location,
        message: String,
    ) -> Option<&mut crate::Diagnostic> {
        let severity = match self.trust {
            _ if self.is_damaged => return None,
            Trust::Exact => Severity::Error,
            Trust::Admitted => otherwise?,
            Trust::OtherVersion => return None,
        };
        let version = self
            .embedded
            .map(|version| format!(", as of provider version {version}"))
            .unwrap_or_default();
        Some(self.cx.report(rule, severity, location, message + &version))
    }

    fn resource_type<'s>(
        &mut self,
        types: Shape<'s>,
        name: Located<Name>,
        kind: Kind,
    ) -> Option<Shape<'s>> {
        let Some(field) = types.field(&name.node.text) else {
            self.unknown(
                &UNKNOWN_TYPE,
                types,
                name,
                format!(
                    "The provider has no {} of type `{}`",
                    kind.noun(),
                    name.node.text
                ),
            );
            return None;
        };
        self.deprecation(field, name);
        field.block()
    }

    fn unknown(&mut self, rule: &'static Rule, shape: Shape, name: Located<Name>, message: String) {
        if self.trust == Trust::OtherVersion {
            return;
        }
        let near = self.cx.closest(
            &name.node.text,
            shape
                .fields()
                .filter(|field| !field.is_read_only())
                .map(Field::name),
        );
        let location = name.file.at(name.node.span);
        self.report(
            rule,
            near.map(|_| Severity::Warning),
            location.clone(),
            message,
        )
        .map(|diagnostic| diagnostic.suggest(near, location));
    }

    fn deprecation(&mut self, field: Field, name: Located<Name>) {
        if field.is_deprecated() && self.trust != Trust::OtherVersion {
            self.cx.warning(
                &DEPRECATED,
                name.file.at(name.node.span),
                format!("`{}` is deprecated", name.node.text),
            );
        }
    }

    fn item(&mut self, item: Located<Item>, shape: Shape, count: &dyn Fn(&str) -> usize) {
        let name = item.with(item.node.effective_name());
        let Some(field) = shape.field(&name.node.text) else {
            return self.unknown(
                &UNKNOWN_ARGUMENT,
                shape,
                name,
                format!("There is no argument or block `{}` here", name.node.text),
            );
        };
        match item.node {
            Item::Attribute(attribute) => self.attribute(item.with(attribute), field),
            Item::Block(block) if field.accepts_blocks() => {
                self.block(item.with(block), name, field)
            }
            Item::Block(block)
                if matches!(field.ty(), Type::Map(_)) && block.kind.text != "dynamic" =>
            {
                self.map_block(item.with(block), count(&name.node.text) == 1)
            }
            Item::Block(_) if item.file.is_json => {}
            Item::Block(_) => {
                let message = format!("`{}` is an argument, so it needs `=`", name.node.text);
                self.report(
                    &MISTYPED_ARGUMENT,
                    Some(Severity::Hint),
                    item.file.at(name.node.span),
                    message,
                );
            }
        }
    }

    fn attribute(&mut self, found: Located<Attribute>, field: Field) {
        let Attribute { name, value } = found.node;
        if field.is_block() {
            if !found.file.is_json {
                self.report(
                    &MISTYPED_ARGUMENT,
                    Some(Severity::Hint),
                    found.name_location(),
                    format!("`{}` is a block, so it takes no `=`", name.text),
                );
            }
            return;
        }
        // A reference may be null, which is the same as not setting it.
        let is_literal = matches!(
            value.kind,
            ExprKind::String(_)
                | ExprKind::Number(_)
                | ExprKind::Bool(_)
                | ExprKind::Tuple(_)
                | ExprKind::Object(_)
        );
        if is_literal
            || matches!(value.kind, ExprKind::Template(_))
            || value
                .as_path()
                .is_some_and(|(root, _)| !matches!(&*root.text, "var" | "local" | "each"))
        {
            self.deprecation(field, found.with(name));
        }
        if is_literal && field.is_read_only() {
            self.report(
                &UNKNOWN_ARGUMENT,
                None,
                found.name_location(),
                format!("Only the provider can set `{}`", name.text),
            );
        } else if is_literal && !fits(value, field.ty()) {
            self.report(
                &MISTYPED_ARGUMENT,
                Some(Severity::Hint),
                found.file.at(value.span),
                format!("`{}` must be of type {}", name.text, field.ty()),
            );
        }
    }

    fn block(&mut self, found: Located<Block>, name: Located<Name>, field: Field) {
        let (Some(shape), Some((_, Some(body)))) = (field.block(), found.node.generated()) else {
            return;
        };
        let trust = self.trust;
        if found.node.kind.text == "dynamic" {
            // It may make no block at all.
            self.trust = if trust == Trust::Exact {
                Trust::Admitted
            } else {
                trust
            };
        } else {
            self.deprecation(field, name);
        }
        let count = |name: &str| {
            body.items
                .iter()
                .filter(|item| item.effective_name().text == name)
                .count()
        };
        body.items
            .iter()
            .for_each(|item| self.item(found.with(item), shape, &count));
        if field.is_block() {
            self.missing(
                shape,
                found.with(body),
                found.file.at(name.node.span),
                &|name| count(name) > 0,
            );
        }
        self.trust = trust;
    }

    fn map_block(&mut self, found: Located<Block>, is_alone: bool) {
        let block = found.node;
        let is_map = block.labels.is_empty()
            && !found.file.is_json
            && iac_syntax::parse_expression(&found.file.text()[block.body.span])
                .1
                .is_empty();
        if self.trust == Trust::OtherVersion && !crate::is_tag_map(&block.kind.text) {
            return;
        }
        let fix = is_map.then(|| {
            Fix::choice(
                "Add the `=`",
                found.file,
                [Edit::insert(block.kind.span.end, " =")],
            )
            .safe_if(is_alone)
        });
        let message = format!(
            "`{0}` is a map, so it is written `{0} = {{ ... }}`",
            block.kind.text
        );
        self.cx
            .report(
                &LEGACY_MAP_BLOCK,
                Severity::error_if(self.trust != Trust::OtherVersion),
                found.file.at(block.kind.span),
                message,
            )
            .fix(fix);
        self.cx
            .claimed
            .extend(is_map.then(|| found.file.at(block.body.span)));
    }

    fn missing(
        &mut self,
        shape: Shape,
        body: Located<Body>,
        location: Location,
        has: &dyn Fn(&str) -> bool,
    ) {
        let missing: Vec<Field> = shape
            .fields()
            .filter(|field| field.is_required() && !has(field.name()))
            .collect();
        if !missing.is_empty() {
            let names: Vec<&str> = missing.iter().map(|field| field.name()).collect();
            let fix = add_arguments(
                body,
                missing
                    .iter()
                    .map(|field| (field.name(), field.ty().to_string(), field.is_block())),
            );
            self.report(
                &MISSING_ARGUMENT,
                Some(Severity::Hint),
                location,
                format!("This block must set `{}`", names.join("`, `")),
            )
            .map(|diagnostic| diagnostic.fix(fix));
        }
    }
}

/// Looks only at what is literal, so it is cheap and never wrong about the rest.
fn fits(value: &iac_syntax::Expr, ty: Type) -> bool {
    let primitive =
        |wanted: Wanted| iac_value::constant(value).convert(&wanted) != Err(Fault::Invalid);
    match (&value.kind, ty) {
        (_, Type::Any)
        | (ExprKind::String(_) | ExprKind::Number(_) | ExprKind::Bool(_), Type::String) => true,
        (ExprKind::Number(_), Type::Number)
        | (ExprKind::Bool(_), Type::Bool)
        | (ExprKind::Object(_), Type::Object(_)) => true,
        (ExprKind::String(_), Type::Number) => primitive(Wanted::Number),
        (ExprKind::String(_), Type::Bool) => primitive(Wanted::Bool),
        (ExprKind::Tuple(items), Type::List(_) | Type::Set(_)) => ty
            .element()
            .is_none_or(|inner| items.iter().all(|item| fits(item, inner))),
        (ExprKind::Object(entries), Type::Map(_)) => ty
            .element()
            .is_none_or(|inner| entries.iter().all(|(_, item)| fits(item, inner))),
        (
            ExprKind::String(_)
            | ExprKind::Number(_)
            | ExprKind::Bool(_)
            | ExprKind::Tuple(_)
            | ExprKind::Object(_),
            _,
        ) => false,
        _ => true,
    }
}
