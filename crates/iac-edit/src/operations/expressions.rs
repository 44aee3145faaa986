//! Replacing expressions and names.

use crate::change::Change;
use crate::error::EditError;
use crate::intent::{Intent, Node, Token};
use crate::layout::Layout;
use crate::{locate, outline, syntax};
use iac_model::{Location, SourceFile};
use iac_syntax::{Edit, Expr, ExprKind, Span};

impl Change {
    /// Replaces the expression at `span` with `text`, which must be exactly one expression.
    ///
    /// Adds parentheses or spaces where the text would bind differently or join a neighbour.
    /// In a JSON file, both the old expression and `text` must be whole JSON values.
    pub fn replace_expression(
        file: &SourceFile,
        span: Span,
        text: &str,
    ) -> Result<Self, EditError> {
        let node = Node::Expression(span);
        if file.is_json {
            // What a string means depends on the argument that it is in.
            syntax::json_value(text)?;
            let intent = Intent::Replace(node, vec![Token::Anything]);
            let edit = Edit::replace(span, text);
            return Ok(Self::new(&file.source, vec![edit], vec![intent]));
        }

        let text = Layout::of(&file.source).with_newlines(text);
        let new = syntax::expression(&text)?;
        let [open, close] = surroundings(file, span, &new, &text);

        let edit = Edit::replace(span, format!("{open}{text}{close}"));
        let intent = Intent::Replace(node, outline::of_expression(&new));
        Ok(Self::new(&file.source, vec![edit], vec![intent]))
    }

    /// Turns `"${x}"` into `x`, with parentheses or spaces where they are needed.
    pub fn unwrap_interpolation(file: &SourceFile, template: &Expr) -> Result<Self, EditError> {
        syntax::require_native(file)?;
        let inner = template.sole_interpolation().ok_or(EditError::WrongNode)?;
        let inner_text = &file.text()[inner.span];
        if inner_text.starts_with("<<") {
            return Err(EditError::Heredoc);
        }

        let opening = Span {
            start: template.span.start,
            end: inner.span.start,
        };
        let closing = Span {
            start: inner.span.end,
            end: template.span.end,
        };
        let has_comment = |mark: Span| file.text()[mark].contains(['#', '/']);
        if has_comment(opening) || has_comment(closing) {
            return Err(EditError::LosesComment);
        }

        let [open, close] = surroundings(file, template.span, inner, inner_text);
        let edits = vec![Edit::replace(opening, open), Edit::replace(closing, close)];
        let intent = Intent::Unwrap(template.span);
        Ok(Self::new(&file.source, edits, vec![intent]))
    }

    /// Replaces a name: of an argument, block, function or step, or a label, or a word in a string.
    ///
    /// The place leaves out any quotes. It may cover several steps, as in `var.nmae`, if the new
    /// text has as many.
    pub fn replace_name(place: &Location, name: &str) -> Self {
        let edit = Edit::replace(place.span, name);
        Self::new(&place.source, vec![edit], vec![Intent::Rename(place.span)])
    }
}

/// What must stand on either side of `new`, spelt `text`, when it takes the place of `span`.
fn surroundings(file: &SourceFile, span: Span, new: &Expr, text: &str) -> [&'static str; 2] {
    if needs_parentheses(file, span, new, text) {
        return ["(", ")"];
    }

    let layout = Layout::of(&file.source);
    let (before, after) = (layout.before(span.start), layout.after(span.end));
    let in_word = |character: char| character == '_' || character.is_alphanumeric();
    let in_name = |character: char| character == '-' || in_word(character);

    let joins_before = before.ends_with(in_word) && text.starts_with(in_name);
    let joins_name = text.ends_with(in_name) && after.starts_with(in_name);
    let joins_number = text.ends_with(|last: char| last.is_ascii_digit())
        && after
            .strip_prefix('.')
            .is_some_and(|step| !step.starts_with(char::is_alphabetic));

    [joins_before, joins_name || joins_number].map(|joins| if joins { " " } else { "" })
}

fn needs_parentheses(file: &SourceFile, span: Span, new: &Expr, text: &str) -> bool {
    // Only its own brackets keep a line end from ending an expression.
    let is_enclosed = matches!(
        new.kind,
        ExprKind::Call(_)
            | ExprKind::Tuple(_)
            | ExprKind::Object(_)
            | ExprKind::For(_)
            | ExprKind::Parenthesized(_)
            | ExprKind::String(_)
            | ExprKind::Template(_)
    );
    if is_enclosed {
        return false;
    }
    if text.contains('\n') {
        return true;
    }

    let Some(parent) = locate::expressions_around(&file.tree.body, span).pop() else {
        return false;
    };
    match parent.kind {
        // A bare name would be the key itself.
        ExprKind::Object(_) => locate::is_key_of(parent, span),
        ExprKind::Tuple(_)
        | ExprKind::Call(_)
        | ExprKind::Parenthesized(_)
        | ExprKind::Template(_) => false,
        _ => binds_loosely(new),
    }
}

/// Whether an operator or step next to it could take only a part of it.
fn binds_loosely(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Conditional(_)
        | ExprKind::Binary(..)
        | ExprKind::Unary(..)
        | ExprKind::Number(_) => true,
        ExprKind::Path(_, steps) | ExprKind::Access(_, steps) => outline::has_splat(steps),
        _ => false,
    }
}
