//! The stretches of a file that hold sensitive values, which no output may show.
//!
//! Only what is written out is hidden: a reference to a sensitive value gives nothing away. Where
//! damage or a missing module leaves it open whether something is sensitive, it counts as such.

mod rule;
mod search;
mod spans;
mod surroundings;

pub use spans::SensitiveSpans;

use crate::workspace::Workspace;
use iac_model::{BodyItem, FileKind, Module, Source, SourceFile};
use iac_sema::Unit;
use iac_syntax::Span;
use rule::Rule;
use search::Search;
use std::sync::Arc;
use surroundings::Surroundings;

/// Finds sensitive stretches. Files of one module share some work if they are asked about in a row.
pub struct SensitiveFinder<'a> {
    workspace: &'a Workspace,
    unit: Option<Unit>,
}

impl<'a> SensitiveFinder<'a> {
    /// A finder that takes modules and schemas from `workspace`.
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            unit: None,
        }
    }

    /// The sensitive stretches of a text, which need not be what the workspace has at its path.
    pub fn spans_in(&mut self, source: &Source) -> SensitiveSpans {
        let Some(file) = self.parsed(source) else {
            return SensitiveSpans::default();
        };

        let module = self.workspace.module_of(&file);
        let mut search = Search {
            file: &file,
            found: Vec::new(),
        };
        search.add_sensitive_calls();

        match file.kind {
            FileKind::Variables => search.add_variable_file(module.as_deref()),
            FileKind::Terragrunt | FileKind::TerragruntStack | FileKind::Generic => {
                search.add_items(BodyItem::of_file(&file), Rule::Credentials);
                search.add_terragrunt_inputs(&self.workspace.secret_inputs(file.path()));
            }
            FileKind::Configuration
            | FileKind::Test
            | FileKind::Mocks
            | FileKind::Query
            | FileKind::Components
            | FileKind::Deployments => {
                let workspace = self.workspace;
                let unit = module.map(|module| self.unit_of(&module));
                let surroundings = Surroundings::new(workspace, &file, unit);
                search.add_definitions(&surroundings);
            }
        }

        if file.definitions.is_empty() && file.kind != FileKind::Variables {
            search.add_damage(Span::new(0, file.text().len()), Rule::Credentials);
        }
        SensitiveSpans::new(search.found)
    }

    fn parsed(&self, source: &Source) -> Option<Arc<SourceFile>> {
        let kind = FileKind::of(&source.path)?;
        if let Some(file) = self.workspace.file(&source.path)
            && file.source.text == source.text
        {
            return Some(file);
        }

        let copy = Source::new(source.path.clone(), source.text.clone());
        Some(Arc::new(SourceFile::parse(copy, kind, None)))
    }

    fn unit_of(&mut self, module: &Module) -> &Unit {
        self.unit.take_if(|unit| {
            (unit.root().run_folder(), unit.root().file_kind)
                != (module.run_folder(), module.file_kind)
        });
        self.unit
            .get_or_insert_with(|| self.workspace.unit_of_module(module))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Project, workspace};

    const VARIABLES: &str = "variable \"db\" { sensitive = true }\n\
                             variable \"once\" { ephemeral = true }\n\
                             variable \"size\" {}\n";

    /// Asserts that the first file shows no `HIDDEN`, and every `SHOWN`.
    fn check(files: &[(&str, &str)]) {
        let project = Project::with(files);
        let (name, text) = files[0];
        let source = Source::new(project.path(name), text.into());

        let spans = SensitiveFinder::new(&workspace()).spans_in(&source);
        let masked = spans.mask(text, Span::new(0, text.len()));

        assert!(!masked.contains("HIDDEN"), "{masked}");
        assert_eq!(
            masked.matches("SHOWN").count(),
            text.matches("SHOWN").count(),
            "{masked}"
        );
        assert_eq!(masked.lines().count(), text.lines().count());
        assert_eq!(masked.chars().count(), text.chars().count());
    }

    #[test]
    fn values_of_sensitive_variables_are_hidden_in_variable_files() {
        let native = "db = {\n  HIDDEN = \"é HIDDEN\"\n}\nonce = <<E\nHIDDEN\nE\n\
                      bd = \"HIDDEN\"\nsize = \"SHOWN\"\n";
        let json = r#"{"db": ["HIDDEN"], "size": "SHOWN"}"#;

        check(&[("a.tfvars", native), ("main.tf", VARIABLES)]);
        check(&[("env/a.tfvars.json", json), ("main.tf", VARIABLES)]);
    }

    #[test]
    fn in_doubt_a_variable_file_is_hidden() {
        let unclosed = "size = <<E\ndb = \"HIDDEN\nHIDDEN==\n";

        check(&[("a.tfvars", unclosed), ("main.tf", VARIABLES)]);
        check(&[("a.tfvars", "SHOWN = \"HIDDEN\"\n")]);
        check(&[
            ("a.tfvars", "db = \"HIDDEN\""),
            ("main.tf", "variable \"db {\n"),
        ]);
        check(&[
            ("a.tfvars", "size = \"SHOWN\n"),
            ("main.tf", "variable \"size\" {}"),
        ]);
    }

    #[test]
    fn tests_hide_what_they_give_to_sensitive_variables() {
        let test = "variables {\n  db = \"HIDDEN\"\n  size = \"SHOWN\"\n}\n\
                    run \"a\" {\n  variables {\n    once = \"HIDDEN-${var.SHOWN}\"\n  }\n}\n";

        check(&[("tests/a.tftest.hcl", test), ("main.tf", VARIABLES)]);
    }

    #[test]
    fn literals_are_hidden_wherever_a_configuration_says_so() {
        let text = r#"
variable "a" {
  default     = "HIDDEN"
  description = "SHOWN"
}
variable "b" { default = "SHOWN" }
output "o" {
  value     = { SHOWN = "HIDDEN${var.SHOWN}HIDDEN", all = [for SHOWN in var.b : SHOWN] }
  sensitive = true
}
locals {
  a = [sensitive("HIDDEN"), "SHOWN"]
}
module "m" {
  source = "./m"
  db     = ["HIDDEN", var.SHOWN]
  size   = "SHOWN"
}
provider "aws" {
  region     = "SHOWN"
  secret_key = "HIDDEN"
}
resource "aws_ssm_parameter" "a" {
  name  = "SHOWN"
  value = "HIDDEN"
  provisioner "file" {
    connection {
      host        = "SHOWN"
      private_key = "HIDDEN"
    }
  }
}
"#;
        let marking = "variable \"a\" { sensitive = true }";

        check(&[
            ("main.tf", text),
            ("override.tf", marking),
            ("m/main.tf", VARIABLES),
        ]);
    }

    #[test]
    fn damage_is_hidden_only_near_something_sensitive() {
        for text in [
            "variable \"a\" {\n  default = \"HIDDEN\n  sensitive = true\n}\n",
            "variable \"a\" {\n  sensitive = true\n}\n  default = \"HIDDEN\"\n}\n",
            "variable \"a\"\n  sensitive = true\n  default = \"HIDDEN\" x\n}\n",
            "resource \"aws_ssm_parameter\" \"a\" {\n  value \"HIDDEN\n}\n",
            "locals {\n  a = \"SHOWN\n}\n",
        ] {
            check(&[("main.tf", text)]);
        }
    }
}
