//! What a file or a link held at a commit.

use super::objects::{Batch, input, start_of};
use super::{GitError, Repository, run};
use crate::disk::Disk;
use crate::source::{FileSource, MAX_FILE_SIZE, check_size};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// Few enough for the shortest limit that a system puts on a command line.
pub(super) const NAMES_PER_COMMAND: usize = 100;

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
