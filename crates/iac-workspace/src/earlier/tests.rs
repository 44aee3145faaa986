//! Real repositories, changed in each way that git can hide.

use super::EarlierVersion;
use crate::testing::{Project, workspace};
use iac_graph::{Blind, DifferenceKind, History};
use iac_sema::{Files, relative_path};
use std::fs;

fn earlier(project: &Project, root: &str) -> EarlierVersion {
    EarlierVersion::at("HEAD", &workspace(), &project.path(root)).unwrap()
}

/// The differences at or below `path` for the root at the top, one to a string.
fn differences(project: &Project, path: &str) -> Vec<String> {
    differences_for(project, "", path)
}

fn differences_for(project: &Project, root: &str, path: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for difference in earlier(project, root).differences(&project.path(path)) {
        let kind = match difference.kind {
            DifferenceKind::Content => "content",
            DifferenceKind::Presence => "presence",
            DifferenceKind::Unknown(Blind::Ignored) => "ignored",
            DifferenceKind::Unknown(Blind::OutsideRepository) => "outside",
            DifferenceKind::Unknown(Blind::Submodule) => "submodule",
            DifferenceKind::Unknown(Blind::Unreadable) => "unreadable",
        };
        let name = relative_path(&project.path(""), &difference.path);
        lines.push(format!("{name}: {kind}"));
    }
    lines
}

fn old_text(project: &Project, path: &str) -> Option<String> {
    let files = earlier(project, "").workspace.files();
    String::from_utf8(files.read(&project.path(path)).ok()?).ok()
}

/// The texts of the files that a folder had.
fn old_folder(project: &Project, root: &str, folder: &str) -> Vec<String> {
    let folder = earlier(project, root)
        .workspace
        .folder(&project.path(folder));
    let texts = folder.files.iter().map(|file| file.text().to_owned());
    texts.collect()
}

/// A repository with another as its submodule `m`.
fn with_submodule() -> Project {
    let library = Project::committed(&[("main.tf", "# old")]);
    let project = Project::committed(&[("shared/main.tf", "")]);

    project.git(&["submodule", "add", library.path("").to_str().unwrap(), "m"]);
    project.commit();
    project
}

#[test]
fn changed_added_and_removed_files_are_put_back() {
    let project = Project::committed(&[("a.tf", "# a"), ("gone/b.tf", "# b"), ("same.txt", "")]);
    fs::remove_dir_all(project.path("gone")).unwrap();
    project.write(&[("a.tf", "# new"), ("c.tf", ""), ("same.txt", "")]);

    assert_eq!(old_folder(&project, "", ""), ["# a"]);
    assert_eq!(old_folder(&project, "", "gone"), ["# b"]);
    assert_eq!(
        differences(&project, ""),
        ["a.tf: content", "c.tf: presence", "gone/b.tf: presence"]
    );
    assert!(differences(&project, "never/there").is_empty());
    assert!(!earlier(&project, "").has_other_changes());
}

#[test]
fn settings_and_variable_files_of_any_name_come_from_the_commit() {
    let project = Project::committed(&[
        ("root/main.tf", "variable \"n\" {}"),
        ("root/iac-ls.toml", "var-files = [\"../old.vars\"]"),
        ("old.vars", "n = \"then\""),
    ]);
    project.write(&[("root/iac-ls.toml", ""), ("old.vars", "n = \"now\"")]);

    let earlier = earlier(&project, "root");
    let module = earlier.workspace.module(&project.path("root"));
    let inputs = earlier.workspace.inputs(&module, &[]).inputs;

    assert_eq!(inputs.variables["n"].as_str(), Some("then"));
    assert!(earlier.has_other_changes());
}

#[test]
fn ignored_files_are_unknown_and_installed_modules_are_the_same() {
    let project = Project::committed(&[(".gitignore", "*.zip\n"), ("src/a.py", "")]);
    project.write(&[("src/a.zip", ""), (".terraform/modules/m/main.tf", "# m")]);

    assert_eq!(differences(&project, ""), ["src/a.zip: ignored"]);
    assert_eq!(old_folder(&project, "", ".terraform/modules/m"), ["# m"]);
}

#[test]
fn files_that_git_is_told_to_pass_over_are_compared() {
    let project = Project::committed(&[("a", "1"), ("b", "1"), ("c", "1"), ("d", "1")]);
    project.git(&["update-index", "--assume-unchanged", "a", "c"]);
    project.git(&["update-index", "--skip-worktree", "b"]);
    project.git(&["rm", "--cached", "d"]);
    project.write(&[("a", "2"), ("b", "2")]);

    assert_eq!(differences(&project, ""), ["a: content", "b: content"]);
}

#[test]
fn what_a_sparse_checkout_leaves_out_is_no_difference() {
    let project = Project::committed(&[("in/a.txt", ""), ("out/b.txt", "")]);
    project.git(&["sparse-checkout", "set", "in"]);

    assert!(!project.path("out").exists());
    assert!(differences(&project, "").is_empty());
}

#[test]
fn old_text_has_the_line_ends_of_the_present_file_where_git_converts_them() {
    for (setting, attributes) in [
        ("true", ""),
        ("input", ""),
        ("false", "* text eol=crlf"),
        ("false", "* text eol=lf"),
    ] {
        for line_end in ["\n", "\r\n"] {
            let project = Project::committed(&[("a", "1\n2\n"), ("b", "1\n")]);
            project.git(&["config", "core.autocrlf", setting]);
            project.write(&[
                (".git/info/attributes", attributes),
                ("a", &"1\n3\n".replace('\n', line_end)),
                ("b", &"1\n".replace('\n', line_end)),
            ]);

            let expected = "1\n2\n".replace('\n', line_end);
            assert_eq!(old_text(&project, "a"), Some(expected));
            assert_eq!(differences(&project, ""), ["a: content"]);
        }
    }
}

#[test]
fn other_line_ends_are_a_change_where_git_keeps_them() {
    let project = Project::committed(&[("a", "1\n"), ("b", "$Id$\n")]);
    project.write(&[
        (".git/info/attributes", "b ident"),
        ("a", "1\r\n"),
        ("b", "$Id: 0 $\r\n"),
    ]);

    assert_eq!(differences(&project, ""), ["a: content", "b: content"]);
    assert!(!old_text(&project, "b").unwrap().contains('\r'));
}

#[test]
fn a_blob_that_is_lost_is_unreadable_and_not_absent() {
    let project = Project::committed(&[("a.tf", "# old")]);
    let object = project.git(&["rev-parse", "HEAD:a.tf"]);
    let stored = format!(".git/objects/{}/{}", &object[..2], &object[2..]);
    fs::remove_file(project.path(&stored)).unwrap();
    project.write(&[("a.tf", "# newer")]);

    let folder = earlier(&project, "").workspace.folder(&project.path(""));
    assert_eq!(folder.unreadable.len(), 1);
    assert_eq!(differences(&project, ""), ["a.tf: unreadable"]);
}

#[test]
fn a_submodule_is_compared_whatever_the_settings_say() {
    let project = with_submodule();
    project.git(&["config", "diff.ignoreSubmodules", "all"]);
    project.git(&["config", "submodule.m.ignore", "all"]);
    assert!(differences(&project, "").is_empty());

    project.write(&[("m/main.tf", "# newer")]);
    assert_eq!(differences(&project, ""), ["m/main.tf: content"]);

    project.git(&["-C", "m", "commit", "--all", "--message", "newer"]);
    project.git(&["add", "--force", "m"]);
    assert_eq!(differences(&project, ""), ["m/main.tf: content"]);
    assert_eq!(old_folder(&project, "", "m"), ["# old"]);
}

#[test]
fn a_submodule_that_is_not_checked_out_is_unknown() {
    let project = with_submodule();
    project.git(&["submodule", "deinit", "--force", "m"]);

    assert_eq!(differences(&project, ""), ["m: submodule"]);
    assert_eq!(differences(&project, "m/main.tf"), ["m/main.tf: submodule"]);
}

#[test]
fn a_submodule_without_its_old_commit_is_unknown() {
    let project = with_submodule();
    fs::remove_file(project.path("m/.git")).unwrap();
    project.git(&["-C", "m", "init"]);
    project.git(&["-C", "m", "commit", "--allow-empty", "--message", "other"]);

    assert_eq!(differences(&project, "m"), ["m: submodule"]);
}

#[test]
fn a_root_in_a_submodule_cannot_see_out_of_it() {
    let project = with_submodule();
    let earlier = earlier(&project, "m");

    assert!(earlier.covers(&project.path("m/not/there")));
    assert!(!earlier.covers(&project.path("m/../shared")));
    assert_eq!(
        differences_for(&project, "m", "shared"),
        ["shared: outside"]
    );
}

#[cfg(unix)]
#[test]
fn links_are_followed_on_both_sides() {
    let project = Project::with(&[("one/a.tf", "# 1"), ("two/a.tf", "# 2"), ("root/x", "")]);
    project.link("root/kept.tf", "../two/a.tf");
    project.link("root/turned", "../one");
    project.link("root/again", ".");
    project.commit();

    project.write(&[("two/a.tf", "# 22")]);
    fs::remove_file(project.path("root/turned")).unwrap();
    project.link("root/turned", "../two");

    assert_eq!(old_folder(&project, "root", "root"), ["# 2"]);
    assert_eq!(old_folder(&project, "root", "root/turned"), ["# 1"]);
    assert_eq!(
        differences(&project, "root"),
        ["root/kept.tf: content", "root/turned/a.tf: content"]
    );
}

#[cfg(unix)]
#[test]
fn an_ignored_link_may_have_led_elsewhere() {
    let project = Project::committed(&[(".gitignore", "chosen\n"), ("prod/a.txt", "")]);
    project.link("chosen", "prod");

    assert_eq!(differences(&project, ""), ["chosen/a.txt: ignored"]);
    assert!(differences_for(&project, "chosen", "chosen").is_empty());
}

#[cfg(unix)]
#[test]
fn the_disk_is_not_read_below_a_folder_that_became_a_link() {
    let project = Project::committed(&[
        ("m/deep/a.tf", "# a"),
        ("other/deep/a.tf", "# a"),
        ("other/deep/b.tf", "# b"),
    ]);
    fs::remove_dir_all(project.path("m")).unwrap();
    project.link("m", "other");

    assert_eq!(old_folder(&project, "", "m/deep"), ["# a"]);
    assert_eq!(differences(&project, "m"), ["m/deep/b.tf: presence"]);
}

#[cfg(unix)]
#[test]
fn a_root_reached_through_a_new_link_is_the_same_root() {
    let project = Project::committed(&[("envs/prod/a.tf", "# a"), ("envs/prod/b.tf", "# b")]);
    project.write(&[("envs/prod/a.tf", "# newer")]);
    project.link("current", "envs/prod");

    assert_eq!(old_folder(&project, "current", "current"), ["# a", "# b"]);
    assert_eq!(
        differences_for(&project, "current", "current"),
        ["current/a.tf: content"]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn any_name_is_a_name() {
    use std::os::unix::ffi::OsStrExt;

    let project = Project::with(&[]);
    let names: [&[u8]; 4] = [b"--stdin", b":(top)*", b"a\nb\t\"c", b"caf\xe9"];
    let paths = names.map(|name| project.path("").join(std::ffi::OsStr::from_bytes(name)));
    for path in &paths {
        fs::write(path, "old\n").unwrap();
    }
    project.commit();

    project.git(&["config", "core.autocrlf", "true"]);
    for path in &paths {
        fs::write(path, "new\r\n").unwrap();
    }

    let earlier = earlier(&project, "");
    for path in &paths {
        let text = earlier.workspace.files().read(path).ok();
        assert_eq!(text.as_deref(), Some(&b"old\r\n"[..]));
        assert_eq!(earlier.differences(path).len(), 1);
    }
}
