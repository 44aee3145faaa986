//! A preview as JSON.

use super::roots::Answer;
use crate::answer::{Assumed, describe_gaps};
use crate::cli::terminal::{Terminal, WorkingFolder};
use anyhow::Result;
use iac_graph::preview::Change;
use iac_model::{Location, Target};
use serde_json::{Value, json};
use std::io::Write;

pub(super) fn print(answers: &[Answer], assumption: &str, terminal: &mut Terminal) -> Result<()> {
    let here = &terminal.folder;
    let mut roots = Vec::new();
    let mut changes = Vec::new();
    let mut fails = Vec::new();
    let mut incomplete = Vec::new();
    let mut ways_out = Vec::new();
    let mut shifts = Vec::new();
    let mut lost_outputs = Vec::new();

    for answer in answers {
        let root = here.relative(answer.folder());
        roots.push(json!({ "path": root, "assumed": Assumed::new(&answer.unit.inputs().assumed, answer.folder()) }));
        changes.extend(
            answer
                .preview
                .changes
                .iter()
                .map(|change| change_json(change, &root, here)),
        );

        for refusal in &answer.refusals {
            fails.push(at(
                json!({ "root": root, "message": refusal.message }),
                &refusal.location,
                here,
            ));
        }
        for gap in describe_gaps(&answer.preview.incomplete, answer.folder()) {
            incomplete.push(json!({ "root": root, "address": gap.address, "reason": gap.reason }));
        }
        for way in &answer.preview.ways_out {
            ways_out.push(json!({
                "root": root,
                "folder": answer.unit.tree().module(way.scope).map(|module| here.relative(&module.folder)),
                "block": iac_wording::way_out_block(way),
                "saves": way.saves.iter().map(Target::to_string).collect::<Vec<_>>(),
            }));
        }
        for output in &answer.lost_outputs {
            let reader = |reader: &iac_workspace::OutputReader| {
                at(
                    json!({ "root": here.relative(&reader.root), "certain": reader.is_certain }),
                    &reader.location,
                    here,
                )
            };

            lost_outputs.push(json!({
                "root": root,
                "output": output.name.as_str(),
                "readers": output.readers.iter().map(reader).collect::<Vec<_>>(),
            }));
        }

        for shift in &answer.preview.shifts {
            shifts.push(json!({
                "root": root,
                "address": shift.address.to_string(),
                "list": shift.list,
                "blocks": shift.moves.iter().map(iac_wording::way_out_block).collect::<Vec<_>>(),
            }));
        }
    }

    let all = json!({
        "changes": changes,
        "fails": fails,
        "incomplete": incomplete,
        "ways_out": ways_out,
        "shifts": shifts,
        "lost_outputs": lost_outputs,
        "roots": roots,
        "assumption": assumption,
    });
    serde_json::to_writer(&mut terminal.out, &all)?;
    Ok(writeln!(terminal.out)?)
}

fn change_json(change: &Change, root: &str, here: &WorkingFolder) -> Value {
    let link = |link: &iac_graph::preview::Link| {
        at(
            json!({ "address": link.address, "earlier": link.is_earlier }),
            &link.location,
            here,
        )
    };

    let own = json!({
        "root": root,
        "address": change.address.to_string(),
        "action": change.action.name(),
        "certain": change.doubt.is_none(),
        "reason": change.doubt.as_ref().map(iac_wording::describe_doubt),
        "previous_address": change.previous_address.as_ref().map(Target::to_string),
        "forced_by": change.forced_by(),
        "create_first": change.creates_first,
        "stateful": change.loses_data(),
        "because": change.because.iter().map(link).collect::<Vec<_>>(),
    });
    at(own, &change.location, here)
}

fn at(mut object: Value, location: &Location, here: &WorkingFolder) -> Value {
    object["path"] = here.relative(location.path()).into();
    object["line"] = location.line().into();
    object
}
