use crate::Fix;
use iac_model::Located;
use iac_syntax::{Body, Edit};

/// The fix that adds arguments with empty values. Each comes with its type, and whether it is a block.
pub(crate) fn add_arguments<'n>(
    body: Located<Body>,
    arguments: impl Iterator<Item = (&'n str, String, bool)>,
) -> Option<Fix> {
    let line = |(name, ty, is_block): (&str, String, bool)| {
        let value = match ty.split('(').next().unwrap_or_default() {
            _ if is_block => return format!("{name} {{\n}}\n"),
            "string" => "\"\"",
            "number" => "0",
            "bool" => "false",
            "list" | "set" | "tuple" => "[]",
            "map" | "object" => "{}",
            _ => "null",
        };
        format!("{name} = {value}\n")
    };
    let is_whole = !body.file.is_json && body.file.text()[body.node.span].ends_with('}');
    let lines: String = arguments.map(line).collect();
    is_whole.then(|| {
        Fix::choice(
            "Add the required arguments",
            body.file,
            [Edit::append_to_body(
                body.file.text(),
                body.node.span,
                &lines,
            )],
        )
    })
}
