use crate::project::{BINARY, Project, finish, strings};
use serde_json::json;

const GROUP: &str = "aws_autoscaling_group.web";

#[test]
fn each_block_has_its_chain() {
    let project = Project::demo();
    let answer = project.target(&[GROUP]);
    let pool = answer["resources"]
        .as_array()
        .unwrap()
        .iter()
        .find(|each| each["address"] == "aws_lb_target_group.api")
        .unwrap();
    assert_eq!(
        (&pool["pulled_by"], strings(&pool["via"], "address")),
        (
            &json!(GROUP),
            vec!["local.pools".into(), "aws_lb_target_group.api".into()]
        )
    );
    assert_eq!(
        (&pool["via"][1]["path"], &pool["via"][1]["line"]),
        (&json!("pools.tf"), &json!(4))
    );
    let text = project.run(&["target", GROUP]).out;
    assert!(
        text.starts_with("-target pulls in 7 others")
            && text.contains("through target_group_arns → local.pools")
            && !text.contains('\x1b')
    );
    assert!(
        project
            .run(&["target", GROUP, "--why", "aws_lb_target_group.api"])
            .out
            .contains("pools.tf:4: pools refers to aws_lb_target_group.api")
    );
    assert_eq!(
        [GROUP, "module.network"].map(|address| project.run(&["target", "--strict", address]).code),
        [1, 0]
    );
}

#[test]
fn slips_get_the_nearest_real_address() {
    let project = Project::new(&[("main.tf", "resource \"t_a\" \"web\" { count = 2 }\n")]);
    for (typed, code, said) in [
        ("t_a.web1", 1, "`t_a.web[1]`"),
        ("t_a.wbe[0]", 1, "`t_a.web[0]`"),
        ("t_a.web.0", 2, "`t_a.web[0]`"),
        ("t_a.web[7]", 0, "It has `t_a.web[0]`, `t_a.web[1]`"),
    ] {
        let run = project.run(&["target", typed]);
        assert!(
            run.code == code && format!("{}{}", run.out, run.err).contains(said),
            "{typed}: {}{}",
            run.out,
            run.err
        );
    }
}

#[test]
fn the_surprising_things_are_said() {
    let root = "module \"m\" {\n  source = \"./m\"\n  count = 2\n}\nresource \"t_a\" \"a\" {\n  count = 2\n  x = module.m[*].id\n}\nmoved {\n  from = t_a.old\n  to = t_a.a\n}\n";
    let project = Project::new(&[
        ("main.tf", root),
        (
            "m/main.tf",
            "resource \"t_a\" \"b\" {}\noutput \"id\" { value = 1 }\n",
        ),
    ]);
    let notes = project.target(&["t_a.a[0]"])["notes"].take();
    assert_eq!(
        strings(&notes, "code"),
        ["key-does-not-narrow", "whole-module", "pending-move"]
    );
    assert!(strings(&notes, "message")[1].contains("`module.m[0].id`"));
    assert_eq!(
        project.target(&["module.m.t_a.b"])["notes"][0]["code"],
        "missing-module-key"
    );
    assert_eq!(
        project.target(&["--file", "m/main.tf"])["targets"],
        json!(["module.m[0].t_a.b", "module.m[1].t_a.b"])
    );
    assert_eq!(
        project.target(&["--match", "t_a.*"])["targets"],
        json!(["t_a.a"])
    );
}

#[test]
fn what_cannot_be_seen_is_named_until_it_is_installed() {
    let project = Project::new(&[
        (
            "main.tf",
            "module \"m\" {\n  source = \"acme/m/aws\"\n  version = \"~> 1.0\"\n}\n",
        ),
        ("data/modules/m/main.tf", "resource \"t_a\" \"a\" {}\n"),
    ]);
    let answer = || {
        finish(
            project
                .command(BINARY)
                .args(["target", "--format", "json", "module.m"])
                .env("TF_DATA_DIR", "data"),
        )
        .json()
    };
    let install = |version| {
        project.write("data/modules/modules.json", json!({ "Modules": [{ "Key": "m", "Source": "registry.example/acme/m/aws", "Version": version, "Dir": "data/modules/m" }] }).to_string())
    };
    assert_eq!(strings(&answer()["incomplete"], "address"), ["module.m"]);
    install("2.0.0");
    assert!(strings(&answer()["incomplete"], "reason")[0].contains("another source or version"));
    install("1.2.0");
    project.write("broken.tf", "a {\n");
    assert_eq!(
        (
            strings(&answer()["resources"], "address"),
            strings(&answer()["incomplete"], "address")
        ),
        (vec!["module.m.t_a.a".into()], vec!["broken.tf".into()])
    );
}

#[test]
fn variables_come_in_order_and_sensitive_ones_stay_hidden() {
    let root = "variable \"n\" { type = number }\nvariable \"key\" { sensitive = true }\nresource \"t_a\" \"a\" { count = var.n }\n\
                resource \"t_a\" \"b\" { for_each = toset([var.key]) }\nresource \"t_a\" \"c\" { for_each = yamldecode(file(\"${path.module}/c.yaml\")) }\n";
    let project = Project::new(&[
        ("main.tf", root),
        ("two.tfvars", "n = 2\n"),
        ("c.yaml", "x: 1\n"),
    ]);
    let count = |flags: &[&str]| {
        finish(
            project
                .command(BINARY)
                .args(["target", "--format", "json", "t_a.a"])
                .args(flags)
                .env("TF_VAR_n", "1"),
        )
        .json()["resources"][0]["instances"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(
        [
            count(&[]),
            count(&["--var", "n=3", "--var-file", "two.tfvars"]),
            count(&["--var-file", "two.tfvars", "--var", "n=3"])
        ],
        [1, 2, 3]
    );
    let answer = project.target(&["t_a.a", "t_a.b", "t_a.c", "--var", "key=hunter2"]);
    assert_eq!(
        answer["resources"]
            .as_array()
            .unwrap()
            .iter()
            .map(|each| each["instances"].clone())
            .collect::<Vec<_>>(),
        [json!(null), json!(null), json!(["t_a.c[\"x\"]"])]
    );
    assert!(!answer.to_string().contains("hunter2"));
}

#[test]
fn pictures_group_by_module_and_escape_names() {
    let project = Project::demo();
    project.write("odd.tf", "resource \"t_a\" \"x\\\"]`\\n\" {}\n");
    assert!(
        project
            .run(&["target", GROUP, "--format", "dot"])
            .out
            .contains("label=\"module.network\"")
    );
    assert!(
        project
            .run(&["graph"])
            .out
            .contains(r#"label="t_a.x\"]`\\n""#)
    );
    assert!(
        project
            .run(&["graph", "--format", "mermaid"])
            .out
            .contains("t_a.x#34;#93;#96;#92;n")
    );
}

#[test]
fn changes_since_a_commit_follow_meaning() {
    let root = "locals { a = 1 }\nresource \"t_a\" \"reads\" { x = local.a }\nresource \"t_a\" \"next\" { x = t_a.reads.id }\nresource \"t_a\" \"gone\" {}\n\
                resource \"t_a\" \"script\" { x = file(\"run.sh\") }\nmodule \"m\" {\n  source = \"./m\"\n  v = local.a\n}\n";
    let project = Project::new(&[
        ("main.tf", root),
        ("run.sh", "a"),
        (
            "m/main.tf",
            "variable \"v\" {}\nresource \"t_a\" \"uses\" { x = var.v }\nresource \"t_a\" \"not\" {}\n",
        ),
    ]);
    for arguments in [
        &["init"][..],
        &["add", "."],
        &[
            "-c",
            "user.name=test",
            "-c",
            "user.email=",
            "commit",
            "-m",
            "first",
        ],
    ] {
        project.tool("git", arguments);
    }
    project.write(
        "main.tf",
        root.replace(
            "{ x = local.a }",
            "{\r\n  # why\r\n  x   = \"${local.a}\"\r\n}",
        ),
    );
    assert_eq!(
        project.target(&["--changed-since", "HEAD"])["targets"],
        json!([])
    );
    project.write(
        "main.tf",
        root.replace("a = 1", "a = 2")
            .replace("resource \"t_a\" \"gone\" {}", ""),
    );
    project.write("run.sh", "b");
    assert_eq!(
        project.target(&["--changed-since", "HEAD"])["targets"],
        json!(["t_a.reads", "t_a.script", "module.m.t_a.uses", "t_a.gone"])
    );
    assert_eq!(
        ["HEAD", "nope"]
            .map(|reference| project.run(&["target", "--changed-since", reference]).code),
        [0, 2]
    );
}
