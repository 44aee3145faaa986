//! `invalid-provider`.

mod configurations;
mod passing;
mod requirements;

use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};

static RULE: Rule = Rule {
    code: "invalid-provider",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "A provider is required, configured or passed to a module in a way that is refused",
    explanation: "\
A call must pass every alias in the module's `configuration_aliases`, and only providers of the same
source. A module that configures a provider itself cannot be given that provider, and its call cannot
have `count`, `for_each` or `depends_on`.",
    wrong: r#"
#- main.tf
module "copy" {
  source = "./copy"
}
#- copy/main.tf
terraform {
  required_providers {
    aws = { source = "hashicorp/aws", configuration_aliases = [aws.replica] }
  }
}
"#,
    right: r#"
#- main.tf
module "copy" {
  source    = "./copy"
  providers = { aws.replica = aws }
}
#- copy/main.tf
terraform {
  required_providers {
    aws = { source = "hashicorp/aws", configuration_aliases = [aws.replica] }
  }
}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(
    RULE,
    Check::Declaration(requirements::check),
    Check::Declaration(configurations::check_block),
    Check::Module(configurations::check_uses),
    Check::Unit(passing::check),
);
