//! Against the real Terraform and the real shells. Only local resources are ever applied.

use crate::project::{Project, edited, strings};
use serde_json::json;

#[test]
#[ignore = "needs zsh, fish and pwsh"]
fn commands_survive_each_shell() {
    let keys = [
        "plain",
        "two words",
        "it's ‘so’",
        "\"q\" \\ $HOME `id` !x %P% & | ; * é",
        "new\nline",
    ];
    let addresses: Vec<String> = keys
        .iter()
        .map(|key| format!("t_a.a[{}]", iac_syntax::quote(key)))
        .chain(["t_a.a[0]".into(), "t_a.a".into()])
        .collect();
    let project = Project::new(&[
        ("main.tf", "resource \"t_a\" \"a\" {}\n"),
        ("terraform.sh", "printf '%s\\n' \"$@\"\n"),
    ]);
    for (shell, program) in [
        ("bash", "bash"),
        ("zsh", "zsh"),
        ("fish", "fish"),
        ("powershell", "pwsh"),
    ] {
        let arguments: Vec<&str> = ["--shell", shell]
            .into_iter()
            .chain(addresses.iter().map(String::as_str))
            .collect();
        let command = project.target(&arguments)["command"]
            .as_str()
            .unwrap()
            .replacen("terraform", "/bin/sh terraform.sh", 1);
        // PowerShell cannot start in a folder with brackets in its name.
        let folder = tempfile::tempdir().unwrap();
        std::fs::copy(
            project.path("terraform.sh"),
            folder.path().join("terraform.sh"),
        )
        .unwrap();
        let received = crate::project::finish(
            project
                .command(program)
                .current_dir(&folder)
                .args(["-c", &command]),
        )
        .out;
        assert_eq!(
            received.lines().skip(1).collect::<Vec<_>>(),
            addresses
                .iter()
                .map(|each| format!("-target={each}"))
                .collect::<Vec<_>>(),
            "{shell}"
        );
    }
}

#[test]
#[ignore = "needs terraform"]
fn after_renames_a_plan_changes_nothing() {
    let root = "resource \"terraform_data\" \"one\" { count = 2 }\nmoved {\n  from = terraform_data.zero\n  to = terraform_data.one\n}\n\
                module \"kid\" {\n  source = \"./m\"\n  seed = terraform_data.one[0].id\n}\noutput \"o\" { value = module.kid.result }\n";
    let project = Project::new(&[
        ("main.tf", root),
        (
            "m/main.tf",
            "variable \"seed\" {}\nresource \"terraform_data\" \"inner\" { input = var.seed }\noutput \"result\" { value = terraform_data.inner.id }\n",
        ),
    ]);
    project.tool("terraform", &["init"]);
    project.tool("terraform", &["apply", "-auto-approve"]);
    for (file, old, new) in [
        ("main.tf", "one", "two"),
        ("main.tf", "two", "three"),
        ("m/main.tf", "inner", "core"),
        ("main.tf", "kid", "child"),
        ("m/main.tf", "seed", "start"),
        ("m/main.tf", "result", "id"),
    ] {
        let mut params = project.at(file, old);
        params["newName"] = new.into();
        let changes = project
            .server(json!({}))
            .request("textDocument/rename", params)["changes"]
            .take();
        for name in ["main.tf", "m/main.tf"] {
            changes
                .get(project.uri(name))
                .inspect(|edits| project.write(name, edited(&project.read(name), edits)));
        }
    }
    project.tool("terraform", &["init"]);
    let plan = project.tool("terraform", &["plan", "-no-color"]);
    assert!(
        plan.contains("0 to add, 0 to change, 0 to destroy")
            && plan.contains("module.child.terraform_data.core")
            && plan.contains("terraform_data.three[1]"),
        "{plan}"
    );
}

#[test]
#[ignore = "needs terraform, and its local and null providers"]
fn a_real_plan_is_split_and_its_drift_marked() {
    let root = "resource \"local_file\" \"pool\" {\n  filename = \"pool.txt\"\n  content = \"a\"\n}\nresource \"terraform_data\" \"group\" { input = [local_file.pool.filename, 1] }\n";
    let project = Project::new(&[("main.tf", root)]);
    project.tool("terraform", &["init"]);
    project.tool("terraform", &["apply", "-auto-approve"]);
    project.write("pool.txt", "edited by hand");
    project.write("main.tf", root.replace(", 1]", ", 2]"));
    project.tool(
        "terraform",
        &["plan", "-target=terraform_data.group", "-out=plan"],
    );
    project.write(
        "plan.json",
        project.tool("terraform", &["show", "-json", "plan"]),
    );
    let changes =
        project.target(&["terraform_data.group", "--plan", "plan.json"])["changes"].take();
    assert_eq!(
        strings(&changes, "address"),
        ["local_file.pool", "terraform_data.group"]
    );
    assert_eq!(
        [
            &changes[0]["reverts_drift"],
            &changes[0]["requested"],
            &changes[1]["reverts_drift"],
            &changes[1]["requested"]
        ],
        [true, false, false, true]
    );
    assert!(
        project
            .run(&["target", "terraform_data.group", "--plan", "plan.json"])
            .out
            .contains("from terraform_data.group through input")
    );
}

#[test]
#[ignore = "needs terraform, and its local and null providers"]
fn fixed_old_syntax_validates_and_real_schemas_are_fetched() {
    let project = Project::new(&[("main.tf", crate::check::LEGACY)]);
    project.run(&["--check", "--fix"]);
    project.tool("terraform", &["init"]);
    assert!(!project.tool("terraform", &["validate"]).contains("Warning"));
    project.write(
        "more.tf",
        "resource \"null_resource\" \"c\" { nothing_like_it = 1 }\n",
    );
    assert_eq!(
        (
            project.findings(&[]).len(),
            project.findings(&["--fetch-schemas"])
        ),
        (0, vec!["error unknown-argument".to_owned()])
    );
}
