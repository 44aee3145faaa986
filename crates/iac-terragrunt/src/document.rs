//! One file, as one unit sees it. What its functions give depends on who includes or reads it.

use crate::entries::Entries;
use iac_model::{Location, SourceFile};
use iac_syntax::{Expr, Span};
use iac_value::Value;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::cell::{OnceCell, RefCell};
use std::path::PathBuf;
use std::rc::{Rc, Weak};
use std::sync::Arc;

/// A file in its place. An [`Evaluation`](crate::Evaluation) fills it in on demand.
pub struct Document {
    pub file: Arc<SourceFile>,
    /// Where the file is when Terragrunt runs. A stack copies it there from elsewhere.
    pub(crate) folder: PathBuf,
    /// The folder of the configuration that it is a part of, which relative paths start from.
    pub(crate) home: PathBuf,
    /// The file that includes it.
    pub(crate) child: Option<Weak<Document>>,
    /// Whether only a `try` or a branch reads it, so that its mistakes may do no harm.
    pub(crate) is_guarded: bool,
    /// Whether its includes are being read, or have been.
    pub(crate) is_including: std::cell::Cell<bool>,
    pub(crate) includes: OnceCell<Vec<Include>>,
    /// By label, with its includes merged in.
    pub(crate) dependencies: RefCell<FxHashMap<SmolStr, Option<Dependency>>>,
    pub(crate) locals: RefCell<FxHashMap<SmolStr, Option<Known>>>,
    /// What each call of `read_terragrunt_config` read, by the span of the function's name.
    pub(crate) read: RefCell<FxHashMap<Span, Rc<Document>>>,
    /// The value that other files see. It is `None` inside while it is worked out.
    pub(crate) exposed: RefCell<Option<Option<Known>>>,
}

/// A value, and whether another environment or feature flag could change it.
#[derive(Clone)]
pub(crate) struct Known {
    pub(crate) value: Value,
    pub(crate) may_vary: bool,
}

/// An `include` block.
pub(crate) struct Include {
    pub(crate) name: SmolStr,
    pub(crate) strategy: Strategy,
    pub(crate) is_exposed: bool,
    /// `None` if the file is unknown or missing.
    pub(crate) document: Option<Rc<Document>>,
}

/// How a file is merged into the one that includes it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Strategy {
    Shallow,
    Deep,
    None,
}

/// An expression in its file.
#[derive(Clone)]
pub struct Written {
    pub document: Rc<Document>,
    pub expr: Expr,
}

/// A unit that runs first.
#[derive(Clone)]
pub struct Dependency {
    /// `None` for a path of `dependencies`, which gives no outputs.
    pub name: Option<SmolStr>,
    /// Of its path.
    pub location: Location,
    /// `None` if it is unknown.
    pub folder: Option<PathBuf>,
    /// Whether its path names a file of the user's choosing, which need not be a unit's.
    pub names_other_file: bool,
    /// `None` if it is unknown.
    pub is_enabled: Option<bool>,
    pub may_vary: bool,
    /// Whether the mocks are all that is ever read.
    pub skips_outputs: bool,
    /// Whether the mocks fill in for the outputs that it lacks.
    pub merges_mocks: bool,
    pub mocks: Entries,
}

/// A `unit` or `stack` block of a stack.
#[derive(Clone)]
pub struct Component {
    /// Of its label.
    pub location: Location,
    pub is_stack: bool,
    /// Where Terragrunt makes it, unless that is unknown.
    pub folder: Option<PathBuf>,
    /// Where it is copied from.
    pub source: crate::source::Source,
    pub(crate) values: Option<Known>,
    /// Whether the stack merges more configuration into it, which we do not work out.
    pub(crate) has_additions: bool,
}

impl Document {
    pub(crate) fn new(file: Arc<SourceFile>, folder: PathBuf) -> Self {
        Self {
            file,
            home: folder.clone(),
            folder,
            child: None,
            is_guarded: false,
            is_including: Default::default(),
            includes: OnceCell::new(),
            dependencies: RefCell::default(),
            locals: RefCell::default(),
            read: RefCell::default(),
            exposed: RefCell::default(),
        }
    }

    pub(crate) fn body(&self) -> &iac_syntax::Body {
        &self.file.tree.body
    }

    /// The file at the top of the configuration that it is a part of.
    pub(crate) fn top(self: &Rc<Self>) -> Rc<Self> {
        let child = self.child.as_ref().and_then(Weak::upgrade);
        child.unwrap_or_else(|| self.clone())
    }
}

impl Include {
    /// The position of the one that `include.NAME` reads. One without a label takes any other name.
    pub(crate) fn meant_by(all: &[Self], name: Option<&SmolStr>) -> Option<usize> {
        let labelled = all.iter().position(|include| Some(&include.name) == name);
        labelled.or_else(|| all.iter().position(|include| include.name.is_empty()))
    }
}

impl Dependency {
    /// Whether it holds in every environment.
    pub fn is_sure(&self) -> bool {
        self.is_enabled == Some(true) && !self.may_vary
    }
}

impl Written {
    pub(crate) fn new(document: &Rc<Document>, expr: &Expr) -> Self {
        Self {
            document: document.clone(),
            expr: expr.clone(),
        }
    }

    /// Where it is.
    pub fn location(&self) -> Location {
        self.document.file.at(self.expr.span)
    }
}
