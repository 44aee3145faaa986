//! `iac-ls fetch`, against local repositories and servers on the loopback.

use crate::project::{BINARY, Project, Run, assert_contains, assert_lacks, finish, strings};
use crate::web_server::WebServer;
use serde_json::json;

const TOKEN: &str = "s3cret-token";

/// A module that needs the input `name`.
const MODULE: &str =
    "variable \"name\" {}\n\nresource \"terraform_data\" \"a\" {\n  input = var.name\n}\n";

fn call(name: &str, source: &str, more: &str) -> String {
    format!("module \"{name}\" {{\n  source = \"{source}\"\n  {more}\n}}\n")
}

/// Runs `fetch` with none of the machine's settings, and with git mapping `example.com` to `remotes`.
fn fetch(project: &Project, remotes: &Project, arguments: &[&str]) -> Run {
    let mut command = project.command(BINARY);
    command
        .env("TF_CLI_CONFIG_FILE", remotes.path("terraformrc"))
        .env("GIT_CONFIG_GLOBAL", remotes.path("gitconfig"))
        .env("GIT_CONFIG_COUNT", "1")
        .env(
            "GIT_CONFIG_KEY_0",
            format!("url.{}/.insteadOf", remotes.path("").display()),
        )
        .env("GIT_CONFIG_VALUE_0", "https://example.com/")
        .env("NO_PROXY", "*");
    finish(command.arg("fetch").args(arguments))
}

/// Commits these files to a repository among `remotes`, and gives the commit.
fn commit(remotes: &Project, repository: &str, tag: &str, files: &[(&str, &str)]) -> String {
    for (name, text) in files {
        remotes.write(&format!("{repository}/{name}"), text);
    }

    let git = |arguments: &[&str]| remotes.git(repository, arguments);
    git(&["init", "--quiet", "--initial-branch=main"]);
    git(&["add", "."]);
    git(&["commit", "--quiet", "--no-gpg-sign", "--message", tag]);
    git(&["tag", tag]);
    git(&["rev-parse", "HEAD"]).trim().to_owned()
}

fn tar_gz(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(
        Vec::new(),
        Default::default(),
    ));
    for (name, text) in files {
        // The builder would refuse the names that some tests need.
        let mut header = tar::Header::new_old();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(text.len() as u64);
        header.set_cksum();
        archive.append(&header, text.as_bytes()).unwrap();
    }
    archive.into_inner().unwrap().finish().unwrap()
}

/// A registry for the host `registry.example.com`, with versions of `acme/net/aws`.
fn registry(remotes: &Project) -> WebServer {
    let server = WebServer::start();
    let versions =
        ["1.2.0", "1.10.0", "1.11.0-rc1", "2.0.0"].map(|version| json!({ "version": version }));
    server.answer(
        "/v1/acme/net/aws/versions",
        200,
        "",
        json!({ "modules": [{ "versions": versions }] }).to_string(),
    );

    let host = "\"registry.example.com\"";
    let url = &server.url;
    remotes.write(
        "terraformrc",
        format!("host {host} {{\n  services = {{ \"modules.v1\" = \"{url}/v1\" }}\n}}\ncredentials {host} {{\n  token = \"{TOKEN}\"\n}}\n"),
    );
    server
}

fn skipped(project: &Project) -> Vec<String> {
    strings(
        &project.run(&["check", "--format", "json"]).json()["skipped"],
        "name",
    )
}

#[test]
fn a_fetched_module_is_seen_by_check_and_target_with_the_modules_that_it_calls() {
    let remotes = Project::new(&[]);
    commit(&remotes, "inner.git", "v1", &[("main.tf", MODULE)]);
    let outer = call(
        "inner",
        "git::https://example.com/inner.git",
        "name = var.name",
    ) + "variable \"name\" {}\n";
    commit(
        &remotes,
        "outer.git",
        "v1",
        &[("modules/net/main.tf", &outer)],
    );
    commit(&remotes, "outer.git", "v2", &[("modules/net/main.tf", "")]);

    let source = "git::https://example.com/outer.git//modules/net?ref=v1";
    let project = Project::new(&[("main.tf", &call("net", source, ""))]);
    assert_eq!(skipped(&project), [source]);
    assert_contains(
        &project.run(&["check"]).err,
        "1 module (run `iac-ls fetch`)",
    );
    assert_eq!(project.run(&["check"]).code, 0);
    assert_eq!(project.run(&["check", "--fail-on-skipped"]).code, 1);

    let run = fetch(&project, &remotes, &[]);

    assert_eq!((run.code, run.err.as_str()), (0, "Fetched 2 modules.\n"));
    assert!(skipped(&project).is_empty() && !project.path(".terraform").exists());
    assert_eq!(project.findings(&[]), ["error missing-module-input"]);
    let answer = project.target(&["module.net"]);
    assert_eq!(
        strings(&answer["resources"], "address"),
        ["module.net.module.inner.terraform_data.a"]
    );
    assert_eq!(answer["incomplete"], json!([]));
}

#[test]
fn a_branch_stays_as_fetched_until_an_update_and_a_short_commit_is_found() {
    let remotes = Project::new(&[]);
    let first = commit(&remotes, "net.git", "v1", &[("main.tf", "")]);
    let calls = call("a", "git::https://example.com/net.git?ref=main", "")
        + &call(
            "b",
            &format!("git::https://example.com/net.git?ref={}", &first[..9]),
            "",
        );
    let project = Project::new(&[("main.tf", &calls)]);
    assert_eq!(fetch(&project, &remotes, &[]).code, 0);
    commit(&remotes, "net.git", "v2", &[("main.tf", MODULE)]);

    assert_contains(
        &fetch(&project, &remotes, &[]).err,
        "Fetched 0 modules; 2 already there.",
    );
    assert!(project.findings(&[]).is_empty());

    assert_contains(
        &fetch(&project, &remotes, &["--update"]).err,
        "Fetched 2 modules.",
    );
    assert_eq!(project.findings(&[]), ["error missing-module-input"]);

    assert_eq!(fetch(&project, &remotes, &["--clear"]).code, 0);
    assert_eq!(skipped(&project).len(), 2);
}

#[test]
fn an_update_downloads_nothing_that_is_unchanged() {
    let remotes = Project::new(&[]);
    let first = commit(&remotes, "net.git", "v1", &[("main.tf", "")]);
    let mut calls = String::new();
    for (name, reference) in [("a", "main"), ("b", "v1"), ("c", &first), ("d", "")] {
        calls += &call(
            name,
            &format!("git::https://example.com/net.git?ref={reference}"),
            "",
        );
    }
    let project = Project::new(&[("main.tf", &calls)]);
    assert_eq!(fetch(&project, &remotes, &[]).code, 0);

    // The references can still be listed, but a download would fail.
    let tree = remotes.tool("git", &["-C", "net.git", "rev-parse", "HEAD^{tree}"]);
    let (folder, file) = tree.trim().split_at(2);
    std::fs::remove_file(remotes.path(&format!("net.git/.git/objects/{folder}/{file}"))).unwrap();

    assert_eq!(
        fetch(&project, &remotes, &["--update"]).err,
        "Fetched 4 modules.\n"
    );
}

#[test]
fn a_registry_gives_the_newest_match_once_and_its_token_goes_nowhere_else() {
    let remotes = Project::new(&[]);
    let (registry, elsewhere) = (registry(&remotes), WebServer::start());
    registry.answer("/v1/acme/net/aws/1.10.0/download", 503, "", "");
    registry.answer(
        "/v1/acme/net/aws/1.10.0/download",
        302,
        &format!("Location: {}/moved", elsewhere.url),
        "",
    );
    elsewhere.answer("/moved", 204, "X-Terraform-Get: /net//*?archive=tar.gz", "");
    elsewhere.answer(
        "/net",
        200,
        "",
        tar_gz(&[("net-1/main.tf", ""), ("net-1/sub/main.tf", MODULE)]),
    );

    let calls = call(
        "a",
        "registry.example.com/acme/net/aws",
        "version = \"~> 1.0\"",
    ) + &call(
        "b",
        "registry.example.com/acme/net/aws//sub",
        "version = \"< 2\"",
    );
    let project = Project::new(&[("main.tf", &calls)]);
    let run = fetch(&project, &remotes, &[]);

    assert_eq!(run.code, 0, "{}", run.err);
    assert_eq!(project.findings(&[]), ["error missing-module-input"]);
    assert_eq!(registry.requests("/v1/acme/net/aws/versions").len(), 1);
    assert_eq!(elsewhere.requests("/net").len(), 1);
    assert!(
        registry
            .requests("/")
            .iter()
            .all(|head| head.contains(TOKEN))
    );
    assert_lacks(&elsewhere.requests("/").concat(), TOKEN);
}

#[test]
fn a_page_may_name_the_source() {
    let (remotes, server) = (Project::new(&[]), WebServer::start());
    server.answer(
        "/page",
        200,
        "",
        "<head><meta content='./net.tgz' name=\"terraform-get\"></head>",
    );
    server.answer("/net.tgz", 200, "", tar_gz(&[("main.tf", MODULE)]));
    let project = Project::new(&[("main.tf", &call("a", &format!("{}/page", server.url), ""))]);

    assert_eq!(fetch(&project, &remotes, &[]).code, 0);
    assert_eq!(server.requests("/page?terraform-get=1").len(), 1);
    assert_eq!(project.findings(&[]), ["error missing-module-input"]);
}

#[test]
fn one_failure_costs_one_module_and_shows_no_password() {
    let (remotes, server) = (Project::new(&[]), WebServer::start());
    server.answer("/good.tgz", 200, "", tar_gz(&[("main.tf", "")]));
    server.answer("/busy.tgz", 500, "", "");
    let with_password = server.url.replace("://", &format!("://me:{TOKEN}@"));
    let calls = [
        call("good", &format!("{}/good.tgz", server.url), ""),
        call(
            "changed",
            &format!("{}/good.tgz?checksum=sha256:{}", server.url, "0".repeat(64)),
            "",
        ),
        call("busy", &format!("{with_password}/busy.tgz?key={TOKEN}"), ""),
        call("absent", &format!("git::{with_password}/absent.git"), ""),
        call("other", "hg::https://example.com/net", ""),
    ];
    let project = Project::new(&[("main.tf", &calls.concat())]);

    let run = fetch(&project, &remotes, &[]);

    assert_eq!(run.code, 1);
    assert_contains(&run.err, "Fetched 1 module; 3 failed; 1 skipped.");
    assert_contains(&run.err, "main.tf:17: skipped hg::https://example.com/net");
    assert_eq!(server.requests("/busy.tgz").len(), 3);
    assert_lacks(&(run.err + &skipped(&project).concat()), TOKEN);
}

#[test]
fn no_source_runs_a_program_or_writes_outside_the_cache() {
    let (remotes, server) = (Project::new(&[]), WebServer::start());
    commit(
        &remotes,
        "net.git",
        "v1",
        &[
            ("main.tf", ""),
            (".gitattributes", "* filter=mark export-ignore\n"),
        ],
    );
    let marker = remotes.path("marker").display().to_string();
    remotes.write(
        "gitconfig",
        format!(
            "[filter \"mark\"]\n  smudge = touch '{marker}'\n[protocol \"ext\"]\n  allow = always\n"
        ),
    );
    server.answer(
        "/up.tgz",
        200,
        "",
        tar_gz(&[("../../../../../../marker", "")]),
    );

    let calls = [
        call("filtered", "git::https://example.com/net.git", ""),
        call("helper", "git::ext::touch marker", ""),
        call(
            "option",
            "git::https://example.com/net.git?ref=--upload-pack=touch%20marker",
            "",
        ),
        call("parent", "git::https://example.com/net.git//..", ""),
        call("archive", &format!("{}/up.tgz", server.url), ""),
    ];
    let project = Project::new(&[("main.tf", &calls.concat())]);
    let run = fetch(&project, &remotes, &[]);

    assert_contains(&run.err, "Fetched 1 module; 3 failed; 1 skipped.");
    assert!(!remotes.path("marker").exists() && !project.path("marker").exists());
}

#[test]
fn what_init_installed_wins_and_is_not_fetched() {
    let remotes = Project::new(&[]);
    commit(&remotes, "net.git", "v1", &[("main.tf", MODULE)]);
    let source = "git::https://example.com/net.git";
    let project = Project::new(&[("main.tf", &call("net", source, ""))]);
    assert_eq!(fetch(&project, &remotes, &[]).code, 0);

    let manifest =
        json!({ "Modules": [{ "Key": "net", "Source": source, "Dir": ".terraform/modules/net" }] });
    project.write(".terraform/modules/modules.json", manifest.to_string());
    project.write(".terraform/modules/net/main.tf", "");

    assert!(project.findings(&[]).is_empty());
    assert_eq!(
        fetch(&project, &remotes, &["--update"]).err,
        "Fetched 0 modules.\n"
    );
}

#[test]
fn a_fault_inside_a_fetched_module_is_shown_only_if_the_call_causes_it() {
    let remotes = Project::new(&[]);
    let module = "variable \"kind\" {}\n\
        resource \"tls_private_key\" \"given\" {\n  algorithm = var.kind\n}\n\
        resource \"tls_private_key\" \"own\" {\n  algorithm = \"own\"\n}\n";
    commit(&remotes, "key.git", "v1", &[("main.tf", module)]);
    let project = Project::new(&[(
        "main.tf",
        &call("key", "git::https://example.com/key.git", "kind = \"DSA\""),
    )]);
    assert_eq!(fetch(&project, &remotes, &[]).code, 0);

    let found = &project.run(&["check", "--format", "json"]).json()["diagnostics"];

    assert_eq!(strings(found, "path"), ["main.tf"]);
    assert_contains(&strings(found, "message")[0], "`DSA`");
}

#[test]
fn two_processes_can_fill_one_cache() {
    let remotes = Project::new(&[]);
    commit(&remotes, "net.git", "v1", &[("main.tf", MODULE)]);
    let project = Project::new(&[(
        "main.tf",
        &call("net", "git::https://example.com/net.git", "name = 1"),
    )]);

    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(fetch(&project, &remotes, &["--update"]).code, 0));
        }
    });

    assert!(skipped(&project).is_empty());
}
