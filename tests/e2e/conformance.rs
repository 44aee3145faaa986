//! The answers in `fixtures/` that were recorded from Terraform and OpenTofu.

use crate::project::{BINARY, Project, Run, finish, fixture, strings};
use serde_json::Value;
use std::path::Path;

/// A folder alone does not tell whether a caller passes these aliases in, so we only warn.
const ONLY_WARNED: [&str; 2] = [
    "provider-alias-undeclared",
    "providers-map-undeclared-alias-unused",
];

#[test]
fn targeting() {
    let mut asked = 0;

    for entry in fixture("target").read_dir().unwrap() {
        let folder = entry.unwrap().path();
        if !folder.is_dir() {
            continue;
        }

        let expected = read_json(&folder.join("expected.json"));
        for query in expected["queries"].as_array().unwrap() {
            if query["error"].is_null() && query["state_from"].is_null() {
                check_query(&folder, query);
                asked += 1;
            }
        }
    }

    assert!(asked > 300, "only {asked} queries were asked");
}

fn check_query(folder: &Path, query: &Value) {
    let mut arguments: Vec<String> = serde_json::from_value(query["addresses"].clone()).unwrap();
    if let Some(mode) = query["mode"].as_str()
        && mode != "target"
    {
        arguments.push(format!("--{mode}"));
    }
    if let Some(files) = query["var_files"].as_array() {
        for file in files {
            arguments.push(format!("--var-file={}", file.as_str().unwrap()));
        }
    }

    let answer = target(folder, query["engine"].as_str().unwrap(), &arguments).json();
    let mut resources = strings(&answer["resources"], "address");
    resources.sort();

    let name = format!("{folder:?} {arguments:?}");
    assert_eq!(resources, sorted(&query["resources"]), "{name}");
    assert_eq!(
        sorted(&answer["outputs"]),
        sorted(&query["outputs"]),
        "{name}"
    );
    if !query["instances"].is_null() {
        assert_eq!(instances(&answer), sorted(&query["instances"]), "{name}");
    }
}

#[test]
fn addresses() {
    let folder = fixture("target/address-forms");
    let recorded = read_json(&fixture("addresses.json"));

    for case in recorded["addresses"].as_array().unwrap() {
        let arguments = [case["input"].as_str().unwrap().to_owned()];

        for engine in ["terraform", "tofu"] {
            let expected = &case[engine];
            let run = target(&folder, engine, &arguments);

            let is_valid = run.code != 2;
            assert_eq!(is_valid, expected["valid"], "{engine}: {case}");
            if !is_valid {
                continue;
            }

            let answer = run.json();
            assert_eq!(
                instances(&answer),
                sorted(&expected["instances"]),
                "{engine}: {case}"
            );
            assert_eq!(answer["targets"][0], expected["means"], "{engine}: {case}");
        }
    }
}

#[test]
fn verdicts_on_whole_modules() {
    for case in cases(&["reports", "check"]) {
        let name = case["name"].as_str().unwrap();
        let project = Project::new(&[]);
        for (file, text) in case["files"].as_object().unwrap() {
            project.write(file, text.as_str().unwrap());
        }

        let found = project.findings(&[]);

        let severity = if ONLY_WARNED.contains(&name) {
            "warning"
        } else {
            "error"
        };
        let is_reported = found.iter().any(|finding| finding.starts_with(severity));
        assert_eq!(is_reported, case["report"] == "error", "{name}: {found:?}");
    }
}

#[test]
fn reports_and_fixes_also_with_crlf_and_a_byte_order_mark() {
    for case in cases(&["ignore-changes", "tag-conflicts"]) {
        let is_json = case["file"].as_str().unwrap().ends_with(".json");
        let mark = if is_json { "" } else { "\u{feff}" };

        check_report_and_fix(&case, "", "\n");
        check_report_and_fix(&case, mark, "\r\n");
    }
}

/// Saves the case's file with `mark` at its start and `newline` at the end of its lines.
fn check_report_and_fix(case: &Value, mark: &str, newline: &str) {
    let name = format!("{} with {newline:?}", case["name"]);
    let file = case["file"].as_str().unwrap();
    let saved = |text: &Value| format!("{mark}{}", text.as_str().unwrap().replace('\n', newline));
    let project = Project::new(&[(file, &saved(&case["source"]))]);

    let report = project.run(&["--check", "--format", "json"]).json();
    let found = report["diagnostics"].as_array().unwrap();
    assert_eq!(worst_severity(found), case["report"], "{name}");
    if !case["line"].is_null() {
        let is_on_the_line = |finding: &Value| finding["start"]["line"] == case["line"];
        assert!(found.iter().any(is_on_the_line), "{name}: {report}");
    }

    project.run(&["--check", "--fix"]);
    let fixed = project.read(file);
    let expected = if case["fixed"].is_null() {
        saved(&case["source"])
    } else {
        saved(&case["fixed"])
    };
    assert_eq!(without_layout(&fixed), without_layout(&expected), "{name}");

    let lines = fixed.matches('\n').count();
    assert_eq!(fixed.matches(newline).count(), lines, "{name}");
}

fn worst_severity(found: &[Value]) -> &'static str {
    for severity in ["error", "warning"] {
        if found.iter().any(|finding| finding["severity"] == severity) {
            return severity;
        }
    }
    "none"
}

fn without_layout(text: &str) -> String {
    text.replace(char::is_whitespace, "").replace(",]", "]")
}

fn cases(suites: &[&str]) -> Vec<Value> {
    let mut cases = Vec::new();
    for suite in suites {
        let recorded = read_json(&fixture(suite).join("cases.json"));
        cases.extend_from_slice(recorded.as_array().unwrap());
    }
    cases
}

fn read_json(path: &Path) -> Value {
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn target(folder: &Path, engine: &str, arguments: &[String]) -> Run {
    finish(
        crate::project::isolated(BINARY)
            .current_dir(folder)
            .args(["target", "--format", "json", "--engine", engine])
            .args(arguments),
    )
}

/// The instances of all the resources in an answer, sorted. They must be known.
fn instances(answer: &Value) -> Vec<String> {
    let mut instances = Vec::new();
    for resource in answer["resources"].as_array().unwrap() {
        instances.extend_from_slice(resource["instances"].as_array().unwrap());
    }
    sorted(&Value::Array(instances))
}

/// A list of strings, sorted. Null counts as empty.
fn sorted(list: &Value) -> Vec<String> {
    if list.is_null() {
        return Vec::new();
    }

    let mut items: Vec<String> = serde_json::from_value(list.clone()).unwrap();
    items.sort();
    items
}
