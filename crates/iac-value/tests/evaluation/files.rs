//! The file functions, and what a scope hears of them.

use crate::{Names, run_in};
use iac_syntax::Step;
use iac_value::{FileError, FilePattern, Found, Read, Scope};
use std::cell::RefCell;

const FILES: [(&str, &str); 5] = [
    ("a.txt", "text"),
    ("d/c.txt", ""),
    ("d/e/f.txt", ""),
    ("outer.tpl", "${name}: ${file(\"a.txt\")}"),
    ("self.tpl", "a${templatefile(\"self.tpl\", {})}"),
];

#[derive(Default)]
struct Folder {
    reads: RefCell<Vec<String>>,
}

impl Scope for Folder {
    fn lookup(&self, root: &str, steps: &[Step]) -> Found {
        Names::default().lookup(root, steps)
    }

    fn read_file(&self, path: &str) -> Result<Vec<u8>, FileError> {
        let (_, text) = FILES
            .iter()
            .find(|(name, _)| *name == path)
            .ok_or(FileError::Missing)?;
        Ok(text.as_bytes().to_vec())
    }

    fn list_files(&self, folder: &str, depth: Option<usize>) -> Result<Vec<String>, FileError> {
        let prefix = format!("{folder}/").replace("./", "");
        let below = FILES
            .iter()
            .filter_map(|(name, _)| name.strip_prefix(&prefix));
        let near = below.filter(|name| depth.is_none_or(|depth| name.split('/').count() <= depth));
        Ok(near.map(String::from).collect())
    }

    fn observe(&self, read: Read) {
        self.reads.borrow_mut().push(match read {
            Read::File(path) => path.render(99),
            Read::Listing { folder, pattern } => {
                format!("{}/{}", folder.render(99), pattern.render(99))
            }
        });
    }
}

#[test]
fn file_functions_read_through_the_scope() {
    for (source, expected) in [
        (r#"file("a.txt")"#, r#""text""#),
        (r#"try(file("missing"), 1)"#, "1"),
        (r#"fileexists("missing")"#, "false"),
        (
            r#"fileset(".", "**/*.txt")"#,
            r#"["a.txt", "d/c.txt", "d/e/f.txt"]"#,
        ),
        (r#"fileset(".", "./d/*.txt")"#, r#"["d/c.txt"]"#),
        (r#"fileset("d", "*/*")"#, r#"["e/f.txt"]"#),
        (r#"fileset("*", "*")"#, "(unknown)"),
        (
            r#"templatefile("outer.tpl", { name = "n" })"#,
            r#""n: text""#,
        ),
        (r#"templatefile("self.tpl", {})"#, "(unknown)"),
        (r#"file(sensitive("a.txt"))"#, "(sensitive)"),
    ] {
        let found = run_in(&Folder::default(), source).unwrap();
        assert_eq!(found.render(99), expected, "{source}");
    }
}

#[test]
fn the_scope_hears_of_every_read_that_could_happen() {
    for (source, expected) in [
        (r#"flag ? file("a") : filemd5("b")"#, "a b"),
        (
            r#""${x}${fileexists("a")}%{ if flag }${file("b")}%{ endif }""#,
            "a b",
        ),
        (r#"{ (x) = 1, b = filebase64("a") }"#, "a"),
        (r#"[for name in names : file(name)]"#, "(unknown)"),
        (r#"[for name in ["a", "b"] : file(name) if flag]"#, "a b"),
        (r#""%{ for name in x }${file("a")}%{ endfor }""#, "a"),
        (r#"try(x.y, file("a"))"#, "a"),
        (r#"[server.missing, filemd5("a")]"#, "a"),
        (r#"x[filemd5("a")]"#, "a"),
        (r#"file(x...)"#, "(unknown)"),
        (r#"fileset(x, "*")"#, "(unknown)/*"),
        (r#"templatefile("outer.tpl", x)"#, "outer.tpl a.txt"),
    ] {
        let folder = Folder::default();
        let outcome = run_in(&folder, source);
        let reads = folder.reads.borrow().join(" ").replace('"', "");
        assert_eq!(reads, expected, "{source} gave {outcome:?}");
    }
}

#[test]
fn patterns_match_what_terraform_matches() {
    let files = [
        "!.txt",
        ".h.txt",
        "a",
        "a*",
        "a.txt",
        "ab.txt",
        "b.txt",
        "d/c.txt",
        "d/e/f.txt",
    ];
    for (pattern, expected) in [
        ("*.txt", "!.txt .h.txt a.txt ab.txt b.txt"),
        ("?.txt", "!.txt a.txt b.txt"),
        ("[!a].txt", "!.txt a.txt"),
        ("[^a].txt", "!.txt b.txt"),
        ("[a-b].txt", "a.txt b.txt"),
        ("{a,b}.txt", "a.txt b.txt"),
        ("a\\*", "a*"),
        ("d/**", "d/c.txt d/e/f.txt"),
        ("d/**/c.txt", "d/c.txt"),
        ("**/e/*", "d/e/f.txt"),
        ("./d/*.txt", "d/c.txt"),
        ("/d//*.txt", "d/c.txt"),
    ] {
        let parsed = FilePattern::parse(pattern).unwrap();
        let matched: Vec<&str> = files
            .into_iter()
            .filter(|file| parsed.matches(file))
            .collect();
        assert_eq!(matched.join(" "), expected, "{pattern}");
    }
}

#[test]
fn irregular_patterns_are_refused() {
    for pattern in [
        "[a",
        "[]",
        "{a,d/c}",
        "{a,{b,c}}",
        "a{,b}",
        "a**",
        "../*",
        "",
    ] {
        assert!(FilePattern::parse(pattern).is_none(), "{pattern}");
    }
}
