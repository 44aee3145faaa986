//! The surprising things about an answer.

use crate::instances::why_unknown;
use iac_graph::{Impact, Mode, Note, Unaddressed};
use iac_model::{Address, Key, Location, plural};
use iac_sema::relative_path;
use serde::Serialize;

const MAX_KEYS_SHOWN: usize = 12;
const MAX_BLOCKS_SHOWN: usize = 5;

/// A note in words.
#[derive(Serialize)]
pub struct NoteText {
    /// What programs tell notes apart by.
    pub code: &'static str,
    pub message: String,
}

/// One of the notes of `impact`.
pub fn describe_note(note: &Note, impact: &Impact) -> NoteText {
    NoteText {
        code: code(note),
        message: message(note, impact),
    }
}

fn code(note: &Note) -> &'static str {
    match note {
        Note::NoAddress(_) => "no-address",
        Note::Widened(_) => "widened",
        Note::MissingModuleKey { .. } => "missing-module-key",
        Note::NoSuchKey { .. } => "no-such-key",
        Note::KeyDoesNotNarrow { .. } => "key-does-not-narrow",
        Note::DependsOnState { .. } => "depends-on-state",
        Note::WholeModule { .. } => "whole-module",
        Note::PendingMove { .. } => "pending-move",
        Note::OldAddress { .. } => "old-address",
        Note::Workspace(_) => "workspace",
        Note::UnknownVariables(_) => "variables",
    }
}

fn message(note: &Note, impact: &Impact) -> String {
    let place = |location: &Location| {
        format!(
            "{}:{}",
            relative_path(&impact.root, location.path()),
            location.line()
        )
    };

    match note {
        Note::NoAddress(block) => format!(
            "There is no command, since {}. Take a key from `{} state list`, as in `{}`; `{}` \
             alone would take the whole module.",
            lacks_key(block),
            impact.engine.program(),
            block.example,
            block.call
        ),
        Note::Widened(block) => {
            format!(
                "All of `{}` is targeted, since {}.",
                block.call,
                lacks_key(block)
            )
        }
        Note::MissingModuleKey {
            target,
            call,
            meant,
        } => {
            format!(
                "`{target}` selects nothing, because `{call}` is repeated and needs a key here, as in `{meant}`."
            )
        }
        Note::NoSuchKey {
            target,
            block,
            key,
            existing,
            is_repeated,
        } => {
            let existing = if *is_repeated {
                existing_keys(block, existing)
            } else {
                "It takes no key".to_owned()
            };
            format!("`{target}` selects nothing: `{block}` has no key `{key}`. {existing}.")
        }
        Note::KeyDoesNotNarrow { address, instances } => format!(
            "A key narrows the target, but not its dependencies: all {instances} instances of \
             `{address}` are planned."
        ),
        Note::DependsOnState { addresses } => format!(
            "The instances of {} are those from an empty state. They are built from a resource that \
             the targets take only in part, and Terraform also counts its instances in the state, so \
             a real plan may take more.",
            listing(addresses, MAX_BLOCKS_SHOWN)
        ),
        Note::WholeModule {
            address,
            argument,
            location,
            resources,
            call,
            example_key,
            output,
        } => {
            let key = example_key.as_ref().map(Key::to_string).unwrap_or_default();
            let output = output.as_deref().unwrap_or("OUTPUT");
            format!(
                "The reference to `{address}` in `{argument}` ({}) takes the whole module, with its \
                 {}. `{call}{key}.{output}` would take only what that output needs.",
                place(location),
                plural(*resources, "resource"),
            )
        }
        Note::PendingMove {
            from,
            to,
            location,
            others,
        } => {
            let condition = if impact.mode == Mode::Exclude {
                "neither is excluded"
            } else {
                "both are targeted"
            };
            let mut message = format!(
                "If the `moved` block from `{from}` to `{to}` ({}) is not yet applied, the plan fails \
                 unless {condition}.",
                place(location)
            );
            if *others > 0 {
                message += &format!(
                    " The same goes for {}.",
                    plural(*others, "other `moved` block")
                );
            }
            message
        }
        Note::OldAddress { target, location } => format!(
            "`{target}` is an old address ({}), so it selects only what the state still has there.",
            place(location)
        ),
        Note::Workspace(name) => format!(
            "The instances depend on the workspace, and are those of `{name}`. `--workspace`, or \
             the editor's picker, names another."
        ),
        Note::UnknownVariables(reason) => format!("Variables are unknown, because {reason}."),
    }
}

fn lacks_key(block: &Unaddressed) -> String {
    format!(
        "the address of `{}` needs a key of `{}`, and those are unknown because {}",
        block.block,
        block.call,
        why_unknown(&block.reason.clone().into())
    )
}

fn existing_keys(block: &Address, keys: &[Key]) -> String {
    if keys.is_empty() {
        return "It has no instances".to_owned();
    }

    let instances: Vec<String> = keys.iter().map(|key| format!("{block}{key}")).collect();
    format!("It has {}", listing(&instances, MAX_KEYS_SHOWN))
}

/// "`a`, `b` and 3 more"
fn listing(names: &[String], limit: usize) -> String {
    let shown: Vec<String> = names
        .iter()
        .take(limit)
        .map(|name| format!("`{name}`"))
        .collect();

    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
