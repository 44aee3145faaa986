//! What a file or a link held at a commit.

use super::{GitError, Repository, path_from_bytes, run};
use crate::disk::Disk;
use crate::source::{FileSource, check_size};
use std::ffi::OsString;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::source::MAX_FILE_SIZE;
use rustc_hash::FxHashMap;
use std::io::Read;
use std::process::{Command, Stdio};

/// Few enough for the shortest limit that a system puts on a command line.
pub(super) const NAMES_PER_COMMAND: usize = 100;

/// What is left of a [`Batch`] past this is read file by file.
const MAX_BATCH_SIZE: u64 = 64 << 20;

/// A committed file. It is read when first needed.
pub(crate) struct Blob {
    pub(super) repository: Arc<Repository>,
    /// Relative to the top.
    pub(super) name: PathBuf,
    pub(super) object: String,
    pub(super) form: Form,
    /// It became executable, or ceased to be.
    pub(crate) has_other_mode: bool,
    /// Set for a file that is read together with others.
    pub(super) batch: Option<Arc<Batch>>,
    pub(super) content: OnceLock<Result<Vec<u8>, GitError>>,
}

/// The form in which content is taken.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// Byte for byte.
    Raw,
    /// After the filters and the conversion of line ends that the repository asks for.
    Converted,
}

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
    fn get(&self, object: &str) -> Option<&[u8]> {
        let contents = self.contents.get_or_init(|| {
            let objects: Vec<&str> = self.objects.iter().map(String::as_str).collect();
            read_objects(&self.repository, &objects)
        });

        contents.get(object).map(Vec::as_slice)
    }
}

impl Blob {
    /// The old content, in the form that the present file has, so that the two can be compared.
    pub(crate) fn read(&self) -> io::Result<Vec<u8>> {
        if let Some(content) = self
            .batch
            .as_ref()
            .and_then(|batch| batch.get(&self.object))
        {
            return Ok(content.to_vec());
        }

        match self.content.get_or_init(|| self.load()) {
            Ok(content) => {
                check_size(content.len() as u64)?;
                Ok(content.clone())
            }
            Err(error) => Err(io::Error::other(error.to_string())),
        }
    }

    fn load(&self) -> Result<Vec<u8>, GitError> {
        let mut command = self.repository.command(&["cat-file"]);
        if self.form == Form::Raw {
            return start_of(command.args(["blob", &self.object]), MAX_FILE_SIZE + 1);
        }

        command.arg("--filters").arg(self.path_option());
        let checked_out = start_of(command.arg(&self.object), MAX_FILE_SIZE + 1)?;
        if checked_out.len() as u64 > MAX_FILE_SIZE {
            return Ok(checked_out);
        }

        // Git takes either line end in the work tree, whichever it would write itself.
        let Ok(present) = Disk.read(&self.repository.top.join(&self.name)) else {
            return Ok(checked_out);
        };
        let line_end = usual_line_end(&present);
        if line_end == usual_line_end(&checked_out) || !self.line_ends_are_alike_to_git() {
            return Ok(checked_out);
        }
        Ok(with_line_end(&checked_out, line_end))
    }

    /// Asks git to name a line with each ending, as if it were this file.
    fn line_ends_are_alike_to_git(&self) -> bool {
        let name_of = |line: &[u8]| {
            let mut command = self.repository.command(&["hash-object", "--stdin"]);
            run(command.arg(self.path_option()).stdin(input(line).ok()?)).ok()
        };

        name_of(b"a\n").is_some_and(|name| Some(name) == name_of(b"a\r\n"))
    }

    fn path_option(&self) -> OsString {
        let mut option = OsString::from("--path=");
        for (position, part) in self.name.iter().enumerate() {
            if position > 0 {
                option.push("/");
            }
            option.push(part);
        }
        option
    }
}

/// The name of the object that each of these files would be stored as, where git can tell.
pub(super) fn hash_files(
    repository: &Repository,
    names: &[&Path],
    form: Form,
) -> Vec<Option<String>> {
    let mut objects = Vec::with_capacity(names.len());
    for names in names.chunks(NAMES_PER_COMMAND) {
        let mut command = repository.command(&["hash-object"]);
        if form == Form::Raw {
            command.arg("--no-filters");
        }

        let answer = run(command.arg("--").args(names)).unwrap_or_default();
        let answer = String::from_utf8_lossy(&answer);
        let mut lines = answer.lines();
        objects.extend(names.iter().map(|_| lines.next().map(str::to_owned)));
    }
    objects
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
fn start_of(command: &mut Command, limit: u64) -> Result<Vec<u8>, GitError> {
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
fn input(bytes: &[u8]) -> io::Result<std::fs::File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}

fn usual_line_end(text: &[u8]) -> &'static [u8] {
    let lines = text.iter().filter(|&&byte| byte == b'\n').count();
    let with_return = text.windows(2).filter(|pair| pair == b"\r\n").count();

    if with_return * 2 > lines {
        b"\r\n"
    } else {
        b"\n"
    }
}

fn with_line_end(text: &[u8], line_end: &[u8]) -> Vec<u8> {
    let mut converted = Vec::with_capacity(text.len());
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\n") {
            Some(line) => {
                converted.extend_from_slice(line.strip_suffix(b"\r").unwrap_or(line));
                converted.extend_from_slice(line_end);
            }
            None => converted.extend_from_slice(line),
        }
    }
    converted
}
