//! Between byte offsets and the protocol's lines and columns.

use super::Converter;
use crate::server::abilities::Encoding;
use iac_model::Source;
use iac_syntax::Span;
use tower_lsp::lsp_types::{Position, Range};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// An offset whose position is known.
#[derive(Clone, Copy)]
pub(super) struct Landmark {
    /// The address of the text, which tells one source from another.
    text: *const u8,
    offset: u32,
    position: Position,
}

impl Converter<'_> {
    /// The protocol's range for `span`.
    pub(crate) fn range(&self, source: &Source, span: Span) -> Range {
        Range {
            start: self.position(source, span.start),
            end: self.position(source, span.end),
        }
    }

    /// The span of `range`, whose ends may come in either order.
    pub(crate) fn span(&self, source: &Source, range: Range) -> Span {
        let start = self.offset(source, range.start);
        let end = self.offset(source, range.end);
        Span::empty(start).to(Span::empty(end))
    }

    /// The protocol's position for `offset`.
    pub(crate) fn position(&self, source: &Source, offset: u32) -> Position {
        let line = source.lines().line(offset);
        let offset = outside_line_ending(&source.text, offset);

        let (start, start_column) = match self.landmark_before(source, line, offset) {
            Some(landmark) => (landmark.offset as usize, landmark.position.character),
            None => (self.line_start(source, line).unwrap_or(0), 0),
        };
        let between = source.text.get(start..offset as usize).unwrap_or_default();
        let width = match self.client.encoding {
            Encoding::Utf8 => between.len(),
            Encoding::Utf16 => between.encode_utf16().count(),
        };
        let position = Position::new(line, start_column + width as u32);

        self.landmark.set(Some(Landmark {
            text: source.text.as_ptr(),
            offset,
            position,
        }));
        position
    }

    /// The offset of `position`. One past the end of its line or of the text means that end.
    pub(crate) fn offset(&self, source: &Source, position: Position) -> u32 {
        let Some(line_start) = self.line_start(source, position.line) else {
            return source.text.len() as u32;
        };

        let mut offset = line_start;
        let mut column = 0;
        for character in source.text[line_start..].chars() {
            column += match self.client.encoding {
                Encoding::Utf8 => character.len_utf8(),
                Encoding::Utf16 => character.len_utf16(),
            };
            if matches!(character, '\r' | '\n') || column > position.character as usize {
                break;
            }
            offset += character.len_utf8();
        }
        offset as u32
    }

    /// The last position worked out, if one can count on from there to `offset`.
    fn landmark_before(&self, source: &Source, line: u32, offset: u32) -> Option<Landmark> {
        let landmark = self.landmark.get()?;
        let is_on_line = landmark.text == source.text.as_ptr() && landmark.position.line == line;

        // Counting from offset 0 would take in a byte order mark.
        if is_on_line && landmark.offset > 0 && landmark.offset <= offset {
            Some(landmark)
        } else {
            None
        }
    }

    fn line_start(&self, source: &Source, line: u32) -> Option<usize> {
        let start = source.lines().start(line)?;

        // An editor does not count the byte order mark of a file that it opens.
        let hides_mark = line == 0
            && source.text.starts_with(BYTE_ORDER_MARK)
            && !self.documents.contains_key(&source.path);
        if hides_mark {
            Some(BYTE_ORDER_MARK.len_utf8())
        } else {
            Some(start as usize)
        }
    }
}

/// The protocol has no position between `\r` and `\n`.
fn outside_line_ending(text: &str, offset: u32) -> u32 {
    let (before, after) = text.split_at(offset as usize);
    if before.ends_with('\r') && after.starts_with('\n') {
        offset - 1
    } else {
        offset
    }
}
