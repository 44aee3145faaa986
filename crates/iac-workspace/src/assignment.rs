//! The flags that give variables their values, on our command line or in `TF_CLI_ARGS`.

use std::ffi::OsStr;
use std::path::PathBuf;

/// Outside quotes, Terraform stops reading at most of these, and refuses the others.
const OPERATORS: [char; 7] = [';', '&', '|', '<', '>', '(', ')'];

/// A `--var` or `--var-file`.
pub enum Assignment {
    /// A variable's name, and the text of its value.
    Value(String, String),
    /// Relative to the root.
    File(PathBuf),
}

/// The `-var` and `-var-file` among other arguments, in order. `None` if that cannot be told.
pub(crate) fn assignments_in(arguments: &OsStr) -> Option<Vec<Assignment>> {
    assignments_among(split(arguments.to_str()?)?)
}

/// The same, for arguments that are split already.
pub(crate) fn assignments_among(words: Vec<String>) -> Option<Vec<Assignment>> {
    let mut assignments = Vec::new();
    let mut words = words.into_iter();

    while let Some(word) = words.next() {
        let Some(flag) = word.strip_prefix("--").or(word.strip_prefix('-')) else {
            continue;
        };
        let (flag, attached) = match flag.split_once('=') {
            Some((flag, value)) => (flag, Some(value.to_owned())),
            None => (flag, None),
        };
        if flag != "var" && flag != "var-file" {
            continue;
        }

        let value = attached.or_else(|| words.next())?;
        if flag == "var" {
            let (name, text) = value.split_once('=')?;
            assignments.push(Assignment::Value(name.to_owned(), text.to_owned()));
        } else {
            assignments.push(Assignment::File(value.into()));
        }
    }
    Some(assignments)
}

/// Splits as a shell does, but gives `None` for text that Terraform may split in another way.
fn split(text: &str) -> Option<Vec<String>> {
    let words = shell_words::split(text).ok()?;

    // An operator is in quotes if putting two words in its place makes no more words in all.
    let spaced = shell_words::split(&text.replace(OPERATORS, " x x ")).ok()?;
    if spaced.len() != words.len() {
        return None;
    }

    // In double quotes, a shell keeps most backslashes, and Terraform drops them.
    if text.contains('"') && words.iter().any(|word| word.contains('\\')) {
        return None;
    }
    Some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(arguments: &str) -> Option<String> {
        let describe = |assignment| match assignment {
            Assignment::Value(name, text) => format!("{name}: {text}"),
            Assignment::File(path) => format!("file {}", path.display()),
        };

        let assignments = assignments_in(arguments.as_ref())?;
        let described: Vec<String> = assignments.into_iter().map(describe).collect();
        Some(described.join(", "))
    }

    #[test]
    fn every_spelling_of_the_flags_is_read() {
        for (arguments, expected) in [
            ("-var=n=1 --var n=a=b", "n: 1, n: a=b"),
            ("-no-color -var 'n=a b;c' -lock=false", "n: a b;c"),
            ("-var-file a --var-file=\"b c\"", "file a, file b c"),
            (r#"-var "n=[\"$HOME\"]""#, r#"n: ["$HOME"]"#),
            (r"-var 'n=a\b'", r"n: a\b"),
            ("-parallelism 2 -variant=1", ""),
        ] {
            assert_eq!(read(arguments).as_deref(), Some(expected));
        }
    }

    #[test]
    fn what_terraform_refuses_or_reads_unlike_a_shell_is_not_guessed() {
        for arguments in [
            "-var 'n=x",
            "-var n",
            "-var",
            "-var n=a;b",
            "-var n=a | -var n=b",
            "-var n=(a)",
            r#"-var "n=a\nb""#,
        ] {
            assert_eq!(read(arguments), None, "{arguments}");
        }
    }
}
