//! The command that runs the plan of an answer.

use crate::shell::Shell;
use iac_graph::{ClosedModule, Impact, Mode};
use iac_model::Engine;
use iac_sema::WorkspaceOrigin;

/// A further option of `plan`, such as `-var-file`, with its value.
#[derive(Clone)]
pub struct Flag {
    pub name: &'static str,
    pub value: String,
}

/// The command, to be run in the root's folder. It is empty if none selects what was asked about:
/// without a target, it would plan everything.
pub fn command(impact: &Impact, shell: Shell, flags: &[Flag]) -> String {
    if !impact.has_command() {
        return String::new();
    }

    let (engine, selector) = match impact.mode {
        Mode::Exclude => (Engine::Tofu, "-exclude"),
        Mode::Target | Mode::Destroy => (impact.engine, "-target"),
    };

    let program = if impact.assumed.is_terragrunt {
        "terragrunt"
    } else {
        engine.program()
    };
    let mut words = vec![program.to_owned(), "plan".to_owned()];
    if impact.mode == Mode::Destroy {
        words.push("-destroy".to_owned());
    }
    for flag in flags {
        words.push(shell.option(flag.name, &flag.value));
    }
    for target in &impact.targets {
        words.push(shell.option(selector, &target.to_string()));
    }
    let command = words.join(" ");

    match (&impact.assumed.workspace, impact.assumed.workspace_origin) {
        (Some(name), WorkspaceOrigin::Chosen) => {
            shell.with_variable("TF_WORKSPACE", name, &command)
        }
        _ => command,
    }
}

/// The command that installs a closed module, if one would. It needs no backend or credentials.
pub fn opening_command(module: &ClosedModule, engine: Engine) -> Option<String> {
    if !module.reason.can_be_installed() {
        return None;
    }
    Some(format!("{} get", engine.program()))
}
