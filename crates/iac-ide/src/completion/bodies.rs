//! At the start of a line: blocks, arguments, module inputs and variables.

use super::{Item, ItemKind};
use crate::Document;
use crate::cursor::Cursor;
use crate::occurrences::called;
use iac_model::{FileKind, Kind, Module};
use iac_schema::{Field, Type};

pub(super) fn items(document: Document, cursor: &Cursor) -> Option<Vec<Item>> {
    let module = document.module();
    let schemas = module
        .as_ref()
        .map(|module| document.workspace.schemas(module));
    let shapes = cursor.shapes(module.as_deref().zip(schemas.as_ref()));
    let block = cursor.enclosing().last();
    let settable = |field: &Field| {
        field.is_required()
            || !(field.is_read_only()
                || (cursor.enclosing().len() == 1 && matches!(field.name(), "id" | "tags_all")))
    };
    let mut items: Vec<Item> = shapes
        .provider
        .into_iter()
        .flat_map(|shape| shape.fields())
        .filter(settable)
        .map(|field| of_field(field, 1))
        .collect();
    items.extend(
        shapes
            .language
            .into_iter()
            .flat_map(|shape| shape.fields())
            .filter(|field| field.name() != "_")
            .map(|field| of_field(field, 2)),
    );
    if shapes
        .provider
        .is_some_and(|shape| shape.fields().any(Field::is_block))
    {
        let snippet = "dynamic \"$1\" {\n\tfor_each = $2\n\n\tcontent {\n\t\t$0\n\t}\n}".to_owned();
        items.push(
            Item::new("dynamic", ItemKind::Block, "block")
                .inserting(snippet)
                .ranked(2),
        );
    }
    match (
        block.map(|block| block.kind.text.as_str()),
        cursor.file.kind,
    ) {
        (Some("dynamic"), _) => {
            items.extend(["for_each", "iterator", "labels"].map(|name| {
                Item::new(name, ItemKind::Argument, "").inserting(format!("{name} = $0"))
            }));
            items.push(
                Item::new("content", ItemKind::Block, "block")
                    .inserting("content {\n\t$0\n}".to_owned()),
            );
        }
        (Some("module"), FileKind::Configuration) => {
            let call = cursor.declaration(module.as_ref()?);
            items.extend(
                call.and_then(|call| called(document.workspace, call))
                    .iter()
                    .flat_map(|child| of_variables(child)),
            );
        }
        (Some("variables"), FileKind::Test) => items.extend(of_variables(
            &*document
                .workspace
                .module_under_test(document.file, cursor.blocks[0])?,
        )),
        (None, FileKind::Variables) => items.extend(of_variables(module.as_ref()?)),
        _ => {}
    }
    let body = block.map_or(&cursor.file.tree.body, |block| &block.body);
    let is_single = |name: &str| {
        shapes.field(name).is_some_and(|field| {
            field.max_items() == Some(1) || matches!(field.ty(), Type::Object(_))
        })
    };
    items.retain(|item| {
        body.attribute(&item.label).is_none()
            && !(is_single(&item.label) && body.block(&item.label).is_some())
    });
    // Only the name is being changed.
    if cursor.attribute.is_some() || cursor.blocks.len() > cursor.enclosing().len() {
        items.iter_mut().for_each(|item| item.snippet = None);
    }
    Some(items)
}

fn of_field(field: Field, rank: u8) -> Item {
    let name = field.name();
    let item = match field.block().filter(|_| field.is_block()) {
        Some(shape) => {
            let labels: String = (1..)
                .zip(shape.labels())
                .map(|(stop, label)| format!(" \"${{{stop}:{label}}}\""))
                .collect();
            let required = shape
                .fields()
                .filter(|inner| inner.is_required() && !inner.is_block());
            let lines: String = (shape.labels().count() + 1..)
                .zip(required)
                .map(|(stop, inner)| format!("\t{} = ${stop}\n", inner.name()))
                .collect();
            Item::new(name, ItemKind::Block, "block").inserting(format!(
                "{name}{labels} {{\n{}}}",
                if lines.is_empty() { "\t$0\n" } else { &lines }
            ))
        }
        None => Item::new(name, ItemKind::Argument, field.ty().to_string())
            .inserting(format!("{name} = $0")),
    };
    let detail = if field.is_required() {
        format!("required {}", item.detail)
    } else {
        item.detail.clone()
    };
    let rank = if field.is_required() {
        0
    } else if field.is_deprecated() {
        3
    } else {
        rank
    };
    Item {
        detail,
        is_deprecated: field.is_deprecated(),
        ..item
    }
    .described(field.description())
    .ranked(rank)
}

fn of_variables(module: &Module) -> Vec<Item> {
    let item = |variable: iac_model::Declaration| {
        let is_required = variable.attribute("default").is_none();
        let ty = variable
            .expression("type")
            .and_then(iac_value::Type::parse)
            .unwrap_or(iac_value::Type::Any);
        Item::new(
            variable.name(),
            ItemKind::Argument,
            format!("{}{ty}", if is_required { "required " } else { "" }),
        )
        .described(variable.text("description").unwrap_or_default())
        .inserting(format!("{} = $0", variable.name()))
        .ranked(u8::from(!is_required))
    };
    module
        .of_kind(Kind::Variable)
        .filter(|variable| iac_syntax::is_identifier(variable.name()))
        .map(item)
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::completion::labels;

    #[test]
    fn required_arguments_come_first_and_set_ones_are_left_out() {
        let found = labels("resource \"aws_subnet\" \"a\" {\n  cidr_block = 1\n  $0\n}\n");
        assert_eq!(found[0], "vpc_id");
        assert!(
            found.contains(&"for_each".into())
                && !found.contains(&"cidr_block".into())
                && !found.contains(&"arn".into())
        );
    }

    #[test]
    fn nested_and_generated_blocks_have_their_own_arguments() {
        assert_eq!(
            labels("resource \"aws_instance\" \"a\" {\n  root_block_device {\n    volume_s$0\n")[0],
            "volume_size"
        );
        assert_eq!(
            labels(
                "resource \"aws_instance\" \"a\" {\n  dynamic \"ebs_block_device\" {\n    content {\n      $0\n    }\n  }\n}\n"
            )[0],
            "device_name"
        );
        assert_eq!(
            labels("resource \"t_a\" \"a\" {\n  lifecycle {\n    ign$0\n  }\n}\n")[0],
            "ignore_changes"
        );
        assert_eq!(labels("res$0\n")[0], "resource");
        assert!(labels("# res$0\n").is_empty());
    }

    #[test]
    fn variables_are_offered_to_calls_and_variable_files() {
        let child = "#- net/main.tf\nvariable \"zone\" {}\nvariable \"az\" { default = 1 }\n";
        assert_eq!(
            labels(&format!(
                "#- main.tf\nmodule \"n\" {{\n  source = \"./net\"\n  $0\n}}\n{child}"
            ))[..2],
            ["zone", "az"]
        );
        assert_eq!(
            labels(&format!("{child}#- net/a.tfvars\nzone = 1\n$0")),
            ["az"]
        );
    }
}
