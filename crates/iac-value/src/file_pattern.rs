//! The patterns of `fileset`.

use regex_lite::{Regex, escape};

/// A pattern of `fileset`, which matches paths relative to a folder.
#[derive(Clone, Debug)]
pub struct FilePattern {
    regex: Regex,
    folder: String,
    max_depth: Option<usize>,
    /// Whether a `*` has more to match after it in the same name.
    has_inner_star: bool,
}

impl FilePattern {
    /// Gives `None` for a pattern that is malformed, leaves its folder, or has a form on which
    /// Terraform's matching is irregular.
    pub fn parse(pattern: &str) -> Option<Self> {
        let names: Vec<&str> = pattern
            .split('/')
            .filter(|name| !matches!(*name, "" | "."))
            .collect();
        let (last, folders) = names.split_last()?;
        if names.contains(&"..") || names.windows(2).any(|pair| pair == ["**", "**"]) {
            return None;
        }

        let mut regex = String::from("(?s)^");
        for name in folders {
            match *name {
                "**" => regex.push_str("(?:[^/]+/)*"),
                _ => regex.push_str(&(translate_name(name)? + "/")),
            }
        }
        match *last {
            "**" => regex.push_str(".+"),
            _ => regex.push_str(&translate_name(last)?),
        }
        regex.push('$');

        let fixed = folders
            .iter()
            .take_while(|name| !has_wildcard(name))
            .count();
        Some(Self {
            regex: Regex::new(&regex).ok()?,
            folder: folders[..fixed]
                .iter()
                .flat_map(|name| [*name, "/"])
                .collect(),
            max_depth: (!names.contains(&"**")).then_some(names.len() - fixed),
            has_inner_star: names
                .iter()
                .any(|name| name.trim_end_matches('*').contains('*')),
        })
    }

    /// Whether it matches this path, which has `/` between its names.
    pub fn matches(&self, relative: &str) -> bool {
        self.regex.is_match(relative)
    }

    /// Whether it could match something inside the folder at this path. In doubt, it could.
    pub fn may_match_below(&self, relative: &str) -> bool {
        if relative == "." {
            return true;
        }

        let folder = format!("{relative}/");
        match folder.strip_prefix(&self.folder) {
            Some(rest) => self
                .max_depth
                .is_none_or(|depth| rest.matches('/').count() < depth),
            None => self.folder.starts_with(&folder),
        }
    }

    /// The folders that every match starts with, each followed by `/`.
    pub fn folder(&self) -> &str {
        &self.folder
    }

    /// How many names a match can have after [`Self::folder`].
    pub fn max_depth(&self) -> Option<usize> {
        self.max_depth
    }

    /// Whether Terraform is sure to agree that `relative` matches. Its `*` can step over the
    /// place where the rest of a name fits, if the name has characters of several bytes.
    pub(crate) fn is_exact_for(&self, relative: &str) -> bool {
        relative.is_ascii() || !self.has_inner_star
    }
}

/// Whether `text` means anything but itself in a pattern.
pub(crate) fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '[', '{', '\\'])
}

/// The regular expression for one name of a path.
fn translate_name(name: &str) -> Option<String> {
    if name.ends_with("**") {
        return None;
    }

    let mut regex = String::new();
    let mut characters = name.chars();
    while let Some(character) = characters.next() {
        match character {
            '*' => regex.push_str("[^/]*"),
            '?' => regex.push_str("[^/]"),
            '\\' => regex.push_str(&literal(characters.next()?)),
            '[' => {
                let (class, rest) = characters.as_str().split_once(']')?;
                regex.push_str(&translate_class(class)?);
                characters = rest.chars();
            }
            '{' => {
                let (choices, rest) = characters.as_str().split_once('}')?;
                regex.push_str(&translate_choices(choices, rest)?);
                characters = rest.chars();
            }
            _ => regex.push_str(&literal(character)),
        }
    }
    Some(regex)
}

/// What stands between `[` and `]`. Only `^` negates it.
fn translate_class(class: &str) -> Option<String> {
    let members: Vec<char> = class.strip_prefix('^').unwrap_or(class).chars().collect();
    if members.is_empty() || members.contains(&'\\') {
        return None;
    }

    let is_negated = class.starts_with('^');
    let mut regex = String::from(if is_negated { "[^/" } else { "[" });
    let mut rest = &members[..];
    while !rest.is_empty() {
        let (low, high, length) = match *rest {
            [low, '-', high, ..] => (low, high, 3),
            _ => (rest[0], rest[0], 1),
        };
        if low == '-' || high == '-' || (!is_negated && (low..=high).contains(&'/')) {
            return None;
        }
        regex.push_str(&format!("{}-{}", literal(low), literal(high)));
        rest = &rest[length..];
    }
    Some(regex + "]")
}

/// What stands between `{` and `}`, before `rest` of the name.
fn translate_choices(choices: &str, rest: &str) -> Option<String> {
    if choices.contains(['{', '[', '\\']) {
        return None;
    }

    let mut translated = Vec::new();
    for choice in choices.split(',') {
        // Terraform is irregular wherever a choice has nothing left to match.
        if choice.trim_matches('*').is_empty() || (choice.ends_with('*') && rest == "*") {
            return None;
        }
        translated.push(translate_name(choice)?);
    }
    Some(format!("(?:{})", translated.join("|")))
}

fn literal(character: char) -> String {
    escape(character.encode_utf8(&mut [0; 4]))
}
