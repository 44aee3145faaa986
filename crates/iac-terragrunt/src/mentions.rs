//! The names in a file, from its text alone: which are not declared, and which outputs are read.

use crate::blocks;
use crate::document::{Document, Include};
use crate::evaluation::Evaluation;
use crate::problem::ProblemKind;
use iac_model::{Exposure, Guards, Location, Site, SourceFile, walk_expression};
use iac_syntax::{Expr, ExprKind, Name, Span, Step};
use smol_str::SmolStr;
use std::rc::Rc;

/// What a path in a unit's file may start with.
pub const FIRST_WORDS: [&str; 5] = ["local", "dependency", "include", "feature", "values"];

/// A use of `dependency`.
#[derive(Clone)]
pub struct OutputRead {
    /// `None` if any may be meant.
    pub dependency: Option<SmolStr>,
    /// `None` if any may be meant.
    pub output: Option<SmolStr>,
    /// Of the output's name, or else of the whole path.
    pub location: Location,
    pub exposure: Exposure,
}

/// What the argument around a site is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role<'a> {
    Inputs,
    /// With the label of the dependency.
    Mocks(&'a str),
    /// It names a folder or a file.
    Path,
    Other,
}

/// What the argument at a site is for.
pub fn role_at<'a>(site: &Site<'a>) -> Role<'a> {
    let block = site.enclosing().last().map(|inner| inner.block);
    let keyword = block.map_or("", |block| block.kind.text.as_str());

    match (
        keyword,
        site.attribute
            .map_or("", |argument| argument.name.text.as_str()),
    ) {
        ("", "inputs") => Role::Inputs,
        ("dependency", "mock_outputs") => {
            Role::Mocks(block.and_then(|block| block.label(0)).unwrap_or_default())
        }
        ("dependency", "config_path") | ("dependencies", "paths") | ("include", "path") => {
            Role::Path
        }
        ("terraform" | "unit" | "stack", "source") => Role::Path,
        _ => Role::Other,
    }
}

/// Visits each value in a file with its guards, and tells whether it is in `locals`.
fn walk_values<'a>(
    file: &'a SourceFile,
    visit: &mut impl FnMut(&'a Expr, Guards, &[&'a Name], bool),
) {
    for top in &file.tree.body.items {
        let is_local = top.name().text == "locals";
        let mut in_item = |item: &'a iac_syntax::Item| {
            if let Some(argument) = item.as_attribute() {
                walk_expression(
                    &argument.value,
                    Guards::empty(),
                    &mut Vec::new(),
                    &mut |expr, guards, iterators| {
                        visit(expr, guards, iterators, is_local);
                    },
                );
            }
        };

        in_item(top);
        // What a stack merges into its units is evaluated there, with names of their own.
        if let Some(block) = top.as_block()
            && block.body.block("autoinclude").is_none()
        {
            block.body.walk(&mut in_item);
        }
    }
}

/// The uses of `dependency` in a file.
pub(crate) fn output_reads(file: &SourceFile) -> Vec<OutputRead> {
    let mut reads = Vec::new();
    walk_values(file, &mut |expr, guards, iterators, _| {
        if let Some((root, steps)) = expr.as_path()
            && root.text == "dependency"
            && iterators.iter().all(|name| name.text != root.text)
        {
            let is_of_outputs = steps
                .get(1)
                .and_then(Step::key)
                .is_some_and(|member| member == "outputs");
            let output = steps
                .get(2)
                .filter(|step| is_of_outputs && step.key().is_some());
            reads.push(OutputRead {
                dependency: steps.first().and_then(Step::key).cloned(),
                output: output.and_then(Step::key).cloned(),
                location: file.at(output.map_or(expr.span, Step::key_span)),
                exposure: guards.exposure(),
            });
        }
    });
    reads
}

/// Reports the names and the functions in a file that mean nothing.
pub(crate) fn check_names(evaluation: &Evaluation, document: &Rc<Document>) {
    if !document.file.tree.errors.is_empty() {
        return;
    }

    walk_values(&document.file, &mut |expr, guards, iterators, is_local| {
        let found = match &expr.kind {
            _ if guards.exposure() == Exposure::Caught => None,
            ExprKind::Call(call) => unknown_function(&call.name),
            ExprKind::Path(root, steps) if iterators.iter().all(|name| name.text != root.text) => {
                undeclared(evaluation, document, root, steps, is_local)
            }
            _ => None,
        };

        if let Some((span, kind)) = found {
            evaluation.report(document, span, kind, guards.exposure() == Exposure::Certain);
        }
    });
}

fn unknown_function(name: &Name) -> Option<(Span, ProblemKind)> {
    let is_known = crate::signatures::function(&name.text)
        .or(iac_value::function(&name.text))
        .is_some();
    (!is_known).then(|| (name.span, ProblemKind::UnknownFunction(name.text.clone())))
}

fn undeclared(
    evaluation: &Evaluation,
    document: &Rc<Document>,
    root: &Name,
    steps: &[Step],
    is_local: bool,
) -> Option<(Span, ProblemKind)> {
    let is_of_stack =
        blocks::is_of_stack(&document.file) && matches!(root.text.as_str(), "unit" | "stack");
    let Some(prefix) = FIRST_WORDS.into_iter().find(|word| root.text == *word) else {
        return (!is_of_stack).then(|| (root.span, ProblemKind::UnknownWord(root.text.clone())));
    };

    let step = steps.first()?;
    let name = step.key().filter(|name| !name.is_empty())?;
    let top = document.top();

    let declared: Vec<SmolStr> = match prefix {
        "local" if document.locals.borrow().contains_key(name) => return None,
        "local" => blocks::locals(&document.file)
            .map(|(local, _)| local.text.clone())
            .collect(),
        "dependency" if is_local && document.child.is_none() => {
            return Some((root.span, ProblemKind::DependencyInLocals));
        }
        "dependency"
            if !evaluation.has_unknown_part(&top) && !has_own_dependency(document, name) =>
        {
            evaluation.dependency_names(&top)
        }
        "include" => {
            let includes = evaluation.includes(document);
            match Include::meant_by(includes, Some(name)).map(|position| &includes[position]) {
                Some(include) if include.is_exposed => return None,
                Some(include) => {
                    return Some((
                        root.span.to(step.span),
                        ProblemKind::NotExposed(include.name.clone()),
                    ));
                }
                None => includes
                    .iter()
                    .map(|include| include.name.clone())
                    .collect(),
            }
        }
        _ => return None,
    };

    if declared.contains(name) {
        return None;
    }
    Some((
        step.key_span(),
        ProblemKind::Undeclared {
            prefix,
            name: name.clone(),
            declared,
        },
    ))
}

/// A file that is included without merging still sees its own.
fn has_own_dependency(document: &Document, name: &str) -> bool {
    blocks::blocks(document.body(), "dependency")
        .iter()
        .any(|block| block.name == name)
}
