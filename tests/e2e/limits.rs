//! Past a limit comes a refusal or an answer that is marked incomplete.

use crate::project::{Project, assert_contains, repeated, strings};
use serde_json::json;

const NOT_ANALYSED: &str = "warning not-analysed";
const COUNTED: &str = "resource \"terraform_data\" \"a\" { count = 2 }\n";

/// The findings for an output with this value, beside a file named `data`.
fn findings_for(value: &str, data: &str) -> Vec<String> {
    let main = format!("output \"a\" {{ value = {value} }}\n");
    Project::new(&[("main.tf", &main), ("data", data)]).findings(&[])
}

#[test]
fn a_call_that_would_take_too_much_is_not_made() {
    let doubling = repeated(80, |n| format!("a{}: &a{} [*a{n}, *a{n}]\n", n + 1, n + 1));
    let keys = repeated(2000, |n| format!("  k{n}: 1\n"));
    let many = "1,".repeat(1_100_000);
    let letters = "a".repeat(200_000);

    for (value, data) in [
        (
            "yamldecode(file(\"data\"))",
            format!("a0: &a0 [x]\n{doubling}"),
        ),
        (
            "yamldecode(file(\"data\"))",
            format!("a: &a\n{keys}b:\n{}", "- <<: *a\n".repeat(600)),
        ),
        ("yamldecode(file(\"data\"))", format!("[{many}1]")),
        ("jsondecode(file(\"data\"))", format!("[{many}1]")),
        ("csvdecode(file(\"data\"))", many.clone()),
        ("split(\",\", file(\"data\"))", many.clone()),
        ("templatefile(\"data\", { a = 1 })", "${a}".repeat(110_000)),
        (
            "templatestring(file(\"data\"), { t = file(\"data\") })",
            "${templatestring(t, { t = t })}".into(),
        ),
        ("regex(\"(a{1,1000}){1,50}b\", file(\"data\"))", "a".into()),
        ("regexall(\"a{1,1000}b\", file(\"data\"))", letters),
        ("format(\"%2000000000s\", \"a\")", String::new()),
        (
            "setproduct(range(1000), range(1000), range(1000))",
            String::new(),
        ),
    ] {
        assert_eq!(findings_for(value, &data), [NOT_ANALYSED], "{value}");
    }
}

#[test]
fn a_pattern_that_reads_little_past_its_matches_is_run_on_a_large_text() {
    let value = r#"[1][length(replace(file("data"), "/\\s+/", ""))]"#;

    assert_eq!(
        findings_for(value, &"a  b\n".repeat(20_000)),
        ["error invalid-index"]
    );
}

#[test]
fn defaults_that_double_at_each_level_are_cut_off() {
    let mut ty = "object({})".to_owned();
    for _ in 0..14 {
        ty = format!("object({{ a = optional(list({ty}), [{{}}, {{}}]) }})");
    }
    let main = format!(
        "variable \"a\" {{\n  type    = {ty}\n  default = {{}}\n}}\noutput \"a\" {{ value = var.a }}\n"
    );

    assert_eq!(
        Project::new(&[("main.tf", &main)]).findings(&[]),
        [NOT_ANALYSED]
    );
}

#[test]
fn nested_dynamic_blocks_and_instances_leave_a_preview_incomplete() {
    let opening = "dynamic \"x\" {\nfor_each = range(1000)\ncontent {\n".repeat(4);
    let nested = format!(
        "resource \"t_a\" \"a\" {{\n{opening}{}}}\n",
        "}\n}\n".repeat(4)
    );

    for main in [&nested, "resource \"t_a\" \"a\" { count = 60000 }\n"] {
        let project = Project::committed(&[("main.tf", "")]);
        project.write("main.tf", main);

        let preview = project.run(&["preview", "--format", "json"]).json();
        assert_contains(&strings(&preview["incomplete"], "reason").concat(), "limit");
    }
}

#[test]
fn every_mistake_of_a_block_with_thousands_is_reported() {
    let faults = repeated(2000, |n| format!("[1][{}],\n", n + 1));

    assert_eq!(findings_for(&format!("[\n{faults}]"), "").len(), 2000);
}

#[test]
fn includes_and_stacks_that_multiply_are_cut_off() {
    let includes = repeated(101, |n| {
        format!("include \"a{n}\" {{ path = \"../root.hcl\" }}\n")
    });
    let project = Project::new(&[
        ("root.hcl", ""),
        ("unit/terragrunt.hcl", &includes),
        ("unit/main.tf", ""),
    ]);
    assert_eq!(project.findings(&["unit"]), [NOT_ANALYSED]);

    for level in 0..3 {
        let next = level + 1;
        let stacks = repeated(8, |n| {
            format!("stack \"a{n}\" {{\n  source = \"../s{next}\"\n  path   = \"p{n}\"\n}}\n")
        });
        project.write(&format!("s{level}/terragrunt.stack.hcl"), stacks);
    }
    project.write("s3/terragrunt.stack.hcl", "");
    assert_eq!(project.findings(&["s0"]), [NOT_ANALYSED; 8]);
}

#[test]
fn a_state_or_a_plan_of_too_many_objects_is_refused() {
    let objects = format!("[{}1]", "{},".repeat(400_001));
    let change = format!(
        r#"[{{"address": "terraform_data.a[0]", "change": {{"actions": ["update"], "before": {objects}}}}}]"#
    );

    let project = Project::committed(&[("main.tf", COUNTED)]);
    project.write(
        "state",
        format!(r#"{{"version": 4, "resources": {objects}}}"#),
    );
    project.write("plan", format!(r#"{{"planned_values": {{}}, "resource_changes": {change}, "resource_drift": {change}}}"#));

    for arguments in [
        &["preview", "--state", "state"][..],
        &["target", "terraform_data.a", "--plan", "plan"],
    ] {
        let run = project.run(arguments);
        assert_eq!(run.code, 2, "{}", run.out);
        assert_contains(&run.err, "cannot read");
        assert_contains(&run.err, "limit of 400000 objects");
    }
}

#[cfg(unix)]
#[test]
fn an_endless_stream_is_refused() {
    let project = Project::committed(&[("main.tf", COUNTED)]);
    let endless = std::fs::File::open("/dev/zero").unwrap();

    let state = project.run(&["preview", "--state", "/dev/zero"]);
    assert_contains(&state.err, "limit of 256 MB");

    let format = crate::project::finish(
        project
            .command(crate::project::BINARY)
            .args(["fmt", "-"])
            .stdin(endless),
    );
    assert_contains(&format.err, "limit of 16 MB");
}

#[test]
fn a_committed_file_that_is_too_large_leaves_the_comparison_incomplete() {
    let large = format!("# {}\n", "a".repeat(17 << 20));
    let project = Project::committed(&[("a.tf", &large), ("main.tf", COUNTED)]);
    project.write("a.tf", "");
    project.replace("main.tf", "2", "1");

    let preview = project.run(&["preview", "--format", "json"]).json();

    assert_eq!(
        strings(&preview["changes"], "address"),
        ["terraform_data.a[1]"]
    );
    assert!(
        !strings(&preview["incomplete"], "reason").is_empty(),
        "{preview}"
    );
}

#[cfg(debug_assertions)]
#[test]
fn the_server_outlives_a_panic_and_a_runaway_in_other_folders() {
    let runaway =
        "output \"a\" { value = [for a in range(1000) : [for b in range(1000) : range(1000)]] }\n";
    let project = Project::new(&[
        ("iac-ls-panic/terragrunt.hcl", ""),
        ("runaway/main.tf", runaway),
        ("sound/main.tf", "output \"a\" { value = var.absent }\n"),
    ]);
    let mut client = project.server(json!({}));

    let warning = client.wait_for("window/showMessage", |_| true);
    assert_contains(warning["message"].as_str().unwrap(), "iac-ls-panic");

    client.expect_codes(&project.uri("runaway/main.tf"), &["not-analysed"]);
    client.expect_codes(&project.uri("sound/main.tf"), &["undeclared-reference"]);

    let symbols = client.request("workspace/symbol", json!({ "query": "a" }));
    assert_eq!(symbols.as_array().unwrap().len(), 2);
}

#[test]
fn the_blocks_of_a_stack_beyond_the_limit_are_said_to_be_unchecked() {
    // Their template is not at hand, so none of them is read.
    let stack = repeated(1001, |n| {
        format!("unit \"u{n}\" {{\n  source = \"tfr:///a/b/c\"\n  path = \"/u{n}\"\n}}\n")
    });
    let project = Project::new(&[("terragrunt.stack.hcl", &stack)]);

    assert_eq!(project.findings(&[]), [NOT_ANALYSED]);
}

#[test]
fn findings_beyond_those_that_are_drawn_keep_their_place() {
    let project = Project::new(&[("main.tf", &"variable \"a\" {}\n".repeat(30_002))]);
    let out = project.run(&["check"]).out;

    assert_eq!(out.matches("error[duplicate-declaration]").count(), 30_001);
    assert_contains(&out, " --> main.tf:30002");
}
