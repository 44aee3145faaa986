use crate::definition::{Definition, definitions};
use iac_syntax::{JsonDialect, LineIndex, Span, Tree};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Configuration,
    Variables,
    Test,
    /// Some other tool's HCL, of which we know only the syntax.
    Generic,
}

/// A file's text. It is apart from the tree so that a finding can outlive that.
#[derive(Debug)]
pub struct Source {
    pub path: PathBuf,
    pub text: Arc<str>,
    /// Bytes that are not UTF-8 were replaced, so the text must not be written back.
    pub is_lossy: bool,
    lines: OnceLock<LineIndex>,
}

#[derive(Clone, Debug)]
pub struct Location {
    pub source: Arc<Source>,
    pub span: Span,
}

#[derive(Debug)]
pub struct SourceFile {
    pub source: Arc<Source>,
    pub kind: FileKind,
    pub is_json: bool,
    pub is_override: bool,
    pub tree: Tree,
    pub definitions: Vec<Definition>,
}

impl FileKind {
    /// The kind of file that this name is. Like Terraform, we pass over hidden files.
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy();
        let native = name.strip_suffix(".json").unwrap_or(&name);
        if name.starts_with('.') {
            (native == ".auto.tfvars").then_some(Self::Variables)
        } else if native.ends_with(".tfvars") {
            Some(Self::Variables)
        } else if native.ends_with(".tf") || native.ends_with(".tofu") {
            Some(Self::Configuration)
        } else if name.ends_with(".tftest.hcl") || name.ends_with(".tofutest.hcl") {
            Some(Self::Test)
        } else {
            name.ends_with(".hcl").then_some(Self::Generic)
        }
    }
}

impl Source {
    pub fn new(path: PathBuf, text: Arc<str>, is_lossy: bool) -> Self {
        Self {
            path,
            text,
            is_lossy,
            lines: OnceLock::new(),
        }
    }

    pub fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(&self.text))
    }

    /// The line and the column in characters, both counted from 1.
    pub fn position(&self, offset: u32) -> (u32, u32) {
        let line = self.lines().line(offset);
        let start = self.lines().start(line).unwrap_or(0);
        let [first, last] =
            [start, offset].map(|at| self.lines().characters_before(&self.text, at));
        let follows_mark = line == 0 && offset > 0 && self.text.starts_with('\u{feff}');
        (line + 1, last - first + u32::from(!follows_mark))
    }

    pub fn name(&self) -> std::borrow::Cow<'_, str> {
        self.path.file_name().unwrap_or_default().to_string_lossy()
    }
}

impl Location {
    /// "main.tf on line 3"
    pub fn describe(&self) -> String {
        format!("{} on line {}", self.source.name(), self.line())
    }

    /// Counted from 1.
    pub fn line(&self) -> u32 {
        self.source.lines().line(self.span.start) + 1
    }

    pub fn path(&self) -> &Path {
        &self.source.path
    }
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        self.span == other.span && self.source.path == other.source.path
    }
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
        let tree = match earlier {
            _ if is_json && kind == FileKind::Variables => {
                iac_syntax::parse_json(&source.text, JsonDialect::Values)
            }
            _ if is_json => iac_syntax::parse_json(&source.text, JsonDialect::Configuration),
            Some(earlier) => iac_syntax::reparse(&source.text, earlier.text(), &earlier.tree),
            None => iac_syntax::parse(&source.text),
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

    pub fn path(&self) -> &Path {
        &self.source.path
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    pub fn at(&self, span: Span) -> Location {
        Location {
            source: self.source.clone(),
            span,
        }
    }

    pub fn is_tofu(&self) -> bool {
        self.source
            .name()
            .trim_end_matches(".json")
            .ends_with(".tofu")
    }

    /// Whether it holds anything that only OpenTofu accepts.
    pub fn needs_tofu(&self) -> bool {
        let is_tofu_only = |definition: &Definition| {
            let body = definition.body();
            match definition.block.kind.text.as_str() {
                "provider" => body.attribute("for_each").is_some(),
                "terraform" => body.block("encryption").is_some(),
                _ => body
                    .block("lifecycle")
                    .is_some_and(|lifecycle| lifecycle.body.attribute("enabled").is_some()),
            }
        };
        self.kind == FileKind::Configuration
            && (self.is_tofu() || self.definitions.iter().any(is_tofu_only))
    }

    /// Whether a limit of the parser left whole blocks unread.
    pub fn is_cut_short(&self) -> bool {
        let mut limits = self.tree.errors.iter().filter(|error| error.is_limit);
        limits.any(|limit| self.tree.gaps.iter().any(|gap| gap.covers(limit.span)))
    }

    /// The innermost definition around `offset`.
    pub fn definition_at(&self, offset: u32) -> Option<&Definition> {
        self.definitions
            .iter()
            .filter(|each| each.span().touches(offset))
            .min_by_key(|each| each.span().len())
    }
}
