//! Uses that cannot be seen or cannot be edited, for which a rename is refused.

use super::error::RenameError;
use crate::document::Document;
use crate::occurrences::Occurrence;
use iac_model::SourceFile;
use iac_syntax::Span;

/// Fails if `found` may not be all the uses of `name` in a file, or if one cannot be edited.
pub(super) fn refuse_hidden_use(
    document: Document,
    name: &str,
    found: &[Occurrence],
) -> Result<(), RenameError> {
    let Document { workspace, file } = document;

    if let Some(folder) = file.path().parent()
        && let Some(unreadable) = workspace.folder(folder).unreadable.first()
    {
        return Err(RenameError::Unreadable {
            path: unreadable.path.clone(),
            name: name.to_owned(),
        });
    }

    for Occurrence { location, .. } in found {
        if file.source.is_lossy || file.text()[location.span] != *name {
            return Err(RenameError::OddSpelling(location.clone()));
        }
    }

    let is_found = |word: Span| found.iter().any(|known| known.location.span == word);
    for stretch in unread_stretches(file) {
        if let Some(missed) = whole_words(file.text(), stretch, name).find(|&word| !is_found(word))
        {
            return Err(RenameError::HiddenUse {
                name: name.to_owned(),
                place: file.at(missed),
            });
        }
    }
    Ok(())
}

/// Where `word` stands in a stretch of `text` without being part of a longer name.
pub(super) fn whole_words(text: &str, within: Span, word: &str) -> impl Iterator<Item = Span> {
    let is_in_name = |character: char| character.is_alphanumeric() || "_-".contains(character);

    text[within]
        .match_indices(word)
        .map(move |(position, _)| {
            let start = within.start as usize + position;
            Span::new(start, start + word.len())
        })
        .filter(move |span| {
            !text[..span.start as usize].ends_with(is_in_name)
                && !text[span.end as usize..].starts_with(is_in_name)
        })
}

/// The parts of a file in which the parser may have passed over a use.
fn unread_stretches(file: &SourceFile) -> Vec<Span> {
    let mut stretches = file.tree.gaps.clone();
    if file.tree.errors.iter().any(|error| error.is_limit) {
        stretches.push(file.tree.body.span);
    }
    stretches
}

#[cfg(test)]
mod tests {
    use crate::rename::tests::renamed;

    #[test]
    fn a_use_in_text_that_does_not_parse_stops_the_rename() {
        let files = "variable \"$0a\" {}\nlocals {\n  x y = var.a\n}\n";
        assert!(renamed(files, "c").contains("syntax error"));
    }
}
