//! The names that no block declares.

/// The first word of a built-in name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    Each,
    Count,
    Path,
    /// `terraform`, and `tofu`.
    Engine,
    /// `self`, the resource instance that a provisioner or condition belongs to.
    Own,
    /// `caller`, the resource instance that triggered an action.
    Caller,
}

/// A built-in value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    EachKey,
    EachValue,
    CountIndex,
    PathModule,
    PathRoot,
    PathCwd,
    Workspace,
    Applying,
    Own,
    Caller,
}

impl Namespace {
    /// The namespace that starts with this word.
    pub fn from_word(word: &str) -> Option<Self> {
        match word {
            "each" => Some(Self::Each),
            "count" => Some(Self::Count),
            "path" => Some(Self::Path),
            "terraform" | "tofu" => Some(Self::Engine),
            "self" => Some(Self::Own),
            "caller" => Some(Self::Caller),
            _ => None,
        }
    }

    /// Its usual word.
    pub fn word(self) -> &'static str {
        match self {
            Self::Each => "each",
            Self::Count => "count",
            Self::Path => "path",
            Self::Engine => "terraform",
            Self::Own => "self",
            Self::Caller => "caller",
        }
    }

    /// The names that may follow it. `self` and `caller` are whole without one.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::Each => &["key", "value"],
            Self::Count => &["index"],
            Self::Path => &["module", "root", "cwd"],
            Self::Engine => &["workspace", "applying"],
            Self::Own | Self::Caller => &[],
        }
    }

    /// The value with this name in it.
    pub fn builtin(self, name: &str) -> Option<Builtin> {
        match (self, name) {
            (Self::Each, "key") => Some(Builtin::EachKey),
            (Self::Each, "value") => Some(Builtin::EachValue),
            (Self::Count, "index") => Some(Builtin::CountIndex),
            (Self::Path, "module") => Some(Builtin::PathModule),
            (Self::Path, "root") => Some(Builtin::PathRoot),
            (Self::Path, "cwd") => Some(Builtin::PathCwd),
            (Self::Engine, "workspace" | "env") => Some(Builtin::Workspace),
            (Self::Engine, "applying") => Some(Builtin::Applying),
            (Self::Own, _) => Some(Builtin::Own),
            (Self::Caller, _) => Some(Builtin::Caller),
            _ => None,
        }
    }
}
