//! A targeting answer as JSON.

use super::findings::Findings;
use crate::answer::{Answer, Place, Resource};
use crate::cli::terminal::Terminal;
use anyhow::Result;
use iac_graph::{Drift, Impact, PlannedChange};
use iac_model::Location;
use serde::Serialize;
use std::collections::BTreeSet;
use std::io::Write;

#[derive(Serialize)]
struct Output<'a> {
    #[serde(flatten)]
    answer: Answer<'a, Place>,
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<Vec<Change<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    removed: Option<&'a BTreeSet<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<Vec<Resource<'a, Place>>>,
}

#[derive(Serialize)]
struct Change<'a> {
    address: &'a str,
    actions: &'a [String],
    requested: bool,
    block: Option<&'a str>,
    pulled_by: Option<&'a str>,
    reverts_drift: bool,
    drifted_attributes: Option<&'a [String]>,
    previous_address: Option<&'a str>,
    importing: bool,
    deposed: Option<&'a str>,
}

pub(super) fn print(findings: &Findings, terminal: &mut Terminal) -> Result<()> {
    let impact = &findings.impact;
    let place = |location: &Location| terminal.folder.place(location);

    let changes = findings.changes.as_ref().map(|changes| {
        let described = changes.iter().map(|change| Change::new(change, impact));
        described.collect()
    });
    let why = findings.why.as_ref().map(|why| {
        let chain = why.chain(impact).into_iter();
        chain
            .map(|link| Resource::new(link, impact.mode, &place))
            .collect()
    });

    let output = Output {
        answer: Answer::new(impact, &findings.command, &place),
        changes,
        removed: findings.removed.as_ref(),
        why,
    };
    serde_json::to_writer(&mut terminal.out, &output)?;
    writeln!(terminal.out)?;
    Ok(())
}

impl<'a> Change<'a> {
    fn new(change: &'a PlannedChange, impact: &'a Impact) -> Self {
        let block = change.block.map(|place| &impact.explained()[place]);
        let drifted_attributes = change.reverts.as_ref().map(|drift| match drift {
            Drift::Deleted => &[][..],
            Drift::Changed(names) => names,
        });

        Self {
            address: &change.address,
            actions: &change.actions,
            requested: change.requested,
            block: block.map(|block| block.address.as_str()),
            pulled_by: block.and_then(|block| block.pulled_by.as_deref()),
            reverts_drift: change.reverts.is_some(),
            drifted_attributes,
            previous_address: change.previous_address.as_deref(),
            importing: change.is_import,
            deposed: change.deposed.as_deref(),
        }
    }
}
