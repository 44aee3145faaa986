//! `var.size`, undeclared → `variable "size" {}` beside the module's other variables.

use crate::document::Document;
use iac_edit::{BlockPlace, Change};
use iac_lint::{Diagnostic, Fix};
use iac_model::{Kind, Module, SourceFile, check_variable_name};
use iac_syntax::is_identifier;
use std::sync::Arc;

pub(super) fn fix(document: Document, finding: &Diagnostic) -> Option<Fix> {
    if finding.rule.code != "undeclared-reference" {
        return None;
    }

    let place = finding.location.span;
    let mut references = document.file.definition_at(place.start)?.references.iter();
    let target = &references
        .find(|reference| reference.span.covers(place))?
        .target;
    let name = target.name.as_str();
    if target.kind != Kind::Variable || !is_identifier(name) || check_variable_name(name).is_err() {
        return None;
    }

    let module = document.module()?;
    let file = home_of_variables(&module, document.file)?;
    let block = format!("variable \"{name}\" {{}}");
    let change = Change::add_block(file, BlockPlace::EndOfFile, &block).ok()?;

    let title = format!("Declare the variable `{name}` in {}", file.source.name());
    Some(Fix::choice(title, change))
}

/// The file that is named for variables, or else has the most, or else is the open one.
fn home_of_variables<'a>(module: &'a Module, open: &SourceFile) -> Option<&'a Arc<SourceFile>> {
    let files = module.files.iter();
    let usable =
        files.filter(|file| !file.is_json && !file.is_override && file.tree.gaps.is_empty());

    usable.max_by_key(|file| {
        let definitions = file.definitions.iter();
        let variables = definitions.filter(|definition| definition.address.kind == Kind::Variable);
        (
            file.source.name().starts_with("variables."),
            variables.count(),
            file.path() == open.path(),
        )
    })
}

#[cfg(test)]
mod tests {
    use crate::actions::tests::applied;

    fn declared(reference: &str) -> Option<String> {
        let others = "#- variables.tf\nvariable \"other\" {}";
        applied(
            &format!("output \"a\" {{ value = {reference} }}\n{others}"),
            "Declare",
        )
    }

    #[test]
    fn the_variable_goes_with_the_others_however_the_reference_is_spaced() {
        let expected = "#- variables.tf\nvariable \"other\" {}\n\nvariable \"size\" {}\n";

        for reference in ["var.$0size", "var . $0size", "var./* why */$0size.unit"] {
            assert_eq!(
                declared(reference).as_deref(),
                Some(expected),
                "{reference}"
            );
        }
    }

    #[test]
    fn only_a_variable_that_may_exist_is_declared() {
        assert_eq!(declared("var.$0count"), None);
        assert_eq!(declared("local.$0size"), None);
    }
}
