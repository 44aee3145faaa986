//! Workspaces of many roots.

use super::networks;
use crate::process::{commit_all, write};
use anyhow::Result;
use std::path::Path;

/// Its last output fails for every caller that gives it a name.
const SHARED: &str = r#"variable "name" {
  type = string
}

resource "aws_sqs_queue" "jobs" {
  name = var.name
}

output "id" {
  value = aws_sqs_queue.jobs.id
}

output "wrong" {
  value = tonumber(var.name)
}
"#;

/// Each calls one shared module, and reads the state of an earlier root.
pub(super) fn roots(size: usize, folder: &Path) -> Result<()> {
    write(&folder.join("modules/shared/main.tf"), SHARED)?;

    for index in 0..size {
        let mut text = format!(
            r#"terraform {{
  backend "s3" {{
    bucket = "state-{index}"
    key    = "terraform.tfstate"
  }}
}}

module "shared" {{
  source = "../../modules/shared"
  name   = "root-{index}"
}}

output "id" {{
  value = module.shared.id
}}
"#
        );
        if index > 0 {
            text += &state_read(index / 2);
        }

        write(&folder.join(format!("roots/r{index}/main.tf")), &text)?;
    }
    Ok(())
}

fn state_read(root: usize) -> String {
    format!(
        r#"
data "terraform_remote_state" "earlier" {{
  backend = "s3"
  config  = {{ bucket = "state-{root}", key = "terraform.tfstate" }}
}}

output "earlier" {{
  value = data.terraform_remote_state.earlier.outputs.id
}}
"#
    )
}

/// Each includes one file, runs one shared module, and depends on an earlier unit.
pub(super) fn units(size: usize, folder: &Path) -> Result<()> {
    write(&folder.join("modules/shared/main.tf"), SHARED)?;
    write(
        &folder.join("root.hcl"),
        r#"remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { bucket = "state", key = "${path_relative_to_include()}/terraform.tfstate" }
}
"#,
    )?;

    for index in 0..size {
        let mut text = r#"include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "../../modules/shared"
}
"#
        .to_owned();

        let earlier = index / 2;
        text += &match index {
            0 => "\ninputs = { name = \"first\" }\n".to_owned(),
            _ => format!(
                r#"
dependency "earlier" {{
  config_path = "../u{earlier}"
}}

inputs = {{ name = dependency.earlier.outputs.id }}
"#
            ),
        };

        write(
            &folder.join(format!("units/u{index}/terragrunt.hcl")),
            &text,
        )?;
    }
    Ok(())
}

/// A git repository in which every file of every root is edited.
pub(super) fn changed_files(size: usize, folder: &Path) -> Result<()> {
    const FILES_PER_ROOT: usize = 10;

    let write_all = |range: &str| {
        for index in 0..size {
            let name = format!("r{}/f{index}.tf", index / FILES_PER_ROOT);
            write(
                &folder.join(name),
                &networks(index, 1).replace("10.0.0.0/16", range),
            )?;
        }
        anyhow::Ok(())
    };

    write_all("10.0.0.0/16")?;
    commit_all(folder)?;
    write_all("10.1.0.0/16")
}

/// Roots that all call one module, whose file is `modules/shared/main.tf`.
pub(super) fn callers(size: usize, folder: &Path) -> Result<()> {
    const RESOURCES: usize = 100;

    let module = networks(0, RESOURCES).replace("type = string", "default = \"a\"");
    write(&folder.join("modules/shared/main.tf"), &module)?;

    for index in 0..size {
        let text = format!(
            "module \"shared\" {{\n  source = \"../../modules/shared\"\n  v0_0   = \"{index}\"\n}}\n"
        );
        write(&folder.join(format!("roots/r{index}/main.tf")), &text)?;
    }
    Ok(())
}
