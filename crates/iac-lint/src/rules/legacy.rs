//! Quotes and interpolation as Terraform 0.11 needed them.

use crate::{Context, Fix, Rule, Severity};
use iac_model::{Kind, SourceFile};
use iac_syntax::{Attribute, Block, Edit, Expr, ExprKind, Item, Span};
use iac_value::Type;

pub(super) const LEGACY_INTERPOLATION: Rule = Rule {
    code: "legacy-interpolation",
    summary: "A string holds nothing but one interpolation",
    explanation: "`\"${var.x}\"` has meant exactly `var.x` since Terraform 0.12. This is a hint, and `--fix` unwraps it.",
};

pub(super) const LEGACY_QUOTES: Rule = Rule {
    code: "legacy-quotes",
    summary: "A reference, keyword or type is in quotes, as Terraform 0.11 needed",
    explanation: "\
Terraform warns about quotes in `depends_on`, `provider`, `providers`, `when` and `on_failure`, and refuses them around
a variable's type. `\"list\"` and `\"map\"` become `list(string)` and `map(string)`, unless the default holds more than
strings.",
};

pub(super) fn check(cx: &mut Context, file: &SourceFile) {
    for block in file.tree.body.blocks().filter(|_| !file.is_json) {
        check_block(cx, file, block, true);
    }
}

fn check_block(cx: &mut Context, file: &SourceFile, block: &Block, is_top: bool) {
    let kind = Kind::from_keyword(&block.kind.text).filter(|_| is_top);
    for item in &block.body.items {
        let attribute = match item {
            Item::Block(inner) => {
                check_block(cx, file, inner, false);
                continue;
            }
            Item::Attribute(attribute) => attribute,
        };
        let value = &attribute.value;
        match (kind, block.kind.text.as_str(), attribute.name.text.as_str()) {
            (Some(Kind::Variable), _, "type") => quoted_type(cx, file, block, attribute),
            (Some(kind), _, "depends_on") if kind != Kind::Local => value
                .as_tuple()
                .into_iter()
                .flatten()
                .for_each(|entry| quoted(cx, file, entry)),
            (Some(kind), _, "provider") if kind.is_typed() => quoted(cx, file, value),
            (Some(Kind::Module), _, "providers") => {
                let sides = value
                    .as_object()
                    .into_iter()
                    .flatten()
                    .flat_map(|(key, passed)| [key, passed]);
                sides.for_each(|side| quoted(cx, file, side));
            }
            (None, "provisioner", "when" | "on_failure") => quoted(cx, file, value),
            _ => interpolations(cx, file, value, false),
        }
    }
}

fn quoted(cx: &mut Context, file: &SourceFile, value: &Expr) {
    let (bare, severity) = match (value.as_str(), value.sole_interpolation()) {
        (Some(text), _)
            if file.text()[value.span].starts_with('"')
                && value
                    .unquoted()
                    .is_some_and(|inner| inner.as_path().is_some()) =>
        {
            (text, Severity::Warning)
        }
        (_, Some(inner)) if inner.as_path().is_some() => {
            (&file.text()[inner.span], Severity::Error)
        }
        _ => return,
    };
    let fix = Fix::safe(
        "Remove the quotes",
        file,
        [Edit::replace(value.span, bare.trim())],
    );
    cx.report(
        &LEGACY_QUOTES,
        severity,
        file.at(value.span),
        format!("Write `{bare}` without quotes"),
    )
    .fix([fix]);
}

fn quoted_type(cx: &mut Context, file: &SourceFile, variable: &Block, attribute: &Attribute) {
    let Some(text) = attribute.value.as_str() else {
        return;
    };
    let default = variable
        .body
        .value("default")
        .map_or(iac_value::Value::Null, iac_value::constant);
    let suits = |ty: &String| {
        Type::parse(&iac_syntax::parse_expression(ty).0)
            .is_some_and(|ty| default.convert(&ty).is_ok())
    };
    let candidates = if matches!(text, "list" | "map") {
        vec![format!("{text}(string)"), format!("{text}(any)")]
    } else {
        vec![text.to_owned()]
    };
    let fix = candidates.into_iter().find(suits).map(|ty| {
        Fix::safe(
            format!("Change to `{ty}`"),
            file,
            [Edit::replace(attribute.value.span, ty)],
        )
    });
    cx.error(
        &LEGACY_QUOTES,
        file.at(attribute.value.span),
        "A type is written without quotes",
    )
    .fix(fix);
}

fn interpolations(cx: &mut Context, file: &SourceFile, expr: &Expr, is_operand: bool) {
    if let Some(inner) = expr.sole_interpolation().filter(|_| {
        !file
            .tree
            .errors
            .iter()
            .any(|error| error.span.meets(expr.span))
    }) {
        let [open, close] = [
            Span {
                end: inner.span.start,
                ..expr.span
            },
            Span {
                start: inner.span.end,
                ..expr.span
            },
        ];
        let has_comment = [open, close]
            .iter()
            .any(|&mark| file.text()[mark].contains(['#', '/']));
        let is_loose = matches!(
            inner.kind,
            ExprKind::Conditional(_)
                | ExprKind::Binary(..)
                | ExprKind::Unary(..)
                | ExprKind::Number(_)
        );
        let is_multiline = file.text()[inner.span].contains('\n');
        let is_enclosed = matches!(
            inner.kind,
            ExprKind::Call(_)
                | ExprKind::Tuple(_)
                | ExprKind::Object(_)
                | ExprKind::For(_)
                | ExprKind::Parenthesized(_)
        );
        // An attribute splat would reach over the steps that follow it.
        let needs_parentheses = (is_operand && (is_loose || file.text()[inner.span].contains('*')))
            || (is_multiline && !is_enclosed);
        let marks = if needs_parentheses {
            ["(", ")"]
        } else {
            ["", ""]
        };
        let is_plain = !has_comment && !file.text()[inner.span].starts_with("<<");
        let fix = is_plain.then(|| {
            Fix::safe(
                "Unwrap it",
                file,
                [
                    Edit::replace(open, marks[0]),
                    Edit::replace(close, marks[1]),
                ],
            )
        });
        cx.report(
            &LEGACY_INTERPOLATION,
            Severity::Hint,
            file.at(expr.span),
            "`\"${ }\"` around a whole value does nothing",
        )
        .fix(fix);
    }
    match &expr.kind {
        // As a key, this is still the usual spelling.
        ExprKind::Object(entries) => entries
            .iter()
            .for_each(|(_, value)| interpolations(cx, file, value, false)),
        ExprKind::Invalid(_) => {}
        kind => {
            let has_operands = !matches!(
                kind,
                ExprKind::Tuple(_)
                    | ExprKind::Call(_)
                    | ExprKind::Parenthesized(_)
                    | ExprKind::Template(_)
            );
            expr.for_each_child(&mut Vec::new(), &mut |child, _| {
                interpolations(cx, file, child, has_operands)
            });
        }
    }
}
