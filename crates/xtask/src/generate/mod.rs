//! Workspaces that grow in one direction.

mod repositories;

use crate::process::write;
use anyhow::Result;
use std::path::Path;

/// The direction in which a workspace grows.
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
    /// Many tags and `ignore_changes` entries in one resource, half of the entries wrong
    IgnoreChanges,
    /// A module instance for each key of a typed map, which every instance is given
    SharedInput,
    /// Roots that share a module, and read one another's states
    Roots,
    /// Terragrunt units that share a module, and depend on one another
    Units,
    /// Roots that call one large module
    Callers,
    /// Edited files in a git repository
    ChangedFiles,
    /// Many instances of one resource
    Instances,
    /// Security groups with inline rules, of which every second has a rule attached too
    Claims,
    /// Blocks that are each refused for the default of a variable
    Findings,
    /// Variables whose types and values are nested this deep
    TypeDepth,
}

const RESOURCES_PER_FILE: usize = 50;

/// Writes a workspace of `size` resources, keys or entries into `folder`.
pub(crate) fn workspace(shape: Shape, size: usize, folder: &Path) -> Result<()> {
    let main = folder.join("main.tf");
    match shape {
        Shape::Workspace => many_files(size, folder, |group| format!("m{group}/main.tf")),
        Shape::Module => many_files(size, folder, |group| format!("f{group}.tf")),
        Shape::File => write(&main, &networks(0, size)),
        Shape::Object => write(&main, &large_object(size)),
        Shape::Chain => write(&main, &chain(size)),
        Shape::IgnoreChanges => write(&main, &ignored_tags(size)),
        Shape::SharedInput => shared_input(size, folder),
        Shape::Roots => repositories::roots(size, folder),
        Shape::Units => repositories::units(size, folder),
        Shape::Callers => repositories::callers(size, folder),
        Shape::ChangedFiles => repositories::changed_files(size, folder),
        Shape::Instances => write(&main, &instances(size)),
        Shape::Claims => write(&main, &(0..size).map(claims).collect::<String>()),
        Shape::Findings => write(&main, &(0..size).map(finding).collect::<String>()),
        Shape::TypeDepth => write(&main, &deep_types(size)),
    }
}

fn many_files(size: usize, folder: &Path, file_name: impl Fn(usize) -> String) -> Result<()> {
    for group in 0..size.div_ceil(RESOURCES_PER_FILE) {
        let text = networks(group, RESOURCES_PER_FILE);
        write(&folder.join(file_name(group)), &text)?;
    }
    Ok(())
}

/// Pairs of a variable and a resource, with names that no other `group` has.
fn networks(group: usize, count: usize) -> String {
    (0..count)
        .map(|index| network(&format!("{group}_{index}")))
        .collect()
}

fn network(suffix: &str) -> String {
    format!(
        r#"variable "v{suffix}" {{
  type = string
}}

resource "aws_vpc" "r{suffix}" {{
  cidr_block = var.v{suffix} == "" ? null : "10.0.0.0/16"
  tags       = merge({{ Name = "net-${{var.v{suffix}}}" }}, {{ Team = "core" }})

  lifecycle {{
    ignore_changes = [tags["Scanned"]]
  }}
}}

"#
    )
}

fn instances(size: usize) -> String {
    format!(
        r#"resource "aws_sqs_queue" "jobs" {{
  count = {size}
  name  = "jobs-${{count.index}}"
  tags  = {{ Name = format("jobs-%05d", count.index) }}
}}

resource "aws_sqs_queue_policy" "jobs" {{
  count     = {size}
  queue_url = aws_sqs_queue.jobs[count.index].url
  policy    = jsonencode({{ Id = count.index }})
}}
"#
    )
}

fn claims(index: usize) -> String {
    let group = if index.is_multiple_of(2) {
        format!("aws_security_group.g{index}.id")
    } else {
        format!("\"sg-{index}\"")
    };

    format!(
        r#"resource "aws_security_group" "g{index}" {{
  ingress {{
    from_port = 80
    to_port   = 80
    protocol  = "tcp"
  }}
}}

resource "aws_vpc_security_group_ingress_rule" "r{index}" {{
  security_group_id = {group}
  cidr_ipv4         = "10.0.0.0/8"
  ip_protocol       = "-1"
}}
"#
    )
}

fn finding(index: usize) -> String {
    format!(
        r#"variable "v{index}" {{
  default = -1
}}

resource "terraform_data" "r{index}" {{
  count = var.v{index}
  input = local.absent{index}
}}
"#
    )
}

fn deep_types(depth: usize) -> String {
    const VARIABLES: usize = 300;

    let (mut ty, mut value) = ("string".to_owned(), "1".to_owned());
    for _ in 0..depth {
        ty = format!("object({{ inner = {ty}, size = optional(number, 1) }})");
        value = format!("{{ inner = {value} }}");
    }

    let mut text = String::new();
    for index in 0..VARIABLES {
        text += &format!(
            r#"variable "v{index}" {{
  type    = {ty}
  default = {value}
}}

output "o{index}" {{
  value = var.v{index}.size > 0 ? var.v{index} : var.v0
}}
"#
        );
    }
    text
}

fn large_object(size: usize) -> String {
    let keys: String = (0..size)
        .map(|index| format!("    k{index} = {index}\n"))
        .collect();

    format!(
        r#"resource "terraform_data" "r0" {{
  for_each = {{
{keys}  }}
}}
"#
    )
}

fn chain(size: usize) -> String {
    let mut text = String::new();
    for index in 0..size {
        let next = index + 1;
        text += &format!(
            r#"resource "terraform_data" "r{index}" {{
  input = terraform_data.r{next}.id
}}
"#
        );
    }

    text + &format!("resource \"terraform_data\" \"r{size}\" {{}}\n")
}

fn shared_input(size: usize, folder: &Path) -> Result<()> {
    let keys: String = (0..size)
        .map(|index| format!("    k{index} = {{ size = 1 }}\n"))
        .collect();
    let root = format!(
        r#"locals {{
  all = {{
{keys}  }}
}}

module "m" {{
  source   = "./m"
  for_each = local.all
  key      = each.key
  all      = local.all
}}
"#
    );
    let child = r#"variable "key" {}
variable "all" { type = map(object({ size = number })) }

resource "terraform_data" "r0" { count = var.all[var.key].size }
"#;

    write(&folder.join("main.tf"), &root)?;
    write(&folder.join("m/main.tf"), child)
}

fn ignored_tags(size: usize) -> String {
    let mut tags = String::new();
    let mut entries = String::new();
    for index in 0..size {
        tags += &format!("    Tag{index} = \"value\"\n");
        entries += &format!("      {},\n", ignore_changes_entry(index));
    }

    format!(
        r#"resource "aws_vpc" "r0" {{
  tags = {{
{tags}  }}

  lifecycle {{
    ignore_changes = [
{entries}    ]
  }}
}}
"#
    )
}

/// Every second entry is right. The others are in turn dotted, quoted and in the wrong case.
fn ignore_changes_entry(index: usize) -> String {
    match index % 6 {
        1 => format!("tags.Tag{index}"),
        3 => format!("\"tags.Tag{index}\""),
        5 => format!("tags[\"tag{index}\"]"),
        _ => format!("tags[\"Tag{index}\"]"),
    }
}
