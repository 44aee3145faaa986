//! How far a schema's word counts for one declaration, and so how grave each finding is.

use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::rule::{Rule, Severity};
use iac_model::{BodyItem, Declaration, Located, Location, Nested, Section, Slot};
use iac_schema::{Block as Shape, Field, Provider};
use iac_sema::Trust;
use iac_syntax::{Body, Name};

/// The state of the walk through one declaration.
pub(super) struct Checker<'c, 'a> {
    pub(super) cx: &'c mut Context<'a>,
    pub(super) trust: Trust,
    /// Whether Terraform is sure to look at the body that the walk is in.
    pub(super) is_evaluated: bool,
    declaration: Declaration<'a>,
    provider: Provider<'a>,
}

/// What holds the items that the walk is at.
#[derive(Clone, Copy)]
pub(super) enum Holder<'a> {
    Declaration(Declaration<'a>),
    Block(Nested<'a>),
}

impl<'c, 'a> Checker<'c, 'a> {
    pub(super) fn new(
        cx: &'c mut Context<'a>,
        declaration: Declaration<'a>,
        provider: Provider<'a>,
        trust: Trust,
    ) -> Self {
        Self {
            cx,
            trust,
            is_evaluated: true,
            declaration,
            provider,
        }
    }

    /// Reports an error where Terraform is sure to refuse it. Where that is likely but not sure,
    /// the severity is `in_doubt`, and without one nothing is reported.
    pub(super) fn report(
        &mut self,
        rule: &'static Rule,
        in_doubt: Option<Severity>,
        location: Location,
        mut message: String,
    ) -> Option<&mut Diagnostic> {
        if !self.can_report() {
            return None;
        }

        let is_exact = self.trust == Trust::Exact;
        let severity = if is_exact && self.is_evaluated {
            Severity::Error
        } else {
            in_doubt?
        };
        if !is_exact {
            message += ", as of provider version ";
            message += self.provider.version();
        }
        Some(self.cx.report(rule, severity, location, message))
    }

    /// Reports a name that `shape` lacks, and that the language does not have here either.
    /// In doubt, only a near miss is worth a warning.
    pub(super) fn report_unknown(
        &mut self,
        rule: &'static Rule,
        name: Located<Name>,
        shape: Shape,
        of_language: Option<Shape>,
        message: String,
    ) {
        if !self.can_report() {
            return;
        }

        let others = of_language.into_iter().flat_map(Shape::fields);
        let settable = shape.fields().filter(|field| !field.is_read_only());
        let near = self
            .cx
            .closest(&name.node.text, settable.chain(others).map(Field::name));
        let is_likely = near.is_some() || belongs_elsewhere(&name.node.text);
        let in_doubt = is_likely.then_some(Severity::Warning);

        let location = name.file.at(name.node.span);
        if let Some(finding) = self.report(rule, in_doubt, location.clone(), message) {
            finding.suggest(near, location);
        }
    }

    /// False if the schema is of another version, or a syntax error may have bent the block.
    pub(super) fn can_report(&self) -> bool {
        self.trust != Trust::OtherVersion && !self.declaration.is_damaged()
    }
}

/// Whether a name is one of the language's own, from `lifecycle` or from a managed resource.
fn belongs_elsewhere(name: &str) -> bool {
    let in_lifecycle = Section::Lifecycle.nested(name).is_condition()
        || matches!(
            Section::Lifecycle.slot(name),
            Slot::CreateBeforeDestroy | Slot::PreventDestroy | Slot::ReplaceTriggeredBy
        );

    in_lifecycle || Section::Resource.nested(name) == Section::Provisioner
}

impl<'a> Holder<'a> {
    /// Whether it has an argument or block of this name.
    pub(super) fn has(self, name: &str) -> bool {
        self.nth_named(name, 0).is_some()
    }

    /// Whether it has more than one.
    pub(super) fn repeats(self, name: &str) -> bool {
        self.nth_named(name, 1).is_some()
    }

    /// The body to which new items are added.
    pub(super) fn body(self) -> Located<'a, Body> {
        match self {
            Self::Declaration(declaration) => declaration.base().nested().body(),
            Self::Block(block) => block.body(),
        }
    }

    fn nth_named(self, name: &str, index: usize) -> Option<BodyItem<'a>> {
        let is_named = |item: &BodyItem| item.name().text == name;
        match self {
            Self::Declaration(declaration) => declaration.items().filter(is_named).nth(index),
            Self::Block(block) => block.items().filter(is_named).nth(index),
        }
    }
}
