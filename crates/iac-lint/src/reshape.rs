//! Fixes between the forms that Terraform 0.11 did not tell apart: a block and an argument, a list
//! and a list around it, and the functions that stood for literals.

use crate::diagnostic::Fix;
use iac_edit::Change;
use iac_model::{Located, Nested};
use iac_syntax::{
    Attribute, Body, Edit, Expr, Span, comment_spans, is_identifier, parse_expression,
};

/// Whether the body of a block would do as an object.
pub(crate) fn reads_as_object(written: Nested) -> bool {
    if written.file.is_json || !written.block.labels.is_empty() {
        return false;
    }

    let (_, errors) = parse_expression(&written.file.text()[written.block.body.span]);
    errors.is_empty()
}

/// Turns `name { … }` into `name = { … }`. Two such blocks would become one argument that is set
/// twice, so then it is only a choice.
pub(crate) fn block_to_argument(written: Nested, is_repeated: bool) -> Option<Fix> {
    if !reads_as_object(written) {
        return None;
    }

    let Nested { file, block, .. } = written;
    let equals = Edit::insert(block.kind.span.end, " =");
    let change = Change::rewrite_item(file, block.span(), [equals]).ok()?;
    Some(Fix::choice("Add the `=`", change).safe_if(!is_repeated))
}

/// Turns `name = { … }` into `name { … }`, and leaves the object's text as it is.
pub(crate) fn remove_equals_sign(argument: Located<Attribute>) -> Option<Fix> {
    let Attribute { name, value } = argument.node;
    value.as_object()?;

    let sign = Span {
        start: name.span.end,
        end: value.span.start,
    };
    let edit = Edit::replace(sign, " ");
    let change = Change::rewrite_item(argument.file, argument.node.span(), [edit]).ok()?;
    Some(Fix::choice("Remove the `=`", change))
}

/// Turns `name = { … }` into a block, and `name = [{ … }, { … }]` into one for each element.
pub(crate) fn argument_to_blocks(argument: Located<Attribute>, body: Located<Body>) -> Option<Fix> {
    let Attribute { name, value } = argument.node;
    let (file, text) = (argument.file, argument.file.text());

    // As a rule the object already reads as a body, and then its layout and comments can stay.
    if value.as_object().is_some()
        && iac_syntax::parse(&format!("a {}\n", &text[value.span]))
            .errors
            .is_empty()
    {
        return remove_equals_sign(argument).map(|fix| fix.safe_if(true));
    }

    let objects = value.as_tuple().unwrap_or(std::slice::from_ref(value));
    if objects.is_empty()
        || !comment_spans(&text[value.span]).is_empty()
        || !std::ptr::eq(file, body.file)
    {
        return None;
    }

    let mut blocks = String::new();
    for object in objects {
        blocks += &format!("\n{} {{\n", name.text);
        for (key, entry) in object.as_object()? {
            let key = key.as_str().filter(|key| is_identifier(key))?;
            blocks += &format!("  {key} = {}\n", &text[entry.span]);
        }
        blocks += "}\n";
    }

    // New indentation would change the text of a heredoc.
    if blocks.contains("<<") {
        return None;
    }

    let removal = Change::remove_item(file, argument.node.span()).ok()?;
    let addition = Change::add_items(file, body.node, &blocks).ok()?;
    Some(Fix::safe("Write it as blocks", removal.and(addition)))
}

/// For a list whose elements are lists where they should be single values.
pub(crate) fn unwrap_list(list: Located<Expr>) -> Option<Fix> {
    let (file, span) = (list.file, list.node.span);
    if file.is_json {
        return None;
    }

    let (title, change) = match list.node.as_tuple()? {
        [only] if comment_spans(list.text()).is_empty() => (
            "Remove the brackets",
            Change::replace_expression(file, span, &file.text()[only.span]),
        ),
        _ => {
            let edits = [
                Edit::insert(span.start, "flatten("),
                Edit::insert(span.end, ")"),
            ];
            (
                "Flatten the list",
                Change::rewrite_expression(file, span, edits),
            )
        }
    };
    Some(Fix::safe(title, change.ok()?))
}

/// Turns `list(a, b)` into `tolist([a, b])`, which has the same type.
pub(crate) fn replace_list_call(written: Located<Expr>) -> Option<Fix> {
    let call = written.node.as_call().filter(|call| !call.expands_last)?;
    let (opening, closing) = brackets(written)?;
    if call.arguments.is_empty() {
        return replace_call(
            written,
            "Write `[]`",
            [Edit::replace(opening, "["), Edit::replace(closing, "]")],
        );
    }

    replace_call(
        written,
        "Write `tolist([…])`",
        [
            Edit::replace(opening, "tolist(["),
            Edit::replace(closing, "])"),
        ],
    )
}

/// Turns `map("a", b)` into `tomap({ "a" = b })`, which has the same type.
pub(crate) fn replace_map_call(written: Located<Expr>) -> Option<Fix> {
    let call = written.node.as_call().filter(|call| !call.expands_last)?;
    let (opening, closing) = brackets(written)?;
    let (pairs, []) = call.arguments.as_chunks::<2>() else {
        return None;
    };
    if pairs.is_empty() {
        return replace_call(
            written,
            "Write `{}`",
            [Edit::replace(opening, "{"), Edit::replace(closing, "}")],
        );
    }

    let text = written.file.text();
    let is_on_one_line = !text[written.node.span].contains('\n');
    let mut edits = vec![Edit::replace(
        opening,
        if is_on_one_line {
            "tomap({ "
        } else {
            "tomap({"
        },
    )];

    for [key, value] in pairs {
        let between = Span {
            start: key.span.end,
            end: value.span.start,
        };
        if text[between].trim() != "," {
            return None;
        }

        // A bare name would be taken for the key itself.
        let is_quoted = text[key.span].starts_with('"');
        if !is_quoted {
            edits.push(Edit::insert(key.span.start, "("));
        }
        edits.push(Edit::replace(
            between,
            if is_quoted { " = " } else { ") = " },
        ));
    }

    edits.push(Edit::replace(
        closing,
        if is_on_one_line { " })" } else { "})" },
    ));
    replace_call(written, "Write `tomap({…})`", edits)
}

/// The name of a call with its `(`, and its `)`.
fn brackets(call: Located<Expr>) -> Option<(Span, Span)> {
    let Span { start, end } = call.node.span;
    let opening = call.text().find('(')? as u32 + 1;

    let is_whole = !call.file.is_json && call.text().ends_with(')');
    is_whole.then_some((
        Span {
            start,
            end: start + opening,
        },
        Span {
            start: end - 1,
            end,
        },
    ))
}

fn replace_call(
    call: Located<Expr>,
    title: &str,
    edits: impl IntoIterator<Item = Edit>,
) -> Option<Fix> {
    let change = Change::rewrite_expression(call.file, call.node.span, edits).ok()?;
    Some(Fix::safe(title, change))
}

#[cfg(test)]
mod tests {
    use crate::testing::check_fixed;
    use expect_test::expect;

    #[test]
    fn a_module_for_0_11_is_brought_up_to_date() {
        check_fixed(
            r#"
variable "zones" {
  type = "list"
}

variable "tags" {
  type = "map"

  default {
    Team = "web"
  }
}

data "terraform_remote_state" "net" {
  backend = "local"

  config {
    path = "net.tfstate"
  }
}

resource "aws_subnet" "main" {
  count  = "${length(list("a", "b"))}"
  vpc_id = "${data.terraform_remote_state.net.vpc_id}"
  tags   = "${merge(var.tags, map("Name", "main", var.zones[0], count.index), map())}"
}

resource "aws_elb" "web" {
  subnets            = ["${aws_subnet.main.*.id}"]
  availability_zones = ["${var.zones}", "eu-west-2a"]

  listener = [
    { instance_port = 80, instance_protocol = "http", lb_port = 80, lb_protocol = "http" },
    { "instance_port" = 81, instance_protocol = "http", lb_port = 81, lb_protocol = "http" },
  ]

  access_logs = {
    bucket = "logs" # Shared.
  }

  provisioner "local-exec" {
    command = "true"

    environment {
      ZONES = "${join(",", concat(var.zones, list()))}"
    }
  }
}

module "app" {
  source = "./app"

  labels {
    tier = "front"
  }
}
#- app/main.tf
variable "labels" {}
"#,
            expect![[r##"
                #- main.tf
                variable "zones" {
                  type = list(any)
                }

                variable "tags" {
                  type = map(any)

                  default = {
                    Team = "web"
                  }
                }

                data "terraform_remote_state" "net" {
                  backend = "local"

                  config = {
                    path = "net.tfstate"
                  }
                }

                resource "aws_subnet" "main" {
                  count  = length(tolist(["a", "b"]))
                  vpc_id = data.terraform_remote_state.net.outputs.vpc_id
                  tags   = merge(var.tags, tomap({ "Name" = "main", (var.zones[0]) = count.index }), {})
                }

                resource "aws_elb" "web" {
                  subnets            = aws_subnet.main.*.id
                  availability_zones = flatten([var.zones, "eu-west-2a"])


                  access_logs {
                    bucket = "logs" # Shared.
                  }

                  provisioner "local-exec" {
                    command = "true"

                    environment = {
                      ZONES = join(",", concat(var.zones, []))
                    }
                  }

                  listener {
                    instance_port = 80
                    instance_protocol = "http"
                    lb_port = 80
                    lb_protocol = "http"
                  }

                  listener {
                    instance_port = 81
                    instance_protocol = "http"
                    lb_port = 81
                    lb_protocol = "http"
                  }
                }

                module "app" {
                  source = "./app"

                  labels = {
                    tier = "front"
                  }
                }
            "##]],
        );
    }

    #[test]
    fn what_has_no_evident_reading_is_left_as_it_is() {
        check_fixed(
            r#"
variable "pairs" {}

resource "aws_elb" "web" {
  tags     = map("odd")
  name     = map(var.pairs...)["a"]
  listener = var.pairs

  access_logs = [
    # A comment would be lost.
    { bucket = "logs" },
  ]
}
"#,
            expect![[r#""#]],
        );
    }
}
