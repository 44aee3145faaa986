//! What `--check` promises and shows, and what `--fix` then does.

use crate::project::Project;

const SECRET: &str = "not-for-logs";

#[test]
fn check_is_also_a_subcommand() {
    let project = Project::new(&[("main.tf", "output \"o\" { value = var.nothing }\n")]);
    let flags = ["--format", "json", "--fail-on", "warning", "."];

    let [flag, subcommand] =
        ["--check", "check"].map(|start| project.run(&[&[start][..], &flags].concat()));
    assert_eq!((subcommand.code, subcommand.out), (1, flag.out));
}

#[test]
fn the_promised_count_is_the_applied_count() {
    let project = Project::new(&[
        ("a.tf", "variable \"v\" { type = \"string\" }\n"),
        (
            "b.tf",
            "output \"o\" { value = [for x in [1]:\"${x}\"if true] }\n",
        ),
        (
            "c.tf",
            "resource \"terraform_data\" \"a\" {}\nresource \"terraform_data\" \"b\" {\n  ignore_changes = [input]\n  \
             lifecycle { replace_triggered_by = [\n    terraform_data.a,\n  ] }\n}\n",
        ),
    ]);

    let promise = project.run(&["--check", "--hints"]).err;
    assert!(promise.contains("--fix fixes 3"), "{promise}");

    let done = project.run(&["--check", "--hints", "--fix"]);
    assert!(
        done.code == 0 && done.err.contains("fixed 3 findings in 3 files"),
        "{}",
        done.err
    );
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn no_format_shows_a_sensitive_value() {
    let sensitive = "variable \"db\" {\n  type      = object({ password = string, port = number })\n  sensitive = true\n}\n";
    let misfit = format!("{{ password = \"{SECRET}\", port = \"x\" }}");
    let with_default = sensitive.replace("  type", &format!("  default   = {misfit}\n  type"));

    for files in [
        vec![
            ("main.tf", sensitive.to_owned()),
            ("terraform.tfvars", format!("db = {misfit}\n")),
        ],
        vec![
            ("main.tf", sensitive.to_owned()),
            (
                "terraform.tfvars",
                format!("db = {{ password = \"{SECRET}\" port\n"),
            ),
        ],
        vec![("main.tf", with_default)],
        vec![(
            "main.tf",
            format!(
                "variable \"v\" {{\n  type      = \"string\"\n  default   = \"{SECRET}\"\n  sensitive = true\n}}\n"
            ),
        )],
        vec![(
            "main.tf",
            format!("output \"o\" {{ value = [sensitive(\"{SECRET}\"), var.nothing] }}\n"),
        )],
    ] {
        let files: Vec<(&str, &str)> = files
            .iter()
            .map(|(name, text)| (*name, text.as_str()))
            .collect();
        let project = Project::new(&files);

        for flag in [
            "--format=text",
            "--format=json",
            "--format=sarif",
            "--format=github",
            "--diff",
        ] {
            let run = project.run(&["--check", flag]);
            assert!(
                run.code == 1 && !run.out.contains(SECRET) && !run.err.contains(SECRET),
                "{flag}: {}{}",
                run.out,
                run.err
            );
        }
    }
}

#[test]
fn a_tracked_file_is_checked_whatever_gitignore_says() {
    let broken = "output \"o\" { value = var.nothing }\n";
    let project = Project::new(&[
        ("main.tf", ""),
        (".gitignore", "env/\n"),
        ("env/main.tf", broken),
        ("env/scratch/main.tf", broken),
    ]);
    project.tool("git", &["init", "--quiet"]);
    project.tool("git", &["add", "--force", "env/main.tf"]);

    assert_eq!(project.findings(&[]), ["error undeclared-reference"]);
}
