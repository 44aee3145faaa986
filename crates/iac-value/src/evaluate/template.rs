//! String templates.

use super::loops::forgive;
use super::{Evaluation, Taint};
use crate::value::Value;
use crate::value::fault::Purpose;
use crate::value::outcome::{Cause, Outcome};
use crate::value::size_limit::afford;
use crate::value::text_term::Text;
use crate::value::types::Type;
use iac_syntax::TemplatePart;

#[derive(Default)]
struct Output {
    text: String,
    taint: Taint,
    /// The unknown values, each with its place in the text. `None` unless they are wanted, and
    /// their places are known.
    holes: Option<Vec<(usize, Value)>>,
}

impl Output {
    fn with_holes(&self) -> Option<Text> {
        let mut text = Text::default();
        let mut start = 0;

        for (place, value) in self.holes.as_ref().filter(|holes| !holes.is_empty())? {
            text.push_literal(&self.text[start..*place]);
            text.push(value)?;
            start = *place;
        }
        text.push_literal(&self.text[start..]);
        Some(text)
    }
}

impl Evaluation<'_> {
    pub(super) fn template(&mut self, parts: &[TemplatePart]) -> Outcome {
        let mut output = Output {
            holes: self.is_symbolic().then(Vec::new),
            ..Output::default()
        };
        self.write_parts(parts, &mut output)?;

        let text = output.with_holes();
        let result = output
            .taint
            .result(Type::String, || Ok(Value::string(output.text)))?;
        Ok(match text {
            Some(text) => text.name(&result),
            None => result,
        })
    }

    fn write_parts(&mut self, parts: &[TemplatePart], output: &mut Output) -> Outcome<()> {
        for part in parts {
            let before = output.text.len();
            self.write_part(part, output)?;

            afford(output.text.len() / 16)?;
            self.budget.spend((output.text.len() - before) / 16)?;
        }
        Ok(())
    }

    fn write_part(&mut self, part: &TemplatePart, output: &mut Output) -> Outcome<()> {
        match part {
            TemplatePart::Text(literal) => output.text.push_str(literal),
            TemplatePart::Interpolation(inner) => {
                let value = self.primitive(inner, &Type::String, Purpose::Interpolation)?;
                if let Some(known) = output.taint.read(&value) {
                    output.text.push_str(&known.to_text()?);
                } else if let Some(holes) = &mut output.holes {
                    holes.push((output.text.len(), value));
                }
            }
            TemplatePart::If(condition, then, otherwise) => {
                let condition = self.primitive(condition, &Type::Bool, Purpose::Condition)?;
                match output.taint.read(&condition) {
                    Some(Value::Bool(true)) => self.write_parts(then, output)?,
                    Some(_) => self.write_parts(otherwise, output)?,
                    None => {
                        output.holes = None;
                        forgive(self.tentatively(|this| this.write_parts(then, output)))?;
                        forgive(self.tentatively(|this| this.write_parts(otherwise, output)))?;
                    }
                }
            }
            TemplatePart::For(head, body) => {
                let collection = self.value(&head.collection)?;
                self.replace_last_input(collection.keys_or_whole());
                if output.taint.read(&collection).is_none() {
                    output.holes = None;
                }

                let known = self.fault_count();
                self.iterate(head, &collection, &mut |this| {
                    this.write_parts(body, output)
                })?;
                if self.fault_count() > known {
                    output.taint.cause.get_or_insert(Cause::Error);
                }
            }
        }
        Ok(())
    }
}
