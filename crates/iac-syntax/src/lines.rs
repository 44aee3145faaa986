use crate::Span;
use std::iter::once;

/// Where each line starts. Lines end at LF, CRLF or a lone CR, as editors count them.
#[derive(Debug)]
pub struct LineIndex {
    starts: Vec<u32>,
    /// The characters before each stride, so that a column costs little however long its line is.
    characters: Vec<u32>,
}

const STRIDE: usize = 512;

fn count_characters(bytes: &[u8]) -> u32 {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u32
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        let totals = bytes.chunks(STRIDE).scan(0, |total, chunk| {
            *total += count_characters(chunk);
            Some(*total)
        });
        Self {
            starts: once(0).chain(ends.map(|at| at as u32 + 1)).collect(),
            characters: once(0).chain(totals).collect(),
        }
    }

    pub fn characters_before(&self, text: &str, offset: u32) -> u32 {
        let stride = offset as usize / STRIDE;
        self.characters[stride]
            + count_characters(&text.as_bytes()[stride * STRIDE..offset as usize])
    }

    /// The line that holds `offset`, counted from 0.
    pub fn line(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32 - 1
    }

    pub fn start(&self, line: u32) -> Option<u32> {
        self.starts.get(line as usize).copied()
    }
}

/// The line that holds `offset`, with its line ending but without a byte order mark.
pub fn line_span(text: &str, offset: u32) -> Span {
    let (before, after) = text.as_bytes().split_at(offset as usize);
    let first = if before.starts_with("\u{feff}".as_bytes()) {
        3
    } else {
        0
    };
    let start = memchr::memrchr(b'\n', before).map_or(first, |at| at + 1);
    Span::new(
        start,
        memchr::memchr(b'\n', after).map_or(text.len(), |at| before.len() + at + 1),
    )
}

/// The leading white space of the line that holds `offset`.
pub fn indentation_at(text: &str, offset: u32) -> &str {
    let line = &text[line_span(text, offset)];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The line ending that new text in this file should use.
pub fn line_ending(text: &str) -> &'static str {
    if text[line_span(text, 0)].ends_with("\r\n") {
        "\r\n"
    } else {
        "\n"
    }
}
