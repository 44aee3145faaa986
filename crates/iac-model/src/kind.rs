//! The kinds of thing that a module declares and refers to.

/// What kind of thing an address names.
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
    /// A block of a Stack or a query that has a name, and whose value only a run can tell. The type is
    /// its keyword, with any first label.
    Auxiliary,
    /// A block that has no name, such as `import` or `terraform`. The type is its keyword.
    Unnamed,
    /// `each`, `count`, `self`, `path` and the like, which no block declares.
    Builtin,
    /// A name that lacks the parts of any reference. The type is that name.
    Malformed,
}

impl Kind {
    const DECLARED: [Self; 11] = [
        Self::Resource,
        Self::Data,
        Self::Ephemeral,
        Self::Action,
        Self::Module,
        Self::Variable,
        Self::Local,
        Self::Output,
        Self::Provider,
        Self::Check,
        Self::Run,
    ];

    /// The kind that a top-level block with this keyword declares.
    pub fn from_keyword(keyword: &str) -> Option<Self> {
        Self::DECLARED
            .into_iter()
            .find(|kind| kind.keyword() == keyword)
    }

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
            Self::Resource | Self::Auxiliary | Self::Unnamed | Self::Builtin | Self::Malformed => {
                ""
            }
        }
    }

    /// What Terraform's manual calls it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Data => "data source",
            Self::Ephemeral => "ephemeral resource",
            Self::Module => "module call",
            Self::Local => "local value",
            Self::Provider => "provider configuration",
            Self::Auxiliary | Self::Unnamed | Self::Builtin | Self::Malformed => "block",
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
}
