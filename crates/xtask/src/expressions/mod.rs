//! The evaluator against `terraform console`, on random expressions that are well typed or not.

mod console;
mod generator;
#[cfg(test)]
mod inference;
mod samples;

use anyhow::{Result, ensure};
use clap::Args;
use console::Answer;
use generator::{Generator, Sample};
use iac_syntax::{Step, parse_expression};
use iac_value::{Budget, Cause, Found, NoNames, Scope, Stop, Value, constant, evaluate, inspect};
use std::collections::BTreeMap;

const BATCH_SIZE: usize = 1000;
const MAX_STEPS: usize = 1_000_000;

/// What to compare, and how much.
#[derive(Args)]
pub(crate) struct Options {
    #[arg(long, default_value_t = 10_000)]
    count: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The tool that evaluates: `terraform` or `tofu`, on PATH
    #[arg(long, default_value = "terraform")]
    engine: String,
    /// Also print the expressions whose value we leave unknown
    #[arg(long)]
    show_unknown: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    SameValueAndType,
    /// We make no claim about the exact type.
    SameValue,
    BothRefuse,
    /// Some functions give no value for a null, even in a plan.
    UnknownToEngine,
    UnknownForValue,
    UnknownForRefusal,
    WrongValue,
    WrongType,
    FalseRefusal,
    /// With its literals unknown, we refuse what has a value.
    FalseRefusalOfTypes,
}

/// Prints each expression on which the two differ, then the totals, and fails if there was one.
pub(crate) fn run(options: &Options) -> Result<()> {
    let mut generator = Generator::new(options.seed, &options.engine);
    let samples: Vec<Sample> = (0..options.count).map(|_| generator.sample()).collect();

    let mut tally: BTreeMap<Verdict, usize> = BTreeMap::new();
    for batch in samples.chunks(BATCH_SIZE) {
        let texts: Vec<&str> = batch.iter().map(|sample| sample.text.as_str()).collect();

        for (sample, real) in batch
            .iter()
            .zip(console::evaluate(&options.engine, &texts)?)
        {
            let (verdict, ours) = compare(sample, real.as_ref());
            *tally.entry(verdict).or_default() += 1;

            if verdict >= Verdict::WrongValue
                || (options.show_unknown && verdict >= Verdict::UnknownForValue)
            {
                let real = real.map_or("refused".to_owned(), |answer| {
                    format!("{}: {}", answer.json, answer.ty)
                });
                println!(
                    "{verdict:?}: {}\n  real: {real:.300}\n  ours: {ours:.300}",
                    sample.text
                );
            }
        }
    }

    println!("{tally:?}");
    ensure!(
        tally.keys().all(|verdict| *verdict < Verdict::WrongValue),
        "the evaluator differs"
    );
    Ok(())
}

/// With what we made of it.
fn compare(sample: &Sample, real: Option<&Answer>) -> (Verdict, String) {
    let run = |text: String| {
        evaluate(
            &parse_expression(&text).0,
            &NoNames,
            &Budget::new(MAX_STEPS),
        )
    };
    let ours = run(format!("[{}]", sample.text));
    let shown = format!("{ours:?}");

    let verdict = match (ours, real) {
        (_, Some(real)) if real.json == console::UNKNOWN => Verdict::UnknownToEngine,
        (Err(Stop::Fault(_)), None) => Verdict::BothRefuse,
        (Err(Stop::Fault(_)), Some(_)) => Verdict::FalseRefusal,
        (Ok(value), None) if !value.has_unknown() => Verdict::WrongValue,
        (_, None) => Verdict::UnknownForRefusal,
        (_, Some(_)) if refuses_types(sample) => Verdict::FalseRefusalOfTypes,
        (Ok(value), Some(real)) if !value.has_unknown() => {
            match run(console::as_json(&format!("[{}]", sample.text)))
                .as_ref()
                .map(Value::unmarked)
                .map(Value::as_str)
            {
                Ok(Some(json)) if json != real.json => Verdict::WrongValue,
                Ok(Some(_)) if console::spell(&value.ty()) == real.ty => Verdict::SameValueAndType,
                Ok(Some(_)) if value.has_doubtful_type() => Verdict::SameValue,
                Ok(Some(_)) => Verdict::WrongType,
                _ => Verdict::UnknownForValue,
            }
        }
        (_, Some(_)) => Verdict::UnknownForValue,
    };
    (verdict, shown)
}

/// Whether we claim that the expression fails for any literals of those types.
fn refuses_types(sample: &Sample) -> bool {
    let (expr, _) = parse_expression(&sample.with_names);
    let inspection = inspect(
        &expr,
        &UnknownLiterals(&sample.literals),
        &Budget::new(MAX_STEPS),
    );

    inspection.is_ok_and(|inspection| inspection.faults.iter().any(|fault| fault.is_inevitable()))
}

/// `literal0` and so on, of which only the types are known.
struct UnknownLiterals<'a>(&'a [String]);

impl Scope for UnknownLiterals<'_> {
    fn lookup(&self, root: &str, _: &[Step]) -> Found {
        let index: usize = root
            .trim_start_matches("literal")
            .parse()
            .unwrap_or_default();
        let ty = constant(&parse_expression(&self.0[index]).0).ty();

        Found {
            value: Value::unknown(ty, Cause::NoValue(root.into())),
            steps_used: 0,
        }
    }
}
