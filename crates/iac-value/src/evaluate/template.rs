//! String templates.

use super::loops::forgive;
use super::{Evaluation, Taint};
use crate::budget::afford;
use crate::value::Value;
use crate::value::fault::Purpose;
use crate::value::outcome::{Cause, Outcome};
use crate::value::types::Type;
use iac_syntax::TemplatePart;

#[derive(Default)]
struct Output {
    text: String,
    taint: Taint,
}

impl Evaluation<'_> {
    pub(super) fn template(&mut self, parts: &[TemplatePart]) -> Outcome {
        let mut output = Output::default();
        self.write_parts(parts, &mut output)?;
        output
            .taint
            .result(Type::String, || Ok(Value::string(output.text)))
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
                }
            }
            TemplatePart::If(condition, then, otherwise) => {
                let condition = self.primitive(condition, &Type::Bool, Purpose::Condition)?;
                match output.taint.read(&condition) {
                    Some(Value::Bool(true)) => self.write_parts(then, output)?,
                    Some(_) => self.write_parts(otherwise, output)?,
                    None => {
                        forgive(self.tentatively(|this| this.write_parts(then, output)))?;
                        forgive(self.tentatively(|this| this.write_parts(otherwise, output)))?;
                    }
                }
            }
            TemplatePart::For(head, body) => {
                let collection = self.value(&head.collection)?;
                output.taint.read(&collection);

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
