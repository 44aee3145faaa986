//! Rendering the `contents` of a `generate` block, and keeping track of where each part is written.

use crate::document::{Document, Written};
use crate::evaluation::Evaluation;
use iac_model::Stretch;
use iac_syntax::{Expr, ExprKind, Next, Span, TemplatePart, what_is_next};
use iac_value::Value;
use std::rc::Rc;

/// Each costs a look at all the text before it.
const MAX_HOLES: usize = 200;

/// A generated text.
#[derive(Default)]
pub(crate) struct Rendering {
    pub(crate) text: String,
    pub(crate) stretches: Vec<Stretch>,
    /// Where the unknown values are written, for which a call stands in.
    pub(crate) holes: Vec<Span>,
    /// Whether an unknown part was left out that may hold blocks or arguments.
    pub(crate) lacks_parts: bool,
}

/// Goes through the parts of a template and through its written text, side by side.
struct Renderer<'a, 'h> {
    evaluation: &'a Evaluation<'h>,
    document: &'a Rc<Document>,
    /// The file, up to the end of the template.
    raw: &'a str,
    is_quoted: bool,
    /// How far `raw` has been matched.
    cursor: usize,
    out: Rendering,
}

/// Renders an expression that gives text.
pub(crate) fn render(evaluation: &Evaluation, written: &Written) -> Rendering {
    let Written { document, expr } = written;
    let raw = &document.file.text()[..expr.span.end as usize];
    let start = expr.span.start as usize;
    let is_quoted = raw[start..].starts_with('"');

    let mut renderer = Renderer {
        evaluation,
        document,
        raw,
        is_quoted,
        cursor: start,
        out: Rendering::default(),
    };
    renderer.skip_past(if is_quoted { "\"" } else { "\n" });

    match &expr.kind {
        ExprKind::String(text) if !document.file.is_json => renderer.literal(text, true),
        ExprKind::Template(parts) if !document.file.is_json => renderer.parts(parts, true),
        _ => renderer.computed(&evaluation.value(document, expr), expr.span),
    }

    if renderer.out.stretches.is_empty() {
        renderer.push("", expr.span, false);
    }
    renderer.out
}

impl Renderer<'_, '_> {
    /// A branch that is not taken is not `shown`, but its written text must be passed all the same.
    fn parts(&mut self, parts: &[TemplatePart], is_shown: bool) {
        for part in parts {
            match part {
                TemplatePart::Text(text) => self.literal(text, is_shown),
                TemplatePart::Interpolation(inner) => {
                    self.close(inner);
                    if is_shown {
                        self.computed(&self.evaluation.value(self.document, inner), inner.span);
                    }
                }
                TemplatePart::If(condition, then, otherwise) => {
                    self.close(condition);
                    let mut holds = None;
                    if is_shown {
                        holds = self
                            .evaluation
                            .value(self.document, condition)
                            .to_bool()
                            .ok();
                        self.out.lacks_parts |= holds.is_none();
                    }

                    self.parts(then, holds == Some(true));
                    if self.directive().contains("else") {
                        self.parts(otherwise, holds == Some(false));
                        self.directive();
                    }
                }
                TemplatePart::For(head, body) => {
                    self.close(&head.collection);
                    self.parts(body, false);
                    self.directive();

                    if is_shown {
                        let span = Span::new(head.collection.span.start as usize, self.cursor);
                        let whole = Expr {
                            kind: ExprKind::Template([part.clone()].into()),
                            span,
                        };
                        self.computed(&self.evaluation.value(self.document, &whole), span);
                    }
                }
            }
        }
    }

    /// The written text has each character too, but also indentation and escapes.
    fn literal(&mut self, text: &str, is_shown: bool) {
        for character in text.chars() {
            let rest = &self.raw[self.cursor..];
            let length = character.len_utf8();

            let (skipped, written_length) = match rest.as_bytes() {
                [b'\\', b'u', ..] if self.is_quoted => (0, 6),
                [b'\\', b'U', ..] if self.is_quoted => (0, 10),
                [b'\\', ..] if self.is_quoted => (0, 2),
                _ => rest
                    .find(character)
                    .map_or((0, 0), |skipped| (skipped, length)),
            };

            let start = self.cursor + skipped;
            self.cursor = self.raw.ceil_char_boundary(start + written_length);
            if is_shown {
                let is_verbatim =
                    self.raw[start..self.cursor].starts_with(character) && written_length == length;
                self.push(
                    character.encode_utf8(&mut [0; 4]),
                    Span::new(start, self.cursor),
                    is_verbatim,
                );
            }
        }
    }

    fn computed(&mut self, value: &Value, written: Span) {
        if let Ok(text) = value.to_text() {
            return self.push(&text, written, false);
        }
        if self.out.holes.len() >= MAX_HOLES {
            self.out.lacks_parts = true;
            return;
        }

        // A function that nobody has gives an unknown value, which differs when its argument does.
        let call = format!("terragrunt::unknown(\"{:x}\")", value.digest());
        match what_is_next(&self.out.text) {
            Next::Operand => self.push(&call, written, false),
            Next::Quoted | Next::Prose => self.push(&format!("${{{call}}}"), written, false),
            Next::Name | Next::Member => self.out.lacks_parts = true,
        }
        self.out.holes.push(written);
    }

    fn push(&mut self, text: &str, written: Span, is_verbatim: bool) {
        let start = self.out.text.len() as u32;
        self.out.text += text;

        match self.out.stretches.last_mut() {
            Some(last) if is_verbatim && last.is_verbatim && last.written.end == written.start => {
                last.written.end = written.end;
            }
            _ => self.out.stretches.push(Stretch {
                start,
                written,
                is_verbatim,
            }),
        }
    }

    /// Moves past the brace after an expression.
    fn close(&mut self, expr: &Expr) {
        self.cursor = (expr.span.end as usize).min(self.raw.len());
        self.skip_past("}");
    }

    /// Moves past the next `%{ else }`, `%{ endif }` or `%{ endfor }`, and gives what is in it.
    fn directive(&mut self) -> &str {
        self.skip_past("%{");
        let start = self.cursor;
        self.skip_past("}");
        &self.raw[start..self.cursor]
    }

    fn skip_past(&mut self, mark: &str) {
        if let Some(distance) = self.raw[self.cursor..].find(mark) {
            self.cursor += distance + mark.len();
        }
    }
}
