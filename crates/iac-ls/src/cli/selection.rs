//! The root, the variables and the targets that the flags choose.

use super::arguments::{RootOptions, TargetOptions};
use super::{Terminal, complain, require_valid_settings};
use anyhow::{Context, Result, anyhow, bail};
use iac_graph::{
    Changes, Inputs, Target, Values, changed_targets, matching_targets, normalize_path,
};
use iac_model::{Engine, Kind};
use iac_workspace::{Assignment, EarlierVersion, Options, Root, Workspace};
use std::sync::Arc;

pub(super) struct Setup {
    pub(super) workspace: Workspace,
    pub(super) root: Arc<Root>,
    pub(super) inputs: Inputs,
    assignments: Vec<Assignment>,
}

#[derive(Default)]
pub(super) struct Selection {
    pub(super) targets: Vec<Target>,
    pub(super) changes: Option<Changes>,
    /// A pattern or a file chose nothing.
    pub(super) has_miss: bool,
}

impl Setup {
    pub(super) fn new(
        options: &RootOptions,
        needs_tofu: bool,
        matches: &clap::ArgMatches,
        terminal: &Terminal,
    ) -> Result<Self> {
        let folder = terminal.absolute(&options.folder);
        if needs_tofu && options.engine == Some(Engine::Terraform) {
            bail!("only OpenTofu has `-exclude`; use `--engine tofu`");
        }
        let mut workspace = Workspace::default();
        workspace.set_options(Options {
            engine: options.engine.or(needs_tofu.then_some(Engine::Tofu)),
            ..Options::default()
        });
        std::fs::read_dir(&folder)
            .with_context(|| format!("cannot read {}", options.folder.display()))?;
        require_valid_settings(&workspace, &folder)?;
        let root = workspace.root(&folder);
        if root.tree.root().files.is_empty() && root.tree.root().unreadable.is_empty() {
            bail!("no configuration found in {}", options.folder.display());
        }
        let assignments = assignments(options, matches)?;
        let (inputs, complaints) = workspace.inputs(root.tree.root(), &assignments);
        // What the user named must be usable. Anything else only leaves instances unknown.
        let unasked = if assignments.is_empty() {
            complaints.len()
        } else {
            workspace.inputs(root.tree.root(), &[]).1.len()
        };
        if let Some(reason) = complaints
            .get(unasked)
            .filter(|_| !root.tree.root().is_damaged())
        {
            bail!("{reason}");
        }
        complaints
            .iter()
            .for_each(|reason| complain(format!("variables are unknown, because {reason}")));
        Ok(Self {
            workspace,
            root,
            inputs,
            assignments,
        })
    }

    /// The flags that give the real tool the same variables. A sensitive one is left out.
    pub(super) fn variable_flags(&self) -> Vec<(&'static str, String)> {
        let flag = |assignment: &Assignment| match assignment {
            Assignment::File(path) => Some(("-var-file", path.display().to_string())),
            Assignment::Value(name, value) => {
                let variable = self.root.tree.root().named(Kind::Variable, name);
                let is_public =
                    variable.is_some_and(|each| !each.is_sensitive() && !each.is_damaged());
                if !is_public {
                    complain(format!(
                        "the command leaves out `{name}`, which is sensitive"
                    ));
                }
                is_public.then(|| ("-var", format!("{name}={value}")))
            }
        };
        self.assignments.iter().filter_map(flag).collect()
    }

    pub(super) fn parse(&self, address: &str) -> Result<Target> {
        Target::parse(address, self.root.tree.root().engine)
            .map_err(|reason| anyhow!("`{address}` is not a valid address: {reason}"))
    }

    pub(super) fn select(
        &self,
        options: &TargetOptions,
        values: &Values,
        terminal: &Terminal,
    ) -> Result<Selection> {
        let mut selection = Selection {
            targets: options
                .addresses
                .iter()
                .map(|address| self.parse(address))
                .collect::<Result<_>>()?,
            ..Selection::default()
        };
        let mut add = |found: Vec<Target>, miss: String| {
            if found.is_empty() {
                complain(miss);
                selection.has_miss = true;
            }
            selection.targets.extend(found);
        };
        for pattern in &options.matches {
            let glob = globset::Glob::new(pattern)
                .with_context(|| format!("`{pattern}` is not a valid pattern"))?
                .compile_matcher();
            add(
                matching_targets(self.root.graph(), values, &|address, _| {
                    glob.is_match(address)
                }),
                format!(
                    "no block's address matches `{pattern}`; patterns see addresses without keys"
                ),
            );
        }
        for file in &options.file {
            let candidates = [
                normalize_path(&self.root.folder().join(file)),
                terminal.absolute(file),
            ];
            let path = candidates
                .iter()
                .find(|path| path.exists())
                .with_context(|| format!("there is no file {}", file.display()))?;
            let found = matching_targets(self.root.graph(), values, &|_, block| {
                block.definitions().any(|each| each.file.path() == path)
            });
            add(
                found,
                format!(
                    "{} holds no resource or module call of this root",
                    file.display()
                ),
            );
        }
        if let Some(reference) = &options.changed_since {
            let earlier = EarlierVersion::at(reference, &self.workspace, self.root.folder())
                .map_err(|reason| anyhow!(reason))?;
            let old = earlier.workspace.root(self.root.folder());
            let (old_inputs, _) = earlier.workspace.inputs(old.tree.root(), &self.assignments);
            let changes = changed_targets(
                (old.graph(), &Values::new(&old.tree, &old_inputs, &earlier)),
                (self.root.graph(), values),
                &earlier.other_files,
            );
            selection.targets.extend(changes.targets.iter().cloned());
            selection.changes = Some(changes);
        }
        let mut seen = rustc_hash::FxHashSet::default();
        selection
            .targets
            .retain(|target| seen.insert(target.clone()));
        Ok(selection)
    }
}

/// `--var` and `--var-file` in the order given, since the last one wins.
fn assignments(options: &RootOptions, matches: &clap::ArgMatches) -> Result<Vec<Assignment>> {
    let places = |name| matches.indices_of(name).into_iter().flatten();
    let mut all: Vec<(usize, Assignment)> = places("var_file")
        .zip(&options.var_file)
        .map(|(place, path)| (place, Assignment::File(path.into())))
        .collect();
    for (place, pair) in places("var").zip(&options.var) {
        let (name, value) = pair.split_once('=').context("`--var` takes NAME=VALUE")?;
        all.push((place, Assignment::Value(name.to_owned(), value.to_owned())));
    }
    all.sort_by_key(|(place, _)| *place);
    Ok(all.into_iter().map(|(_, assignment)| assignment).collect())
}
