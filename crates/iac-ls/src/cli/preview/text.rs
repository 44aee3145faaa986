//! A preview for people: in a terminal, or as Markdown for a pull request.

use super::roots::Answer;
use crate::answer::describe_gaps;
use crate::cli::arguments::PreviewOptions;
use crate::cli::terminal::{ALERT, BOLD, DIM, PLAIN, Terminal, WorkingFolder};
use anstyle::{AnsiColor, Style};
use iac_graph::preview::{Change, WayOut};
use iac_model::plural;
use iac_syntax::printable;
use iac_wording::{
    Caveats, change_details, change_fate, change_sign, in_reading_order, preview_headline,
};
use std::collections::BTreeMap;
use std::io::{Result, Write};

const DANGER: Style = AnsiColor::Red.on_default().bold();

/// GitHub takes 65,536 characters in a comment. The rest is for what stands around the lines.
const MAX_MARKDOWN_LENGTH: usize = 60_000;

/// Of the parts that could not be looked into for one reason.
const MAX_NAMED: usize = 5;

type Line = Vec<(Style, String)>;

pub(super) fn print(
    answers: &[Answer],
    options: &PreviewOptions,
    terminal: &mut Terminal,
) -> Result<()> {
    terminal.line(&[(BOLD, &headline(answers))])?;
    for line in body(answers, options, &terminal.folder) {
        let parts: Vec<(Style, &str)> = line
            .iter()
            .map(|(style, text)| (*style, text.as_str()))
            .collect();
        terminal.line(&parts)?;
    }
    Ok(())
}

/// All that comes from the user's files stands in one code block, where it stays text.
pub(super) fn print_markdown(
    answers: &[Answer],
    options: &PreviewOptions,
    terminal: &mut Terminal,
) -> Result<()> {
    let lines = body(answers, options, &terminal.folder);
    let mut text = String::new();
    let mut left_out = 0;

    for line in lines.iter().skip_while(|line| line.is_empty()) {
        let line: String = line.iter().map(|(_, text)| printable(text)).collect();
        if left_out > 0 || text.len() + line.len() > MAX_MARKDOWN_LENGTH {
            left_out += 1;
        } else {
            text += &line;
            text.push('\n');
        }
    }

    let longest_run = text
        .split(|character| character != '`')
        .map(str::len)
        .max()
        .unwrap_or_default();
    let fence = "`".repeat(longest_run.max(2) + 1);
    writeln!(
        terminal.out,
        "### iac-ls preview: {}\n\n{fence}diff\n{text}{fence}",
        headline(answers)
    )?;
    if left_out > 0 {
        writeln!(
            terminal.out,
            "\n{} did not fit; `iac-ls preview` prints all.",
            plural(left_out, "more line")
        )?;
    }
    Ok(())
}

/// It holds none of the user's text.
fn headline(answers: &[Answer]) -> String {
    let changes = answers.iter().flat_map(|answer| &answer.preview.changes);
    let caveats = Caveats {
        would_fail: answers.iter().any(|answer| !answer.refusals.is_empty()),
        removes_read_output: answers.iter().any(|answer| !answer.lost_outputs.is_empty()),
        is_incomplete: answers
            .iter()
            .any(|answer| !answer.preview.incomplete.is_empty()),
    };

    iac_wording::whole_headline(changes, caveats)
}

fn body(answers: &[Answer], options: &PreviewOptions, here: &WorkingFolder) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut by_gravity: Vec<&Answer> = answers.iter().collect();
    by_gravity.sort_by_key(|answer| {
        (
            answer.refusals.is_empty(),
            !answer.may_destroy(),
            answer.preview.changes.is_empty(),
        )
    });

    for answer in by_gravity {
        if answer.folder() != here.absolute(&options.root.folder) {
            let counts = preview_headline(answer.preview.changes.iter());
            lines.extend([
                vec![],
                vec![(
                    BOLD,
                    format!("In {}: {counts}", here.relative(answer.folder())),
                )],
            ]);
        }
        add_answer(answer, here, &mut lines);
    }

    lines.extend([vec![], vec![(DIM, super::assumption(options))]]);
    lines
}

fn add_answer(answer: &Answer, here: &WorkingFolder, lines: &mut Vec<Line>) {
    for refusal in &answer.refusals {
        let place = format!("  {}", here.describe(&refusal.location));
        lines.extend([
            vec![],
            vec![
                (DANGER, "! The plan would fail: ".into()),
                (PLAIN, refusal.message.clone()),
                (DIM, place),
            ],
        ]);
    }

    let mut is_after_details = true;
    for change in in_reading_order(&answer.preview.changes) {
        let own = change_lines(change, here);
        if is_after_details || own.len() > 1 {
            lines.push(vec![]);
        }
        is_after_details = own.len() > 1;
        lines.extend(own);
    }

    add_lost_outputs(answer, here, lines);
    add_ways_out(answer, here, lines);
    add_gaps(answer, lines);
    let assumed = iac_wording::describe_assumptions(&answer.unit.inputs().assumed, answer.folder());
    lines.extend([vec![], vec![(DIM, assumed)]]);
}

fn change_lines(change: &Change, here: &WorkingFolder) -> Vec<Line> {
    let style = match (change.action.destroys(), &change.doubt) {
        (true, None) => DANGER,
        (true, Some(_)) => ALERT,
        (false, _) => PLAIN,
    };
    let warning = if change.loses_data() {
        "  HOLDS DATA"
    } else {
        ""
    };
    let mut lines = vec![vec![
        (
            style,
            format!("{:3} {}", change_sign(change), change.address),
        ),
        (PLAIN, format!(" {}", change_fate(change))),
        (DANGER, warning.to_owned()),
        (DIM, format!("  {}", here.describe(&change.location))),
    ]];
    lines.extend(
        change_details(change)
            .into_iter()
            .map(|detail| vec![(PLAIN, format!("      {detail}"))]),
    );

    // A block that is new or moved is its own reason.
    let is_evident = matches!(&change.because[..], [only] if only.location == change.location && !only.is_earlier);
    if let Some(edit) = change.because.last()
        && !is_evident
    {
        let names: Vec<&str> = change
            .because
            .iter()
            .map(|link| link.address.as_str())
            .collect();
        let (words, version) = if edit.is_earlier {
            (" is gone", " in the old version")
        } else {
            ("", "")
        };
        let place = format!("  {}{version}", here.describe(&edit.location));
        lines.push(vec![
            (PLAIN, format!("      because {}{words}", names.join(" ← "))),
            (DIM, place),
        ]);
    }
    lines
}

fn add_lost_outputs(answer: &Answer, here: &WorkingFolder, lines: &mut Vec<Line>) {
    for output in &answer.lost_outputs {
        lines.extend([
            vec![],
            vec![(
                ALERT,
                format!(
                    "! The output `{}` is removed, but other roots read it:",
                    output.name
                ),
            )],
        ]);

        for reader in &output.readers {
            let doubt = if reader.is_certain { "" } else { ", perhaps" };
            lines.push(vec![
                (
                    PLAIN,
                    format!("      {}{doubt}", here.relative(&reader.root)),
                ),
                (DIM, format!("  {}", here.describe(&reader.location))),
            ]);
        }
    }
}

fn add_ways_out(answer: &Answer, here: &WorkingFolder, lines: &mut Vec<Line>) {
    let mut groups: BTreeMap<_, Vec<&WayOut>> = BTreeMap::new();
    for way in &answer.preview.ways_out {
        let folder = answer
            .unit
            .tree()
            .module(way.scope)
            .map(|module| here.relative(&module.folder));
        groups
            .entry((way.to.is_none(), folder.unwrap_or_default()))
            .or_default()
            .push(way);
    }

    for ((_, folder), ways) in groups {
        let title = iac_wording::way_out_title(&ways);
        add_blocks(format!("{title}, in {folder}:"), ways, lines);
    }

    for shift in &answer.preview.shifts {
        let title = iac_wording::shift_title(shift);
        let heading = format!("{title}, `each.key` for its item, and:");
        add_blocks(heading, shift.moves.iter().collect(), lines);
    }
}

fn add_blocks(heading: String, ways: Vec<&WayOut>, lines: &mut Vec<Line>) {
    lines.extend([vec![], vec![(BOLD, heading)]]);

    // Two calls of one module ask for the same block.
    let mut blocks: Vec<String> = ways.into_iter().map(iac_wording::way_out_block).collect();
    blocks.sort();
    blocks.dedup();

    for block in blocks {
        lines.push(vec![]);
        for line in block.lines() {
            lines.push(vec![(PLAIN, format!("    {line}").trim_end().to_owned())]);
        }
    }
}

fn add_gaps(answer: &Answer, lines: &mut Vec<Line>) {
    let mut by_reason: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for gap in describe_gaps(&answer.preview.incomplete, answer.folder()) {
        by_reason.entry(gap.reason).or_default().push(gap.address);
    }
    if !by_reason.is_empty() {
        lines.extend([vec![], vec![(ALERT, "Not looked into:".to_owned())]]);
    }

    for (reason, mut names) in by_reason {
        if names.len() > MAX_NAMED {
            let others = names.split_off(MAX_NAMED).len();
            names.push(format!("and {others} more"));
        }
        lines.push(vec![(PLAIN, format!("  {}: {reason}", names.join(", ")))]);
    }
}
