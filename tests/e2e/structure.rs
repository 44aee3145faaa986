//! Blocks in unusual forms, with what each engine says of them: `fixtures/structure/cases.txt`.
//!
//! A line `=== NAME terraform=VERDICT tofu=VERDICT` starts a case, `#- PATH` a file, and `# <-` marks
//! the lines on which the finding may be. A verdict is `accepted`, `refused`, or `newer` for what
//! only a later release than the recorded one accepts.

use crate::project::{Project, finish, fixture};

/// Whether these are refused depends on a caller, a plugin, the provider's version or the command.
const ONLY_WARNED: [&str; 12] = [
    "module-zero-for-each-failed-validation",
    "splat-of-null-object-variable",
    "condition-outside-lifecycle",
    "dynamic-labels",
    "ephemeral-provisioner",
    "output-deprecated-in-root",
    "passing-undeclared-alias",
    "passing-undeclared-alias-unused",
    "provider-reference-undeclared-alias",
    "provisioner-in-data",
    "provisioner-unknown",
    "variable-name-ignore-nested",
];

const NOT_REPORTED: [&str; 4] = [
    // It is how a module that is meant to be called is written.
    "passing-root-alias",
    // Nothing says that the default workspace is ever planned.
    "resource-zero-count-workspace-key",
    // The engines mark these results, though nothing of the secret is in them.
    "output-object-with-sensitive-is-null",
    "output-template-untaken-sensitive",
];

struct Case<'a> {
    name: &'a str,
    /// By engine.
    verdicts: Vec<(&'a str, &'a str)>,
    files: Vec<(&'a str, &'a str)>,
}

fn cases(text: &str) -> Vec<Case<'_>> {
    let mut cases = Vec::new();
    for part in text.split("=== ").skip(1) {
        let (header, body) = part.split_once('\n').unwrap();
        let (name, verdicts) = header.split_once(' ').unwrap();

        cases.push(Case {
            name,
            verdicts: verdicts
                .split(' ')
                .map(|verdict| verdict.split_once('=').unwrap())
                .collect(),
            files: iac_lint::split_files(body)
                .iter()
                .map(|file| (file.path, file.text))
                .collect(),
        });
    }

    assert!(cases.len() > 300);
    cases
}

fn recorded() -> String {
    std::fs::read_to_string(fixture("structure/cases.txt")).unwrap()
}

#[test]
fn what_an_engine_refuses_is_reported_at_its_place() {
    let mut differences = Vec::new();

    for case in cases(&recorded()) {
        let project = Project::new(&case.files);

        for &(engine, verdict) in &case.verdicts {
            let report = project
                .run(&["--check", "--engine", engine, "--format", "json"])
                .json();
            let found = report["diagnostics"].as_array().unwrap();

            let wanted = if ONLY_WARNED.contains(&case.name) {
                "warning"
            } else {
                "error"
            };
            let is_right = if verdict == "refused" && !NOT_REPORTED.contains(&case.name) {
                found
                    .iter()
                    .any(|finding| finding["severity"] == wanted && is_marked(&project, finding))
            } else {
                found.iter().all(|finding| finding["severity"] != "error")
            };

            if !is_right {
                differences.push(format!("{} is {verdict} by {engine}: {report}", case.name));
            }
        }
    }

    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

/// JSON has no comments, so any place in it will do.
fn is_marked(project: &Project, finding: &serde_json::Value) -> bool {
    let path = finding["path"].as_str().unwrap();
    let line = finding["start"]["line"].as_u64().unwrap() as usize;

    path.ends_with(".json")
        || project
            .read(path)
            .lines()
            .nth(line - 1)
            .unwrap()
            .ends_with("# <-")
}

/// It takes some minutes, so it runs only when asked. Every provider in the cases works offline.
#[test]
#[ignore = "needs terraform, tofu and their providers"]
fn the_engines_still_say_so() {
    let prefix = std::env::var("IAC_LS_STRUCTURE").expect("IAC_LS_STRUCTURE picks the cases");

    let recorded = recorded();
    let mut chosen = cases(&recorded);
    chosen.retain(|case| case.name.starts_with(&prefix));
    assert!(!chosen.is_empty(), "no case starts with {prefix}");

    let mut differences = Vec::new();
    for case in &chosen {
        for &(engine, verdict) in &case.verdicts {
            let project = Project::new(&case.files);
            let passes =
                |step: &str| finish(project.command(engine).args(step.split(' '))).code == 0;

            // No backend is set up until the configuration is known to be sound.
            let steps = [
                "init -backend=false",
                "validate",
                "init -input=false",
                "plan -input=false",
            ];

            // Some that are accepted cannot be planned as they stand, for want of a value or a caller.
            let taken = if verdict == "accepted" {
                2
            } else {
                steps.len()
            };
            let is_accepted = steps.into_iter().take(taken).all(passes);
            if is_accepted != (verdict == "accepted") {
                differences.push(format!("{} is not {verdict} by {engine}", case.name));
            }
        }
    }

    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
