//! `iac-ls/impact`.

use super::Request;
use crate::answer::{Answer, Place};
use crate::server::convert::from_lsp;
use crate::server::errors::Refusal;
use iac_graph::{Impact, Mode};
use iac_ide::targeting::{self, Subject};
use iac_model::{Location, SourceFile, Target};
use iac_sema::relative_path;
use iac_wording::Shell;
use iac_workspace::Root;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::Arc;
use tower_lsp::lsp_types as lsp;

/// The parameters of the request. `docs/protocol.md` says which go together.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ImpactParams {
    text_document: Option<lsp::TextDocumentIdentifier>,
    position: Option<lsp::Position>,
    /// In the document's module.
    address: Option<String>,
    root: Option<lsp::Url>,
    /// In the root.
    block: Option<String>,
    #[serde(default)]
    addresses: Vec<String>,
    #[serde(default)]
    mode: Mode,
    shell: Option<Shell>,
}

/// A place as `iac-ls target` prints it, and as an editor can open it.
#[derive(Serialize)]
struct EditorPlace {
    #[serde(flatten)]
    place: Place,
    #[serde(flatten)]
    location: lsp::Location,
}

/// Answers the request.
pub(crate) fn impact(request: &Request, params: ImpactParams) -> Result<Value, Refusal> {
    let workspace = &request.state.workspace;
    let root = |uri| workspace.root(&from_lsp::path(uri));
    let has_place = params.text_document.is_some() && params.position.is_some();

    let subjects = match (&params.root, &params.block) {
        (Some(uri), Some(block)) => Vec::from_iter(followed(request, &root(uri), block, &params)?),
        _ if has_place => match cursor(request, &params) {
            Some((file, offset)) => targeting::subjects(request.document(&file), offset),
            None => Vec::new(),
        },
        (Some(uri), None) => {
            let answer = answer_for_addresses(request, &root(uri), &params)?;
            return Ok(json!({ "answers": [answer] }));
        }
        (None, _) => return Err(Refusal::NothingToTarget),
    };

    let mut answers = Vec::new();
    for subject in subjects {
        let [impact] = subject.impacts(workspace, [params.mode]);
        let mut answer = answer_json(request, &subject.root, &impact, params.shell);
        answer["block"] = json!(subject.address());
        answer["header"] = json!(request.converter().location(&subject.location));
        answers.push(answer);
    }
    Ok(json!({ "answers": answers }))
}

fn cursor(request: &Request, params: &ImpactParams) -> Option<(Arc<SourceFile>, u32)> {
    let file = request.file(&params.text_document.as_ref()?.uri)?;
    let offset = match &params.address {
        Some(address) => targeting::offset_of(&file, address)?,
        None => request.converter().offset(&file.source, params.position?),
    };
    Some((file, offset))
}

/// The block that had the address `block`. Its place, if the client has kept track of that, finds
/// it even while its name is retyped.
fn followed(
    request: &Request,
    root: &Arc<Root>,
    block: &str,
    params: &ImpactParams,
) -> Result<Option<Subject>, Refusal> {
    let target = parse(root, block)?;
    let by_name = targeting::subject_named(root, &target);
    let Some((file, offset)) = cursor(request, params) else {
        return Ok(by_name);
    };

    let mut at_place = targeting::subjects_in(root, &file, offset);
    if at_place.len() == 1 {
        return Ok(at_place.pop());
    }

    // Its module is called several times, and the address tells which call is meant.
    let address = by_name.as_ref().map_or(block.to_owned(), Subject::address);
    at_place.retain(|subject| address.starts_with(subject.prefix()));
    Ok(at_place.pop().or(by_name))
}

fn answer_for_addresses(
    request: &Request,
    root: &Root,
    params: &ImpactParams,
) -> Result<Value, Refusal> {
    let mut targets = Vec::new();
    for address in &params.addresses {
        targets.push(parse(root, address)?);
    }

    let workspace = &request.state.workspace;
    let [impact] = targeting::impacts(workspace, root, [params.mode], |_| targets.clone().into());
    Ok(answer_json(request, root, &impact, params.shell))
}

fn parse(root: &Root, address: &str) -> Result<Target, Refusal> {
    Target::parse(address, root.tree.root().engine).map_err(|reason| Refusal::InvalidAddress {
        address: address.to_owned(),
        reason,
    })
}

fn answer_json(request: &Request, root: &Root, impact: &Impact, shell: Option<Shell>) -> Value {
    let shell = shell.unwrap_or(request.state.settings.shell);
    let command = targeting::command(&request.state.workspace, root, impact, shell, &[]);

    let converter = request.converter();
    let place = |location: &Location| EditorPlace {
        place: Place {
            path: relative_path(root.folder(), location.path()),
            line: location.line(),
        },
        location: converter.location(location),
    };

    let mut answer = json!(Answer::new(impact, &command, &place));
    answer["root"] = json!(converter.uri(root.folder()));
    answer
}
