//! Putting a unit together: its modules, inputs, providers and files.
//!
//! `init` installs modules and providers under a root, for every module that the root reaches. So a
//! module that is looked at alone borrows them from an initialised root that reaches it: a host.

use super::Workspace;
use crate::assignment::Assignment;
use crate::inputs::InputProblem;
use crate::root::Root;
use iac_model::{Declaration, Module};
use iac_sema::{Files, Inputs, Loader, ModuleTree, NoFiles, ProviderSetup, Unavailable, Unit};
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A root with the values that a plan would give it.
pub struct PlannedUnit {
    pub unit: Unit,
    /// The sources of values that could not be used. What they might have set is unknown.
    pub problems: Vec<InputProblem>,
}

impl PlannedUnit {
    /// What is wrong with something that the user named, unless the fault may be the module's.
    pub fn unusable_assignment(&self) -> Option<&InputProblem> {
        if self.unit.root().is_damaged() {
            return None;
        }
        self.problems
            .iter()
            .find(|problem| problem.origin == crate::inputs::InputOrigin::Assignment)
    }
}

impl Workspace {
    /// A root as `plan` sees it, with `assignments` on the command line.
    pub fn unit(&self, root: &Root, assignments: &[Assignment]) -> PlannedUnit {
        let gathered = self.inputs(root.tree.root(), assignments);
        let providers = self.provider_setup(root.folder(), std::iter::empty());

        let unit = Unit::new(
            root.tree.clone(),
            gathered.inputs,
            providers,
            self.files_of(root.tree.root()),
        );

        PlannedUnit {
            unit: self.joined(unit),
            problems: gathered.problems,
        }
    }

    /// Any module as `validate` sees it: its inputs are unknown, and so is every file it reads.
    pub fn module_unit(&self, folder: &Path) -> Unit {
        self.joined(self.unit_without_states(folder, Arc::new(NoFiles)))
    }

    /// Like [`Workspace::module_unit`], but functions may read files.
    pub fn module_unit_with_files(&self, folder: &Path) -> Unit {
        let files = self.files_of(&self.run_module(folder));
        self.joined(self.unit_without_states(folder, files))
    }

    /// The module that a call loads, in its own module's folder or in a root that reaches that.
    pub fn called_module(&self, call: Declaration) -> Option<Arc<Module>> {
        let hosts = Hosts::of(self, &call.module.folder);
        hosts.load(call.module, call, call.name()).ok()
    }

    pub(super) fn unit_without_states(&self, folder: &Path, files: Arc<dyn Files>) -> Unit {
        let hosts = Hosts::of(self, folder);
        let tree = ModuleTree::build(self.module(folder), &hosts);
        let providers = self.provider_setup(folder, hosts.iter().map(|(root, _)| root));

        Unit::new(Arc::new(tree), Inputs::default(), providers, files)
    }

    /// The lock file and the fetched schemas of `folder`, or else of the first host that has them.
    pub(super) fn provider_setup<'a>(
        &self,
        folder: &'a Path,
        hosts: impl Iterator<Item = &'a Path>,
    ) -> ProviderSetup {
        let has_fetched_any = !self.cache.fetched.lock().is_empty();
        let mut lock_file = None;
        let mut fetched = None;

        for holder in std::iter::once(folder).chain(hosts) {
            lock_file = lock_file.or_else(|| self.folder(holder).lock_file.clone());
            fetched = fetched.or_else(|| self.fetched_schemas(holder));

            // Finding the next host is what takes time.
            if lock_file.is_some() && (fetched.is_some() || !has_fetched_any) {
                break;
            }
        }

        if lock_file.is_none() && self.cache.ties.lock().has_record(folder) {
            lock_file = self
                .folder(&self.run_module(folder).folder)
                .lock_file
                .clone();
        }

        let named = self.options.schemas.clone();
        ProviderSetup {
            exact: named.into_iter().chain(fetched).collect(),
            outer_limits: self.outer_limits(folder),
            lock_file,
        }
    }

    /// The initialised roots that may reach `folder`: those above it, the nearest first, and then
    /// the indexed ones that were seen to call it.
    fn possible_hosts(&self, folder: &Path) -> Vec<PathBuf> {
        let above = folder.ancestors().skip(1).map(Path::to_owned);
        let mut elsewhere = self.indexed_callers(folder);
        elsewhere.retain(|caller| !folder.starts_with(caller));

        let mut hosts = Vec::new();
        for root in above.chain(elsewhere) {
            let has_manifest = self.manifest(&root).is_some();

            // Not every folder up to the top of the disk is worth watching for an `init`.
            if has_manifest || self.is_indexed(&root) {
                self.consult_manifest(&root);
            }
            if has_manifest || self.fetched_schemas(&root).is_some() {
                hosts.push(root);
            }
        }
        hosts
    }

    /// The indexed folders from which noted calls lead to `folder`, at any depth.
    fn indexed_callers(&self, folder: &Path) -> BTreeSet<PathBuf> {
        let mut callers = BTreeSet::new();
        if self.cache.indexed.lock().is_empty() {
            return callers;
        }

        let mut pending = vec![folder.to_owned()];
        while let Some(called) = pending.pop() {
            for caller in self.cache.noted_callers(&called) {
                if callers.insert(caller.clone()) {
                    pending.push(caller);
                }
            }
        }

        callers.retain(|caller| self.is_indexed(caller));
        callers
    }

    fn is_indexed(&self, folder: &Path) -> bool {
        self.cache.indexed.lock().contains(folder.as_os_str())
    }
}

/// The hosts of one module. Each is looked for only when it is needed.
struct Hosts<'a> {
    workspace: &'a Workspace,
    folder: &'a Path,
    candidates: OnceCell<Vec<Candidate>>,
}

struct Candidate {
    root: PathBuf,
    /// The key of each path of calls from the root to the module.
    keys: OnceCell<Vec<String>>,
}

impl<'a> Hosts<'a> {
    fn of(workspace: &'a Workspace, folder: &'a Path) -> Self {
        Self {
            workspace,
            folder,
            candidates: OnceCell::new(),
        }
    }

    /// Each host's folder, with a key that the module has there.
    fn iter(&self) -> impl Iterator<Item = (&Path, &str)> {
        let candidates = std::iter::once_with(|| self.candidates()).flatten();

        candidates.flat_map(|Candidate { root, keys }| {
            let keys = keys.get_or_init(|| keys_of(&self.workspace.tree(root), self.folder));
            keys.iter().map(move |key| (root.as_path(), key.as_str()))
        })
    }

    fn candidates(&self) -> &[Candidate] {
        self.candidates.get_or_init(|| {
            let roots = self.workspace.possible_hosts(self.folder).into_iter();
            let unexamined = |root| Candidate {
                root,
                keys: OnceCell::new(),
            };
            roots.map(unexamined).collect()
        })
    }
}

impl Loader for Hosts<'_> {
    fn load(
        &self,
        root: &Module,
        call: Declaration,
        key: &str,
    ) -> Result<Arc<Module>, Unavailable> {
        let mut reason = match self.workspace.load_installed(root, call, key) {
            Ok(module) => return Ok(module),
            Err(Unavailable::Missing) => return Err(Unavailable::Missing),
            Err(reason) => reason,
        };

        for (host, own_key) in self.iter() {
            let key = format!("{own_key}.{key}");
            match self.workspace.installed_folder(host, call, &key) {
                Ok(path) => return Ok(self.workspace.folder(&path).module(root.engine)),
                // Any other reason says more.
                Err(other) if reason == Unavailable::NotInstalled => reason = other,
                Err(_) => {}
            }
        }
        self.workspace.load_fetched(root, call, reason)
    }
}

/// The keys under which a manifest would have the module in `folder`.
fn keys_of(tree: &ModuleTree, folder: &Path) -> Vec<String> {
    let mut keys = Vec::new();
    for (scope, module) in tree.modules() {
        if module.folder.as_os_str() == folder.as_os_str() {
            let calls = tree.calls_to(scope);
            let names: Vec<&str> = calls.iter().map(|call| call.block.name()).collect();
            keys.push(names.join("."));
        }
    }
    keys
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Project, workspace};
    use iac_model::Kind;

    const REMOTE: &str = "module \"m\" {\n  source = \"acme/net/aws\"\n  version = \"~> 4\"\n}";

    fn call(name: &str, source: &str) -> String {
        format!("module \"{name}\" {{ source = \"{source}\" }}")
    }

    fn install(project: &Project, root: &str, key: &str, version: &str) {
        let record = serde_json::json!({
            "Key": key,
            "Source": "registry.terraform.io/acme/net/aws",
            "Version": version,
            "Dir": ".terraform/modules/m",
        });
        let manifest = serde_json::json!({ "Modules": [record] }).to_string();

        project.write(&[
            (&format!("{root}/.terraform.lock.hcl"), ""),
            (&format!("{root}/.terraform/modules/m/main.tf"), ""),
            (
                &format!("{root}/.terraform/modules/modules.json"),
                &manifest,
            ),
        ]);
    }

    /// The folder of the last module in the tree.
    fn innermost(tree: &ModuleTree) -> Result<PathBuf, Unavailable> {
        let scope = tree.scope(tree.ids().last().unwrap());
        scope.module.clone().map(|module| module.folder.clone())
    }

    #[test]
    fn a_child_finds_what_a_root_above_it_installed() {
        let project = Project::with(&[
            ("r/main.tf", &call("app", "./app")),
            ("r/app/main.tf", &call("inner", "./inner")),
            ("r/app/inner/main.tf", REMOTE),
            ("r/unused/main.tf", REMOTE),
        ]);
        install(&project, "r", "app.inner.m", "5.1.0");
        let installed = project.path("r/.terraform/modules/m");
        let workspace = workspace();

        for child in ["r/app", "r/app/inner"] {
            let (unit, consulted) = workspace.tracking(|it| it.module_unit(&project.path(child)));

            assert_eq!(innermost(unit.tree()), Ok(installed.clone()));
            assert!(unit.providers().lock_file.is_some());
            assert!(
                consulted
                    .folders
                    .contains(&project.path("r/.terraform/modules"))
            );
        }

        let inner = workspace.module(&project.path("r/app/inner"));
        let called = workspace.called_module(inner.named(Kind::Module, "m").unwrap());
        assert_eq!(called.unwrap().folder, installed);

        let as_root = workspace.root(&project.path("r/app/inner"));
        assert_eq!(innermost(&as_root.tree), Err(Unavailable::NotInstalled));

        let unused = workspace.module_unit(&project.path("r/unused"));
        assert_eq!(innermost(unused.tree()), Err(Unavailable::NotInstalled));
        assert!(unused.providers().lock_file.is_none());
    }

    #[test]
    fn a_child_finds_what_an_indexed_root_elsewhere_installed() {
        let project = Project::with(&[
            ("dev/main.tf", &call("a", "../outer")),
            ("prod/main.tf", &call("b", "../outer")),
            ("outer/main.tf", &call("inner", "../inner")),
            ("inner/main.tf", REMOTE),
        ]);
        install(&project, "dev", "a.inner.m", "3.0.0");
        install(&project, "prod", "b.inner.m", "4.0.0");
        let workspace = workspace();
        let found = || innermost(workspace.module_unit(&project.path("inner")).tree());

        // That another check happened to load a root must make no difference.
        workspace.module_unit(&project.path("prod"));
        assert_eq!(found(), Err(Unavailable::NotInstalled));

        workspace.index(&project.path("dev"));
        assert_eq!(found(), Err(Unavailable::Outdated));

        workspace.index(&project.path("prod"));
        assert_eq!(found(), Ok(project.path("prod/.terraform/modules/m")));
    }

    #[test]
    fn a_damaged_manifest_is_not_taken_for_none() {
        let project = Project::with(&[
            ("main.tf", REMOTE),
            (".terraform/modules/modules.json", "{\"Modules\": ["),
        ]);

        let tree = workspace().tree(&project.path(""));

        assert_eq!(innermost(&tree), Err(Unavailable::BadManifest));
    }
}
