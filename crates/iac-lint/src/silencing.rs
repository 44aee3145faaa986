//! Which findings are shown, and how gravely: comments, settings, and rules that give way.

use crate::diagnostic::Diagnostic;
use crate::regions::Regions;
use crate::rule::Severity;
use crate::suppression::Suppressions;
use iac_workspace::{Folder, Level, Settings, Workspace};
use std::collections::BTreeMap;

/// Drops the findings that are silenced or better explained, and sets the severity of the others.
pub(crate) fn apply(
    workspace: &Workspace,
    folder: &Folder,
    settings: &Settings,
    found: &mut Vec<Diagnostic>,
) {
    if found.is_empty() {
        return;
    }

    // Silencing a finding must not bring out a vaguer one about the same thing.
    let explained = explained_by(found.iter());
    found.retain(|finding| {
        let rule = finding.rule;
        !(rule.gives_way && rule.can_be_silenced && explained.hold(&finding.location))
    });

    drop_suppressed(workspace, folder, found);
    found.retain_mut(|finding| match severity_under(settings, finding) {
        Some(severity) => {
            finding.severity = severity;
            true
        }
        None => false,
    });

    // What cannot be silenced gives way only to a finding that is still there, and still an error.
    let errors = found
        .iter()
        .filter(|finding| finding.severity == Severity::Error);
    let explained = explained_by(errors);
    found.retain(|finding| !(finding.rule.gives_way && explained.hold(&finding.location)));
}

/// A finding in another folder is silenced by a comment there, or by one at its origin.
fn drop_suppressed(workspace: &Workspace, folder: &Folder, found: &mut Vec<Diagnostic>) {
    let mut other_folders = BTreeMap::new();
    for finding in found.iter().filter(|finding| finding.origin.is_some()) {
        let path = finding.folder();
        if !other_folders.contains_key(path) {
            other_folders.insert(path.to_owned(), workspace.folder(path));
        }
    }

    let own = Suppressions::of(folder);
    let mut of_others = BTreeMap::new();
    for (path, other) in &other_folders {
        of_others.insert(path.as_path(), Suppressions::of(other));
    }

    found.retain(|finding| match &finding.origin {
        None => !own.silence(finding.rule, &finding.location),
        Some(origin) => {
            !own.silence(finding.rule, origin)
                && !of_others[finding.folder()].silence(finding.rule, &finding.location)
        }
    });
}

fn explained_by<'a>(findings: impl Iterator<Item = &'a Diagnostic>) -> Regions {
    findings
        .filter(|finding| !finding.rule.gives_way)
        .flat_map(|finding| finding.explained.iter().cloned())
        .collect()
}

/// Nothing, if its rule is off.
fn severity_under(settings: &Settings, finding: &Diagnostic) -> Option<Severity> {
    if !finding.rule.can_be_silenced {
        return Some(finding.severity);
    }

    match settings.rules.get(finding.rule.code) {
        None => Some(finding.severity),
        Some((Level::Off, _)) => None,
        Some((Level::Hint, _)) => Some(Severity::Hint),
        Some((Level::Warning, _)) => Some(Severity::Warning),
        Some((Level::Error, _)) => Some(Severity::Error),
    }
}

#[cfg(test)]
mod tests {
    use crate::rule::Severity;
    use crate::testing::findings;

    const COUNT_KEY: &str = "ignore-changes-count-key";

    fn errors(comment: &str, level: &str) -> Vec<&'static str> {
        let found = findings(&format!(
            r#"
resource "aws_vpc" "a" {{
  lifecycle {{
    ignore_changes = [tags.%] {comment}
  }}
}}
#- iac-ls.toml
rules.{COUNT_KEY} = "{level}"
"#
        ));
        let errors = found
            .iter()
            .filter(|finding| finding.severity == Severity::Error);
        errors.map(|finding| finding.rule.code).collect()
    }

    #[test]
    fn a_syntax_error_gives_way_to_the_rule_that_explains_it() {
        assert_eq!(errors("", "error"), [COUNT_KEY]);
    }

    #[test]
    fn it_comes_back_when_that_rule_is_silenced_or_lowered() {
        let comment = format!("# iac-ls: ignore[{COUNT_KEY}]");
        assert_eq!(errors(&comment, "error"), ["syntax-error"]);

        for level in ["off", "hint", "warning"] {
            assert_eq!(errors("", level), ["syntax-error"], "{level}");
        }
    }
}
