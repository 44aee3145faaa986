//! `--check` with its settings, fixes and formats, and the small commands beside it.

use crate::project::{BINARY, Project, assert_contains, assert_lacks, assert_starts_with, finish};

const DOTTED: &str = r#"resource "aws_vpc" "a" {
  lifecycle {
    ignore_changes = [tags.Name]
  }
}
"#;
const UNDECLARED: &str = "output \"a\" { value = var.nope }\n";
const NO_FINDINGS: [&str; 0] = [];

/// Old syntax, all of which has a safe fix.
pub(crate) const LEGACY: &str = r#"provider "null" {
  version = ">= 3.0"
}
variable "names" { type = "list" }
resource "null_resource" "a" {
  depends_on = ["terraform_data.b"]
  triggers {
    "a/b" = "${var.names[0]}"
    twice = 2 * "${1 + 1}"
  }
}
resource "terraform_data" "b" {}
"#;

/// A resource with this one entry in its `ignore_changes`.
fn ignoring(entry: &str) -> String {
    DOTTED.replace("tags.Name", entry)
}

#[test]
fn exit_codes_follow_the_interface() {
    let project = Project::new(&[
        ("warn/main.tf", DOTTED),
        ("bad/main.tf", UNDECLARED),
        ("none/README.md", ""),
    ]);

    for (arguments, code) in [
        (&["warn"][..], 0),
        (&["warn", "--fail-on", "warning"], 1),
        (&["bad"], 1),
        (&["none"], 2),
        (&["absent"], 2),
        (&["none/README.md"], 2),
        (&["--nope"], 2),
    ] {
        let run = project.run(&[&["--check"], arguments].concat());
        assert_eq!(run.code, code, "{arguments:?}");
    }
}

#[test]
fn text_has_an_excerpt_a_near_miss_and_no_hints_unless_asked() {
    let root = r#"variable "size" {}
output "a" { value = var.szie }
"#;
    let project = Project::new(&[("main.tf", root)]);

    let text = project.run(&["--check"]).out;
    assert_contains(&text, "did you mean `var.size`?");
    assert_contains(&text, "main.tf:2:22");
    assert_contains(&text, "^^^^^^^^");
    assert_lacks(&text, "never used");

    let with_hints = project.run(&["--check", "--hints"]).out;
    assert_contains(&with_hints, "never used");
}

#[test]
fn a_named_file_is_checked_within_its_module_and_ignored_ones_are_passed_over() {
    let project = Project::new(&[
        ("a.tf", "output \"b\" { value = local.x }\n"),
        ("b.tf", "locals { x = var.nope }\n"),
        (".gitignore", "b.tf\n"),
        (".terraform/modules/m/main.tf", "}"),
    ]);

    assert_eq!(project.findings(&["a.tf"]), NO_FINDINGS);
    assert_eq!(project.findings(&[]), NO_FINDINGS);
    assert_eq!(project.findings(&["b.tf"]), ["error undeclared-reference"]);
}

#[test]
fn damage_causes_no_errors_elsewhere() {
    let root = r#"
module "m" {
  source = "./m"
  size = var.size
}
output "o" { value = module.m.id }
"#;

    for broken in [
        "variable \"size {\n}\n",
        "variable \"size\"\n  default = 1\n}\n",
        "/* \nvariable \"size\" {}\n",
        "variable \"size\" {\n}\n  default = 1\n}\n",
    ] {
        let child = format!("{broken}output \"id\" {{ value = 1 }}\n");
        let project = Project::new(&[
            ("main.tf", root),
            ("variables.tf", broken),
            ("m/main.tf", &child),
        ]);

        assert_eq!(project.findings(&[]), ["error syntax-error"; 2], "{broken}");
    }
}

#[test]
fn a_cycle_shows_its_path() {
    let root = r#"
locals { a = terraform_data.b.id }
resource "terraform_data" "b" { input = local.a }
"#;
    let project = Project::new(&[("main.tf", root)]);

    let text = project.run(&["--check"]).out;
    assert_contains(&text, "local.a → terraform_data.b → local.a");
}

#[test]
fn settings_are_inherited_and_an_unknown_key_is_named() {
    let outer = r#"
exclude = ["old/"]
[rules]
ignore-changes-dotted-key = "error"
"#;
    let inner = "\u{feff}[rules]\r\nignore-changes-dotted-key = \"off\"";
    let project = Project::new(&[
        ("iac-ls.toml", outer),
        ("a/b/main.tf", DOTTED),
        ("old/main.tf", UNDECLARED),
        ("c/main.tf", DOTTED),
        ("c/iac-ls.toml", inner),
    ]);
    assert_eq!(project.findings(&[]), ["error ignore-changes-dotted-key"]);

    for (wrong, named) in [
        ("engin = \"tofu\"", "`engin`"),
        ("rules.deprecatd = \"off\"", "did you mean `deprecated`"),
        ("rules.syntax-error = \"off\"", "always an error"),
    ] {
        project.write("iac-ls.toml", wrong);

        let run = project.run(&["--check"]);
        assert_eq!(run.code, 2, "{wrong}: {}", run.err);
        assert_contains(&run.err, named);
    }
}

#[test]
fn comments_silence_a_line_or_a_block() {
    let comment = "# iac-ls: ignore[deprecated, ignore-changes-dotted-key] why";
    let above_the_block = format!("{comment}\n# more\n{DOTTED}");
    let on_the_line = DOTTED.replace("Name]", &format!("Name] {comment}"));
    let reported = DOTTED.replace("\"a\"", "\"b\"");

    for silenced in [above_the_block, on_the_line] {
        let text = format!("{silenced}{reported}");
        let project = Project::new(&[("main.tf", &text)]);
        assert_eq!(project.findings(&[]).len(), 1, "{text}");
    }

    let project = Project::new(&[("main.tf", "# iac-ls: ignore[nope]\n")]);
    assert_eq!(project.findings(&[]), ["warning invalid-suppression"]);
}

#[test]
fn old_syntax_is_fixed_and_diff_writes_nothing() {
    let project = Project::new(&[("main.tf", LEGACY)]);

    let diff = project.run(&["--check", "--diff"]).out;
    assert_contains(&diff, "+  triggers = {");
    assert_eq!(project.read("main.tf"), LEGACY);

    let run = project.run(&["--check", "--fix", "--fail-on", "warning"]);
    assert_eq!(run.code, 0, "{}{}", run.out, run.err);

    let fixed = project.read("main.tf");
    assert_contains(&fixed, "list(any)");
    assert_contains(&fixed, "[terraform_data.b]");
    assert_contains(&fixed, "= var.names[0]\n");
    assert_contains(&fixed, "2 * (1 + 1)");
    assert_contains(&fixed, "      version = \">= 3.0\"");
}

#[test]
fn only_an_exact_schema_makes_an_unknown_argument_an_error() {
    let resource = r#"
resource "aws_vpc" "a" {
  cidr_blok = 1
  brand_new = 1
}
"#;
    let requiring = |source: &str, version: &str| {
        format!(
            r#"
terraform {{
  required_providers {{
    aws = {{ source = "{source}", version = "{version}" }}
  }}
}}
{resource}"#
        )
    };
    let schema = r#"{
  "provider_schemas": {
    "hashicorp/aws": {
      "resource_schemas": {
        "aws_vpc": {
          "block": { "attributes": { "brand_new": { "type": "number", "optional": true } } }
        }
      }
    }
  }
}"#;
    let project = Project::new(&[
        ("a/main.tf", resource),
        ("b/main.tf", &requiring("hashicorp/aws", "~> 2.0")),
        ("c/main.tf", &requiring("acme/aws", ">= 1")),
        ("schema.json", schema),
    ]);

    assert_eq!(project.findings(&[]), ["warning unknown-argument"]);
    assert_contains(&project.run(&["--check"]).out, "going by aws");

    let findings = project.findings(&["--schema", "schema.json"]);
    assert_eq!(findings, ["error unknown-argument"; 2]);
    let text = project.run(&["--check", "--schema", "schema.json"]).out;
    assert_lacks(&text, "going by aws");
}

#[cfg(unix)]
#[test]
fn providers_run_only_when_asked_and_a_failure_falls_back() {
    let project = Project::new(&[
        ("main.tf", "resource \"aws_new\" \"a\" {}\n"),
        (".terraform.lock.hcl", "# one"),
        (".terraform/providers/x", ""),
    ]);

    // The shell stands in for the engine, and reads its first argument, `providers`, as a script.
    project.write("providers", ". ./script");
    std::fs::create_dir(project.path("bin")).unwrap();
    std::os::unix::fs::symlink("/bin/sh", project.path("bin/terraform")).unwrap();

    let search_path = format!("{}:/usr/bin:/bin", project.path("bin").display());
    let check_with_engine = |script: &str, flags: &[&str]| {
        project.write("script", script);
        let mut command = project.command(BINARY);
        finish(command.arg("--check").args(flags).env("PATH", &search_path))
    };

    let unasked = check_with_engine("touch ran", &[]);
    assert_eq!(unasked.code, 0);
    assert!(!project.path("ran").exists());

    let flags = ["--fetch-schemas", "--schema-timeout", "1"];
    let slow = check_with_engine("exec sleep 30", &flags);
    assert_eq!(slow.code, 0, "{}", slow.err);
    let warnings = slow.err.matches("took longer than 1 s").count();
    assert_eq!(warnings, 1, "{}", slow.err);

    let print_schema = r#"echo '{"provider_schemas": {"hashicorp/aws": {}}}'"#;
    let fetched = check_with_engine(print_schema, &["--fetch-schemas"]);
    assert_eq!(fetched.code, 1);

    let failed = check_with_engine("exit 1", &["--fetch-schemas"]);
    assert_eq!(failed.code, 1, "the cache should answer");
}

#[test]
fn variable_and_test_files_are_checked_against_their_module() {
    let test = r#"
run "a" {
  command = plan
  assert {
    condition = output.nope
    error_message = "x"
  }
}
"#;
    let project = Project::new(&[
        ("main.tf", "variable \"n\" { type = number }\n"),
        ("terraform.tfvars", "n = \"x\"\nm = 1\n"),
        ("tests/a.tftest.hcl", test),
        ("job.hcl", "a = nope.x\n"),
    ]);

    assert_eq!(
        project.findings(&[]),
        [
            "error invalid-variable",
            "warning undeclared-variable",
            "error undeclared-reference"
        ]
    );
}

#[test]
fn a_fight_across_modules_points_at_both_sides() {
    let root = r#"
module "n" { source = "./n" }
resource "aws_ec2_tag" "t" {
  resource_id = module.n.id
  key = "K"
  value = "v"
}
"#;
    let child = r#"
resource "aws_vpc" "a" {}
output "id" { value = aws_vpc.a.id }
"#;
    let project = Project::new(&[("main.tf", root), ("n/main.tf", child)]);

    let report = project.run(&["--check", "--format", "json"]).json();
    let finding = &report["diagnostics"][0];
    assert_eq!(finding["code"], "tag-resource-fight");
    assert_eq!(finding["path"], "main.tf");
    assert_eq!(finding["related"][0]["path"], "n/main.tf");
}

#[test]
fn ci_formats_keep_names_as_text() {
    let text = ignoring(r#"tags["%0A\n::error::\u001b*"]"#);
    let project = Project::new(&[("a,b.tf", &text)]);

    let annotation = project.run(&["--check", "--format", "github"]).out;
    assert_starts_with(&annotation, "::warning file=a%2Cb.tf,line=3,");
    assert_eq!(annotation.lines().count(), 1, "{annotation}");
    assert_contains(&annotation, "%250A");
    assert_lacks(&annotation, "\x1b");

    let sarif = project.run(&["--check", "--format", "sarif"]).json();
    let result = &sarif["runs"][0]["results"][0];
    let location = &result["locations"][0]["physicalLocation"];
    assert_eq!(result["ruleId"], "ignore-changes-pattern");
    assert_eq!(location["artifactLocation"]["uri"], "a%2Cb.tf");
}

#[test]
fn fmt_writes_checks_and_leaves_broken_files_alone() {
    let project = Project::new(&[("a.tf", "locals {\na=1\n}\n"), ("nomad.hcl", "a=1\n")]);

    assert_eq!(project.run(&["fmt", "--check"]).code, 1);
    assert_eq!(project.run(&["fmt"]).code, 0);
    assert_eq!(project.run(&["fmt", "--check"]).code, 0);

    project.write("b.tf", "a=(\n");
    assert_eq!(project.run(&["fmt"]).code, 2);
    assert_eq!(project.read("b.tf"), "a=(\n");
    assert_eq!(project.read("nomad.hcl"), "a=1\n");

    let input = std::fs::File::open(project.path("nomad.hcl")).unwrap();
    let piped = finish(project.command(BINARY).args(["fmt", "-"]).stdin(input));
    assert_eq!(piped.out, "a = 1\n");
}

#[test]
fn rules_are_explained_and_shells_completed() {
    let project = Project::new(&[]);

    let page = project.run(&["explain", "ignore-changes-dotted-key"]).out;
    assert_contains(&page, r#"tags["Name"]"#);

    let completions = project.run(&["completions", "zsh"]).out;
    assert_contains(&completions, "--changed-since");
}

#[test]
fn newer_releases_get_no_errors_for_their_new_words() {
    let of_tofu = r#"
language {
  edition = tofu2024
  compatible_with { opentofu = ">= 1.12" }
}
"#;
    let known = r#"
variable "keep" {}
action "t_a" "a" {
  config { id = assumenotnull(caller.id) }
}
resource "t_a" "a" {
  lifecycle {
    destroy = !var.keep
    action_trigger {
      events     = [after_create]
      actions    = [action.t_a.a]
      on_failure = continue
    }
  }
}
"#;
    let unknown = |version: &str| {
        format!(
            r#"
terraform {{ required_version = ">= {version}" }}
novel {{}}
output "a" {{ value = novel() }}
"#
        )
    };
    let project = Project::new(&[
        ("known/main.tf", known),
        ("known/tofu/main.tf", of_tofu),
        ("old/main.tf", &unknown("1.15")),
        ("new/main.tf", &unknown("1.16")),
    ]);

    assert_eq!(project.findings(&["known"]), NO_FINDINGS);
    assert_eq!(
        project.findings(&["old"]),
        ["error invalid-block", "error invalid-call"]
    );
    assert_eq!(
        project.findings(&["new"]),
        ["warning invalid-block", "warning invalid-call"]
    );
}

#[test]
fn quotes_around_a_key_never_become_part_of_it() {
    let fixed = |entry: &str| {
        let project = Project::new(&[("main.tf", &ignoring(entry))]);
        project.run(&["--check", "--fix"]);
        project.read("main.tf")
    };

    for evident in [
        r#"tags."a.b""#,
        "tags.'a.b'",
        r#"tags.["a.b"]"#,
        "tags['a.b']",
        "tags[“a.b”]",
        r#""tags.\"a.b\"""#,
    ] {
        assert_eq!(fixed(evident), ignoring(r#"tags["a.b"]"#), "{evident}");
    }

    for unclear in [
        r#"tags."a"."b""#,
        r#"tags."${var.a}""#,
        "tags.${var.a}",
        "tags.'a",
    ] {
        assert_eq!(fixed(unclear), ignoring(unclear));
    }
}

#[test]
fn an_odd_index_that_terraform_accepts_is_only_a_warning() {
    for entry in ["tags[true]", "tags[1.5]", "root_block_device[1.5]"] {
        let text = ignoring(entry).replace("aws_vpc", "aws_instance");
        let text = text.replacen(
            "lifecycle",
            "launch_template { name = \"web\" }\n  lifecycle",
            1,
        );
        let project = Project::new(&[("main.tf", &text)]);

        assert_eq!(
            project.findings(&[]),
            ["warning ignore-changes-index"],
            "{entry}"
        );
    }
}
