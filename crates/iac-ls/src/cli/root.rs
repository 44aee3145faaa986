//! The root module and the variables that the flags of `target` and `graph` choose.

use super::arguments::RootOptions;
use super::paths::{require_folder, require_valid_settings};
use super::terminal::{WorkingFolder, complain};
use anyhow::{Result, anyhow, bail};
use clap::ArgMatches;
use iac_model::{Engine, Kind, Target};
use iac_wording::Flag;
use iac_workspace::{Assignment, Options, PlannedUnit, Root, Workspace};
use std::sync::Arc;

/// A root module with the values that a plan would give it.
pub(super) struct ChosenRoot {
    pub(super) workspace: Workspace,
    pub(super) root: Arc<Root>,
    pub(super) planned: PlannedUnit,
    /// `--var` and `--var-file`, in order.
    pub(super) assignments: Vec<Assignment>,
}

/// What the user named must be usable. Anything else only leaves instances unknown.
pub(super) fn require_usable_inputs(planned: &PlannedUnit) -> Result<()> {
    if let Some(problem) = planned.unusable_assignment() {
        bail!("{problem}");
    }
    for problem in &planned.problems {
        complain(format!("variables are unknown, because {problem}"));
    }
    Ok(())
}

impl ChosenRoot {
    /// Without an `engine`, the settings or the files choose it.
    pub(super) fn load(
        options: &RootOptions,
        engine: Option<Engine>,
        matches: &ArgMatches,
        here: &WorkingFolder,
    ) -> Result<Self> {
        let mut workspace = Workspace::default();
        workspace.set_options(Options {
            engine,
            workspace: options.workspace.clone(),
            ..Options::default()
        });

        let folder = here.absolute(&options.folder);
        let name = options.folder.display();
        require_folder(&workspace, &folder, &options.folder)?;
        require_valid_settings(&workspace, &folder)?;

        let root = workspace.root(&folder);
        let module = root.tree.root();
        if let Some(reason) = workspace
            .unit_config(&folder)
            .and_then(|unit| workspace.missing_source(&unit))
        {
            bail!("{name}: {reason}");
        }

        if module.files.is_empty() && module.unreadable.is_empty() {
            bail!("no configuration found in {name}");
        }

        let assignments = options.assignments(matches)?;
        let planned = workspace.unit(&root, &assignments);

        require_usable_inputs(&planned)?;

        Ok(Self {
            workspace,
            root,
            planned,
            assignments,
        })
    }

    /// Reads an address as this root's engine does.
    pub(super) fn parse(&self, address: &str) -> Result<Target> {
        Target::parse(address, self.root.tree.root().engine)
            .map_err(|reason| anyhow!("`{address}` is not a valid address: {reason}"))
    }

    /// The flags that give the real tool the same variables. It reads the environment itself, and
    /// a sensitive value is left out.
    pub(super) fn variable_flags(&self) -> Vec<Flag> {
        let mut flags = Vec::new();

        for assignment in &self.assignments {
            match assignment {
                Assignment::File(path) => {
                    flags.push(Flag {
                        name: "-var-file",
                        value: path.display().to_string(),
                    });
                }
                Assignment::Value(name, value) if self.is_public(name) => {
                    flags.push(Flag {
                        name: "-var",
                        value: format!("{name}={value}"),
                    });
                }
                Assignment::Value(name, _) => {
                    complain(format!(
                        "the command leaves out `{name}`, which is sensitive"
                    ));
                }
            }
        }
        flags
    }

    fn is_public(&self, name: &str) -> bool {
        let module = self.root.tree.root();
        let Some(variable) = module.named(Kind::Variable, name) else {
            return false;
        };
        !variable.is_sensitive() && !variable.is_damaged() && !module.may_hide(name)
    }
}
