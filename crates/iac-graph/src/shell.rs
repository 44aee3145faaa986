//! Commands that survive being pasted.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shell {
    Bash,
    Zsh,
    Fish,
    Powershell,
    Cmd,
}

impl Shell {
    /// The shell with this name or path.
    pub fn named(program: &str) -> Option<Self> {
        let name = program.rsplit(['/', '\\']).next()?.to_lowercase();
        match name.trim_end_matches(".exe") {
            "bash" | "sh" => Some(Self::Bash),
            "zsh" => Some(Self::Zsh),
            "fish" => Some(Self::Fish),
            "powershell" | "pwsh" => Some(Self::Powershell),
            "cmd" => Some(Self::Cmd),
            _ => None,
        }
    }

    /// The user's shell, by `SHELL`, or else the platform's usual one.
    pub fn from_environment() -> Self {
        let usual = if cfg!(windows) {
            Self::Powershell
        } else {
            Self::Bash
        };
        std::env::var("SHELL")
            .ok()
            .and_then(|program| Self::named(&program))
            .unwrap_or(usual)
    }

    /// `flag=value` as one word.
    pub(crate) fn option(self, flag: &str, value: &str) -> String {
        let is_plain = value
            .chars()
            .all(|each| each.is_ascii_alphanumeric() || "_-./".contains(each));
        match self {
            // PowerShell splits `-a=b.c` at the dot, and takes curly quotes for straight ones.
            Self::Powershell => {
                let doubled = value.chars().flat_map(|each| {
                    std::iter::repeat_n(each, if "'‘’‚‛".contains(each) { 2 } else { 1 })
                });
                format!("'{flag}={}'", doubled.collect::<String>())
            }
            _ if is_plain => format!("{flag}={value}"),
            Self::Bash | Self::Zsh => format!("{flag}='{}'", value.replace('\'', r"'\''")),
            Self::Fish => format!(
                "{flag}='{}'",
                value.replace('\\', r"\\").replace('\'', r"\'")
            ),
            Self::Cmd => format!("{flag}={}", for_cmd(value)),
        }
    }
}

/// Quoted for the program's own argument parser, and then with a caret before all that cmd would act on.
fn for_cmd(value: &str) -> String {
    let mut quoted = String::from('"');
    let mut backslashes = 0;
    for character in value.chars() {
        if character == '"' {
            quoted += &"\\".repeat(backslashes + 1);
        }
        backslashes = if character == '\\' {
            backslashes + 1
        } else {
            0
        };
        quoted.push(character);
    }
    quoted += &"\\".repeat(backslashes);
    quoted.push('"');
    let is_special = |each: char| "&|<>^()%!".contains(each);
    if !value.contains(is_special) {
        return quoted;
    }
    quoted
        .chars()
        .flat_map(|each| {
            (is_special(each) || each == '"')
                .then_some('^')
                .into_iter()
                .chain([each])
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cmd_gets_backslashes_and_carets() {
        assert_eq!(
            Shell::Cmd.option("-target", r#"a.b["x y"]"#),
            r#"-target="a.b[\"x y\"]""#
        );
        assert_eq!(
            Shell::Cmd.option("-target", r#"a.b["%P%&\\"]"#),
            r#"-target=^"a.b[\^"^%P^%^&\\\\\^"]^""#
        );
    }
}
