//! Regenerates the embedded provider schemas from the real providers.

use crate::process::{command, output, repository};
use anyhow::Result;
use iac_schema::{Schemas, short_source};
use serde_json::Value;

const PROVIDERS: [&str; 15] = [
    "archive",
    "aws",
    "azurerm",
    "cloudinit",
    "dns",
    "external",
    "google",
    "helm",
    "http",
    "kubernetes",
    "local",
    "null",
    "random",
    "time",
    "tls",
];

/// Installs the providers with the program `terraform`, and writes their schemas to
/// `providers.bin`. Prints the version of each.
pub(crate) fn regenerate(terraform: &str) -> Result<()> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("main.tf"), configuration())?;

    let run = |arguments: &[&str]| output(command(terraform, folder.path()).args(arguments));
    run(&["init", "-input=false"])?;
    let versions: Value = serde_json::from_str(&run(&["version", "-json"])?)?;
    let schemas = run(&["providers", "schema", "-json"])?;

    let bytes = Schemas::encode_for_embedding(&schemas, &|source| {
        let version = installed_version(&versions, source);
        println!("{} {version}", short_source(source));
        version
    })?;
    println!("{} bytes", bytes.len());

    let destination = repository().join("crates/iac-schema/data/providers.bin");
    std::fs::write(destination, bytes)?;
    Ok(())
}

/// A module that uses every provider, the built-in one included.
fn configuration() -> String {
    let mut text = String::new();
    for name in PROVIDERS {
        text += &format!("provider \"{name}\" {{}}\n");
    }
    text + "resource \"terraform_data\" \"built_in\" {}\n"
}

/// The built-in provider is not listed, and has the version of Terraform itself.
fn installed_version(versions: &Value, source: &str) -> String {
    let version = versions["provider_selections"]
        .get(source)
        .unwrap_or(&versions["terraform_version"]);
    version.as_str().unwrap_or_default().to_owned()
}
