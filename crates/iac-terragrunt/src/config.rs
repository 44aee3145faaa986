//! All that a unit's configuration says, with its includes merged in.

use crate::blocks::{self, Body};
use crate::document::{Component, Dependency, Document, Written};
use crate::entries::Entries;
use crate::evaluation::{Evaluation, Reads};
use crate::generate::{self, Backend, Generated};
use crate::host::Host;
use crate::mentions::{self, OutputRead};
use crate::problem::Problem;
use crate::source::Source;
use iac_model::{Engine, FileKind, Location, SourceFile};
use iac_value::{Type, Value};
use smol_str::SmolStr;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

/// A unit, as far as it can be told without running anything.
pub struct UnitConfig {
    /// Where Terragrunt is run. It need not exist, if a stack makes it.
    pub folder: PathBuf,
    pub file: Arc<SourceFile>,
    /// The label of the block of a stack that makes it.
    pub made_by: Option<Location>,
    /// Its own file, and every Terragrunt file that it includes or reads.
    pub files: Vec<Arc<SourceFile>>,
    pub included: Vec<PathBuf>,
    /// Whether a missing or damaged file leaves it open what else it says.
    pub has_unknown_part: bool,
    /// Whether it reads `values` and has none, as a template of a stack does.
    pub lacks_values: bool,
    /// `None` if its module is its own folder.
    pub source: Option<Source>,
    pub engine: Option<Engine>,
    pub inputs: Entries,
    /// Those that a plan gets, in order.
    pub extra_arguments: Vec<ExtraArguments>,
    pub dependencies: Vec<Dependency>,
    /// The dependencies of the files that it reads, whose outputs it may take from those.
    pub indirect_dependencies: Vec<PathBuf>,
    pub output_reads: Vec<OutputRead>,
    pub generated: Vec<Generated>,
    pub backend: Option<Backend>,
    /// Whether a program runs before a plan, which may write any file.
    pub has_hooks: bool,
    /// Whether it is sure to be left out of plans.
    pub is_excluded: bool,
    pub reads: Reads,
    pub problems: Vec<Problem>,
}

/// An `extra_arguments` block. What it does not set is null.
pub struct ExtraArguments {
    /// False if its commands are unknown.
    pub is_certain: bool,
    pub arguments: Value,
    pub required_var_files: Value,
    pub optional_var_files: Value,
    pub environment: Value,
}

/// The blocks of a `terragrunt.stack.hcl`.
pub struct StackConfig {
    /// `None` if the folder is no stack.
    pub file: Option<Arc<SourceFile>>,
    pub components: Vec<Component>,
    pub files: Vec<Arc<SourceFile>>,
    pub lacks_values: bool,
    pub problems: Vec<Problem>,
}

impl StackConfig {
    /// The stack in a folder.
    pub fn read(host: &dyn Host, folder: &Path) -> Self {
        let evaluation = Evaluation::new(host, folder);
        let is_outermost = evaluation.component_at(folder).is_none();
        let mut components = evaluation.stack(folder).components.clone();

        let has_stacks = components.iter().any(|component| component.is_stack);
        if is_outermost && has_stacks && Evaluation::new(host, folder).makes_too_many_stacks() {
            for component in components.iter_mut().filter(|component| component.is_stack) {
                component.folder = None;
                evaluation.problems.borrow_mut().push(Problem {
                    location: component.location.clone(),
                    kind: crate::ProblemKind::Limit,
                    is_certain: false,
                });
            }
        }

        let files = finish(&evaluation);
        let path = evaluation.behind(&folder.join(crate::STACK_FILE));
        let file = files.iter().find(|file| file.path() == path).cloned();

        Self {
            file,
            components,
            files,
            lacks_values: evaluation.lacks_values.get(),
            problems: evaluation.problems.take(),
        }
    }
}

impl UnitConfig {
    /// The unit of an evaluation's folder, if that is one.
    pub fn read(evaluation: &Evaluation) -> Option<Self> {
        let unit = evaluation.open_unit()?;
        let layers: Vec<Rc<Document>> = evaluation
            .layers(&unit)
            .into_iter()
            .map(|(layer, _)| layer)
            .collect();
        for layer in &layers {
            evaluation.all_locals(layer);
        }

        let source = strongest(&layers, |body| {
            body.block("terraform")?.body.value("source")
        });
        let source =
            source.filter(|source| !evaluation.value(&source.document, &source.expr).is_null());
        let binary = strongest(&layers, |body| body.value("terraform_binary"));
        let binary = binary.and_then(|binary| evaluation.text(&binary.document, &binary.expr));

        let mut generated = generate::generated_files(evaluation, &unit);
        let backend = backend(evaluation, &layers, &mut generated);
        let included = evaluation
            .includes(&unit)
            .iter()
            .filter_map(|include| include.document.as_ref());

        let mut config = Self {
            folder: evaluation.folder.clone(),
            file: unit.file.clone(),
            made_by: None,
            files: Vec::new(),
            included: included
                .map(|included| included.file.path().to_owned())
                .collect(),
            has_unknown_part: evaluation.has_unknown_part(&unit),
            lacks_values: false,
            source: source.map(|source| evaluation.source(&source.document, &source.expr)),
            engine: binary.and_then(|binary| engine_named(&binary)),
            inputs: evaluation.inputs(&unit),
            extra_arguments: extra_arguments(evaluation, &layers),
            dependencies: evaluation.dependencies(&unit),
            indirect_dependencies: indirect_dependencies(evaluation, &unit),
            output_reads: layers
                .iter()
                .flat_map(|layer| mentions::output_reads(&layer.file))
                .collect(),
            generated,
            backend,
            has_hooks: has_hooks(evaluation, &layers),
            is_excluded: is_excluded(evaluation, &layers),
            reads: Reads::default(),
            problems: Vec::new(),
        };

        if config.own_folder() != config.folder {
            config.made_by = evaluation
                .component_at(&config.folder)
                .map(|component| component.location);
        }
        config.files = finish(evaluation);
        config.lacks_values = evaluation.lacks_values.get();
        config.reads = evaluation.reads.take();
        config.problems = evaluation.problems.take();
        Some(config)
    }

    /// The folder that has its file, and whose other files Terragrunt copies over the module's.
    pub fn own_folder(&self) -> &Path {
        self.file.path().parent().unwrap_or(&self.folder)
    }

    /// The place that stands for the whole unit: the first word of its file.
    pub fn location(&self) -> Location {
        let first = self.file.tree.body.items.first();
        self.file
            .at(first.map(|item| item.name().span).unwrap_or_default())
    }

    /// The `dependency` block with this label.
    pub fn dependency(&self, name: &str) -> Option<&Dependency> {
        self.dependencies
            .iter()
            .find(|dependency| dependency.name.as_deref() == Some(name))
    }

    /// Whether it has an `include` block. A file that others include has none.
    pub fn has_includes(&self) -> bool {
        !blocks::includes(&self.file).is_empty()
    }
}

/// Checks the names in every file that was opened, and gives those files.
fn finish(evaluation: &Evaluation) -> Vec<Arc<SourceFile>> {
    let documents = evaluation.documents.borrow().clone();
    let mut files: Vec<Arc<SourceFile>> = Vec::new();

    for document in &documents {
        mentions::check_names(evaluation, document);
        if document.file.kind != FileKind::Variables
            && files.iter().all(|file| file.path() != document.file.path())
        {
            files.push(document.file.clone());
        }
    }
    files
}

/// What the last file says that has a say.
fn strongest(
    layers: &[Rc<Document>],
    find: impl Fn(&iac_syntax::Body) -> Option<&iac_syntax::Expr>,
) -> Option<Written> {
    layers
        .iter()
        .rev()
        .find_map(|layer| Some(Written::new(layer, find(layer.body())?)))
}

fn engine_named(binary: &str) -> Option<Engine> {
    let name = Path::new(binary).file_stem()?;
    [Engine::Terraform, Engine::Tofu]
        .into_iter()
        .find(|engine| name == engine.program())
}

fn argument(evaluation: &Evaluation, document: &Rc<Document>, body: Body, name: &str) -> Value {
    match body.get(name) {
        Some(expr) => evaluation.value(document, expr),
        None => Value::null(Type::Any),
    }
}

/// Whether a list has one of these words. `None` if that cannot be told.
fn lists(list: &Value, words: &[&str]) -> Option<bool> {
    let items = list.items().ok()?;
    if items
        .iter()
        .any(|item| item.as_str().is_some_and(|item| words.contains(&item)))
    {
        return Some(true);
    }
    if list.has_unknown() {
        None
    } else {
        Some(false)
    }
}

/// No strategy merges two of them: the last one counts whole.
fn backend(
    evaluation: &Evaluation,
    layers: &[Rc<Document>],
    generated: &mut Vec<Generated>,
) -> Option<Backend> {
    for layer in layers.iter().rev() {
        let names = ["backend", "config", "generate"];
        let (span, [kind, config, file]) =
            if let Some(block) = blocks::blocks(layer.body(), "remote_state").pop() {
                (
                    block.span,
                    names.map(|name| argument(evaluation, layer, block.body, name)),
                )
            } else if let Some(written) = layer.body().attribute("remote_state") {
                let all = evaluation.value(layer, &written.value);
                (
                    written.name.span,
                    names.map(|name| all.attribute(name).unwrap_or(Value::null(Type::Any))),
                )
            } else {
                continue;
            };

        let backend = Backend {
            location: layer.file.at(span),
            kind: kind.to_text().ok(),
            config,
        };
        generated.extend(generate::backend_file(evaluation, &backend, &file));
        return Some(backend);
    }
    None
}

fn extra_arguments(evaluation: &Evaluation, layers: &[Rc<Document>]) -> Vec<ExtraArguments> {
    // A child's block takes the place of its parent's block with the same label.
    let mut order: BTreeMap<SmolStr, usize> = BTreeMap::new();
    let mut all: Vec<Option<ExtraArguments>> = Vec::new();

    for layer in layers {
        for settings in layer.body().blocks_of("terraform") {
            for block in blocks::blocks(&settings.body, "extra_arguments") {
                let value = |name| argument(evaluation, layer, block.body, name);
                let is_for_plan = lists(&value("commands"), &["plan"]);
                let extra = (is_for_plan != Some(false)).then(|| ExtraArguments {
                    is_certain: is_for_plan.is_some(),
                    arguments: value("arguments"),
                    required_var_files: value("required_var_files"),
                    optional_var_files: value("optional_var_files"),
                    environment: value("env_vars"),
                });

                let position = *order.entry(block.name.into()).or_insert(all.len());
                all.resize_with(order.len(), || None);
                all[position] = extra;
            }
        }
    }

    let all: Vec<ExtraArguments> = all.into_iter().flatten().collect();
    for extra in &all {
        note_files(evaluation, &extra.required_var_files);
        note_files(evaluation, &extra.optional_var_files);
    }
    all
}

fn note_files(evaluation: &Evaluation, paths: &Value) {
    evaluation.reads.borrow_mut().has_unknown |= paths.has_unknown();
    for path in paths
        .items()
        .unwrap_or_default()
        .iter()
        .filter_map(Value::as_str)
    {
        evaluation.note_read(&iac_sema::normalize_path(&evaluation.folder.join(path)));
    }
}

/// Also notes the files that any hook is given, such as its script.
fn has_hooks(evaluation: &Evaluation, layers: &[Rc<Document>]) -> bool {
    let mut runs_first = false;

    for layer in layers {
        for settings in layer.body().blocks_of("terraform") {
            for (keyword, earlier_commands) in [
                ("before_hook", &["plan", "init", "init-from-module"][..]),
                (
                    "after_hook",
                    &["init", "init-from-module", "terragrunt-read-config"],
                ),
            ] {
                for hook in blocks::blocks(&settings.body, keyword) {
                    let value = |name| argument(evaluation, layer, hook.body, name);
                    let command = value("execute");
                    let program = command
                        .items()
                        .ok()
                        .and_then(|words| words.first()?.as_str());
                    let only_reads = matches!(program, Some("echo" | "tflint"));

                    if lists(&value("commands"), earlier_commands) != Some(false) && !only_reads {
                        runs_first = true;
                        note_files(evaluation, &command);
                    }
                }
            }
        }
    }
    runs_first
}

fn is_excluded(evaluation: &Evaluation, layers: &[Rc<Document>]) -> bool {
    for layer in layers.iter().rev() {
        if let Some(block) = blocks::blocks(layer.body(), "exclude").pop() {
            let actions = argument(evaluation, layer, block.body, "actions");
            return evaluation.flag(layer, block.body.get("if"), false) == Some(true)
                && lists(&actions, &["plan", "all", "all_except_output"]) == Some(true);
        }
    }

    let skip = strongest(layers, |body| body.value("skip"));
    skip.is_some_and(|skip| evaluation.flag(&skip.document, Some(&skip.expr), false) == Some(true))
}

fn indirect_dependencies(evaluation: &Evaluation, unit: &Rc<Document>) -> Vec<PathBuf> {
    let documents = evaluation.documents.borrow().clone();
    let mut folders = Vec::new();

    for document in documents
        .iter()
        .filter(|document| !Rc::ptr_eq(document, unit))
    {
        for dependency in document.dependencies.borrow().values().flatten() {
            folders.extend(dependency.folder.clone());
        }
    }
    folders.sort();
    folders.dedup();
    folders
}
