//! The places that a root's variables get their values from, in the order that Terraform has.

use super::Workspace;
use crate::assignment::{Assignment, assignments_in};
use crate::disk::read_source;
use crate::inputs::{Gathering, InputOrigin, InputProblemKind};
use iac_model::{AutomaticVariables, FileKind, Kind, Module, Section, Source, SourceFile};
use iac_sema::{WorkspaceOrigin, normalize_path};
use iac_terragrunt::UnitConfig;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Terraform puts each before the arguments that it has so far, so the general one wins.
const ARGUMENT_VARIABLES: [&str; 2] = ["TF_CLI_ARGS_plan", "TF_CLI_ARGS"];

impl Workspace {
    /// The variable files that settings name, which a command must pass on.
    pub fn configured_var_files(&self, root: &Path) -> Vec<PathBuf> {
        if let Some(choice) = self.options.by_root.get(root)
            && let Some(names) = &choice.var_files
        {
            let paths = names.iter().map(|name| normalize_path(&root.join(name)));
            return paths.collect();
        }

        let mut paths = self.settings(root).var_files.unwrap_or_default();
        for name in &self.options.var_files {
            let path = root.join(name);
            self.tracker().file(&normalize_path(&path));
            if self.source().resolve(&path).is_ok() {
                paths.push(path);
            }
        }

        paths.iter().map(|path| normalize_path(path)).collect()
    }

    /// The inputs of a plan, and the sources of values that could not be used.
    pub(crate) fn inputs<'a>(&self, root: &'a Module, assignments: &[Assignment]) -> Gathering<'a> {
        let mut gathering = Gathering::new(root);

        let unit = self.typed_unit_of(root);

        // Terragrunt passes its inputs in the environment, but leaves alone what is there already.
        if let Some(unit) = &unit {
            Self::add_unit_inputs(&mut gathering, unit, true);
        }

        self.add_environment_values(&mut gathering);
        if let Some(unit) = &unit {
            Self::add_extra_environment(&mut gathering, unit);
        }

        self.add_automatic_files(&mut gathering, unit.as_deref());

        // From here on, all are arguments of the command.
        self.add_environment_arguments(&mut gathering);
        if let Some(unit) = &unit {
            self.add_extra_arguments(&mut gathering, unit);
        }

        for path in self.configured_var_files(root.run_folder()) {
            gathering.add_file(&path, self.var_file(&path));
        }
        gathering.origin = InputOrigin::Assignment;
        self.add_assignments(&mut gathering, assignments);

        let assumed = &mut gathering.inputs.assumed;
        (assumed.workspace, assumed.workspace_origin) = self.selected_workspace(root);
        gathering
    }

    /// The Terragrunt unit that a module was put together for.
    pub(super) fn typed_unit_of(&self, root: &Module) -> Option<Arc<UnitConfig>> {
        self.typed_unit_config(root.unit_folder.as_ref()?)
    }

    pub(super) fn add_automatic_files(&self, gathering: &mut Gathering, unit: Option<&UnitConfig>) {
        if let Some(unit) = unit {
            return self.add_unit_files(gathering, unit);
        }

        for path in self.automatic_var_files(&gathering.root.folder) {
            gathering.add_file(&path, self.var_file(&path));
        }
    }

    fn add_environment_values(&self, gathering: &mut Gathering) {
        for variable in gathering.root.of_kind(Kind::Variable) {
            let name = variable.name();
            let Some(value) = self.environment.get(&format!("TF_VAR_{name}")) else {
                continue;
            };

            match value.to_str() {
                Some(text) => gathering.add_text(name, text),
                None => {
                    let name = name.to_owned();
                    gathering.lose(variable, InputProblemKind::NotText { name });
                }
            }
        }
    }

    fn add_environment_arguments(&self, gathering: &mut Gathering) {
        for name in ARGUMENT_VARIABLES {
            let Some(arguments) = self.environment.get(name) else {
                continue;
            };

            match assignments_in(arguments) {
                Some(assignments) => self.add_assignments(gathering, &assignments),
                None => gathering.lose_all(InputProblemKind::UnclearArguments(name)),
            }
        }
    }

    fn add_assignments(&self, gathering: &mut Gathering, assignments: &[Assignment]) {
        for assignment in assignments {
            match assignment {
                Assignment::Value(name, text) => gathering.add_text(name, text),
                Assignment::File(relative) => {
                    let path = self.named_file(gathering.root.run_folder(), relative);
                    gathering.add_file(&path, self.var_file(&path));
                }
            }
        }
    }

    /// The file keeps its own name even if it is a link, since the name decides its syntax.
    fn named_file(&self, root: &Path, relative: &Path) -> PathBuf {
        match (relative.parent(), relative.file_name()) {
            (Some(folder), Some(name)) => self.follow(root, folder).join(name),
            _ => self.follow(root, relative),
        }
    }

    pub(super) fn automatic_var_files(&self, root: &Path) -> Vec<PathBuf> {
        let folder = self.folder(root);
        let readable = folder.files.iter().map(|file| file.path());
        let unreadable = folder.unreadable.iter().map(|file| file.path.as_path());

        let mut ranked: Vec<_> = readable
            .chain(unreadable)
            .filter(|path| *path != root)
            .filter_map(|path| Some((AutomaticVariables::of(path)?, path)))
            .collect();
        ranked.sort();

        let paths = ranked.into_iter().map(|(_, path)| path.to_owned());
        paths.collect()
    }

    /// A file of any name, read as variables.
    pub(crate) fn var_file(&self, path: &Path) -> io::Result<Arc<SourceFile>> {
        if let Some(file) = self.file(path)
            && file.kind == FileKind::Variables
        {
            return Ok(file);
        }

        let file = SourceFile::parse(self.other_source(path)?, FileKind::Variables, None);
        Ok(Arc::new(file))
    }

    /// The text of a file that its folder's cache does not hold.
    pub(super) fn other_source(&self, path: &Path) -> io::Result<Source> {
        self.tracker().file(path);

        match self.files.buffer_behind(path) {
            Some(text) => Ok(Source::new(path.to_owned(), text.clone())),
            None => self.source().read_source(path),
        }
    }

    fn selected_workspace(&self, root: &Module) -> (Option<String>, WorkspaceOrigin) {
        let for_root = self.options.by_root.get(root.run_folder());
        let chosen = for_root.and_then(|choice| choice.workspace.as_ref());
        if let Some(name) = chosen.or(self.options.workspace.as_ref()) {
            return (Some(name.as_str().to_owned()), WorkspaceOrigin::Chosen);
        }

        if let Some(name) = self.environment.non_empty("TF_WORKSPACE") {
            let name = name.to_str().map(str::to_owned);
            return (name, WorkspaceOrigin::Environment);
        }

        // The selection is no part of any commit, so it always comes from the disk.
        let selection = self
            .environment
            .data_folder(root.run_folder())
            .join("environment");
        self.tracker().file(&selection);
        if let Ok(recorded) = read_source(&selection)
            && !recorded.text.trim().is_empty()
        {
            let name = recorded.text.trim().to_owned();
            return (Some(name), WorkspaceOrigin::Selected);
        }

        // A remote workspace has a name of its own, which only `init` records.
        if let Some(backend) = root.backend()
            && backend.section == Section::Cloud
        {
            return (None, WorkspaceOrigin::Default);
        }
        (Some("default".to_owned()), WorkspaceOrigin::Default)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::environment::Environment;
    use crate::inputs::InputProblem;
    use crate::testing::Project;

    /// The value of `n` if it is known, and the problems.
    fn gather(
        files: &[(&str, &str)],
        environment: &[(&str, &str)],
        assignments: &[Assignment],
    ) -> (Option<String>, Vec<InputProblem>) {
        let project = Project::with(&[("main.tf", "variable \"n\" {}")]);
        project.write(files);
        let workspace = Workspace::new(Environment::from_iter(environment.iter().copied()));

        let module = workspace.module(&project.path(""));
        let Gathering {
            inputs, problems, ..
        } = workspace.inputs(&module, assignments);
        (inputs.variables["n"].as_str().map(str::to_owned), problems)
    }

    #[test]
    fn each_file_wins_over_those_before_it() {
        let files = [
            ("terraform.tfvars", "n = \"0\""),
            ("terraform.tfvars.json", "{\"n\": \"1\"}"),
            (".local.auto.tfvars", "n = \"2\""),
            ("a.auto.tfvars.json", "{\"n\": \"3\"}"),
            ("b.auto.tfvars", "n = \"4\""),
        ];

        for last in 0..files.len() {
            let found = gather(&files[..=last], &[("TF_VAR_n", "lowest")], &[]);
            assert_eq!(found, (Some(last.to_string()), Vec::new()));
        }
    }

    #[test]
    fn arguments_in_the_environment_come_between_files_and_flags() {
        let files = [("a.auto.tfvars", "n = \"auto\""), ("v", "n = \"all\"")];
        let plan = ("TF_CLI_ARGS_plan", "-var=n=plan");
        let all = ("TF_CLI_ARGS", "-var-file v");
        let flag = Assignment::Value("n".into(), "flag".into());

        assert_eq!(gather(&files, &[plan], &[]).0.unwrap(), "plan");
        assert_eq!(gather(&files, &[plan, all], &[]).0.unwrap(), "all");
        assert_eq!(gather(&files, &[plan, all], &[flag]).0.unwrap(), "flag");
    }

    #[test]
    fn unclear_arguments_make_variables_unknown_and_are_not_shown() {
        let files = [("terraform.tfvars", "n = \"file\"")];

        let (value, problems) = gather(&files, &[("TF_CLI_ARGS", "-var 'n=secret")], &[]);

        assert_eq!(value, None);
        assert!(problems[0].to_string().contains("TF_CLI_ARGS"));
        assert!(!format!("{problems:?}").contains("secret"));
    }

    #[test]
    fn a_problem_says_whether_the_user_named_its_source() {
        let named = Assignment::File("missing.tfvars".into());

        let (_, problems) = gather(&[("terraform.tfvars", "n = ")], &[], &[named]);

        let origins: Vec<_> = problems.iter().map(|problem| problem.origin).collect();
        assert_eq!(
            origins,
            [InputOrigin::Surroundings, InputOrigin::Assignment]
        );
        assert_eq!(
            problems[0].to_string(),
            "terraform.tfvars has a syntax error on line 1"
        );
    }
}
