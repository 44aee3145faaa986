//! Renaming a declaration everywhere, or refusing with the reason.

mod across_roots;
mod doubts;
mod error;
mod hidden;
mod moved;
mod outside;

pub use doubts::{Doubt, Reason, describe_doubts};
pub use error::RenameError;

use crate::document::Document;
use crate::occurrences::flow::{self, Certainty, Flow};
use crate::occurrences::{Symbol, Usage, files_in_reach, occurrences_in, symbol_at};
use iac_edit::{Change, FileEdit};
use iac_model::{Address, FileKind, Kind, Location, check_variable_name};
use iac_syntax::{Span, is_identifier};
use iac_workspace::{Workspace, discover};
use std::path::PathBuf;

/// A new name, wherever it certainly belongs.
#[derive(Default)]
pub struct Rename {
    /// It has passed its check.
    pub change: Change,
    pub doubts: Vec<Doubt>,
}

/// The name that would change.
pub fn prepare(document: Document, offset: u32) -> Result<Span, RenameError> {
    let (span, _) = subject(document, offset)?;
    Ok(span)
}

/// Gives the thing at `offset` a new name. It needs the workspace's index, to find callers, and
/// looks for other uses in all that is below `project`.
pub fn rename(
    document: Document,
    offset: u32,
    name: &str,
    project: &[PathBuf],
) -> Result<Rename, RenameError> {
    let workspace = document.workspace;
    let (_, old) = subject(document, offset)?;
    if old.address.name == name {
        return Ok(Rename::default());
    }
    let new = with_name(&old, name)?;

    let mut rename = Rename::default();
    for file in &files_in_reach(workspace, &old.module) {
        let in_file = rename_in(Document { file, workspace }, &old, &new, &mut rename.doubts)?;
        rename.change = rename.change.and(in_file);
    }

    let mut flow = Flow::default();
    match old.address.kind {
        Kind::Output => flow = flow::follow(workspace, &old),
        Kind::Resource | Kind::Module => {
            let moved = moved::record(&old.module, &old.address, &new.address)?;
            rename.change = rename.change.and(moved);
        }
        _ => {}
    }
    rename = rename.with_reads(flow.places, name);

    let (in_other_roots, doubts) = across_roots::through_states(workspace, &old, name);
    rename.change = rename.change.and(in_other_roots);
    rename.doubts.extend(doubts);
    rename
        .doubts
        .extend(across_roots::computed_inputs(workspace, &old));

    let folders = discover(workspace, project).folders;
    refuse_links(workspace, &rename.change, &folders)?;
    rename.change.check()?;

    let search = outside::Search {
        workspace,
        symbol: &old,
        exports: &flow.exports,
    };

    for doubt in search.doubts_in(&folders) {
        if !across_roots::is_joined(workspace, &doubt)
            && rename.doubts.iter().all(|known| known.place != doubt.place)
        {
            rename.doubts.push(doubt);
        }
    }

    Ok(rename)
}

impl Rename {
    /// Takes in the places to which a module's value led.
    fn with_reads(mut self, places: Vec<(Location, Certainty)>, name: &str) -> Self {
        let edits = self.change.edits();

        for (place, certainty) in places {
            let is_here = |known: &FileEdit| {
                known.source.path == place.path() && known.edit.span == place.span
            };
            if edits.iter().any(is_here) {
                continue;
            }

            let reason = match certainty {
                Certainty::Certain => {
                    self.change = self.change.and(Change::replace_name(&place, name));
                    continue;
                }
                Certainty::Mixed => Reason::Mixed,
                Certainty::Lost => Reason::Lost,
            };
            self.doubts.push(Doubt { place, reason });
        }
        self
    }
}

/// A file that two modules share cannot be changed for one of them.
fn refuse_links(
    workspace: &Workspace,
    change: &Change,
    folders: &[PathBuf],
) -> Result<(), RenameError> {
    if let Some(link) = change.sources().find(|source| source.path.is_symlink()) {
        return Err(RenameError::Linked(link.name().into_owned()));
    }

    for folder in folders {
        let folder = workspace.folder(folder);
        for source in change.sources() {
            if let Some(link) = folder.link_to(&source.path) {
                return Err(RenameError::Shared {
                    name: source.name().into_owned(),
                    link: link.to_owned(),
                });
            }
        }
    }
    Ok(())
}

fn subject(document: Document, offset: u32) -> Result<(Span, Symbol), RenameError> {
    let (span, symbol) = symbol_at(document, offset).ok_or(RenameError::NoName)?;
    let kind = symbol.address.kind;

    if matches!(kind, Kind::Provider | Kind::Check | Kind::Run) {
        return Err(RenameError::UnsupportedKind(kind));
    }
    if document.workspace.is_installed(&symbol.module.folder) {
        return Err(RenameError::Installed(symbol.address));
    }
    let Some(declaration) = symbol.module.get(&symbol.address) else {
        return Err(RenameError::Undeclared(symbol.address));
    };

    let file = declaration.base().file;
    if file.source.origin.is_some() || file.path().parent() != Some(&symbol.module.folder) {
        return Err(RenameError::Supplied {
            place: declaration.location(),
            address: symbol.address.clone(),
        });
    }

    // Its instances are kept in the state under its name, and no `moved` block can follow them.
    if declaration.section() == iac_model::Section::Component {
        return Err(RenameError::Component(symbol.address.clone()));
    }
    Ok((span, symbol))
}

fn with_name(old: &Symbol, name: &str) -> Result<Symbol, RenameError> {
    if !is_identifier(name) {
        return Err(RenameError::InvalidName);
    }
    if old.address.kind == Kind::Variable {
        check_variable_name(name)?;
    }

    Ok(Symbol {
        module: old.module.clone(),
        address: Address::new(old.address.kind, old.address.ty.clone(), name),
    })
}

fn rename_in(
    document: Document,
    old: &Symbol,
    new: &Symbol,
    doubts: &mut Vec<Doubt>,
) -> Result<Change, RenameError> {
    let found = occurrences_in(document, old);
    hidden::refuse_hidden_use(document, &old.address.name, &found)?;
    refuse_clash(document, new)?;

    let mut changes = Vec::new();
    for occurrence in found
        .iter()
        .filter(|occurrence| occurrence.usage != Usage::History)
    {
        let place = &occurrence.location;

        match across_roots::doubt_about(document, old, place) {
            Some(reason) => doubts.push(Doubt {
                place: place.clone(),
                reason,
            }),
            None => changes.push(Change::replace_name(place, &new.address.name)),
        }
    }

    Ok(changes.into_iter().collect())
}

fn refuse_clash(document: Document, new: &Symbol) -> Result<(), RenameError> {
    // A value that is already given for the new name would clash, or silently take effect.
    let gives_values =
        new.address.kind == Kind::Variable && document.file.kind != FileKind::Configuration;

    for occurrence in occurrences_in(document, new) {
        if gives_values || occurrence.usage == Usage::Definition {
            return Err(RenameError::Taken {
                address: new.address.clone(),
                place: occurrence.location,
            });
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;
    use expect_test::expect;

    /// The changed files, or else the doubts or the reason for the refusal.
    pub(super) fn renamed(fixture: &str, name: &str) -> String {
        let fixture = Fixture::new(fixture);
        match rename(fixture.document(), fixture.offset, name, &fixture.project()) {
            Ok(rename) if rename.doubts.is_empty() => fixture.edited(&rename.change),
            Ok(rename) => describe_doubts(&rename.doubts),
            Err(reason) => reason.to_string(),
        }
    }

    #[test]
    fn a_variable_is_renamed_in_callers_values_tests_overrides_and_json() {
        let files = r#"
#- main.tf
module "net" {
  source = "./net"
  cidr   = "cidr"
}
#- net/main.tf
variable "$0cidr" {}
locals { a = [for var in [var.cidr] : "${var.cidr}"] }
#- net/x_override.tf
variable "cidr" { default = 1 }
#- net/more.tf.json
{"output": {"o": {"value": "\"${var.cidr}"}}}
#- net/a.tfvars
cidr = 2
#- net/tests/a.tftest.hcl
variables { cidr = 3 }
"#;
        expect![[r##"
            #- main.tf
            module "net" {
              source = "./net"
              range   = "cidr"
            }
            #- net/a.tfvars
            range = 2
            #- net/main.tf
            variable "range" {}
            locals { a = [for var in [var.range] : "${var.cidr}"] }
            #- net/more.tf.json
            {"output": {"o": {"value": "\"${var.range}"}}}
            #- net/tests/a.tftest.hcl
            variables { range = 3 }
            #- net/x_override.tf
            variable "range" { default = 1 }
        "##]]
        .assert_eq(&renamed(files, "range"));
    }

    #[test]
    fn an_output_is_renamed_in_every_form_of_reading_it() {
        let files = r#"
module "net" {
  source   = "./net"
  for_each = var.zones
}
locals {
  a = [module.net["x"].id, module.net[local.i]["id"], module.net.x.id]
  b = [for n in module.net : n.id]
}
resource "t_a" "a" {
  for_each = module.net
  name     = each.value.id
}
#- more.tf.json
{"locals": {"c": "${module.net.x[\"id\"]}"}}
#- net/main.tf
output "$0id" { value = 1 }
"#;
        expect![[r##"
            #- main.tf
            module "net" {
              source   = "./net"
              for_each = var.zones
            }
            locals {
              a = [module.net["x"].key, module.net[local.i]["key"], module.net.x.key]
              b = [for n in module.net : n.key]
            }
            resource "t_a" "a" {
              for_each = module.net
              name     = each.value.key
            }
            #- more.tf.json
            {"locals": {"c": "${module.net.x[\"key\"]}"}}
            #- net/main.tf
            output "key" { value = 1 }
        "##]]
        .assert_eq(&renamed(files, "key"));
    }

    #[test]
    fn an_output_may_have_the_name_of_a_keyword() {
        for name in ["count", "source", "depends_on", "validation", "value"] {
            let files = format!(
                r#"
module "net" {{
  source = "./net"
  count  = 2
}}
locals {{ {name} = [module.net[0].{name}, module.net[*].{name}] }}
#- net/main.tf
output "$0{name}" {{ value = 1 }}
"#
            );

            let result = renamed(&files, "x");
            let reads = format!("{name} = [module.net[0].x, module.net[*].x]");
            assert!(result.contains(&reads), "{result}");
            assert!(
                result.contains("source = \"./net\"\n  count  = 2"),
                "{result}"
            );
        }
    }

    #[test]
    fn a_local_or_an_input_may_have_the_name_of_a_keyword() {
        let local = "locals {\n  $0provider = 1\n  depends_on = local.provider\n}\n";
        assert!(renamed(local, "x").ends_with("{\n  x = 1\n  depends_on = local.x\n}\n"));

        let input = r#"
module "net" {
  source     = "./net"
  validation = 1
}
#- net/main.tf
variable "$0validation" {}
"#;
        assert!(renamed(input, "x").contains("\n  x = 1\n"));
    }

    #[test]
    fn refusals_give_the_reason() {
        let two = "variable \"$0a\" {}\nvariable \"b\" {}\n";
        assert!(renamed(two, "b").contains("already exists, in main.tf on line 2"));
        assert!(renamed(two, "1 x").contains("starts with a letter"));
        assert!(renamed(two, "count").contains("meaning of its own"));

        let installed = "#- .terraform/modules/m/main.tf\nvariable \"$0a\" {}\n";
        assert!(renamed(installed, "c").contains("installed module"));
    }

    #[test]
    fn a_rename_that_fails_its_check_is_refused() {
        let files = r#"
module "net" {
  source = "./net"
  a      = 1
  b      = 2
}
#- net/main.tf
variable "$0a" {}
"#;
        let reason = renamed(files, "b");
        assert!(
            reason.starts_with("The rename cannot be made safely"),
            "{reason}"
        );
    }

    #[test]
    fn an_output_is_renamed_where_a_test_overrides_its_module() {
        let files = r#"
#- main.tf
module "net" { source = "./net" }
output "network" { value = module.net.$0id }
#- net/main.tf
output "id" { value = "real" }
#- tests/a.tftest.hcl
run "first" {
  override_module {
    target  = module.net
    outputs = { id = "fake" }
  }
}
"#;
        let result = renamed(files, "name");
        assert!(
            result.contains(r#"outputs = { name = "fake" }"#),
            "{result}"
        );
    }
}
