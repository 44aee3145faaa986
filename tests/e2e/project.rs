//! A temporary folder of files, and the binary run in it.

use crate::client::{Client, position_of, uri};
use iac_syntax::{Edit, Span, apply_edits};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The path of the built binary.
pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_iac-ls");

/// A temporary folder, which is removed when this is dropped.
pub(crate) struct Project(tempfile::TempDir);

impl Project {
    /// A project with these files, as pairs of name and text.
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        // Every test doubles as one for awkward paths.
        let folder = tempfile::Builder::new()
            .prefix("a [é] b")
            .tempdir()
            .unwrap();

        let project = Self(folder);
        for (name, text) in files {
            project.write(name, text);
        }
        project
    }

    /// A git repository with these files in its one commit.
    pub(crate) fn committed(files: &[(&str, &str)]) -> Self {
        let project = Self::new(files);
        project.commit(".");
        project
    }

    /// Commits all files in a folder, which need not be a repository yet.
    pub(crate) fn commit(&self, folder: &str) {
        let commit = ["commit", "--quiet", "--message", "old"];

        for command in [&["init", "--quiet"][..], &["add", "--all"], &commit] {
            self.git(folder, command);
        }
    }

    /// Runs git in a folder, whoever the developer is.
    pub(crate) fn git(&self, folder: &str, arguments: &[&str]) -> String {
        let mut all = vec!["-C", folder];
        for setting in [
            "user.name=Test",
            "user.email=test@example.com",
            "commit.gpgSign=false",
            "protocol.file.allow=always",
        ] {
            all.extend(["-c", setting]);
        }

        all.extend(arguments);
        self.tool("git", &all)
    }

    /// A copy of `fixtures/terragrunt`, as the top of a repository that has no commit yet.
    pub(crate) fn terragrunt() -> Self {
        let project = Self::copy_of("terragrunt");
        std::fs::create_dir(project.path(".git")).unwrap();
        project
    }

    /// A copy of `fixtures/terragrunt` for the real Terragrunt, which fails in a folder whose name
    /// has brackets.
    pub(crate) fn for_real_terragrunt() -> Self {
        let project = Self(tempfile::Builder::new().prefix("plain").tempdir().unwrap());
        project.copy_into("terragrunt", "");
        project.commit(".");
        project
    }

    /// A copy of `fixtures/demo`.
    pub(crate) fn demo() -> Self {
        Self::copy_of("demo")
    }

    /// A copy of a folder in `fixtures/`.
    pub(crate) fn copy_of(name: &str) -> Self {
        let project = Self::new(&[]);
        project.copy_into(name, "");
        project
    }

    /// Copies a folder in `fixtures/` to a folder of the project.
    pub(crate) fn copy_into(&self, name: &str, destination: &str) {
        let top = fixture(name);

        let mut folders = vec![top.clone()];
        while let Some(folder) = folders.pop() {
            for entry in std::fs::read_dir(folder).unwrap() {
                let path = entry.unwrap().path();
                if path.is_dir() {
                    folders.push(path);
                } else {
                    let name = Path::new(destination).join(path.strip_prefix(&top).unwrap());
                    self.write(name.to_str().unwrap(), std::fs::read(&path).unwrap());
                }
            }
        }
    }

    /// A project from one string, in which a line `#- path` starts a file.
    pub(crate) fn of(files: &str) -> Self {
        let project = Self::new(&[]);
        for file in iac_lint::split_files(files) {
            project.write(file.path, file.text);
        }

        project
    }

    /// Replaces a text that a file must have.
    #[track_caller]
    pub(crate) fn replace(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert_contains(&text, old);
        self.write(name, text.replace(old, new));
    }

    /// The absolute path of a file, with the system's separators.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name).components().collect()
    }

    /// The `file:` URI of a file.
    pub(crate) fn uri(&self, name: &str) -> String {
        uri(&self.path(name))
    }

    /// The name of the file with this URI.
    pub(crate) fn name_of(&self, uri: &str) -> String {
        let path = url::Url::parse(uri).unwrap().to_file_path().unwrap();
        iac_sema::relative_path(self.0.path(), &path)
    }

    /// `name:line` for each of a list of LSP locations, in order.
    pub(crate) fn places(&self, locations: &Value) -> Vec<String> {
        let mut places = Vec::new();
        for location in locations.as_array().into_iter().flatten() {
            let line = location["range"]["start"]["line"].as_u64().unwrap() + 1;
            places.push(format!(
                "{}:{line}",
                self.name_of(location["uri"].as_str().unwrap())
            ));
        }

        places.sort();
        places
    }

    /// Writes a file, and makes the folders above it.
    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    /// The text of a file.
    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// A command that runs in the project, with a cache of its own.
    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = isolated(program);
        command
            .current_dir(self.0.path())
            .env("SHELL", "bash")
            .env("IAC_LS_CACHE_DIR", self.path(".cache/iac-ls"))
            .env("XDG_CACHE_HOME", self.path(".cache"))
            .stdin(Stdio::null());
        command
    }

    /// Runs the binary.
    pub(crate) fn run(&self, arguments: &[&str]) -> Run {
        finish(self.command(BINARY).args(arguments))
    }

    /// The output of another program, which must succeed.
    pub(crate) fn tool(&self, program: &str, arguments: &[&str]) -> String {
        let run = finish(self.command(program).args(arguments));
        assert_eq!(
            run.code, 0,
            "{program} {arguments:?}: {}{}",
            run.out, run.err
        );
        run.out
    }

    /// `severity code` for each finding that is not a hint.
    pub(crate) fn findings(&self, arguments: &[&str]) -> Vec<String> {
        let arguments = [&["--check", "--format", "json"], arguments].concat();
        let report = self.run(&arguments).json();

        let mut findings = Vec::new();
        for diagnostic in report["diagnostics"].as_array().unwrap() {
            let severity = diagnostic["severity"].as_str().unwrap();
            let code = diagnostic["code"].as_str().unwrap();
            if severity != "hint" {
                findings.push(format!("{severity} {code}"));
            }
        }
        findings
    }

    /// The JSON answer of `iac-ls target`.
    pub(crate) fn target(&self, arguments: &[&str]) -> Value {
        let arguments = [&["target", "--format", "json"], arguments].concat();
        self.run(&arguments).json()
    }

    /// Starts a server on the project, for a client with these capabilities.
    pub(crate) fn server(&self, capabilities: Value) -> Client {
        let root = self.path("");
        Client::start(self.command(BINARY), Some(&root), capabilities, Value::Null)
    }

    /// Parameters for the place where `text` first occurs in a file.
    pub(crate) fn at(&self, name: &str, text: &str) -> Value {
        let content = self.read(name);
        let offset = content.find(text).unwrap();

        json!({
            "textDocument": { "uri": self.uri(name) },
            "position": position_of(&content, offset),
        })
    }
}

/// The exit code and output of a program that has ended.
pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Run {
    /// The standard output, which must be JSON.
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}{}", self.out, self.err))
    }
}

/// Runs a command to its end.
pub(crate) fn finish(command: &mut Command) -> Run {
    let output = command.env("CHECKPOINT_DISABLE", "1").output().unwrap();

    Run {
        code: output.status.code().expect("it was killed"),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

/// The path of a file or folder in `fixtures/`.
pub(crate) fn fixture(name: &str) -> PathBuf {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let repository = package.ancestors().nth(2).unwrap();
    // A test that is built on Linux for Windows has no drive in that path.
    std::path::absolute(repository.join("fixtures").join(name)).unwrap()
}

/// One string member of each object in a list.
pub(crate) fn strings(list: &Value, member: &str) -> Vec<String> {
    let objects = list.as_array().unwrap();
    objects
        .iter()
        .map(|object| object[member].as_str().unwrap().to_owned())
        .collect()
}

/// Applies a list of LSP edits, whose positions are in UTF-16.
pub(crate) fn edited(text: &str, edits: &Value) -> String {
    let mut replacements = Vec::new();
    for edit in edits.as_array().unwrap() {
        let start = offset_of(text, &edit["range"]["start"]);
        let end = offset_of(text, &edit["range"]["end"]);
        let new_text = edit["newText"].as_str().unwrap();
        replacements.push(Edit::replace(Span::new(start, end), new_text));
    }

    apply_edits(text, &replacements)
}

fn offset_of(text: &str, position: &Value) -> usize {
    (0..=text.len())
        .filter(|&offset| text.is_char_boundary(offset))
        .find(|&offset| position_of(text, offset) == *position)
        .unwrap()
}

/// Asserts that `text` holds `part`, and shows both if it does not.
#[track_caller]
pub(crate) fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is missing from:\n{text}");
}

/// Asserts that `text` does not hold `part`, and shows both if it does.
#[track_caller]
pub(crate) fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} is in:\n{text}");
}

/// Asserts that `text` begins with `start`, and shows both if it does not.
#[track_caller]
pub(crate) fn assert_starts_with(text: &str, start: &str) {
    assert!(text.starts_with(start), "{start:?} does not start:\n{text}");
}

/// So many numbered lines, as one text.
pub(crate) fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// A command that the developer's own workspace, variables and repository do not reach.
pub(crate) fn isolated(program: &str) -> Command {
    let mut command = Command::new(program);

    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        let is_of_run = text.starts_with("TF_") || text.starts_with("GIT_");
        if is_of_run && text != "TF_CLI_CONFIG_FILE" {
            command.env_remove(name);
        }
    }
    command
}
