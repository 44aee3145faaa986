//! Diagnostics and code actions.

use crate::server::convert::Converter;
use iac_edit::FileEdit;
use iac_ide::actions::{Action, ActionKind};
use iac_lint::{Diagnostic, Severity};
use std::cmp::Reverse;
use tower_lsp::lsp_types as lsp;

/// The most diagnostics that are sent for one file.
const MAX_DIAGNOSTICS: usize = 5_000;
const DIAGNOSTIC_SOURCE: &str = "iac-ls";

impl Converter<'_> {
    /// One file's findings. Of very many, the gravest are kept, and one more counts the rest.
    pub(crate) fn diagnostics(&self, mut findings: Vec<&Diagnostic>) -> Vec<lsp::Diagnostic> {
        let mut diagnostics = Vec::with_capacity(findings.len().min(MAX_DIAGNOSTICS + 1));

        if findings.len() > MAX_DIAGNOSTICS {
            diagnostics.push(too_many_findings(findings.len() - MAX_DIAGNOSTICS));
            findings.sort_by_key(|finding| Reverse(finding.severity));
            findings.truncate(MAX_DIAGNOSTICS);
        }

        for finding in findings {
            diagnostics.push(self.diagnostic(finding));
        }
        diagnostics
    }

    /// A fix or refactoring, with the findings that it settles.
    pub(crate) fn code_action(&self, action: &Action) -> lsp::CodeAction {
        let diagnostics = action
            .diagnostics
            .iter()
            .map(|finding| self.diagnostic(finding));

        lsp::CodeAction {
            title: action.fix.title.clone(),
            kind: Some(code_action_kind(action)),
            edit: Some(self.workspace_edit(&action.fix.change.edits())),
            diagnostics: Some(diagnostics.collect()),
            is_preferred: Some(action.fix.is_safe),
            ..Default::default()
        }
    }

    /// The code action whose edits apply every safe fix in a file.
    pub(crate) fn fix_all(&self, kind: lsp::CodeActionKind, edits: &[FileEdit]) -> lsp::CodeAction {
        lsp::CodeAction {
            title: "Apply every safe fix in this file".to_owned(),
            kind: Some(kind),
            edit: Some(self.workspace_edit(edits)),
            ..Default::default()
        }
    }

    fn diagnostic(&self, finding: &Diagnostic) -> lsp::Diagnostic {
        let severity = match finding.severity {
            Severity::Error => lsp::DiagnosticSeverity::ERROR,
            Severity::Warning => lsp::DiagnosticSeverity::WARNING,
            Severity::Hint => lsp::DiagnosticSeverity::HINT,
        };
        let tags = match finding.rule.code {
            "unused-declaration" => Some(vec![lsp::DiagnosticTag::UNNECESSARY]),
            "deprecated" => Some(vec![lsp::DiagnosticTag::DEPRECATED]),
            _ => None,
        };

        lsp::Diagnostic {
            range: self.range(&finding.location.source, finding.location.span),
            severity: Some(severity),
            code: Some(lsp::NumberOrString::String(finding.rule.code.to_owned())),
            source: Some(DIAGNOSTIC_SOURCE.to_owned()),
            message: finding.message.clone(),
            related_information: self.related(finding),
            tags,
            ..Default::default()
        }
    }

    fn related(&self, finding: &Diagnostic) -> Option<Vec<lsp::DiagnosticRelatedInformation>> {
        if finding.related.is_empty() {
            return None;
        }

        let mut related = Vec::with_capacity(finding.related.len());
        for (location, note) in &finding.related {
            related.push(lsp::DiagnosticRelatedInformation {
                location: self.location(location),
                message: note.clone(),
            });
        }
        Some(related)
    }
}

/// The answer to a client that pulls a file's diagnostics.
pub(crate) fn diagnostic_report(
    items: Vec<lsp::Diagnostic>,
) -> lsp::DocumentDiagnosticReportResult {
    let report = lsp::RelatedFullDocumentDiagnosticReport {
        related_documents: None,
        full_document_diagnostic_report: lsp::FullDocumentDiagnosticReport {
            result_id: None,
            items,
        },
    };
    lsp::DocumentDiagnosticReport::Full(report).into()
}

/// The kind by which a client asks for `action`.
pub(crate) fn code_action_kind(action: &Action) -> lsp::CodeActionKind {
    match action.kind {
        ActionKind::QuickFix => lsp::CodeActionKind::QUICKFIX,
        ActionKind::Rewrite => lsp::CodeActionKind::REFACTOR_REWRITE,
        ActionKind::Extract => lsp::CodeActionKind::REFACTOR_EXTRACT,
    }
}

fn too_many_findings(left_out: usize) -> lsp::Diagnostic {
    let more = iac_model::plural(left_out, "more finding");

    lsp::Diagnostic {
        message: format!(
            "This file has {more} than the editor is sent; \
             `iac-ls --check --hints` lists them all"
        ),
        code: Some(lsp::NumberOrString::String("too-many-findings".to_owned())),
        severity: Some(lsp::DiagnosticSeverity::INFORMATION),
        source: Some(DIAGNOSTIC_SOURCE.to_owned()),
        ..Default::default()
    }
}
