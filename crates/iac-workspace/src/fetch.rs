//! Asking the engine for exact schemas. This runs the workspace's provider binaries, so it is only ever called on
//! the strength of the user's own flag or editor setting.

use crate::loader::data_folder;
use crate::{Workspace, read_text};
use iac_schema::Schemas;
use sha2::{Digest, Sha256};
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;
use wait_timeout::ChildExt;

pub const SCHEMA_TIMEOUT: Duration = Duration::from_secs(60);

/// Reads a file that holds the output of `providers schema -json`.
pub fn read_schemas(path: &Path) -> Result<Arc<Schemas>, String> {
    let json = read_text(path)
        .map_err(|error| format!("cannot read the schema file {}: {error}", path.display()))?;
    Schemas::from_json(&json).map(Arc::new).map_err(|error| {
        format!(
            "{} is not the output of `providers schema -json`: {error}",
            path.display()
        )
    })
}

impl Workspace {
    /// What identifies the providers of an initialised root. `None` for any other folder.
    pub fn provider_fingerprint(&self, root: &Path) -> Option<String> {
        let lock_file = self
            .folder(root)
            .lock_file
            .clone()
            .filter(|_| data_folder(root).join("providers").is_dir())?;
        Some(hex::encode(Sha256::digest(lock_file.text())))
    }

    /// Gives a root and the modules that it calls the schemas of its installed providers.
    pub fn fetch_schemas(
        &self,
        root: &Path,
        fingerprint: &str,
        timeout: Duration,
    ) -> Result<(), String> {
        let tree = self.tree(root);
        let program = tree.root().engine.program();
        let schemas = cached_or_run(root, program, fingerprint, timeout).map(Arc::new);
        let mut fetched = self.cache.fetched.lock();
        for (_, module) in tree.modules() {
            match &schemas {
                Ok(schemas) => fetched.insert(module.folder.clone().into(), schemas.clone()),
                Err(_) => fetched.remove(module.folder.as_os_str()),
            };
        }
        let failure = |error| {
            format!(
                "`{program} providers schema` failed in {}, so the embedded schemas are used: {error}",
                root.display()
            )
        };
        schemas.map(drop).map_err(failure)
    }

    pub fn forget_fetched_schemas(&self) {
        self.cache.fetched.lock().clear();
    }
}

fn cached_or_run(
    root: &Path,
    program: &str,
    fingerprint: &str,
    timeout: Duration,
) -> io::Result<Schemas> {
    let folder = dirs::cache_dir()
        .unwrap_or_else(std::env::temp_dir)
        .join("iac-ls")
        .join("schemas");
    let cached = folder.join(format!("{fingerprint}.json"));
    if let Some(schemas) = read_text(&cached)
        .ok()
        .and_then(|json| Schemas::from_json(&json).ok())
    {
        return Ok(schemas);
    }
    std::fs::create_dir_all(&folder)?;
    // Files, unlike pipes, cannot fill up and stall the child.
    let (output, mut errors) = (
        tempfile::NamedTempFile::new_in(&folder)?,
        tempfile::tempfile()?,
    );
    let mut child = Command::new(program)
        .args(["providers", "schema", "-json", "-no-color"])
        .current_dir(root)
        .env("CHECKPOINT_DISABLE", "1")
        .stdin(Stdio::null())
        .stdout(output.reopen()?)
        .stderr(errors.try_clone()?)
        .spawn()?;
    let Some(status) = child.wait_timeout(timeout)? else {
        child.kill().and_then(|()| child.wait())?;
        return Err(io::Error::other(format!(
            "it took longer than {} s",
            timeout.as_secs()
        )));
    };
    if !status.success() {
        let mut message = String::new();
        errors
            .rewind()
            .and_then(|()| errors.read_to_string(&mut message))?;
        return Err(io::Error::other(
            message
                .lines()
                .find(|line| !line.trim().is_empty())
                .map_or(status.to_string(), str::to_owned),
        ));
    }
    let schemas = Schemas::from_json(&read_text(output.path())?)?;
    output.persist(cached)?;
    Ok(schemas)
}
