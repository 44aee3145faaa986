//! Indentation and alignment. Only the space between tokens changes.
//!
//! A line has up to three cells: its start, `= value` if the value ends on that line, and a trailing comment.
//! The later cells line up over each run of lines that have them.

use super::spacing::{bracket_change, has_space};
use crate::lexer::{Kind, Lexer, Token};
use unicode_segmentation::UnicodeSegmentation;

/// Indentation and alignment can each grow with the square of the text.
const MAX_SPACES: usize = 64 << 20;

struct Line<'a> {
    /// Before each cell.
    spaces: [usize; 3],
    cells: [String; 3],
    ending: &'a str,
}

pub(super) fn lay_out(text: &str) -> Option<String> {
    let tokens = Lexer::whole_file(text);
    let mut open_brackets = Vec::new();
    let mut lines: Vec<Line> = tokens
        .split_inclusive(|token| token.kind == Kind::Newline)
        .map(|tokens| line(text, tokens, &mut open_brackets))
        .collect();
    align(&mut lines, 1);
    align(&mut lines, 2);
    if lines.iter().flat_map(|line| line.spaces).sum::<usize>() > MAX_SPACES {
        return None;
    }
    let mut formatted = String::with_capacity(text.len());
    for line in &lines {
        for (spaces, cell) in line.spaces.into_iter().zip(&line.cells) {
            formatted.extend(std::iter::repeat_n(' ', spaces));
            formatted += cell;
        }
        formatted += line.ending;
    }
    // White space at the very end stays, as spaces.
    let end = tokens.last().map_or(
        text.len() - text.trim_start_matches('\u{feff}').len(),
        |token| token.span.end as usize,
    );
    Some(formatted + &" ".repeat(text.len() - end))
}

fn line<'a>(text: &'a str, mut tokens: &[Token], open_brackets: &mut Vec<i32>) -> Line<'a> {
    let ending = tokens
        .split_last()
        .filter(|(last, _)| last.kind == Kind::Newline)
        .map_or("", |(last, rest)| {
            tokens = rest;
            &text[last.span]
        });
    let mut comment = "";
    if let [code @ .., _, last] = tokens
        && last.kind == Kind::Comment
        && (ending.is_empty() || !text[last.span].starts_with("/*"))
    {
        comment = &text[last.span];
        tokens = &tokens[..=code.len()];
    }
    let equals = tokens
        .iter()
        .skip(1)
        .position(|token| token.kind == Kind::Equal)
        .map(|at| at + 1);
    let (lead, value) = tokens.split_at(
        equals
            .filter(|&at| net_brackets(&tokens[at..]) == 0)
            .unwrap_or(tokens.len()),
    );
    let before_heredoc = tokens
        .split(|token| token.kind == Kind::OpenHeredoc)
        .next()
        .filter(|_| value.is_empty());
    let before_heredoc = before_heredoc.unwrap_or(lead);
    let depth = if lead.is_empty() {
        0
    } else {
        indentation(net_brackets(before_heredoc), open_brackets)
    };
    Line {
        spaces: [2 * depth, 0, 0],
        cells: [cell(text, lead), cell(text, value), comment.to_owned()],
        ending,
    }
}

fn net_brackets(tokens: &[Token]) -> i32 {
    tokens.iter().map(|token| bracket_change(token.kind)).sum()
}

/// A line indents what follows by one level, however many brackets it leaves open.
fn indentation(net: i32, open_brackets: &mut Vec<i32>) -> usize {
    if net > 0 {
        open_brackets.push(net);
        return open_brackets.len() - 1;
    }
    let mut closed = -net;
    while closed > 0
        && let Some(opened) = open_brackets.pop()
    {
        if opened > closed {
            open_brackets.push(opened - closed);
        }
        closed -= opened;
    }
    open_brackets.len()
}

fn cell(text: &str, tokens: &[Token]) -> String {
    let mut cell = String::new();
    for (index, token) in tokens.iter().enumerate() {
        cell += &text[token.span];
        let earlier = index.checked_sub(1).map(|before| tokens[before].kind);
        if tokens
            .get(index + 1)
            .is_some_and(|right| has_space(earlier, token.kind, &text[token.span], right.kind))
        {
            cell.push(' ');
        }
    }
    cell
}

fn align(lines: &mut [Line], column: usize) {
    let columns = |cell: &String| {
        if cell.is_ascii() && !cell.contains('\r') {
            cell.len()
        } else {
            cell.graphemes(true).count()
        }
    };
    let width = |line: &Line| {
        (0..column)
            .map(|at| line.spaces[at] + columns(&line.cells[at]))
            .sum::<usize>()
    };
    for run in lines.split_mut(|line| line.cells[column].is_empty()) {
        let widest = run.iter().map(width).max().unwrap_or(0);
        for line in run {
            line.spaces[column] = widest - width(line) + 1;
        }
    }
}
