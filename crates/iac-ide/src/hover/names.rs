//! On a reference, argument, declaration or function: its type, description and value.

use crate::Document;
use crate::cursor::Cursor;
use crate::markup::Markup;
use crate::meaning::Resolver;
use crate::occurrences::symbol_at;
use crate::signature::signature_of;
use iac_model::{Declaration, Kind, Module};
use iac_syntax::{Expr, ExprKind, Span};
use iac_value::{Type, Value};
use std::sync::Arc;

const MAX_VALUE_LENGTH: usize = 400;
const MAX_TYPE_LINES: usize = 25;

pub(super) fn hover(document: Document, cursor: &Cursor, markup: &mut Markup) -> Option<Span> {
    let call = cursor
        .exprs
        .last()
        .and_then(|expr| expr.as_call())
        .filter(|call| call.name.span.touches(cursor.offset));
    if let Some((call, function)) =
        call.and_then(|call| Some((call, iac_schema::function(&call.name.text)?)))
    {
        markup
            .code_block("terraform", &signature_of(function).label)
            .paragraph()
            .prose(&function.summary);
        function
            .engine
            .as_ref()
            .inspect(|engine| _ = markup.text(" Only in ").code(engine).text("."));
        return Some(call.name.span);
    }
    let module = document.module()?;
    if let Some((span, symbol)) = symbol_at(document, cursor.offset)
        && let Some(declaration) = symbol.module.get(&symbol.address)
    {
        describe(document, declaration, markup);
        return Some(span);
    }
    member(document, &module, cursor, markup)
        .or_else(|| argument(document, &module, cursor, markup))
}

fn describe(document: Document, declaration: Declaration, markup: &mut Markup) {
    let has_value = matches!(
        declaration.kind(),
        Kind::Variable | Kind::Local | Kind::Output
    );
    let (value, count) = document.with_values(declaration.module, |values, instance| {
        let same = values
            .tree
            .module(values.scope(instance))
            .and_then(|module| module.get(declaration.address()));
        (
            same.filter(|_| has_value)
                .map(|same| values.declaration(instance, same)),
            same.filter(|same| same.is_repeated())
                .and_then(|same| values.count(instance, same)),
        )
    });
    let written_type = declaration
        .attribute("type")
        .filter(|_| has_value)
        .map(|ty| {
            ty.file.text()[ty.node.value.span]
                .lines()
                .take(MAX_TYPE_LINES)
                .collect::<Vec<_>>()
                .join("\n")
        });
    let ty = written_type.or_else(|| {
        value
            .as_ref()
            .map(Type::of)
            .filter(|ty| *ty != Type::Any)
            .map(|ty| ty.to_string())
    });
    markup.code_block(
        "terraform",
        &format!(
            "{}{}",
            declaration.address(),
            ty.map(|ty| format!(": {ty}")).unwrap_or_default()
        ),
    );
    declaration
        .text("description")
        .filter(|_| has_value)
        .inspect(|description| _ = markup.paragraph().prose(description));
    let default = declaration
        .expression("default")
        .filter(|_| declaration.kind() == Kind::Variable && !declaration.is_damaged())
        .map(iac_value::constant);
    match &value {
        Some(Value::Sensitive(_)) => _ = markup.paragraph().text("Its value is sensitive."),
        Some(value) => {
            let default = default
                .map(|default| default.render(MAX_VALUE_LENGTH))
                .filter(|default| *default != value.render(MAX_VALUE_LENGTH));
            default.inspect(|default| _ = markup.paragraph().text("Default: ").code(default));
            show_value(markup, value);
        }
        None => {
            markup
                .paragraph()
                .text(&format!("The {}", declaration.kind().noun()));
            declaration
                .text("source")
                .filter(|_| declaration.kind() == Kind::Module)
                .inspect(|source| _ = markup.text(" of ").code(source));
            markup.text(" in ").link(
                &declaration.location().source.name(),
                &declaration.location(),
            );
            count.inspect(|&count| {
                _ = markup.text(&format!(", with {}", iac_model::plural(count, "instance")))
            });
        }
    }
}

fn show_value(markup: &mut Markup, value: &Value) {
    if *value != Value::Unknown {
        markup
            .paragraph()
            .text("Value: ")
            .code(&value.render(MAX_VALUE_LENGTH));
    }
}

/// An attribute in a path, such as the `id` of `aws_vpc.main.id`.
fn member(
    document: Document,
    module: &Arc<Module>,
    cursor: &Cursor,
    markup: &mut Markup,
) -> Option<Span> {
    let (root, steps) = cursor.exprs.last()?.as_path()?;
    let (address, used) = iac_model::Address::of_path(&root.text, steps, false);
    let declaration = module
        .get(&address)
        .filter(|_| cursor.iterator(&root.text).is_none());
    let place = steps
        .iter()
        .position(|step| step.name().is_some() && step.span.touches(cursor.offset));
    let Some(index) = place.filter(|&index| declaration.is_none() || index >= used) else {
        // Any other part stands for the declaration that the path starts with.
        describe(document, declaration?, markup);
        return Some(root.span.to(steps[..used].last()?.span));
    };
    let schemas = document.workspace.schemas(module);
    document.with_values(module, |values, instance| {
        let members = Resolver {
            cursor,
            module,
            schemas: &schemas,
            values,
            instance,
        }
        .members(&root.text, &steps[..index])?;
        let member = members.into_iter().find(|member| {
            Some(member.name.as_str()) == steps[index].name().map(|name| name.as_str())
        })?;
        markup
            .code_block("terraform", &format!("{}: {}", member.name, member.ty))
            .paragraph()
            .prose(&member.description);
        let path = Expr {
            kind: ExprKind::Path(root.clone().into(), steps[..=index].into()),
            span: root.span,
        };
        if cursor.iterators.is_empty() {
            show_value(markup, &values.evaluate(instance, &path));
        }
        Some(steps[index].span)
    })
}

fn argument(
    document: Document,
    module: &Arc<Module>,
    cursor: &Cursor,
    markup: &mut Markup,
) -> Option<Span> {
    let name = match (cursor.attribute, cursor.blocks.last()) {
        (Some(attribute), _) => &attribute.name,
        (None, block) => block?.generated()?.0,
    };
    let schemas = document.workspace.schemas(module);
    let shapes = cursor.shapes(Some((module, &schemas)));
    let field = shapes
        .field(&name.text)
        .filter(|_| name.span.touches(cursor.offset))?;
    let flags = [
        (field.is_required(), "Required."),
        (field.is_read_only(), "Set by the provider."),
        (field.is_sensitive(), "Sensitive."),
        (field.is_deprecated(), "Deprecated."),
    ];
    let flags: Vec<&str> = flags
        .into_iter()
        .filter_map(|(is_set, word)| is_set.then_some(word))
        .collect();
    let ty = if field.is_block() {
        "block".to_owned()
    } else {
        field.ty().to_string()
    };
    markup
        .code_block("terraform", &format!("{}: {ty}", name.text))
        .paragraph()
        .prose(&format!("{} {}", flags.join(" "), field.description()));
    let is_providers = shapes
        .provider
        .is_some_and(|shape| shape.field(&name.text).is_some());
    if let Some(attribute) = cursor
        .attribute
        .filter(|_| is_providers && !field.is_sensitive() && cursor.iterators.is_empty())
    {
        document.with_values(module, |values, instance| {
            show_value(markup, &values.evaluate(instance, &attribute.value))
        });
    }
    Some(name.span)
}

#[cfg(test)]
mod tests {
    use crate::hover::check;
    use expect_test::expect;

    #[test]
    fn a_variable_shows_its_type_description_and_value() {
        check(
            "#- main.tf\nvariable \"size\" {\n  type = number\n  description = \"How *many*.\"\n  default = 1\n}\nlocals { a = var.$0size }\n#- terraform.tfvars\nsize = \"3\"\n",
            expect![[r#"
                ```terraform
                var.size: number
                ```

                How \*many\*.

                Default: `1`

                Value: `3`"#]],
        );
    }

    #[test]
    fn a_sensitive_value_stays_hidden_through_a_local() {
        check(
            "variable \"key\" {\n  default = \"hunter2\"\n  sensitive = true\n}\nlocals { $0a = upper(var.key) }\n",
            expect![[r#"
                ```terraform
                local.a: string
                ```

                Its value is sensitive."#]],
        );
    }

    #[test]
    fn attributes_arguments_and_functions_have_their_types() {
        check(
            "resource \"aws_vpc\" \"a\" {}\nlocals { a = aws_vpc.a.$0arn }\n",
            expect![[r#"
            ```terraform
            arn: string
            ```"#]],
        );
        check(
            "resource \"aws_subnet\" \"a\" {\n  $0vpc_id = lower(\"X\")\n}\n",
            expect![[r#"
            ```terraform
            vpc_id: string
            ```

            Required.

            Value: `"x"`"#]],
        );
        check(
            "locals { a = $0upper(\"x\") }\n",
            expect![[r#"
            ```terraform
            upper(str string) string
            ```

            Uppercases a string."#]],
        );
    }
}
