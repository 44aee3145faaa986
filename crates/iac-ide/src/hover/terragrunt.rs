//! In Terragrunt's own files: what a block, an argument, a function or a name stands for.

use super::names::{describe_field, function};
use super::value::{MAX_VALUE_LENGTH, show_value};
use crate::cursor::Shapes;
use crate::document::Document;
use crate::markup::Markup;
use crate::occurrences::symbols_at;
use crate::terragrunt::path_up_to;
use iac_model::{Declaration, Kind, Site, Slot};
use iac_sema::relative_path;
use iac_syntax::Span;
use iac_value::{Type, Value};
use iac_workspace::is_credential;

const MAX_OUTPUTS_NAMED: usize = 20;

pub(super) fn hover(document: Document, site: &Site, markup: &mut Markup) -> Option<Span> {
    function(site, markup)
        .or_else(|| declaration(document, site, markup))
        .or_else(|| dependency(document, site, markup))
        .or_else(|| value(document, site, markup))
        .or_else(|| field(site, markup))
}

/// On an input, its variable. On a mock or a read of an output, that output.
fn declaration(document: Document, site: &Site, markup: &mut Markup) -> Option<Span> {
    let symbols = symbols_at(document, site.offset);
    let (span, declared) = symbols
        .iter()
        .find_map(|(span, symbol)| Some((*span, symbol.module.get(&symbol.address)?)))?;
    let root = declared.module.run_folder();

    let ty = match declared.kind() {
        Kind::Output => document
            .workspace
            .output_types(root)
            .and_then(|types| types.attribute(declared.name()).cloned()),
        _ => declared.declared_type(),
    };

    let heading = match ty {
        Some(ty) if ty != Type::Any && !declared.is_sensitive() => {
            format!("{}: {}", declared.address(), ty.render(MAX_VALUE_LENGTH))
        }
        _ => declared.address().to_string(),
    };

    markup.code_block("terraform", &heading);
    markup
        .paragraph()
        .prose(declared.text(Slot::Description).unwrap_or_default());

    // Damage may be hiding a `sensitive`.
    if declared.is_sensitive() {
        markup.paragraph().text("Its value is sensitive.");
    } else if !declared.is_damaged()
        && let Some(default) = declared.expression(Slot::Default)
    {
        markup
            .paragraph()
            .text("Default: ")
            .code(&iac_value::constant(default).render(MAX_VALUE_LENGTH));
    }

    let location = declared.location();
    let name = relative_path(document.file.path().parent()?, location.path());
    markup
        .paragraph()
        .text("Declared in ")
        .link(&name, &location);

    Some(span)
}

/// On the label of a `dependency`.
fn dependency(document: Document, site: &Site, markup: &mut Markup) -> Option<Span> {
    let block = site
        .blocks
        .first()
        .filter(|outer| outer.block.kind.text == "dependency")?
        .block;
    let label = block
        .labels
        .first()
        .filter(|label| label.span.touches(site.offset))?;
    let module = document.dependency_module(&label.text)?;

    let folder = relative_path(document.file.path().parent()?, module.run_folder());
    markup.text("The unit ").code(&folder).paragraph();

    let outputs: Vec<Declaration> = module.of_kind(Kind::Output).collect();
    for output in outputs.iter().take(MAX_OUTPUTS_NAMED) {
        markup.bullet().link(output.name(), &output.location());
    }

    if outputs.len() > MAX_OUTPUTS_NAMED {
        markup.bullet().text(&format!(
            "and {} more outputs",
            outputs.len() - MAX_OUTPUTS_NAMED
        ));
    }

    for unknown in &module.unknown_files {
        markup
            .paragraph()
            .text("It may have outputs that cannot be seen: ")
            .prose(&unknown.reason);
    }

    Some(label.span)
}

/// On a name in an expression, or on the name of an argument of `locals`.
fn value(document: Document, site: &Site, markup: &mut Markup) -> Option<Span> {
    let (span, expr) = match (site.exprs.last(), site.attribute) {
        (Some(expr), _) if site.iterators.is_empty() => {
            let path = path_up_to(expr, site.offset)
                .filter(|path| path.as_path().is_some_and(|(_, steps)| !steps.is_empty()))?;
            (path.span, path)
        }
        (None, Some(local))
            if site.blocks.last()?.block.kind.text == Kind::Local.keyword()
                && local.name.span.touches(site.offset) =>
        {
            (local.name.span, local.value.clone())
        }
        _ => return None,
    };

    let name = &document.file.text()[span];
    let value = document.evaluate(|evaluation, file| Some(evaluation.value(file, &expr)))?;
    let is_secret =
        is_credential(name) || has_secret_key(&value) || feeds_a_secret(document, &value);

    let heading = match value.ty() {
        Type::Any => name.to_owned(),
        ty => format!("{name}: {}", ty.render(MAX_VALUE_LENGTH)),
    };

    markup.code_block("terraform", &heading);
    show_value(markup, &value.sensitive_if(is_secret));

    if let Some(unit) = document
        .unit_folders()
        .first()
        .filter(|unit| document.file.path().parent() != Some(unit))
    {
        markup
            .paragraph()
            .text("As ")
            .code(&relative_path(document.file.path().parent()?, unit))
            .text(" sees it.");
    }

    Some(span)
}

fn has_secret_key(value: &Value) -> bool {
    let mut entries = value.entries().into_iter().flatten();
    entries.any(|(key, inner)| is_credential(key) || has_secret_key(inner))
        || value.items().unwrap_or_default().iter().any(has_secret_key)
}

/// Whether a value shares a text with what a sensitive variable is given.
fn feeds_a_secret(document: Document, value: &Value) -> bool {
    let mut own = Vec::new();
    add_texts(value, &mut own);

    document.units().take(1).any(|unit| {
        let module = document.workspace.module_of_unit(&unit);
        let mut secrets = Vec::new();

        for variable in module
            .of_kind(Kind::Variable)
            .filter(|variable| variable.is_sensitive())
        {
            if let Some(entry) = unit.inputs.known.get(variable.name()) {
                add_texts(&entry.value, &mut secrets);
            }
        }

        own.iter().any(|text| {
            secrets
                .iter()
                .any(|secret| secret.contains(text) || text.contains(secret))
        })
    })
}

fn add_texts(value: &Value, texts: &mut Vec<String>) {
    if let Ok(text) = value.to_text() {
        texts.extend((!text.is_empty()).then(|| text.to_string()));
    }

    for (_, inner) in value.entries().into_iter().flatten() {
        add_texts(inner, texts);
    }

    for inner in value.items().unwrap_or_default() {
        add_texts(inner, texts);
    }
}

/// On the name of one of Terragrunt's blocks or arguments.
fn field(site: &Site, markup: &mut Markup) -> Option<Span> {
    let name = match site.attribute {
        Some(attribute) => &attribute.name,
        None => &site.blocks.last()?.block.kind,
    };

    if !name.span.touches(site.offset) {
        return None;
    }

    describe_field(markup, Shapes::of_language(site).field(&name.text)?);
    Some(name.span)
}
