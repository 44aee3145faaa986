//! A bound on the JSON of states and plans, which takes many times its size once it is parsed.

const MAX_OBJECTS: usize = 400_000;
const MAX_VALUES: usize = 4_000_000;

/// The text would take too much memory.
#[derive(Debug, thiserror::Error)]
#[error("it passes the limit of {MAX_OBJECTS} objects or {MAX_VALUES} values")]
pub struct TooLarge;

/// Counts without parsing.
pub(crate) fn check_size(json: &str) -> Result<(), TooLarge> {
    let (mut objects, mut values) = (0, 0);
    let mut is_in_string = false;

    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => drop(bytes.next()),
            b'{' if !is_in_string => objects += 1,
            b',' | b'[' if !is_in_string => values += 1,
            _ => {}
        }
    }

    if objects > MAX_OBJECTS || values > MAX_VALUES {
        return Err(TooLarge);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_inside_a_string_does_not_count() {
        let objects = "{},".repeat(MAX_OBJECTS + 1);

        assert!(check_size(&format!(r#"["\"{objects}"]"#)).is_ok());
        assert!(check_size(&format!(r#"["\\",{objects}1]"#)).is_err());
    }
}
