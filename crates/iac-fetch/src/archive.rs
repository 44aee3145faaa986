//! Reading the archives that Terraform takes.

use crate::error::{FetchError, Result};
use crate::unpack::{MAX_SIZE, Unpacker};
use sha2::{Digest, Sha256};
use std::cell::Cell;
use std::fs::File;
use std::io::{BufReader, Read, Seek};
use std::path::Path;
use tar::EntryType;

/// A link's target is the content of its entry in a zip file.
const MAX_LINK_LENGTH: u64 = 4096;

/// Twice what the highest level of `xz` needs.
const MAX_XZ_KIBIBYTES: u32 = 130 << 10;

/// Of the headers and padding before an entry of a tar file. A long name is read into memory.
const MAX_HEADER_SIZE: u64 = 1 << 20;

/// A stream that fails when its allowance is used up. That can be renewed while it is lent out.
struct Rationed<'a, R> {
    inner: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        if self.allowance.get() == 0 {
            return Err(std::io::Error::other(
                "a header in the archive is larger than 1 MiB",
            ));
        }

        let count = (&mut self.inner).take(self.allowance.get()).read(buffer)?;
        self.allowance.set(self.allowance.get() - count as u64);
        Ok(count)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Zip,
    TarGzip,
    TarBzip2,
    TarXz,
}

impl Format {
    pub(crate) fn of_name(name: &str) -> Option<Self> {
        let endings = [
            (".zip", Self::Zip),
            (".tar.gz", Self::TarGzip),
            (".tgz", Self::TarGzip),
            (".tar.bz2", Self::TarBzip2),
            (".tbz2", Self::TarBzip2),
            (".tar.xz", Self::TarXz),
            (".txz", Self::TarXz),
        ];
        endings
            .into_iter()
            .find(|(ending, _)| name.ends_with(ending))
            .map(|(_, format)| format)
    }

    pub(crate) fn unpack(self, mut file: File, unpacker: &mut Unpacker) -> Result<()> {
        file.rewind()?;
        let file = BufReader::new(file);

        match self {
            Self::Zip => unpack_zip(file, unpacker),
            Self::TarGzip => unpack_tar(flate2::bufread::MultiGzDecoder::new(file), unpacker),
            Self::TarBzip2 => unpack_tar(bzip2::bufread::MultiBzDecoder::new(file), unpacker),
            Self::TarXz => unpack_tar(
                lzma_rust2::XzReader::new_mem_limit(file, true, MAX_XZ_KIBIBYTES),
                unpacker,
            ),
        }
    }
}

/// The SHA-256 of a file, which must be the one that a `checksum` asks for.
pub(crate) fn digest(mut file: &File, checksum: Option<&str>) -> Result<String> {
    file.rewind()?;
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 1 << 16];
    while let count @ 1.. = file.read(&mut buffer)? {
        hasher.update(&buffer[..count]);
    }
    let digest = hex::encode(hasher.finalize());

    match checksum.map(|written| written.trim_start_matches("sha256:")) {
        Some(wanted) if wanted.len() != digest.len() => Err(FetchError::BadAnswer(
            "only a checksum of SHA-256 can be verified",
        )),
        Some(wanted) if !wanted.eq_ignore_ascii_case(&digest) => {
            Err(FetchError::BadAnswer("the download has another checksum"))
        }
        _ => Ok(digest),
    }
}

fn unpack_zip(file: BufReader<File>, unpacker: &mut Unpacker) -> Result<()> {
    let unreadable = |_| FetchError::BadAnswer("the download is not a zip file that can be read");
    let mut archive = zip::ZipArchive::new(file).map_err(unreadable)?;

    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(unreadable)?;
        let name = entry.name().replace('\\', "/");

        if entry.is_dir() {
            unpacker.folder(Path::new(&name))?;
        } else if entry.is_symlink() {
            let mut target = String::new();
            entry.take(MAX_LINK_LENGTH).read_to_string(&mut target)?;
            unpacker.link(Path::new(&name), Path::new(&target))?;
        } else {
            unpacker.file(Path::new(&name), &mut entry)?;
        }
    }
    Ok(())
}

fn unpack_tar(reader: impl Read, unpacker: &mut Unpacker) -> Result<()> {
    // Headers and entries that are passed over must not be endless either.
    let allowance = Cell::new(MAX_HEADER_SIZE);
    let mut archive = tar::Archive::new(Rationed {
        inner: reader.take(2 * MAX_SIZE),
        allowance: &allowance,
    });

    for entry in archive.entries()? {
        let mut entry = entry?;
        allowance.set(u64::MAX);

        let name = entry.path()?.into_owned();
        let target = entry.link_name()?.unwrap_or_default().into_owned();

        match entry.header().entry_type() {
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                unpacker.file(&name, &mut entry)?
            }
            EntryType::Directory => unpacker.folder(&name)?,
            EntryType::Symlink => unpacker.link(&name, &target)?,
            EntryType::Link => unpacker.hard_link(&name, &target)?,
            _ => drop(std::io::copy(&mut entry, &mut std::io::sink())?),
        }

        allowance.set(MAX_HEADER_SIZE);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unpack_one(name: &str, content: &[u8]) -> Result<()> {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);

        let mut builder = tar::Builder::new(Vec::new());
        builder.append_data(&mut header, name, content).unwrap();

        let folder = tempfile::tempdir().unwrap();
        unpack_tar(
            &builder.into_inner().unwrap()[..],
            &mut Unpacker::new(folder.path()),
        )
    }

    #[test]
    fn a_header_has_a_limit_that_the_content_has_not() {
        let large = "a".repeat(2 * MAX_HEADER_SIZE as usize);

        assert!(unpack_one("main.tf", large.as_bytes()).is_ok());
        assert!(
            unpack_one(&large, b"")
                .unwrap_err()
                .to_string()
                .contains("1 MiB")
        );
    }
}
