use iac_syntax::{Span, Step};
use smol_str::SmolStr;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Resource,
    Data,
    Ephemeral,
    Action,
    Module,
    Variable,
    Local,
    Output,
    /// The type is the provider's local name, and the name its alias, if any.
    Provider,
    Check,
    /// A `run` of a test file.
    Run,
    /// A block that has no name, such as `import` or `terraform`. The type is its keyword.
    Unnamed,
    /// `each`, `count`, `self`, `path` and `terraform`, which no block declares.
    Builtin,
    /// A name that lacks the parts of any reference. The type is that name.
    Malformed,
}

/// What names a declaration within its module.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address {
    pub kind: Kind,
    pub ty: SmolStr,
    pub name: SmolStr,
}

impl Kind {
    /// The word that opens such a block.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Resource => "resource",
            Self::Variable => "variable",
            Self::Local => "locals",
            _ => self.prefix(),
        }
    }

    /// The word that a reference starts with.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Data => "data",
            Self::Ephemeral => "ephemeral",
            Self::Action => "action",
            Self::Module => "module",
            Self::Variable => "var",
            Self::Local => "local",
            Self::Output => "output",
            Self::Provider => "provider",
            Self::Check => "check",
            Self::Run => "run",
            Self::Resource | Self::Unnamed | Self::Builtin | Self::Malformed => "",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Data => "data source",
            Self::Ephemeral => "ephemeral resource",
            Self::Module => "module call",
            Self::Local => "local value",
            Self::Provider => "provider configuration",
            Self::Unnamed | Self::Builtin | Self::Malformed => "block",
            _ => self.keyword(),
        }
    }

    /// Whether `-target` can name it.
    pub fn is_targetable(self) -> bool {
        self.is_resource() || self == Self::Module
    }

    /// Whether it is a managed, data or ephemeral resource.
    pub fn is_resource(self) -> bool {
        matches!(self, Self::Resource | Self::Data | Self::Ephemeral)
    }

    /// Whether a provider gives it a type.
    pub fn is_typed(self) -> bool {
        self.is_resource() || self == Self::Action
    }

    pub fn from_keyword(keyword: &str) -> Option<Self> {
        use Kind::*;
        [
            Resource, Data, Ephemeral, Action, Module, Variable, Local, Output, Provider, Check,
            Run,
        ]
        .into_iter()
        .find(|kind| kind.keyword() == keyword)
    }
}

impl Address {
    pub fn new(kind: Kind, ty: impl Into<SmolStr>, name: impl Into<SmolStr>) -> Self {
        Self {
            kind,
            ty: ty.into(),
            name: name.into(),
        }
    }

    pub fn named(kind: Kind, name: impl Into<SmolStr>) -> Self {
        Self::new(kind, SmolStr::default(), name)
    }

    /// What a path in an expression refers to, and how many of its steps say so.
    pub fn of_path(root: &str, steps: &[Step], in_test: bool) -> (Self, usize) {
        let word = |index: usize| steps.get(index).and_then(Step::name).cloned();
        let named = |kind| Some((Self::named(kind, word(0)?), 1));
        let typed = |kind| Some((Self::new(kind, word(0)?, word(1)?), 2));
        let found = match root {
            "var" => named(Kind::Variable),
            "local" => named(Kind::Local),
            "module" => named(Kind::Module),
            "output" if in_test => named(Kind::Output),
            "check" if in_test => named(Kind::Check),
            "run" if in_test => named(Kind::Run),
            "resource" => typed(Kind::Resource),
            "data" => typed(Kind::Data),
            "ephemeral" => typed(Kind::Ephemeral),
            "action" => typed(Kind::Action),
            "self" => Some((Self::new(Kind::Builtin, root, ""), 0)),
            "each" | "count" | "path" | "terraform" | "tofu" => {
                word(0).map(|name| (Self::new(Kind::Builtin, root, name), 1))
            }
            _ => word(0).map(|name| (Self::new(Kind::Resource, root, name), 1)),
        };
        found.unwrap_or_else(|| (Self::new(Kind::Malformed, root, ""), 0))
    }

    /// The provider configuration that `aws` or `aws.west` names, and the span of its last part.
    pub(crate) fn of_provider(root: &iac_syntax::Name, steps: &[Step]) -> (Self, Span) {
        let alias = steps
            .first()
            .and_then(|step| Some((step.name()?.clone(), step.span)));
        let (alias, span) = alias.unwrap_or((SmolStr::default(), root.span));
        (Self::new(Kind::Provider, root.text.clone(), alias), span)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut separator = "";
        for part in [self.kind.prefix(), &self.ty, &self.name]
            .into_iter()
            .filter(|part| !part.is_empty())
        {
            out.write_str(std::mem::replace(&mut separator, "."))?;
            out.write_str(part)?;
        }
        Ok(())
    }
}
