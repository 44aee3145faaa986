//! The `moved` block that keeps a renamed resource or module from being destroyed.
//!
//! Earlier `moved` blocks stay as they are, and chain on to the new one, since some state may still
//! need them.

use super::error::RenameError;
use iac_edit::{BlockPlace, Change, EditError};
use iac_model::{Address, Declaration, Module, Section, Slot, Target};

/// The change that tells Terraform that `old` is now `new`.
pub(super) fn record(module: &Module, old: &Address, new: &Address) -> Result<Change, RenameError> {
    let (old_target, new_target) = (Target::from(old), Target::from(new));
    let retirements: Vec<(Declaration, Target)> = module
        .old_addresses()
        .filter(|(_, gone)| new_target.contains(gone))
        .collect();

    match &retirements[..] {
        [] => add_block(module, old, new),
        // Renaming back: a second block would make a cycle, so the first is turned around.
        [(block, gone)] if *gone == new_target && block.target(Slot::To) == Some(old_target) => {
            let mut change = set_end(*block, Slot::From, old)?.and(set_end(*block, Slot::To, new)?);

            // Only one move may lead to an address, so those before it now go by way of `old`.
            for earlier in module.moves().filter(|earlier| earlier.to == new_target) {
                change = change.and(set_end(earlier.block, Slot::To, old)?);
            }
            Ok(change)
        }
        [(block, _), ..] => Err(RenameError::Retired {
            keyword: block.section().keyword(),
            address: new.clone(),
            place: block.location(),
        }),
    }
}

fn add_block(module: &Module, old: &Address, new: &Address) -> Result<Change, RenameError> {
    let base = match module.get(old) {
        Some(block) if !block.is_damaged() => block.base(),
        _ => return Err(RenameError::DamagedBlock),
    };

    let change = if base.file.is_json {
        let object = format!(r#"{{ "from": "{old}", "to": "{new}" }}"#);
        Change::add_json_block(base.file, Section::Moved.keyword(), &object)?
    } else {
        let block = format!("moved {{\n  from = {old}\n  to   = {new}\n}}");
        Change::add_block(base.file, BlockPlace::After(base.node.span()), &block)?
    };
    Ok(change)
}

fn set_end(block: Declaration, end: Slot, address: &Address) -> Result<Change, EditError> {
    let written = block.get(end).ok_or(EditError::WrongNode)?.value();
    let text = if written.file.is_json {
        format!("\"{address}\"")
    } else {
        address.to_string()
    };

    Change::replace_expression(written.file, written.node.span, &text)
}

#[cfg(test)]
mod tests {
    use crate::rename::tests::renamed;
    use expect_test::expect;

    const MOVED: &str = r#"
resource "t_a" "$0b" {} # why
moved {
  from = t_a.a
  to   = t_a.b
}
import {
  to = t_a.b
  id = 1
}
"#;

    #[test]
    fn a_new_move_chains_on_to_the_old() {
        expect![[r##"
            #- main.tf
            resource "t_a" "c" {} # why

            moved {
              from = t_a.b
              to   = t_a.c
            }
            moved {
              from = t_a.a
              to   = t_a.b
            }
            import {
              to = t_a.c
              id = 1
            }
        "##]]
        .assert_eq(&renamed(MOVED, "c"));
    }

    #[test]
    fn renaming_back_turns_the_move_around() {
        let turned = "{} # why\nmoved {\n  from = t_a.b\n  to   = t_a.a\n}\nimport";
        assert!(renamed(MOVED, "a").contains(turned));
    }

    #[test]
    fn renaming_back_leaves_one_move_to_each_address() {
        let files = r#"
resource "t_a" "$0c" {}
moved {
  from = t_a.a
  to   = t_a.b
}
moved {
  from = t_a.b
  to   = t_a.c
}
"#;
        let moves = "  from = t_a.a\n  to   = t_a.c\n}\nmoved {\n  from = t_a.c\n  to   = t_a.b\n";
        assert!(renamed(files, "b").contains(moves));
    }

    #[test]
    fn a_name_that_is_said_to_be_gone_is_refused() {
        let files = r#"
module "$0a" { source = "x/y/z" }
removed { from = module.b.t_a.a }
"#;
        assert_eq!(
            renamed(files, "b"),
            "The `removed` block in main.tf on line 2 says that `module.b` no longer exists"
        );
    }

    #[test]
    fn json_gets_its_move_in_json() {
        let files = r#"
#- main.tf.json
{"module": {"$0a": {"source": "x/y/z"}}}
"#;
        expect![[r##"
            #- main.tf.json
            {"module": {"b": {"source": "x/y/z"}},
              "moved": [{ "from": "module.a", "to": "module.b" }]}
        "##]]
        .assert_eq(&renamed(files, "b"));
    }

    #[test]
    fn a_move_in_json_is_turned_around_too() {
        let files = r#"
#- main.tf.json
{"module": {"$0b": {"source": "x/y/z"}}, "moved": {"from": "module.a", "to": "module.b"}}
"#;
        let result = renamed(files, "a");
        assert!(
            result.contains(r#"{"from": "module.b", "to": "module.a"}"#),
            "{result}"
        );
    }
}
