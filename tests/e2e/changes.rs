//! `target --changed-since`: what it selects, and what it says that it cannot follow.

use crate::project::{BINARY, Project, finish, strings};
use serde_json::Value;

const A: &str = "resource \"terraform_data\" \"a\" {}\n";
const CHANGED_A: &str = "resource \"terraform_data\" \"a\" { input = 1 }\n";
const B: &str = "resource \"terraform_data\" \"b\" {}\n";

fn answer(project: &Project, root: &str) -> Value {
    project.target(&["-C", root, "--changed-since", "HEAD"])
}

fn targets(answer: &Value) -> Vec<String> {
    let mut targets: Vec<String> = serde_json::from_value(answer["targets"].clone()).unwrap();
    targets.sort();
    targets
}

/// Asserts that exactly these are selected, and that the answer is complete.
#[track_caller]
fn assert_selects(project: &Project, root: &str, expected: &[&str]) {
    let answer = answer(project, root);
    assert_eq!(targets(&answer), expected);
    assert_eq!(strings(&answer["incomplete"], "reason"), [""; 0]);
}

/// Asserts that nothing is selected, and that the answer gives this reason for being incomplete.
#[track_caller]
fn assert_cannot_follow(project: &Project, reason: &str) {
    let answer = answer(project, ".");
    let reasons = strings(&answer["incomplete"], "reason");
    assert_eq!(targets(&answer), [""; 0]);
    assert!(
        reasons.iter().any(|given| given.contains(reason)),
        "{reasons:?}"
    );
}

#[test]
fn a_change_flows_through_names_that_are_keywords_elsewhere() {
    for name in [
        "validation",
        "precondition",
        "postcondition",
        "enabled",
        "connection",
    ] {
        let root = format!(
            "locals {{\n  a = \"DNS\"\n  {name} = local.a\n  depends_on = local.{name}\n}}\n\
             module \"m\" {{\n  source = \"./m\"\n  {name} = local.depends_on\n}}\n"
        );
        let child = format!(
            "variable \"{name}\" {{}}\nresource \"t_a\" \"a\" {{ {name} = var.{name} }}\n{B}"
        );
        let project = Project::committed(&[("main.tf", &root), ("m/main.tf", &child)]);

        project.replace("main.tf", "DNS", "EMAIL");
        assert_selects(&project, ".", &["module.m.t_a.a"]);
    }
}

#[test]
fn conditions_and_ordering_carry_no_change() {
    let project = Project::committed(&[(
        "main.tf",
        r#"
locals { limit = 1 }
resource "terraform_data" "a" {
  depends_on = [local.limit]
  lifecycle {
    precondition {
      condition     = local.limit > 0
      error_message = "x"
    }
  }
}
"#,
    )]);

    project.replace("main.tf", "limit = 1", "limit = 2");
    assert_selects(&project, ".", &[]);
}

#[test]
fn repetition_follows_a_resource_through_a_local() {
    let project = Project::committed(&[(
        "main.tf",
        r#"
resource "terraform_data" "a" { count = 1 }
locals { all = terraform_data.a }
resource "terraform_data" "repeated" { count = length(local.all) }
resource "terraform_data" "reader" { input = local.all }
"#,
    )]);

    project.replace("main.tf", "count = 1", "count = 2");
    assert_selects(
        &project,
        ".",
        &["terraform_data.a", "terraform_data.repeated"],
    );
}

#[test]
fn a_removed_provider_block_selects_its_resources() {
    let provider = "provider \"t\" { region = 1 }\n";
    let project = Project::committed(&[(
        "main.tf",
        &format!("{provider}resource \"t_a\" \"a\" {{}}\n{B}"),
    )]);

    project.replace("main.tf", provider, "");
    assert_selects(&project, ".", &["t_a.a"]);
}

#[test]
fn functions_select_what_reads_the_changed_file_only() {
    let configuration = r#"
resource "terraform_data" "hash" { input = filemd5("${path.module}/files/a.txt") }
resource "terraform_data" "each" {
  for_each = toset(["a", "b"])
  input    = core::file("files/${each.key}.txt")
}
resource "terraform_data" "nested" { input = templatefile("outer.tpl", {}) }
resource "terraform_data" "names" { input = fileset(path.module, "files/*.txt") }
resource "terraform_data" "other" { input = file("files/b.txt") }
"#;
    let project = Project::committed(&[
        ("main.tf", configuration),
        ("outer.tpl", "${file(\"files/a.txt\")}"),
        ("files/a.txt", "1"),
        ("files/b.txt", "1"),
    ]);

    project.write("files/c.md", "1");
    assert_selects(&project, ".", &[]);

    project.write("files/a.txt", "2");
    assert_selects(
        &project,
        ".",
        &[
            "terraform_data.each",
            "terraform_data.hash",
            "terraform_data.nested",
        ],
    );

    project.write("files/a.txt", "1");
    project.write("files/c.txt", "1");
    assert_selects(&project, ".", &["terraform_data.names"]);
}

#[test]
fn arguments_that_name_a_changed_file_or_folder_select_their_block() {
    let configuration = r#"
data "archive_file" "z" {
  source_dir  = "${path.module}/src"
  output_path = "z.zip"
}
resource "aws_lambda_function" "f" {
  filename         = data.archive_file.z.output_path
  source_code_hash = data.archive_file.z.output_md5
}
resource "aws_s3_object" "o" { source = "src/app.py" }
resource "t_a" "unknown_provider" {
  build { context = "src" }
}
resource "t_a" "command" { run = "python src/app.py --fast" }
resource "t_a" "namesake" { name = "src" }
resource "aws_iam_role" "r" { path = "/" }
module "remote" {
  source      = "acme/function/aws"
  source_path = "src"
}
"#;
    let project = Project::committed(&[("main.tf", configuration), ("src/app.py", "1\n")]);

    project.write("src/app.py", "2\n");
    assert_eq!(
        targets(&answer(&project, ".")),
        [
            "aws_lambda_function.f",
            "aws_s3_object.o",
            "data.archive_file.z",
            "module.remote",
            "t_a.command",
            "t_a.unknown_provider"
        ]
    );
}

#[test]
fn what_cannot_be_followed_makes_the_answer_incomplete() {
    for (configuration, reason) in [
        (
            "resource \"t_a\" \"a\" { x = file(\"build/out.txt\") }",
            "git ignores it",
        ),
        (
            "resource \"aws_lambda_function\" \"a\" { filename = \"build/out.txt\" }",
            "git ignores it",
        ),
        (
            "variable \"p\" {}\nresource \"t_a\" \"a\" { x = file(var.p) }",
            "path is unknown",
        ),
        (
            "variable \"p\" {}\nresource \"aws_s3_object\" \"a\" { source = var.p }",
            "path is unknown",
        ),
        (
            "data \"external\" \"a\" { program = [\"make\"] }",
            "runs a program",
        ),
        ("resource \"t_a\" \"a\" {", "does not parse"),
    ] {
        let project = Project::committed(&[
            ("main.tf", configuration),
            (".gitignore", "build/\n"),
            ("build/out.txt", "1"),
            ("notes.md", "1"),
        ]);

        project.write("notes.md", "2");
        assert_cannot_follow(&project, reason);
    }
}

#[test]
fn ignored_variables_and_new_provider_versions_are_named() {
    let ignored = Project::committed(&[
        ("main.tf", "variable \"n\" {}\n"),
        (".gitignore", "*.tfvars\n"),
        ("terraform.tfvars", "n = 1\n"),
    ]);
    assert_cannot_follow(&ignored, "git ignores it");

    let pinned = Project::committed(&[(
        "main.tf",
        "terraform {\n  required_providers { aws = \"5.0.0\" }\n}\n",
    )]);
    pinned.replace("main.tf", "5.0.0", "6.0.0");
    assert_cannot_follow(&pinned, "may affect any block");
}

#[cfg(unix)]
#[test]
fn links_are_followed_to_files_and_to_the_root() {
    use std::os::unix::fs::symlink;

    let project = Project::new(&[
        ("shared/common.tf", A),
        ("shared/other.tf", CHANGED_A),
        ("envs/eu/prod/main.tf", B),
    ]);
    let link = project.path("envs/eu/prod/common.tf");
    symlink("../../../shared/common.tf", &link).unwrap();
    symlink("envs/eu/prod", project.path("current")).unwrap();
    project.commit(".");

    project.write("shared/common.tf", CHANGED_A);
    assert_selects(&project, "envs/eu/prod", &["terraform_data.a"]);
    assert_selects(&project, "current", &["terraform_data.a"]);

    project.write("shared/common.tf", A);
    std::fs::remove_file(&link).unwrap();
    symlink("../../../shared/other.tf", &link).unwrap();
    assert_selects(&project, "current", &["terraform_data.a"]);
}

#[test]
fn a_change_in_a_submodule_is_found() {
    let project = Project::new(&[
        ("library/main.tf", &format!("{A}{B}")),
        ("infra/main.tf", "module \"m\" { source = \"./m\" }\n"),
    ]);
    project.commit("library");
    project.commit("infra");
    project.git("infra", &["submodule", "--quiet", "add", "../library", "m"]);
    project.commit("infra");

    project.replace("infra/m/main.tf", A, CHANGED_A);
    assert_selects(&project, "infra", &["module.m.terraform_data.a"]);

    project.commit("infra/m");
    assert_selects(&project, "infra", &["module.m.terraform_data.a"]);
}

#[test]
fn line_ends_count_only_where_git_does_not_convert_them() {
    let text = format!(
        "resource \"terraform_data\" \"b\" {{\n  input = <<-EOT\n    x ${{path.root}}\n  EOT\n}}\n{A}"
    );
    let project = Project::committed(&[("main.tf", &text)]);

    project.write("main.tf", text.replace(A, CHANGED_A).replace('\n', "\r\n"));
    assert_selects(&project, ".", &["terraform_data.a", "terraform_data.b"]);

    project.git(".", &["config", "core.autocrlf", "true"]);
    assert_selects(&project, ".", &["terraform_data.a"]);
}

#[test]
fn a_hooks_environment_changes_nothing() {
    let project = Project::committed(&[("infra/main.tf", &format!("{A}{B}"))]);
    project.replace("infra/main.tf", A, CHANGED_A);

    let run = finish(
        project
            .command(BINARY)
            .args([
                "target",
                "--format",
                "json",
                "-C",
                "infra",
                "--changed-since",
                "HEAD",
            ])
            .env("GIT_DIR", project.path(".git"))
            .env("GIT_INDEX_FILE", ".git/index"),
    );
    assert_eq!(targets(&run.json()), ["terraform_data.a"]);
}
