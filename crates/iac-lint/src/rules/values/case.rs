//! One refusal with its surroundings, from which a finding is worded.

use super::written_files::WrittenFiles;
use crate::describe::code_or;
use crate::diagnostic::{Diagnostic, Fix};
use crate::rule::Rule;
use iac_edit::Change;
use iac_model::{Declaration, Kind, Located, Location, Section, SourceFile};
use iac_sema::{Reason, Refusal, ScopeId, Values};
use iac_syntax::{Attribute, Edit, Expr, Span};
use iac_value::Fault;
use std::cell::OnceCell;
use std::sync::Arc;

/// The file and span of a refusal, any span in a template, and the field that a provider's rule is about.
pub(super) type Identity = (
    *const SourceFile,
    Span,
    Option<Span>,
    Option<smol_str::SmolStr>,
);

/// A refusal, and the run that met it.
pub(super) struct Case<'a> {
    pub(super) values: &'a Values<'a>,
    pub(super) scope: ScopeId,
    pub(super) block: Declaration<'a>,
    pub(super) refusal: Refusal<'a>,
    /// The cases of one run share it.
    pub(super) written_files: &'a OnceCell<WrittenFiles>,
}

/// The text that a fault's own spans are in, which is a template's if the fault is in one.
pub(super) struct Site<'a> {
    text: &'a str,
    pub(super) span: Span,
}

impl Site<'_> {
    /// It is empty if the text is not at hand.
    pub(super) fn text(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// What to call the value at `span`.
    pub(super) fn name(&self, span: Span) -> String {
        code_or(self.text(span), "this value")
    }
}

impl<'a> Case<'a> {
    pub(super) fn identity(&self) -> Identity {
        let in_template = match &self.refusal.reason {
            Reason::Fault(fault) => fault.template.as_ref().map(|place| place.span),
            _ => None,
        };

        let about = match &self.refusal.reason {
            Reason::ProviderRule(breach) => Some(breach.name.clone()),
            _ => None,
        };
        (
            Arc::as_ptr(self.file()),
            self.refusal.span,
            in_template,
            about,
        )
    }

    /// Whether another run is sure of the same refusal, if it finds that at all.
    pub(super) fn is_met_by(&self, run: &Values) -> Option<bool> {
        run.meets(self.scope, self.block, &self.refusal)
    }

    pub(super) fn is_failed_validation(&self) -> bool {
        matches!(
            self.refusal.reason,
            Reason::FailedCondition(Section::Validation, _)
        )
    }

    pub(super) fn file(&self) -> &'a Arc<SourceFile> {
        self.refusal.file
    }

    /// Not for a rule of the provider's, which may be about a whole body.
    pub(super) fn argument(&self) -> Located<'a, Attribute> {
        Located {
            file: self.refusal.file,
            node: self
                .refusal
                .argument
                .expect("every other reason is about an argument"),
        }
    }

    /// The whole value of the argument.
    pub(super) fn written(&self) -> &'a Expr {
        &self.argument().node.value
    }

    pub(super) fn argument_name(&self) -> &'a str {
        &self.argument().node.name.text
    }

    pub(super) fn text(&self, span: Span) -> &'a str {
        &self.file().text()[span]
    }

    /// What to call the value at fault.
    pub(super) fn name(&self) -> String {
        code_or(self.text(self.refusal.span), "this value")
    }

    pub(super) fn site_of<'s>(&'s self, fault: &Fault, template: Option<&'s Location>) -> Site<'s> {
        match &fault.template {
            Some(place) => Site {
                text: template.map_or("", |template| &template.source.text),
                span: place.span,
            },
            None => Site {
                text: self.file().text(),
                span: self.refusal.span,
            },
        }
    }

    /// A finding at the part that is at fault, which points to where that comes from.
    pub(super) fn finding(&self, rule: &'static Rule, message: impl AsRef<str>) -> Diagnostic {
        let span = self.refusal.span;
        let mut finding = Diagnostic::new(rule, rule.severity, self.file().at(span), message);

        if let Some(source) = self.declaration_behind(span) {
            let note = format!("`{}` is declared here", source.address());
            finding.see(source.location(), note);
        }
        finding
    }

    /// What the reference at `span` names, if that is one reference or a part of one.
    pub(super) fn declaration_behind(&self, span: Span) -> Option<Declaration<'a>> {
        let reference = self.block.references().find(|reference| {
            Arc::ptr_eq(reference.file, self.file()) && reference.node.whole_span().covers(span)
        })?;

        reference
            .declaration()
            .filter(|source| source.kind() != Kind::Provider)
    }

    /// The smallest expression that covers `span`.
    pub(super) fn expression_at(&self, span: Span) -> &'a Expr {
        let mut smallest = self.written();
        self.written().walk(&mut |expr| {
            if expr.span.covers(span) && expr.span.len() <= smallest.span.len() {
                smallest = expr;
            }
        });
        smallest
    }

    /// A fix that edits the argument's value. JSON would need the new text escaped, so it gets none.
    pub(super) fn choice(&self, title: &str, edits: impl IntoIterator<Item = Edit>) -> Option<Fix> {
        if self.file().is_json {
            return None;
        }

        let change = Change::rewrite_expression(self.file(), self.written().span, edits).ok()?;
        Some(Fix::choice(title, change))
    }

    /// A fix that passes the text at `span` to a function.
    pub(super) fn wrapped(&self, title: &str, function: &str, span: Span) -> Option<Fix> {
        let opening = Edit::insert(span.start, format!("{function}("));
        self.choice(title, [opening, Edit::insert(span.end, ")")])
    }
}
