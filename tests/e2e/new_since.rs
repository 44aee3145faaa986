//! `--new-since`, and the output for a repository that has very many findings.

use crate::project::{Project, assert_contains, assert_starts_with, strings};

const OLD_MISTAKE: &str = "output \"old\" {\n  value = var.missing\n}\n";

/// The path and the line of each new error.
fn new_errors(project: &Project) -> Vec<String> {
    let report = project
        .run(&["check", "--new-since", "HEAD", "--format", "json"])
        .json();
    let found = report["diagnostics"].as_array().unwrap().iter();
    let errors = found.filter(|finding| finding["severity"] == "error");
    errors
        .map(|finding| {
            format!(
                "{}:{}",
                finding["path"].as_str().unwrap(),
                finding["start"]["line"]
            )
        })
        .collect()
}

#[test]
fn a_finding_stays_old_when_its_lines_its_file_or_its_folder_move() {
    let project = Project::committed(&[("a/main.tf", OLD_MISTAKE), ("b/main.tf", OLD_MISTAKE)]);
    std::fs::remove_file(project.path("a/main.tf")).unwrap();
    project.write(
        "a/outputs.tf",
        format!("# Moved.\r\n\r\n{}", OLD_MISTAKE.replace('\n', "\r\n")),
    );
    std::fs::rename(project.path("b"), project.path("c")).unwrap();

    let run = project.run(&["check", "--new-since", "HEAD"]);

    assert_eq!(run.code, 0, "{}", run.out);
    assert_contains(&run.err, "left out 2 findings that HEAD has too");
}

#[test]
fn a_copy_of_an_old_mistake_is_new() {
    let project = Project::committed(&[("a/main.tf", OLD_MISTAKE)]);
    project.write(
        "a/main.tf",
        OLD_MISTAKE.replace("old", "copy") + OLD_MISTAKE,
    );
    project.write("b/main.tf", OLD_MISTAKE);

    assert_eq!(new_errors(&project), ["a/main.tf:2", "b/main.tf:2"]);
}

#[test]
fn what_a_change_breaks_in_an_untouched_file_is_new() {
    let call = "module \"net\" {\n  source = \"../net\"\n}\n";
    let project = Project::committed(&[("app/main.tf", call), ("net/main.tf", OLD_MISTAKE)]);
    project.write("net/variables.tf", "variable \"name\" {}\n");

    assert_eq!(new_errors(&project), ["app/main.tf:1"]);
}

#[test]
fn a_reference_that_is_no_commit_fails_the_job_even_without_findings() {
    let project = Project::committed(&[("main.tf", "")]);

    assert_eq!(project.run(&["check", "--new-since=--output=x"]).code, 2);
}

/// This many warnings, and then one error.
fn with_warnings(count: usize) -> Project {
    let project = Project::new(&[("z/main.tf", OLD_MISTAKE)]);
    project.write("a/main.tf", "");
    let lines: String = (0..count)
        .map(|index| format!("undeclared_{index} = 1\n"))
        .collect();
    project.write("a/terraform.tfvars", lines);
    project
}

#[test]
fn annotations_put_errors_first_and_say_that_not_all_are_shown() {
    let out = with_warnings(11).run(&["check", "--format", "github"]).out;
    let lines: Vec<&str> = out.lines().collect();

    assert_starts_with(
        lines[0],
        "::notice title=iac-ls::Found 1 error and 11 warnings",
    );
    assert_starts_with(lines[1], "::error ");
}

#[test]
fn sarif_keeps_to_the_limit_of_results_and_keeps_the_errors() {
    let run = with_warnings(25_000).run(&["check", "--format", "sarif"]);
    let levels = strings(&run.json()["runs"][0]["results"], "level");

    assert_eq!((levels.len(), levels[0].as_str()), (25_000, "error"));
    assert_contains(&run.err, "Only the 25000 gravest of 25001 findings");
}

#[test]
fn a_file_name_with_a_space_in_a_message_makes_no_finding_new() {
    let twice = "variable \"a\" {}\nvariable \"a\" {}\n";
    let project = Project::committed(&[("main.tf", twice)]);

    std::fs::rename(project.path("main.tf"), project.path("my main.tf")).unwrap();
    assert_eq!(new_errors(&project), [""; 0]);
}
