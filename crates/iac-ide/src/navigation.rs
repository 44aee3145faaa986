//! Definitions, references and highlights.

use crate::Document;
use crate::cursor::Cursor;
use crate::occurrences::{Usage, called, files_in_reach, occurrences_in, symbol_at};
use iac_model::{Address, Kind, Location, Module};
use iac_syntax::Span;

pub fn definition(document: Document, offset: u32) -> Vec<Location> {
    let cursor = Cursor::new(document.file, offset);
    let definitions = |module: &Module, address: &Address| {
        module.get(address).map(|found| {
            found
                .definitions()
                .map(|each| each.file.at(each.node.name_span))
                .collect::<Vec<_>>()
        })
    };
    let named = symbol_at(document, offset)
        .and_then(|(_, symbol)| definitions(&symbol.module, &symbol.address));
    let found = named.or_else(|| {
        // Any other part of a path leads to what the path starts with.
        if let Some((root, steps)) = cursor.exprs.last().and_then(|expr| expr.as_path()) {
            let address = Address::of_path(
                &root.text,
                steps,
                document.file.kind == iac_model::FileKind::Test,
            )
            .0;
            return cursor
                .iterator(&root.text)
                .map(|binding| vec![document.file.at(binding.name.span)])
                .or_else(|| definitions(&*document.module()?, &address));
        }
        let module = document.module()?;
        let call = cursor.declaration(&module).filter(|call| {
            call.kind() == Kind::Module
                && cursor
                    .attribute
                    .is_some_and(|each| each.name.text == "source")
        })?;
        Some(vec![
            crate::links::entry_file(&*called(document.workspace, call)?)?.at(Span::default()),
        ])
    });
    found.unwrap_or_default()
}

/// Needs the workspace index, to find callers.
pub fn references(document: Document, offset: u32, with_definitions: bool) -> Vec<Location> {
    let Some((_, symbol)) = symbol_at(document, offset) else {
        return Vec::new();
    };
    let files = files_in_reach(document.workspace, &symbol.module);
    let all = files
        .iter()
        .flat_map(|file| occurrences_in(document.workspace, file, &symbol));
    all.filter(|(_, usage)| with_definitions || *usage != Usage::Definition)
        .map(|(location, _)| location)
        .collect()
}

/// Each place in this file, and whether it is the definition.
pub fn highlights(document: Document, offset: u32) -> Vec<(Span, bool)> {
    let found = symbol_at(document, offset)
        .map(|(_, symbol)| occurrences_in(document.workspace, document.file, &symbol));
    found
        .into_iter()
        .flatten()
        .map(|(location, usage)| (location.span, usage == Usage::Definition))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    const CHILD: &str =
        "#- net/main.tf\nvariable \"cidr\" {}\noutput \"id\" { value = var.cidr }\n";

    fn places(fixture: &str, find: fn(Document, u32) -> Vec<Location>) -> Vec<String> {
        let fixture = Fixture::new(fixture);
        find(fixture.document(), fixture.offset)
            .iter()
            .map(|location| fixture.place(location))
            .collect()
    }

    #[test]
    fn definitions_cross_modules_and_kinds_of_file() {
        let call = "#- main.tf\nmodule \"net\" {\n  source = \"./net\"\n  cidr = 1\n}\nlocals { a = module.net.id }\n";
        assert_eq!(
            places(
                &format!("{}{CHILD}", call.replace("cidr", "$0cidr")),
                definition
            ),
            ["net/main.tf:1 cidr"]
        );
        assert_eq!(
            places(
                &format!("{}{CHILD}", call.replace(".id", ".$0id")),
                definition
            ),
            ["net/main.tf:2 id"]
        );
        assert_eq!(
            places(
                &format!("{CHILD}#- net/env/a.tfvars\n$0cidr = 1\n"),
                definition
            ),
            ["net/main.tf:1 cidr"]
        );
        assert_eq!(
            places(
                "locals {\n  a = [for local in [] : $0local.a]\n}\n",
                definition
            ),
            ["main.tf:2 local"]
        );
    }

    #[test]
    fn references_reach_callers_and_half_typed_code() {
        let files = format!(
            "{}#- main.tf\nmodule \"net\" {{\n  source = \"./net\"\n  cidr = f(\n}}\n",
            CHILD.replacen("cidr", "$0cidr", 1)
        );
        assert_eq!(
            places(&files, |document, offset| references(
                document, offset, false
            )),
            ["main.tf:3 cidr", "net/main.tf:2 cidr"]
        );
        let fixture = Fixture::new(&files);
        assert_eq!(
            highlights(fixture.document(), fixture.offset)
                .iter()
                .map(|(_, is_definition)| *is_definition)
                .collect::<Vec<_>>(),
            [true, false]
        );
    }
}
