//! Terraform or OpenTofu.

use serde::{Deserialize, Serialize};

/// The program whose language a module is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    Terraform,
    Tofu,
}

impl Engine {
    /// Its name in a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Terraform => "Terraform",
            Self::Tofu => "OpenTofu",
        }
    }

    /// The engine that this is not.
    pub fn other(self) -> Self {
        match self {
            Self::Terraform => Self::Tofu,
            Self::Tofu => Self::Terraform,
        }
    }

    /// Its first release with today's syntax.
    pub fn oldest_release(self) -> crate::Version {
        match self {
            Self::Terraform => crate::Version([0, 12, 0]),
            Self::Tofu => crate::Version([1, 6, 0]),
        }
    }

    /// The name of its command.
    pub fn program(self) -> &'static str {
        match self {
            Self::Terraform => "terraform",
            Self::Tofu => "tofu",
        }
    }
}
