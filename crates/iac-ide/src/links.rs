//! Links from types to their provider's documentation, and from sources to their modules.

use crate::Document;
use crate::occurrences::called;
use iac_model::{Declaration, Kind, Module, SourceFile};
use iac_syntax::{Span, is_identifier};
use iac_workspace::ModuleSchemas;
use std::path::PathBuf;

const DOCUMENTATION: &str = "https://registry.terraform.io";

#[derive(Debug, PartialEq)]
pub enum Destination {
    Web(String),
    File(PathBuf),
}

pub fn links(document: Document) -> Vec<(Span, Destination)> {
    let Some(module) = document
        .module()
        .filter(|_| document.file.kind == iac_model::FileKind::Configuration)
    else {
        return Vec::new();
    };
    let schemas = document.workspace.schemas(&module);
    let link = |definition: &iac_model::Definition| {
        let declaration = module.get(&definition.address)?;
        if declaration.kind() != Kind::Module {
            return Some((
                definition.block.labels.first()?.span,
                Destination::Web(documentation(&schemas, declaration)?),
            ));
        }
        let source = definition.body().value("source")?;
        let is_registry =
            |parts: &Vec<&str>| parts.len() == 3 && parts.iter().all(|part| is_identifier(part));
        let destination = match Some(source.as_str()?.split("//").next()?.split('/').collect())
            .filter(is_registry)
        {
            Some(parts) => Destination::Web(format!(
                "{DOCUMENTATION}/modules/{}/latest",
                parts.join("/")
            )),
            None => Destination::File(
                entry_file(&*called(document.workspace, declaration)?)?
                    .path()
                    .to_owned(),
            ),
        };
        Some((source.span, destination))
    };
    document.file.definitions.iter().filter_map(link).collect()
}

/// The file to open for a module.
pub(crate) fn entry_file(module: &Module) -> Option<&SourceFile> {
    module
        .files
        .iter()
        .find(|file| file.source.name().starts_with("main."))
        .or(module.files.first())
        .map(|file| &**file)
}

fn documentation(schemas: &ModuleSchemas, block: Declaration) -> Option<String> {
    let section = match block.kind() {
        Kind::Resource => "resources",
        Kind::Data => "data-sources",
        Kind::Ephemeral => "ephemeral-resources",
        Kind::Provider => "",
        _ => return None,
    };
    let name = if section.is_empty() {
        block.address().ty.clone()
    } else {
        block.provider().ty
    };
    let source = schemas.source(&name);
    source.split_once('/').filter(|&(namespace, name)| {
        namespace != "builtin" && is_identifier(namespace) && is_identifier(name)
    })?;
    let version = schemas
        .locked(&name)
        .map_or("latest".to_owned(), |(locked, _)| {
            locked.lowest().to_string()
        });
    let page = block
        .address()
        .ty
        .split_once('_')
        .filter(|_| !section.is_empty())
        .map(|(_, page)| format!("/{section}/{page}"));
    Some(format!(
        "{DOCUMENTATION}/providers/{source}/{version}/docs{}",
        page.unwrap_or_default()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_and_sources_are_links() {
        let fixture = crate::testing::Fixture::new(
            "#- main.tf\ndata \"aws_ami\" \"a\" {}\nmodule \"n\" { source = \"./net\" }\n#- net/main.tf\n",
        );
        let found = links(fixture.document());
        assert_eq!(
            found[0].1,
            Destination::Web(format!(
                "{DOCUMENTATION}/providers/hashicorp/aws/latest/docs/data-sources/ami"
            ))
        );
        assert!(matches!(&found[1].1, Destination::File(path) if path.ends_with("net/main.tf")));
    }
}
