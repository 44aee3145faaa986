//! A rename that misses one use changes what the configuration means, so where one may be missed,
//! we refuse.

use super::error::RenameError;
use crate::document::Document;
use crate::occurrences::{Occurrence, Symbol, symbol_at};
use iac_model::{
    Access, Address, Argument, Dialect, Kind, Module, ModuleRead, Reference, Slot, SourceFile,
};
use iac_syntax::{Expr, ExprKind, Name, Span, Step};
use iac_workspace::Workspace;
use std::sync::Arc;

/// Fails if `found` may not be all the uses of `name` in a file, or if one cannot be edited.
pub(super) fn refuse_hidden_use(
    document: Document,
    name: &str,
    found: &[Occurrence],
) -> Result<(), RenameError> {
    let Document { workspace, file } = document;

    if let Some(folder) = file.path().parent()
        && let Some(unreadable) = workspace.folder(folder).unreadable.first()
    {
        return Err(RenameError::Unreadable {
            path: unreadable.path.clone(),
            name: name.to_owned(),
        });
    }

    for Occurrence { location, .. } in found {
        if file.source.is_lossy || file.text()[location.span] != *name {
            return Err(RenameError::OddSpelling(location.clone()));
        }
    }

    let is_found = |word: Span| found.iter().any(|known| known.location.span == word);
    for stretch in unread_stretches(file) {
        if let Some(missed) = whole_words(file.text(), stretch, name).find(|&word| !is_found(word))
        {
            return Err(RenameError::HiddenUse {
                name: name.to_owned(),
                place: file.at(missed),
            });
        }
    }
    Ok(())
}

/// Fails if a caller passes the module around whole and something of the output's name is read.
/// Nothing in the text then ties that read to the output, or rules it out.
pub(super) fn refuse_indirect_read(
    workspace: &Workspace,
    output: &Symbol,
    files: &[Arc<SourceFile>],
) -> Result<(), RenameError> {
    let documents = || files.iter().map(|file| Document { workspace, file });
    if !documents().any(|document| passes_whole(document, &output.module)) {
        return Ok(());
    }

    let name = output.address.name.as_str();
    for document in documents() {
        if document.file.path().parent() == Some(&output.module.folder) {
            continue;
        }

        for read in reads_of(document, name) {
            // The middle is in the name, whatever quotes and brackets are around that.
            if symbol_at(document, read.start + read.len() / 2).is_none() {
                return Err(RenameError::IndirectRead {
                    name: name.to_owned(),
                    place: document.file.at(read),
                });
            }
        }
    }
    Ok(())
}

/// The parts of a file in which the parser may have passed over a use.
fn unread_stretches(file: &SourceFile) -> Vec<Span> {
    let mut stretches = file.tree.gaps.clone();
    if file.tree.errors.iter().any(|error| error.is_limit) {
        stretches.push(file.tree.body.span);
    }
    stretches
}

fn whole_words(text: &str, within: Span, word: &str) -> impl Iterator<Item = Span> {
    let is_in_name = |character: char| character.is_alphanumeric() || "_-".contains(character);

    text[within]
        .match_indices(word)
        .map(move |(position, _)| {
            let start = within.start as usize + position;
            Span::new(start, start + word.len())
        })
        .filter(move |span| {
            !text[..span.start as usize].ends_with(is_in_name)
                && !text[span.end as usize..].starts_with(is_in_name)
        })
}

/// Whether a file reads a call of `called` without naming an output.
fn passes_whole(document: Document, called: &Module) -> bool {
    let Some(caller) = document.module() else {
        return false;
    };

    let is_whole = |reference: &Reference| {
        let reads_a_call = reference.target.kind == Kind::Module
            && reference.is_dependency()
            && reference.place.slot != Slot::DependsOn;
        if !reads_a_call {
            return false;
        }
        let Some(call) = caller.get(&reference.target) else {
            return false;
        };

        let names_an_output = match call.module_read(&reference.steps) {
            ModuleRead::Output(step) | ModuleRead::MissingIndex(step) => step.name().is_some(),
            ModuleRead::Whole => false,
        };
        !names_an_output && document.workspace.local_source(call).as_ref() == Some(&called.folder)
    };

    let definitions = document.file.definitions.iter();
    definitions
        .flat_map(|definition| &definition.references)
        .any(is_whole)
}

/// Where a file reads something of this name from a value that could be a module.
fn reads_of(document: Document, name: &str) -> Vec<Span> {
    let mut reads = Vec::new();

    for definition in &document.file.definitions {
        definition.walk_arguments(&mut |argument| {
            argument.walk_values(&mut |expr, _, iterators| {
                for step in steps_into_value(expr, argument, iterators, definition.dialect) {
                    if Access::of(step).name() == Some(name) {
                        reads.push(step.span);
                    }
                }

                if let Some(key) = looked_up_key(expr)
                    && key.as_str() == Some(name)
                {
                    reads.push(key.span);
                }
            });
        });
    }
    reads
}

/// The steps of an expression, apart from those that cannot pick a module's output.
fn steps_into_value<'a>(
    expr: &'a Expr,
    argument: &Argument,
    iterators: &[&Name],
    dialect: Dialect,
) -> &'a [Step] {
    let (root, steps) = match &expr.kind {
        ExprKind::Path(root, steps) => (root, steps),
        ExprKind::Access(_, steps) => return steps,
        _ => return &[],
    };

    if let Some(iterator) = iterators.iter().rfind(|name| name.text == root.text) {
        // The first step from a `dynamic` block's iterator picks its key or its value.
        let mut pairs = argument.iterators.iter();
        if pairs.any(|pair| pair.name.span == iterator.span) {
            return steps.get(1..).unwrap_or_default();
        }
        return steps;
    }

    let start = Address::of_path(&root.text, steps, dialect);
    if start.address.kind.is_resource() {
        // Its attributes are a provider's.
        return &[];
    }
    &steps[start.steps_used..]
}

fn looked_up_key(expr: &Expr) -> Option<&Expr> {
    let call = expr.as_call()?;
    match call.name.text.trim_start_matches("core::") {
        "lookup" => call.arguments.get(1),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::rename::tests::renamed;

    fn with_caller(code: &str) -> String {
        let child = "#- net/main.tf\noutput \"$0value\" { value = 1 }\n";
        let call = "module \"net\" { source = \"./net\" }";
        renamed(&format!("{call}\n{code}\n{child}"), "x")
    }

    #[test]
    fn a_use_in_text_that_does_not_parse_stops_the_rename() {
        let files = "variable \"$0a\" {}\nlocals {\n  x y = var.a\n}\n";
        assert!(renamed(files, "c").contains("syntax error"));
    }

    #[test]
    fn a_module_that_is_passed_whole_makes_reads_of_the_name_doubtful() {
        // A local of this name is no list of dependencies.
        let whole = "locals { depends_on = module.net }";

        for read in [
            "local.depends_on.value",
            "lookup(local.depends_on, \"value\")",
        ] {
            let reason = with_caller(&format!("{whole}\nlocals {{ a = {read} }}"));
            assert!(
                reason.contains("`value` in main.tf on line 3 may or may not"),
                "{reason}"
            );
        }
    }

    #[test]
    fn names_of_the_language_and_of_providers_are_not_doubtful() {
        let result = with_caller(
            r#"locals { all = module.net }
resource "t_a" "a" {
  for_each = var.value
  name     = "${each.value}${t_b.b.value}"
  dynamic "rule" {
    for_each = []
    content { name = rule.value }
  }
}"#,
        );
        assert_eq!(result, "#- net/main.tf\noutput \"x\" { value = 1 }\n");
    }

    #[test]
    fn waiting_for_a_module_does_not_pass_it_around() {
        let result =
            with_caller("output \"a\" {\n  value = var.a.value\n  depends_on = [module.net]\n}");
        assert!(result.starts_with("#- net/main.tf"), "{result}");
    }
}
