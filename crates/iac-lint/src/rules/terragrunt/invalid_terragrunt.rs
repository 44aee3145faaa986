//! `invalid-terragrunt`.

use super::{faults, missing_path};
use crate::context::Context;
use crate::describe::few_names;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use crate::shapes;
use iac_model::{FileKind, SourceFile};
use iac_schema::Block as Shape;
use iac_syntax::{Block, Body, Item};
use iac_terragrunt::{FIRST_WORDS, Problem, ProblemKind, functions, schema_of};
use std::sync::Arc;

pub(super) static RULE: Rule = Rule {
    code: "invalid-terragrunt",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "Terragrunt would refuse a block, a name or a value in one of its own files",
    explanation: "\
This covers `terragrunt.hcl`, `terragrunt.stack.hcl`, and the files that they include or read.

It is a warning where another environment, feature flag or branch may avoid it, and for a block or a
function that we do not know and that is no likely slip, since another release may have it.",
    wrong: r#"
#- main.tf
variable "region" {}
#- terragrunt.hcl
locals {
  region = "eu-west-2"
}

inputs = {
  region = local.regoin
}
"#,
    right: r#"
#- main.tf
variable "region" {}
#- terragrunt.hcl
locals {
  region = "eu-west-2"
}

inputs = {
  region = local.region
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE);

/// The blocks that may also be written as an argument with an object.
const ALSO_ARGUMENTS: [&str; 2] = ["remote_state", "generate"];

pub(super) fn check(cx: &mut Context, files: &[Arc<SourceFile>], problems: &[Problem]) {
    for file in files {
        if let Some(shape) = schema_of(file)
            && file.tree.errors.is_empty()
            && !file.is_json
        {
            check_body(cx, file, &file.tree.body, shape, None);
        }
    }

    for problem in problems {
        report(cx, problem);
    }
}

/// Only what is wrong wherever the files are put, and whoever reads them.
pub(super) fn check_template(cx: &mut Context, files: &[Arc<SourceFile>], problems: &[Problem]) {
    let mut problems = problems.to_vec();
    problems.retain(|problem| match &problem.kind {
        ProblemKind::Undeclared { prefix, .. } => *prefix == "local",
        ProblemKind::UnknownWord(_)
        | ProblemKind::UnknownFunction(_)
        | ProblemKind::LocalCycle(_) => true,
        _ => false,
    });

    check(cx, files, &problems);
}

fn check_body(
    cx: &mut Context,
    file: &SourceFile,
    body: &Body,
    shape: Shape,
    keyword: Option<&str>,
) {
    for item in &body.items {
        let name = item.name();
        let location = file.at(name.span);

        let Some(field) = shape.field(&name.text) else {
            if !shape.is_open() {
                let near = iac_model::closest(&name.text, shape.fields().map(|field| field.name()));
                let message = shapes::out_of_place(&name.text, keyword);

                cx.report(
                    &RULE,
                    Severity::error_if(near.is_some()),
                    location.clone(),
                    message,
                )
                .suggest(near, location);
            }
            continue;
        };

        let inner = if field.is_block() {
            field.block()
        } else {
            None
        };
        match (item, inner) {
            (Item::Block(block), Some(inner)) => check_block(cx, file, block, inner),
            (Item::Block(_), None) => {
                cx.error(
                    &RULE,
                    location,
                    format!("`{}` is an argument, so it needs `=`", name.text),
                );
            }
            (Item::Attribute(_), Some(_))
                if keyword.is_some() || !ALSO_ARGUMENTS.contains(&name.text.as_str()) =>
            {
                cx.error(
                    &RULE,
                    location,
                    format!("`{}` is a block, so it takes no `=`", name.text),
                );
            }
            (Item::Attribute(_), _) => {}
        }
    }

    for repeat in shapes::repeated_blocks(body, shape) {
        let message = format!("There may be only one `{}` block", repeat.text);
        cx.error(&RULE, file.at(repeat.span), message);
    }
}

fn check_block(cx: &mut Context, file: &SourceFile, block: &Block, shape: Shape) {
    let keyword = block.kind.text.as_str();
    let location = file.at(block.kind.span);

    let is_bare_include = keyword == "include" && block.labels.is_empty();
    if !is_bare_include && let Some(message) = shapes::wrong_labels(block, shape) {
        cx.error(&RULE, location, message);
        return;
    }

    check_body(cx, file, &block.body, shape, Some(keyword));

    // A deep merge may complete these from another file.
    let may_be_merged =
        file.kind != FileKind::TerragruntStack && matches!(keyword, "dependency" | "feature");

    for field in shape
        .fields()
        .filter(|field| field.is_required() && !may_be_merged)
    {
        if let Some(message) = shapes::lack_of(block, field.name()) {
            cx.error(&RULE, location.clone(), message);
        }
    }
}

fn report(cx: &mut Context, problem: &Problem) {
    let mut is_certain = problem.is_certain;
    let mut near = None;

    let message = match &problem.kind {
        ProblemKind::MissingInclude(path) => {
            return missing_path::report_include(cx, problem, path);
        }
        ProblemKind::Fault(fault) => match &fault.problem {
            iac_value::Problem::MissingFile(path) => {
                return missing_path::report_read(cx, problem, path);
            }
            _ => faults::describe(fault, &problem.location),
        },
        ProblemKind::Limit => {
            let message = "Working this out passes a limit, so what rests on it was not checked";
            cx.warning(
                &crate::rules::not_analysed::RULE,
                problem.location.clone(),
                message,
            );
            return;
        }
        ProblemKind::UnknownWord(word) => {
            near = iac_model::closest(word, FIRST_WORDS);
            format!("`{word}` means nothing in Terragrunt's files")
        }
        ProblemKind::UnknownFunction(name) => {
            let known = functions().iter().chain(iac_value::functions());
            near = iac_model::closest(name, known.map(|function| function.name.as_str()));
            is_certain &= near.is_some();
            format!("There is no function `{name}`")
        }
        ProblemKind::Undeclared {
            prefix,
            name,
            declared,
        } => {
            near = cx.closest(name, declared.iter().map(|name| name.as_str()));
            format!("`{prefix}.{name}` is not declared")
        }
        ProblemKind::NotExposed(_) => {
            "An included file can be read only if its `include` has `expose = true`".to_owned()
        }
        ProblemKind::DependencyInLocals => {
            "Local values are worked out before any `dependency`, so they cannot read one"
                .to_owned()
        }
        ProblemKind::LocalCycle(name) => format!("`local.{name}` is worked out from itself"),
        ProblemKind::NestedInclude => {
            "This file is included, so it cannot include another".to_owned()
        }
        ProblemKind::NoSuchChoice(choices) => format!(
            "This must be one of {}",
            few_names(choices).unwrap_or_default()
        ),
        ProblemKind::Repeated(path) => {
            format!("Another block of this stack is made at `{path}` too")
        }
        ProblemKind::EndlessStack => "This stack would hold itself, without end".to_owned(),
    };

    let location = problem.location.clone();
    cx.report(
        &RULE,
        Severity::error_if(is_certain),
        location.clone(),
        message,
    )
    .suggest(near, location);
}
