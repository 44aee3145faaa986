//! Regenerates the embedded provider schemas from the real providers.

use crate::process::{command, output, repository};
use anyhow::Result;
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

pub(crate) fn regenerate(terraform: &str) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let blocks: String = PROVIDERS
        .iter()
        .map(|name| format!("provider \"{name}\" {{}}\n"))
        .collect();
    std::fs::write(
        folder.path().join("main.tf"),
        blocks + "resource \"terraform_data\" \"built_in\" {}\n",
    )?;
    let run = |arguments: &[&str]| output(command(terraform, folder.path()).args(arguments));
    run(&["init", "-input=false"])?;
    let versions: Value = serde_json::from_str(&run(&["version", "-json"])?)?;
    let version_of = |source: &str| {
        let version = versions["provider_selections"]
            .get(source)
            .unwrap_or(&versions["terraform_version"]);
        let version = version.as_str().unwrap_or_default();
        println!("{} {version}", iac_schema::short_source(source));
        version.to_owned()
    };
    let bytes = iac_schema::Schemas::encode_for_embedding(
        &run(&["providers", "schema", "-json"])?,
        &version_of,
    )?;
    println!("{} bytes", bytes.len());
    Ok(std::fs::write(
        repository().join("crates/iac-schema/data/providers.bin"),
        bytes,
    )?)
}
