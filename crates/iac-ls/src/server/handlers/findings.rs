//! A file's diagnostics, and the fixes and refactorings that are offered with them.

use super::Request;
use crate::server::convert::{from_lsp, to_lsp};
use iac_ide::actions::Offer;
use tower_lsp::lsp_types as lsp;

/// Answers `textDocument/diagnostic`.
pub(crate) fn diagnostics(
    request: &Request,
    params: lsp::DocumentDiagnosticParams,
) -> Option<Vec<lsp::Diagnostic>> {
    let state = &request.state;
    let path = from_lsp::path(&params.text_document.uri);

    let findings = state.check(path.parent()?);
    let shown = findings
        .iter()
        .filter(|finding| finding.location.path() == path && state.shows(finding));

    Some(request.converter().diagnostics(shown.collect()))
}

/// Answers `textDocument/codeAction`.
pub(crate) fn code_actions(
    request: &Request,
    params: lsp::CodeActionParams,
) -> Option<lsp::CodeActionResponse> {
    let file = request.file(&params.text_document.uri)?;
    let document = request.document(&file);
    let converter = request.converter();
    let selection = converter.span(&file.source, params.range);
    let only = params.context.only.as_deref();

    let findings = request.state.check(file.path().parent()?);
    let offer = if request.state.settings.is_companion {
        Offer::OwnRules
    } else {
        Offer::Everything
    };
    let actions = iac_ide::actions::actions(document, selection, &findings, offer);

    let mut offered = lsp::CodeActionResponse::new();
    let mut offers_safe_fix = false;
    for action in &actions {
        if is_wanted(&to_lsp::code_action_kind(action), only) {
            offered.push(converter.code_action(action).into());
            offers_safe_fix |= action.fix.is_safe;
        }
    }

    // It costs several checks, so it is only worked out when asked for, or beside another safe fix.
    if is_wanted(&lsp::CodeActionKind::SOURCE_FIX_ALL, only) && (only.is_some() || offers_safe_fix)
    {
        let edits = iac_ide::actions::fix_all(document, &findings);
        if !edits.is_empty() {
            offered.push(converter.fix_all(&edits).into());
        }
    }
    Some(offered)
}

/// Kinds nest by prefix, and a client may ask for a wider or a narrower one than ours.
fn is_wanted(kind: &lsp::CodeActionKind, only: Option<&[lsp::CodeActionKind]>) -> bool {
    let Some(only) = only else {
        return true;
    };

    let kind = kind.as_str();
    only.iter()
        .map(lsp::CodeActionKind::as_str)
        .any(|wanted| kind.starts_with(wanted) || wanted.starts_with(kind))
}
