//! Parsing whole files, and the pieces of text that operations put into them.

use crate::error::EditError;
use iac_model::{FileKind, Source, SourceFile};
use iac_syntax::{Body, Expr, JsonDialect, Tree};

/// How a file is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Syntax {
    Native,
    Json(JsonDialect),
    /// A settings file, of which there is no tree to compare.
    Toml,
}

impl Syntax {
    pub(crate) fn of(source: &Source) -> Self {
        let name = source.name();
        if name.ends_with(".toml") {
            return Self::Toml;
        }
        if !name.ends_with(".json") {
            return Self::Native;
        }

        let kind = FileKind::of(&source.path).unwrap_or(FileKind::Configuration);
        Self::Json(iac_model::json_dialect(kind))
    }

    pub(crate) fn parse(self, text: &str) -> Tree {
        match self {
            Self::Native => iac_syntax::parse(text),
            Self::Json(dialect) => iac_syntax::parse_json(text, dialect),
            Self::Toml => Tree::default(),
        }
    }

    /// The items of text that must be free of errors.
    pub(crate) fn items(self, text: &str) -> Result<Body, EditError> {
        let tree = self.parse(text);
        if !tree.errors.is_empty() || tree.body.items.is_empty() {
            return Err(EditError::InvalidText);
        }
        Ok(tree.body)
    }
}

pub(crate) fn require_native(file: &SourceFile) -> Result<(), EditError> {
    if file.is_json {
        return Err(EditError::Json);
    }
    Ok(())
}

/// Text that must be exactly one expression in native syntax.
pub(crate) fn expression(text: &str) -> Result<Expr, EditError> {
    let (expr, errors) = iac_syntax::parse_expression(text);
    if !errors.is_empty() {
        return Err(EditError::InvalidText);
    }
    Ok(expr)
}

/// Text that must be exactly one JSON value. Its strings are taken literally.
pub(crate) fn json_value(text: &str) -> Result<Expr, EditError> {
    let body = Syntax::Json(JsonDialect::Values).items(&format!("{{\"value\": {text}}}"))?;
    match body.value("value") {
        Some(value) if body.items.len() == 1 => Ok(value.clone()),
        _ => Err(EditError::InvalidText),
    }
}
