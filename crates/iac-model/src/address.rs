//! What names a declaration within its module.

use crate::builtin::{Builtin, Namespace};
use crate::kind::Kind;
use iac_syntax::{Expr, Step};
use smol_str::SmolStr;
use std::fmt;

/// What names a declaration within its module.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address {
    pub kind: Kind,
    /// Empty unless the kind has types.
    pub ty: SmolStr,
    pub name: SmolStr,
}

/// Where an expression is, as far as that changes what its first words mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Configuration,
    /// In an `action` block, which has `caller`.
    Action,
    /// In a test file, which can name outputs, checks and runs.
    Test,
    /// In a query file, which can name lists.
    Query,
    /// Among the components of a Stack, which can name components and providers.
    Components,
    /// Among its deployments, which can name tokens, stores and groups.
    Deployments,
}

impl Dialect {
    /// The first words that only this dialect has. Each comes with the kind of thing that it
    /// names, and the number of names after it.
    pub fn own_words(self) -> &'static [(&'static str, Kind, usize)] {
        match self {
            Self::Query => &[("list", Kind::Auxiliary, 2)],
            Self::Components => &[
                ("component", Kind::Module, 1),
                ("stack", Kind::Module, 1),
                ("provider", Kind::Provider, 2),
            ],
            Self::Deployments => &[
                ("deployment", Kind::Module, 1),
                ("deployment_auto_approve", Kind::Auxiliary, 1),
                ("deployment_group", Kind::Auxiliary, 1),
                ("identity_token", Kind::Auxiliary, 1),
                ("store", Kind::Auxiliary, 2),
                ("upstream_input", Kind::Auxiliary, 1),
            ],
            Self::Configuration | Self::Action | Self::Test => &[],
        }
    }
}

/// What the start of a path refers to.
pub struct PathStart {
    pub address: Address,
    /// How many of the steps after the first word belong to the address.
    pub steps_used: usize,
}

impl Address {
    /// The address of something that has a type.
    pub fn new(kind: Kind, ty: impl Into<SmolStr>, name: impl Into<SmolStr>) -> Self {
        Self {
            kind,
            ty: ty.into(),
            name: name.into(),
        }
    }

    /// The address of something that has no type.
    pub fn named(kind: Kind, name: impl Into<SmolStr>) -> Self {
        Self::new(kind, SmolStr::default(), name)
    }

    /// What a path in an expression refers to, if its first word is no iterator.
    pub fn of_path(root: &str, steps: &[Step], dialect: Dialect) -> PathStart {
        Self::of_whole_path(root, steps, dialect).unwrap_or_else(|| PathStart {
            address: Self::new(Kind::Malformed, root, ""),
            steps_used: 0,
        })
    }

    fn of_whole_path(root: &str, steps: &[Step], dialect: Dialect) -> Option<PathStart> {
        let word = |index: usize| steps.get(index).and_then(Step::name).cloned();
        if let Some(&(_, _, count)) = dialect.own_words().iter().find(|(own, ..)| *own == root) {
            let names: Vec<SmolStr> = (0..count).map(word).collect::<Option<_>>()?;
            return Some(PathStart {
                address: Self::of_own_word(root, &names, dialect)?,
                steps_used: count,
            });
        }

        let kind = Self::kind_after(root, dialect);

        let (address, steps_used) = match kind {
            Some(Kind::Builtin) if matches!(root, "self" | "caller") => {
                (Self::new(Kind::Builtin, root, ""), 0)
            }
            Some(Kind::Builtin) => (Self::new(Kind::Builtin, root, word(0)?), 1),
            Some(kind) if kind.is_typed() => (Self::new(kind, word(0)?, word(1)?), 2),
            Some(kind) => (Self::named(kind, word(0)?), 1),
            None => (Self::new(Kind::Resource, root, word(0)?), 1),
        };
        Some(PathStart {
            address,
            steps_used,
        })
    }

    /// What one of the [words of a dialect](Dialect::own_words) and these names stand for. The word
    /// is a part of the type, unless the kind has it as its prefix.
    pub(crate) fn of_own_word(word: &str, names: &[SmolStr], dialect: Dialect) -> Option<Self> {
        let &(_, kind, count) = dialect.own_words().iter().find(|(own, ..)| *own == word)?;

        match names.get(..count)? {
            [name] => Some(Self::new(kind, word, name.clone())),
            [ty, name] if kind == Kind::Provider => Some(Self::new(kind, ty.clone(), name.clone())),
            [ty, name] => Some(Self::new(kind, format!("{word}.{ty}"), name.clone())),
            _ => None,
        }
    }

    /// What Terraform's manual calls it.
    pub fn noun(&self) -> &str {
        if self.kind == Kind::Module && !self.ty.is_empty() {
            &self.ty
        } else {
            self.kind.noun()
        }
    }

    /// The kind of thing that follows this first word. Any other word is a resource's type.
    pub fn kind_after(root: &str, dialect: Dialect) -> Option<Kind> {
        match (root, dialect) {
            ("var", _) => Some(Kind::Variable),
            ("local", _) => Some(Kind::Local),
            ("module", _) => Some(Kind::Module),
            ("resource", _) => Some(Kind::Resource),
            ("data", _) => Some(Kind::Data),
            ("ephemeral", _) => Some(Kind::Ephemeral),
            ("action", _) => Some(Kind::Action),
            ("output", Dialect::Test) => Some(Kind::Output),
            ("check", Dialect::Test) => Some(Kind::Check),
            ("run", Dialect::Test) => Some(Kind::Run),
            ("caller", _) if dialect != Dialect::Action => None,
            _ => Namespace::from_word(root).map(|_| Kind::Builtin),
        }
    }

    /// The provider configuration that `aws` or `aws.west` names, in quotes or not.
    pub fn of_provider(expr: &Expr) -> Option<Self> {
        let expr = expr.or_unquoted();
        let (root, steps) = expr.as_path()?;
        let alias = steps
            .first()
            .and_then(Step::name)
            .cloned()
            .unwrap_or_default();
        Some(Self::new(Kind::Provider, root.text.clone(), alias))
    }

    /// Whether it starts with `tofu`, OpenTofu's other name for `terraform`.
    pub fn is_in_tofu_namespace(&self) -> bool {
        self.kind == Kind::Builtin && self.ty == "tofu"
    }

    /// For a built-in name, its first word.
    pub fn namespace(&self) -> Option<Namespace> {
        if self.kind != Kind::Builtin {
            return None;
        }
        Namespace::from_word(&self.ty)
    }

    /// The built-in value that this names, if there is one.
    pub fn builtin(&self) -> Option<Builtin> {
        self.namespace()?.builtin(&self.name)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut separator = "";
        // A component or a deployment has its own word as its type.
        let prefix = if self.kind == Kind::Module && !self.ty.is_empty() {
            ""
        } else {
            self.kind.prefix()
        };

        for part in [prefix, &self.ty, &self.name] {
            if !part.is_empty() {
                out.write_str(separator)?;
                out.write_str(part)?;
                separator = ".";
            }
        }
        Ok(())
    }
}
