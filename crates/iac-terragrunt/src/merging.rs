//! The deep merge of two values, as `merge_strategy = "deep"` has it.

use iac_value::{Standing, Type, Value};

/// Maps are merged key by key, lists are joined, and otherwise the child wins.
pub(crate) fn deep_merge(parent: &Value, child: &Value) -> Value {
    if child.is_null() || child.ty().is_primitive() {
        return child.clone();
    }
    if parent.is_null() || parent.ty().is_primitive() {
        return child.clone();
    }

    if let (Ok(first), Ok(second)) = (parent.items(), child.items()) {
        return Value::tuple(first.iter().chain(second).cloned());
    }

    if let (Ok(first), Ok(second)) = (parent.entries(), child.entries()) {
        let mut merged = first.clone();
        for (key, value) in second {
            let both = match first.get(key) {
                Some(earlier) => deep_merge(earlier, value),
                None => value.clone(),
            };
            merged.insert(key.clone(), both);
        }
        return Value::object(merged);
    }

    mixed(parent, child)
}

/// An unknown value that changes whenever one of the two does.
pub(crate) fn mixed(first: &Value, second: &Value) -> Value {
    let standing = first
        .standing()
        .max(second.standing())
        .min(Standing::Doubtful);
    Value::symbol(Type::Any, (first.digest(), second.digest()), standing)
        .sensitive_if(first.has_sensitive() || second.has_sensitive())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Value {
        iac_value::constant(&iac_syntax::parse_expression(text).0)
    }

    #[test]
    fn merges_maps_and_joins_lists() {
        let merged = deep_merge(
            &value(r#"{ a = [1], b = { c = 1, d = 2 }, e = "x" }"#),
            &value(r#"{ a = [2], b = { d = 3 }, e = "" }"#),
        );
        assert_eq!(
            merged.render(100),
            r#"{ a = [1, 2], b = { c = 1, d = 3 }, e = "" }"#
        );
    }

    #[test]
    fn an_unknown_side_leaves_only_a_primitive_child_known() {
        assert!(deep_merge(&value("x"), &value("[1]")).is_unknown());
        assert_eq!(deep_merge(&value("x"), &value("1")), value("1"));
    }
}
