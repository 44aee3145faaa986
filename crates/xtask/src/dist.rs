//! The release archive.

use crate::process::{built_binary, command, output, repository};
use anyhow::{Context, Result};

/// Packs a build with the profile `dist` for this machine, with the README and the licences, into `target/dist`.
pub(crate) fn build() -> Result<()> {
    let binary = built_binary("dist")?;
    let root = repository();
    let host = output(command("rustc", &root).args(["--print", "host-tuple"]))?;
    let name = format!("iac-ls-{}-{}", env!("CARGO_PKG_VERSION"), host.trim());

    let dist = root.join("target/dist");
    let contents = dist.join(&name);
    std::fs::create_dir_all(&contents)?;
    for file in [
        binary,
        root.join("README.md"),
        root.join("docs/LICENSE-MIT"),
        root.join("docs/LICENSE-APACHE"),
    ] {
        let file_name = file.file_name().context("a file has a name")?;
        std::fs::copy(&file, contents.join(file_name))?;
    }

    let archive = format!("{name}.tar.gz");
    output(command("tar", &dist).args(["-czf", &archive, &name]))?;
    println!("{}", dist.join(archive).display());
    Ok(())
}
