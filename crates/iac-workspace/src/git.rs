//! Running git, in a way that changes nothing and never uses the network.

pub(crate) mod blob;
pub(crate) mod changes;
pub(crate) mod commit;
mod objects;

use crate::disk::real_path;
use crate::environment::Environment;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// These tie git to one repository, and it sets some of them for its hooks. They are those of
/// `git rev-parse --local-env-vars`, less the two that only carry settings.
const REPOSITORY_VARIABLES: [&str; 13] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NO_REPLACE_OBJECTS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

/// Why git gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("git could not be started: {0}")]
    NotStarted(io::Error),
    /// With what git said.
    #[error("git: {0}")]
    Failed(String),
    #[error("`{0}` names no commit of this repository")]
    NoSuchCommit(String),
    #[error("cannot read {}: {reason}", path.display())]
    Unreadable { path: PathBuf, reason: io::Error },
    #[error("git's answer is not in the form that was asked for")]
    Malformed,
}

/// A work tree.
pub(crate) struct Repository {
    /// With no link in it.
    pub(crate) top: PathBuf,
    /// Set only if it cannot be found from the work tree.
    git_folder: Option<PathBuf>,
}

/// What git records at a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mode {
    Absent,
    File,
    Executable,
    Link,
    Submodule,
}

/// One path of the index.
pub(crate) struct IndexEntry {
    /// Relative to the top.
    pub(crate) name: PathBuf,
    pub(crate) mode: Mode,
    pub(crate) object: String,
    pub(crate) is_assumed_unchanged: bool,
    pub(crate) skips_work_tree: bool,
}

impl Repository {
    /// The repository whose work tree starts at `top`.
    pub(crate) fn at(top: PathBuf) -> Self {
        Self {
            top,
            git_folder: None,
        }
    }

    /// The innermost repository around `folder`, or else the one that the environment names.
    pub(crate) fn around(folder: &Path, environment: &Environment) -> Result<Self, GitError> {
        match locate(git().current_dir(folder), "--show-toplevel") {
            Ok(top) => Ok(Self::at(top)),
            Err(error) => Self::named_by(environment)
                .filter(|repository| folder.starts_with(&repository.top))
                .ok_or(error),
        }
    }

    fn named_by(environment: &Environment) -> Option<Self> {
        let git_folder = environment.non_empty("GIT_DIR")?;

        // Both variables are relative to the folder of this process.
        let ask = |question| {
            let mut command = git();
            command.env("GIT_DIR", git_folder);
            if let Some(work_tree) = environment.non_empty("GIT_WORK_TREE") {
                command.env("GIT_WORK_TREE", work_tree);
            }
            locate(&mut command, question).ok()
        };

        Some(Self {
            top: ask("--show-toplevel")?,
            git_folder: Some(ask("--absolute-git-dir")?),
        })
    }

    /// A command that runs at the top of the work tree.
    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = git();
        command.current_dir(&self.top).args(arguments);
        if let Some(git_folder) = &self.git_folder {
            command.env("GIT_DIR", git_folder);
            command.env("GIT_WORK_TREE", &self.top);
        }
        command
    }

    /// The full name of the commit that a branch, tag or other revision stands for.
    pub(crate) fn commit(&self, reference: &str) -> Result<String, GitError> {
        let revision = format!("{reference}^{{commit}}");
        let mut command = self.command(&["rev-parse", "--verify", "--end-of-options", &revision]);

        let name = match run(&mut command) {
            Ok(name) => String::from_utf8_lossy(&name).trim().to_owned(),
            Err(GitError::Failed(_)) => String::new(),
            Err(error) => return Err(error),
        };

        // Git also verifies `^HEAD`, which stands for what is not in that commit.
        if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(GitError::NoSuchCommit(reference.to_owned()));
        }
        Ok(name)
    }

    /// The files in which git records what `reference` stands for. They need not exist.
    pub(crate) fn records_of(&self, reference: &str) -> Result<Vec<PathBuf>, GitError> {
        let question = [
            "rev-parse",
            "--verify",
            "--symbolic-full-name",
            "--end-of-options",
            reference,
        ];
        // It may stand for nothing until the first commit.
        let full_name = run(&mut self.command(&question)).unwrap_or_default();
        let full_name = String::from_utf8_lossy(&full_name);

        // An expression such as `HEAD~1` has no full name, but moves with the log of `HEAD`.
        let mut command = self.command(&["rev-parse"]);
        for name in [
            "HEAD",
            "logs/HEAD",
            "packed-refs",
            "reftable/tables.list",
            full_name.trim(),
        ] {
            if !name.is_empty() {
                command.args(["--git-path", name]);
            }
        }

        let answer = run(&mut command)?;
        let lines = answer
            .split(|&byte| byte == b'\n')
            .filter(|line| !line.is_empty());
        Ok(lines
            .map(|line| self.top.join(path_from_bytes(line)))
            .collect())
    }

    /// Every path that is tracked.
    pub(crate) fn index(&self) -> Result<Vec<IndexEntry>, GitError> {
        let listing = run(&mut self.command(&["ls-files", "--stage", "-v", "-z"]))?;
        records(&listing)
            .map(|record| IndexEntry::parse(record).ok_or(GitError::Malformed))
            .collect()
    }
}

impl Mode {
    fn parse(octal: &str) -> Option<Self> {
        match octal {
            "000000" => Some(Self::Absent),
            "100644" => Some(Self::File),
            "100755" => Some(Self::Executable),
            "120000" => Some(Self::Link),
            "160000" => Some(Self::Submodule),
            _ => None,
        }
    }
}

impl IndexEntry {
    /// Reads `TAG MODE OBJECT STAGE<tab>NAME`.
    fn parse(record: &[u8]) -> Option<Self> {
        let tab = record.iter().position(|&byte| byte == b'\t')?;
        let mut fields = str::from_utf8(&record[..tab]).ok()?.split(' ');
        let tag = fields.next()?;

        Some(Self {
            name: path_from_bytes(&record[tab + 1..]),
            mode: Mode::parse(fields.next()?)?,
            object: fields.next()?.to_owned(),
            is_assumed_unchanged: tag.bytes().all(|byte| byte.is_ascii_lowercase()),
            skips_work_tree: tag.eq_ignore_ascii_case("S"),
        })
    }
}

/// Git, tied to no repository.
pub fn git() -> Command {
    let mut command = Command::new("git");
    for name in REPOSITORY_VARIABLES {
        command.env_remove(name);
    }

    command
        .env("GIT_NO_LAZY_FETCH", "1")
        .env("GIT_LFS_SKIP_SMUDGE", "1")
        .env("GIT_OPTIONAL_LOCKS", "0")
        // Unlike `protocol.allow`, this wins over the settings of single protocols.
        .env("GIT_ALLOW_PROTOCOL", "")
        .args(["-c", "protocol.allow=never"])
        // A monitor is a program that the repository's own settings could name.
        .args(["-c", "core.fsmonitor=false"])
        .stdin(Stdio::null());
    command
}

/// What a command writes, if it succeeds.
fn run(command: &mut Command) -> Result<Vec<u8>, GitError> {
    let output = command.output().map_err(GitError::NotStarted)?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        return Err(GitError::Failed(message.trim().to_owned()));
    }
    Ok(output.stdout)
}

/// Asks `rev-parse` for one folder.
fn locate(command: &mut Command, question: &str) -> Result<PathBuf, GitError> {
    let answer = run(command.args(["rev-parse", question]))?;
    let path = path_from_bytes(answer.strip_suffix(b"\n").unwrap_or(&answer));

    real_path(&path).map_err(|reason| GitError::Unreadable { path, reason })
}

/// The parts of an answer that was asked for with `-z`.
fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output
        .split(|&byte| byte == 0)
        .filter(|record| !record.is_empty())
}

#[cfg(unix)]
fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    use std::os::unix::ffi::OsStringExt;

    OsString::from_vec(bytes.to_vec()).into()
}

/// Git spells names in UTF-8 here, and with forward slashes.
#[cfg(not(unix))]
fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    let text = String::from_utf8_lossy(bytes);
    OsString::from(text.replace('/', std::path::MAIN_SEPARATOR_STR)).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    #[test]
    fn a_reference_is_never_an_option_or_a_range() {
        let project = Project::committed(&[("main.tf", "")]);
        let repository = Repository::at(project.path(""));

        assert!(repository.commit("HEAD").is_ok());
        for reference in ["--all", "^HEAD", "HEAD..HEAD", "nothing", ""] {
            let commit = repository.commit(reference);
            assert!(matches!(commit, Err(GitError::NoSuchCommit(_))));
        }
    }

    #[test]
    fn the_environment_names_the_repository_only_if_the_folder_has_none() {
        let project = Project::committed(&[("infra/main.tf", "")]);
        let other = Project::committed(&[("main.tf", "")]);
        let elsewhere = Project::with(&[("infra/main.tf", "")]);
        let environment = Environment::from_iter([
            ("GIT_DIR", other.path(".git")),
            ("GIT_WORK_TREE", elsewhere.path("")),
        ]);

        let own = Repository::around(&project.path("infra"), &environment).unwrap();
        assert_eq!((own.top, own.git_folder), (project.path(""), None));

        let named = Repository::around(&elsewhere.path("infra"), &environment).unwrap();
        assert_eq!(named.top, elsewhere.path(""));
        assert_eq!(named.index().unwrap()[0].name, Path::new("main.tf"));
    }
}
