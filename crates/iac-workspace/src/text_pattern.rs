//! Texts of which parts are unknown, such as the key of a state.

use iac_value::Value;

/// Stands for any text.
pub(crate) const ANY: char = '\0';

/// Stands for the name of a workspace, which has no slash.
pub(crate) const WORKSPACE: char = '\u{1}';

/// Longer ones are only compared at their ends.
const MAX_COMPARED: usize = 1024;

/// The text of a value. `None` if it is null.
pub(crate) fn of_value(value: &Value) -> Option<String> {
    if value.is_null() {
        return None;
    }

    Some(value.known_stretches().join(&ANY.to_string()))
}

/// Whether some text fits both.
pub(crate) fn may_be_equal(first: &str, second: &str) -> bool {
    let (first, second) = (first.as_bytes(), second.as_bytes());
    if clash(first.iter().zip(second)) || clash(first.iter().rev().zip(second.iter().rev())) {
        return false;
    }

    if first == second || first.len().max(second.len()) > MAX_COMPARED {
        return true;
    }

    // Whether some text fits the first `row` bytes of one and the first `column` of the other.
    let mut reached = vec![vec![false; second.len() + 1]; first.len() + 1];
    reached[0][0] = true;

    for row in 0..=first.len() {
        for column in 0..=second.len() {
            if !reached[row][column] {
                continue;
            }

            let (one, other) = (first.get(row).copied(), second.get(column).copied());
            if one.is_some_and(|one| is_hole(one) || takes(other, one)) {
                reached[row + 1][column] = true;
            }
            if other.is_some_and(|other| is_hole(other) || takes(one, other)) {
                reached[row][column + 1] = true;
            }
            if one.is_some() && one == other {
                reached[row + 1][column + 1] = true;
            }
        }
    }

    reached[first.len()][second.len()]
}

/// Whether two texts differ before either has a hole.
fn clash<'a>(pairs: impl Iterator<Item = (&'a u8, &'a u8)>) -> bool {
    let mut known = pairs.take_while(|&(&one, &other)| !is_hole(one) && !is_hole(other));
    known.any(|(one, other)| one != other)
}

fn is_hole(byte: u8) -> bool {
    byte == ANY as u8 || byte == WORKSPACE as u8
}

fn takes(hole: Option<u8>, byte: u8) -> bool {
    hole == Some(ANY as u8) || (hole == Some(WORKSPACE as u8) && byte != b'/')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holes_on_either_side_take_text() {
        for (first, second, expected) in [
            ("a/b", "a/b", true),
            ("a/b", "a/bb", false),
            ("*/vpc", "prod/eu/vpc", true),
            ("*/vpc", "prod/vpc2", false),
            ("prod/*", "*/vpc", true),
            ("*a*b*", "xbxa", false),
            ("env:/?/key", "env:/prod/key", true),
            ("env:/?/key", "env:/prod/app/key", false),
            ("env:/?/app/key", "env:/?/key", false),
            ("*", "", true),
        ] {
            let [first, second] =
                [first, second].map(|text| text.replace('*', "\0").replace('?', "\u{1}"));
            assert_eq!(
                may_be_equal(&first, &second),
                expected,
                "{first:?} {second:?}"
            );
            assert_eq!(
                may_be_equal(&second, &first),
                expected,
                "{second:?} {first:?}"
            );
        }
    }
}
