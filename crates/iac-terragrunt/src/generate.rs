//! The files that `generate` and `remote_state` write into a unit's module.

use crate::blocks::{self, Body};
use crate::document::{Document, Written};
use crate::evaluation::Evaluation;
use crate::template::{self, Rendering};
use iac_model::{FileKind, Kind, Location, Origin, Slot, Source, SourceFile, Stretch};
use iac_sema::normalize_path;
use iac_syntax::{Expr, Span};
use iac_value::Value;
use smol_str::SmolStr;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

const IF_EXISTS: [&str; 4] = ["overwrite", "overwrite_terragrunt", "skip", "error"];

/// A file that exists only when Terragrunt runs.
#[derive(Clone)]
pub struct Generated {
    /// Of the block's label.
    pub location: Location,
    /// Relative to the module. `None` if it is unknown.
    pub path: Option<PathBuf>,
    /// Whether a file of that name stays, if the module has one.
    pub gives_way: bool,
    /// What is known of its text, if anything is.
    pub file: Option<Arc<SourceFile>>,
    /// Whether that has every block and argument of it.
    pub is_whole: bool,
    /// Where the unknown values in it are written.
    pub holes: Vec<Location>,
}

/// A `remote_state`.
pub struct Backend {
    pub location: Location,
    pub kind: Option<SmolStr>,
    pub config: Value,
}

impl Generated {
    /// Whether it is, or may be, of this kind and directly in the module's folder.
    pub fn may_be(&self, kind: FileKind) -> bool {
        self.path
            .as_ref()
            .is_none_or(|path| path.iter().count() == 1 && FileKind::of(path) == Some(kind))
    }

    /// Where its text is written, if anything is known of that.
    pub fn written(&self) -> Option<Location> {
        let file = self.file.as_ref()?;
        Some(file.at(Span::new(0, file.text().len())))
    }

    fn unknown(location: Location) -> Self {
        Self {
            location,
            path: None,
            gives_way: false,
            file: None,
            is_whole: false,
            holes: Vec::new(),
        }
    }
}

/// The files of the `generate` blocks in force, by label.
pub(crate) fn generated_files(evaluation: &Evaluation, unit: &Rc<Document>) -> Vec<Generated> {
    let mut by_label: BTreeMap<SmolStr, Option<Generated>> = BTreeMap::new();

    for (layer, _) in evaluation.layers(unit) {
        for block in blocks::blocks(layer.body(), "generate") {
            by_label.insert(
                block.name.into(),
                of_block(evaluation, &layer, block.body, block.span),
            );
        }

        let Some(argument) = layer.body().attribute("generate") else {
            continue;
        };
        let written = evaluation.resolved(&layer, &argument.value);

        if let Some(entries) = written.expr.as_object()
            && entries
                .iter()
                .all(|(key, value)| key.as_str().is_some() && value.as_object().is_some())
        {
            for (key, value) in entries {
                let file = of_block(evaluation, &written.document, Body::Object(value), key.span);
                by_label.insert(key.as_str().unwrap_or_default().into(), file);
            }
            continue;
        }

        let location = layer.file.at(argument.value.span);
        let all = evaluation.value(&layer, &argument.value);
        match all.entries() {
            Ok(entries) => {
                for (label, settings) in entries {
                    by_label.insert(label.clone(), of_value(evaluation, settings, &location));
                }
            }
            Err(_) => {
                by_label.insert(SmolStr::default(), Some(Generated::unknown(location)));
            }
        }
    }
    by_label.into_values().flatten().collect()
}

/// `None` if it is disabled.
fn of_block(
    evaluation: &Evaluation,
    document: &Rc<Document>,
    body: Body,
    label: Span,
) -> Option<Generated> {
    let is_disabled = evaluation.flag(document, body.get("disable"), false);
    if is_disabled == Some(true) {
        return None;
    }

    let if_exists = body
        .get("if_exists")
        .and_then(|word| evaluation.choice(document, word, &IF_EXISTS));
    let path = body
        .get("path")
        .and_then(|path| evaluation.text(document, path));
    let mut generated = Generated {
        path: path.map(|path| normalize_path(Path::new(&path))),
        gives_way: if_exists.as_deref() == Some("skip"),
        ..Generated::unknown(document.file.at(label))
    };

    if let Some(contents) = body.get("contents") {
        let written = evaluation.resolved(document, contents);
        let rendering = template::render(evaluation, &written);

        if is_disabled.is_some() {
            match copied_file(evaluation, &written, &rendering) {
                Some(original) => {
                    fill_in(evaluation, &mut generated, original, verbatim(rendering))
                }
                None => fill_in(
                    evaluation,
                    &mut generated,
                    written.document.file.source.clone(),
                    rendering,
                ),
            }
        }
    }
    Some(generated)
}

/// The same, from an object that is computed.
fn of_value(evaluation: &Evaluation, settings: &Value, location: &Location) -> Option<Generated> {
    let text = |name| settings.attribute(name).ok()?.to_text().ok();
    if text("disable").as_deref() == Some("true") {
        return None;
    }

    let mut generated = Generated {
        path: text("path").map(|path| normalize_path(Path::new(&path))),
        gives_way: text("if_exists").as_deref() == Some("skip"),
        ..Generated::unknown(location.clone())
    };
    let may_be_disabled = settings
        .attribute("disable")
        .is_ok_and(|flag| flag.is_unknown());
    if !may_be_disabled && let Some(contents) = text("contents") {
        fill_in(
            evaluation,
            &mut generated,
            location.source.clone(),
            computed(contents.into(), location.span),
        );
    }
    Some(generated)
}

/// The file that `remote_state` writes, if it writes one.
pub(crate) fn backend_file(
    evaluation: &Evaluation,
    backend: &Backend,
    settings: &Value,
) -> Option<Generated> {
    if settings.is_null() {
        return None;
    }

    let mut contents = "terraform {\n".to_owned();
    if let Some(kind) = &backend.kind {
        // The digest has a comparison of two versions see that the settings differ.
        let digest = backend.config.digest();
        contents += &format!(
            "backend {} {{\nsettings = \"{digest:x}\"\n}}\n",
            iac_syntax::quote(kind)
        );
    }
    contents += "}\n";

    let mut members = vec![("contents".into(), Value::string(contents))];
    for name in ["path", "if_exists"] {
        members.extend(
            settings
                .attribute(name)
                .ok()
                .map(|value| (name.into(), value)),
        );
    }

    // It declares nothing, so it hides nothing either if its name is unknown.
    let generated = of_value(evaluation, &Value::object(members), &backend.location)?;
    generated.path.is_some().then_some(generated)
}

/// The file that `contents = file(...)` copies. That is where its text is written.
fn copied_file(
    evaluation: &Evaluation,
    written: &Written,
    rendering: &Rendering,
) -> Option<Arc<Source>> {
    let call = written
        .expr
        .as_call()
        .filter(|call| call.name.text == "file")?;
    let path: &Expr = call.arguments.first()?;
    let path = written
        .document
        .folder
        .join(evaluation.text(&written.document, path)?);
    let path = evaluation.note_read(&normalize_path(&path));

    let original = Source::from_bytes(path.clone(), &evaluation.host.files().read(&path).ok()?);
    (*original.text == rendering.text).then(|| Arc::new(original))
}

fn verbatim(mut rendering: Rendering) -> Rendering {
    let written = Span::new(0, rendering.text.len());
    rendering.stretches = vec![Stretch {
        start: 0,
        written,
        is_verbatim: true,
    }];
    rendering
}

fn computed(text: String, written: Span) -> Rendering {
    let stretches = vec![Stretch {
        start: 0,
        written,
        is_verbatim: false,
    }];
    Rendering {
        text,
        stretches,
        ..Rendering::default()
    }
}

fn fill_in(
    evaluation: &Evaluation,
    generated: &mut Generated,
    written_in: Arc<Source>,
    rendering: Rendering,
) {
    let Some(path) = &generated.path else {
        return;
    };

    for &span in &rendering.holes {
        generated.holes.push(Location {
            source: written_in.clone(),
            span,
        });
    }

    let kind = FileKind::of(path).unwrap_or(FileKind::Generic);
    let origin = Origin {
        source: written_in,
        stretches: rendering.stretches,
    };
    let source = Source::generated(evaluation.folder.join(path), rendering.text.into(), origin);
    let file = SourceFile::parse(source, kind, None);

    // A part that is unknown or left out may be what spoils the syntax, or give a provider its name.
    let has_unknowns = rendering.lacks_parts || !rendering.holes.is_empty();
    let has_unknown_alias = file.definitions.iter().any(|block| {
        block.address.kind == Kind::Provider
            && block.address.name.is_empty()
            && block.get(Slot::Alias).is_some()
    });
    if has_unknowns && (!file.tree.errors.is_empty() || has_unknown_alias || file.is_json) {
        return;
    }

    generated.is_whole = !rendering.lacks_parts;
    generated.file = Some(Arc::new(file));
}
