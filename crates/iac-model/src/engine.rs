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
    /// The name of its command.
    pub fn program(self) -> &'static str {
        match self {
            Self::Terraform => "terraform",
            Self::Tofu => "tofu",
        }
    }
}
