//! `invalid-provisioner`.

use crate::context::Context;
use crate::registry::{Check, register};
use crate::reshape::block_to_argument;
use crate::rule::{Reach, Rule, Severity};
use iac_model::vocabulary::{CONNECTION_HOST, PROVISIONER_CHOICES, RETIRED_PROVISIONERS};
use iac_model::{Builtin, Declaration, Kind, Meaning, Nested, Section, Slot};
use iac_schema::{Block as Shape, Field};
use iac_syntax::ExprKind;

static RULE: Rule = Rule {
    code: "invalid-provisioner",
    severity: Severity::Error,
    reach: Reach::File,
    summary: "A provisioner or its connection has the wrong arguments, or reads what it may not",
    explanation: "\
One that runs on destroy, and its connection, may read only `self`, `count.index`, `each.key`, `path`
and `terraform`: keep anything else in an argument of the resource, and read it through `self`.",
    wrong: r#"
variable "name" {}

resource "terraform_data" "node" {
  provisioner "local-exec" {
    when    = destroy
    command = "./leave ${var.name}"
  }
}
"#,
    right: r#"
variable "name" {}

resource "terraform_data" "node" {
  input = var.name

  provisioner "local-exec" {
    when    = destroy
    command = "./leave ${self.input}"
  }
}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(RULE, Check::Declaration(check));

fn check(cx: &mut Context, owner: Declaration) {
    if !matches!(owner.section(), Section::Resource | Section::Removed) || owner.is_damaged() {
        return;
    }

    for provisioner in owner.sections(Section::Provisioner) {
        check_arguments(cx, provisioner);

        // A connection that no provisioner uses is never looked at.
        let shared = owner.sections(Section::Connection);
        let own = provisioner
            .sections(Section::Connection)
            .filter(|block| !block.is_escape());
        let connections: Vec<Nested> = shared.chain(own).collect();
        check_connection(cx, &connections);

        if provisioner.runs_on_destroy() {
            check_reads(cx, owner, provisioner);
            for &connection in &connections {
                check_reads(cx, owner, connection);
            }
        } else if owner.section() == Section::Removed {
            let location = provisioner.file.at(provisioner.block.kind.span);
            cx.error(
                &RULE,
                location,
                "In a `removed` block, a provisioner needs `when = destroy`",
            );
        }
    }
}

fn check_arguments(cx: &mut Context, provisioner: Nested) {
    let Nested { file, block, .. } = provisioner;
    let Some(label) = block.labels.first() else {
        return;
    };
    let name = &label.text;

    let built_in = iac_schema::provisioners();
    let Some(shape) = built_in.field(name).and_then(Field::block) else {
        let near = iac_model::closest(name, built_in.fields().map(Field::name));
        let is_retired = RETIRED_PROVISIONERS.contains(&name.as_str());
        let message = if is_retired {
            format!("The provisioner `{name}` was removed in 0.15")
        } else {
            format!("`{name}` is not a built-in provisioner, so it needs a plugin")
        };

        let severity = Severity::error_if(is_retired || near.is_some());
        cx.report(&RULE, severity, file.at(label.span), message)
            .suggest(near, file.at(label.span));
        return;
    };

    if check_names(cx, provisioner, shape, name)
        || provisioner
            .sections(Section::Connection)
            .any(Nested::is_escape)
    {
        return;
    }

    let header = file.at(block.kind.span);
    for field in shape.fields().filter(|field| field.is_required()) {
        if provisioner.argument(field.name()).is_none() {
            cx.error(
                &RULE,
                header.clone(),
                format!("`{name}` needs `{}`", field.name()),
            );
        }
    }

    if let Some((_, choices)) = PROVISIONER_CHOICES
        .iter()
        .find(|(provisioner, _)| provisioner == name)
    {
        // What is computed may be null, which counts as not set.
        let set: Vec<_> = choices
            .iter()
            .filter_map(|choice| provisioner.argument(choice))
            .collect();
        let is_literal = |kind: &ExprKind| matches!(kind, ExprKind::String(_) | ExprKind::Tuple(_));

        if set.is_empty()
            || set
                .iter()
                .filter(|argument| is_literal(&argument.node.value.kind))
                .count()
                > 1
        {
            cx.error(
                &RULE,
                header,
                format!("`{name}` needs exactly one of `{}`", choices.join("`, `")),
            );
        }
    }
}

/// Reports the items that `shape` lacks, and tells whether there were any.
fn check_names(cx: &mut Context, block: Nested, shape: Shape, owner: &str) -> bool {
    let mut has_unknown = false;

    for item in block.items() {
        let name = item.node.name();
        let is_unknown = match item.meaning {
            Meaning::Argument(Slot::ProvisionerArgument) => shape.field(&name.text).is_none(),
            Meaning::Block(Section::Unknown) => !block.file.is_json,
            _ => false,
        };
        if !is_unknown {
            continue;
        }

        let location = block.file.at(name.span);
        if shape.field(&name.text).is_some() {
            let is_repeated = block.block.body.blocks_of(&name.text).nth(1).is_some();
            cx.error(
                &RULE,
                location,
                format!("`{}` is an argument, so it needs `=`", name.text),
            )
            .fix(
                item.nested()
                    .and_then(|written| block_to_argument(written, is_repeated)),
            );
        } else {
            let near = iac_model::closest(&name.text, shape.fields().map(Field::name));
            let severity = Severity::error_if(cx.knows_the_language());
            let message = format!("`{}` does not belong in `{owner}`", name.text);
            cx.report(&RULE, severity, location.clone(), message)
                .suggest(near, location);
        }
        has_unknown = true;
    }

    has_unknown
}

/// Checks the blocks that together make a provisioner's connection.
fn check_connection(cx: &mut Context, blocks: &[Nested]) {
    let keyword = Section::Connection.keyword();
    let resource = iac_schema::language_block(Kind::Resource.keyword());
    let (Some(shape), Some(last)) = (
        resource.and_then(|it| it.field(keyword)?.block()),
        blocks.last(),
    ) else {
        return;
    };

    let mut has_unknown = false;
    for &block in blocks {
        has_unknown |= check_names(cx, block, shape, keyword);
    }

    if !has_unknown
        && blocks
            .iter()
            .all(|block| block.argument(CONNECTION_HOST).is_none())
    {
        let message = format!("A connection needs `{CONNECTION_HOST}`");
        cx.error(&RULE, last.file.at(last.block.kind.span), message);
    }
}

fn check_reads(cx: &mut Context, owner: Declaration, block: Nested) {
    for reference in owner.references() {
        let node = reference.node;
        let is_inside =
            std::ptr::eq(reference.file, block.file) && block.block.span().covers(node.span);
        let is_allowed = node.target.kind == Kind::Malformed
            || (node.target.kind == Kind::Builtin
                && node.target.builtin() != Some(Builtin::EachValue));

        if is_inside && node.is_dependency() && !node.is_doubtful() && !is_allowed {
            let message = format!(
                "On destroy, `{}` cannot be read; keep it in an argument, and read that through `self`",
                node.target
            );
            cx.error(&RULE, reference.location(), message);
        }
    }
}
