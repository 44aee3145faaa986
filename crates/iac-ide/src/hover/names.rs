//! On a function, reference or argument: its type, description and value.

use super::declarations::describe;
use super::expression;
use super::value::{show_assumptions, show_value};
use crate::cursor::{Shapes, holds_secrets, owner};
use crate::document::Document;
use crate::markup::Markup;
use crate::members::{Path, members, triggers, value_at};
use crate::occurrences::symbol_at;
use crate::signature::signature_of;
use iac_model::{Address, Module, Namespace, Site, Slot};
use iac_schema::Field;
use iac_sema::Values;
use iac_syntax::Span;

/// Writes the hover of the name at a site, and gives that name's span.
pub(super) fn hover(document: Document, site: &Site, markup: &mut Markup) -> Option<Span> {
    if let Some(span) = function(site, markup) {
        if let (Some(module), Some(call)) = (document.module(), site.exprs.last()) {
            expression::describe(document, &module, site, call, markup);
        }
        return Some(span);
    }

    let module = document.module()?;
    if let Some((span, symbol)) = symbol_at(document, site.offset)
        && describe(document, &symbol.module, &symbol.address, markup).is_some()
    {
        return Some(span);
    }

    match site.exprs.last() {
        Some(expr) => {
            let named = expr.as_path().and_then(|(root, steps)| {
                in_path(document, &module, site, Path { root, steps }, markup)
            });
            named.or_else(|| expression::hover(document, &module, site, markup))
        }
        None => argument(document, &module, site, markup),
    }
}

pub(super) fn function(site: &Site, markup: &mut Markup) -> Option<Span> {
    let name = &site.exprs.last()?.as_call()?.name;
    if !name.span.touches(site.offset) {
        return None;
    }
    let function = crate::signature::function_named(site.file, &name.text)?;

    markup.code_block("terraform", &signature_of(function).label);
    markup.paragraph().prose(&function.summary);
    if let Some(engine) = &function.engine {
        markup.text(" Only in ").code(engine).text(".");
    }
    Some(name.span)
}

fn in_path(
    document: Document,
    module: &Module,
    site: &Site,
    path: Path,
    markup: &mut Markup,
) -> Option<Span> {
    let Path { root, steps } = path;
    let start = Address::of_path(&root.text, steps, site.dialect());
    let is_iterator = site.iterator(&root.text).is_some();
    let is_declared = !is_iterator && module.get(&start.address).is_some();

    let pointed_at = steps
        .iter()
        .position(|step| step.name().is_some() && step.span.touches(site.offset));
    if let Some(index) = pointed_at
        && (!is_declared || index >= start.steps_used)
    {
        let steps = &steps[..=index];
        return attribute(document, module, site, Path { root, steps }, markup);
    }

    // Any other name stands for what the path starts with.
    let is_on_index = steps
        .iter()
        .any(|step| step.name().is_none() && step.span.start <= site.offset);
    if is_iterator || is_on_index {
        return None;
    }
    if start.address.namespace() == Some(Namespace::Caller) {
        caller(module, site, markup);
        return Some(root.span);
    }
    describe(document, module, &start.address, markup)?;
    Some(root.span.to(steps[..start.steps_used].last()?.span))
}

/// The last name of a path, such as the `id` of `aws_vpc.main.id`.
fn attribute(
    document: Document,
    module: &Module,
    site: &Site,
    path: Path,
    markup: &mut Markup,
) -> Option<Span> {
    let (last, steps) = path.steps.split_last()?;
    let name = last.name()?;

    let (unit, scope) = document.unit(module);
    let values = Values::new(&unit);
    let member = members(&values, scope, site, Path { steps, ..path }).remove(name)?;

    markup.code_block("terraform", &format!("{name}: {}", member.ty));
    markup.paragraph().prose(&member.description);
    show_value(markup, &value_at(&values, scope, site, &path.to_expr()));
    show_assumptions(markup, &values);
    Some(last.span)
}

fn caller(module: &Module, site: &Site, markup: &mut Markup) {
    markup.code_block("terraform", Namespace::Caller.word());
    markup
        .paragraph()
        .text("The resource instance that triggered this action.");

    let Some(action) = owner(site, module) else {
        return;
    };
    markup.paragraph();
    for resource in triggers(action) {
        markup
            .bullet()
            .link(&resource.address().to_string(), &resource.location());
    }
}

/// The name of an argument or a nested block that a schema describes.
fn argument(document: Document, module: &Module, site: &Site, markup: &mut Markup) -> Option<Span> {
    let name = match site.attribute {
        Some(attribute) => &attribute.name,
        None => site.blocks.last()?.block.generated()?.0,
    };
    if !name.span.touches(site.offset) {
        return None;
    }

    let (unit, scope) = document.unit(module);
    let shapes = Shapes::at(site, &unit, scope);
    let field = shapes.field(&name.text)?;
    describe_field(markup, field);
    if let Some(facts) = shapes.facts.and_then(|facts| facts.field(&name.text)) {
        super::provider_facts::describe(markup, facts);
    }

    if let Some(attribute) = site.attribute
        && site.slot() == Some(Slot::ProviderArgument)
        && shapes.providers_field(&name.text).is_some()
        && !holds_secrets(field)
    {
        let values = Values::new(&unit);
        show_value(markup, &value_at(&values, scope, site, &attribute.value));
        show_assumptions(markup, &values);
    }
    Some(name.span)
}

pub(super) fn describe_field(markup: &mut Markup, field: Field) {
    let ty = if field.is_block() {
        "block".to_owned()
    } else {
        field.ty().to_string()
    };
    markup.code_block("terraform", &format!("{}: {ty}", field.name()));

    let mut sentences = Vec::new();
    for (applies, sentence) in [
        (field.is_required(), "Required."),
        (field.is_read_only(), "Set by the provider."),
        (field.is_sensitive(), "Sensitive."),
        (field.is_deprecated(), "Deprecated."),
    ] {
        if applies {
            sentences.push(sentence);
        }
    }
    sentences.push(field.description());
    markup.paragraph().prose(&sentences.join(" "));
}

#[cfg(test)]
mod tests {
    use crate::hover::{check, markdown};
    use expect_test::expect;

    #[test]
    fn an_attribute_has_its_type() {
        check(
            "resource \"aws_vpc\" \"a\" {}\nlocals { a = aws_vpc.a.$0arn }\n",
            expect![[r#"
                ```terraform
                arn: string
                ```"#]],
        );
    }

    #[test]
    fn an_argument_has_its_type_and_value() {
        check(
            "resource \"aws_subnet\" \"a\" {\n  $0vpc_id = lower(\"X\")\n}\n",
            expect![[r#"
                ```terraform
                vpc_id: string
                ```

                Required.

                **Changing this replaces the resource.**

                Value: `"x"`"#]],
        );
    }

    #[test]
    fn a_function_has_its_signature() {
        check(
            "locals { a = $0upper(\"x\") }\n",
            expect![[r#"
                ```terraform
                upper(str string) string
                ```

                Uppercases a string.

                Type: `string`

                Value: `"X"`"#]],
        );
    }

    #[test]
    fn one_elements_value_is_not_shown_for_all() {
        check(
            "locals { a = [for site in [{ port = 1 }, { port = 2 }] : site.$0port] }\n",
            expect![[r#"
                ```terraform
                port: number
                ```"#]],
        );
    }

    #[test]
    fn a_providers_sensitive_argument_is_not_shown() {
        check(
            "resource \"aws_db_instance\" \"a\" {\n  $0password = \"hunter2\"\n}\n",
            expect![[r#"
                ```terraform
                password: string
                ```

                Sensitive.

                It cannot be set with `manage_master_user_password` or `password_wo`."#]],
        );
    }

    #[test]
    fn no_path_to_a_secret_shows_it() {
        let declarations = r#"
resource "aws_db_instance" "a" { password = "hunter2" }
variable "login" {
  type      = object({ key = string })
  default   = { key = "hunter2" }
  sensitive = true
}
"#;

        for text in [
            "locals { a = aws_db_instance.a.$0password }",
            "locals { $0a = [aws_db_instance.a] }",
            "locals { a = var.login.$0key }",
            "locals { $0a = { all = var.login } }",
            "resource \"aws_subnet\" \"a\" { $0vpc_id = var.login.key }",
        ] {
            let shown = markdown(&format!("{declarations}{text}\n"));
            assert!(
                !shown.is_empty() && !shown.contains("hunter2"),
                "{text}: {shown}"
            );
        }
    }

    #[test]
    fn caller_is_the_resource_that_triggers_an_action() {
        let in_action = |value: &str| {
            format!(
                r#"resource "aws_vpc" "a" {{
  lifecycle {{
    action_trigger {{ actions = [action.t_notify.team] }}
  }}
}}
action "t_notify" "team" {{
  config {{ text = {value} }}
}}
"#
            )
        };

        check(
            &in_action("$0caller.arn"),
            expect![[r#"
                ```terraform
                caller
                ```

                The resource instance that triggered this action.

                - [`aws_vpc.a`](main.tf#L1)"#]],
        );
        check(
            &in_action("caller.$0arn"),
            expect![[r#"
                ```terraform
                arn: string
                ```"#]],
        );
    }
}
