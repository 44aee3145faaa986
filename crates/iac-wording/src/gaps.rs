//! Why an answer is incomplete.

use crate::instances::describe_limit;
use iac_graph::Blind;
use iac_graph::{Gap, GapReason, GapSubject};
use iac_model::plural;
use iac_sema::relative_path;
use serde::Serialize;
use std::path::Path;

/// A gap in words.
#[derive(Serialize)]
pub struct GapText {
    /// A block's address, a file's path from the root, or a few words.
    pub address: String,
    pub reason: String,
}

/// `root` is the folder that paths are relative to.
pub fn describe_gap(gap: &Gap, root: &Path) -> GapText {
    let address = match &gap.subject {
        GapSubject::Block(address) => address.clone(),
        GapSubject::File(path) => relative_path(root, path),
        GapSubject::RootModule => "the root module".to_owned(),
        GapSubject::Instances => "instances".to_owned(),
        GapSubject::Others => "others".to_owned(),
    };

    GapText {
        address,
        reason: describe_reason(&gap.reason, root),
    }
}

fn describe_reason(reason: &GapReason, root: &Path) -> String {
    const FILES_CHANGED: &str = "files other than configuration changed";

    match reason {
        GapReason::Module(unavailable) => unavailable.to_string(),
        GapReason::Unreadable(cause) => format!("the file cannot be read: {cause}"),
        GapReason::UnknownFile(reason) => reason.clone(),
        GapReason::TooManyToMatch(ty) => format!(
            "too many of `{ty}` are deleted and created to tell which were only renamed, so no `moved` or `removed` block is offered for some"
        ),
        GapReason::UnknownSource(reason) => reason.to_string(),
        GapReason::EarlierSource => {
            "the source of the unit's old version is not at hand; run `iac-ls fetch --since` with that version".to_owned()
        }
        GapReason::SyntaxError { line } => {
            format!("the file does not parse: it has a syntax error on line {line}")
        }
        GapReason::ParserLimit { line } => {
            format!("the file passes a limit of the parser on line {line}")
        }
        GapReason::HiddenByComment { line } => format!(
            "the comment on line {line} hides what follows it, because its line ends in a lone \
             carriage return"
        ),
        GapReason::Duplicate(address) => {
            format!("`{address}` is declared a second time here, and that block was left out")
        }
        GapReason::OverridesNothing(address) => {
            format!("`{address}` overrides nothing here, and that block was left out")
        }
        GapReason::Undeclared(address) => {
            format!("it refers to `{address}`, which is not declared")
        }
        GapReason::Limit(limit) => describe_limit(*limit),
        GapReason::More(count) => format!("{count} more could not be read either"),
        GapReason::EarlierDamage => "its earlier version does not parse".to_owned(),
        GapReason::PresentDamage => {
            "a file of it does not parse or cannot be read, and may hide a change".to_owned()
        }
        GapReason::Untracked(why) => format!("it may have changed: {}", describe_blind(*why)),
        GapReason::ReadsUntracked { file, why } => {
            let (name, why) = (relative_path(root, file), describe_blind(*why));
            format!("it reads `{name}`, which may have changed: {why}")
        }
        GapReason::ReadsUnknownFile => {
            format!("it reads a file whose path is unknown, and {FILES_CHANGED}")
        }
        GapReason::RunsProgram => {
            format!("it runs a program that may read any file, and {FILES_CHANGED}")
        }
        GapReason::SettingsChanged => "provider requirements, locked versions or the backend \
            changed, which may affect any block"
            .to_owned(),
        GapReason::EarlierModule => "the module that the old version calls is not at hand; \
            run `iac-ls fetch --since` with that version"
            .to_owned(),
        GapReason::NoProviderFacts => {
            "iac-ls does not know what its provider does with a change".to_owned()
        }
        GapReason::StandingError { line, message } => format!(
            "line {line} fails in both versions, perhaps for want of the right workspace or \
            variables: {message}"
        ),
        GapReason::PlanFailed => "the plan ended in an error, so it may lack changes".to_owned(),
        GapReason::PlanDeferred(count) => format!(
            "the plan put off {} until a later run",
            plural(*count, "change")
        ),
    }
}

fn describe_blind(why: Blind) -> &'static str {
    match why {
        Blind::Ignored => "git ignores it",
        Blind::OutsideRepository => "it is outside the repository",
        Blind::Submodule => "the earlier commit of its submodule is not at hand",
        Blind::Unreadable => "its earlier version cannot be read",
    }
}
