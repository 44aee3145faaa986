//! Links from types to their provider's documentation, and from sources to their modules.

use crate::document::Document;
use crate::entry_files::entry_file;
use iac_model::{Declaration, Definition, Kind, ModuleSource, RegistryAddress, Slot};
use iac_sema::{ModuleSchemas, ScopeId};
use iac_syntax::{Span, is_identifier};
use std::path::PathBuf;

const PUBLIC_REGISTRY: &str = "registry.terraform.io";

/// A stretch of a file that leads somewhere.
pub struct Link {
    pub span: Span,
    pub destination: Destination,
}

/// Where a link leads.
#[derive(Debug, PartialEq)]
pub enum Destination {
    Web(String),
    File(PathBuf),
}

/// The links of a file, in order.
pub fn links(document: Document) -> Vec<Link> {
    if document.is_of_terragrunt() {
        return terragrunt_links(document);
    }

    if !document.file.kind.declares() {
        return Vec::new();
    }
    let Some(module) = document.module() else {
        return Vec::new();
    };

    let unit = document.workspace.unit_of_module(&module);
    let link = |definition: &Definition| {
        let block = module.get(&definition.address)?;
        if block.kind() == Kind::Module {
            return source_link(document, definition, block);
        }

        Some(Link {
            span: definition.block.labels.first()?.span,
            destination: Destination::Web(provider_page(unit.schemas(ScopeId::ROOT), block)?),
        })
    };
    document.file.definitions.iter().filter_map(link).collect()
}

fn terragrunt_links(document: Document) -> Vec<Link> {
    let mut paths = Vec::new();

    for argument in document
        .file
        .tree
        .body
        .blocks()
        .flat_map(|block| block.body.attributes())
    {
        let site = iac_model::Site::new(document.file, argument.value.span.start);
        if iac_terragrunt::role_at(&site) != iac_terragrunt::Role::Path {
            continue;
        }

        paths.extend(
            argument
                .value
                .as_tuple()
                .unwrap_or(std::slice::from_ref(&argument.value)),
        );
    }

    let mut links = Vec::new();
    for (span, file) in crate::terragrunt::files_named(document, &paths) {
        let destination = Destination::File(file.path().to_owned());
        links.push(Link { span, destination });
    }
    links
}

fn source_link(document: Document, definition: &Definition, call: Declaration) -> Option<Link> {
    let written = &definition.get(Slot::Source)?.value;
    let source = ModuleSource::parse(written.as_str()?);

    let destination = match source.registry().and_then(module_page) {
        Some(page) => Destination::Web(page),
        None => {
            let called = document.workspace.called_module(call)?;
            Destination::File(entry_file(&called)?.path().to_owned())
        }
    };
    Some(Link {
        span: written.span,
        destination,
    })
}

/// Only of the public registry do we know where the pages are.
fn module_page(address: &RegistryAddress) -> Option<String> {
    let RegistryAddress {
        host,
        namespace,
        name,
        system,
        ..
    } = address;
    if host.as_ref().is_some_and(|host| host != PUBLIC_REGISTRY) {
        return None;
    }

    Some(format!(
        "https://{PUBLIC_REGISTRY}/modules/{namespace}/{name}/{system}/latest"
    ))
}

fn provider_page(schemas: &ModuleSchemas, block: Declaration) -> Option<String> {
    let ty = &block.address().ty;
    let chapter = match block.kind() {
        Kind::Provider => return provider_front_page(schemas, ty),
        Kind::Resource => "resources",
        Kind::Data => "data-sources",
        Kind::Ephemeral => "ephemeral-resources",
        _ => return None,
    };

    let front_page = provider_front_page(schemas, &block.provider().ty)?;
    match ty.split_once('_') {
        Some((_, page)) => Some(format!("{front_page}/{chapter}/{page}")),
        None => Some(front_page),
    }
}

fn provider_front_page(schemas: &ModuleSchemas, local_name: &str) -> Option<String> {
    let source = schemas.source(local_name);
    let (namespace, name) = source.split_once('/')?;
    if namespace == "builtin" || !is_identifier(namespace) || !is_identifier(name) {
        return None;
    }

    let version = match schemas.locked(local_name) {
        Some(pin) => pin.constraint.lowest().to_string(),
        None => "latest".to_owned(),
    };
    Some(format!(
        "https://{PUBLIC_REGISTRY}/providers/{source}/{version}/docs"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;
    use expect_test::expect;

    #[test]
    fn types_and_sources_are_links() {
        let fixture = Fixture::new(
            r#"
provider "aws" {}
data "aws_ami" "a" {}
resource "terraform_data" "a" {}
module "local" { source = "./net" }
module "public" { source = "a/b/aws//modules/c" }
module "spelt_out" { source = "registry.terraform.io/a/b/aws" }
module "private" { source = "example.com/a/b/aws" }
module "git" { source = "github.com/a/b" }
#- net/main.tf
"#,
        );

        let mut shown = String::new();
        for link in links(fixture.document()) {
            let destination = match link.destination {
                Destination::Web(address) => address,
                Destination::File(path) => fixture.name(&path),
            };
            shown += &format!("{} {destination}\n", fixture.text(link.span));
        }

        expect![[r#"
            aws https://registry.terraform.io/providers/hashicorp/aws/latest/docs
            aws_ami https://registry.terraform.io/providers/hashicorp/aws/latest/docs/data-sources/ami
            "./net" net/main.tf
            "a/b/aws//modules/c" https://registry.terraform.io/modules/a/b/aws/latest
            "registry.terraform.io/a/b/aws" https://registry.terraform.io/modules/a/b/aws/latest
        "#]]
        .assert_eq(&shown);
    }
}
