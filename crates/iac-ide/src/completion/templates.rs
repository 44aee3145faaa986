//! The snippets that say more than a schema does. No editor plugin has any of its own.

use super::item::{Item, ItemKind, Rank};
use iac_model::Section;

/// What a block of the language usually holds, if that is more than what it requires.
pub(super) fn of_block(outer: Section, inner: Section) -> Option<&'static str> {
    Some(match (outer, inner) {
        (_, Section::Variable) => {
            "variable \"${1:name}\" {\n\tdescription = \"$2\"\n\ttype        = ${3:string}\n}"
        }
        (_, Section::Output) => {
            "output \"${1:name}\" {\n\tdescription = \"$2\"\n\tvalue       = $0\n}"
        }
        (_, Section::Locals) => "locals {\n\t${1:name} = $0\n}",
        (_, Section::ModuleCall) => "module \"${1:name}\" {\n\tsource = \"$2\"\n\t$0\n}",
        (_, Section::Terraform) => {
            "terraform {\n\trequired_providers {\n\t\t${1:aws} = {\n\
             \t\t\tsource  = \"${2:hashicorp}/$1\"\n\t\t\tversion = \"$3\"\n\t\t}\n\t}\n}"
        }
        (_, Section::Moved) => "moved {\n\tfrom = $1\n\tto   = $2\n}",
        (_, Section::Import) => "import {\n\tto = $1\n\tid = \"$2\"\n}",
        (_, Section::Removed) => {
            "removed {\n\tfrom = $1\n\n\tlifecycle {\n\t\tdestroy = ${2:false}\n\t}\n}"
        }
        (_, Section::Run) => "run \"${1:name}\" {\n\tcommand = ${2:plan}\n\t$0\n}",
        (_, Section::Validation) => {
            "validation {\n\tcondition     = $1\n\terror_message = \"$2\"\n}"
        }
        (Section::Run | Section::Check, Section::Assert) => {
            "assert {\n\tcondition     = $1\n\terror_message = \"$2\"\n}"
        }
        _ => return None,
    })
}

/// The two `for` expressions.
pub(super) fn loops() -> [Item; 2] {
    let item = |label, detail, snippet| {
        Item::new(label, ItemKind::Snippet, detail)
            .inserting(snippet)
            .ranked(Rank::Later)
    };

    [
        item(
            "forlist",
            "a list from a collection",
            "[for ${1:item} in $2 : $0]",
        ),
        item(
            "formap",
            "a map from a collection",
            "{ for ${1:key}, ${2:value} in $3 : $1 => $0 }",
        ),
    ]
}

#[cfg(test)]
mod tests {
    use crate::completion::items;

    #[test]
    fn a_block_is_offered_once_with_what_it_usually_holds() {
        let found = items("varia$0\n");

        assert_eq!(found.len(), 1);
        assert!(found[0].snippet.as_ref().unwrap().contains("description"));
    }
}
