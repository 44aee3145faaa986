//! Seeded properties of whole runs, on random configurations.

use crate::project::{BINARY, Project, finish, strings};
use crate::random_configuration::Configuration;
use fastrand::Rng;

const ROOTS: u64 = 12;

/// Has a value that is new in every plan, and a block that reads none.
const IMPURE: &str = r#"
resource "terraform_data" "impure" {
  triggers_replace = timestamp()
}

resource "terraform_data" "steady" {
  triggers_replace = [for name in ["a", "b"] : upper(name)]
}
"#;

/// Calls a module that all roots share, and that fails for each in its own way.
fn caller(seed: u64) -> String {
    format!(
        r#"
terraform {{
  backend "s3" {{
    bucket = "state"
    key    = "{}"
  }}
}}

module "shared" {{
  source = "../shared"
  index  = {seed}
}}
"#,
        seed / 2
    )
}

fn random_roots(extra: impl Fn(u64) -> String) -> Project {
    let project = Project::new(&[]);

    for seed in 0..ROOTS {
        for file in Configuration::random(&mut Rng::with_seed(seed)).files {
            project.write(&format!("r{seed}/{}", file.path), file.text);
        }
        project.write(&format!("r{seed}/extra.tf"), extra(seed));
    }
    project
}

#[test]
fn the_preview_of_a_version_against_itself_holds_only_impure_values() {
    let project = random_roots(|_| IMPURE.to_owned());
    project.commit(".");

    for seed in 0..ROOTS {
        let preview = project
            .run(&["preview", "--format", "json", "-C", &format!("r{seed}")])
            .json();

        assert_eq!(
            strings(&preview["changes"], "address"),
            ["terraform_data.impure"],
            "seed {seed}"
        );
    }
}

#[test]
fn the_output_is_the_same_whatever_the_number_of_threads() {
    let project = random_roots(caller);
    project.write(
        "shared/main.tf",
        "variable \"index\" {}\noutput \"a\" { value = [1][var.index] }\n",
    );
    project.copy_into("terragrunt", "units");
    project.copy_into("demo", "demo");
    project.commit(".");

    project.replace("shared/main.tf", "[1]", "[1, 2]");
    project.replace("demo/network/main.tf", "10.0.0.0/16", "10.1.0.0/16");

    for arguments in [
        &["--check", "--format", "json"][..],
        &["--check", "--hints"],
        &["--check", "--diff"],
        &["roots", "--format", "json"],
        &["roots", "--changed-since", "HEAD"],
        &["preview", "--format", "json"],
    ] {
        let run = |threads: &str| {
            let run = finish(
                project
                    .command(BINARY)
                    .env("RAYON_NUM_THREADS", threads)
                    .args(arguments),
            );
            (run.code, run.out, run.err)
        };

        let alone = run("1");
        assert!(
            alone.0 < 2 && !alone.1.is_empty(),
            "{arguments:?}: {}",
            alone.2
        );

        for threads in ["2", "7"] {
            assert_eq!(run(threads), alone, "{arguments:?} on {threads} threads");
        }
    }
}
