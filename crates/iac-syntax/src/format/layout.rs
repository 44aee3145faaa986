//! Indentation and alignment. Only the space between tokens changes.
//!
//! A line has up to three cells: its start, `= value` if the value ends on that line, and a
//! trailing comment. The later cells line up over each run of lines that have them.

use super::spacing::{bracket_change, has_space};
use crate::lexer::Lexer;
use crate::lexer::token::{Kind, Token};
use crate::lines::content_start;
use unicode_segmentation::UnicodeSegmentation;

/// Indentation and alignment can each grow with the square of the text.
const MAX_SPACES: usize = 64 << 20;

const SPACES_PER_LEVEL: usize = 2;
const VALUE_COLUMN: usize = 1;
const COMMENT_COLUMN: usize = 2;

struct Line<'a> {
    /// Before each cell.
    spaces: [usize; 3],
    cells: [String; 3],
    ending: &'a str,
}

/// `text` with its spacing redone, unless that takes more than [`MAX_SPACES`].
pub(super) fn lay_out(text: &str) -> Option<String> {
    let tokens = Lexer::whole_file(text);
    let mut indentation = Indentation::default();
    let mut lines: Vec<Line> = tokens
        .split_inclusive(|token| token.kind == Kind::Newline)
        .map(|tokens| Line::new(text, tokens, &mut indentation))
        .collect();

    align(&mut lines, VALUE_COLUMN);
    align(&mut lines, COMMENT_COLUMN);
    if lines.iter().flat_map(|line| line.spaces).sum::<usize>() > MAX_SPACES {
        return None;
    }

    let mut formatted = String::with_capacity(text.len());
    for line in &lines {
        line.write_to(&mut formatted);
    }

    // White space at the very end stays, as spaces.
    let end = match tokens.last() {
        Some(last) => last.span.end as usize,
        None => content_start(text),
    };
    formatted.extend(std::iter::repeat_n(' ', text.len() - end));
    Some(formatted)
}

impl<'a> Line<'a> {
    fn new(text: &'a str, tokens: &[Token], indentation: &mut Indentation) -> Self {
        let (tokens, ending) = match tokens {
            [rest @ .., last] if last.kind == Kind::Newline => (rest, &text[last.span]),
            _ => (tokens, ""),
        };

        // A comment on its own is the start of its line. `/* */` is aligned only at the end of the
        // file.
        let is_aligned_comment = |token: &Token| {
            token.kind == Kind::Comment
                && (ending.is_empty() || !text[token.span].starts_with("/*"))
        };
        let (code, comment) = match tokens {
            [code @ .., last] if !code.is_empty() && is_aligned_comment(last) => {
                (code, &text[last.span])
            }
            _ => (tokens, ""),
        };

        let (lead, value) = code.split_at(value_start(code));
        let level = if lead.is_empty() {
            0
        } else if value.is_empty() {
            indentation.next_line(net_brackets(before_heredoc(lead)))
        } else {
            indentation.next_line(net_brackets(lead))
        };

        Line {
            spaces: [SPACES_PER_LEVEL * level, 0, 0],
            cells: [cell(text, lead), cell(text, value), comment.to_owned()],
            ending,
        }
    }

    /// The width of the cells before `column`, with their spaces.
    fn width_before(&self, column: usize) -> usize {
        (0..column)
            .map(|earlier| self.spaces[earlier] + width(&self.cells[earlier]))
            .sum()
    }

    fn write_to(&self, output: &mut String) {
        for (spaces, cell) in self.spaces.into_iter().zip(&self.cells) {
            output.extend(std::iter::repeat_n(' ', spaces));
            output.push_str(cell);
        }
        output.push_str(self.ending);
    }
}

/// The index of the `=` that starts the line's value cell, or its length if it has no such cell.
fn value_start(code: &[Token]) -> usize {
    let equals = (1..code.len()).find(|&index| code[index].kind == Kind::Equal);
    match equals {
        Some(equals) if net_brackets(&code[equals..]) == 0 => equals,
        _ => code.len(),
    }
}

fn before_heredoc(tokens: &[Token]) -> &[Token] {
    match tokens
        .iter()
        .position(|token| token.kind == Kind::OpenHeredoc)
    {
        Some(heredoc) => &tokens[..heredoc],
        None => tokens,
    }
}

/// How many more brackets `tokens` open than they close.
fn net_brackets(tokens: &[Token]) -> i32 {
    tokens.iter().map(|token| bracket_change(token.kind)).sum()
}

/// A line indents what follows by one level, however many brackets it leaves open.
#[derive(Default)]
struct Indentation {
    /// For each level, how many brackets must close to end it.
    levels: Vec<i32>,
}

impl Indentation {
    /// Moves past a line with these [`net_brackets`], and gives the level of that line.
    fn next_line(&mut self, net: i32) -> usize {
        if net > 0 {
            self.levels.push(net);
            return self.levels.len() - 1;
        }

        let mut closed = -net;
        while closed > 0
            && let Some(opened) = self.levels.pop()
        {
            if opened > closed {
                self.levels.push(opened - closed);
            }
            closed -= opened;
        }
        self.levels.len()
    }
}

/// The text of `tokens`, with one space or none between them.
fn cell(text: &str, tokens: &[Token]) -> String {
    let mut cell = String::new();
    let mut earlier = None;
    for (index, token) in tokens.iter().enumerate() {
        let written = &text[token.span];
        cell += written;
        if let Some(right) = tokens.get(index + 1)
            && has_space(earlier, token.kind, written, right.kind)
        {
            cell.push(' ');
        }
        earlier = Some(token.kind);
    }
    cell
}

fn align(lines: &mut [Line], column: usize) {
    for run in lines.split_mut(|line| line.cells[column].is_empty()) {
        let widths = run.iter().map(|line| line.width_before(column));
        let widest = widths.max().unwrap_or(0);
        for line in run {
            line.spaces[column] = widest - line.width_before(column) + 1;
        }
    }
}

/// Counts graphemes, as Terraform does. In ASCII, only CRLF is a grapheme of more than one byte.
fn width(cell: &str) -> usize {
    if cell.is_ascii() && !cell.contains('\r') {
        cell.len()
    } else {
        cell.graphemes(true).count()
    }
}
