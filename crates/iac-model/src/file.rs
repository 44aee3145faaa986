//! One parsed file.

use crate::definition::{Definition, definitions};
use crate::file_kind::FileKind;
use crate::section::Section;
use crate::slot::Slot;
use crate::source::{Location, Source};
use iac_syntax::{Attribute, Expr, JsonDialect, Span, Tree};
use std::path::Path;
use std::sync::Arc;

/// A file with its tree and definitions.
#[derive(Debug)]
pub struct SourceFile {
    pub source: Arc<Source>,
    pub kind: FileKind,
    pub is_json: bool,
    /// Whether its blocks are merged into those of other files.
    pub is_override: bool,
    pub tree: Tree,
    pub definitions: Vec<Definition>,
}

/// A piece of a tree with its file.
pub struct Located<'a, T> {
    pub file: &'a Arc<SourceFile>,
    pub node: &'a T,
}

impl SourceFile {
    /// Parses a file, reusing what it can of an earlier version.
    pub fn parse(source: Source, kind: FileKind, earlier: Option<&SourceFile>) -> Self {
        let name = source.name();
        let is_json = name.ends_with(".json");
        let stem = name
            .trim_end_matches(".json")
            .rsplit_once('.')
            .map_or("", |(stem, _)| stem);
        let is_override =
            kind == FileKind::Configuration && (stem == "override" || stem.ends_with("_override"));

        let tree = if is_json {
            iac_syntax::parse_json(&source.text, json_dialect(kind))
        } else if let Some(earlier) = earlier {
            iac_syntax::reparse(&source.text, earlier.text(), &earlier.tree)
        } else {
            iac_syntax::parse(&source.text)
        };

        let definitions = definitions(&tree.body, kind);
        Self {
            source: Arc::new(source),
            kind,
            is_json,
            is_override,
            tree,
            definitions,
        }
    }

    /// Its absolute path.
    pub fn path(&self) -> &Path {
        &self.source.path
    }

    /// Its whole text.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// The location of a span of it. That of a generated file is where its text is written.
    pub fn at(&self, span: Span) -> Location {
        if let Some(origin) = &self.source.origin {
            return origin.locate(span);
        }

        Location {
            source: self.source.clone(),
            span,
        }
    }

    /// Whether only OpenTofu reads a file of this name.
    pub fn is_tofu(&self) -> bool {
        self.source
            .name()
            .trim_end_matches(".json")
            .ends_with(".tofu")
    }

    /// Whether it holds anything that only OpenTofu accepts.
    pub fn needs_tofu(&self) -> bool {
        self.kind == FileKind::Configuration
            && (self.is_tofu() || self.definitions.iter().any(is_tofu_only))
    }

    /// Whether a limit of the parser left whole blocks unread.
    pub fn is_cut_short(&self) -> bool {
        let is_in_gap = |span: Span| self.tree.gaps.iter().any(|gap| gap.covers(span));
        self.tree
            .errors
            .iter()
            .any(|error| error.is_limit && is_in_gap(error.span))
    }

    /// The line comments that seem to end at a lone carriage return but run on, each up to there.
    pub fn comments_that_hide_code(&self) -> Vec<Span> {
        let text = self.text();
        let mut returns = text.match_indices('\r');
        if self.is_json || returns.all(|(offset, _)| text[offset..].starts_with("\r\n")) {
            return Vec::new();
        }

        let mut found = Vec::new();
        for comment in iac_syntax::comment_spans(text) {
            if let Some((visible, hidden)) = text[comment].split_once('\r')
                && !visible.starts_with("/*")
                && !hidden.trim().is_empty()
            {
                let start = comment.start as usize;
                found.push(Span::new(start, start + visible.len()));
            }
        }
        found
    }

    /// The innermost definition around `offset`.
    pub fn definition_at(&self, offset: u32) -> Option<&Definition> {
        self.definitions
            .iter()
            .filter(|definition| definition.span().touches(offset))
            .min_by_key(|definition| definition.span().len())
    }
}

/// How JSON is read in a kind of file.
pub fn json_dialect(kind: FileKind) -> JsonDialect {
    match kind {
        FileKind::Variables => JsonDialect::Values,
        FileKind::Test => JsonDialect::Test,
        FileKind::Terragrunt => JsonDialect::Terragrunt,
        _ => JsonDialect::Configuration,
    }
}

fn is_tofu_only(definition: &Definition) -> bool {
    match definition.section {
        Section::Language => true,
        Section::Provider => definition.get(Slot::ForEach).is_some(),
        Section::Terraform => definition
            .body()
            .block(Section::Encryption.keyword())
            .is_some(),
        _ => definition.get(Slot::Enabled).is_some(),
    }
}

impl<T> Copy for Located<'_, T> {}

impl<T> Clone for Located<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, T> Located<'a, T> {
    /// Another piece of the same file.
    pub fn with<U>(self, node: &'a U) -> Located<'a, U> {
        Located {
            file: self.file,
            node,
        }
    }
}

impl<'a> Located<'a, Attribute> {
    /// The argument's expression.
    pub fn value(self) -> Located<'a, Expr> {
        self.with(&self.node.value)
    }

    /// Where the argument's name is written.
    pub fn name_location(self) -> Location {
        self.file.at(self.node.name.span)
    }
}

impl<'a> Located<'a, Expr> {
    /// Where the expression is written.
    pub fn location(self) -> Location {
        self.file.at(self.node.span)
    }

    /// The expression as it is written.
    pub fn text(self) -> &'a str {
        &self.file.text()[self.node.span]
    }
}
