use crate::process::{command, output, release_binary, repository};
use anyhow::{Context, Result};

pub(crate) fn build() -> Result<()> {
    let (binary, root) = (release_binary(None)?, repository());
    let host = output(command("rustc", &root).args(["--print", "host-tuple"]))?;
    let (name, dist) = (
        format!("iac-ls-{}-{}", env!("CARGO_PKG_VERSION"), host.trim()),
        root.join("target/dist"),
    );
    std::fs::create_dir_all(dist.join(&name))?;
    for file in [
        binary,
        root.join("README.md"),
        root.join("docs/LICENSE-MIT"),
        root.join("docs/LICENSE-APACHE"),
    ] {
        std::fs::copy(
            &file,
            dist.join(&name)
                .join(file.file_name().context("a file has a name")?),
        )?;
    }
    output(command("tar", &dist).args(["-czf", &format!("{name}.tar.gz"), &name]))?;
    println!("{}.tar.gz", dist.join(name).display());
    Ok(())
}
