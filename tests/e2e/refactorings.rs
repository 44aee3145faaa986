//! Random renames and extractions on random configurations, judged by the real Terraform.
//!
//! `IAC_LS_ROUNDS=N` tries that many configurations.

use crate::client::{Client, position_of};
use crate::project::{Project, edited};
use fastrand::Rng;
use iac_syntax::Span;
use serde_json::{Value, json};

const FILES: [&str; 4] = ["main.tf", "terraform.tfvars", "net/main.tf", "app/main.tf"];
const ATTEMPTS: usize = 40;

const NET: &str = r#"variable "seed" {}
variable "spare" { default = null }
resource "terraform_data" "core" {
  count = var.spare == null ? 0 : 1
  input = upper(var.spare.name)
}
output "name" { value = "net-${var.seed}" }
output "size" { value = length(var.seed) }
"#;

const APP: &str = r#"variable "net" { type = TYPE }
resource "terraform_data" "user" { input = try(var.net.name, "lost") }
output "passed" { value = var.net }
output "name" { value = "app" }
"#;

const ROOT: &str = r#"variable "zone" { default = "unset" }
variable "none" { default = null }
variable "empty" { default = [] }
module "one" {
  source = "./net"
  seed   = var.zone
}
module "many" {
  source   = "./net"
  for_each = toset(["a", "b"])
  seed     = each.key
}
module "some" {
  source = "./net"
  count  = 2
  seed   = "s${count.index}"
}
module "app" {
  source = "./app"
  net    = module.one
}
"#;

/// Values that are an instance of the module, or look like one.
const INSTANCES: [&str; 8] = [
    "module.one",
    "module.many[\"a\"]",
    "module.some[1]",
    "values(module.many)[0]",
    "module.app.passed",
    "one(slice(module.some, 0, 1))",
    "{ name = \"literal\" }",
    "module.app",
];

/// `_` stands for such a value, and the result is one again.
const WRAPPERS: [&str; 8] = [
    "[_][0]",
    "{ name = _ }.name",
    "try(_, null)",
    "merge(_, {})",
    "flatten([[_]])[0]",
    "[for name in [_] : name][0]",
    "(var.none == null ? _ : null)",
    "lookup({ a = _ }, \"a\", null)",
];

/// A read that is missed would mostly fall back in silence, and so change the plan.
const READS: [&str; 6] = [
    "try(_.name, \"lost\")",
    "lookup(_, \"name\", \"lost\")",
    "try([_][*].name, [])",
    "try([for item in [_] : item[\"name\"]], [])",
    "try(_[lower(\"NAME\")], \"lost\")",
    "jsonencode(_)",
];

/// Bodies with a part that would fail if it were ever evaluated.
const GUARDED: [&str; 7] = [
    "count = 0\n  input = upper(var.none.name)",
    "for_each = toset(var.empty)\n  input = [var.empty[0], var.zone]",
    "input = [for item in var.empty : var.none.name]",
    "input = [for item in [1] : var.none.name if var.none != null]",
    "input = var.none == null ? var.zone : var.none.name",
    "input = try(var.empty[0], upper(var.zone))",
    "input = \"%{ if var.none != null }${var.none.name}%{ endif }\"",
];

#[derive(Debug, Default)]
struct Tally {
    renames: usize,
    refusals: usize,
    extractions: usize,
}

#[test]
#[ignore = "needs terraform"]
fn after_random_refactorings_a_plan_changes_nothing() {
    let rounds = std::env::var("IAC_LS_ROUNDS").map_or(5, |text| text.parse().unwrap());
    let mut tally = Tally::default();

    for seed in 0..rounds {
        let mut rng = Rng::with_seed(seed);
        let project = random_project(&mut rng);
        project.tool("terraform", &["init"]);
        project.tool("terraform", &["apply", "-auto-approve"]);

        let mut client = project.server(json!({}));
        for name in FILES {
            client.open(&project.path(name), &project.read(name));
        }
        for attempt in 0..ATTEMPTS {
            let edit = random_refactoring(&project, &mut client, &mut rng, attempt, &mut tally);
            apply(&project, &mut client, &edit, attempt);
        }

        assert_plan_is_empty(&project, seed);
    }

    println!("{tally:?}");
    assert!(tally.renames > tally.refusals && tally.extractions > 0);
}

fn random_project(rng: &mut Rng) -> Project {
    let mut root = ROOT.to_owned();
    let mut values: Vec<String> = INSTANCES.map(str::to_owned).into();

    for index in 0..4 {
        let value = pick(rng, &WRAPPERS).replace('_', &values[rng.usize(..values.len())]);
        root += &format!("locals {{\n  held{index} = {value}\n}}\n");
        values.push(format!("local.held{index}"));
    }

    // The last two reads stop every rename of an output, so most configurations do without.
    let reads = &READS[..if rng.u8(..4) == 0 { 6 } else { 4 }];
    for index in 0..8 {
        let value = format!("({})", values[rng.usize(..values.len())]);
        let body = match index {
            0..5 => format!("input = {}", pick(rng, reads).replace('_', &value)),
            _ => pick(rng, &GUARDED).to_owned(),
        };
        root += &format!("resource \"terraform_data\" \"r{index}\" {{\n  {body}\n}}\n");
    }

    let types = ["any", "object({ name = optional(string) })"];
    let app = APP.replace("TYPE", pick(rng, &types));
    let texts = [&root, "zone = \"north\"\n", NET, &app];
    Project::new(&FILES.into_iter().zip(texts).collect::<Vec<_>>())
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// A workspace edit, or null.
fn random_refactoring(
    project: &Project,
    client: &mut Client,
    rng: &mut Rng,
    attempt: usize,
    tally: &mut Tally,
) -> Value {
    let name = pick(rng, &["main.tf", "main.tf", "net/main.tf", "app/main.tf"]);
    let text = project.read(name);
    let document = json!({ "uri": project.uri(name) });
    let position = |offset: u32| position_of(&text, offset as usize);
    let (names, expressions) = places_in(&text);

    if rng.u8(..3) == 0 {
        let at = position(names[rng.usize(..names.len())].start);
        let params =
            json!({ "textDocument": document, "position": at, "newName": format!("n{attempt}") });
        let id = client.send("textDocument/rename", params);
        let mut response = client.response(id);

        match response.get("error") {
            Some(_) => tally.refusals += 1,
            None => tally.renames += 1,
        }
        return response["result"].take();
    }

    let span = expressions[rng.usize(..expressions.len())];
    let params = json!({
        "textDocument": document,
        "range": { "start": position(span.start), "end": position(span.end) },
        "context": { "diagnostics": [], "only": ["refactor.extract"] },
    });
    let edit = client.request("textDocument/codeAction", params)[0]["edit"].clone();

    tally.extractions += usize::from(!edit.is_null());
    edit
}

/// The declared names and the expressions of a file.
fn places_in(text: &str) -> (Vec<Span>, Vec<Span>) {
    let (mut names, mut expressions) = (Vec::new(), Vec::new());

    for block in iac_syntax::parse(text).body.blocks() {
        names.extend(block.labels.last().map(|label| label.span));

        for attribute in block.body.attributes() {
            if block.kind.text == "locals" {
                names.push(attribute.name.span);
            }
            attribute
                .value
                .walk(&mut |expr| expressions.push(expr.span));
        }
    }
    (names, expressions)
}

fn apply(project: &Project, client: &mut Client, edit: &Value, attempt: usize) {
    for name in FILES {
        if let Some(edits) = edit["changes"].get(project.uri(name)) {
            let text = edited(&project.read(name), edits);
            project.write(name, &text);
            client.change(&project.path(name), attempt as i32 + 2, Value::Null, &text);
        }
    }
}

fn assert_plan_is_empty(project: &Project, seed: u64) {
    project.tool("terraform", &["get"]);
    project.tool("terraform", &["plan", "-no-color", "-out=plan"]);
    let plan = project.tool("terraform", &["show", "-json", "plan"]);
    let plan: Value = serde_json::from_str(&plan).unwrap();

    for resource in plan["resource_changes"].as_array().unwrap() {
        let files = FILES.map(|name| project.read(name)).join("\n");
        assert_eq!(
            resource["change"]["actions"],
            json!(["no-op"]),
            "seed {seed}: {resource}\n{files}"
        );
    }
}
