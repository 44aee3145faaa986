//! `inputs` and `mock_outputs`: maps whose entries each keep the place where they are written.

use super::{Evaluation, unknown};
use crate::document::{Document, Strategy};
use crate::entries::{Entries, Entry};
use iac_syntax::{Expr, ExprKind};
use iac_value::{Fault, Problem, Type};
use std::rc::Rc;

/// What it costs to follow one argument of `merge` to where it is written.
const STEPS_OF_PART: usize = 20;

impl Evaluation<'_> {
    /// The inputs of a configuration, with those of its includes merged in.
    pub(crate) fn inputs(&self, document: &Rc<Document>) -> Entries {
        let mut merged = Entries::default();
        for (layer, strategy) in self.layers(document).into_iter().rev() {
            let mut own = Entries::default();
            if let Some(expr) = layer.body().value("inputs") {
                own = self.entries(&layer, expr);
            }
            merged = own.under(merged, strategy == Strategy::Deep);
        }

        // What a missing file gives is weaker than what the unit says itself.
        if self.has_unknown_part(document) {
            merged
                .unknown_part
                .get_or_insert_with(|| unknown("a missing file"));
        }
        merged
    }

    pub(crate) fn entries(&self, document: &Rc<Document>, expr: &Expr) -> Entries {
        let mut entries = Entries::default();
        self.add_entries(document, expr, &mut entries);
        entries
    }

    /// Going by the text keeps what is written beside an unknown part of a `merge`.
    fn add_entries(&self, document: &Rc<Document>, expr: &Expr, entries: &mut Entries) {
        // Locals that each merge the last with itself double the way through the text.
        if self.budget.spend(STEPS_OF_PART).is_err() {
            return self.add_computed(document, expr, entries);
        }

        let (written, may_vary) = self.watching(|| self.resolved(document, expr));
        let document = &written.document;

        match &written.expr.kind {
            ExprKind::Object(pairs) => {
                for (key, value) in pairs {
                    let name = self.known(document, key);
                    let known = self.known(document, value);
                    let Ok(text) = name.value.to_text() else {
                        entries.add_unknown(&name.value);
                        continue;
                    };

                    entries.add(
                        text,
                        Entry {
                            value: known.value,
                            may_vary: may_vary || known.may_vary || name.may_vary,
                            keys: Vec::from_iter(
                                key.as_str().map(|_| document.file.at(key.name_span())),
                            ),
                            written: document.file.at(value.span),
                            is_whole_expression: true,
                        },
                    );
                }
            }
            ExprKind::Call(call) if call.name.text == "merge" && !call.expands_last => {
                let is_done = self.nested(|| {
                    for argument in &call.arguments {
                        self.add_entries(document, argument, entries);
                    }
                    Some(())
                });
                if is_done.is_none() {
                    entries.add_unknown(&unknown("too deep"));
                }
            }
            _ => self.add_computed(document, &written.expr, entries),
        }
    }

    fn add_computed(&self, document: &Rc<Document>, expr: &Expr, entries: &mut Entries) {
        let known = self.known(document, expr);
        let map = known.value.disclosed();
        if map.is_null() {
            return;
        }

        let Ok(pairs) = map.entries() else {
            let found = map.ty();
            if !map.is_unknown() && (found.is_primitive() || found.is_sequence()) {
                let fault = Fault::new(Problem::Conversion {
                    wanted: Type::map(Type::Any),
                    found,
                });
                self.report(
                    document,
                    expr.span,
                    crate::problem::ProblemKind::Fault(Box::new(fault)),
                    false,
                );
            }
            return entries.add_unknown(&known.value);
        };

        for (name, value) in pairs {
            entries.add(
                name.clone(),
                Entry {
                    value: value.clone().marked(known.value.marks()),
                    may_vary: known.may_vary,
                    keys: Vec::new(),
                    written: document.file.at(expr.span),
                    is_whole_expression: false,
                },
            );
        }
    }
}
