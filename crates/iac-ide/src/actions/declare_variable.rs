//! `var.size`, undeclared → `variable "size" {}` beside the module's other variables.

use crate::Document;
use iac_lint::{Diagnostic, Fix};
use iac_model::Kind;
use iac_syntax::Edit;

pub(super) fn fix(document: Document, diagnostic: &Diagnostic) -> Option<Fix> {
    let name = document.file.text()[diagnostic.location.span]
        .strip_prefix("var.")
        .filter(|_| diagnostic.rule.code == "undeclared-reference")?;
    let module = document.module()?;
    let usable = module
        .files
        .iter()
        .filter(|file| !file.is_json && !file.is_override && file.tree.gaps.is_empty());
    let variables = |file: &iac_model::SourceFile| {
        file.definitions
            .iter()
            .filter(|each| each.address.kind == Kind::Variable)
            .count()
    };
    let file = usable.max_by_key(|file| {
        (
            file.source.name().starts_with("variables."),
            variables(file),
            file.path() == document.file.path(),
        )
    })?;
    let edit = Edit::insert_below(
        file.text(),
        file.text().len() as u32,
        &format!("variable \"{name}\" {{}}"),
    );
    Some(Fix::choice(
        format!("Declare the variable `{name}` in {}", file.source.name()),
        file,
        [edit],
    ))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_variable_goes_with_the_others() {
        let files = "#- main.tf\noutput \"a\" { value = var.$0size }\n#- variables.tf\nvariable \"other\" {}";
        assert_eq!(
            crate::actions::applied(files, "Declare").unwrap(),
            "#- variables.tf\nvariable \"other\" {}\n\nvariable \"size\" {}\n"
        );
    }
}
