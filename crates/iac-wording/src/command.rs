//! The command that runs the plan of an answer.

use crate::shell::Shell;
use iac_graph::{Impact, Mode};
use iac_model::Engine;

/// A further option of `plan`, such as `-var-file`, with its value.
#[derive(Clone)]
pub struct Flag {
    pub name: &'static str,
    pub value: String,
}

/// The command, to be run in the root's folder. It is empty when there is no target, since it
/// would then plan everything.
pub fn command(impact: &Impact, shell: Shell, flags: &[Flag]) -> String {
    if impact.targets.is_empty() {
        return String::new();
    }

    let (engine, selector) = match impact.mode {
        Mode::Exclude => (Engine::Tofu, "-exclude"),
        Mode::Target | Mode::Destroy => (impact.engine, "-target"),
    };

    let mut words = vec![engine.program().to_owned(), "plan".to_owned()];
    if impact.mode == Mode::Destroy {
        words.push("-destroy".to_owned());
    }
    for flag in flags {
        words.push(shell.option(flag.name, &flag.value));
    }
    for target in &impact.targets {
        words.push(shell.option(selector, &target.to_string()));
    }
    words.join(" ")
}
