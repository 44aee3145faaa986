//! Workspaces that grow in one direction.

use crate::process::write as write_file;
use std::path::Path;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(crate) enum Shape {
    /// Many modules
    Workspace,
    /// Many files in one module
    Module,
    /// Many blocks in one file
    File,
    /// Many keys in one object
    Object,
    /// Resources that each need the next
    Chain,
}

fn blocks(group: usize, count: usize) -> String {
    let block = |index| {
        format!(
            "variable \"v{group}_{index}\" {{\n  type = string\n}}\n\nresource \"aws_vpc\" \"r{group}_{index}\" {{\n  cidr_block = var.v{group}_{index} == \"\" ? null : \"10.0.0.0/16\"\n  \
             tags       = merge({{ Name = \"net-${{var.v{group}_{index}}}\" }}, {{ Team = \"core\" }})\n\n  lifecycle {{\n    ignore_changes = [tags[\"Scanned\"]]\n  }}\n}}\n\n"
        )
    };
    (0..count).map(block).collect()
}

/// `size` counts resources, or keys.
pub(crate) fn write(shape: Shape, size: usize, folder: &Path) -> anyhow::Result<()> {
    let text = match shape {
        Shape::Workspace => {
            return (0..size.div_ceil(50)).try_for_each(|group| {
                write_file(
                    &folder.join(format!("m{group}/main.tf")),
                    &blocks(group, 50),
                )
            });
        }
        Shape::Module => {
            return (0..size.div_ceil(50)).try_for_each(|group| {
                write_file(&folder.join(format!("f{group}.tf")), &blocks(group, 50))
            });
        }
        Shape::File => blocks(0, size),
        Shape::Object => {
            let keys: String = (0..size)
                .map(|index| format!("    k{index} = {index}\n"))
                .collect();
            format!("resource \"terraform_data\" \"r0\" {{\n  for_each = {{\n{keys}  }}\n}}\n")
        }
        Shape::Chain => {
            let links: String = (0..size)
                .map(|index| {
                    format!(
                        "resource \"terraform_data\" \"r{index}\" {{\n  input = terraform_data.r{}.id\n}}\n",
                        index + 1
                    )
                })
                .collect();
            format!("{links}resource \"terraform_data\" \"r{size}\" {{}}\n")
        }
    };
    write_file(&folder.join("main.tf"), &text)
}
