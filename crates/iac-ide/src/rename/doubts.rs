//! The places that a rename may or may not concern. Only the user can tell.

use iac_edit::FileEdit;
use iac_model::Location;
use iac_syntax::Edit;
use std::fmt;

/// How many places a question names.
const MAX_NAMED: usize = 5;

/// A place that may use the old name.
pub struct Doubt {
    pub place: Location,
    pub reason: Reason,
}

/// Why a place is in doubt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    /// It reads the name from a value that is only sometimes the module.
    Mixed,
    /// The whole module goes somewhere that sees the names of its outputs.
    Lost,
    /// It sets a variable of this name, and nothing says for which root alone.
    Value,
    /// It reads an output of this name from some state.
    State,
    /// It reads a root's output that holds the whole module.
    Export,
    /// Terragrunt uses it for other modules too, or reads it as a key.
    SharedByUnits,
    /// An input of a Terragrunt unit sets the variable, or may, under a name that is computed.
    ComputedInput,
    /// A script or another tool's file has the name.
    Script,
}

impl Doubt {
    /// The edit that renames this place too, if the name is written there.
    pub fn edit(&self, new_name: &str) -> Option<FileEdit> {
        if matches!(
            self.reason,
            Reason::Lost | Reason::Export | Reason::ComputedInput
        ) || self.place.source.is_lossy
        {
            return None;
        }

        Some(FileEdit {
            source: self.place.source.clone(),
            edit: Edit::replace(self.place.span, new_name),
        })
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let what = match self.reason {
            Reason::Mixed => "reads the name from a value that is not always this module",
            Reason::Lost => "uses the whole module in a way that depends on its outputs' names",
            Reason::Value => "sets a variable of this name, perhaps for another root too",
            Reason::State => "reads an output of this name, perhaps from this root's state",
            Reason::Export => "may read the whole module from this root's state",
            Reason::SharedByUnits => {
                "has the name for this module, and perhaps for something else too"
            }
            Reason::ComputedInput => "may set the variable under a name that is not written there",
            Reason::Script => "has the name, perhaps for this root",
        };

        // Many roots have files of the same names.
        let folder = self.place.path().parent().and_then(|path| path.file_name());
        let folder = folder.unwrap_or_default().display();
        write!(formatter, "{folder}/{} {what}", self.place.describe())
    }
}

/// Names the first few places, as sentences.
pub fn describe_doubts(doubts: &[Doubt]) -> String {
    let mut text = "The rename may not be complete.".to_owned();
    for doubt in doubts.iter().take(MAX_NAMED) {
        text += &format!(" {doubt}.");
    }

    if doubts.len() > MAX_NAMED {
        text += &format!(" Other places in doubt: {}.", doubts.len() - MAX_NAMED);
    }
    text
}

#[cfg(test)]
mod tests {
    use crate::rename::tests::renamed;

    const CHILD: &str = "#- net/main.tf\noutput \"$0id\" { value = 1 }\n";
    const CALLS: &str = r#"module "net" { source = "./net" }
module "nets" {
  source   = "./net"
  for_each = var.zones
}
"#;

    fn with_caller(code: &str) -> String {
        renamed(&format!("{CALLS}{code}\n{CHILD}"), "key")
    }

    #[test]
    fn an_output_is_followed_through_values() {
        let reads = [
            "local.net.id",
            "lookup(local.net, \"id\", null)",
            "local.both.one[\"id\"]",
            "values(local.both.many)[*].id",
            "values(module.nets).*.id[0]",
            "[for n in flatten([[local.net], values(module.nets)]) : n.id]",
            "{ for k, n in local.both.many : k => n }[var.zone].id",
            "(var.on ? local.net : null).id",
            "try(merge(module.nets, {})[\"a\"], {}).id",
            "one(concat([local.net], [])).id",
            "\"%{ for n in module.nets }${n.id}%{ endfor }\"",
        ];

        for read in reads {
            let locals = "net = module.net\n  both = { one = local.net, many = module.nets }";
            let result = with_caller(&format!("locals {{\n  {locals}\n  a = {read}\n}}"));

            let expected = read.replace("id", "key");
            assert!(result.contains(&expected), "{read}: {result}");
            assert!(!result.contains("may not"), "{read}: {result}");
        }
    }

    #[test]
    fn an_output_is_followed_into_and_out_of_other_modules() {
        let result = with_caller(
            r#"module "app" {
  source = "./app"
  nets   = module.nets
}
locals { a = module.app.first.id }
#- app/main.tf
variable "nets" { type = map(object({ id = string })) }
output "first" { value = values(var.nets)[0] }
resource "t_a" "a" {
  for_each = var.nets
  name     = each.value.id
  dynamic "rule" {
    for_each = var.nets
    content { name = "${rule.value.id}${t_b.b.id}" }
  }
}"#,
        );

        for expected in [
            "module.app.first.key",
            "object({ key = string })",
            "each.value.key",
            "${rule.value.key}${t_b.b.id}",
        ] {
            assert!(result.contains(expected), "{expected}: {result}");
        }
    }

    #[test]
    fn a_module_that_is_only_passed_whole_is_no_obstacle() {
        let result = with_caller(
            r#"locals { depends_on = module.net }
output "all" {
  value      = { net = local.depends_on, id = var.a.id, n = length(module.nets) }
  depends_on = [module.net]
}"#,
        );
        assert_eq!(result, "#- net/main.tf\noutput \"key\" { value = 1 }\n");
    }

    #[test]
    fn where_a_value_cannot_be_followed_the_place_is_named() {
        let cases = [
            ("(var.on ? module.net : var.other).id", "not always"),
            ("merge(module.net, { id = 1 }).id", "not always"),
            ("jsonencode(module.nets)", "whole module"),
            ("module.net[var.name]", "whole module"),
            ("keys(module.net)", "whole module"),
            ("[for name, _ in module.net : name]", "whole module"),
            ("templatefile(\"a\", { net = module.net })", "whole module"),
            ("[local.a, module.net]", "whole module"),
        ];

        for (value, reason) in cases {
            let result = with_caller(&format!("locals {{ a = {value} }}"));
            assert!(result.contains("main.tf on line 6"), "{value}: {result}");
            assert!(result.contains(reason), "{value}: {result}");
        }
    }

    #[test]
    fn a_variable_that_other_callers_fill_otherwise_is_in_doubt() {
        let result = with_caller(
            r#"module "app" {
  source = "./app"
  net    = module.net
}
#- other/main.tf
module "app" {
  source = "../app"
  net    = { id = 1 }
}
#- app/main.tf
variable "net" {}
output "a" { value = var.net.id }"#,
        );
        assert!(result.contains("app/main.tf on line 2 reads"), "{result}");
    }
}
