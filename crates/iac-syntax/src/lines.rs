//! Finding the lines of a text.

use crate::span::Span;
use std::iter::once;

/// May open a file, and is no part of its first line.
pub(crate) const BYTE_ORDER_MARK: &str = "\u{feff}";

/// How many bytes lie between two of the character counts that a [`LineIndex`] keeps.
const STRIDE: usize = 512;

/// Where each line starts. Lines end at LF, CRLF or a lone CR, as editors count them.
#[derive(Debug)]
pub struct LineIndex {
    starts: Vec<u32>,
    /// The characters before each stride, so that a column costs little however long its line is.
    characters: Vec<u32>,
}

impl LineIndex {
    /// Indexes `text`, without keeping it.
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let later_starts = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| !bytes[at..].starts_with(b"\r\n"))
            .map(|at| at as u32 + 1);
        let running_totals = bytes.chunks(STRIDE).scan(0, |total, chunk| {
            *total += count_characters(chunk);
            Some(*total)
        });

        Self {
            starts: once(0).chain(later_starts).collect(),
            characters: once(0).chain(running_totals).collect(),
        }
    }

    /// How many characters lie before `offset` in all of `text`, which must be the indexed text.
    pub fn characters_before(&self, text: &str, offset: u32) -> u32 {
        let stride = offset as usize / STRIDE;
        let within_stride = &text.as_bytes()[stride * STRIDE..offset as usize];
        self.characters[stride] + count_characters(within_stride)
    }

    /// The line that holds `offset`, counted from 0.
    pub fn line(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32 - 1
    }

    /// The offset at which `line` starts, if the text has that line.
    pub fn start(&self, line: u32) -> Option<u32> {
        self.starts.get(line as usize).copied()
    }
}

/// Counts the bytes that start a character, so `bytes` may be cut in the middle of one.
fn count_characters(bytes: &[u8]) -> u32 {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u32
}

/// The line that holds `offset`, with its line ending but without a byte order mark.
pub fn line_span(text: &str, offset: u32) -> Span {
    let (before, after) = text.as_bytes().split_at(offset as usize);
    let start = match memchr::memrchr(b'\n', before) {
        Some(newline) => newline + 1,
        None if before.starts_with(BYTE_ORDER_MARK.as_bytes()) => BYTE_ORDER_MARK.len(),
        None => 0,
    };
    let end = match memchr::memchr(b'\n', after) {
        Some(newline) => before.len() + newline + 1,
        None => text.len(),
    };
    Span::new(start, end)
}

/// The leading white space of the line that holds `offset`.
pub(crate) fn indentation_at(text: &str, offset: u32) -> &str {
    let line = &text[line_span(text, offset)];
    let content = line.trim_start_matches([' ', '\t']);
    &line[..line.len() - content.len()]
}

/// The line ending that new text in this file should use.
pub fn line_ending(text: &str) -> &'static str {
    if text[line_span(text, 0)].ends_with("\r\n") {
        "\r\n"
    } else {
        "\n"
    }
}

/// The offset after all the byte order marks that `text` starts with.
pub(crate) fn content_start(text: &str) -> usize {
    text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len()
}
