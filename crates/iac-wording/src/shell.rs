//! Quoting for each shell.

use serde::{Deserialize, Serialize};

/// What cmd acts on, even between double quotes.
const CMD_SPECIALS: [char; 9] = ['&', '|', '<', '>', '^', '(', ')', '%', '!'];

/// PowerShell takes curly quotes for straight ones.
const POWERSHELL_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];

/// The shell that a command is to be pasted into.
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

    /// A command with an environment variable that does not outlast it.
    pub(crate) fn with_variable(self, name: &str, value: &str, command: &str) -> String {
        match self {
            Self::Bash | Self::Zsh | Self::Fish => {
                format!("{} {command}", self.option(name, value))
            }
            Self::Powershell => format!(
                "& {{ $earlier = $env:{name}; try {{ $env:{name} = '{}'; {command} }} \
                 finally {{ $env:{name} = $earlier }} }}",
                with_doubled_quotes(value)
            ),
            Self::Cmd => {
                let value = with_carets(value);
                format!("set {name}={value}&& {command} & set {name}=")
            }
        }
    }

    /// `flag=value` as one word.
    pub(crate) fn option(self, flag: &str, value: &str) -> String {
        let is_plain = value
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || "_-./".contains(character));

        match self {
            // PowerShell splits `-a=b.c` at the dot, so the flag goes inside the quotes.
            Self::Powershell => format!("'{flag}={}'", with_doubled_quotes(value)),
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

fn with_doubled_quotes(value: &str) -> String {
    let mut doubled = String::new();

    for character in value.chars() {
        if POWERSHELL_QUOTES.contains(&character) {
            doubled.push(character);
        }
        doubled.push(character);
    }
    doubled
}

/// Quoted for the program's own argument parser, and then with a caret before all that cmd would act on.
fn for_cmd(value: &str) -> String {
    let quoted = windows_argument(value);
    if !value.contains(CMD_SPECIALS) {
        return quoted;
    }

    with_carets(&quoted)
}

fn with_carets(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if CMD_SPECIALS.contains(&character) || character == '"' {
            escaped.push('^');
        }
        escaped.push(character);
    }
    escaped
}

/// Backslashes are doubled only where a quote follows them.
fn windows_argument(value: &str) -> String {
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
    quoted + "\""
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
