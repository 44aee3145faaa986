//! One question, as the real tool and iac-ls each take it.

use super::answer::{Plan, Prediction};
use crate::process::{command, output};
use anyhow::Result;
use std::fmt;
use std::path::Path;

/// What a plan does with its addresses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mode {
    Target,
    Exclude,
    Destroy,
}

impl Mode {
    /// The modes that `engine` has. `Destroy` is last, since the others need an empty state.
    pub(super) fn all_of(engine: &str) -> &'static [Self] {
        if engine == "tofu" {
            &[Self::Target, Self::Exclude, Self::Destroy]
        } else {
            &[Self::Target, Self::Destroy]
        }
    }
}

/// A plan of some addresses in an initialised folder.
pub(super) struct Query<'a> {
    pub(super) engine: &'a str,
    pub(super) folder: &'a Path,
    pub(super) mode: Mode,
    pub(super) addresses: Vec<String>,
}

impl Query<'_> {
    /// The real tool's answer, unless it refuses to plan.
    pub(super) fn plan(&self) -> Option<Plan> {
        let mut plan = command(self.engine, self.folder);
        plan.args(["plan", "-json", "-lock=false"]);
        if self.mode == Mode::Destroy {
            plan.arg("-destroy");
        }

        let flag = match self.mode {
            Mode::Target | Mode::Destroy => "-target",
            Mode::Exclude => "-exclude",
        };
        for address in &self.addresses {
            plan.arg(format!("{flag}={address}"));
        }

        let log = output(&mut plan).ok()?;
        Some(Plan::from_log(&log))
    }

    /// The answer of the iac-ls at `binary`.
    pub(super) fn predict(&self, binary: &Path) -> Result<Prediction> {
        let mode_flags: &[&str] = match self.mode {
            Mode::Target => &[],
            Mode::Exclude => &["--exclude"],
            Mode::Destroy => &["--destroy"],
        };

        let mut target = command(binary, self.folder);
        target
            .args(["target", "--format", "json", "--engine", self.engine])
            .args(mode_flags)
            .args(&self.addresses);

        Prediction::from_json(&output(&mut target)?)
    }
}

impl fmt::Display for Query<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let folder = self.folder.display();
        let addresses = self.addresses.join(" ");
        write!(out, "in {folder}: {:?} {addresses}", self.mode)
    }
}
