//! The indentation that a `<<-` heredoc drops.

use super::Piece;
use std::borrow::Cow;

/// Removes as much white space from each line as the least indented one has. Blank lines neither
/// count nor change.
pub(super) fn remove_common_indentation(pieces: &mut [Piece]) {
    let mut common = usize::MAX;
    let mut line_starts = Vec::new();
    let mut is_at_line_start = true;
    for piece in pieces {
        let Piece::Text(text) = piece else {
            // A line that starts with `${` or `%{` has no indentation, so none is common.
            if is_at_line_start {
                return;
            }
            continue;
        };

        let ends_line = text.ends_with('\n');
        let is_blank = ends_line && text.trim().is_empty();
        if is_at_line_start && !is_blank {
            let indentation = text
                .chars()
                .take_while(|character| character.is_whitespace());
            common = common.min(indentation.count());
            line_starts.push(text);
        }
        is_at_line_start = ends_line;
    }

    for line in line_starts {
        let cut = line.chars().take(common).map(char::len_utf8).sum();
        match line {
            Cow::Borrowed(text) => *text = &text[cut..],
            Cow::Owned(text) => text.replace_range(..cut, ""),
        }
    }
}
