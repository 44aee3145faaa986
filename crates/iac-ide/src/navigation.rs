//! Definitions, references and highlights.

use crate::document::Document;
use crate::entry_files::entry_file;
use crate::occurrences::flow::{self, Certainty};
use crate::occurrences::{Usage, files_in_reach, occurrences_in, symbol_at};
use iac_model::{Declaration, Kind, Location, Site, Slot};
use iac_syntax::Span;

/// Whether [`references`] lists definitions too.
#[derive(Clone, Copy, PartialEq)]
pub enum Definitions {
    Include,
    Exclude,
}

/// A place in the open file that names the same thing as the cursor.
pub struct Highlight {
    pub span: Span,
    pub is_definition: bool,
}

/// Where the thing at `offset` is declared, followed by its overrides.
pub fn definition(document: Document, offset: u32) -> Vec<Location> {
    // A name in a file that units share stands for a declaration in the module of each.
    let mut places = Vec::new();
    for (_, symbol) in crate::occurrences::symbols_at(document, offset) {
        for place in symbol
            .module
            .get(&symbol.address)
            .map(names_of)
            .unwrap_or_default()
        {
            if !places.contains(&place) {
                places.push(place);
            }
        }
    }

    if !places.is_empty() {
        return places;
    }

    let site = Site::new(document.file, offset);
    if document.is_of_terragrunt()
        && let Some(place) = crate::terragrunt::destination(document, &site)
    {
        return vec![place];
    }

    start_of_path(document, &site)
        .or_else(|| Some(vec![called_file(document, &site)?]))
        .unwrap_or_default()
}

/// Every place that names the thing at `offset`. It needs the workspace's index, to find callers.
pub fn references(document: Document, offset: u32, definitions: Definitions) -> Vec<Location> {
    let Some((_, symbol)) = symbol_at(document, offset) else {
        let mut in_file = highlights(document, offset);
        in_file.retain(|place| !place.is_definition || definitions == Definitions::Include);
        return in_file
            .iter()
            .map(|place| document.file.at(place.span))
            .collect();
    };

    let mut found = Vec::new();
    for file in &files_in_reach(document.workspace, &symbol.module) {
        for occurrence in occurrences_in(Document { file, ..document }, &symbol) {
            if occurrence.usage != Usage::Definition || definitions == Definitions::Include {
                found.push(occurrence.location);
            }
        }
    }

    if symbol.address.kind == Kind::Output {
        for reader in crate::occurrences::readers_of_output(document.workspace, &symbol) {
            if reader
                .sources
                .iter()
                .any(|root| document.workspace.module(root).folder == symbol.module.folder)
                && !found.contains(&reader.location)
            {
                found.push(reader.location);
            }
        }

        for (place, certainty) in flow::follow(document.workspace, &symbol).places {
            if certainty != Certainty::Lost && !found.contains(&place) {
                found.push(place);
            }
        }
    }
    found
}

/// Each place in this file that names the thing at `offset`.
pub fn highlights(document: Document, offset: u32) -> Vec<Highlight> {
    let Some((_, symbol)) = symbol_at(document, offset) else {
        if !document.is_of_terragrunt() {
            return Vec::new();
        }

        let places = crate::terragrunt::namesakes(document.file, offset).into_iter();
        return places
            .map(|(span, is_definition)| Highlight {
                span,
                is_definition,
            })
            .collect();
    };

    occurrences_in(document, &symbol)
        .into_iter()
        .map(|occurrence| Highlight {
            span: occurrence.location.span,
            is_definition: occurrence.usage == Usage::Definition,
        })
        .collect()
}

/// A part of a path that names nothing itself leads to what the path starts with.
fn start_of_path(document: Document, site: &Site) -> Option<Vec<Location>> {
    let (root, _) = site.exprs.last()?.as_path()?;
    if let Some(iterator) = site.iterator(&root.text) {
        return Some(vec![document.file.at(iterator.name.span)]);
    }

    let module = document.module()?;
    Some(names_of(module.get(&site.reference()?.target)?))
}

/// A module call's `source` leads to the module.
fn called_file(document: Document, site: &Site) -> Option<Location> {
    let address = &site.definition()?.address;
    if address.kind != Kind::Module || site.slot() != Some(Slot::Source) {
        return None;
    }

    let module = document.module()?;
    let called = document.workspace.called_module(module.get(address)?)?;
    Some(entry_file(&called)?.at(Span::default()))
}

fn names_of(declaration: Declaration) -> Vec<Location> {
    declaration
        .definitions()
        .map(|definition| definition.file.at(definition.node.name_span))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    const CHILD: &str = r#"#- net/main.tf
variable "cidr" {}
output "id" { value = var.cidr }
"#;

    fn places(fixture: &str, find: fn(Document, u32) -> Vec<Location>) -> Vec<String> {
        let fixture = Fixture::new(fixture);
        let found = find(fixture.document(), fixture.offset);
        found
            .iter()
            .map(|location| fixture.place(location))
            .collect()
    }

    fn uses(document: Document, offset: u32) -> Vec<Location> {
        references(document, offset, Definitions::Exclude)
    }

    #[test]
    fn definitions_cross_modules_and_kinds_of_file() {
        let call = r#"
module "net" {
  source = "./net"
  cidr = 1
}
locals { a = module.net.id }
"#;
        let from = |word: &str| {
            let caller = call.replace(word, &format!("$0{word}"));
            places(&format!("{caller}{CHILD}"), definition)
        };
        assert_eq!(from("cidr"), ["net/main.tf:1 cidr"]);
        assert_eq!(from("id }"), ["net/main.tf:2 id"]);
        assert_eq!(from("./net"), ["net/main.tf:1 "]);

        let values = format!("{CHILD}#- net/env/a.tfvars\n$0cidr = 1\n");
        assert_eq!(places(&values, definition), ["net/main.tf:1 cidr"]);
    }

    #[test]
    fn an_iterator_hides_the_scope_of_its_name() {
        let files = "locals {\n  a = [for local in [] : $0local.a]\n}\n";
        assert_eq!(places(files, definition), ["main.tf:2 local"]);
    }

    #[test]
    fn references_reach_callers_and_half_typed_code() {
        let child = CHILD.replacen("cidr", "$0cidr", 1);
        let caller = "module \"net\" {\n  source = \"./net\"\n  cidr = f(\n}\n";
        let files = format!("{caller}{child}");
        assert_eq!(
            places(&files, uses),
            ["main.tf:3 cidr", "net/main.tf:2 cidr"]
        );

        let fixture = Fixture::new(&files);
        let found = highlights(fixture.document(), fixture.offset);
        let flags: Vec<bool> = found.iter().map(|place| place.is_definition).collect();
        assert_eq!(flags, [true, false]);
    }

    #[test]
    fn a_meta_argument_is_no_input_unless_it_is_escaped() {
        let files = r#"
module "net" {
  source = "./net"
  count  = 1
  _ {
    count = 2
  }
}
#- net/main.tf
variable "$0count" {}
"#;
        assert_eq!(places(files, uses), ["main.tf:5 count"]);
    }

    #[test]
    fn an_input_called_source_does_not_lead_to_the_module() {
        let files = r#"
module "net" {
  source = "./net"
  _ {
    source = "$0elsewhere"
  }
}
#- net/main.tf
"#;
        assert!(places(files, definition).is_empty());
    }

    #[test]
    fn addresses_name_blocks_inside_called_modules() {
        let files = r#"
module "net" {
  source = "./net"
  count  = 1
}
import {
  to = module.net[0].t_a.a
  id = 1
}
#- net/main.tf
resource "t_a" "$0a" {}
"#;
        assert_eq!(places(files, uses), ["main.tf:6 a"]);
    }

    #[test]
    fn tests_name_outputs_directly_and_through_runs() {
        let files = r#"
output "$0id" { value = 1 }
#- tests/a.tftest.hcl
run "first" {}
run "second" {
  assert {
    condition     = output.id == run.first["id"]
    error_message = ""
  }
}
"#;
        assert_eq!(places(files, uses), ["tests/a.tftest.hcl:4 id"; 2]);
    }
}
