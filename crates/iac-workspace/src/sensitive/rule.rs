//! Which names hold sensitive values.

use iac_model::{Declaration, Kind, Module, Slot};
use std::sync::Arc;

pub(super) use crate::secret_names::is_credential;

/// Which of the arguments in a body are sensitive.
#[derive(Clone, Copy)]
pub(super) enum Rule<'a> {
    All,
    /// Those that a provider calls so.
    Schema(iac_schema::Block<'a>),
    /// Those that set a sensitive variable of one of these modules.
    Variables(&'a [Arc<Module>]),
    /// The password and the keys of a `connection`.
    Connection,
    /// Those that are named like credentials.
    Credentials,
}

impl Rule<'_> {
    pub(super) fn is_sensitive(self, name: &str) -> bool {
        match self {
            Self::All => true,
            Self::Schema(block) => match block.field(name) {
                Some(field) => field.is_sensitive(),
                None => is_credential(name),
            },
            Self::Variables(modules) => modules.iter().any(|module| may_be_sensitive(module, name)),
            Self::Connection => name.ends_with("key") || is_credential(name),
            Self::Credentials => is_credential(name),
        }
    }

    /// The rule for the members of the argument or block with this name.
    pub(super) fn within(self, name: &str) -> Self {
        if self.is_sensitive(name) {
            return Self::All;
        }

        if let Self::Schema(block) = self
            && let Some(inner) = block.field(name).and_then(|field| field.block())
        {
            return Self::Schema(inner);
        }
        Self::Credentials
    }

    /// Like [`Rule::is_sensitive`], for a word of damaged text that may be no argument's name.
    pub(super) fn is_sensitive_word(self, word: &str) -> bool {
        match self {
            Self::Variables(modules) => modules.iter().any(|module| {
                let variable = module.named(Kind::Variable, word);
                variable.is_some_and(Declaration::is_sensitive)
            }),
            _ => self.is_sensitive(word),
        }
    }
}

/// Whether a value given to `module` under this name may be sensitive.
pub(super) fn may_be_sensitive(module: &Module, name: &str) -> bool {
    let is_declared_twice = module.rejected().any(|definition| {
        let address = &definition.node.address;
        address.kind == Kind::Variable && address.name == name
    });
    if is_declared_twice || module.may_hide(name) {
        return true;
    }

    match module.named(Kind::Variable, name) {
        Some(variable) => variable.is_sensitive() || variable.is_damaged(),
        // It may be a misspelling of any variable.
        None => may_have_sensitive_variables(module),
    }
}

pub(super) fn may_have_sensitive_variables(module: &Module) -> bool {
    module.is_damaged()
        || module
            .of_kind(Kind::Variable)
            .any(Declaration::is_sensitive)
}

pub(super) fn mentions_sensitivity(text: &str) -> bool {
    text.contains(Slot::Sensitive.keyword()) || text.contains(Slot::Ephemeral.keyword())
}
