//! In an object that is given for something with a type: the attributes that it does not have yet.

use super::fit::type_within;
use super::item::{Item, ItemKind};
use crate::cursor::{PLACEHOLDER, with_text};
use crate::document::Document;
use iac_model::Site;
use iac_syntax::{Expr, is_identifier};
use iac_value::Type;

const MAX_TYPE_LENGTH: usize = 80;

/// The keys that may be typed at `offset`. `site` is that of the file with the placeholder there.
/// `wanted` gives the type of the whole argument at a site.
pub(super) fn items(
    document: Document,
    site: &Site,
    offset: u32,
    wanted: &dyn Fn(&Site) -> Option<Type>,
) -> Option<Vec<Item>> {
    if let Some(mut items) = at_key(site, wanted) {
        // The key has its value already.
        items.iter_mut().for_each(|item| item.snippet = None);
        return Some(items);
    }

    // A key alone is no entry, and would spoil the object around it.
    let edited = with_text(document.file, offset, &format!("{PLACEHOLDER} = null"));
    at_key(&Site::new(&edited, offset + 1), wanted)
}

fn at_key(site: &Site, wanted: &dyn Fn(&Site) -> Option<Type>) -> Option<Vec<Item>> {
    let [outer @ .., object, typed] = &site.exprs[..] else {
        return None;
    };
    let entries = object.as_object()?;
    let (_, value) = entries.iter().find(|(key, _)| key.span == typed.span)?;
    if matches!(value.kind, iac_syntax::ExprKind::Invalid(_)) {
        return None;
    }

    let around: Vec<&Expr> = outer.iter().copied().chain([*object]).collect();
    let wanted = type_within(wanted(site)?, &around)?;

    let mut items = Vec::new();
    for (name, member) in wanted.members()? {
        if member.is_read_only || !is_identifier(name) || object.entry(name).is_some() {
            continue;
        }

        let item = Item::new(
            name.as_str(),
            ItemKind::Argument,
            member.ty.render(MAX_TYPE_LENGTH),
        )
        .described(&member.description)
        .inserting(format!("{name} = $0"));

        // A provider's types do not say which attributes are needed.
        let is_required = member.default.is_none() && !wanted.is_of_schema();
        items.push(if is_required { item.required() } else { item });
    }
    Some(items)
}

#[cfg(test)]
mod tests {
    use super::super::{items, labels};

    const VARIABLE: &str = r#"
variable "pools" {
  type = map(object({
    size  = number
    spot  = optional(bool)
    disks = optional(list(object({ gigabytes = number, kind = optional(string) })))
  }))
}
"#;

    fn input(value: &str) -> String {
        format!(
            "module \"a\" {{\n  source = \"./a\"\n  pools = {value}\n}}\n#- a/main.tf{VARIABLE}"
        )
    }

    #[test]
    fn the_type_of_an_input_is_followed_into_its_value() {
        assert_eq!(
            labels(&input("{ web = {\n$0\n} }")),
            ["size", "disks", "spot"]
        );
        assert_eq!(labels(&input("{ web = {\nsize = 1\ns$0\n} }")), ["spot"]);
        assert_eq!(
            labels(&input("{ web = { size = 1, disks = [{ $0 }] } }")),
            ["gigabytes", "kind"]
        );
        assert_eq!(labels(&input("{ for n in [] : n => { si$0 } }")), ["size"]);
        assert_eq!(
            labels(&input("merge({}, true ? { web = { sp$0 } } : {})")),
            ["spot"]
        );
    }

    #[test]
    fn the_keys_of_a_map_are_for_the_user_to_choose() {
        assert!(labels(&input("{\n  s$0\n}")).is_empty());
        assert!(labels(&input("lookup({ web = { s$0 } }, \"web\")")).is_empty());
    }

    #[test]
    fn a_variable_file_and_a_default_get_them_too() {
        assert_eq!(
            labels(&format!(
                "{VARIABLE}#- a.tfvars\npools = {{ web = {{ d$0 }} }}\n"
            )),
            ["disks"]
        );
        assert_eq!(
            labels(
                "variable \"a\" {\n  type = object({ size = number })\n  default = { s$0 }\n}\n"
            ),
            ["size"]
        );
    }

    #[test]
    fn a_key_gets_its_equals_sign_unless_it_has_one() {
        let snippet = |value| items(&input(value)).remove(0).snippet;

        assert_eq!(snippet("{ web = { si$0 } }").as_deref(), Some("size = $0"));
        assert_eq!(snippet("{ web = { si$0 = 1 } }"), None);
    }
}
