//! Folders and repositories for this crate's tests.

use crate::disk::real_path;
use crate::environment::Environment;
use crate::workspace::Workspace;
use std::fs;
use std::path::PathBuf;
use tempfile::TempDir;

/// A workspace that the environment of the test run does not reach.
pub(crate) fn workspace() -> Workspace {
    Workspace::new(Environment::default())
}

/// A temporary folder.
pub(crate) struct Project {
    top: PathBuf,
    _remover: TempDir,
}

impl Project {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let project = Self {
            top: real_path(folder.path()).unwrap(),
            _remover: folder,
        };

        project.write(files);
        project
    }

    pub(crate) fn committed(files: &[(&str, &str)]) -> Self {
        let project = Self::with(files);
        project.commit();
        project
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.top.join(name).components().collect()
    }

    pub(crate) fn write(&self, files: &[(&str, &str)]) {
        for (name, text) in files {
            let path = self.path(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
    }

    #[cfg(unix)]
    pub(crate) fn link(&self, name: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
    }

    /// Commits every file, ignored or not.
    pub(crate) fn commit(&self) {
        self.git(&["init"]);
        self.git(&["config", "core.autocrlf", "false"]);
        self.git(&["add", "--all", "--force"]);
        self.git(&["commit", "--message", "state"]);
    }

    pub(crate) fn git(&self, arguments: &[&str]) -> String {
        let output = crate::git::git()
            .current_dir(&self.top)
            .env("GIT_ALLOW_PROTOCOL", "file")
            .env("GIT_CONFIG_GLOBAL", self.path("no settings"))
            .args(["-c", "user.name=test", "-c", "user.email=test@example.com"])
            .args(arguments)
            .output()
            .unwrap();

        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "git {arguments:?}: {complaint}");
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }
}
