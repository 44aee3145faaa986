//! The harness for the tests of every rule.
//!
//! A fixture is in the form that [`split_files`] reads, and its top folder is the one checked.
//! A `schema.json` in it is an exact schema, as `terraform providers schema -json` prints it.
//! `␍` stands for a carriage return, and `�` for a byte that is not UTF-8.

use crate::diagnostic::{Diagnostic, Fix};
use crate::fixture::split_files;
use crate::memory::Memory;
use crate::settle::settle;
use expect_test::Expect;
use iac_model::Location;
use iac_syntax::printable;
use iac_workspace::{Options, Workspace};
use similar::{ChangeTag, TextDiff};
use std::fmt::Write;
use std::path::{Path, PathBuf};

/// Compares all that the user sees with `expected`, after asserting what [`findings`] does.
#[track_caller]
pub(crate) fn check(fixture: &str, expected: Expect) {
    check_only("", fixture, expected);
}

/// Like [`check`], but shows only the findings whose code starts with `prefix`.
#[track_caller]
pub(crate) fn check_only(prefix: &str, fixture: &str, expected: Expect) {
    let fixture = Fixture::new(fixture);
    let mut shown = String::new();
    for finding in fixture.check() {
        if finding.rule.code.starts_with(prefix) {
            shown += &fixture.render(&finding);
        }
    }
    fixture.assert_fixes_work();
    expected.assert_eq(&shown);
}

/// Compares the files that `--fix` changes, as they are afterwards, with `expected`.
#[track_caller]
pub(crate) fn check_fixed(fixture: &str, expected: Expect) {
    let fixture = Fixture::new(fixture);
    fixture.assert_fixes_work();

    let mut shown = String::new();
    for file in settle(
        &fixture.workspace,
        fixture.folder(),
        fixture.check(),
        &|_| true,
    )
    .files
    {
        let _ = write!(
            shown,
            "#- {}\n{}",
            fixture.name(&file.source.path),
            file.text
        );
    }
    expected.assert_eq(&shown);
}

/// The findings. Asserts that every fix passes its check, and that the safe ones settle.
#[track_caller]
pub(crate) fn findings(fixture: &str) -> Vec<Diagnostic> {
    let fixture = Fixture::new(fixture);
    fixture.assert_fixes_work();
    fixture.check()
}

/// The files of a fixture, in a temporary folder.
pub(crate) struct Fixture {
    pub(crate) workspace: Workspace,
    folder: PathBuf,
    _guard: tempfile::TempDir,
}

impl Fixture {
    pub(crate) fn new(fixture: &str) -> Self {
        let guard = tempfile::tempdir().unwrap();
        let folder = iac_sema::normalize_path(&guard.path().canonicalize().unwrap());
        let mut workspace = Workspace::default();

        for file in split_files(fixture) {
            let path = folder.join(file.path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(&path, bytes_of(file.text)).unwrap();

            if file.path == "schema.json" {
                workspace.set_options(Options {
                    schemas: Some(iac_workspace::read_schemas(&path).unwrap()),
                    ..Options::default()
                });
            }
        }

        // The walk says how far the repository reaches.
        iac_workspace::discover(&workspace, std::slice::from_ref(&folder));

        Self {
            workspace,
            folder,
            _guard: guard,
        }
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// The findings, without any assertion about them.
    pub(crate) fn check(&self) -> Vec<Diagnostic> {
        let check = || Memory::default().check(&self.workspace, &self.folder);
        std::thread::scope(|scope| {
            let roomy = std::thread::Builder::new().stack_size(iac_syntax::STACK_SIZE);
            roomy.spawn_scoped(scope, check).unwrap().join().unwrap()
        })
    }

    #[track_caller]
    fn assert_fixes_work(&self) {
        let found = self.check();
        for finding in &found {
            let place = self.place(&finding.location);
            assert_eq!(finding.withdrawn, None, "at {place}");
            for fix in &finding.fixes {
                assert!(
                    !fix.change.is_empty(),
                    "{} at {place} does nothing",
                    fix.title
                );
                assert_eq!(fix.change.check(), Ok(()), "{} at {place}", fix.title);
            }
        }

        let settled = settle(&self.workspace, &self.folder, found, &|_| true);
        if let Some(fix) = settled.unapplied.first() {
            panic!(
                "{} at {}: {}",
                fix.title,
                self.place(&fix.location),
                fix.reason
            );
        }
    }

    fn render(&self, finding: &Diagnostic) -> String {
        let mut shown = format!(
            "{}[{}] {}\n  {}\n",
            finding.severity.name(),
            finding.rule.code,
            self.place(&finding.location),
            finding.message,
        );
        for (location, note) in &finding.related {
            let _ = writeln!(shown, "  see {}: {note}", self.place(location));
        }
        for fix in &finding.fixes {
            shown += &self.render_fix(fix, finding.location.path());
        }
        shown
    }

    fn render_fix(&self, fix: &Fix, own_file: &Path) -> String {
        let kind = if fix.is_safe { "fix" } else { "choice" };
        let mut shown = format!("  {kind}: {}\n", fix.title);

        for file in fix.change.apply().unwrap_or_default() {
            if file.source.path != own_file || fix.change.sources().count() > 1 {
                let _ = writeln!(shown, "    in {}", self.name(&file.source.path));
            }
            let diff = TextDiff::from_lines(&*file.source.text, &*file.text);
            for line in diff.iter_all_changes() {
                if line.tag() != ChangeTag::Equal {
                    let marked = format!("    {} {}", line.tag(), line.value());
                    let _ = writeln!(shown, "{}", marked.trim_end());
                }
            }
        }
        shown
    }

    /// `main.tf:2:3` and the marked text.
    fn place(&self, location: &Location) -> String {
        let (line, column) = location.source.position(location.span.start);
        let marked = printable(&location.source.text[location.span]);
        format!("{}:{line}:{column} `{marked}`", self.name(location.path()))
    }

    fn name(&self, path: &Path) -> String {
        let relative = path.strip_prefix(&self.folder).unwrap_or(path);
        relative.to_string_lossy().replace('\\', "/")
    }
}

fn bytes_of(text: &str) -> Vec<u8> {
    const LATIN_1_E_ACUTE: u8 = 0xe9;

    let text = text.replace('␍', "\r");
    let pieces: Vec<&[u8]> = text.split('\u{fffd}').map(str::as_bytes).collect();
    pieces.join(&LATIN_1_E_ACUTE)
}
