//! The form of `dynamic` blocks, at any depth.

use super::RULE;
use crate::context::Context;
use crate::rule::Severity;
use iac_model::{BodyItem, Meaning, Nested, Section, Slot};

/// Checks the blocks among `items`. Those within a `dynamic` block may never be looked at.
pub(super) fn check<'a>(
    cx: &mut Context,
    items: impl Iterator<Item = BodyItem<'a>>,
    severity: Severity,
) {
    for block in items.filter_map(BodyItem::nested) {
        match block.section {
            Section::Dynamic => {
                check_dynamic(cx, block, severity);
                check(cx, block.items(), Severity::Warning);
            }
            Section::GeneratedLifecycle => {
                let message = "`lifecycle` is read before anything is evaluated, so `dynamic` cannot make one";
                cx.report(
                    &RULE,
                    severity,
                    block.file.at(block.block.kind.span),
                    message,
                );
            }
            Section::ProviderBlock | Section::Content => check(cx, block.items(), severity),
            _ => {}
        }
    }
}

fn check_dynamic(cx: &mut Context, dynamic: Nested, severity: Severity) {
    let Nested { file, block, .. } = dynamic;
    let mut report = |span, message: &str| {
        cx.report(&RULE, severity, file.at(span), message);
    };

    match block.labels[..] {
        [ref label] if label.text == Section::Provisioner.keyword() => {
            return report(
                block.kind.span,
                "`dynamic` can make only a provider's blocks, not a provisioner",
            );
        }
        [_] => {}
        _ => {
            return report(
                block.kind.span,
                "This block must start `dynamic \"NAME\" {`",
            );
        }
    }

    let mut is_whole = true;
    for needed in [Slot::DynamicForEach.keyword(), Section::Content.keyword()] {
        if block
            .body
            .items
            .iter()
            .all(|item| item.name().text != needed)
        {
            report(
                block.kind.span,
                &format!("This `dynamic` block needs `{needed}`"),
            );
            is_whole = false;
        }
    }
    if !is_whole {
        return;
    }

    for repeat in dynamic.sections(Section::Content).skip(1) {
        report(
            repeat.block.kind.span,
            "`dynamic` may have only one `content` block",
        );
    }

    for item in dynamic.items() {
        let name = item.node.name();
        if !file.is_json
            && matches!(
                item.meaning,
                Meaning::Argument(Slot::Unexpected) | Meaning::Block(Section::Unknown)
            )
        {
            let message = if name.text == Section::Content.keyword() {
                "`content` is a block, so it takes no `=`".to_owned()
            } else {
                format!(
                    "`{}` belongs in the `content` of a `dynamic` block",
                    name.text
                )
            };
            report(name.span, &message);
        }
    }

    // Hardly any provider has blocks with labels, but only its schema can rule them out.
    if let Some(labels) = dynamic.get(Slot::Labels) {
        let message =
            "`labels` is only for blocks that take labels, which a provider's blocks seldom do";
        cx.warning(&RULE, labels.name_location(), message);
    }
}
