//! `missing-path`.

use crate::context::Context;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_model::Location;
use iac_sema::relative_path;
use iac_terragrunt::{Dependency, ModuleSource, Problem, Source, StackConfig, UnitConfig};
use iac_value::Value;
use std::path::Path;

pub(super) static RULE: Rule = Rule {
    code: "missing-path",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "A Terragrunt file names a unit, a module or a file that is not there",
    explanation: "\
This covers `dependency`, `dependencies`, `include`, a local `source`, and the files that functions
read. A unit that a stack makes counts as there, even before `terragrunt stack generate`.

It is a warning if the path rests on the environment or leads out of the repository, and for a
variable file, which is often written just before a run.",
    wrong: r#"
#- main.tf
#- terragrunt.hcl
dependencies {
  paths = ["netwrok"]
}
#- network/terragrunt.hcl
"#,
    right: r#"
#- main.tf
#- terragrunt.hcl
dependencies {
  paths = ["network"]
}
#- network/terragrunt.hcl
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE);

pub(super) fn check_unit(cx: &mut Context, unit: &UnitConfig) {
    for dependency in &unit.dependencies {
        check_dependency(cx, dependency);
    }

    if let Some(source) = &unit.source {
        check_source(cx, source, !unit.has_hooks);
    }
}

pub(super) fn check_stack(cx: &mut Context, stack: &StackConfig) {
    for component in &stack.components {
        check_source(cx, &component.source, true);
    }
}

pub(super) fn report_include(cx: &mut Context, problem: &Problem, path: &Path) {
    let message = format!("There is no file `{}` to include", shown(cx, path));
    report(
        cx,
        problem.location.clone(),
        path,
        problem.is_certain,
        message,
    );
}

pub(super) fn report_read(cx: &mut Context, problem: &Problem, path: &Value) {
    let written = path.as_str().map(Path::new);
    let location = &problem.location;

    let name = written.map(|path| {
        if path.is_absolute() {
            shown(cx, path)
        } else {
            path.display().to_string()
        }
    });
    let message = match name {
        Some(name) if location.source.text[location.span].starts_with("find_in_parent_folders") => {
            format!("No folder above the unit has `{name}`")
        }
        Some(name) => format!("There is no file `{name}`"),
        None => "The file that this reads does not exist".to_owned(),
    };

    let path = cx.folder.path.join(written.unwrap_or(Path::new("")));
    let is_of_variables = iac_model::FileKind::of(&path) == Some(iac_model::FileKind::Variables);
    report(
        cx,
        location.clone(),
        &iac_sema::normalize_path(&path),
        problem.is_certain && !is_of_variables,
        message,
    );
}

fn check_dependency(cx: &mut Context, dependency: &Dependency) {
    let Some(folder) = &dependency.folder else {
        return;
    };

    let workspace = cx.workspace;
    if dependency.is_enabled == Some(false) || workspace.is_unit_or_stack(folder) {
        return;
    }

    // Terragrunt can be told to look for a file of another name.
    let found = workspace.folder(folder);
    let has_other_file = found.files.iter().any(|file| file.kind.is_foreign());
    if found.exists && (dependency.names_other_file || has_other_file) {
        return;
    }

    let message = match found.exists {
        true => format!("`{}` has no `terragrunt.hcl`", shown(cx, folder)),
        false => format!("There is no unit `{}`", shown(cx, folder)),
    };

    let is_read = dependency.name.is_some() && !dependency.skips_outputs;
    let is_certain =
        dependency.is_enabled.is_some() && !dependency.may_vary && (is_read || !found.exists);
    report(cx, dependency.location.clone(), folder, is_certain, message);
}

fn check_source(cx: &mut Context, source: &Source, is_certain: bool) {
    if let (Some(ModuleSource::Local(_)), Some(folder)) = (&source.chosen, &source.folder)
        && !cx.workspace.folder(folder).exists
    {
        let message = format!("There is no folder `{}`", shown(cx, folder));
        report(
            cx,
            source.location.clone(),
            folder,
            is_certain && !source.may_vary,
            message,
        );
    }
}

fn report(cx: &mut Context, location: Location, path: &Path, is_certain: bool, message: String) {
    let top = cx.workspace.repository_of(&cx.folder.path);
    let is_inside = path.starts_with(top.as_deref().unwrap_or(&cx.folder.path));

    // Without git, what was walked may be any part of a repository.
    let has_git = top.is_some() && top == cx.workspace.git_top(&cx.folder.path);
    cx.report(
        &RULE,
        Severity::error_if(is_certain && (is_inside || !has_git)),
        location,
        message,
    );
}

fn shown(cx: &Context, path: &Path) -> String {
    relative_path(&cx.folder.path, path)
}
