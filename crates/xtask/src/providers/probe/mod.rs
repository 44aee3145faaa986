//! Establishing a provider's rules by asking the provider.

mod batch;
mod changes;
mod counts;
mod messages;
mod mock_setup;
mod names;
mod observations;
mod relations;
mod states;
mod subject;
mod values;

use super::facts::Facts;
use super::gather::read_schema;
use super::plugin::Plugin;
use crate::mock_cloud::Mock;
use anyhow::{Context, Result};
use iac_schema::DraftBlock;
use std::path::PathBuf;
use subject::{Learnt, Subject};

/// A provider rebuilds a type's schema for each question. A few types have a hundred thousand
/// fields, and would take hours.
const MAX_FIELDS: usize = 2500;

/// Its plans call the cloud.
const NEVER_PLANNED: &str = "aws_cloudcontrolapi_resource";

#[derive(clap::Args)]
pub(crate) struct Options {
    kind: Kind,
    program: PathBuf,
    /// What `providers schema -json` says of that program
    schema: PathBuf,
    /// Only the types whose names start with this
    #[arg(long, default_value = "")]
    prefix: String,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Rules,
    Changes,
}

/// Prints what was established, as JSON.
pub(crate) fn run(options: &Options) -> Result<()> {
    crate::mock_cloud::require_only_loopback()?;

    let mut schema = read_schema(&options.schema)?;
    let mut facts = Facts::default();
    match options.kind {
        Kind::Rules => probe_rules(options, &schema, &mut facts)?,
        Kind::Changes => {
            // Values that keep to the rules are more likely to be planned.
            let rules = options
                .schema
                .to_string_lossy()
                .replace(".schema.", ".rules.");
            let rules: Facts = serde_json::from_str(&std::fs::read_to_string(rules)?)?;
            rules.attach_to(&mut schema);
            probe_changes(options, &schema, &mut facts)?;
        }
    }

    println!("{}", serde_json::to_string(&facts)?);
    Ok(())
}

fn probe_rules(options: &Options, schema: &DraftBlock, facts: &mut Facts) -> Result<()> {
    let mut plugin = Plugin::new(&options.program, None);

    for section in ["resource", "data"] {
        for (name, block) in types(options, schema, section)? {
            plugin.start()?;
            let mut subject = Subject::new(&mut plugin, section, name, block);

            for (path, rules) in rules_of(&mut subject) {
                facts.rules.insert(subject.key(&path), rules);
            }
        }
    }
    Ok(())
}

/// A crash of the provider costs only the kind of rule that was being asked about.
fn rules_of(subject: &mut Subject) -> Learnt {
    let mut learnt = Learnt::new();

    for learn in [relations::learn, counts::learn, values::learn] {
        // Terraform never leaves a required field out, so some providers crash on that.
        for fills_required in [false, true] {
            subject.fills_required = fills_required;
            let mut extended = learnt.clone();

            match learn(subject, &mut extended) {
                Ok(()) => {
                    learnt = extended;
                    break;
                }
                Err(error) if fills_required => {
                    eprintln!("  {} lacks some rules: {error}", subject.key(&[]))
                }
                Err(_) => {}
            }
        }
    }
    learnt
}

fn probe_changes(options: &Options, schema: &DraftBlock, facts: &mut Facts) -> Result<()> {
    let mock = Mock::start()?;
    let mut plugin = Plugin::new(&options.program, Some(mock_setup::setup(&mock, schema)?));

    for (name, block) in types(options, schema, "resource")? {
        if name == NEVER_PLANNED {
            continue;
        }

        plugin.start()?;
        let mut subject = Subject::new(&mut plugin, "resource", name, block);
        for (path, change) in changes::learn(&mut subject, &mock) {
            facts.changes.insert(subject.key(&path), change);
        }
    }
    Ok(())
}

/// The types of a section that are to be probed.
fn types<'a>(
    options: &Options,
    schema: &'a DraftBlock,
    section: &str,
) -> Result<Vec<(&'a str, &'a DraftBlock)>> {
    let all = schema.fields[section]
        .block()
        .context("a section has no types")?;

    let mut types = Vec::new();
    for (name, field) in &all.fields {
        if let Some(block) = field.block()
            && name.starts_with(&options.prefix)
            && field_count(block) <= MAX_FIELDS
        {
            types.push((name.as_str(), block));
        }
    }
    Ok(types)
}

fn field_count(block: &DraftBlock) -> usize {
    block
        .fields
        .values()
        .map(|field| 1 + field.block().map_or(0, field_count))
        .sum()
}
