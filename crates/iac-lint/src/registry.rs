//! The rules and checks that the files under `rules/` register.

use crate::context::Context;
use crate::rule::Rule;
use iac_model::{Argument, Declaration, SourceFile};
use std::sync::{Arc, LazyLock};

/// Every rule, in order of code.
pub fn rules() -> &'static [&'static Rule] {
    static RULES: LazyLock<Vec<&Rule>> = LazyLock::new(|| {
        let registered = inventory::iter::<Registered>.into_iter();
        let mut rules: Vec<&Rule> = registered.map(|registered| registered.0).collect();
        rules.sort_by_key(|rule| rule.code);
        rules
    });
    &RULES
}

/// The rule with this code.
pub fn rule(code: &str) -> Option<&'static Rule> {
    let index = rules().binary_search_by(|rule| rule.code.cmp(code)).ok()?;
    Some(rules()[index])
}

/// A function that reports findings, and what it is called for.
///
/// One check may report several rules, so that an analysis runs once: register it with one of
/// them, or on its own. Checks run in no particular order, and never see each other's findings.
/// All but the last two have [`crate::Reach::File`].
#[derive(Clone, Copy)]
pub(crate) enum Check {
    /// Each file of the folder, whatever its kind.
    AnyFile(FileCheck),
    /// Each configuration file of the module.
    File(FileCheck),
    /// Each declaration, with its overrides applied.
    Declaration(DeclarationCheck),
    /// Each argument that is in force, at any depth of a declaration.
    Argument(ArgumentCheck),
    /// Each argument in a configuration file's blocks, also one that is overridden or repeated.
    WrittenArgument(WrittenArgumentCheck),
    /// Once, with [`crate::Reach::Module`].
    Module(FolderCheck),
    /// Once, with [`crate::Reach::Unit`].
    Unit(FolderCheck),
}

type FileCheck = for<'a> fn(&mut Context<'a>, &'a Arc<SourceFile>);
type DeclarationCheck = for<'a> fn(&mut Context<'a>, Declaration<'a>);
type ArgumentCheck =
    for<'a> fn(&mut Context<'a>, Declaration<'a>, &'a Arc<SourceFile>, &Argument<'a, '_>);
type WrittenArgumentCheck = for<'a> fn(&mut Context<'a>, &'a Arc<SourceFile>, &Argument<'a, '_>);
type FolderCheck = fn(&mut Context);

/// Registers a rule and any checks: `register!(RULE, Check::Module(check));`.
/// A check that several rules share can stand alone: `register!(check: Check::Module(check));`.
macro_rules! register {
    (check: $($check:expr),+ $(,)?) => {
        $(inventory::submit!($check);)+
    };
    ($rule:ident $(, $check:expr)* $(,)?) => {
        inventory::submit!($crate::registry::Registered(&$rule));
        $(inventory::submit!($check);)*
    };
}
pub(crate) use register;

pub(crate) struct Registered(pub(crate) &'static Rule);

inventory::collect!(Registered);
inventory::collect!(Check);

/// The registered checks, by what they are called for.
#[derive(Default)]
pub(crate) struct Checks {
    pub(crate) any_file: Vec<FileCheck>,
    pub(crate) file: Vec<FileCheck>,
    pub(crate) declaration: Vec<DeclarationCheck>,
    pub(crate) argument: Vec<ArgumentCheck>,
    pub(crate) written_argument: Vec<WrittenArgumentCheck>,
    pub(crate) module: Vec<FolderCheck>,
    pub(crate) unit: Vec<FolderCheck>,
}

pub(crate) static CHECKS: LazyLock<Checks> = LazyLock::new(|| {
    let mut checks = Checks::default();
    for &check in inventory::iter::<Check> {
        match check {
            Check::AnyFile(run) => checks.any_file.push(run),
            Check::File(run) => checks.file.push(run),
            Check::Declaration(run) => checks.declaration.push(run),
            Check::Argument(run) => checks.argument.push(run),
            Check::WrittenArgument(run) => checks.written_argument.push(run),
            Check::Module(run) => checks.module.push(run),
            Check::Unit(run) => checks.unit.push(run),
        }
    }
    checks
});

#[cfg(test)]
mod tests {
    use super::{rule, rules};
    use crate::rule::Severity;
    use crate::testing::findings;

    const RELEASED: &str = "
        dependency-cycle deprecated duplicate-declaration ignore-changes-computed
        ignore-changes-count-key ignore-changes-dotted-key ignore-changes-index
        ignore-changes-key-case ignore-changes-list-form ignore-changes-misplaced
        ignore-changes-pattern ignore-changes-quoted ignore-changes-read-only
        ignore-changes-tags-all ignore-changes-unknown-name invalid-block invalid-call
        invalid-reference invalid-settings invalid-suppression invalid-variable
        legacy-interpolation legacy-map-block legacy-provider-version legacy-quotes
        missing-argument missing-module-input mistyped-argument module-not-found not-analysed
        override-without-base provider-bug syntax-error tag-ignored-by-provider tag-resource-fight
        undeclared-reference undeclared-variable unknown-argument unknown-module-input
        unknown-module-output unknown-type unreadable-file unstable-tag unused-declaration
        volume-tags-conflict volume-tags-fight";

    #[test]
    fn every_released_code_exists_once() {
        let released: Vec<&str> = RELEASED.split_whitespace().collect();
        assert_eq!(released.len(), 46);

        let missing: Vec<_> = released
            .iter()
            .filter(|code| rule(code).is_none())
            .collect();
        assert!(missing.is_empty(), "{missing:?}");
        assert!(rules().is_sorted_by(|left, right| left.code < right.code));
    }

    #[test]
    fn every_example_shows_what_its_page_says() {
        let mut faults = Vec::new();
        for &rule in rules() {
            let code = rule.code;
            if !findings(rule.wrong).iter().any(|found| found.rule == rule) {
                faults.push(format!("{code}: the wrong example does not give it"));
            }

            for found in findings(rule.right) {
                if found.rule == rule || found.severity == Severity::Error {
                    faults.push(format!(
                        "{code}: the right example gives: {}",
                        found.message
                    ));
                }
            }
        }
        assert!(faults.is_empty(), "{faults:#?}");
    }
}
