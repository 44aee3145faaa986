//! How far a schema's word counts for one declaration, and so how grave each finding is.

use super::versions::{Found, History, Place};
use crate::context::Context;
use crate::describe;
use crate::diagnostic::Diagnostic;
use crate::rule::{Rule, Severity};
use iac_model::{BodyItem, Declaration, Located, Location, Nested, Section, Slot};
use iac_schema::{Block as Shape, Field};
use iac_sema::Releases;
use iac_sema::Trust;
use iac_syntax::{Body, Name};
use std::sync::Arc;

/// The state of the walk through one declaration.
pub(super) struct Checker<'c, 'a> {
    pub(super) cx: &'c mut Context<'a>,
    pub(super) trust: Trust,
    /// Whether Terraform is sure to look at the body that the walk is in.
    pub(super) is_evaluated: bool,
    /// The body that the walk is in.
    pub(super) place: Place<'a>,
    declaration: Declaration<'a>,
    /// `None` if the schema is the user's own.
    releases: Option<Arc<Releases>>,
}

/// What is wrong, in a form that can be put to other releases of the provider.
pub(super) struct Mistake<'m> {
    /// It is wrong in a release if that holds for any of these fields of the body.
    pub(super) names: &'m [&'m str],
    /// Is given `None` for a field that a release lacks.
    pub(super) is_wrong: fn(Option<Field>) -> bool,
    /// Whether it is worth a warning even if the release in use may be newer than ours.
    pub(super) is_likely: bool,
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
        releases: Option<Arc<Releases>>,
        trust: Trust,
    ) -> Self {
        Self {
            cx,
            trust,
            is_evaluated: true,
            place: Place {
                section: declaration.kind().keyword(),
                names: Vec::new(),
            },
            declaration,
            releases: if trust == Trust::Exact {
                None
            } else {
                releases
            },
        }
    }

    /// Reports an error where Terraform is sure to refuse it, and a warning where that is likely.
    pub(super) fn report(
        &mut self,
        rule: &'static Rule,
        mistake: &Mistake,
        location: Location,
        mut message: String,
    ) -> Option<&mut Diagnostic> {
        if !self.can_report() {
            return None;
        }

        let history = self.history(mistake);
        let is_proven = self.trust >= Trust::Settled && history.is_in_every_witness;
        let is_likely = match self.trust {
            // What a later major version has may have come to the one in use, too.
            Trust::Admitted => {
                history.until.is_none() && (mistake.is_likely || history.since.is_some())
            }
            _ if self.is_evaluated => true,
            _ => mistake.is_likely,
        };
        if !is_likely {
            return None;
        }

        if let Some(releases) = &self.releases {
            let going_by = || format!("going by {}", describe::release(releases.primary));
            if let Some(versions) = history.describe().or_else(|| (!is_proven).then(going_by)) {
                message += &format!(" ({versions})");
            }
        }
        let severity = Severity::error_if(is_proven && self.is_evaluated);
        Some(self.cx.report(rule, severity, location, message))
    }

    /// How the other releases see a mistake.
    pub(super) fn history(&self, mistake: &Mistake) -> History {
        let Some(releases) = &self.releases else {
            return History {
                is_in_every_witness: true,
                ..History::default()
            };
        };

        let places: Vec<Place> = mistake
            .names
            .iter()
            .map(|name| self.place.child(name))
            .collect();
        History::of(releases, |release| {
            places.iter().any(|place| match place.in_release(release) {
                Found::Field(field) => (mistake.is_wrong)(Some(field)),
                Found::Nothing => (mistake.is_wrong)(None),
                // That is refused as well.
                Found::NoParent => true,
                Found::Unknown => false,
            })
        })
    }

    /// Whether the schema is of a later release than the one in use, for want of that one.
    pub(super) fn is_ahead(&self) -> bool {
        self.releases
            .as_ref()
            .is_some_and(|releases| releases.is_ahead())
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
        if !self.can_report() || shape.is_open() {
            return;
        }

        let others = of_language.into_iter().flat_map(Shape::fields);
        let settable = shape.fields().filter(|field| !field.is_read_only());
        let near = iac_model::closest(&name.node.text, settable.chain(others).map(Field::name));
        let mistake = Mistake {
            names: &[&name.node.text],
            is_wrong: |field| field.is_none(),
            is_likely: near.is_some() || belongs_elsewhere(&name.node.text),
        };

        // What another release has is no slip of the pen.
        let is_slip = near.is_some() && self.history(&mistake).describe().is_none();
        let near = if is_slip { near } else { None };

        let location = name.file.at(name.node.span);
        if let Some(finding) = self.report(rule, &mistake, location.clone(), message.clone()) {
            finding.suggest(near, location);
        } else if let Some(releases) = self.releases.as_ref()
            && self.trust == Trust::Admitted
        {
            let release = describe::release(releases.primary);
            let message =
                format!("{message} in {release}; if a newer release has it, it is not checked");
            self.cx.report(rule, Severity::Hint, location, message);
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
