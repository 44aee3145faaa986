//! Saying why operands and operators make no expression. hcl-edit's own messages speak of the
//! outline, which the user never wrote.

use super::ExpressionParser;
use super::outline::Outline;
use crate::error::SyntaxError;
use crate::span::Span;
use hcl_edit::parser::Error;

impl ExpressionParser<'_> {
    /// Reports why hcl-edit refused the outline of the expression at `span`.
    pub(super) fn explain(&mut self, outline: &Outline, error: &Error, span: Span) {
        // Only its message tells that hcl-edit met one of its limits.
        if error.message().contains("at most") {
            let message = "This chains more than 128 operators or 64 conditionals, \
                           so only its references were read";
            self.errors.push(SyntaxError::limit(span, message));
            return;
        }

        if let Some(last) = outline.symbols.last()
            && !outline.ends_with_operand()
        {
            self.missing_value(self.span(last.token));
            return;
        }

        if let Some(message) = missing_separator(&outline.text) {
            self.error(span, message);
            return;
        }

        let stop = error.location().offset();
        let at_stop = outline.symbols.iter().find(|symbol| symbol.offset >= stop);
        match at_stop.or(outline.symbols.last()) {
            Some(symbol) => {
                let message = format!("`{}` does not belong here", self.source(symbol.token));
                self.error(self.span(symbol.token), message);
            }
            None => self.error(span, "This is not a complete expression"),
        }
    }

    /// Reports that no value follows the token at `previous`.
    pub(super) fn missing_value(&mut self, previous: Span) {
        let message = match self.text[previous].trim() {
            "" => "A value is missing here".to_owned(),
            symbol @ ("=" | "," | "(" | "[" | "${" | "=>") => {
                format!("A value is missing after `{symbol}`")
            }
            symbol => format!(
                "A value is missing after `{symbol}`; to go on in the next line, use parentheses"
            ),
        };
        self.error(previous, message);
    }
}

/// What to say if a `for` or a conditional lacks its `=>` or `:`. Only the outline of a `for`
/// starts with a bracket.
fn missing_separator(outline: &str) -> Option<&'static str> {
    let colons = outline.matches(':').count();
    let conditionals = outline.matches('?').count();

    if outline.starts_with('{') && !outline.contains("=>") {
        Some("A `for` in braces needs the form `{ for k, v in map : key => value }`")
    } else if outline.starts_with('[') && colons <= conditionals {
        Some("A `for` in brackets needs the form `[for v in list : value]`")
    } else if colons < conditionals {
        Some("This conditional needs `:` and a second value; across lines, put it in parentheses")
    } else {
        None
    }
}
