//! `iac-ls preview`.

use crate::project::{Project, assert_contains, assert_lacks, fixture, strings};
use serde_json::{Value, json};

const DATABASE: &str = r#"variable "name" {
  default = "shop"
}

locals {
  database = "${var.name}db"
}

resource "aws_db_instance" "main" {
  instance_class = "db.t3.micro"
  db_name        = local.database
}
"#;

const COUNTED: &str = r#"resource "terraform_data" "a" {
  count            = 2
  triggers_replace = ["red", "blue"][count.index]
}
"#;

const KEYED: &str = r#"resource "terraform_data" "a" {
  for_each         = toset(["red", "blue"])
  triggers_replace = each.key
}
"#;

fn preview(project: &Project, arguments: &[&str]) -> Value {
    let arguments = [&["preview", "--format", "json"], arguments].concat();
    project.run(&arguments).json()
}

/// `action address` for each change, sorted.
fn changes(answer: &Value) -> Vec<String> {
    let actions = strings(&answer["changes"], "action");
    let addresses = strings(&answer["changes"], "address");

    let mut changes = Vec::new();
    for (action, address) in actions.iter().zip(addresses) {
        changes.push(format!("{action} {address}"));
    }
    changes.sort();
    changes
}

fn add_ways_out(project: &Project) {
    let answer = preview(project, &[]);
    project.write("moved.tf", strings(&answer["ways_out"], "block").join("\n"));
}

/// Each recorded case, with its old version committed and its new one on the disk.
pub(crate) fn recorded_cases() -> impl Iterator<Item = (Value, Project)> {
    let text = std::fs::read_to_string(fixture("preview/cases.json")).unwrap();
    let cases: Vec<Value> = serde_json::from_str(&text).unwrap();

    cases.into_iter().map(|case| {
        let files = case["before"].as_object().unwrap().iter();
        let files: Vec<_> = files
            .map(|(name, text)| (name.as_str(), text.as_str().unwrap()))
            .collect();

        let project = Project::committed(&files);
        for (name, text) in case["after"].as_object().unwrap() {
            match text.as_str() {
                Some(text) => project.write(name, text),
                None => std::fs::remove_file(project.path(name)).unwrap(),
            }
        }
        (case, project)
    })
}

#[test]
fn recorded_plans() {
    for (case, project) in recorded_cases() {
        let answer = preview(&project, &[]);
        let name = &case["name"];
        let is_refused = answer["fails"] != json!([]);
        assert_eq!(is_refused, !case["fails"].is_null(), "{name}: {answer}");
        if !is_refused {
            check_changes(&case, &answer);
        }
    }
}

fn check_changes(case: &Value, answer: &Value) {
    let name = &case["name"];
    let has = |list: &str, address: &str| case[list].as_array().unwrap().contains(&json!(address));

    let listed = strings(&answer["changes"], "address");
    for address in case["changes"].as_object().unwrap().keys() {
        let block = address.split('[').next().unwrap();
        let is_listed = listed.iter().any(|own| own == address || own == block);
        assert!(is_listed, "{name}: {address} is missing from {answer}");
    }

    for change in answer["changes"].as_array().unwrap() {
        let address = change["address"].as_str().unwrap();
        if change["certain"] == false {
            let mut allowed = case["may_be_uncertain"].as_array().unwrap().iter();
            let is_allowed = allowed.any(|own| own.as_str().unwrap().starts_with(address));
            assert!(is_allowed, "{name}: {change}");
            continue;
        }

        assert_eq!(
            change["action"], case["changes"][address],
            "{name}: {change}"
        );
        assert_eq!(
            change["previous_address"], case["moves"][address],
            "{name}: {change}"
        );
        if change["action"] == "replace" {
            assert_eq!(
                change["create_first"],
                has("create_first", address),
                "{name}: {change}"
            );
        }
    }
}

#[test]
fn a_replacement_leads_back_to_the_edited_line_and_gates_ci() {
    let project = Project::committed(&[("main.tf", DATABASE)]);
    assert_eq!(project.run(&["preview", "--fail-on", "destroy"]).code, 0);

    project.write("main.tf", DATABASE.replace("shop", "store"));
    let answer = preview(&project, &[]);
    let change = &answer["changes"][0];
    assert_eq!(change["forced_by"], json!(["db_name"]));

    let edit = change["because"].as_array().unwrap().last().unwrap();
    assert_eq!(
        (&edit["address"], &edit["line"]),
        (&json!("var.name"), &json!(2))
    );

    let run = project.run(&["preview"]);
    assert_eq!(run.code, 0);
    assert_contains(&run.out, "HOLDS DATA");
    assert_contains(&run.out, "Assumes that HEAD was applied");
    assert_eq!(project.run(&["preview", "--fail-on", "destroy"]).code, 1);
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let project = Project::committed(&[("main.tf", DATABASE)]);
    let saved = format!("\u{feff}{}", DATABASE.trim_end().replace('\n', "\r\n"));
    project.write("main.tf", saved);

    let answer = preview(&project, &[]);
    assert_eq!(answer["changes"], json!([]));
    assert_eq!(answer["incomplete"], json!([]));
}

#[test]
fn a_broken_file_deletes_nothing_for_certain_and_does_not_pass() {
    let project = Project::committed(&[("main.tf", DATABASE)]);
    project.write(
        "main.tf",
        DATABASE.replace("resource \"aws", "resource aws"),
    );

    let answer = preview(&project, &[]);
    for change in answer["changes"].as_array().unwrap() {
        assert_eq!(change["certain"], false, "{change}");
    }
    assert_eq!(project.run(&["preview", "--fail-on", "destroy"]).code, 1);
}

#[test]
fn a_sensitive_value_is_in_no_format() {
    let secret = DATABASE.replace("  default =", "  sensitive = true\n  default =");
    let project = Project::committed(&[("main.tf", &secret.replace("shop", "hunter2"))]);
    project.write("main.tf", secret.replace("shop", "hunter3"));

    for format in ["text", "markdown", "json"] {
        let run = project.run(&["preview", "--format", format]);
        assert_contains(&run.out, "aws_db_instance.main");
        assert_lacks(&run.out, "hunter");
    }
}

#[test]
fn markdown_keeps_keys_inside_its_fence_and_fits_a_comment() {
    let many = r#"resource "terraform_data" "a" {
  for_each = toset([for n in range(1000) : "```<b>${n}"])
}
"#;
    let project = Project::committed(&[("main.tf", many)]);
    project.write("main.tf", "");

    let run = project.run(&["preview", "--format", "markdown"]);
    assert_contains(&run.out, "\n````diff\n");
    assert_contains(&run.out, "did not fit");
    assert!(run.out.len() < 65_536);
}

#[test]
fn a_shared_module_is_previewed_in_each_root_that_calls_it() {
    let caller = "module \"m\" {\n  source = \"../shared\"\n}\n";
    let project = Project::committed(&[
        ("shared/main.tf", COUNTED),
        ("dev/main.tf", caller),
        ("prod/main.tf", caller),
        ("other/main.tf", COUNTED),
    ]);
    project.write("shared/main.tf", COUNTED.replace("= 2", "= 1"));

    let answer = preview(&project, &[]);
    assert_eq!(strings(&answer["roots"], "path"), ["dev", "prod"]);
    assert_eq!(changes(&answer), ["delete module.m.terraform_data.a[1]"; 2]);
}

#[test]
fn the_offered_blocks_turn_deletes_into_moves() {
    let project = Project::committed(&[("main.tf", COUNTED)]);
    project.write("main.tf", KEYED);

    add_ways_out(&project);
    assert_eq!(
        changes(&preview(&project, &[])),
        [
            "move terraform_data.a[\"blue\"]",
            "move terraform_data.a[\"red\"]"
        ]
    );
}

#[test]
#[ignore = "needs terraform"]
fn after_the_offered_blocks_a_real_plan_destroys_nothing() {
    let renamed = COUNTED.replace("\"a\"", "\"b\"");

    for edited in [KEYED, &renamed, ""] {
        let project = Project::committed(&[("main.tf", COUNTED)]);
        project.tool("terraform", &["init"]);
        project.tool("terraform", &["apply", "-auto-approve"]);
        project.write("main.tf", edited);
        assert_contains(
            &project.tool("terraform", &["plan", "-no-color"]),
            "2 to destroy",
        );

        add_ways_out(&project);
        assert_contains(
            &project.tool("terraform", &["plan", "-no-color"]),
            "0 to destroy",
        );
    }
}

#[test]
#[ignore = "needs terraform"]
fn both_forms_of_a_state_show_what_the_old_version_cannot() {
    let project = Project::committed(&[("main.tf", COUNTED)]);
    project.write("orphan.tf", "resource \"terraform_data\" \"orphan\" {}\n");
    project.tool("terraform", &["init"]);
    project.tool("terraform", &["apply", "-auto-approve"]);
    project.write("shown.json", project.tool("terraform", &["show", "-json"]));
    std::fs::remove_file(project.path("orphan.tf")).unwrap();

    assert_eq!(preview(&project, &[])["changes"], json!([]));
    for state in ["terraform.tfstate", "shown.json"] {
        let answer = preview(&project, &["--state", state]);
        assert_eq!(
            changes(&answer),
            ["delete terraform_data.orphan"],
            "{state}"
        );
    }
}

#[test]
fn a_bad_base_or_state_is_refused() {
    let project = Project::committed(&[("main.tf", COUNTED), ("plan.json", "{}")]);

    for (flag, named) in [
        ("--since=absent", "absent"),
        ("--state=plan.json", "plan.json"),
    ] {
        let run = project.run(&["preview", flag]);
        assert_eq!(run.code, 2, "{flag}");
        assert_contains(&run.err, named);
    }
}

/// The answer for one edit to a file.
fn after_edit(files: &[(&str, &str)], from: &str, to: &str) -> Value {
    let project = Project::committed(files);
    let (name, old) = files[0];
    assert_contains(old, from);

    project.write(name, old.replace(from, to));
    preview(&project, &[])
}

#[test]
fn a_lookup_that_cannot_be_told_puts_only_the_edited_part_in_doubt() {
    let old = r#"variable "stage" {}
locals {
  stages   = { dev = { size = "s", image = "one" }, prod = { size = "l", image = "two" } }
  settings = local.stages[KEY]
}
resource "terraform_data" "sized" { triggers_replace = local.settings.size }
resource "terraform_data" "imaged" { triggers_replace = "x-${local.settings.image}" }
resource "terraform_data" "looked_up" { triggers_replace = lookup(local.settings, "image", "") }
"#;

    for (key, gaps) in [("var.stage", 0), ("terraform.workspace", 1)] {
        let answer = after_edit(&[("main.tf", &old.replace("KEY", key))], "\"l\"", "\"xl\"");
        assert_eq!(changes(&answer), ["replace terraform_data.sized"]);
        assert_eq!(answer["changes"][0]["certain"], false);
        assert_eq!(answer["fails"], json!([]));

        let reasons = strings(&answer["incomplete"], "reason");
        assert_eq!(reasons.len(), gaps);
        for reason in reasons {
            assert_contains(&reason, "line 4 fails in both versions");
        }
    }
}

#[test]
fn a_root_that_fails_with_the_assumed_workspace_is_not_passed_over() {
    let root = r#"terraform {
  backend "local" {}
}
locals { size = { prod = "l" }[terraform.workspace] }
resource "terraform_data" "a" {
  count            = terraform.workspace == "prod" ? 1 : 0
  triggers_replace = file("board.json")
}
"#;

    let answer = after_edit(&[("app/board.json", "1"), ("app/main.tf", root)], "1", "2");
    assert_eq!(strings(&answer["incomplete"], "address"), ["main.tf"]);
}

#[test]
fn a_change_inside_another_version_of_a_module_leads_to_its_source() {
    let files = [
        ("main.tf", "module \"m\" {\n  source = \"./v1\"\n}\n"),
        (
            "v1/main.tf",
            "resource \"terraform_data\" \"a\" { triggers_replace = 1 }\nresource \"terraform_data\" \"b\" {}\n",
        ),
        (
            "v2/main.tf",
            "resource \"terraform_data\" \"a\" { triggers_replace = 2 }\n",
        ),
    ];

    let answer = after_edit(&files, "v1", "v2");
    assert_eq!(changes(&answer).len(), 2);
    for change in answer["changes"].as_array().unwrap() {
        let edit = change["because"].as_array().unwrap().last().unwrap();
        assert_eq!(
            (&edit["address"], &edit["line"]),
            (&json!("module.m.source"), &json!(2))
        );
    }
}

#[test]
fn a_closed_module_that_feeds_itself_changes_only_with_its_inputs() {
    let old = r#"locals { role = module.cluster.role }
module "cluster" {
  source = "example/cluster/aws"
  role   = local.role
  size   = 1
}
resource "terraform_data" "reader" { triggers_replace = module.cluster.name }
resource "terraform_data" "other" { input = "a" }
"#;

    let answer = after_edit(&[("main.tf", old)], "\"a\"", "\"b\"");
    assert_eq!(changes(&answer), ["update terraform_data.other"]);

    let answer = after_edit(&[("main.tf", old)], "= 1", "= 2");
    assert_eq!(
        changes(&answer),
        ["replace module.cluster", "replace terraform_data.reader"]
    );
    let chain = strings(&answer["changes"][0]["because"], "address");
    assert_eq!(chain.last().unwrap(), "module.cluster.size");
}

#[test]
fn a_data_source_waits_for_what_goes_with_another_instance_of_its_module() {
    let root = r#"module "site" {
  source   = "./site"
  for_each = toset(["a", "b"])
}
"#;
    let site = r#"module "first" { source = "../first" }
module "second" {
  source     = "../second"
  depends_on = [module.first]
}
"#;
    let second = r#"data "null_data_source" "late" { inputs = { one = "1" } }
resource "terraform_data" "reader" { triggers_replace = data.null_data_source.late.outputs["one"] }
"#;
    let files = [
        ("main.tf", root),
        ("site/main.tf", site),
        ("first/main.tf", "resource \"terraform_data\" \"a\" {}\n"),
        ("second/main.tf", second),
    ];

    let reader = "replace module.site[\"b\"].module.second.terraform_data.reader".to_owned();
    assert!(changes(&after_edit(&files, "\"a\", ", "")).contains(&reader));
}

#[test]
fn a_rename_of_many_instances_is_offered_one_move_and_never_a_removal() {
    let block = |name: &str, repetition: &str| {
        format!("resource \"terraform_data\" \"{name}\" {{ {repetition} }}\n")
    };
    let project = Project::committed(&[("main.tf", &block("a", "count = 1000"))]);

    project.write("main.tf", block("b", "count = 1000"));
    let out = project.run(&["preview"]).out;
    assert_contains(&out, "to   = terraform_data.b\n");
    assert_lacks(&out, "incomplete");

    project.write(
        "main.tf",
        block("b", "for_each = toset([for n in range(1000) : \"k${n}\"])"),
    );
    let out = project.run(&["preview"]).out;
    assert_lacks(&out, "removed {");
    assert_contains(&out, "to tell which were only renamed");
}

#[test]
fn a_deleted_root_does_not_pass_and_a_deleted_module_is_no_root() {
    let resource = "resource \"terraform_data\" \"a\" {}\n";
    let call = "module \"shared\" { source = \"../shared\" }\n";
    let project = Project::committed(&[
        ("a/main.tf", resource),
        ("b/main.tf", call),
        ("shared/main.tf", resource),
    ]);

    std::fs::remove_dir_all(project.path("a")).unwrap();
    assert_eq!(project.run(&["preview", "--fail-on", "destroy"]).code, 1);

    for folder in ["b", "shared"] {
        std::fs::remove_dir_all(project.path(folder)).unwrap();
    }
    assert_contains(&project.run(&["preview"]).out, "2 to destroy");

    let roots = project.run(&["roots", "--changed-since", "HEAD", "--format", "json"]);
    assert_eq!(roots.json()["removed"], json!(["a", "b"]));
}

#[test]
fn an_input_that_no_root_can_use_is_refused() {
    let project = Project::committed(&[("a/main.tf", DATABASE), ("b/main.tf", COUNTED)]);

    assert_eq!(project.run(&["preview", "--var", "name=x"]).code, 0);
    assert_eq!(project.run(&["preview", "--var", "nmae=x"]).code, 2);
    assert_eq!(
        project.run(&["preview", "--var-file", "none.tfvars"]).code,
        2
    );
}

#[test]
fn what_is_excluded_or_called_from_afar_is_no_deleted_root() {
    let project = Project::committed(&[
        ("iac-ls.toml", "exclude = [\"samples/\"]\n"),
        ("samples/a/main.tf", COUNTED),
        (
            "live/a/main.tf",
            "module \"x\" { source = \"../../lib/x\" }\n",
        ),
        ("lib/x/main.tf", COUNTED),
    ]);

    for folder in ["samples", "lib"] {
        std::fs::remove_dir_all(project.path(folder)).unwrap();
    }
    let roots = project.run(&["roots", "--changed-since", "HEAD", "--format", "json"]);
    assert_eq!(roots.json()["removed"], json!([]));
}

#[test]
fn an_input_of_a_deleted_root_is_of_use() {
    let project = Project::committed(&[("a/main.tf", DATABASE), ("b/main.tf", COUNTED)]);

    std::fs::remove_dir_all(project.path("a")).unwrap();
    assert_contains(
        &project.run(&["preview", "--var", "name=x"]).out,
        "1 to destroy",
    );
}

#[test]
fn a_rename_onto_a_deleted_block_moves_every_instance() {
    let renamed = COUNTED.replace("\"a\"", "\"d\"");
    let old = format!("{COUNTED}resource \"terraform_data\" \"d\" {{ triggers_replace = 9 }}\n");
    let project = Project::committed(&[("main.tf", &old)]);

    project.write("main.tf", renamed);
    assert_lacks(&project.run(&["preview"]).out, "removed {");
}
