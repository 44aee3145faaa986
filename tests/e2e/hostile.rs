//! Input that could hang, crash or damage something.

use crate::project::{BINARY, Project, assert_contains, finish, repeated, strings};

#[test]
fn runaway_configurations_are_marked_incomplete() {
    let mut values = repeated(60, |n| {
        format!("locals {{ l{} = [local.l{n}, local.l{n}] }}\n", n + 1)
    });
    values += r#"
locals { l0 = 1 }
resource "t_a" "a" { count = length(flatten(local.l60)) }
resource "t_a" "b" { count = 2000000000 }
"#;
    let project = Project::new(&[
        ("values/main.tf", &values),
        ("own/main.tf", "module \"a\" { source = \"./\" }\n"),
        ("m40/main.tf", ""),
    ]);

    // Every level calls the next one twice.
    for level in 0..40 {
        let next = level + 1;
        let calls = repeated(2, |n| {
            format!("module \"c{n}\" {{ source = \"../m{next}\" }}\n")
        });
        project.write(&format!("m{level}/main.tf"), calls);
    }

    for (folder, address, reason) in [
        ("values", "t_a.a", "limit on steps"),
        ("values", "t_a.b", "limit of 100000"),
        ("own", "module.a", "calls itself"),
        ("m0", "module.c0", "beyond the limit"),
    ] {
        let answer = project.target(&["-C", folder, address]);
        assert_contains(&strings(&answer["incomplete"], "reason")[0], reason);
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
    let mut chain = repeated(10_000, |n| {
        let next = n + 1;
        format!("resource \"t_a\" \"r{n}\" {{ for_each = t_a.r{next} }}\n")
    });
    chain += "resource \"t_a\" \"r10000\" { for_each = { k = 1 } }\n";

    let run = Project::new(&[("main.tf", &chain)]).run(&["target", "t_a.r0"]);

    assert!(
        run.out.starts_with("-target pulls in 10000 other"),
        "{}",
        run.err
    );
    assert!(run.out.len() < 300 * 10_000, "{} bytes", run.out.len());
}

#[test]
fn other_encodings_are_named_and_never_rewritten() {
    let project = Project::new(&[]);

    let latin = b"# caf\xe9\noutput \"a\" { value = \"${1}\" }\n";
    project.write("latin/main.tf", latin);
    assert_eq!(project.run(&["--check", "--fix", "latin"]).code, 0);
    assert_eq!(project.run(&["fmt", "latin"]).code, 2);
    assert_eq!(std::fs::read(project.path("latin/main.tf")).unwrap(), latin);

    let units = "\u{feff}locals {}\n".encode_utf16();
    let wide: Vec<u8> = units.flat_map(u16::to_le_bytes).collect();
    project.write("wide/main.tf", wide);
    assert_contains(&project.run(&["--check", "wide"]).out, "UTF-16");
    assert_eq!(project.findings(&["wide"]).len(), 1);
}

#[cfg(unix)]
#[test]
fn what_is_not_a_file_is_reported_and_never_opened() {
    use std::os::unix::fs::symlink;

    let reader = "resource \"t_a\" \"a\" { count = length(file(\"../main.tf\")) }\n";
    let project = Project::new(&[("use/main.tf", reader)]);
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
    assert_contains(&project.run(&["--check"]).err, "loops back");

    let answer = project.target(&["-C", "use", "t_a.a"]);
    assert!(answer["resources"][0]["instances"].is_null(), "{answer}");
}

#[cfg(unix)]
#[test]
fn writing_keeps_links_and_modes_and_a_failed_write_keeps_the_file() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let text = repeated(500, |n| {
        format!("output \"o{n}\" {{ value = \"${{1}}\" }}\n")
    });
    let project = Project::new(&[("real.txt", &text)]);
    let real = project.path("real.txt");
    symlink("real.txt", project.path("main.tf")).unwrap();
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();

    // A limit on file size stands in for a full disk, or with its signal, for a kill in the middle
    // of a write.
    let fix_within_limit = |prelude: &str| {
        let script = format!("{prelude} ulimit -c 0; ulimit -f 1; \"$0\" --check --fix; exit $?");
        finish(project.command("sh").args(["-c", &script, BINARY]))
    };

    let disk_full = fix_within_limit("trap '' XFSZ;");
    assert!(disk_full.code >= 2, "{}", disk_full.err);
    assert_contains(&disk_full.err, "File too large");
    assert_eq!(project.read("main.tf"), text);

    let killed = fix_within_limit("");
    assert!(killed.code >= 2, "{}", killed.err);
    assert_eq!(project.read("main.tf"), text);

    project.run(&["--check", "--fix"]);
    assert!(project.path("main.tf").is_symlink());
    assert!(!project.read("real.txt").contains('$'));
    let mode = real.metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o640);
}

#[test]
fn a_closed_pipe_is_named() {
    let project = Project::demo();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);

    let run = finish(project.command(BINARY).arg("--check").stdout(writer));

    assert_eq!(run.code, 2, "{}", run.err);
    assert_contains(&run.err, "cannot write the output");
}

#[test]
fn nesting_that_hides_blocks_never_passes_and_is_not_indented() {
    let openings = "a {\n".repeat(20_000);
    let closings = "}\n".repeat(20_001);
    let nested = format!("resource \"t_a\" \"a\" {{\n{openings}{closings}");
    let project = Project::new(&[
        ("native/main.tf", &nested),
        ("json/main.tf.json", &"[".repeat(20_000)),
    ]);

    for folder in ["native", "json"] {
        let run = project.run(&["--check", folder]);
        assert_eq!(run.code, 2, "{folder}: {}", run.out);
        assert_contains(&run.out, "not-analysed");
    }

    let run = project.run(&["fmt", "native"]);
    assert_eq!(run.code, 2, "{}", run.err);
    assert_contains(&run.err, "limit of 64 MB");
    assert!(project.read("native/main.tf") == nested, "it was rewritten");
}

#[test]
fn a_finding_far_along_a_line_keeps_its_column() {
    let padding = "é".repeat(20_000);
    let text = format!("\u{feff}output \"a\" {{ value = [\"{padding}\", var.absent] }}\n");

    let run = Project::new(&[("main.tf", &text)]).run(&["--check"]);

    assert_contains(&run.out, "main.tf:1:20027");
    assert!(run.out.len() < 500, "{}", run.out);
}
