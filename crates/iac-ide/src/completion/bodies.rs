//! At the start of a line: blocks, arguments, module inputs and variables.

use super::item::{Item, ItemKind, Rank};
use super::templates;
use crate::cursor::{Shapes, owner};
use crate::document::Document;
use iac_model::{Declaration, Kind, Module, Section, Site, Slot};
use iac_schema::{Block, Field, Nesting};
use iac_syntax::is_identifier;
use iac_value::Type;
use std::sync::Arc;

const DYNAMIC_SNIPPET: &str = "dynamic \"$1\" {\n\tfor_each = $2\n\n\tcontent {\n\t\t$0\n\t}\n}";

/// What the body around a site may hold, and does not yet.
pub(super) fn items(document: Document, site: &Site) -> Option<Vec<Item>> {
    // No provider has a say at the top level, so that needs no unit.
    let unit = match site.enclosing() {
        [] => None,
        _ => document.module().map(|module| document.unit(&module)),
    };
    let shapes = match &unit {
        Some((unit, scope)) => Shapes::at(site, unit, *scope),
        None if site.enclosing().is_empty() => Shapes::of_language(site),
        None => return None,
    };

    Some(of_shapes(
        site,
        shapes,
        assigned_module(document, site).as_deref(),
    ))
}

/// The same, for a body that no module has a say in.
pub(super) fn of_language(site: &Site, shapes: Shapes) -> Vec<Item> {
    of_shapes(site, shapes, None)
}

fn of_shapes(site: &Site, shapes: Shapes, assigned: Option<&Module>) -> Vec<Item> {
    let mut items = Vec::new();
    if let Some(schema) = shapes.provider {
        items.extend(providers_items(schema, site));
    }
    if let Some(schema) = shapes.language {
        let fields = schema
            .fields()
            .filter(|field| !site.section().nested(field.name()).is_escape());
        for field in fields {
            let item = of_field(field, Rank::Later);
            let inner = site.section().nested(field.name());
            items.push(match templates::of_block(site.section(), inner) {
                Some(snippet) => item.inserting(snippet),
                None => item,
            });
        }
    }
    if site.section() == Section::Dynamic {
        items.extend(dynamic_items());
    }
    if let Some(module) = assigned {
        let variables = module
            .of_kind(Kind::Variable)
            .filter(|variable| is_identifier(variable.name()));
        items.extend(variables.map(of_variable));
    }

    remove_written(&mut items, site, shapes);

    let is_renaming = site.attribute.is_some() || site.blocks.len() > site.enclosing().len();
    if is_renaming {
        for item in &mut items {
            item.snippet = None;
        }
    }

    items
}

fn providers_items(schema: Block, site: &Site) -> Vec<Item> {
    let is_outermost = site.section().declares().is_some();

    let mut items = Vec::new();
    for field in schema.fields() {
        // Schemas call these two optional, but they are not for setting.
        let is_internal = is_outermost && matches!(field.name(), "id" | "tags_all");
        if field.is_required() || !(field.is_read_only() || is_internal) {
            items.push(of_field(field, Rank::Usual));
        }
    }

    if schema.fields().any(Field::is_block) {
        let dynamic = Item::new(Section::Dynamic.keyword(), ItemKind::Block, "block");
        items.push(dynamic.inserting(DYNAMIC_SNIPPET).ranked(Rank::Later));
    }
    items
}

fn dynamic_items() -> Vec<Item> {
    let slots = Section::Dynamic.named_slots().iter();
    let mut items: Vec<Item> = slots.map(|slot| argument(slot.keyword(), "")).collect();

    let content = Item::new(Section::Content.keyword(), ItemKind::Block, "block");
    items.push(content.inserting("content {\n\t$0\n}"));
    items
}

/// The module whose variables the body around a site gives values to.
pub(super) fn assigned_module(document: Document, site: &Site) -> Option<Arc<Module>> {
    let workspace = document.workspace;

    match site.section() {
        Section::ModuleCall | Section::InputEscape => {
            let module = document.module()?;
            workspace.called_module(owner(site, &module)?)
        }
        Section::TestVariables => {
            workspace.module_under_test(document.file, site.blocks.first()?.block)
        }
        Section::VariableFile => document.module(),
        _ => None,
    }
}

/// Drops the arguments that are set, and the blocks that are there and cannot be repeated.
fn remove_written(items: &mut Vec<Item>, site: &Site, shapes: Shapes) {
    let body = match site.enclosing().last() {
        Some(inner) => &inner.block.body,
        None => &site.file.tree.body,
    };
    let is_single =
        |field: Field| field.max_items() == Some(1) || field.nesting() == Nesting::Single;

    items.retain(|item| {
        let name = &item.label;
        let is_full = body.block(name).is_some() && shapes.field(name).is_some_and(is_single);
        body.attribute(name).is_none() && !is_full
    });
}

fn of_field(field: Field, rank: Rank) -> Item {
    let name = field.name();
    let mut item = match field.block() {
        Some(schema) if field.is_block() => {
            Item::new(name, ItemKind::Block, "block").inserting(block_snippet(name, schema))
        }
        _ => argument(name, field.ty().to_string()),
    };
    item.is_deprecated = field.is_deprecated();

    let item = item.described(field.description());
    if field.is_required() {
        item.required()
    } else if field.is_deprecated() {
        item.ranked(Rank::Last)
    } else {
        item.ranked(rank)
    }
}

/// A block with a tab stop for each label and each required argument.
fn block_snippet(name: &str, schema: Block) -> String {
    let mut snippet = name.to_owned();
    let mut stop = 0;
    for label in schema.labels() {
        stop += 1;
        snippet += &format!(" \"${{{stop}:{label}}}\"");
    }

    let mut lines = String::new();
    for field in schema.fields() {
        if field.is_required() && !field.is_block() {
            stop += 1;
            lines += &format!("\t{} = ${stop}\n", field.name());
        }
    }
    if lines.is_empty() {
        lines += "\t$0\n";
    }

    format!("{snippet} {{\n{lines}}}")
}

fn of_variable(variable: Declaration) -> Item {
    let ty = variable.declared_type().unwrap_or(Type::Any);
    let description = variable.text(Slot::Description).unwrap_or_default();

    let item = argument(variable.name(), ty.to_string()).described(description);
    if variable.get(Slot::Default).is_none() {
        item.required()
    } else {
        item
    }
}

fn argument(name: &str, detail: impl Into<String>) -> Item {
    Item::new(name, ItemKind::Argument, detail).inserting(format!("{name} = $0"))
}

#[cfg(test)]
mod tests {
    use crate::completion::{items, labels};

    fn in_instance(body: &str) -> Vec<String> {
        labels(&format!("resource \"aws_instance\" \"a\" {{\n {body}"))
    }

    #[test]
    fn required_arguments_come_first_and_set_ones_are_left_out() {
        let found = labels("resource \"aws_subnet\" \"a\" {\n  cidr_block = 1\n  $0\n}\n");

        assert_eq!(found[0], "vpc_id");
        assert!(found.contains(&"for_each".into()));
        for name in ["cidr_block", "arn", "id", "_"] {
            assert!(!found.contains(&name.into()), "{name}");
        }
    }

    #[test]
    fn nested_and_generated_blocks_have_their_own_arguments() {
        for (body, first) in [
            ("root_block_device {\n volume_s$0\n", "volume_size"),
            (
                "dynamic \"ebs_block_device\" {\n content {\n $0\n }\n }\n}\n",
                "device_name",
            ),
            (
                "dynamic \"ebs_block_device\" {\n iter$0\n }\n}\n",
                "iterator",
            ),
            ("lifecycle {\n ign$0\n }\n}\n", "ignore_changes"),
            ("_ {\n instance_ty$0\n }\n}\n", "instance_type"),
        ] {
            assert_eq!(in_instance(body).first(), Some(&first.into()), "{body}");
        }
    }

    #[test]
    fn a_top_level_block_comes_with_its_labels() {
        let found = items("res$0\n");

        let snippet = "resource \"${1:type}\" \"${2:name}\" {\n\t$0\n}";
        assert_eq!(found[0].snippet.as_deref(), Some(snippet));
        assert!(labels("# res$0\n").is_empty());
    }

    #[test]
    fn variables_are_offered_to_calls_variable_files_and_tests() {
        let child = r#"
#- net/main.tf
variable "zone" {}
variable "az" { default = 1 }
"#;
        let beside_child = |text: &str| labels(&format!("{child}{text}"));

        let in_call = beside_child("#- main.tf\nmodule \"n\" {\n source = \"./net\"\n $0\n}\n");
        assert_eq!(in_call[..2], ["zone", "az"]);
        assert_eq!(beside_child("#- net/a.tfvars\nzone = 1\n$0"), ["az"]);
        assert_eq!(
            beside_child("#- net/a.tftest.hcl\nvariables {\n $0\n}\n"),
            ["zone", "az"]
        );
    }
}
