//! Standard output and standard error, and the folder that paths there are relative to.

use crate::answer::Place;
use anstyle::{AnsiColor, Style};
use anyhow::Context;
use iac_model::Location;
use iac_sema::{normalize_path, relative_path};
use iac_syntax::printable;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::{Path, PathBuf};

pub(super) const PLAIN: Style = Style::new();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const ALERT: Style = AnsiColor::Yellow.on_default();

const BUFFER_SIZE: usize = 1 << 16;

/// Where results go.
pub(super) struct Terminal {
    pub(super) out: BufWriter<StdoutLock<'static>>,
    pub(super) has_colour: bool,
    pub(super) folder: WorkingFolder,
}

/// The working directory, which users' paths are relative to.
pub(super) struct WorkingFolder(PathBuf);

impl Terminal {
    /// Takes over standard output.
    pub(super) fn open() -> anyhow::Result<Self> {
        let folder = std::env::current_dir().context("the working directory cannot be read")?;
        let colour = anstream::AutoStream::choice(&io::stdout());

        Ok(Self {
            out: BufWriter::with_capacity(BUFFER_SIZE, io::stdout().lock()),
            has_colour: colour != anstream::ColorChoice::Never,
            folder: WorkingFolder(folder),
        })
    }

    /// Prints one line, with nothing in its parts that a terminal would act on.
    pub(super) fn line(&mut self, parts: &[(Style, &str)]) -> io::Result<()> {
        for &(style, text) in parts {
            if text.is_empty() {
                continue;
            }

            let style = if self.has_colour { style } else { PLAIN };
            write!(self.out, "{style}{}{style:#}", printable(text))?;
        }
        writeln!(self.out)
    }

    /// Prints an empty line, and then one as [`Terminal::line`] does.
    pub(super) fn paragraph(&mut self, parts: &[(Style, &str)]) -> io::Result<()> {
        writeln!(self.out)?;
        self.line(parts)
    }
}

impl WorkingFolder {
    pub(super) fn absolute(&self, path: &Path) -> PathBuf {
        normalize_path(&self.0.join(path))
    }

    pub(super) fn relative(&self, path: &Path) -> String {
        relative_path(&self.0, path)
    }

    /// A place for JSON.
    pub(super) fn place(&self, location: &Location) -> Place {
        Place {
            path: self.relative(location.path()),
            line: location.line(),
        }
    }

    /// `main.tf:3`
    pub(super) fn describe(&self, location: &Location) -> String {
        format!("{}:{}", self.relative(location.path()), location.line())
    }
}

/// Prints a complaint on standard error.
pub(super) fn complain(message: impl AsRef<str>) {
    inform(&format!("iac-ls: {}", message.as_ref()));
}

/// Prints a line on standard error.
pub(super) fn inform(line: &str) {
    // If this fails, there is nowhere left to say so.
    let _ = writeln!(io::stderr(), "{}", printable(line));
}
