//! Renaming a declaration everywhere, or refusing with the reason.

mod doubts;
mod moved;

use crate::Document;
use crate::occurrences::{Symbol, Usage, files_in_reach, occurrences_in, symbol_at};
use iac_lint::FileEdit;
use iac_model::{Address, FileKind, Kind, Location, RESERVED_VARIABLES};
use iac_syntax::{Edit, Span, is_identifier};

/// The name that would change.
pub fn prepare(document: Document, offset: u32) -> Result<Span, String> {
    subject(document, offset).map(|(span, _)| span)
}

fn subject(document: Document, offset: u32) -> Result<(Span, Symbol), String> {
    let (span, symbol) = symbol_at(document, offset)
        .ok_or("Put the cursor on the name of a resource, data source, module call, local value, variable or output")?;
    let address = &symbol.address;
    if matches!(address.kind, Kind::Provider | Kind::Check | Kind::Run) {
        return Err(format!("A {} cannot be renamed", address.kind.noun()));
    }
    if document.workspace.is_installed(&symbol.module.folder) {
        return Err(format!(
            "`{address}` belongs to an installed module, which the next `init` would overwrite"
        ));
    }
    match symbol.module.get(address) {
        Some(_) => Ok((span, symbol)),
        None => Err(format!("`{address}` is not declared")),
    }
}

/// Needs the workspace index, to find callers.
pub fn rename(document: Document, offset: u32, name: &str) -> Result<Vec<FileEdit>, String> {
    let (_, symbol) = subject(document, offset)?;
    let (old, new) = (
        &symbol.address,
        Address {
            name: name.into(),
            ..symbol.address.clone()
        },
    );
    if *old == new {
        return Ok(Vec::new());
    }
    if !is_identifier(name) {
        return Err(
            "A name starts with a letter or `_`, and holds only letters, digits, `_` and `-`"
                .to_owned(),
        );
    }
    if old.kind == Kind::Variable && RESERVED_VARIABLES.contains(&name) {
        return Err(format!(
            "`{name}` has a meaning of its own in a module call, so no variable can have that name"
        ));
    }
    let (workspace, renamed) = (
        document.workspace,
        Symbol {
            module: symbol.module.clone(),
            address: new.clone(),
        },
    );
    let files = files_in_reach(workspace, &symbol.module);
    let mut edits = Vec::new();
    for file in &files {
        let found = occurrences_in(workspace, file, &symbol);
        doubts::hidden_use(workspace, file, &symbol, &found)?;
        // A value that is already given for the new name would clash, or silently take effect.
        let clashes = |(_, usage): &(Location, Usage)| {
            *usage == Usage::Definition
                || (old.kind == Kind::Variable && file.kind != FileKind::Configuration)
        };
        if let Some((taken, _)) = occurrences_in(workspace, file, &renamed)
            .into_iter()
            .find(clashes)
        {
            return Err(format!("`{new}` already exists, in {}", taken.describe()));
        }
        let current = found
            .into_iter()
            .filter(|(_, usage)| *usage != Usage::History);
        edits.extend(current.map(|(location, _)| FileEdit {
            edit: Edit::replace(location.span, name),
            source: location.source,
        }));
    }
    match old.kind {
        Kind::Output => doubts::indirect_read(workspace, &symbol, &files)?,
        Kind::Resource | Kind::Module => edits.extend(moved::edits(&symbol.module, old, &new)?),
        _ => {}
    }
    match edits.iter().find(|each| each.source.path.is_symlink()) {
        Some(linked) => Err(format!(
            "{} is a link to a file that other modules may share",
            linked.source.name()
        )),
        None => Ok(edits),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;
    use expect_test::expect;

    pub(super) fn renamed(fixture: &str, name: &str) -> String {
        let fixture = Fixture::new(fixture);
        rename(fixture.document(), fixture.offset, name)
            .map_or_else(|reason| reason, |edits| fixture.edited(&edits))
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
#- main.tf
module "net" {
  source = "./net"
  count  = 2
}
locals { a = [module.net[0].id, module.net[*].id, module.net[local.i]["id"], [for n in module.net : n.id]] }
#- net/main.tf
output "$0id" { value = 1 }
"#;
        expect![[r##"
            #- main.tf
            module "net" {
              source = "./net"
              count  = 2
            }
            locals { a = [module.net[0].key, module.net[*].key, module.net[local.i]["key"], [for n in module.net : n.key]] }
            #- net/main.tf
            output "key" { value = 1 }
        "##]].assert_eq(&renamed(files, "key"));
        let indirect = files.replace(
            "locals {",
            "locals { all = module.net }\nlocals { first = local.all[0].id }\nlocals {",
        );
        assert!(renamed(&indirect, "key").contains("`id` in main.tf on line 6 may or may not"));
    }

    #[test]
    fn refusals_give_the_reason() {
        let two = "variable \"$0a\" {}\nvariable \"b\" {}\n";
        assert!(renamed(two, "b").contains("already exists, in main.tf on line 2"));
        assert!(renamed(two, "1 x").contains("starts with a letter"));
        assert!(renamed(two, "count").contains("meaning of its own"));
        assert!(
            renamed(&format!("{two}locals {{\n  x y = var.a\n}}\n"), "c").contains("syntax error")
        );
        assert!(
            renamed(
                "#- .terraform/modules/m/main.tf\nvariable \"$0a\" {}\n",
                "c"
            )
            .contains("installed module")
        );
    }
}
