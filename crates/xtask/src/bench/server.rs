//! The server while someone types in one file.

use crate::client::{Client, position_of, uri};
use anyhow::{Context, Result};
use serde_json::json;
use std::path::Path;
use std::time::{Duration, Instant};

const SAMPLES: usize = 200;
const SOAK_EDITS: usize = 10_000;

fn median(mut work: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    let mut times: Vec<f64> = (0..SAMPLES).map(time).collect();
    times.sort_by(f64::total_cmp);
    times[SAMPLES / 2]
}

fn megabytes(client: &Client, field: &str) -> Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", client.id()))?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix(field))
        .context("no such field")?;
    Ok(line.trim().trim_end_matches(" kB").parse::<f64>()? * 1024.0 / 1e6)
}

/// The clock ticks of CPU that the server uses in a second of silence.
fn ticks_in_a_second(client: &Client) -> Result<u64> {
    let ticks = || -> Result<u64> {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", client.id()))?;
        Ok(stat
            .rsplit(") ")
            .next()
            .unwrap_or_default()
            .split(' ')
            .skip(11)
            .take(2)
            .filter_map(|field| field.parse::<u64>().ok())
            .sum())
    };
    let before = ticks()?;
    std::thread::sleep(Duration::from_secs(1));
    Ok(ticks()? - before)
}

pub(super) fn run(binary: &Path, workspace: &Path, file: &Path, cold_seconds: f64) -> Result<()> {
    let text = std::fs::read_to_string(file)?;
    let middle = text.floor_char_boundary(text.len() / 2);
    let header = middle
        + text[middle..]
            .find("\nresource ")
            .context("the file needs a resource in its second half")?
        + 1;
    let body = header + text[header..].find('\n').unwrap_or(0) + 1;
    let at = |offset| json!({ "textDocument": { "uri": uri(file) }, "position": position_of(&text, offset) });
    for (name, root) in [
        (
            "its module",
            file.parent().context("the file has a folder")?,
        ),
        ("the workspace", workspace),
    ] {
        let start = Instant::now();
        let mut client = Client::start(
            std::process::Command::new(binary),
            Some(root),
            json!({}),
            json!({}),
        );
        client.open(file, &text);
        client.request("textDocument/hover", at(header));
        let first_hover = start.elapsed();
        client.request(
            "workspace/symbol",
            json!({ "query": "no such name at all" }),
        );
        println!(
            "server on {name}: first hover after {first_hover:.0?}, indexed after {:.0?}",
            start.elapsed()
        );
        while ticks_in_a_second(&client)? > 1 {}
        let mut version = 1;
        let mut edit = |client: &mut Client| {
            version += 1;
            // Types a space inside a block, and takes it out again.
            let (end, new) = if version % 2 == 0 {
                (body, " ")
            } else {
                (body + 1, "")
            };
            client.change(
                file,
                version,
                json!({ "start": position_of(&text, body), "end": position_of(&text, end) }),
                new,
            );
            client.wait_for("textDocument/publishDiagnostics", |params| {
                params["version"] == version
            });
        };
        let edit_time = median(|| edit(&mut client));
        let [hover, completion] =
            [("hover", header), ("completion", body)].map(|(method, offset)| {
                let params = at(offset);
                median(|| _ = client.request(&format!("textDocument/{method}"), params.clone()))
            });
        println!(
            "  edit {:.2} ms ({:.2} of the cold check), hover {:.2} ms, completion {:.2} ms",
            edit_time * 1e3,
            edit_time / cold_seconds,
            hover * 1e3,
            completion * 1e3
        );
        println!(
            "  peak {:.0} MB; {} ticks of CPU in an idle second",
            megabytes(&client, "VmHWM:")?,
            ticks_in_a_second(&client)?
        );
        if root == workspace {
            let before = megabytes(&client, "VmRSS:")?;
            (0..SOAK_EDITS).for_each(|_| edit(&mut client));
            println!(
                "  {before:.0} MB before {SOAK_EDITS} edits, {:.0} MB after",
                megabytes(&client, "VmRSS:")?
            );
        }
    }
    Ok(())
}
