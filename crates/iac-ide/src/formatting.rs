use iac_model::SourceFile;
use iac_syntax::{Edit, Span};
use std::time::{Duration, Instant};

/// After this the diff gets coarser, but stays right.
const DIFF_TIME: Duration = Duration::from_millis(200);

/// The edits that format the lines which meet `within`. A file that does not parse gets none.
pub fn format(file: &SourceFile, within: Span) -> Vec<Edit> {
    let formatted = iac_syntax::format(file.text())
        .ok()
        .filter(|_| !file.is_json);
    let mut edits = formatted
        .map(|formatted| line_edits(file.text(), &formatted))
        .unwrap_or_default();
    // Unwrapping across lines must be taken whole or not at all.
    let all = edits.len();
    edits.retain(|edit| {
        edit.span.start < within.end.max(within.start + 1)
            && within.start < edit.span.end.max(edit.span.start + 1)
    });
    let still_parses = edits.len() == all
        || iac_syntax::parse(&iac_syntax::apply_edits(file.text(), &edits))
            .errors
            .is_empty();
    if still_parses { edits } else { Vec::new() }
}

/// Edits from `old` to `new` that leave equal lines alone, so that cursors and marks stay put.
pub(crate) fn line_edits(old: &str, new: &str) -> Vec<Edit> {
    let [old_lines, new_lines] =
        [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let starts: Vec<usize> = old_lines
        .iter()
        .scan(0, |end, line| {
            Some(std::mem::replace(end, *end + line.len()))
        })
        .chain([old.len()])
        .collect();
    // Most lines change only in spacing, so they are paired without it.
    let [old_keys, new_keys] = [&old_lines, &new_lines].map(|lines| {
        lines
            .iter()
            .map(|line| line.replace([' ', '\t'], ""))
            .collect::<Vec<_>>()
    });
    let mut edits = Vec::new();
    for operation in similar::capture_diff_slices_deadline(
        similar::Algorithm::Myers,
        &old_keys,
        &new_keys,
        Some(Instant::now() + DIFF_TIME),
    ) {
        let (from, to) = (operation.old_range(), operation.new_range());
        if from.len() == to.len() {
            let changed = from
                .zip(to)
                .filter(|&(old, new)| old_lines[old] != new_lines[new]);
            edits.extend(changed.map(|(old, new)| {
                Edit::replace(Span::new(starts[old], starts[old + 1]), new_lines[new])
            }));
        } else {
            edits.push(Edit::replace(
                Span::new(starts[from.start], starts[from.end]),
                new_lines[to].concat(),
            ));
        }
    }
    edits
}

#[cfg(test)]
mod tests {
    fn formatted(text: &str) -> String {
        let fixture = crate::testing::Fixture::new(text);
        let file = fixture.document().file;
        iac_syntax::apply_edits(file.text(), &super::format(file, fixture.selection))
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
