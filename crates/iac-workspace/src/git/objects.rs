//! Reading git's objects, many at a time and never more than a limit.

use super::{GitError, Repository, path_from_bytes};
use crate::source::MAX_FILE_SIZE;
use rustc_hash::FxHashMap;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};

/// What is left of a [`Batch`] past this is read file by file.
const MAX_BATCH_SIZE: u64 = 64 << 20;

/// Objects that one process reads when the first of them is needed. A process for each would take
/// seconds once thousands of files have changed.
pub(super) struct Batch {
    repository: Arc<Repository>,
    objects: Vec<String>,
    contents: OnceLock<FxHashMap<String, Vec<u8>>>,
}

impl Batch {
    pub(super) fn new(repository: Arc<Repository>, objects: Vec<String>) -> Self {
        Self {
            repository,
            objects,
            contents: OnceLock::new(),
        }
    }

    /// `None` for one that is missing or too large, or for which there was no more room.
    pub(super) fn get(&self, object: &str) -> Option<&[u8]> {
        let contents = self.contents.get_or_init(|| {
            let objects: Vec<&str> = self.objects.iter().map(String::as_str).collect();
            read_objects(&self.repository, &objects)
        });

        contents.get(object).map(Vec::as_slice)
    }
}

/// Where each of these committed links led, where its object is at hand.
pub(super) fn link_targets(repository: &Repository, objects: &[&str]) -> Vec<Option<PathBuf>> {
    if objects.is_empty() {
        return Vec::new();
    }

    let contents = read_objects(repository, objects);
    let target = |object: &&str| Some(path_from_bytes(contents.get(*object)?));
    objects.iter().map(target).collect()
}

/// The content of each object, as far as [`MAX_BATCH_SIZE`] goes.
fn read_objects(repository: &Repository, objects: &[&str]) -> FxHashMap<String, Vec<u8>> {
    let mut command = repository.command(&["cat-file", "--batch"]);
    let answer = input(objects.join("\n").as_bytes())
        .ok()
        .and_then(|request| start_of(command.stdin(request), MAX_BATCH_SIZE).ok())
        .unwrap_or_default();

    let mut contents = FxHashMap::default();
    let mut rest = &answer[..];
    for &object in objects {
        if let Some(content) = take_object(&mut rest)
            && content.len() as u64 <= MAX_FILE_SIZE
        {
            contents.insert(object.to_owned(), content.to_vec());
        }
    }
    contents
}

/// The first bytes that a command writes. It is stopped once it has written that many.
pub(super) fn start_of(command: &mut Command, limit: u64) -> Result<Vec<u8>, GitError> {
    let mut complaints = tempfile::tempfile().map_err(GitError::NotStarted)?;
    let stderr = complaints.try_clone().map_err(GitError::NotStarted)?;
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(stderr)
        .spawn()
        .map_err(GitError::NotStarted)?;

    let mut bytes = Vec::new();
    if let Some(output) = child.stdout.take() {
        output
            .take(limit)
            .read_to_end(&mut bytes)
            .map_err(GitError::NotStarted)?;
    }

    let is_cut = bytes.len() as u64 == limit;
    if is_cut {
        // It may have ended by itself.
        let _ = child.kill();
    }
    if child.wait().map_err(GitError::NotStarted)?.success() || is_cut {
        return Ok(bytes);
    }

    let message = complaints
        .rewind()
        .and_then(|()| io::read_to_string(complaints));
    Err(GitError::Failed(
        message.unwrap_or_default().trim().to_owned(),
    ))
}

/// Takes `OBJECT blob SIZE` and the content after it, or else `OBJECT missing`.
fn take_object<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let end = rest.iter().position(|&byte| byte == b'\n')?;
    let header = str::from_utf8(&rest[..end]).ok();
    *rest = &rest[end + 1..];

    let size: usize = header?.split(' ').nth(2)?.parse().ok()?;
    // What is left of an answer that was cut short must not be taken for headers.
    let (content, after) = std::mem::take(rest).split_at_checked(size)?;
    *rest = after.get(1..)?;
    Some(content)
}

/// Input for a command. A file, unlike a pipe, cannot fill up and stall both sides.
pub(super) fn input(bytes: &[u8]) -> io::Result<std::fs::File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}
