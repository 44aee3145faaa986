//! The answers in `fixtures/` that were recorded from Terraform and OpenTofu.

use crate::project::{BINARY, Project, Run, finish, fixture, strings};
use serde_json::Value;
use std::path::Path;

/// A folder alone does not tell whether a caller passes these aliases in, so we only warn.
const ONLY_WARNED: [&str; 2] = [
    "provider-alias-undeclared",
    "providers-map-undeclared-alias-unused",
];

fn read(path: &Path) -> Value {
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn target(folder: &Path, engine: &str, arguments: &[String]) -> Run {
    finish(
        std::process::Command::new(BINARY)
            .current_dir(folder)
            .args(["target", "--format", "json", "--engine", engine])
            .args(arguments),
    )
}

fn sorted(list: &Value) -> Vec<String> {
    let mut list: Vec<String> = serde_json::from_value::<Option<_>>(list.clone())
        .unwrap()
        .unwrap_or_default();
    list.sort();
    list
}

fn instances(answer: &Value) -> Vec<String> {
    sorted(
        &answer["resources"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|each| each["instances"].as_array().unwrap().clone())
            .collect(),
    )
}

#[test]
fn targeting() {
    let mut asked = 0;
    for folder in fixture("target")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir())
    {
        let expected = read(&folder.join("expected.json"));
        for query in expected["queries"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|query| query["error"].is_null() && query["state_from"].is_null())
        {
            let mut arguments: Vec<String> =
                serde_json::from_value(query["addresses"].clone()).unwrap();
            arguments.extend(
                query["mode"]
                    .as_str()
                    .filter(|&mode| mode != "target")
                    .map(|mode| format!("--{mode}")),
            );
            arguments.extend(
                query["var_files"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .map(|name| format!("--var-file={}", name.as_str().unwrap())),
            );
            let (answer, name) = (
                target(&folder, query["engine"].as_str().unwrap(), &arguments).json(),
                format!("{folder:?} {arguments:?}"),
            );
            assert_eq!(
                sorted(&strings(&answer["resources"], "address").into()),
                sorted(&query["resources"]),
                "{name}"
            );
            assert_eq!(
                sorted(&answer["outputs"]),
                sorted(&query["outputs"]),
                "{name}"
            );
            assert!(
                query["instances"].is_null() || instances(&answer) == sorted(&query["instances"]),
                "{name}"
            );
            asked += 1;
        }
    }
    assert!(asked > 300);
}

#[test]
fn addresses() {
    for case in read(&fixture("addresses.json"))["addresses"]
        .as_array()
        .unwrap()
    {
        for engine in ["terraform", "tofu"] {
            let run = target(
                &fixture("target/address-forms"),
                engine,
                &[case["input"].as_str().unwrap().to_owned()],
            );
            assert_eq!(run.code != 2, case[engine]["valid"], "{case}");
            if run.code != 2 {
                assert_eq!(
                    (instances(&run.json()), &run.json()["targets"][0]),
                    (sorted(&case[engine]["instances"]), &case[engine]["means"]),
                    "{case}"
                );
            }
        }
    }
}

#[test]
fn verdicts_on_whole_modules() {
    for case in ["reports", "check"].iter().flat_map(|suite| {
        read(&fixture(suite).join("cases.json"))
            .as_array()
            .unwrap()
            .clone()
    }) {
        let files: Vec<(&str, &str)> = case["files"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, text)| (name.as_str(), text.as_str().unwrap()))
            .collect();
        let found = Project::new(&files).findings(&[]);
        let wanted = if ONLY_WARNED.iter().any(|name| case["name"] == *name) {
            "warning"
        } else {
            "error"
        };
        assert_eq!(
            found.iter().any(|each| each.starts_with(wanted)),
            case["report"] == "error",
            "{}: {found:?}",
            case["name"]
        );
    }
}

#[test]
fn reports_and_fixes_also_with_crlf_and_a_byte_order_mark() {
    let essence = |text: &str| text.replace(char::is_whitespace, "").replace(",]", "]");
    for case in ["ignore-changes", "tag-conflicts"]
        .iter()
        .flat_map(|suite| {
            read(&fixture(suite).join("cases.json"))
                .as_array()
                .unwrap()
                .clone()
        })
    {
        let file = case["file"].as_str().unwrap();
        for (mark, newline) in [
            ("", "\n"),
            (
                if file.ends_with(".json") {
                    ""
                } else {
                    "\u{feff}"
                },
                "\r\n",
            ),
        ] {
            let saved =
                |text: &Value| format!("{mark}{}", text.as_str().unwrap().replace('\n', newline));
            let project = Project::new(&[(file, &saved(&case["source"]))]);
            let found = project.run(&["--check", "--format", "json"]).json()["diagnostics"].take();
            let worst = ["error", "warning"].into_iter().find(|severity| {
                strings(&found, "severity")
                    .iter()
                    .any(|each| each == severity)
            });
            assert_eq!(worst.unwrap_or("none"), case["report"], "{}", case["name"]);
            assert!(
                case["line"].is_null()
                    || found
                        .as_array()
                        .unwrap()
                        .iter()
                        .any(|each| each["start"]["line"] == case["line"]),
                "{}",
                case["name"]
            );
            project.run(&["--check", "--fix"]);
            let fixed = project.read(file);
            assert_eq!(
                essence(&fixed),
                essence(&saved(if case["fixed"].is_null() {
                    &case["source"]
                } else {
                    &case["fixed"]
                })),
                "{}",
                case["name"]
            );
            assert_eq!(
                fixed.matches('\n').count(),
                fixed.matches(newline).count(),
                "{}",
                case["name"]
            );
        }
    }
}
