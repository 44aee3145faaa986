//! Running programs and writing files, for all the tasks.

use anyhow::{Context, Result, ensure};
use std::env::consts::EXE_SUFFIX;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The root folder of this repository.
pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .unwrap_or(Path::new("."))
        .to_owned()
}

/// A command that runs in `folder` and never asks the network for a newer Terraform.
pub(crate) fn command(program: impl AsRef<OsStr>, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command
        .current_dir(folder)
        .env("CHECKPOINT_DISABLE", "1")
        .stdin(Stdio::null());
    command
}

/// The standard output of a command that must succeed.
pub(crate) fn output(command: &mut Command) -> Result<String> {
    let output = command
        .output()
        .with_context(|| format!("could not start {command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?} failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );

    Ok(String::from_utf8(output.stdout)?)
}

/// Writes a file, and creates the folders that lead to it.
pub(crate) fn write(path: &Path, text: &str) -> Result<()> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }

    std::fs::write(path, text).with_context(|| format!("could not write {}", path.display()))
}

/// Makes a folder a repository, with all that is in it committed.
pub(crate) fn commit_all(folder: &Path) -> Result<()> {
    let git = || {
        let mut git = command("git", folder);
        git.args([
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.invalid",
        ]);
        git
    };

    output(git().arg("init"))?;
    output(git().args(["add", "."]))?;
    output(git().args(["commit", "--no-gpg-sign", "--message", "Applied"]))?;
    Ok(())
}

/// The binary that the user named, or else a fresh release build.
pub(crate) fn release_binary(named: Option<&Path>) -> Result<PathBuf> {
    if let Some(named) = named {
        return Ok(named.canonicalize()?);
    }

    built_binary("release")
}

/// Builds the binary with a profile.
pub(crate) fn built_binary(profile: &str) -> Result<PathBuf> {
    let root = repository();
    let mut build = command(env!("CARGO"), &root);
    build
        .args([
            "build",
            "--profile",
            profile,
            "--locked",
            "--package",
            "iac-ls",
            "--target-dir",
            "target",
        ])
        .stderr(Stdio::inherit());
    output(&mut build)?;

    Ok(root.join(format!("target/{profile}/iac-ls{EXE_SUFFIX}")))
}
