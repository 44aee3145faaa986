//! `missing-file`.

use super::case::Case;
use super::written_files::WrittenFiles;
use crate::diagnostic::Diagnostic;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};

use iac_sema::{ScopeId, Values, Vantage};
use iac_syntax::Edit;
use iac_value::Value;
use std::path::Path;

static RULE: Rule = Rule {
    code: "missing-file",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "A function reads a file that is not there",
    explanation: "\
A relative path starts at the root module, even in a module that it calls; `path.module` starts at
the module's own folder. It is a warning for archives and for absolute paths, which a build or
another machine may supply. It is not reported if a resource or a provisioner may write the file.",
    wrong: r#"
#- main.tf
output "policy" {
  value = file("${path.module}/polcy.json")
}
#- policy.json
{}
"#,
    right: r#"
#- main.tf
output "policy" {
  value = file("${path.module}/policy.json")
}
#- policy.json
{}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(RULE);

const ARCHIVE_EXTENSIONS: [&str; 6] = ["zip", "jar", "war", "gz", "tgz", "tar"];

pub(super) fn finding(case: &Case, path: &Value) -> Option<Diagnostic> {
    let Some(written) = path.as_str() else {
        return Some(case.finding(&RULE, "The file that this reads does not exist"));
    };
    let missing = case.values.path(written)?;
    let written_files = case
        .written_files
        .get_or_init(|| WrittenFiles::of(case.values));
    if written_files.may_include(&missing) {
        return None;
    }

    let is_absolute = Path::new(written).has_root();
    let root = &case.values.tree.root().folder;
    let shown = if is_absolute {
        written.to_owned()
    } else {
        iac_sema::relative_path(root, &missing)
    };
    let mut finding = case.finding(&RULE, format!("There is no file `{shown}`"));

    let is_archive = ARCHIVE_EXTENSIONS
        .iter()
        .any(|known| missing.extension() == Some(known.as_ref()));
    if is_archive || is_absolute {
        finding.severity = Severity::Warning;
    }

    let fresh = Values::checking(case.values.unit, Vantage::FULL);
    case.is_met_by(&fresh);
    let is_own =
        fresh.used_module_path() && (case.scope != ScopeId::ROOT || written.starts_with("./"));
    finding.assumes_root = !is_own;

    let beside_module = case.block.module.folder.join(written);
    if !is_own && case.values.unit.files().read(&beside_module).is_ok() {
        finding.message +=
            " in the root module; for the one beside this module, start with `path.module`";
    }
    suggest_neighbour(&mut finding, case, &missing);
    Some(finding)
}

/// Offers a file in the same folder whose name is nearly the same.
fn suggest_neighbour(finding: &mut Diagnostic, case: &Case, missing: &Path) -> Option<()> {
    let name = missing.file_name()?.to_str()?;
    let neighbours = case
        .values
        .unit
        .files()
        .list(missing.parent()?, Some(1))
        .ok()?;
    let near = iac_model::closest(name, neighbours.iter().map(String::as_str))?;
    finding.message += &format!("; did you mean `{}`?", iac_syntax::printable(near));

    let span = case.refusal.span;
    let (before, after) = case.text(span).split_once(name)?;
    let is_plain = iac_syntax::quote(near).len() == near.len() + 2;
    if is_plain && !after.contains(name) {
        let start = span.start as usize + before.len();
        let edit = Edit::replace(iac_syntax::Span::new(start, start + name.len()), near);
        finding.fix(case.choice(&format!("Change to `{near}`"), [edit]));
    }
    Some(())
}
