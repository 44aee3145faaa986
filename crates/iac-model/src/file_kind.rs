//! What a file is, by its name.

use crate::address::Dialect;
use crate::section::Section;
use std::ffi::OsString;
use std::path::Path;

/// The kinds of file that we read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Configuration,
    Variables,
    Test,
    /// `*.tfmock.hcl`, which holds the body of a `mock_provider`.
    Mocks,
    /// `*.tfquery.hcl`.
    Query,
    /// `*.tfcomponent.hcl`, once named `*.tfstack.hcl`.
    Components,
    /// `*.tfdeploy.hcl`.
    Deployments,
    /// `terragrunt.hcl`, or its JSON form.
    Terragrunt,
    /// `terragrunt.stack.hcl`.
    TerragruntStack,
    /// Any other HCL, of which we know only the syntax unless a Terragrunt unit reads it.
    Generic,
}

/// A variable file that Terraform loads without being asked. Files load in this type's order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AutomaticVariables {
    /// `terraform.tfvars`
    Default,
    /// `terraform.tfvars.json`
    DefaultJson,
    /// `*.auto.tfvars` or its JSON form, hidden or not, by name.
    Auto(OsString),
}

impl FileKind {
    /// The kinds whose files make a module of their own, beside a folder's configuration.
    pub const SIDE_KINDS: [Self; 3] = [Self::Query, Self::Components, Self::Deployments];

    /// The kind of file that this name is. Like Terraform, we pass over most hidden files.
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy();
        if name.starts_with('.') {
            return AutomaticVariables::of(path).map(|_| Self::Variables);
        }

        let native = name.strip_suffix(".json").unwrap_or(&name);
        let tests = [
            ".tftest.hcl",
            ".tofutest.hcl",
            ".tftest.json",
            ".tofutest.json",
        ];
        if native.ends_with(".tfvars") {
            Some(Self::Variables)
        } else if native.ends_with(".tf") || native.ends_with(".tofu") {
            Some(Self::Configuration)
        } else if tests.iter().any(|ending| name.ends_with(ending)) {
            Some(Self::Test)
        } else if name.ends_with(".tfmock.hcl") {
            Some(Self::Mocks)
        } else if name.ends_with(".tfquery.hcl") {
            Some(Self::Query)
        } else if name.ends_with(".tfcomponent.hcl") || name.ends_with(".tfstack.hcl") {
            Some(Self::Components)
        } else if name.ends_with(".tfdeploy.hcl") {
            Some(Self::Deployments)
        } else if native == "terragrunt.hcl" {
            Some(Self::Terragrunt)
        } else if name == "terragrunt.stack.hcl" {
            Some(Self::TerragruntStack)
        } else if name.ends_with(".hcl") {
            Some(Self::Generic)
        } else {
            None
        }
    }

    /// The section of such a file's own body.
    pub fn section(self) -> Section {
        match self {
            Self::Configuration => Section::File,
            Self::Variables => Section::VariableFile,
            Self::Test => Section::TestFile,
            Self::Mocks => Section::MockProvider,
            Self::Query => Section::QueryFile,
            Self::Components => Section::ComponentFile,
            Self::Deployments => Section::DeploymentFile,
            Self::Terragrunt | Self::TerragruntStack | Self::Generic => Section::Unknown,
        }
    }

    /// What the top level of such a file may hold, if it is one of Terraform's with blocks.
    pub fn schema(self) -> Option<iac_schema::Block<'static>> {
        match self {
            Self::Configuration => Some(iac_schema::configuration_file()),
            Self::Test => Some(iac_schema::test_file()),
            Self::Mocks => Some(iac_schema::language_file("mocks")),
            Self::Query => Some(iac_schema::language_file("queries")),
            Self::Components => Some(iac_schema::language_file("components")),
            Self::Deployments => Some(iac_schema::language_file("deployments")),
            Self::Variables | Self::Terragrunt | Self::TerragruntStack | Self::Generic => None,
        }
    }

    /// What first words mean throughout such a file, if that is not what they mean in a module.
    pub fn dialect(self) -> Option<Dialect> {
        match self {
            Self::Test | Self::Mocks => Some(Dialect::Test),
            Self::Query => Some(Dialect::Query),
            Self::Components => Some(Dialect::Components),
            Self::Deployments => Some(Dialect::Deployments),
            _ => None,
        }
    }

    /// Whether its blocks are the declarations of a module.
    pub fn declares(self) -> bool {
        self == Self::Configuration || Self::SIDE_KINDS.contains(&self)
    }

    /// Whether it is HCL that Terraform itself does not read.
    pub fn is_foreign(self) -> bool {
        matches!(
            self,
            Self::Terragrunt | Self::TerragruntStack | Self::Generic
        )
    }
}

impl AutomaticVariables {
    /// `None` for a file that has to be named with `-var-file`.
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?;

        match &*name.to_string_lossy() {
            "terraform.tfvars" => Some(Self::Default),
            "terraform.tfvars.json" => Some(Self::DefaultJson),
            text if text.ends_with(".auto.tfvars") || text.ends_with(".auto.tfvars.json") => {
                Some(Self::Auto(name.to_owned()))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_files_are_passed_over_unless_they_load_variables() {
        let kind = |name: &str| FileKind::of(Path::new(name));

        assert_eq!(kind(".local.auto.tfvars.json"), Some(FileKind::Variables));
        assert_eq!(kind(".local.tfvars"), None);
        assert_eq!(kind(".main.tf"), None);
        assert_eq!(kind("a.tftest.json"), Some(FileKind::Test));
    }

    #[test]
    fn only_exact_names_load_by_themselves_and_the_default_ones_first() {
        let rank = |name: &str| AutomaticVariables::of(Path::new(name));

        assert_eq!(rank("terraform.tfvars.old.tfvars"), None);
        assert_eq!(rank("a.auto.tfvars.b.tfvars"), None);
        assert!(rank("terraform.tfvars") < rank("terraform.tfvars.json"));
        assert!(rank("terraform.tfvars.json") < rank(".a.auto.tfvars"));
    }
}
