//! In an expression: references, their attributes, iterators, functions and keywords.

use super::{Item, ItemKind};
use crate::Document;
use crate::cursor::{Cursor, PLACEHOLDER};
use crate::meaning::Resolver;
use iac_model::{Declaration, FileKind, Kind, Module};
use iac_syntax::{Expr, Step, is_identifier};

pub(super) fn items(document: Document, cursor: &Cursor, expr: &Expr) -> Option<Vec<Item>> {
    let module = document
        .module()
        .filter(|_| cursor.file.kind != FileKind::Variables)?;
    let keywords = |words: &[&str]| {
        Some(
            words
                .iter()
                .map(|word| Item::new(*word, ItemKind::Keyword, ""))
                .collect(),
        )
    };
    let (root, steps) = expr
        .as_path()
        .or_else(|| expr.as_call().map(|call| (&call.name, &[][..])))?;
    let typed = steps
        .iter()
        .position(|step| step.name().is_some_and(|name| name.contains(PLACEHOLDER)));
    match (
        cursor.blocks.last()?.kind.text.as_str(),
        cursor.attribute?.name.text.as_str(),
        typed,
    ) {
        ("variable" | "output", "type", _) => keywords(&[
            "string", "number", "bool", "any", "list", "map", "set", "object", "tuple", "optional",
        ]),
        ("variable", "default", _) => keywords(&["true", "false", "null"]),
        ("provisioner", "when", _) => keywords(&["create", "destroy"]),
        ("provisioner", "on_failure", _) => keywords(&["continue", "fail"]),
        ("run", "command", _) => keywords(&["plan", "apply"]),
        ("resource" | "data" | "ephemeral" | "import", "provider", _)
        | ("module", "providers", _) => {
            let name = |provider: Declaration| match typed {
                Some(_) => Some(provider.name().to_owned())
                    .filter(|alias| !alias.is_empty() && provider.address().ty == root.text),
                None => provider
                    .address()
                    .to_string()
                    .strip_prefix("provider.")
                    .map(str::to_owned),
            };
            Some(
                module
                    .of_kind(Kind::Provider)
                    .filter_map(name)
                    .map(|name| Item::new(name, ItemKind::Module, "provider"))
                    .collect(),
            )
        }
        (_, _, None) => Some(first_words(cursor, &module)),
        (_, _, Some(index)) => {
            names_after(cursor, &module, &root.text, &steps[..index]).or_else(|| {
                let schemas = document.workspace.schemas(&module);
                document.with_values(&module, |values, instance| {
                    let members = Resolver {
                        cursor,
                        module: &module,
                        schemas: &schemas,
                        values,
                        instance,
                    }
                    .members(&root.text, &steps[..index])?;
                    let named = members
                        .into_iter()
                        .filter(|member| is_identifier(&member.name));
                    Some(
                        named
                            .map(|member| {
                                Item::new(member.name, ItemKind::Argument, member.ty)
                                    .described(&member.description)
                            })
                            .collect(),
                    )
                })
            })
        }
    }
}

fn first_words(cursor: &Cursor, module: &Module) -> Vec<Item> {
    let owner = cursor.declaration(module);
    let has = |argument: &str| {
        owner.is_some_and(|owner| owner.attribute(argument).is_some())
            && cursor
                .attribute
                .is_some_and(|each| each.name.text != argument || cursor.blocks.len() > 1)
    };
    let has_self = cursor.blocks.iter().any(|block| {
        matches!(
            &*block.kind.text,
            "provisioner" | "connection" | "postcondition"
        )
    });
    let in_test = cursor.file.kind == FileKind::Test;
    let contextual = [
        ("each", has("for_each")),
        ("count", has("count")),
        ("self", has_self),
        ("output", in_test),
        ("run", in_test),
    ];
    let near = contextual
        .into_iter()
        .filter_map(|(word, applies)| applies.then_some(word))
        .chain(
            cursor
                .iterators
                .iter()
                .map(|binding| binding.name.text.as_str()),
        );
    let mut items: Vec<Item> = near
        .map(|word| Item::new(word, ItemKind::Value, "").ranked(0))
        .collect();
    let declared = module.declarations().filter(|each| {
        each.kind().is_resource()
            || matches!(each.kind(), Kind::Variable | Kind::Local | Kind::Module)
    });
    let first = declared.map(|each| {
        if each.kind() == Kind::Resource {
            each.address().ty.as_str()
        } else {
            each.kind().prefix()
        }
    });
    items.extend(
        first
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .map(|word| Item::new(word, ItemKind::Module, "")),
    );
    items.extend(
        ["path", "terraform", "true", "false", "null"]
            .map(|word| Item::new(word, ItemKind::Keyword, "").ranked(2)),
    );
    let functions = iac_schema::functions().iter().filter(|function| {
        function
            .engine
            .as_ref()
            .is_none_or(|only| only == module.engine.program())
    });
    let is_called = cursor
        .exprs
        .last()
        .is_some_and(|expr| expr.as_call().is_some());
    items.extend(functions.map(|function| {
        let item = Item::new(
            &function.name,
            ItemKind::Function,
            crate::signature::signature_of(function).label,
        )
        .described(&function.summary)
        .ranked(3);
        if is_called {
            item
        } else {
            item.inserting(format!("{}($0)", function.name))
        }
    }));
    items
}

/// The names that continue the address of a declaration. `None` once the address is whole.
fn names_after(cursor: &Cursor, module: &Module, root: &str, steps: &[Step]) -> Option<Vec<Item>> {
    let fixed = |names: &[&str]| {
        Some(
            names
                .iter()
                .map(|name| Item::new(*name, ItemKind::Value, ""))
                .collect(),
        )
    };
    let words: Vec<&str> = steps
        .iter()
        .map(|step| step.name().map(|name| name.as_str()))
        .collect::<Option<_>>()?;
    let (kind, ty) = match (root, &words[..]) {
        _ if cursor.iterator(root).is_some() => return None,
        ("each" | "self", _) => return None,
        ("count", []) => return fixed(&["index"]),
        ("path", []) => return fixed(&["module", "root", "cwd"]),
        ("terraform", []) => return fixed(&["workspace", "applying"]),
        ("run", []) => {
            return fixed(
                &cursor
                    .file
                    .definitions
                    .iter()
                    .filter(|each| each.address.kind == Kind::Run)
                    .map(|run| &*run.address.name)
                    .collect::<Vec<_>>(),
            );
        }
        ("var", []) => (Kind::Variable, Some("")),
        ("local", []) => (Kind::Local, Some("")),
        ("module", []) => (Kind::Module, Some("")),
        ("output", []) => (Kind::Output, Some("")),
        ("data" | "ephemeral" | "action" | "resource", [] | [_]) => {
            (Kind::from_keyword(root)?, words.first().copied())
        }
        (_, []) => (Kind::Resource, Some(root)),
        _ => return None,
    };
    let owner = cursor
        .declaration(module)
        .filter(|owner| owner.kind() != Kind::Variable)
        .map(|owner| owner.id);
    let item = |each: Declaration| match ty {
        None => Some(Item::new(&*each.address().ty, ItemKind::Type, kind.noun())),
        Some(ty) => (each.address().ty == ty).then(|| {
            Item::new(each.name(), ItemKind::Value, kind.noun())
                .described(each.text("description").unwrap_or_default())
        }),
    };
    Some(
        module
            .of_kind(kind)
            .filter(|each| Some(each.id) != owner)
            .filter_map(item)
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use crate::completion::labels;

    fn in_value(value: &str) -> Vec<String> {
        labels(&format!(
            "#- main.tf\nresource \"t_a\" \"here\" {{\n  for_each = var.sites\n  x = {value}\n}}\n\
             variable \"sites\" {{ type = map(object({{ zone = string }})) }}\nresource \"aws_vpc\" \"main\" {{ count = 1 }}\n\
             locals {{ names = {{ short = 1 }} }}\nmodule \"net\" {{ source = \"./net\" }}\n#- net/main.tf\noutput \"id\" {{ value = 1 }}\n"
        ))
    }

    #[test]
    fn names_and_their_members_complete_in_half_typed_code() {
        assert_eq!(in_value("var.$0"), ["sites"]);
        assert_eq!(in_value("upper(\"a${local.names.$0"), ["short"]);
        assert_eq!(in_value("module.net.$0"), ["id"]);
        assert_eq!(in_value("each.value.$0"), ["zone"]);
        assert_eq!(in_value("[for site in var.sites : site.$0]"), ["zone"]);
        assert_eq!(in_value("aws_vpc.main[0].cidr_b$0")[0], "cidr_block");
    }

    #[test]
    fn first_words_depend_on_the_place() {
        let words = in_value("$0");
        assert!(
            words[0] == "each"
                && words.contains(&"aws_vpc".into())
                && words.contains(&"upper".into())
                && !words.contains(&"count".into())
        );
        assert!(in_value("\"va$0\"").is_empty());
    }
}
