//! Asking the engine for exact schemas, and keeping its answer in the user's cache.

use crate::json::{JsonFileError, read_any_schemas};
use iac_schema::Schemas;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use tempfile::NamedTempFile;
use wait_timeout::ChildExt;

/// How long the engine may take to answer, unless the user says otherwise.
pub const SCHEMA_TIMEOUT: Duration = Duration::from_secs(60);

/// The schemas of a root could not be fetched.
#[derive(Debug, thiserror::Error)]
#[error(
    "`{program} providers schema` failed in {}, so the embedded schemas are used: {failure}",
    root.display()
)]
pub struct FetchError {
    pub program: &'static str,
    pub root: PathBuf,
    pub failure: FetchFailure,
}

/// What went wrong while fetching schemas.
#[derive(Debug, thiserror::Error)]
pub enum FetchFailure {
    #[error("it took longer than {} s", .0.as_secs())]
    TimedOut(Duration),
    /// With the first line that the engine wrote, or else its exit status.
    #[error("{0}")]
    Refused(String),
    #[error("its answer holds no schemas")]
    BadAnswer(#[from] JsonFileError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The schemas of the providers in `root`. Roots with the same `fingerprint` share an answer.
pub(crate) fn cached_or_fetched(
    root: &Path,
    program: &'static str,
    fingerprint: &str,
    timeout: Duration,
) -> Result<Schemas, FetchError> {
    let named = std::env::var_os(crate::environment::CACHE_VARIABLE);
    let user_cache = crate::environment::cache_folder(named.as_deref());
    let folder = user_cache
        .unwrap_or_else(|| std::env::temp_dir().join("iac-ls"))
        .join("schemas");
    let cached = folder.join(format!("{fingerprint}.json"));
    if let Ok(schemas) = read_any_schemas(&cached) {
        return Ok(schemas);
    }

    let fetch = || -> Result<Schemas, FetchFailure> {
        std::fs::create_dir_all(&folder)?;
        let answer = NamedTempFile::new_in(&folder)?;
        run_engine(program, root, answer.reopen()?, timeout)?;

        let schemas = read_any_schemas(answer.path())?;
        answer.persist(&cached).map_err(io::Error::from)?;
        Ok(schemas)
    };

    fetch().map_err(|failure| FetchError {
        program,
        root: root.to_owned(),
        failure,
    })
}

fn run_engine(
    program: &str,
    root: &Path,
    answer: File,
    timeout: Duration,
) -> Result<(), FetchFailure> {
    // Files, unlike pipes, cannot fill up and stall the child.
    let mut errors = tempfile::tempfile()?;
    let mut child = Command::new(program)
        .args(["providers", "schema", "-json", "-no-color"])
        .current_dir(root)
        .env("CHECKPOINT_DISABLE", "1")
        .stdin(Stdio::null())
        .stdout(answer)
        .stderr(errors.try_clone()?)
        .spawn()?;

    let Some(status) = child.wait_timeout(timeout)? else {
        child.kill()?;
        child.wait()?;
        return Err(FetchFailure::TimedOut(timeout));
    };
    if status.success() {
        return Ok(());
    }

    let mut message = String::new();
    errors.rewind()?;
    errors.read_to_string(&mut message)?;

    let first_line = message.lines().find(|line| !line.trim().is_empty());
    let reason = first_line.map_or(status.to_string(), str::to_owned);
    Err(FetchFailure::Refused(reason))
}
