//! A temporary folder of files, and the binary run in it.

use crate::client::{Client, position_of, uri};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_iac-ls");

pub(crate) struct Project(tempfile::TempDir);

pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

pub(crate) fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .unwrap()
        .join("fixtures")
        .join(name)
}

pub(crate) fn finish(command: &mut Command) -> Run {
    let output = command.env("CHECKPOINT_DISABLE", "1").output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        code: output.status.code().expect("it was killed"),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

pub(crate) fn strings(list: &Value, member: &str) -> Vec<String> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|each| each[member].as_str().unwrap().to_owned())
        .collect()
}

/// Applies a list of LSP edits to ASCII or UTF-16 positions.
pub(crate) fn edited(text: &str, edits: &Value) -> String {
    let offset = |position: &Value| {
        (0..=text.len())
            .filter(|&at| text.is_char_boundary(at))
            .find(|&at| position_of(text, at) == *position)
            .unwrap()
    };
    let edit = |each: &Value| {
        let span = iac_syntax::Span::new(
            offset(&each["range"]["start"]),
            offset(&each["range"]["end"]),
        );
        iac_syntax::Edit::replace(span, each["newText"].as_str().unwrap())
    };
    iac_syntax::apply_edits(
        text,
        &edits
            .as_array()
            .unwrap()
            .iter()
            .map(edit)
            .collect::<Vec<_>>(),
    )
}

impl Run {
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}{}", self.out, self.err))
    }
}

impl Project {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        // Every test doubles as one for awkward paths.
        let project = Self(
            tempfile::Builder::new()
                .prefix("a [é] b")
                .tempdir()
                .unwrap(),
        );
        files
            .iter()
            .for_each(|(name, text)| project.write(name, text));
        project
    }

    pub(crate) fn demo() -> Self {
        let project = Self::new(&[]);
        ["main.tf", "pools.tf", "network/main.tf"]
            .iter()
            .for_each(|name| {
                project.write(name, std::fs::read(fixture("demo").join(name)).unwrap())
            });
        project
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name).components().collect()
    }

    pub(crate) fn uri(&self, name: &str) -> String {
        uri(&self.path(name))
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env("SHELL", "bash")
            .env("XDG_CACHE_HOME", self.path(".cache"))
            .stdin(Stdio::null());
        command
    }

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
        let all = self
            .run(&[&["--check", "--format", "json"], arguments].concat())
            .json()["diagnostics"]
            .take();
        let pairs = strings(&all, "severity")
            .into_iter()
            .zip(strings(&all, "code"));
        pairs
            .filter(|(severity, _)| severity != "hint")
            .map(|(severity, code)| format!("{severity} {code}"))
            .collect()
    }

    pub(crate) fn target(&self, arguments: &[&str]) -> Value {
        self.run(&[&["target", "--format", "json"], arguments].concat())
            .json()
    }

    pub(crate) fn server(&self, capabilities: Value) -> Client {
        Client::start(
            self.command(BINARY),
            Some(&self.path("")),
            capabilities,
            Value::Null,
        )
    }

    /// Parameters for the place where `text` first occurs in a file.
    pub(crate) fn at(&self, name: &str, text: &str) -> Value {
        let content = self.read(name);
        json!({ "textDocument": { "uri": self.uri(name) }, "position": position_of(&content, content.find(text).unwrap()) })
    }
}
