//! `unit-cycle`.

use crate::context::Context;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_sema::relative_path;
use iac_terragrunt::UnitConfig;

static RULE: Rule = Rule {
    code: "unit-cycle",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "Terragrunt units wait for one another",
    explanation: "\
None of them can run first. Move what both need into a third unit. It is a warning if the dependency
rests on the environment or a feature flag.",
    wrong: r#"
#- terragrunt.hcl
dependencies {
  paths = ["network"]
}
#- network/terragrunt.hcl
dependencies {
  paths = [".."]
}
"#,
    right: r#"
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

const MAX_UNITS_NAMED: usize = 8;

pub(super) fn check(cx: &mut Context, unit: &UnitConfig) {
    for dependency in unit
        .dependencies
        .iter()
        .filter(|dependency| dependency.is_enabled != Some(false))
    {
        let Some(way) = dependency
            .folder
            .as_ref()
            .and_then(|first| cx.workspace.way_back(&unit.folder, first))
        else {
            continue;
        };

        let others = &way[..way.len() - 1];
        let mut names: Vec<String> = others
            .iter()
            .take(MAX_UNITS_NAMED)
            .map(|folder| relative_path(&unit.folder, folder))
            .collect();
        if others.len() > MAX_UNITS_NAMED {
            names.push(format!("{} more", others.len() - MAX_UNITS_NAMED));
        }

        let message = match names.is_empty() {
            true => "This unit waits for itself".to_owned(),
            false => format!(
                "This unit waits for itself, by way of {}",
                names.join(" → ")
            ),
        };

        let is_sure_step = |step: &[std::path::PathBuf]| {
            let Some(from) = cx.workspace.unit_config(&step[0]) else {
                return false;
            };
            from.dependencies
                .iter()
                .any(|next| next.folder.as_ref() == Some(&step[1]) && next.is_sure())
        };

        let is_certain = dependency.is_sure() && way.windows(2).all(is_sure_step);
        cx.report(
            &RULE,
            Severity::error_if(is_certain),
            dependency.location.clone(),
            message,
        );
    }
}
