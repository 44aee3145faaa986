use crate::project::{BINARY, Project, finish};

const DOTTED: &str =
    "resource \"aws_vpc\" \"a\" {\n  lifecycle {\n    ignore_changes = [tags.Name]\n  }\n}\n";
const UNDECLARED: &str = "output \"a\" { value = var.nope }\n";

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
        assert_eq!(
            project.run(&[&["--check"], arguments].concat()).code,
            code,
            "{arguments:?}"
        );
    }
}

#[test]
fn text_has_an_excerpt_a_near_miss_and_no_hints_unless_asked() {
    let project = Project::new(&[(
        "main.tf",
        "variable \"size\" {}\noutput \"a\" { value = var.szie }\n",
    )]);
    let text = project.run(&["--check"]).out;
    assert!(
        text.contains("did you mean `var.size`?")
            && text.contains("main.tf:2:22")
            && text.contains("^^^^^^^^")
            && !text.contains("never used"),
        "{text}"
    );
    assert!(
        project
            .run(&["--check", "--hints"])
            .out
            .contains("never used")
    );
}

#[test]
fn a_named_file_is_checked_within_its_module_and_ignored_ones_are_passed_over() {
    let project = Project::new(&[
        ("a.tf", "output \"b\" { value = local.x }\n"),
        ("b.tf", "locals { x = var.nope }\n"),
        (".gitignore", "b.tf\n"),
        (".terraform/modules/m/main.tf", "}"),
    ]);
    assert!(project.findings(&["a.tf"]).is_empty() && project.findings(&[]).is_empty());
    assert_eq!(project.findings(&["b.tf"]), ["error undeclared-reference"]);
}

#[test]
fn damage_causes_no_errors_elsewhere() {
    let user = "module \"m\" {\n  source = \"./m\"\n  size = var.size\n}\noutput \"o\" { value = module.m.id }\n";
    for broken in [
        "variable \"size {\n}\n",
        "variable \"size\"\n  default = 1\n}\n",
        "/* \nvariable \"size\" {}\n",
        "variable \"size\" {\n}\n  default = 1\n}\n",
    ] {
        let child = format!("{broken}output \"id\" {{ value = 1 }}\n");
        let found = Project::new(&[
            ("main.tf", user),
            ("variables.tf", broken),
            ("m/main.tf", &child),
        ])
        .findings(&[]);
        assert_eq!(found, ["error syntax-error"; 2], "{broken}");
    }
}

#[test]
fn a_cycle_shows_its_path() {
    let project = Project::new(&[(
        "main.tf",
        "locals { a = terraform_data.b.id }\nresource \"terraform_data\" \"b\" { input = local.a }\n",
    )]);
    assert!(
        project
            .run(&["--check"])
            .out
            .contains("local.a → terraform_data.b → local.a")
    );
}

#[test]
fn settings_are_inherited_and_an_unknown_key_is_named() {
    let settings = "exclude = [\"old/\"]\n[rules]\nignore-changes-dotted-key = \"error\"\n";
    let project = Project::new(&[
        ("iac-ls.toml", settings),
        ("a/b/main.tf", DOTTED),
        ("old/main.tf", UNDECLARED),
        ("c/main.tf", DOTTED),
    ]);
    project.write(
        "c/iac-ls.toml",
        "\u{feff}[rules]\r\nignore-changes-dotted-key = \"off\"",
    );
    assert_eq!(project.findings(&[]), ["error ignore-changes-dotted-key"]);
    for (wrong, named) in [
        ("engin = \"tofu\"", "`engin`"),
        ("rules.deprecatd = \"off\"", "did you mean `deprecated`"),
        ("rules.syntax-error = \"off\"", "always an error"),
    ] {
        project.write("iac-ls.toml", wrong);
        let run = project.run(&["--check"]);
        assert!(run.code == 2 && run.err.contains(named), "{}", run.err);
    }
}

#[test]
fn comments_silence_a_line_or_a_block() {
    let comment = "# iac-ls: ignore[deprecated, ignore-changes-dotted-key] why";
    for text in [
        format!("{comment}\n# more\n{DOTTED}"),
        DOTTED.replace("Name]", &format!("Name] {comment}")),
    ] {
        let second = DOTTED.replace("\"a\"", "\"b\"");
        assert_eq!(
            Project::new(&[("main.tf", &(text + &second))])
                .findings(&[])
                .len(),
            1
        );
    }
    assert_eq!(
        Project::new(&[("main.tf", "# iac-ls: ignore[nope]\n")]).findings(&[]),
        ["warning invalid-suppression"]
    );
}

#[test]
fn old_syntax_is_fixed_and_diff_writes_nothing() {
    let project = Project::new(&[("main.tf", LEGACY)]);
    assert!(
        project
            .run(&["--check", "--diff"])
            .out
            .contains("+  triggers = {")
            && project.read("main.tf") == LEGACY
    );
    assert_eq!(
        project
            .run(&["--check", "--fix", "--fail-on", "warning"])
            .code,
        0
    );
    let fixed = project.read("main.tf");
    for part in [
        "list(string)",
        "[terraform_data.b]",
        "= var.names[0]\n",
        "2 * (1 + 1)",
        "      version = \">= 3.0\"",
    ] {
        assert!(fixed.contains(part), "{part} in {fixed}");
    }
}

#[test]
fn only_an_exact_schema_makes_an_unknown_argument_an_error() {
    let resource = "resource \"aws_vpc\" \"a\" {\n  cidr_blok = 1\n  brand_new = 1\n}\n";
    let required = |source: &str, version: &str| {
        format!(
            "terraform {{\n  required_providers {{\n    aws = {{ source = \"{source}\", version = \"{version}\" }}\n  }}\n}}\n{resource}"
        )
    };
    let schema = r#"{"provider_schemas": {"hashicorp/aws": {"resource_schemas": {"aws_vpc": {"block": {"attributes": {"brand_new": {"type": "number", "optional": true}}}}}}}}"#;
    let project = Project::new(&[
        ("a/main.tf", resource),
        ("b/main.tf", &required("hashicorp/aws", "~> 4.0")),
        ("c/main.tf", &required("acme/aws", ">= 1")),
        ("schema.json", schema),
    ]);
    assert_eq!(project.findings(&[]), ["warning unknown-argument"]);
    assert_eq!(
        project.findings(&["--schema", "schema.json"]),
        ["error unknown-argument"; 2]
    );
    assert!(
        project
            .run(&["--check"])
            .out
            .contains("as of provider version")
    );
    assert!(
        !project
            .run(&["--check", "--schema", "schema.json"])
            .out
            .contains("as of provider version")
    );
}

#[cfg(unix)]
#[test]
fn providers_run_only_when_asked_and_a_failure_falls_back() {
    let project = Project::new(&[
        ("main.tf", "resource \"aws_new\" \"a\" {}\n"),
        (".terraform.lock.hcl", "# one"),
        (".terraform/providers/x", ""),
    ]);
    let run = |script: &str, flags: &[&str]| {
        project.write("script", script);
        finish(project.command(BINARY).arg("--check").args(flags).env(
            "PATH",
            format!("{}:/usr/bin:/bin", project.path("bin").display()),
        ))
    };
    // The shell stands in for the engine, and reads its first argument, `providers`, as a script.
    project.write("providers", ". ./script");
    std::fs::create_dir(project.path("bin")).unwrap();
    std::os::unix::fs::symlink("/bin/sh", project.path("bin/terraform")).unwrap();
    assert!(run("touch ran", &[]).code == 0 && !project.path("ran").exists());
    let slow = run(
        "exec sleep 30",
        &["--fetch-schemas", "--schema-timeout", "1"],
    );
    assert!(
        slow.code == 0 && slow.err.matches("took longer than 1 s").count() == 1,
        "{}",
        slow.err
    );
    assert_eq!(
        run(
            r#"echo '{"provider_schemas": {"hashicorp/aws": {}}}'"#,
            &["--fetch-schemas"]
        )
        .code,
        1
    );
    assert_eq!(
        run("exit 1", &["--fetch-schemas"]).code,
        1,
        "the cache should answer"
    );
}

#[test]
fn variable_and_test_files_are_checked_against_their_module() {
    let test = "run \"a\" {\n  command = plan\n  assert {\n    condition = output.nope\n    error_message = \"x\"\n  }\n}\n";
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
    let root = "module \"n\" { source = \"./n\" }\nresource \"aws_ec2_tag\" \"t\" {\n  resource_id = module.n.id\n  key = \"K\"\n  value = \"v\"\n}\n";
    let project = Project::new(&[
        ("main.tf", root),
        (
            "n/main.tf",
            "resource \"aws_vpc\" \"a\" {}\noutput \"id\" { value = aws_vpc.a.id }\n",
        ),
    ]);
    let found = &project.run(&["--check", "--format", "json"]).json()["diagnostics"][0];
    assert_eq!(
        [&found["code"], &found["path"], &found["related"][0]["path"]],
        ["tag-resource-fight", "main.tf", "n/main.tf"]
    );
}

#[test]
fn ci_formats_keep_names_as_text() {
    let project = Project::new(&[(
        "a,b.tf",
        &DOTTED.replace("tags.Name", "tags[\"%0A\\n::error::\\u001b*\"]"),
    )]);
    let annotation = project.run(&["--check", "--format", "github"]).out;
    assert!(
        annotation.starts_with("::warning file=a%2Cb.tf,line=3,")
            && annotation.lines().count() == 1
            && annotation.contains("%250A")
            && !annotation.contains('\x1b')
    );
    let result = &project.run(&["--check", "--format", "sarif"]).json()["runs"][0]["results"][0];
    assert_eq!(
        [
            &result["ruleId"],
            &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        ],
        ["ignore-changes-pattern", "a%2Cb.tf"]
    );
}

#[test]
fn fmt_writes_checks_and_leaves_broken_files_alone() {
    let project = Project::new(&[("a.tf", "locals {\na=1\n}\n"), ("terragrunt.hcl", "a=1\n")]);
    assert_eq!(
        [&["fmt", "--check"][..], &["fmt"], &["fmt", "--check"]]
            .map(|arguments| project.run(arguments).code),
        [1, 0, 0]
    );
    project.write("b.tf", "a=(\n");
    assert_eq!(
        (
            project.run(&["fmt"]).code,
            project.read("b.tf"),
            project.read("terragrunt.hcl")
        ),
        (2, "a=(\n".into(), "a=1\n".into())
    );
    assert_eq!(
        finish(
            project
                .command(BINARY)
                .args(["fmt", "-"])
                .stdin(std::fs::File::open(project.path("terragrunt.hcl")).unwrap())
        )
        .out,
        "a = 1\n"
    );
}

#[test]
fn rules_are_explained_and_shells_completed() {
    let project = Project::new(&[]);
    assert!(
        project
            .run(&["explain", "ignore-changes-dotted-key"])
            .out
            .contains("tags[\"Name\"]")
    );
    assert!(
        project
            .run(&["completions", "zsh"])
            .out
            .contains("--changed-since")
    );
}

#[test]
fn newer_releases_get_no_errors_for_their_new_words() {
    let known = r#"
language {
  edition = tofu2024
  compatible_with { opentofu = ">= 1.12" }
}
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
    let unknown = |version| {
        format!(
            "terraform {{ required_version = \">= {version}\" }}\nnovel {{}}\noutput \"a\" {{ value = novel() }}\n"
        )
    };
    let project = Project::new(&[
        ("known/main.tf", known),
        ("old/main.tf", &unknown("1.15")),
        ("new/main.tf", &unknown("1.16")),
    ]);
    assert_eq!(project.findings(&["known"]), [""; 0]);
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
        let project = Project::new(&[("main.tf", &DOTTED.replace("tags.Name", entry))]);
        project.run(&["--check", "--fix"]);
        project.read("main.tf")
    };
    for entry in [
        r#"tags."a.b""#,
        "tags.'a.b'",
        r#"tags.["a.b"]"#,
        "tags['a.b']",
        "tags[“a.b”]",
        r#""tags.\"a.b\"""#,
    ] {
        assert_eq!(
            fixed(entry),
            DOTTED.replace("tags.Name", r#"tags["a.b"]"#),
            "{entry}"
        );
    }
    for entry in [
        r#"tags."a"."b""#,
        r#"tags."${var.a}""#,
        "tags.${var.a}",
        "tags.'a",
    ] {
        assert_eq!(fixed(entry), DOTTED.replace("tags.Name", entry));
    }
}

#[test]
fn an_odd_index_that_terraform_accepts_is_only_a_warning() {
    for entry in ["tags[true]", "tags[1.5]", "root_block_device[1.5]"] {
        let project = Project::new(&[(
            "main.tf",
            &DOTTED
                .replace("aws_vpc", "aws_instance")
                .replace("tags.Name", entry),
        )]);
        assert_eq!(
            project.findings(&[]),
            ["warning ignore-changes-index"],
            "{entry}"
        );
    }
}
