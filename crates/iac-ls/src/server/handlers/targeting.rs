//! The hover, code lenses and `iac-ls/impact`.

use super::{Request, refusal};
use crate::answer::{Answer, Place};
use crate::server::documents::path_of;
use iac_graph::{Impact, Mode, Shell, Target, relative_path};
use iac_ide::markup::Style;
use iac_ide::targeting;
use iac_workspace::Root;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::server) struct ImpactParams {
    text_document: Option<TextDocumentIdentifier>,
    position: Option<Position>,
    root: Option<Url>,
    #[serde(default)]
    addresses: Vec<String>,
    #[serde(default)]
    mode: Mode,
    shell: Option<Shell>,
}

#[derive(Serialize)]
struct EditorPlace {
    #[serde(flatten)]
    place: Place,
    #[serde(flatten)]
    location: Location,
}

pub(in crate::server) fn hover(request: &Request, params: HoverParams) -> Option<Hover> {
    let (state, place) = (&request.state, &params.text_document_position_params);
    request.at(place, |document, offset, converter| {
        let link = |location: &iac_model::Location| format!("{}#L{}", converter.uri(location.path()), location.line());
        let command_link = |command: &str, answer: usize| {
            let arguments =
                json!([{ "textDocument": place.text_document, "position": place.position, "answer": answer }])
                    .to_string();
            state.client.command_links.then(|| {
                format!(
                    "command:{command}?{}",
                    percent_encoding::utf8_percent_encode(&arguments, percent_encoding::NON_ALPHANUMERIC)
                )
            })
        };
        let style = Style { is_markdown: state.client.markdown_hovers, link: &link, command_link: &command_link };
        let is_indexing = request.folders.is_none()
            && !state.roots.is_empty()
            && !state.roots.iter().any(|root| document.file.path().parent() == Some(root));
        let options = iac_ide::hover::Options {
            style,
            shell: state.settings.shell,
            is_companion: state.settings.is_companion,
            is_indexing,
        };
        let (span, value) = iac_ide::hover::hover(document, offset, options)?;
        let kind = if style.is_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
        Some(Hover {
            contents: HoverContents::Markup(MarkupContent { kind, value }),
            range: Some(converter.range(&document.file.source, span)),
        })
    })
}

pub(in crate::server) fn code_lens(
    request: &Request,
    params: CodeLensParams,
) -> Option<Result<Vec<CodeLens>>> {
    request.per_block(&params.text_document.uri, |document, converter| {
        let lens = |span| {
            let range = converter.range(&document.file.source, span);
            CodeLens {
                range,
                command: None,
                data: Some(
                    json!({ "textDocument": params.text_document, "position": range.start }),
                ),
            }
        };
        let spans = request
            .state
            .settings
            .code_lens
            .then(|| targeting::lenses(document.file));
        Some(spans.into_iter().flatten().map(lens).collect())
    })
}

pub(in crate::server) fn lens_command(request: &Request, lens: CodeLens) -> Option<Command> {
    let title = request.at(
        &TextDocumentPositionParams::deserialize(lens.data.as_ref()?).ok()?,
        |document, offset, _| targeting::lens_title(document, offset),
    )?;
    Some(Command {
        title,
        command: "iac-ls.showImpact".to_owned(),
        arguments: Some(vec![lens.data?]),
    })
}

pub(in crate::server) fn impact(request: &Request, params: ImpactParams) -> Option<Result<Value>> {
    let (workspace, converter) = (&request.state.workspace, request.state.converter());
    let answer = |root: &Root, [impact]: [Impact; 1]| {
        let command = targeting::command(
            workspace,
            root,
            &impact,
            params.shell.unwrap_or(request.state.settings.shell),
            &[],
        );
        let place = |at: &iac_model::Location| EditorPlace {
            place: Place {
                path: relative_path(root.folder(), at.path()),
                line: at.line(),
            },
            location: converter.location(at),
        };
        let mut answer = json!(Answer::new(&impact, &command, &place));
        answer["root"] = json!(converter.uri(root.folder()));
        answer
    };
    let answers = match (
        params.text_document.clone().zip(params.position),
        &params.root,
    ) {
        (Some((text_document, position)), _) => {
            let subjects = request.at(
                &TextDocumentPositionParams {
                    text_document,
                    position,
                },
                |document, offset, _| Some(targeting::subjects(document, offset)),
            );
            Ok(subjects
                .iter()
                .flatten()
                .map(|subject| answer(&subject.root, subject.impacts(workspace, [params.mode])))
                .collect())
        }
        (None, Some(uri)) => {
            let root = workspace.root(&path_of(uri));
            let parse = |address: &String| {
                Target::parse(address, root.tree.root().engine).map_err(|reason| {
                    refusal(format!("`{address}` is not a valid address: {reason}"))
                })
            };
            let targets = params
                .addresses
                .iter()
                .map(parse)
                .collect::<Result<Vec<_>>>();
            targets.map(|targets| {
                vec![answer(
                    &root,
                    targeting::impacts(workspace, &root, [params.mode], |_| targets),
                )]
            })
        }
        _ => Err(Error::invalid_params(
            "give `textDocument` and `position`, or `root` and `addresses`",
        )),
    };
    Some(answers.map(|answers: Vec<Value>| json!({ "answers": answers })))
}
