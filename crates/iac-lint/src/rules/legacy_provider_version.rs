//! `legacy-provider-version`.

use crate::context::Context;
use crate::diagnostic::Fix;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_edit::{BlockPlace, Change};
use iac_model::{
    Address, Constraint, Declaration, Kind, Located, Module, Requirement, Section, Slot, Version,
};
use iac_sema::{ModuleTree, ScopeId};
use iac_syntax::{Attribute, Span, quote};
use iac_workspace::Workspace;

static RULE: Rule = Rule {
    code: "legacy-provider-version",
    severity: Severity::Warning,
    reach: Reach::Unit,
    summary: "A `provider` block has a `version`",
    explanation: "\
The constraint belongs in `required_providers`, and the fix moves it there. That is left to you when
a constraint is there already, or when it pins an AWS provider from before 2.7.0: that runs only
under Terraform 0.11, which has no `required_providers`.

In a called module, a block that is left empty is removed too, unless the module would then inherit
another configuration from its caller.",
    wrong: r#"
provider "random" {
  version = "~> 3.0"
}
"#,
    right: r#"
terraform {
  required_providers {
    random = {
      source  = "hashicorp/random"
      version = "~> 3.0"
    }
  }
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE, Check::Unit(check));

const FIRST_AWS_FOR_0_12: Version = Version([2, 7, 0]);

fn check(cx: &mut Context) {
    let module = cx.module;
    for provider in module.of_kind(Kind::Provider) {
        if let Some(version) = provider.get(Slot::Version) {
            let message =
                "A version constraint belongs in `required_providers`, not in the provider block";
            let fix = relocation(cx.workspace, provider, version);
            cx.warning(&RULE, version.name_location(), message).fix(fix);
        }
    }
}

fn relocation(
    workspace: &Workspace,
    provider: Declaration,
    version: Located<Attribute>,
) -> Option<Fix> {
    let (module, name) = (provider.module, provider.address().ty.as_str());
    let constraint = version.node.value.as_str()?;
    let source = module.provider_source(name);

    let is_plain = !module.is_damaged()
        && module
            .files
            .iter()
            .all(|file| !file.is_json && !file.is_override);
    // A built-in provider has no versions to require.
    if !is_plain || source.contains("builtin/") {
        return None;
    }
    let needs_0_11 =
        source == "hashicorp/aws" && Constraint::parse(constraint)?.is_below(FIRST_AWS_FOR_0_12);

    let addition = match required_entry(module, name) {
        Some(entry) => extend_entry(entry, constraint)?,
        None => Addition::evident(new_entry(module, name, constraint)?),
    };

    let removed = if holds_only(provider, version) && is_redundant_when_empty(workspace, provider) {
        provider.base().node.span()
    } else {
        version.node.span()
    };
    let change = Change::remove_item(version.file, removed)
        .ok()?
        .and(addition.change);
    Some(
        Fix::choice("Move it to `required_providers`", change)
            .safe_if(addition.is_evident && !needs_0_11),
    )
}

/// What puts a constraint into `required_providers`.
struct Addition {
    change: Change,
    is_evident: bool,
}

impl Addition {
    fn evident(change: Change) -> Self {
        Self {
            change,
            is_evident: true,
        }
    }
}

fn required_entry<'a>(module: &'a Module, name: &str) -> Option<Located<'a, Attribute>> {
    module
        .unnamed(Section::Terraform)
        .flat_map(|settings| settings.sections(Section::RequiredProviders))
        .find_map(|list| list.argument(name))
}

fn extend_entry(entry: Located<Attribute>, constraint: &str) -> Option<Addition> {
    let Located { file, node } = entry.value();
    let Some(other) = Requirement::version_in(node) else {
        let change = Change::add_entry(file, node, "version", &quote(constraint)).ok()?;
        return Some(Addition::evident(change));
    };
    if other.as_str()? == constraint {
        return Some(Addition::evident(Change::default()));
    }

    let both = quote(&format!("{}, {constraint}", other.as_str()?));
    let change = Change::replace_expression(file, other.span, &both).ok()?;
    Some(Addition {
        change,
        is_evident: false,
    })
}

/// Adds an entry, with those of the blocks around it that the module lacks.
fn new_entry(module: &Module, name: &str, constraint: &str) -> Option<Change> {
    let (source, version) = (quote(&module.provider_source(name)), quote(constraint));
    let entry = format!("{name} = {{\n  source  = {source}\n  version = {version}\n}}");

    let mut all_settings = module.unnamed(Section::Terraform);
    let mut lists = all_settings
        .clone()
        .flat_map(|settings| settings.sections(Section::RequiredProviders));
    if let Some(list) = lists.next() {
        return Change::add_items(list.file, &list.block.body, &entry).ok();
    }

    let list = wrap_in(Section::RequiredProviders, &entry);
    if let Some(settings) = all_settings.next() {
        let body = settings.base().nested().body();
        return Change::add_items(body.file, body.node, &list).ok();
    }

    // Always in the first provider's file, so that two such fixes meet and take turns.
    let file = module.of_kind(Kind::Provider).next()?.base().file;
    Change::add_block(
        file,
        BlockPlace::EndOfFile,
        &wrap_in(Section::Terraform, &list),
    )
    .ok()
}

fn wrap_in(section: Section, lines: &str) -> String {
    format!(
        "{} {{\n  {}\n}}",
        section.keyword(),
        lines.replace('\n', "\n  ")
    )
}

/// Whether the block has nothing else, not even a comment.
fn holds_only(provider: Declaration, version: Located<Attribute>) -> bool {
    let (body, own) = (provider.base().node.body().span, version.node.span());
    let text = version.file.text();

    let before = Span {
        start: body.start,
        end: own.start,
    };
    let after = Span {
        start: own.end,
        end: body.end,
    };
    text[before].trim() == "{" && text[after].trim() == "}"
}

/// Terraform warns about an empty block in a called module. Yet such a block is a configuration of
/// its own, which keeps the module from inheriting its caller's.
fn is_redundant_when_empty(workspace: &Workspace, provider: Declaration) -> bool {
    let mut is_called = false;
    for (root, scope) in workspace.usages(&provider.module.folder) {
        if scope == ScopeId::ROOT {
            continue;
        }
        if !is_same_without_block(&root.tree, scope, provider) {
            return false;
        }
        is_called = true;
    }
    is_called
}

/// Whether the call passes a configuration in, or there is only an empty one to inherit.
fn is_same_without_block(tree: &ModuleTree, scope: ScopeId, provider: Declaration) -> bool {
    let calls = tree.calls_to(scope);
    if calls
        .last()
        .is_some_and(|call| call.block.passed_provider(provider.address()).is_some())
    {
        return true;
    }

    let source = provider.module.provider_source(&provider.address().ty);
    calls.iter().all(|call| {
        call.block.get(Slot::Providers).is_none() && !may_configure(call.block.module, &source)
    })
}

/// Whether a module may give arguments to the default configuration of a provider.
fn may_configure(module: &Module, source: &str) -> bool {
    module.is_damaged()
        || module.of_kind(Kind::Provider).any(|provider| {
            let Address { ty, name, .. } = provider.address();
            name.is_empty()
                && provider.provider_items().next().is_some()
                && module.provider_source(ty) == source
        })
}

#[cfg(test)]
mod tests {
    use crate::settle::settle;
    use crate::testing::{Fixture, check_fixed, check_only};
    use expect_test::expect;

    #[test]
    fn several_providers_share_one_new_block() {
        check_fixed(
            r#"
provider "x" {
  version = "~> 1.0"
  region  = "a"
}
#- other.tf
provider "y" { version = "2.0" }
"#,
            expect![[r#"
                #- main.tf
                provider "x" {
                  region  = "a"
                }

                terraform {
                  required_providers {
                    x = {
                      source  = "hashicorp/x"
                      version = "~> 1.0"
                    }
                    y = {
                      source  = "hashicorp/y"
                      version = "2.0"
                    }
                  }
                }
                #- other.tf
                provider "y" {}
            "#]],
        );
    }

    #[test]
    fn an_entry_lands_in_the_list_also_when_braces_share_a_line() {
        check_fixed(
            r#"
terraform {
  required_providers { aws = {
    source = "hashicorp/aws"
  } }
}
provider "random" {
  version = "~> 3.0"
}
"#,
            expect![[r#"
                #- main.tf
                terraform {
                  required_providers {
                    aws = {
                      source = "hashicorp/aws"
                    }
                    random = {
                      source  = "hashicorp/random"
                      version = "~> 3.0"
                    }
                  }
                }
                provider "random" {
                }
            "#]],
        );
    }

    #[test]
    fn what_is_there_already_is_kept() {
        check_only(
            "legacy",
            r#"
terraform {
  required_providers {
    bare  = { source = "acme/bare" }
    same  = "1.0"
    other = { version = "< 2.0" }
  }
}
provider "bare" { version = "1.0" }
provider "same" { version = "1.0" }
provider "other" { version = "1.0" }
"#,
            expect![[r#"
                warning[legacy-provider-version] main.tf:8:19 `version`
                  A version constraint belongs in `required_providers`, not in the provider block
                  fix: Move it to `required_providers`
                    -     bare  = { source = "acme/bare" }
                    +     bare  = { source = "acme/bare", version = "1.0" }
                    - provider "bare" { version = "1.0" }
                    + provider "bare" {}
                warning[legacy-provider-version] main.tf:9:19 `version`
                  A version constraint belongs in `required_providers`, not in the provider block
                  fix: Move it to `required_providers`
                    - provider "same" { version = "1.0" }
                    + provider "same" {}
                warning[legacy-provider-version] main.tf:10:20 `version`
                  A version constraint belongs in `required_providers`, not in the provider block
                  choice: Move it to `required_providers`
                    -     other = { version = "< 2.0" }
                    +     other = { version = "< 2.0, 1.0" }
                    - provider "other" { version = "1.0" }
                    + provider "other" {}
            "#]],
        );
    }

    #[test]
    fn doubtful_moves_are_not_safe() {
        check_only(
            "legacy",
            r#"
terraform {}
provider "aws" { version = "~> 1.0" }
provider "terraform" { version = "1.0" }
provider "computed" { version = var.a }
provider "escaped" {
  _ { version = "1.0" }
}
"#,
            expect![[r#"
                warning[legacy-provider-version] main.tf:2:18 `version`
                  A version constraint belongs in `required_providers`, not in the provider block
                  choice: Move it to `required_providers`
                    - terraform {}
                    - provider "aws" { version = "~> 1.0" }
                    + terraform {
                    +   required_providers {
                    +     aws = {
                    +       source  = "hashicorp/aws"
                    +       version = "~> 1.0"
                    +     }
                    +   }
                    + }
                    + provider "aws" {}
                warning[legacy-provider-version] main.tf:3:24 `version`
                  A version constraint belongs in `required_providers`, not in the provider block
                warning[legacy-provider-version] main.tf:4:23 `version`
                  A version constraint belongs in `required_providers`, not in the provider block
            "#]],
        );
    }

    /// The text of a called module after `--fix`.
    fn fixed_child(caller: &str, child: &str) -> String {
        let fixture = Fixture::new(&format!("{caller}\n#- m/main.tf\n{child}\n"));
        let folder = fixture.folder().join("m");

        let found = crate::memory::check(&fixture.workspace, &folder);
        let settled = settle(&fixture.workspace, &folder, found, &|_| true);
        assert!(settled.unapplied.is_empty());
        settled.files[0].text.to_string()
    }

    #[test]
    fn a_called_modules_empty_block_goes_only_where_that_is_the_same() {
        let call = "module \"m\" { source = \"./m\" }";
        let configuration = "provider \"x\" { region = \"a\" }";
        let inheriting = format!("{configuration}\n{call}");
        let passing = format!(
            "{configuration}\nmodule \"m\" {{\nsource = \"./m\"\nproviders = {{ x = x }}\n}}"
        );
        let plain = "provider \"x\" { version = \"1.0\" }";

        for (caller, child, keeps_block) in [
            (call, plain, false),
            (&passing, plain, false),
            (&inheriting, plain, true),
            ("", plain, true),
            (call, "provider \"x\" {\n# Why.\nversion = \"1.0\"\n}", true),
            (
                call,
                "provider \"x\" {\nalias = \"b\"\nversion = \"1.0\"\n}",
                true,
            ),
        ] {
            let fixed = fixed_child(caller, child);
            assert!(fixed.contains("required_providers"), "{fixed}");
            assert_eq!(
                fixed.contains("provider \"x\""),
                keeps_block,
                "{caller}\n{fixed}"
            );
        }
    }
}
