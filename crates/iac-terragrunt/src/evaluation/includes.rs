//! The files that a file includes, and the order in which they are merged.

use super::Evaluation;
use crate::blocks::{self, Named};
use crate::document::{Document, Include, Strategy};
use crate::problem::ProblemKind;
use iac_sema::normalize_path;
use iac_syntax::Expr;
use iac_value::FileError;
use std::rc::Rc;

/// Each is merged with all those after it.
const MAX_INCLUDES: usize = 100;

const STRATEGIES: [&str; 3] = ["shallow", "deep", "no_merge"];

impl Evaluation<'_> {
    pub(crate) fn includes<'d>(&self, document: &'d Rc<Document>) -> &'d [Include] {
        if let Some(known) = document.includes.get() {
            return known;
        }

        // A path may call a function that asks for the includes, and must then see none.
        let mut includes = Vec::new();
        if !document.is_including.replace(true) {
            for block in blocks::includes(&document.file) {
                let is_past_limit = includes.len() >= MAX_INCLUDES;
                includes.push(self.include(document, block, is_past_limit));
            }
            return document.includes.get_or_init(|| includes);
        }
        &[]
    }

    fn include(&self, document: &Rc<Document>, block: Named, is_past_limit: bool) -> Include {
        let word = block
            .body
            .get("merge_strategy")
            .and_then(|expr| self.choice(document, expr, &STRATEGIES));
        let strategy = match word.as_deref() {
            Some("deep") => Strategy::Deep,
            Some("no_merge") => Strategy::None,
            _ => Strategy::Shallow,
        };

        let mut included = None;
        if document.child.is_some() {
            self.report(document, block.span, ProblemKind::NestedInclude, true);
        } else if is_past_limit {
            self.reads.borrow_mut().has_unknown = true;
            self.report(document, block.span, ProblemKind::Limit, false);
        } else if let Some(path) = block.body.get("path") {
            included = self.included(document, path);
        }

        Include {
            name: block.name.into(),
            strategy,
            is_exposed: self.flag(document, block.body.get("expose"), false) != Some(false),
            document: included,
        }
    }

    fn included(&self, document: &Rc<Document>, expr: &Expr) -> Option<Rc<Document>> {
        let known = self.known(document, expr);
        let Ok(written) = known.value.to_text() else {
            self.reads.borrow_mut().has_unknown = true;
            return None;
        };

        let path = normalize_path(&document.home.join(written));
        match self.load(&path) {
            Ok(included) => Some(self.keep(Document {
                home: document.home.clone(),
                child: Some(Rc::downgrade(document)),
                is_guarded: document.is_guarded,
                ..included
            })),
            Err(FileError::Missing) => {
                self.report(
                    document,
                    expr.span,
                    ProblemKind::MissingInclude(path),
                    !known.may_vary,
                );
                None
            }
            Err(FileError::Unknown) => None,
        }
    }

    /// The files of a configuration, the weakest first. Each has the strategy by which all that
    /// follows it is merged into it.
    pub(crate) fn layers(&self, document: &Rc<Document>) -> Vec<(Rc<Document>, Strategy)> {
        let mut layers = Vec::new();
        for include in self.includes(document) {
            if let Some(included) = &include.document
                && include.strategy != Strategy::None
            {
                layers.push((included.clone(), include.strategy));
            }
        }
        layers.push((document.clone(), Strategy::Shallow));
        layers
    }

    /// Whether a missing or damaged file leaves it open what else a configuration says.
    pub(crate) fn has_unknown_part(&self, document: &Rc<Document>) -> bool {
        let is_damaged = |document: &Document| !document.file.tree.errors.is_empty();
        let is_unknown = |include: &Include| {
            include.strategy != Strategy::None && include.document.as_deref().is_none_or(is_damaged)
        };
        let has_additions = || {
            let stacks = self.stacks.borrow();
            let mut makers = stacks
                .values()
                .filter_map(|stack| stack.maker_of(&document.folder));
            makers.any(|maker| maker.has_additions)
        };

        is_damaged(document) || self.includes(document).iter().any(is_unknown) || has_additions()
    }
}
