//! Finding the files under some paths.

mod tracked;

use crate::disk::real_path;
use crate::environment::Environment;
use crate::folder::{Unreadable, may_dangle};
use crate::manifest::MANIFEST_FILE;
use crate::settings::Settings;
use iac_model::FileKind;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use tracked::TrackedFiles;

const TOOL_FOLDERS: [&str; 4] = [
    ".git",
    ".terraform",
    ".terragrunt-cache",
    iac_terragrunt::STACK_FOLDER,
];

/// What a walk found.
#[derive(Default)]
pub struct Discovery {
    /// The names of the files to work on, by folder.
    pub files: BTreeMap<PathBuf, BTreeSet<OsString>>,
    /// Every folder that was entered.
    pub folders: Vec<PathBuf>,
    /// The roots in which `init` installed modules. Give them to [`crate::Workspace::index_all`] before
    /// checking in parallel, so that no result depends on the order of the checks.
    pub initialised_roots: Vec<PathBuf>,
    /// The folders that could not be listed.
    pub unreadable: Vec<Unreadable>,
    /// Links that lead back into a folder that holds them. Passing them over loses nothing.
    pub loops: Vec<PathBuf>,
    /// How many files `exclude` settings left out.
    pub excluded: usize,
}

/// Walks absolute paths, honouring `.gitignore` for what git does not track.
pub(crate) fn walk(environment: &Environment, paths: &[PathBuf]) -> Discovery {
    let (folders, files): (Vec<&Path>, Vec<&Path>) = paths
        .iter()
        .map(PathBuf::as_path)
        .partition(|path| path.is_dir());

    let mut walk = Walk {
        found: Discovery::default(),
        files: FxHashMap::default(),
        links: Vec::new(),
        skipped: Skipped::in_environment(environment),
    };
    for file in files {
        walk.add_file(file);
    }
    if !folders.is_empty() {
        walk.add_folders(&folders);
    }

    let mut found = walk.without_repeats(paths);
    for folder in found.files.keys() {
        let manifest = environment.modules_folder(folder).join(MANIFEST_FILE);
        if manifest.exists() {
            found.initialised_roots.push(folder.clone());
        }
    }

    found
}

struct Walk {
    found: Discovery,
    /// [`Discovery::files`] so far. Looking a folder up among sorted paths is far slower.
    files: FxHashMap<OsString, BTreeSet<OsString>>,
    /// The links to folders that were followed.
    links: Vec<PathBuf>,
    skipped: Skipped,
}

impl Walk {
    fn add_folders(&mut self, folders: &[&Path]) {
        // Git lists its files while we walk.
        let mut tracked = std::thread::scope(|scope| {
            let listing = scope.spawn(|| TrackedFiles::around(folders));
            for folder in folders {
                self.add_unignored(folder);
            }
            listing.join().unwrap_or_default()
        });

        let mut starts: Vec<PathBuf> = folders.iter().map(|&folder| folder.to_owned()).collect();
        starts.extend_from_slice(&self.links);
        for folder in &self.found.folders {
            if tracked::is_top(folder) && !folders.contains(&folder.as_path()) {
                starts.push(folder.clone());
            }
        }

        for start in starts {
            for below in tracked.below(&start) {
                self.add_tracked(&start, &below);
            }
        }
    }

    fn add_unignored(&mut self, folder: &Path) {
        let skipped = self.skipped.clone();
        let walker = ignore::WalkBuilder::new(folder)
            .hidden(false)
            .ignore(false)
            .git_global(false)
            .require_git(false)
            .follow_links(true)
            .filter_entry(move |entry| !skipped.includes(entry.path()))
            .threads(rayon::current_num_threads())
            .build_parallel();

        let (sender, received) = std::sync::mpsc::channel();
        walker.run(|| {
            let sender = sender.clone();
            Box::new(move |entry| {
                let _ = sender.send(entry);
                ignore::WalkState::Continue
            })
        });

        // No result may rest on which thread came first.
        let mut entries: Vec<_> = received.try_iter().collect();
        entries.sort_by_cached_key(|entry| match entry {
            Ok(entry) => entry.path().as_os_str().to_owned(),
            Err(error) => error.to_string().into(),
        });

        for entry in entries {
            match entry {
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => {
                    if entry.path_is_symlink() && entry.depth() > 0 {
                        self.links.push(entry.path().to_owned());
                    }
                    self.found.folders.push(entry.into_path());
                }
                Ok(entry) => self.add_file(entry.path()),
                Err(error) => self.add_failure(&error, folder),
            }
        }
    }

    /// Adds a file that git tracks, in case `.gitignore` kept the walk from it.
    fn add_tracked(&mut self, start: &Path, below: &Path) {
        let path = start.join(below);
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return;
        };

        let names = self.files.get(folder.as_os_str());
        if names.is_some_and(|names| names.contains(name))
            || below.ancestors().any(|part| self.skipped.includes(part))
            || path.is_dir()
            || path.symlink_metadata().is_err()
        {
            return;
        }

        if names.is_none() {
            for above in folder.ancestors() {
                if self.found.folders.iter().any(|entered| entered == above) {
                    break;
                }
                self.found.folders.push(above.to_owned());
            }
        }
        self.add_file(&path);
    }

    fn add_file(&mut self, path: &Path) {
        if FileKind::of(path).is_none() || (may_dangle(path) && !path.exists()) {
            return;
        }

        if let (Some(folder), Some(name)) = (path.parent(), path.file_name()) {
            let names = self.files.entry(folder.into()).or_default();
            names.insert(name.to_owned());
        }
    }

    fn add_failure(&mut self, error: &ignore::Error, path: &Path) {
        match error {
            ignore::Error::WithDepth { err, .. } => self.add_failure(err, path),
            ignore::Error::WithPath { path, err } => self.add_failure(err, path),
            ignore::Error::Loop { child, .. } => self.found.loops.push(child.clone()),
            ignore::Error::Io(_) if path.is_dir() => {
                if let Err(cause) = std::fs::read_dir(path) {
                    let unreadable = Unreadable::new(path.to_owned(), &cause);
                    self.found.unreadable.push(unreadable);
                }
            }
            // A broken link is reported when its folder is read, if its name is one of ours.
            ignore::Error::Io(_) => self.add_file(path),
            // A pattern that does not parse ignores nothing, as in git.
            _ => {}
        }
    }

    /// A link to a folder that is walked anyway would have its files checked twice.
    fn without_repeats(mut self, paths: &[PathBuf]) -> Discovery {
        for (folder, names) in self.files {
            let sorted = self.found.files.entry(folder.into()).or_default();
            sorted.extend(names);
        }
        if self.links.is_empty() {
            return self.found;
        }

        let walked: Vec<PathBuf> = paths.iter().flat_map(real_path).collect();
        self.links.retain(|link| {
            real_path(link).is_ok_and(|target| walked.iter().any(|path| target.starts_with(path)))
        });

        let is_repeat = |folder: &Path| self.links.iter().any(|link| folder.starts_with(link));
        self.found.files.retain(|folder, _| !is_repeat(folder));
        self.found
    }
}

impl Discovery {
    /// The folders with a unit or a stack. Index them before any module is checked, since a module
    /// that a unit runs is no root.
    pub fn terragrunt_folders(&self) -> Vec<PathBuf> {
        let is_of_terragrunt = |name: &OsString| {
            matches!(
                FileKind::of(Path::new(name)),
                Some(FileKind::Terragrunt | FileKind::TerragruntStack)
            )
        };
        let folders = self
            .files
            .iter()
            .filter(|(_, names)| names.iter().any(is_of_terragrunt));
        folders.map(|(folder, _)| folder.clone()).collect()
    }

    pub(crate) fn apply_excludes(&mut self, settings_of: impl Fn(&Path) -> Settings) {
        for (folder, names) in &mut self.files {
            let settings = settings_of(folder);
            let before = names.len();

            names.retain(|name| !settings.excludes(&folder.join(name)));
            self.excluded += before - names.len();
        }
        self.files.retain(|_, names| !names.is_empty());

        self.unreadable.retain(|folder| {
            let settings = settings_of(folder.path.parent().unwrap_or(&folder.path));
            !settings.excludes(&folder.path.join("*"))
        });
    }
}

/// The folders that tools keep for themselves.
#[derive(Clone)]
struct Skipped {
    /// How the path of installed modules ends, if `TF_DATA_DIR` changes that.
    installed: Option<PathBuf>,
    /// CI may keep it inside the repository.
    module_cache: Option<PathBuf>,
}

impl Skipped {
    fn in_environment(environment: &Environment) -> Self {
        let data_folder = environment.get("TF_DATA_DIR").map(Path::new);
        let named = data_folder.filter(|folder| folder.file_name().is_some());

        Self {
            installed: named.map(|folder| folder.join("modules")),
            module_cache: environment.module_cache().map(|cache| cache.0.clone()),
        }
    }

    fn includes(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default();

        TOOL_FOLDERS.iter().any(|folder| name == *folder)
            || self.module_cache.as_deref() == Some(path)
            || self
                .installed
                .as_ref()
                .is_some_and(|end| path.ends_with(end))
    }
}

#[cfg(test)]
mod tests {
    use crate::discover;
    use crate::testing::{Project, workspace};
    use iac_sema::relative_path;

    fn found_in(project: &Project, start: &str) -> Vec<String> {
        let mut paths = Vec::new();
        for (folder, names) in discover(&workspace(), &[project.path(start)]).files {
            for name in names {
                paths.push(relative_path(&project.path(""), &folder.join(name)));
            }
        }
        paths
    }

    #[test]
    fn a_tracked_file_is_found_whatever_gitignore_says() {
        let project = Project::committed(&[
            (".gitignore", "env/\n*.tfvars\n"),
            ("iac-ls.toml", "exclude = [\"excluded.tf\"]"),
            ("in/.terraform/modules/m/main.tf", ""),
            ("in/env/eu/main.tf", ""),
            ("in/env/excluded.tf", ""),
            ("in/env/removed.tf", ""),
            ("in/tracked.tfvars", ""),
            ("out/env/main.tf", ""),
        ]);
        project.write(&[("in/env/untracked.tf", ""), ("in/untracked.tfvars", "")]);
        std::fs::remove_file(project.path("in/env/removed.tf")).unwrap();

        assert_eq!(
            found_in(&project, "in"),
            ["in/tracked.tfvars", "in/env/eu/main.tf"]
        );
        let entered = discover(&workspace(), &[project.path("in")]).folders;
        assert_eq!(
            entered,
            ["in", "in/env/eu", "in/env"].map(|it| project.path(it))
        );
    }

    #[test]
    fn repositories_inside_the_walk_are_asked_too() {
        let library = Project::committed(&[("main.tf", "")]);
        let project = Project::committed(&[(".gitignore", "env/\n")]);
        let source = library.path("");
        project.git(&[
            "submodule",
            "add",
            "--force",
            source.to_str().unwrap(),
            "env/m",
        ]);

        project.write(&[("other/.gitignore", "*.tf"), ("other/main.tf", "")]);
        project.git(&["-C", "other", "init"]);
        project.git(&["-C", "other", "add", "--force", "main.tf"]);

        assert_eq!(found_in(&project, ""), ["env/m/main.tf", "other/main.tf"]);
    }

    #[test]
    fn without_a_repository_gitignore_has_the_last_word() {
        let project = Project::with(&[
            (".gitignore", "env/\n"),
            (".hidden.tf", ""),
            (".local.auto.tfvars", ""),
            ("env/main.tf", ""),
        ]);

        assert_eq!(found_in(&project, ""), [".local.auto.tfvars"]);
    }

    #[test]
    fn initialised_roots_are_listed() {
        let project = Project::with(&[
            ("a/main.tf", ""),
            ("b/main.tf", ""),
            ("b/.terraform/modules/modules.json", "{}"),
        ]);

        let found = discover(&workspace(), &[project.path("")]);

        assert_eq!(found.initialised_roots, [project.path("b")]);
    }

    #[cfg(unix)]
    #[test]
    fn links_add_no_file_twice_and_none_that_terraform_passes_over() {
        let project = Project::with(&[("real/main.tf", "")]);
        project.link("again", "real");
        project.link("terraform.tfvars", "nowhere");
        project.link("broken.tf", "nowhere");
        project.commit();

        assert_eq!(found_in(&project, ""), ["broken.tf", "real/main.tf"]);
    }
}
