//! `invalid-settings`.

use crate::context::Context;
use crate::registry::{Check, register, rule, rules};
use crate::rule::{Reach, Rule, Severity};
use iac_workspace::Level;

/// The rule for an `iac-ls.toml` that cannot be used.
pub static INVALID_SETTINGS: Rule = Rule {
    code: "invalid-settings",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "An `iac-ls.toml` cannot be used",
    explanation: "\
It has a syntax error, an unknown key or an unknown rule code. `--check` exits with 2.",
    wrong: r#"
#- iac-ls.toml
[rules]
unused-declarations = "off"
"#,
    right: r#"
#- iac-ls.toml
[rules]
unused-declaration = "off"
"#,
    can_be_silenced: false,
    gives_way: false,
};

register!(INVALID_SETTINGS, Check::Unit(check));

fn check(cx: &mut Context) {
    let settings = cx.settings;
    for (location, message) in &settings.problems {
        cx.error(&INVALID_SETTINGS, location.clone(), message.to_string());
    }

    for (code, (level, location)) in &settings.rules {
        match rule(code) {
            Some(rule) if rule.can_be_silenced || *level == Level::Error => {}
            Some(_) => {
                let message = format!("`{code}` is always an error");
                cx.error(&INVALID_SETTINGS, location.clone(), message);
            }
            None => {
                let near = iac_model::closest(code, rules().iter().map(|rule| rule.code));
                let message = format!("There is no rule `{code}`");
                cx.error(&INVALID_SETTINGS, location.clone(), message)
                    .suggest(near, location.clone());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, findings};
    use expect_test::expect;

    #[test]
    fn rules_must_exist_and_allow_their_level() {
        check(
            r#"
#- iac-ls.toml
[rules]
not-analyzed = "off"
syntax-error = "warning"
unreadable-file = "error"
"#,
            expect![[r#"
                error[invalid-settings] iac-ls.toml:2:1 `not-analyzed`
                  There is no rule `not-analyzed`; did you mean `not-analysed`?
                  choice: Change to `not-analysed`
                    - not-analyzed = "off"
                    + not-analysed = "off"
                error[invalid-settings] iac-ls.toml:3:1 `syntax-error`
                  `syntax-error` is always an error
            "#]],
        );
    }

    #[test]
    fn an_unknown_key_is_named() {
        let found = findings("#- iac-ls.toml\nexcludes = []\n");

        assert_eq!(found[0].rule.code, "invalid-settings");
        assert!(found[0].message.contains("excludes"));
    }
}
