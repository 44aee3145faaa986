//! A targeting answer as text.

use super::Terminal;
use anstyle::{AnsiColor, Style};
use iac_graph::{Affected, Impact, Mode, PlannedChange};
use iac_model::{Kind, Location};
use iac_syntax::printable;
use std::io::{Result, Write};

/// Deeper levels are not indented further, so that the output stays in proportion to the answer.
const MAX_INDENT: usize = 12;
const MAX_INSTANCES_NAMED: usize = 8;
const MAX_LINKS_PER_CHANGE: usize = 6;

const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const ALERT: Style = AnsiColor::Yellow.on_default();

impl Terminal {
    fn line(&mut self, parts: &[(Style, &str)]) -> Result<()> {
        for &(style, text) in parts.iter().filter(|(_, text)| !text.is_empty()) {
            let style = if self.has_colour { style } else { PLAIN };
            write!(self.out, "{style}{}{style:#}", printable(text))?;
        }
        writeln!(self.out)
    }

    fn place(&self, location: &Location) -> String {
        format!("{}:{}", self.relative(location.path()), location.line())
    }
}

pub(super) fn answer(
    terminal: &mut Terminal,
    impact: &Impact,
    removed: &[String],
    command: &str,
) -> Result<()> {
    let verb = match impact.mode {
        _ if impact.targets.is_empty() => {
            return terminal
                .line(&[(BOLD, "No block's meaning has changed.")])
                .and(remarks(terminal, impact));
        }
        Mode::Target => "-target pulls in",
        Mode::Destroy => "Destroying also destroys",
        Mode::Exclude => "-exclude also leaves out",
    };
    terminal.line(&[(BOLD, &format!("{verb} {}", impact.unasked_summary()))])?;
    terminal.line(&[])?;
    tree(terminal, impact.explained(), impact.mode)?;
    removed.iter().try_for_each(|address| {
        terminal.line(&[(BOLD, address), (DIM, "  removed from the configuration")])
    })?;
    if impact.mode == Mode::Exclude {
        terminal
            .line(&[])
            .and(terminal.line(&[(BOLD, "Still planned:")]))?;
        tree(terminal, &impact.resources, impact.mode)?;
    }
    if !impact.outputs.is_empty() {
        terminal.line(&[]).and(terminal.line(&[
            (PLAIN, "Outputs that change: "),
            (PLAIN, &impact.outputs.join(", ")),
        ]))?;
    }
    remarks(terminal, impact)?;
    terminal.line(&[]).and(terminal.line(&[(BOLD, command)]))?;
    if impact.mode == Mode::Target && impact.resources.iter().any(Affected::is_surprise) {
        terminal.line(&[(
            DIM,
            "Applying also reverts outside edits to the resources above. Ways out: -refresh=false, or ignore_changes on them.",
        )])?;
    }
    Ok(())
}

pub(super) fn remarks(terminal: &mut Terminal, impact: &Impact) -> Result<()> {
    if !impact.incomplete.is_empty() {
        terminal
            .line(&[])
            .and(terminal.line(&[(ALERT.bold(), "This list may be incomplete:")]))?;
        impact.incomplete.iter().try_for_each(|gap| {
            terminal.line(&[(PLAIN, &format!("  {}: {}", gap.address, gap.reason))])
        })?;
    }
    let notes = impact
        .notes
        .iter()
        .filter(|_| impact.unmatched.len() < impact.targets.len());
    notes.into_iter().try_for_each(|note| {
        terminal
            .line(&[])
            .and(terminal.line(&[(ALERT, "Note: "), (PLAIN, &note.message)]))
    })
}

fn tree(terminal: &mut Terminal, blocks: &[Affected], mode: Mode) -> Result<()> {
    // The last entry holds the blocks that have no parent.
    let mut children = vec![Vec::new(); blocks.len() + 1];
    blocks
        .iter()
        .enumerate()
        .for_each(|(place, block)| children[block.parent.unwrap_or(blocks.len())].push(place));
    children
        .iter_mut()
        .for_each(|siblings| siblings.sort_by_key(|&place| blocks[place].kind));
    let mut pending: Vec<(usize, String, &str)> = children[blocks.len()]
        .iter()
        .rev()
        .map(|&place| (place, String::new(), ""))
        .collect();
    while let Some((place, indent, branch)) = pending.pop() {
        let (block, is_flat) = (&blocks[place], indent.chars().count() >= 3 * MAX_INDENT);
        let style = match block.kind {
            _ if block.is_empty() => DIM,
            _ if block.pulled_by.is_none() => BOLD,
            Kind::Data => AnsiColor::Cyan.on_default(),
            _ => ALERT,
        };
        let size = block
            .instance_summary()
            .map(|summary| format!(" ({summary})"))
            .unwrap_or_default();
        let from = block
            .pulled_by
            .as_ref()
            .filter(|_| is_flat || block.parent.is_none())
            .map(|previous| format!(" from {previous}"))
            .unwrap_or_default();
        let location = format!("  {}", terminal.place(&block.location));
        terminal.line(&[
            (DIM, &indent),
            (DIM, branch),
            (style, &block.address),
            (PLAIN, &size),
            (PLAIN, &from),
            (PLAIN, &through(block, mode)),
            (DIM, &location),
        ])?;
        let inner = indent
            + if is_flat || branch.is_empty() {
                ""
            } else if branch == "└─ " {
                "   "
            } else {
                "│  "
            };
        if let Some(detail) = instance_detail(block) {
            terminal.line(&[
                (DIM, &inner),
                (
                    DIM,
                    if children[place].is_empty() {
                        "   "
                    } else {
                        "│  "
                    },
                ),
                (DIM, &detail),
            ])?;
        }
        pending.extend(
            children[place]
                .iter()
                .rev()
                .enumerate()
                .map(|(from_last, &child)| {
                    (
                        child,
                        inner.clone(),
                        if from_last == 0 { "└─ " } else { "├─ " },
                    )
                }),
        );
    }
    Ok(())
}

fn through(block: &Affected, mode: Mode) -> String {
    let names = block.through(mode);
    if names.is_empty() {
        String::new()
    } else {
        format!(
            " {}through {}",
            if block.is_uncertain { "possibly " } else { "" },
            names.join(" → ")
        )
    }
}

fn instance_detail(block: &Affected) -> Option<String> {
    let instances = match &block.instances {
        Ok(instances) => {
            Some(instances).filter(|all| !all.is_empty() && block.instance_summary().is_some())?
        }
        Err(reason) => return Some(format!("unknown because {reason}")),
    };
    let shown: Vec<&str> = instances
        .iter()
        .take(MAX_INSTANCES_NAMED)
        .map(|each| each.strip_prefix(&block.address).unwrap_or(each))
        .collect();
    Some(format!(
        "{}{}",
        shown.join(" "),
        if instances.len() > shown.len() {
            " …"
        } else {
            ""
        }
    ))
}

pub(super) fn why(
    terminal: &mut Terminal,
    impact: &Impact,
    address: &str,
    chain: &[&Affected],
) -> Result<()> {
    let Some(first) = chain.first() else {
        return terminal
            .line(&[(BOLD, address), (PLAIN, " does not come along.")])
            .and(remarks(terminal, impact));
    };
    terminal.line(&[
        (BOLD, first.pulled_by.as_ref().unwrap_or(&first.address)),
        (PLAIN, " is asked for"),
    ])?;
    for link in chain.iter().filter(|link| !link.requested) {
        for hop in &link.via {
            terminal.line(&[
                (DIM, &format!("  {}: ", terminal.place(&hop.location))),
                (
                    PLAIN,
                    &format!("{} refers to {}", hop.argument, hop.address),
                ),
            ])?;
        }
        terminal.line(&[
            (ALERT, &link.address),
            (DIM, &format!("  {}", terminal.place(&link.location))),
        ])?;
    }
    Ok(())
}

pub(super) fn plan(
    terminal: &mut Terminal,
    impact: &Impact,
    changes: &[PlannedChange],
) -> Result<()> {
    for (title, requested) in [("Asked for", true), ("Pulled in", false)] {
        let group: Vec<&PlannedChange> = changes
            .iter()
            .filter(|change| change.requested == requested)
            .collect();
        terminal.line(&[(
            BOLD,
            &format!("{title}: {}", iac_model::plural(group.len(), "change")),
        )])?;
        for change in group {
            let drift = match change.reverts.as_deref() {
                None => String::new(),
                Some([]) => "  reverts drift: it was deleted outside Terraform".to_owned(),
                Some(names) => format!("  reverts drift in {}", names.join(", ")),
            };
            terminal.line(&[
                (
                    PLAIN,
                    &format!("  {:<7} {}", change.actions.join("+"), change.address),
                ),
                (AnsiColor::Red.on_default(), &drift),
            ])?;
            if change.block.is_none() && !requested {
                terminal.line(&[(
                    DIM,
                    "    no chain: these targets do not reach it in this configuration",
                )])?;
            }
            let blocks = impact.explained();
            let links = std::iter::successors(
                change
                    .block
                    .filter(|_| !requested)
                    .map(|place| &blocks[place]),
                |link| blocks.get(link.parent?),
            );
            for link in links.take(MAX_LINKS_PER_CHANGE) {
                if let (Some(previous), Some(hop)) = (&link.pulled_by, link.via.first()) {
                    terminal.line(&[(
                        DIM,
                        &format!(
                            "    from {previous}{}  {}",
                            through(link, impact.mode),
                            terminal.place(&hop.location)
                        ),
                    )])?;
                }
            }
        }
    }
    remarks(terminal, impact)
}
