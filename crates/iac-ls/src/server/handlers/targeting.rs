//! The requests that show what `-target` would reach: the hover, code lenses and `iac-ls/impact`.

use super::{Request, require_listable};
use crate::answer::{Answer, Place};
use crate::server::convert::from_lsp;
use crate::server::errors::Refusal;
use iac_graph::{Impact, Mode};
use iac_ide::markup::Style;
use iac_ide::targeting;
use iac_model::{Location, SourceFile, Target};
use iac_sema::relative_path;
use iac_wording::Shell;
use iac_workspace::Root;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp::lsp_types as lsp;

/// Answers `textDocument/hover`.
pub(crate) fn hover(request: &Request, params: lsp::HoverParams) -> Option<lsp::Hover> {
    let state = &request.state;
    let place = &params.text_document_position_params;
    let (file, offset) = request.cursor(place)?;
    let converter = request.converter();

    let link = |location: &Location| {
        let uri = converter.uri(location.path());
        format!("{uri}#L{}", location.line())
    };
    let command_link = |command: &str, answer: usize| {
        if !state.client.command_links {
            return None;
        }
        Some(command_uri(command, place, answer))
    };
    let options = iac_ide::hover::Options {
        style: Style {
            is_markdown: state.client.markdown_hovers,
            link: &link,
            command_link: &command_link,
        },
        shell: state.settings.shell,
        is_companion: state.settings.is_companion,
        is_indexing: may_have_unknown_callers(request, &file),
    };

    let (span, text) = iac_ide::hover::hover(request.document(&file), offset, options)?;
    Some(converter.hover(&file.source, span, text))
}

/// A link that has the client run `command` on the answer with that index at `place`.
fn command_uri(command: &str, place: &lsp::TextDocumentPositionParams, answer: usize) -> String {
    let arguments = json!([{
        "textDocument": place.text_document,
        "position": place.position,
        "answer": answer,
    }])
    .to_string();

    let query = utf8_percent_encode(&arguments, NON_ALPHANUMERIC);
    format!("command:{command}?{query}")
}

/// Until the index is there, any module but one at the top of the workspace may yet get a caller.
fn may_have_unknown_callers(request: &Request, file: &SourceFile) -> bool {
    let folders = &request.state.workspace_folders;
    if request.index.is_some() || folders.is_empty() {
        return false;
    }

    let own_folder = file.path().parent();
    !folders.iter().any(|folder| own_folder == Some(folder))
}

/// Answers `textDocument/codeLens`. Titles are costly, so [`lens_command`] adds them later.
pub(crate) fn code_lenses(
    request: &Request,
    params: lsp::CodeLensParams,
) -> Result<Option<Vec<lsp::CodeLens>>, Refusal> {
    let Some(file) = request.file(&params.text_document.uri) else {
        return Ok(None);
    };
    require_listable(&file)?;
    if !request.state.settings.code_lens {
        return Ok(Some(Vec::new()));
    }

    let converter = request.converter();
    let mut lenses = Vec::new();
    for span in targeting::lenses(&file) {
        let range = converter.range(&file.source, span);
        let place = json!({ "textDocument": params.text_document, "position": range.start });
        lenses.push(lsp::CodeLens {
            range,
            command: None,
            data: Some(place),
        });
    }
    Ok(Some(lenses))
}

/// The title and command of a lens, for `codeLens/resolve`.
pub(crate) fn lens_command(request: &Request, lens: lsp::CodeLens) -> Option<lsp::Command> {
    let data = lens.data?;
    let place = lsp::TextDocumentPositionParams::deserialize(&data).ok()?;
    let (file, offset) = request.cursor(&place)?;

    Some(lsp::Command {
        title: targeting::lens_title(request.document(&file), offset)?,
        command: "iac-ls.showImpact".to_owned(),
        arguments: Some(vec![data]),
    })
}

/// The parameters of `iac-ls/impact`: a document and a position, or a root module and addresses.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ImpactParams {
    text_document: Option<lsp::TextDocumentIdentifier>,
    position: Option<lsp::Position>,
    root: Option<lsp::Url>,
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

/// Answers `iac-ls/impact`.
pub(crate) fn impact(request: &Request, params: ImpactParams) -> Result<Value, Refusal> {
    let answers = if let Some(document) = &params.text_document
        && let Some(position) = params.position
    {
        let place = lsp::TextDocumentPositionParams::new(document.clone(), position);
        answers_at(request, &place, &params)
    } else if let Some(root) = &params.root {
        vec![answer_for_addresses(request, root, &params)?]
    } else {
        return Err(Refusal::NothingToTarget);
    };

    Ok(json!({ "answers": answers }))
}

/// One answer for every use of the block at `place` in a root module.
fn answers_at(
    request: &Request,
    place: &lsp::TextDocumentPositionParams,
    params: &ImpactParams,
) -> Vec<Value> {
    let Some((file, offset)) = request.cursor(place) else {
        return Vec::new();
    };

    let mut answers = Vec::new();
    for subject in targeting::subjects(request.document(&file), offset) {
        let [impact] = subject.impacts(&request.state.workspace, [params.mode]);
        answers.push(answer_json(request, &subject.root, &impact, params.shell));
    }
    answers
}

fn answer_for_addresses(
    request: &Request,
    root: &lsp::Url,
    params: &ImpactParams,
) -> Result<Value, Refusal> {
    let workspace = &request.state.workspace;
    let root = workspace.root(&from_lsp::path(root));

    let mut targets = Vec::new();
    for address in &params.addresses {
        match Target::parse(address, root.tree.root().engine) {
            Ok(target) => targets.push(target),
            Err(reason) => {
                let address = address.clone();
                return Err(Refusal::InvalidAddress { address, reason });
            }
        }
    }

    let [impact] = targeting::impacts(workspace, &root, [params.mode], |_| targets);
    Ok(answer_json(request, &root, &impact, params.shell))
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
