//! Formatting as edits of single lines.

use crate::line_diff::line_diff;
use iac_model::SourceFile;
use iac_syntax::{Edit, Span, apply_edits};
use similar::DiffOp;

/// The edits that format the lines which meet `within`. A file that does not parse gets none.
pub fn format(file: &SourceFile, formatter: iac_syntax::Formatter, within: Span) -> Vec<Edit> {
    if file.is_json {
        return Vec::new();
    }
    let Ok(formatted) = iac_syntax::format_as(file.text(), formatter) else {
        return Vec::new();
    };

    let mut edits = line_edits(file.text(), &formatted);
    let count_for_file = edits.len();
    edits.retain(|edit| overlap(edit.span, within));

    // Unwrapping across lines must be taken whole or not at all.
    if edits.len() < count_for_file {
        let result = apply_edits(file.text(), &edits);
        if !iac_syntax::parse(&result).errors.is_empty() {
            return Vec::new();
        }
    }
    edits
}

/// Edits from `old` to `new` that leave equal lines alone, so that cursors and marks stay put.
pub(crate) fn line_edits(old: &str, new: &str) -> Vec<Edit> {
    let old_lines: Vec<&str> = old.split_inclusive('\n').collect();
    let new_lines: Vec<&str> = new.split_inclusive('\n').collect();
    let starts = line_starts(&old_lines);

    let mut edits = Vec::new();
    for operation in pair_lines(&old_lines, &new_lines) {
        let (from, to) = (operation.old_range(), operation.new_range());
        if from.len() != to.len() {
            let span = Span::new(starts[from.start], starts[from.end]);
            edits.push(Edit::replace(span, new_lines[to].concat()));
            continue;
        }

        for (old_line, new_line) in from.zip(to) {
            if old_lines[old_line] != new_lines[new_line] {
                let span = Span::new(starts[old_line], starts[old_line + 1]);
                edits.push(Edit::replace(span, new_lines[new_line]));
            }
        }
    }
    edits
}

/// An empty span counts as the character after it.
fn overlap(left: Span, right: Span) -> bool {
    let end = |span: Span| span.end.max(span.start + 1);
    left.start < end(right) && right.start < end(left)
}

/// Where each line starts, and then where the last ends.
fn line_starts(lines: &[&str]) -> Vec<usize> {
    let mut offset = 0;
    let mut starts = vec![offset];
    for line in lines {
        offset += line.len();
        starts.push(offset);
    }
    starts
}

/// Most lines change only in spacing, so they are paired without it.
fn pair_lines(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let squeeze = |line: &&str| line.replace([' ', '\t'], "");
    let old: Vec<String> = old.iter().map(squeeze).collect();
    let new: Vec<String> = new.iter().map(squeeze).collect();

    line_diff(
        &Vec::from_iter(old.iter().map(String::as_str)),
        &Vec::from_iter(new.iter().map(String::as_str)),
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    fn formatted(text: &str) -> String {
        let fixture = Fixture::new(text);
        let file = fixture.document().file;
        iac_syntax::apply_edits(
            file.text(),
            &super::format(file, iac_syntax::Formatter::Terraform, fixture.selection),
        )
    }

    #[test]
    fn a_range_formats_only_its_lines() {
        assert_eq!(
            formatted("x {\na=1\n$0bb=2\n$1c=3\n}\n"),
            "x {\na=1\n  bb = 2\nc=3\n}\n"
        );
        assert_eq!(
            formatted("$0x {\na=\"${\n1\n}\"\n}\n$1"),
            "x {\n  a = 1\n}\n"
        );
        assert_eq!(formatted("$0x {\na=\n}\n$1"), "x {\na=\n}\n");
    }
}
