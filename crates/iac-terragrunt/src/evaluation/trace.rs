//! Following a name back to where its value is written, through locals, includes and files read.

use super::Evaluation;
use crate::blocks;
use crate::document::{Document, Include, Written};
use iac_model::Location;
use iac_syntax::{Expr, ExprKind, Step};
use std::rc::Rc;

/// How many names one question may follow.
const MAX_FOLLOWED: usize = 200;

/// Where a path has got to.
enum Stop {
    Expression(Written),
    Configuration(Rc<Document>),
}

/// How far a path could be followed.
struct Trail {
    stop: Stop,
    /// The last name that was passed, where it is declared.
    name: Location,
    steps_left: usize,
}

impl Evaluation<'_> {
    /// The expression that this one is only another name for, or else itself.
    pub(crate) fn resolved(&self, document: &Rc<Document>, expr: &Expr) -> Written {
        let mut written = Written::new(document, expr.unwrapped());
        for _ in 0..MAX_FOLLOWED {
            match self.follow(&written.document, &written.expr) {
                Some(Trail {
                    stop: Stop::Expression(next),
                    steps_left: 0,
                    ..
                }) => {
                    written = Written::new(&next.document, next.expr.unwrapped());
                }
                _ => break,
            }
        }
        written
    }

    /// Where the last part of a path that is written out anywhere is declared.
    pub fn declaration(&self, document: &Rc<Document>, path: &Expr) -> Option<Location> {
        if let Some(trail) = self.follow(document, path) {
            return Some(trail.name);
        }

        let (root, steps) = path.as_path()?;
        let name = steps.first()?.key()?;
        for (layer, _) in self.layers(&document.top()).iter().rev() {
            let declared = blocks::blocks(layer.body(), &root.text);
            if let Some(block) = declared.iter().find(|block| block.name == name) {
                return Some(layer.file.at(block.span));
            }
        }
        None
    }

    /// Every expression that the one at a place is made from: itself, and then the nearest first.
    pub fn behind_value(&self, place: &Location) -> Vec<Location> {
        let Some(document) = self.document(place.path()) else {
            return Vec::new();
        };

        let around = iac_model::Site::new(&document.file, place.span.start).exprs;
        let start = around.into_iter().find(|expr| expr.span == place.span);
        let mut all = Vec::from_iter(start.map(|expr| Written::new(&document, expr)));
        let mut next = 0;

        while next < all.len().min(MAX_FOLLOWED) {
            let Written { document, expr } = all[next].clone();
            next += 1;

            expr.walk(&mut |part| {
                if let Some(Trail {
                    stop: Stop::Expression(found),
                    ..
                }) = self.follow(&document, part)
                    && all.iter().all(|known| known.location() != found.location())
                {
                    all.push(found);
                }
            });
        }
        all.iter().map(Written::location).collect()
    }

    fn follow(&self, document: &Rc<Document>, path: &Expr) -> Option<Trail> {
        let (root, steps) = path.as_path()?;
        let first = steps.first().and_then(Step::key);

        let mut trail = match root.text.as_str() {
            "local" => local_trail(document, first?, steps.len() - 1)?,
            "include" => {
                let includes = self.includes(document);
                let position = Include::meant_by(includes, first)?;
                let include = &includes[position];
                Trail {
                    stop: Stop::Configuration(include.document.clone()?),
                    name: document
                        .file
                        .at(blocks::includes(&document.file)[position].span),
                    steps_left: steps.len() - usize::from(!include.name.is_empty()),
                }
            }
            _ => return None,
        };

        while trail.steps_left > 0
            && let Some(further) =
                self.nested(|| self.advance(&trail.stop, &steps[steps.len() - trail.steps_left..]))
        {
            trail = further;
        }
        Some(trail)
    }

    /// Takes at least the first of the steps.
    fn advance(&self, stop: &Stop, steps: &[Step]) -> Option<Trail> {
        let name = steps.first()?.key()?;
        let written = match stop {
            Stop::Expression(written) => self.resolved(&written.document, &written.expr),
            Stop::Configuration(document) if name == "locals" => {
                return local_trail(document, steps.get(1)?.key()?, steps.len() - 2);
            }
            Stop::Configuration(document) => {
                let argument = document.body().attribute(name)?;
                let is_whole = self.layers(document).len() == 1;
                return is_whole.then(|| Trail {
                    stop: Stop::Expression(Written::new(document, &argument.value)),
                    name: document.file.at(argument.name.span),
                    steps_left: steps.len() - 1,
                });
            }
        };

        let Written { document, expr } = &written;
        match &expr.kind {
            ExprKind::Access(subject, own_steps) => {
                let all = [own_steps, steps].concat();
                let start = Stop::Expression(Written::new(document, subject));

                let mut trail = self.nested(|| self.advance(&start, &all))?;
                while trail.steps_left >= steps.len() {
                    let rest = &all[all.len() - trail.steps_left..];
                    trail = self.nested(|| self.advance(&trail.stop, rest))?;
                }

                Some(trail)
            }
            ExprKind::Object(entries) => {
                let (key, value) = entries
                    .iter()
                    .rfind(|(key, _)| key.as_str() == Some(name))?;
                Some(Trail {
                    stop: Stop::Expression(Written::new(document, value)),
                    name: document.file.at(key.span),
                    steps_left: steps.len() - 1,
                })
            }
            ExprKind::Call(call) => {
                self.quietly(|| self.value(document, expr));
                let read = document.read.borrow().get(&call.name.span)?.clone();
                self.advance(&Stop::Configuration(read), steps)
            }
            _ => None,
        }
    }
}

fn local_trail(document: &Rc<Document>, name: &str, steps_left: usize) -> Option<Trail> {
    let (written, expr) = blocks::locals(&document.file).find(|(local, _)| local.text == name)?;
    Some(Trail {
        stop: Stop::Expression(Written::new(document, expr)),
        name: document.file.at(written.span),
        steps_left,
    })
}
