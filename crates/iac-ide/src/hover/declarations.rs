//! On a declaration or a reference to one: its type, description and value, or its place.

use super::value::{MAX_VALUE_LENGTH, show_assumptions, show_value};
use crate::document::Document;
use crate::markup::Markup;
use iac_model::{Address, Declaration, Kind, Module, Slot, plural};
use iac_value::{Type, Value};

const MAX_TYPE_LINES: usize = 25;

/// Describes the declaration with an address, if the module has one.
pub(super) fn describe(
    document: Document,
    module: &Module,
    address: &Address,
    markup: &mut Markup,
) -> Option<()> {
    let written = module.get(address)?;

    document.with_values(module, |values, instance| {
        let evaluated = values.tree.module(values.scope(instance));
        let Some(declaration) = evaluated.and_then(|module| module.get(address)) else {
            // The root's engine does not read its file.
            return block(markup, written, None);
        };

        if matches!(address.kind, Kind::Variable | Kind::Local | Kind::Output) {
            named_value(
                markup,
                declaration,
                &values.declaration(instance, declaration),
            );
        } else if declaration.is_repeated() {
            block(markup, declaration, values.count(instance, declaration));
        } else {
            return block(markup, declaration, None);
        }
        show_assumptions(markup, values);
    });
    Some(())
}

fn named_value(markup: &mut Markup, declaration: Declaration, value: &Value) {
    let address = declaration.address();
    let heading = match type_text(declaration, value) {
        Some(ty) => format!("{address}: {ty}"),
        None => address.to_string(),
    };
    markup.code_block("terraform", &heading);

    if let Some(description) = declaration.text(Slot::Description) {
        markup.paragraph().prose(description);
    }

    if value.is_sensitive() {
        markup.paragraph().text("Its value is sensitive.");
        return;
    }

    if let Some(default) = declaration.expression(Slot::Default)
        && !may_be_sensitive(declaration)
    {
        let default = iac_value::constant(default).render(MAX_VALUE_LENGTH);
        if default != value.render(MAX_VALUE_LENGTH) {
            markup.paragraph().text("Default: ").code(&default);
        }
    }
    show_value(markup, value);
}

/// The type as it is written, or else that of the value.
fn type_text(declaration: Declaration, value: &Value) -> Option<String> {
    // A written type may hold defaults, in `optional`.
    if let Some(written) = declaration.get(Slot::Type)
        && !may_be_sensitive(declaration)
    {
        let mut lines: Vec<&str> = written.value().text().lines().collect();
        if lines.len() > MAX_TYPE_LINES {
            lines.truncate(MAX_TYPE_LINES);
            lines.push("…");
        }
        return Some(lines.join("\n"));
    }

    match value.ty() {
        Type::Any => None,
        ty => Some(ty.to_string()),
    }
}

/// A syntax error could be hiding `sensitive = true`.
fn may_be_sensitive(declaration: Declaration) -> bool {
    declaration.is_sensitive() || declaration.is_damaged()
}

fn block(markup: &mut Markup, block: Declaration, instances: Option<usize>) {
    markup.code_block("terraform", &block.address().to_string());

    markup.paragraph().text("The ").text(block.address().noun());
    if let Some(source) = block.text(Slot::Source) {
        markup.text(" of ").code(source);
    }

    let location = block.location();
    markup.text(" in ").link(&location.source.name(), &location);
    if let Some(count) = instances {
        markup.text(", with ").text(&plural(count, "instance"));
    }
}

#[cfg(test)]
mod tests {
    use crate::hover::check;
    use expect_test::expect;

    #[test]
    fn a_variable_shows_its_type_description_and_value() {
        check(
            r#"
#- main.tf
variable "size" {
  type        = number
  description = "How *many*."
  default     = 1
}
locals { a = var.$0size }
#- terraform.tfvars
size = "3"
"#,
            expect![[r#"
                ```terraform
                var.size: number
                ```

                How \*many\*.

                Default: `1`

                Value: `3`

                Assumes the workspace `default` and the values in `terraform.tfvars`."#]],
        );
    }

    #[test]
    fn a_sensitive_variable_shows_no_default() {
        check(
            r#"
variable "$0login" {
  type      = object({ key = optional(string, "hunter2") })
  default   = { key = "hunter3" }
  sensitive = true
}
"#,
            expect![[r#"
                ```terraform
                var.login: object
                ```

                Its value is sensitive."#]],
        );
    }

    #[test]
    fn a_sensitive_value_stays_hidden_through_a_local() {
        check(
            r#"
variable "key" {
  default   = "hunter2"
  sensitive = true
}
locals { $0a = upper(var.key) }
"#,
            expect![[r#"
                ```terraform
                local.a: string
                ```

                Its value is sensitive."#]],
        );
    }

    #[test]
    fn a_block_shows_its_place_and_instances() {
        check(
            r#"
#- main.tf
module "net" {
  source = "./net"
  count  = 2
}
locals { a = $0module.net }
#- net/main.tf
"#,
            expect![[r#"
                ```terraform
                module.net
                ```

                The module call of `./net` in [`main.tf`](main.tf#L1), with 2 instances"#]],
        );
    }
}
