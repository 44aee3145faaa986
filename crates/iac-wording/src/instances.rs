//! How many blocks and instances an answer has, or why that is unknown.

use iac_graph::{Affected, Impact, UnknownInstances};
use iac_model::{Kind, plural};
use iac_sema::{Limit, MAX_INSTANCES, Unexpanded};
use iac_value::Cause;

/// "3 other resources", or "4 others: 3 resources and 1 data source".
pub fn unasked_summary(impact: &Impact) -> String {
    let all = impact.unasked().count();
    let managed = impact
        .unasked()
        .filter(|block| block.kind == Kind::Resource)
        .count();

    match (managed, all - managed) {
        (0, 0) if impact.incomplete.is_empty() => "nothing else".to_owned(),
        (0, 0) => "nothing else that can be seen".to_owned(),
        (managed, 0) => plural(managed, "other resource"),
        (0, data) => plural(data, "data source"),
        (managed, data) => format!(
            "{all} others: {} and {}",
            plural(managed, "resource"),
            plural(data, "data source")
        ),
    }
}

/// "3 instances", or nothing for the usual single one.
pub fn instance_summary(block: &Affected) -> Option<String> {
    let Ok(instances) = &block.instances else {
        return Some("instances unknown".to_owned());
    };

    let count = if instances.is_empty() {
        "no instances".to_owned()
    } else {
        plural(instances.len(), "instance")
    };
    if block.depends_on_state {
        Some(format!("{count} from an empty state"))
    } else if instances[..] == [block.address.as_str()] {
        None
    } else {
        Some(count)
    }
}

/// Why a block's instances are unknown, in words that follow "because".
pub fn why_unknown(reason: &UnknownInstances) -> String {
    let UnknownInstances::Unexpanded(reason) = reason else {
        return "it goes only if what it depends on has instances, and those are unknown"
            .to_owned();
    };

    match reason {
        Unexpanded::Damaged => "its block has a syntax error".to_owned(),
        Unexpanded::InvalidCount => "its `count` is not a whole number from 0 up".to_owned(),
        Unexpanded::InvalidForEach => {
            "its `for_each` is neither a map nor a set of strings".to_owned()
        }
        Unexpanded::SensitiveForEach => "its `for_each` is sensitive".to_owned(),
        Unexpanded::InvalidEnabled => "its `enabled` is not a bool".to_owned(),
        Unexpanded::TooMany => describe_limit(Limit::Instances),
        Unexpanded::Unknown(cause) => describe_cause(cause),
    }
}

fn describe_cause(cause: &Cause) -> String {
    match cause {
        Cause::Stored => "only the state knows it".to_owned(),
        Cause::Apply(address) | Cause::Plan(address) => {
            format!("it depends on `{address}`, which only a plan can work out")
        }
        Cause::Computed(computed) => {
            format!(
                "it depends on `{}`, which only a plan can work out",
                computed.resource
            )
        }
        Cause::Untargeted(address) => {
            format!(
                "it reads an instance of `{address}` that the targets leave out, which fails the plan unless that is in the state"
            )
        }
        Cause::NoValue(address) => format!("`{address}` has no known value"),
        Cause::RunTime(name) => format!("`{name}` is only known at run time"),
        Cause::AnyInstance => "it differs between instances that are unknown".to_owned(),
        Cause::Undeclared(address) => format!("`{address}` is not declared"),
        Cause::SyntaxError(address) => format!("`{address}` has a syntax error"),
        Cause::Misfit(address) => format!("the value of `{address}` does not fit its type"),
        Cause::ModuleUnavailable(address) => {
            format!("it depends on `{address}`, which cannot be read")
        }
        Cause::Cycle => "it depends on itself".to_owned(),
        Cause::Error => "evaluating it gives an error".to_owned(),
        Cause::Limit => describe_limit(Limit::Evaluation),
        Cause::File => "it depends on a file that cannot be read".to_owned(),
        Cause::NotComputed(name) => format!("iac-ls cannot work out `{name}` exactly here"),
    }
}

pub(crate) fn describe_limit(limit: Limit) -> String {
    match limit {
        Limit::Evaluation => {
            "evaluating it passes the limit on steps or on the size of a value".to_owned()
        }
        Limit::Instances => format!(
            "there are more than the limit of {MAX_INSTANCES} instances in a block, or too many in all"
        ),
    }
}
