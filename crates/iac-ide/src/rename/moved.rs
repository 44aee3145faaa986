//! The `moved` block that keeps a renamed resource or module from being destroyed.
//!
//! Earlier `moved` blocks stay as they are, and chain on to the new one, since some state may still need them.

use iac_graph::Target;
use iac_lint::FileEdit;
use iac_model::{Address, Declaration, Kind, Module, SourceFile};
use iac_syntax::Edit;

pub(super) fn edits(
    module: &Module,
    old: &Address,
    new: &Address,
) -> Result<Vec<FileEdit>, String> {
    let end = |block: Declaration, name: &str| {
        block
            .expression(name)
            .and_then(Target::from_expression)
            .map(|target| target.to_string())
            .unwrap_or_default()
    };
    let is_within = |address: &str, outer: &Address| {
        address
            .strip_prefix(&outer.to_string())
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['[', '.']))
    };
    let mut blockers = module
        .unnamed("moved")
        .chain(module.unnamed("removed"))
        .filter(|block| is_within(&end(*block, "from"), new));
    match (blockers.next(), blockers.next()) {
        (None, _) => {}
        // Renaming back: a second block would make a cycle, so the first is turned around.
        (Some(block), None)
            if end(block, "from") == new.to_string() && end(block, "to") == old.to_string() =>
        {
            let ends = [("from", old), ("to", new)]
                .into_iter()
                .filter_map(|(name, address)| Some((block.attribute(name)?, address)));
            let spelt = |file: &SourceFile, address: &Address| {
                if file.is_json {
                    format!("\"{address}\"")
                } else {
                    address.to_string()
                }
            };
            return Ok(ends
                .map(|(end, address)| FileEdit {
                    source: end.file.source.clone(),
                    edit: Edit::replace(end.node.value.span, spelt(end.file, address)),
                })
                .collect());
        }
        (Some(block), _) => {
            return Err(format!(
                "The `{}` block in {} says that `{new}` no longer exists",
                block.address().ty,
                block.location().describe()
            ));
        }
    }
    let base = module
        .get(old)
        .filter(|block| !block.is_damaged())
        .ok_or("The block has a syntax error, so there is no safe place for its `moved` block")?
        .base();
    let edits = match base.file.is_json {
        true => json_edits(
            base.file,
            &format!("{{ \"from\": \"{old}\", \"to\": \"{new}\" }}"),
        ),
        false => vec![Edit::insert_below(
            base.file.text(),
            base.node.span().end,
            &format!("moved {{\n  from = {old}\n  to   = {new}\n}}"),
        )],
    };
    Ok(edits
        .into_iter()
        .map(|edit| FileEdit {
            source: base.file.source.clone(),
            edit,
        })
        .collect())
}

fn json_edits(file: &SourceFile, object: &str) -> Vec<Edit> {
    let text = file.text();
    let existing = file
        .definitions
        .iter()
        .find(|each| each.address.kind == Kind::Unnamed && each.address.ty == "moved")
        .map(|each| each.block.body.span);
    match existing {
        Some(first) if text[..first.start as usize].trim_end().ends_with(':') => {
            vec![
                Edit::insert(first.start, format!("[{object}, ")),
                Edit::insert(first.end, "]"),
            ]
        }
        Some(first) => vec![Edit::insert(first.start, format!("{object}, "))],
        None => {
            let end = text[..text.rfind('}').unwrap_or(0)].trim_end().len();
            vec![Edit::insert(
                end as u32,
                format!(",{}  \"moved\": [{object}]", iac_syntax::line_ending(text)),
            )]
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rename::tests::renamed;
    use expect_test::expect;

    const MOVED: &str = "resource \"t_a\" \"$0b\" {} # why\nmoved {\n  from = t_a.a\n  to   = t_a.b\n}\nimport {\n  to = t_a.b\n  id = 1\n}\n";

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
        assert!(
            renamed(MOVED, "a")
                .contains("{} # why\nmoved {\n  from = t_a.b\n  to   = t_a.a\n}\nimport")
        );
    }

    #[test]
    fn json_gets_its_move_in_json() {
        expect![[r##"
            #- main.tf.json
            {"module": {"b": {"source": "x/y/z"}},
              "moved": [{ "from": "module.a", "to": "module.b" }]}
        "##]]
        .assert_eq(&renamed(
            "#- main.tf.json\n{\"module\": {\"$0a\": {\"source\": \"x/y/z\"}}}\n",
            "b",
        ));
    }
}
