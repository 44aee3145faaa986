//! The answers of the real tool and of iac-ls, and how they compare.

use anyhow::{Context, Result};
use serde_json::Value;
use std::collections::BTreeSet;

/// The resource instances and root outputs that a plan changes.
#[derive(Default)]
pub(super) struct Plan {
    instances: BTreeSet<String>,
    outputs: BTreeSet<String>,
}

impl Plan {
    /// Reads what `plan -json` prints, which is one message a line.
    pub(super) fn from_log(log: &str) -> Self {
        let mut plan = Self::default();
        for line in log.lines() {
            let Ok(message) = serde_json::from_str::<Value>(line) else {
                continue;
            };

            if message["type"] == "planned_change"
                && let Some(address) = message["change"]["resource"]["addr"].as_str()
            {
                plan.instances.insert(address.to_owned());
            }

            let Some(outputs) = message["outputs"].as_object() else {
                continue;
            };
            for (name, change) in outputs {
                if change["action"] != "noop" {
                    plan.outputs.insert(name.clone());
                }
            }
        }
        plan
    }
}

/// What iac-ls expects of a plan.
#[derive(Default)]
pub(super) struct Prediction {
    known: Plan,
    /// Blocks that are in the plan, but whose instances iac-ls cannot tell.
    unknown_blocks: BTreeSet<String>,
}

/// How a prediction compares with the real plan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    Agreed,
    /// It leaves the instances of some block open, and is right in all that it does say.
    Unknown,
    Wrong,
}

impl Prediction {
    /// Reads what `iac-ls target --format json` prints.
    pub(super) fn from_json(text: &str) -> Result<Self> {
        let answer: Value = serde_json::from_str(text)?;
        let resources = answer["resources"]
            .as_array()
            .context("the answer lists no resources")?;

        let mut prediction = Self::default();
        prediction.known.outputs = serde_json::from_value(answer["outputs"].clone())?;
        for resource in resources {
            if resource["instances"].is_null() {
                let block = serde_json::from_value(resource["address"].clone())?;
                prediction.unknown_blocks.insert(block);
            } else {
                let instances: Vec<String> = serde_json::from_value(resource["instances"].clone())?;
                prediction.known.instances.extend(instances);
            }
        }
        Ok(prediction)
    }

    /// Judges this prediction. An unknown block does not excuse a mistake elsewhere.
    pub(super) fn verdict(&self, real: &Plan) -> Verdict {
        let is_right = self.known.outputs == real.outputs
            && self.known.instances.is_subset(&real.instances)
            && self.missing_instances(real).is_empty();

        if !is_right {
            Verdict::Wrong
        } else if self.unknown_blocks.is_empty() {
            Verdict::Agreed
        } else {
            Verdict::Unknown
        }
    }

    /// Prints a line for each instance, output or block that keeps the two from agreeing.
    pub(super) fn print_differences(&self, real: &Plan) {
        for instance in self.missing_instances(real) {
            println!("  missing {instance}");
        }
        for instance in self.known.instances.difference(&real.instances) {
            println!("  extra {instance}");
        }
        for output in real.outputs.difference(&self.known.outputs) {
            println!("  missing output {output}");
        }
        for output in self.known.outputs.difference(&real.outputs) {
            println!("  extra output {output}");
        }
        for block in &self.unknown_blocks {
            println!("  unknown {block}");
        }
    }

    fn missing_instances<'a>(&'a self, real: &'a Plan) -> Vec<&'a String> {
        real.instances
            .difference(&self.known.instances)
            .filter(|instance| !self.unknown_blocks.contains(&block_of(instance)))
            .collect()
    }
}

/// An address without its keys. No key of a random configuration holds a dot.
fn block_of(instance: &str) -> String {
    let names: Vec<&str> = instance
        .split('.')
        .map(|step| step.split_once('[').map_or(step, |(name, _key)| name))
        .collect();
    names.join(".")
}

#[cfg(test)]
mod tests {
    use super::{Plan, Prediction, Verdict};
    use serde_json::{Value, json};

    /// Judges a prediction for two blocks against a plan of `module.m["k"].t.a[0]` and `t.b`.
    fn verdict(instances_of_a: Value, instances_of_b: Value) -> Verdict {
        let log = [r#"module.m["k"].t.a[0]"#, "t.b"].map(|address| {
            let change = json!({ "resource": { "addr": address } });
            json!({ "type": "planned_change", "change": change }).to_string()
        });
        let answer = json!({
            "resources": [
                { "address": "module.m.t.a", "instances": instances_of_a },
                { "address": "t.b", "instances": instances_of_b },
            ],
            "outputs": [],
        });

        let prediction = Prediction::from_json(&answer.to_string()).unwrap();
        prediction.verdict(&Plan::from_log(&log.join("\n")))
    }

    #[test]
    fn the_same_instances_agree() {
        let instances = json!([r#"module.m["k"].t.a[0]"#]);
        assert_eq!(verdict(instances, json!(["t.b"])), Verdict::Agreed);
    }

    #[test]
    fn unknown_instances_are_not_wrong() {
        assert_eq!(verdict(Value::Null, json!(["t.b"])), Verdict::Unknown);
    }

    #[test]
    fn an_unknown_block_does_not_hide_a_mistake_in_another() {
        assert_eq!(verdict(Value::Null, json!([])), Verdict::Wrong);

        let with_extra = json!(["t.b", "t.b[1]"]);
        assert_eq!(verdict(Value::Null, with_extra), Verdict::Wrong);
    }
}
