//! On any other part of an expression, such as an operator or a bracket: the type and the value of
//! the smallest expression there.

use super::value::{MAX_VALUE_LENGTH, show_assumptions, show_value};
use crate::document::Document;
use crate::markup::Markup;
use crate::members::{Path, value_at};
use iac_model::{Module, Reading, Site};
use iac_sema::Values;
use iac_syntax::{Expr, ExprKind, Span};
use iac_value::Type;
use iac_workspace::SensitiveFinder;

/// Writes the hover of the expression at a site, and gives that expression's span.
pub(super) fn hover(
    document: Document,
    module: &Module,
    site: &Site,
    markup: &mut Markup,
) -> Option<Span> {
    // The room between the lines of a long object would otherwise be one large target.
    let rest = document.file.text().get(site.offset as usize..)?;
    if rest.starts_with(char::is_whitespace) {
        return None;
    }

    let innermost = match site.exprs[..] {
        [.., path, key] if path.as_path().is_some() && key.first_computed().is_none() => path,
        [.., last] => last,
        [] => return None,
    };

    match &innermost.kind {
        // They say all that there is to say.
        ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => {
            let entry = entry_with_key(site, innermost)?;
            describe(document, module, site, entry, markup)?;
            Some(innermost.span)
        }
        ExprKind::Invalid(_) => None,
        ExprKind::Path(root, steps) => {
            let taken = steps
                .iter()
                .take_while(|step| step.span.start <= site.offset)
                .count();
            let mut path = Path {
                root,
                steps: &steps[..taken],
            }
            .to_expr();
            path.span = steps[..taken]
                .last()
                .map_or(root.span, |last| root.span.to(last.span));

            describe(document, module, site, &path, markup)
        }
        _ => describe(document, module, site, innermost, markup),
    }
}

/// The value of the entry that a key is of.
fn entry_with_key<'a>(site: &Site<'a>, key: &Expr) -> Option<&'a Expr> {
    let [.., parent, _] = site.exprs[..] else {
        return None;
    };

    let (_, value) = parent
        .as_object()?
        .iter()
        .find(|(other, _)| other.span == key.span)?;
    Some(value)
}

/// Adds the type and the value of an expression at a site, unless nothing is known of it.
pub(super) fn describe(
    document: Document,
    module: &Module,
    site: &Site,
    expr: &Expr,
    markup: &mut Markup,
) -> Option<Span> {
    if site.slot()?.reading() != Reading::Value {
        return None;
    }

    let (unit, scope) = document.unit(module);
    let values = Values::new(&unit);

    // What goes into a sensitive place is as secret as what comes out of one.
    let secrets = SensitiveFinder::new(document.workspace).spans_in(&document.file.source);
    let value =
        value_at(&values, scope, site, expr).sensitive_if(!secrets.meeting(expr.span).is_empty());

    // The keys of a secret are part of it, and its type would show them.
    let ty = value.ty();
    let is_shown = ty != Type::Any && (ty.is_primitive() || !value.has_sensitive());
    if !is_shown && value.is_unknown() && !value.is_sensitive() {
        return None;
    }

    if is_shown {
        markup
            .paragraph()
            .text("Type: ")
            .code(&ty.render(MAX_VALUE_LENGTH));
    }
    show_value(markup, &value);
    show_assumptions(markup, &values);
    Some(expr.span)
}

#[cfg(test)]
mod tests {
    use super::super::markdown;

    const DECLARATIONS: &str = r#"
variable "sites" { type = list(object({ zone = string })) }
variable "token" {
  default   = { hidden = "hunter2" }
  sensitive = true
}
locals { sizes = [1, 2] }
"#;

    fn shown(value: &str) -> String {
        let text = markdown(&format!(
            "{DECLARATIONS}output \"a\" {{ value = {value} }}\n"
        ));
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn an_operator_a_bracket_or_a_key_stands_for_its_expression() {
        for (value, expected) in [
            ("1 $0+ local.sizes[1]", "Type: `number` Value: `3`"),
            ("true $0? 1 : \"a\"", "Type: `string` Value: `\"1\"`"),
            ("local.sizes[$01]", "Type: `number` Value: `2`"),
            (
                "var.sites[$0*].zone",
                "Type: `list(object({ zone = string }))`",
            ),
            (
                "[f$0or size in local.sizes : size * 2]",
                "Type: `tuple([number, number])` Value: `[2, 4]`",
            ),
            (
                "[for site in var.sites : si$0te]",
                "Type: `object({ zone = string })`",
            ),
            (
                "\"si$0ze-${local.sizes[0]}\"",
                "Type: `string` Value: `\"size-1\"`",
            ),
            ("{ fir$0st = local.sizes[0] }", "Type: `number` Value: `1`"),
        ] {
            assert_eq!(shown(value), expected, "{value}");
        }
    }

    #[test]
    fn a_call_has_its_result_below_its_signature() {
        assert!(shown("len$0gth(local.sizes)").ends_with("Type: `number` Value: `2`"));
    }

    #[test]
    fn a_literal_and_empty_room_have_none() {
        assert_eq!(shown("\"te$0xt\""), "");
        assert_eq!(shown("[1,$0  2]"), "");
    }

    #[test]
    fn no_secret_is_shown() {
        for value in [
            "$0[var.token]",
            "mer$0ge(var.token)",
            "sensitive($0{ hidden = upper(\"hunter2\") })",
        ] {
            let text = shown(value).to_lowercase();
            assert!(
                text.contains("sensitive") && !text.contains("hunter2") && !text.contains("hidden"),
                "{text}"
            );
        }
    }
}
