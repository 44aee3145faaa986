//! `unreadable-file`.

use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_model::{Location, Source, SourceFile};
use iac_syntax::{Span, comment_spans};
use iac_workspace::Unreadable;
use std::sync::Arc;

/// The rule for a file or folder that could not be read.
pub static UNREADABLE_FILE: Rule = Rule {
    code: "unreadable-file",
    severity: Severity::Error,
    reach: Reach::Module,
    summary: "A file or folder could not be read",
    explanation: "\
The message names the cause: permissions, a broken link, a FIFO or device, text that is not UTF-8
outside comments, or a size above our limit. It cannot be silenced, so that a check never passes on
a file that it did not see. To leave a file out on purpose, list it under `exclude` in
`iac-ls.toml`.

The file in the example was saved as Latin-1.",
    wrong: r#"
output "place" {
  value = "caf�"
}
"#,
    right: r#"
output "place" {
  value = "café"
}
"#,
    can_be_silenced: false,
    gives_way: false,
};

register!(
    UNREADABLE_FILE,
    Check::Module(check_folder),
    Check::AnyFile(check_encoding)
);

/// The finding for a file or folder that could not be read.
pub fn unreadable(file: &Unreadable) -> Diagnostic {
    let location = Location {
        source: Arc::new(Source::new(file.path.clone(), "".into())),
        span: Span::default(),
    };
    let message = format!(
        "This was not checked, because it cannot be read: {}",
        file.reason
    );
    Diagnostic::new(&UNREADABLE_FILE, Severity::Error, location, message)
}

fn check_folder(cx: &mut Context) {
    for file in &cx.folder.unreadable {
        cx.add(unreadable(file));
    }
}

fn check_encoding(cx: &mut Context, file: &Arc<SourceFile>) {
    let Some(span) = undecodable(file) else {
        return;
    };

    let cause = if file.text().contains('\0') {
        "it looks like UTF-16"
    } else {
        "it has a byte of another encoding here"
    };
    let message = format!("This file is not UTF-8: {cause}. Save it as UTF-8");
    cx.error(&UNREADABLE_FILE, file.at(span), message)
        .explains(file.at(file.tree.body.span));
}

/// The first byte that is not UTF-8. Terraform does not mind those in comments.
pub(super) fn undecodable(file: &SourceFile) -> Option<Span> {
    if !file.source.is_lossy {
        return None;
    }

    let comments = comment_spans(file.text());
    let is_in_comment = |span: Span| {
        let index = comments.partition_point(|comment| comment.end <= span.start);
        comments
            .get(index)
            .is_some_and(|comment| comment.covers(span))
    };
    file.text()
        .match_indices(char::REPLACEMENT_CHARACTER)
        .map(|(start, found)| Span::new(start, start + found.len()))
        .find(|&span| !is_in_comment(span))
}

#[cfg(test)]
mod tests {
    use crate::testing::check;
    use expect_test::expect;

    #[test]
    fn another_encoding_is_one_error_that_no_comment_silences() {
        check(
            "# iac-ls: ignore[unreadable-file]\noutput \"a\" {\n  value = � �\n}\n",
            expect![[r#"
                warning[invalid-suppression] main.tf:1:1 `# iac-ls: ignore[unreadable-file]`
                  `unreadable-file` cannot be silenced
                error[unreadable-file] main.tf:3:11 `�`
                  This file is not UTF-8: it has a byte of another encoding here. Save it as UTF-8
            "#]],
        );
    }

    #[test]
    fn in_a_comment_it_only_keeps_fixes_away() {
        check(
            "# caf�\nvariable \"a\" {}\n",
            expect![[r#"
                hint[unused-declaration] main.tf:2:11 `a`
                  The variable `var.a` is never used
            "#]],
        );
    }

    #[cfg(unix)]
    #[test]
    fn a_broken_link_is_an_error() {
        let fixture = crate::testing::Fixture::new("");
        let link = fixture.folder().join("linked.tf");
        std::os::unix::fs::symlink("missing.tf", &link).unwrap();

        let found = fixture.check();
        assert_eq!(found.len(), 1);
        assert_eq!(found[0].rule.code, "unreadable-file");
        assert_eq!(found[0].location.path(), link);
    }
}
