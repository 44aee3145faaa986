//! `unknown-state-output`.

use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_model::{Declaration, Exposure, Kind};
use iac_sema::{ScopeId, StateUse, States, relative_path, state_uses};

static RULE: Rule = Rule {
    code: "unknown-state-output",
    severity: Severity::Warning,
    reach: Reach::Unit,
    summary: "A `terraform_remote_state` is asked for an output that its root does not have",
    explanation: "\
The root is the one whose backend has the state that the block names. If several may, or none of the
repository does, nothing is reported.

It is a warning because a state keeps a removed output until its root is applied again.",
    wrong: r#"
#- main.tf
data "terraform_remote_state" "network" {
  backend = "local"
  config  = { path = "network/terraform.tfstate" }
}

output "vpc" {
  value = data.terraform_remote_state.network.outputs.vpc
}
#- network/main.tf
output "vpc_id" {
  value = "vpc-1"
}
"#,
    right: r#"
#- main.tf
data "terraform_remote_state" "network" {
  backend = "local"
  config  = { path = "network/terraform.tfstate" }
}

output "vpc" {
  value = data.terraform_remote_state.network.outputs.vpc_id
}
#- network/main.tf
output "vpc_id" {
  value = "vpc-1"
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE, Check::Unit(check));

fn check(cx: &mut Context) {
    let (unit, tree) = (cx.unit, cx.tree);
    let Some(states) = unit.states() else {
        return;
    };

    for (scope, module) in tree.modules() {
        for used in state_uses(module) {
            check_use(cx, states, scope, &used);
        }
    }
}

fn check_use(cx: &mut Context, states: &dyn States, scope: ScopeId, used: &StateUse) -> Option<()> {
    let (step, block) = (used.output?, used.reference.declaration()?);
    let name = step.name().filter(|name| !name.is_empty())?;

    let exposure = used.reference.guards().exposure();
    if exposure == Exposure::Caught || has_default(block, name) {
        return None;
    }

    let writers = states.writers(scope, block.id, used.key.as_ref())?;
    let mut lacking: Vec<_> = writers
        .iter()
        .map(|root| cx.workspace.module(root))
        .collect();
    lacking.retain(|module| module.named(Kind::Output, name).is_none() && !module.may_hide(name));

    // A branch or a computed key may keep the read from the roots that lack it.
    let is_of_each = exposure == Exposure::Certain && (!block.is_repeated() || used.key.is_some());
    if lacking.len() < writers.len() && !is_of_each {
        return None;
    }

    let writer = lacking.first()?;
    let root = relative_path(&cx.folder.path, writer.run_folder());
    let message = format!("`{root}`, which writes this state, has no output `{name}`");

    let location = used.location();
    let call = cx
        .tree
        .calls_to(scope)
        .first()
        .map(|call| call.block.location());

    if cx.workspace.is_installed(location.path()) {
        cx.warning(&RULE, call?, message)
            .see(location, "It is read here");
    } else if call.is_some() {
        cx.warning(&RULE, location, message).origin = call;
    } else {
        let outputs = writer.of_kind(Kind::Output).map(Declaration::name);
        let near = cx.closest(name, outputs);
        cx.warning(&RULE, location.clone(), message)
            .suggest(near, location);
    }

    Some(())
}

fn has_default(block: Declaration, name: &str) -> bool {
    block.argument("defaults").is_some_and(|defaults| {
        let written = &defaults.node.value;
        written.as_object().is_none() || written.entry(name).is_some()
    })
}
