//! The server while someone types in one file.

use super::usage::{peak_megabytes, resident_megabytes, ticks_in_a_second};
use crate::client::{Client, position_of, uri};
use crate::generate::{self, Shape};
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

const SAMPLES: usize = 200;
const SOAK_EDITS: usize = 1000;
const MANY_CALLERS: usize = 100;

/// Times a server on the module of `file`, then one on the whole workspace.
///
/// An edit is compared with `cold_seconds`, the time of a check of that module by a new process.
pub(super) fn run(binary: &Path, workspace: &Path, file: &Path, cold_seconds: f64) -> Result<()> {
    let document = Document::read(file)?;
    let module = file.parent().context("the file has a folder")?;

    for (name, root) in [("its module", module), ("the workspace", workspace)] {
        let mut editor = Editor::start(binary, root, name, &document);
        editor.wait_until_idle()?;
        editor.report_latency(cold_seconds);
        editor.report_usage()?;

        if root == workspace {
            editor.report_growth()?;
        }
    }
    Ok(())
}

/// Times the edits of a module with one caller and with many, and how soon the callers follow.
pub(super) fn run_with_callers(binary: &Path) -> Result<()> {
    let mut latencies = Vec::new();

    for callers in [1, MANY_CALLERS] {
        let folder = tempfile::tempdir()?;
        generate::workspace(Shape::Callers, callers, folder.path())?;

        let file = folder.path().join("modules/shared/main.tf");
        let document = Document::read(&file)?;
        let mut editor = Editor::start(
            binary,
            folder.path(),
            &format!("{callers} callers"),
            &document,
        );
        editor.wait_until_idle()?;

        // Each edit comes while the callers are still checked for the one before.
        let edit = median_seconds(|| editor.edit());
        let following = editor.time_callers(callers);
        println!(
            "  edit {:.2} ms; every caller follows within {:.0} ms",
            edit * 1e3,
            following * 1e3
        );
        latencies.push(edit);
    }

    println!("  {:.2} times as late", latencies[1] / latencies[0]);
    Ok(())
}

/// A file, and the resource in it that is worked on: the first of its second half.
struct Document<'a> {
    path: &'a Path,
    text: String,
    /// The offset of the resource's first line.
    header: usize,
    /// The offset of the line after that.
    body: usize,
}

impl<'a> Document<'a> {
    fn read(path: &'a Path) -> Result<Self> {
        let text = std::fs::read_to_string(path)?;

        let middle = text.floor_char_boundary(text.len() / 2);
        let distance = text[middle..]
            .find("\nresource ")
            .context("the file needs a resource in its second half")?;
        let header = middle + distance + 1;
        let body = header + text[header..].find('\n').unwrap_or(0) + 1;

        Ok(Self {
            path,
            text,
            header,
            body,
        })
    }

    /// The parameters of a request about `offset`.
    fn at(&self, offset: usize) -> Value {
        json!({
            "textDocument": { "uri": uri(self.path) },
            "position": position_of(&self.text, offset),
        })
    }

    fn range(&self, start: usize, end: usize) -> Value {
        json!({
            "start": position_of(&self.text, start),
            "end": position_of(&self.text, end),
        })
    }
}

/// A running server with the document open.
struct Editor<'a> {
    client: Client,
    document: &'a Document<'a>,
    version: i32,
}

impl<'a> Editor<'a> {
    /// Starts a server on `root`, and prints how soon it answers.
    fn start(binary: &Path, root: &Path, name: &str, document: &'a Document<'a>) -> Self {
        let start = Instant::now();
        let mut client = Client::start(Command::new(binary), Some(root), json!({}), json!({}));
        client.open(document.path, &document.text);
        client.request("textDocument/hover", document.at(document.header));
        let first_hover = start.elapsed();

        // A search of the workspace is answered only once all of it is indexed.
        let search = json!({ "query": "no such name at all" });
        client.request("workspace/symbol", search);
        let indexed = start.elapsed();

        println!(
            "server on {name}: first hover after {first_hover:.0?}, \
             indexed after {indexed:.0?}"
        );
        Self {
            client,
            document,
            version: 1,
        }
    }

    fn wait_until_idle(&self) -> Result<()> {
        while ticks_in_a_second(self.client.id())? > 1 {}
        Ok(())
    }

    fn report_latency(&mut self, cold_seconds: f64) {
        let edit = median_seconds(|| self.edit());
        let hover = self.time_request("hover", self.document.header);
        let completion = self.time_request("completion", self.document.body);

        println!(
            "  edit {:.2} ms ({:.2} of the cold check), hover {:.2} ms, completion {:.2} ms",
            edit * 1e3,
            edit / cold_seconds,
            hover * 1e3,
            completion * 1e3
        );

        let marker = median(|| self.time_marker());
        println!(
            "  marker {:.2} ms ({:.2} of the edit)",
            marker * 1e3,
            marker / edit
        );
    }

    /// The seconds from an edit's diagnostics to its markers. Each sample ends with the space typed,
    /// so that the resource and all that reads it are planned.
    fn time_marker(&mut self) -> f64 {
        self.edit();
        if self.version % 2 == 1 {
            self.edit();
        }

        let params = json!({ "textDocument": { "uri": uri(self.document.path) } });
        let start = Instant::now();
        let answer = self.client.request("iac-ls/preview", params);

        assert_eq!(
            answer["state"], "ready",
            "the file must be in a git repository"
        );
        start.elapsed().as_secs_f64()
    }

    fn report_usage(&self) -> Result<()> {
        let peak = peak_megabytes(self.client.id())?;
        let ticks = ticks_in_a_second(self.client.id())?;

        println!("  peak {peak:.0} MB; {ticks} ticks of CPU in an idle second");
        Ok(())
    }

    /// Shows whether memory grows in a long session.
    fn report_growth(&mut self) -> Result<()> {
        let before = resident_megabytes(self.client.id())?;
        for _ in 0..SOAK_EDITS {
            self.edit();
        }
        let after = resident_megabytes(self.client.id())?;

        println!("  {before:.0} MB before {SOAK_EDITS} edits, {after:.0} MB after");
        Ok(())
    }

    /// Types a space inside the resource, or takes it out again, and waits for the diagnostics.
    fn edit(&mut self) {
        self.version += 1;
        let version = self.version;
        let body = self.document.body;

        let (range, text) = if version % 2 == 0 {
            (self.document.range(body, body), " ")
        } else {
            (self.document.range(body, body + 1), "")
        };
        self.client.change(self.document.path, version, range, text);

        self.client
            .wait_for("textDocument/publishDiagnostics", |params| {
                params["version"] == version
            });
    }

    /// Adds a variable that no caller sets, and gives the seconds until each has been told.
    fn time_callers(&mut self, callers: usize) -> f64 {
        self.version += 1;
        self.client.forget_unread();

        let start = Instant::now();
        let top = self.document.range(0, 0);
        self.client.change(
            self.document.path,
            self.version,
            top,
            "variable \"new\" {}\n",
        );

        for _ in 0..callers {
            self.client
                .wait_for("textDocument/publishDiagnostics", |params| {
                    params["diagnostics"][0]["code"] == "missing-module-input"
                });
        }
        start.elapsed().as_secs_f64()
    }

    fn time_request(&mut self, feature: &str, offset: usize) -> f64 {
        let params = self.document.at(offset);

        median_seconds(|| {
            let method = format!("textDocument/{feature}");
            self.client.request(&method, params.clone());
        })
    }
}

fn median_seconds(mut work: impl FnMut()) -> f64 {
    median(|| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    })
}

fn median(mut sample: impl FnMut() -> f64) -> f64 {
    let mut times = Vec::with_capacity(SAMPLES);
    for _ in 0..SAMPLES {
        times.push(sample());
    }

    times.sort_by(f64::total_cmp);
    times[SAMPLES / 2]
}
