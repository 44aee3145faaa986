//! Input that could hang, crash or damage something.

use crate::project::{BINARY, Project, finish, strings};

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn runaway_configurations_are_marked_incomplete() {
    let doubling = repeated(60, |n| {
        format!("locals {{ l{} = [local.l{n}, local.l{n}] }}\n", n + 1)
    });
    let values = format!(
        "{doubling}locals {{ l0 = 1 }}\nresource \"t_a\" \"a\" {{ count = length(flatten(local.l60)) }}\nresource \"t_a\" \"b\" {{ count = 2000000000 }}\n"
    );
    let project = Project::new(&[
        ("values/main.tf", &values),
        ("own/main.tf", "module \"a\" { source = \"./\" }\n"),
        ("m40/main.tf", ""),
    ]);
    for level in 0..40 {
        project.write(
            &format!("m{level}/main.tf"),
            repeated(2, |n| {
                format!("module \"c{n}\" {{ source = \"../m{}\" }}\n", level + 1)
            }),
        );
    }
    for (folder, address, reason) in [
        ("values", "t_a.a", "limit on steps"),
        ("values", "t_a.b", "limit of 100000"),
        ("own", "module.a", "calls itself"),
        ("m0", "module.c0", "beyond the limit"),
    ] {
        assert!(
            strings(
                &project.target(&["-C", folder, address])["incomplete"],
                "reason"
            )[0]
            .contains(reason),
            "{address}"
        );
    }
    assert_eq!(
        project.findings(&["own", "m0"]),
        [
            "warning not-analysed",
            "warning not-analysed",
            "error module-not-found"
        ]
    );
}

#[test]
fn long_chains_need_no_deep_stack() {
    let chain = repeated(10_000, |n| {
        format!(
            "resource \"t_a\" \"r{n}\" {{ for_each = t_a.r{} }}\n",
            n + 1
        )
    }) + "resource \"t_a\" \"r10000\" { for_each = { k = 1 } }\n";
    let run = Project::new(&[("main.tf", &chain)]).run(&["target", "t_a.r0"]);
    assert!(
        run.out.starts_with("-target pulls in 10000 other") && run.out.len() < 300 * 10_000,
        "{}",
        run.err
    );
}

#[test]
fn other_encodings_are_named_and_never_rewritten() {
    let project = Project::new(&[]);
    let latin = b"# caf\xe9\noutput \"a\" { value = \"${1}\" }\n";
    project.write("latin/main.tf", latin);
    project.write(
        "wide/main.tf",
        "\u{feff}locals {}\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>(),
    );
    assert!(
        project.run(&["--check", "--fix", "latin"]).code == 0
            && project.run(&["fmt", "latin"]).code == 2
    );
    assert_eq!(std::fs::read(project.path("latin/main.tf")).unwrap(), latin);
    assert!(
        project.run(&["--check", "wide"]).out.contains("UTF-16")
            && project.findings(&["wide"]).len() == 1
    );
}

#[cfg(unix)]
#[test]
fn what_is_not_a_file_is_reported_and_never_opened() {
    use std::os::unix::fs::symlink;
    let project = Project::new(&[(
        "use/main.tf",
        "resource \"t_a\" \"a\" { count = length(file(\"../main.tf\")) }\n",
    )]);
    project.tool("mkfifo", &["main.tf"]);
    for (target, link) in [
        ("/dev/zero", "zero.tf"),
        ("absent", "broken.tf"),
        ("own.tf", "own.tf"),
        ("..", "use/up"),
    ] {
        symlink(target, project.path(link)).unwrap();
    }
    assert_eq!(project.findings(&[]), ["error unreadable-file"; 4]);
    assert!(project.run(&["--check"]).err.contains("loops back"));
    assert!(project.target(&["-C", "use", "t_a.a"])["resources"][0]["instances"].is_null());
}

#[cfg(unix)]
#[test]
fn writing_keeps_links_and_modes_and_a_failed_write_keeps_the_file() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let text = repeated(500, |n| {
        format!("output \"o{n}\" {{ value = \"${{1}}\" }}\n")
    });
    let project = Project::new(&[("real.txt", &text)]);
    symlink("real.txt", project.path("main.tf")).unwrap();
    std::fs::set_permissions(project.path("real.txt"), PermissionsExt::from_mode(0o640)).unwrap();
    // A limit on file size stands in for a full disk, or with its signal, for a kill in the middle of a write.
    for prelude in ["trap '' XFSZ;", ""] {
        let run = finish(project.command("sh").args([
            "-c",
            &format!("{prelude} ulimit -c 0; ulimit -f 1; \"$0\" --check --fix; exit $?"),
            BINARY,
        ]));
        assert!(
            run.code >= 2
                && project.read("main.tf") == text
                && (prelude.is_empty() || run.err.contains("File too large")),
            "{}",
            run.err
        );
    }
    project.run(&["--check", "--fix"]);
    assert!(project.path("main.tf").is_symlink() && !project.read("real.txt").contains('$'));
    assert_eq!(
        project
            .path("real.txt")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
}

#[test]
fn a_closed_pipe_is_named() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = finish(
        Project::demo()
            .command(BINARY)
            .args(["--check"])
            .stdout(writer),
    );
    assert!(
        run.code == 2 && run.err.contains("cannot write the output"),
        "{}",
        run.err
    );
}

#[test]
fn nesting_that_hides_blocks_never_passes_and_is_not_indented() {
    let nested = format!(
        "resource \"t_a\" \"a\" {{\n{}{}",
        "a {\n".repeat(20_000),
        "}\n".repeat(20_001)
    );
    let project = Project::new(&[
        ("native/main.tf", &nested),
        ("json/main.tf.json", &"[".repeat(20_000)),
    ]);
    for folder in ["native", "json"] {
        let run = project.run(&["--check", folder]);
        assert!(
            run.code == 2 && run.out.contains("not-analysed"),
            "{}",
            run.out
        );
    }
    let run = project.run(&["fmt", "native"]);
    assert!(
        run.code == 2
            && run.err.contains("limit of 64 MB")
            && project.read("native/main.tf") == nested
    );
}

#[test]
fn a_finding_far_along_a_line_keeps_its_column() {
    let text = format!(
        "\u{feff}output \"a\" {{ value = [\"{}\", var.absent] }}\n",
        "é".repeat(20_000)
    );
    let run = Project::new(&[("main.tf", &text)]).run(&["--check"]);
    assert!(
        run.out.contains("main.tf:1:20027") && run.out.len() < 500,
        "{}",
        run.out
    );
}
