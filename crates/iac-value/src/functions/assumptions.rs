//! OpenTofu's `assume` functions, which give their first argument if it is as they assume.

use super::count;
use crate::value::Value;
use crate::value::outcome::{Outcome, require};

pub(super) fn call(name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    let (Some(assumption), [value, rest @ ..]) = (name.strip_prefix("assume"), arguments) else {
        return Ok(None);
    };
    let length = || match value.items() {
        Ok(items) => Ok(items.len()),
        Err(_) => value.entries().map(|entries| entries.len()),
    };

    let holds = match (assumption, rest) {
        ("notnull", []) => !value.is_null(),
        ("equal", [expected]) => {
            let converted = value.convert(&expected.ty())?;
            require(converted.equals(expected)?, "the values are not equal")?;
            return Ok(Some(converted));
        }
        _ if value.is_null() => true,
        ("stringprefix", [prefix]) => value.to_text()?.starts_with(&*prefix.to_text()?),
        (_, [least, most]) => (count(least)?..=count(most)?).contains(&length()?),
        (_, [least]) if assumption.ends_with("min") => length()? >= count(least)?,
        (_, [most]) => length()? <= count(most)?,
        _ => return Ok(None),
    };

    require(holds, "the value is not as assumed")?;
    Ok(Some(value.clone()))
}
