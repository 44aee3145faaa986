//! `shared-state`.

use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_sema::relative_path;

static RULE: Rule = Rule {
    code: "shared-state",
    severity: Severity::Warning,
    reach: Reach::Unit,
    summary: "Two roots keep their state in the same place",
    explanation: "\
Each finds the other's resources in the state, and plans to destroy them. This mostly comes from copying
a root and keeping its `key`.

Only backends whose place is known in full are compared. If `init` is given another key, or each root
has workspaces of its own, silence the finding.",
    wrong: r#"
#- main.tf
terraform {
  backend "s3" {
    bucket = "acme-state"
    key    = "network.tfstate"
  }
}
#- network/main.tf
terraform {
  backend "s3" {
    bucket = "acme-state"
    key    = "network.tfstate"
  }
}
"#,
    right: r#"
#- main.tf
terraform {
  backend "s3" {
    bucket = "acme-state"
    key    = "app.tfstate"
  }
}
#- network/main.tf
terraform {
  backend "s3" {
    bucket = "acme-state"
    key    = "network.tfstate"
  }
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE, Check::Unit(check));

const MAX_RELATED: usize = 5;

fn check(cx: &mut Context) {
    let (workspace, root) = (cx.workspace, &cx.folder.path);
    let Some(backend) = workspace.backend_location(root) else {
        return;
    };

    let rivals = workspace.rivals_for_state(root);
    let Some(first) = rivals.first() else {
        return;
    };

    let others = match rivals.len() {
        1 => format!("`{}` keeps its", relative_path(root, first)),
        count => format!(
            "`{}` and {} more keep their",
            relative_path(root, first),
            count - 1
        ),
    };
    let message =
        format!("{others} state in the same place, so each root would destroy what the other made");

    // A backend that is included is right for most of the units that share it.
    let is_own = backend.path().parent() == Some(root);
    let location = match workspace.unit_config(root) {
        Some(unit) if !is_own => unit.location(),
        _ => backend,
    };

    let finding = cx.warning(&RULE, location, message);
    for rival in rivals.iter().take(MAX_RELATED) {
        if let Some(backend) = workspace.backend_location(rival) {
            finding.see(
                backend,
                format!("The backend of `{}`", relative_path(root, rival)),
            );
        }
    }
}
