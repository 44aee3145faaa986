//! Following a module that is passed around whole, to the places that read one of its outputs.

mod expressions;
mod shape;

use super::Symbol;
use expressions::Tracer;
use iac_model::{
    Address, Argument, Builtin, Declaration, Definition, FileKind, Kind, Location, Module,
    ModuleRead, Reading, Reference, Repetition, Slot, SourceFile,
};
use iac_syntax::{Expr, Span};
use iac_workspace::Workspace;
use shape::Shape;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Each round carries a value one declaration further.
const MAX_ROUNDS: usize = 40;

/// What a place does with the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    /// It reads the output.
    Certain,
    /// It reads this name from a value that is sometimes the module and sometimes not.
    Mixed,
    /// The module goes on from here, with its outputs' names, to where we cannot follow.
    Lost,
}

/// Where a module's value led.
#[derive(Default)]
pub(crate) struct Flow {
    /// A read is at the name alone.
    pub(crate) places: Vec<(Location, Certainty)>,
    /// The outputs of roots that hold the module, which other states can read.
    pub(crate) exports: BTreeSet<String>,
}

struct Sighting {
    span: Span,
    certainty: Certainty,
}

/// The shapes of locals, variables and outputs, by their modules' folders.
type Shapes = HashMap<(PathBuf, Address), Shape>;

/// One pass over the modules that the value has reached.
struct Round<'a> {
    workspace: &'a Workspace,
    output: &'a Symbol,
    /// What the round before found.
    known: &'a Shapes,
    found: Shapes,
    places: Vec<(Location, Certainty)>,
}

/// Finds the reads of an output that do not spell out `module.name.output`.
pub(crate) fn follow(workspace: &Workspace, output: &Symbol) -> Flow {
    let mut folders = BTreeSet::new();
    for caller in workspace.callers(&output.module.folder) {
        let module = workspace.module(&caller);
        let mut files = files_of(workspace, &module).into_iter();
        if files.any(|file| passes_whole(workspace, &module, &file, &output.module)) {
            folders.insert(caller);
        }
    }

    let mut known = Shapes::new();
    let mut rounds = 0;
    loop {
        let mut round = Round {
            workspace,
            output,
            known: &known,
            found: Shapes::new(),
            places: Vec::new(),
        };
        for folder in &folders {
            round.module(&workspace.module(folder));
        }

        let Round {
            found, mut places, ..
        } = round;
        let mut exports = BTreeSet::new();
        let reached = folders.len();
        rounds += 1;

        for ((folder, address), shape) in &found {
            if address.kind == Kind::Local || !shape.holds_instance() {
                continue;
            }

            let callers = workspace.callers(folder);
            if address.kind == Kind::Output && callers.is_empty() {
                exports.insert(address.name.to_string());
            }
            folders.insert(folder.clone());
            folders.extend(callers);
        }

        if rounds == MAX_ROUNDS {
            places.extend(unsettled(workspace, &known, &found));
        } else if found != known || folders.len() > reached {
            known = found;
            continue;
        }

        places.sort_by_key(|(place, certainty)| (place.path().to_owned(), place.span, *certainty));
        places.dedup_by_key(|(place, _)| (place.path().to_owned(), place.span));
        return Flow { places, exports };
    }
}

/// The declarations whose shapes were still changing.
fn unsettled(workspace: &Workspace, before: &Shapes, after: &Shapes) -> Vec<(Location, Certainty)> {
    let mut places = Vec::new();
    for (key, shape) in after {
        let (folder, address) = key;
        if before.get(key) != Some(shape)
            && let Some(declaration) = workspace.module(folder).get(address)
        {
            places.push((declaration.location(), Certainty::Lost));
        }
    }
    places
}

fn files_of(workspace: &Workspace, module: &Module) -> Vec<Arc<SourceFile>> {
    let mut files = workspace.folder(&module.folder).files.clone();
    files.retain(|file| file.kind == FileKind::Configuration);
    files.extend(workspace.companions(module));
    files
}

/// Whether a file of `caller` reads a call of `called` without naming an output.
fn passes_whole(
    workspace: &Workspace,
    caller: &Module,
    file: &SourceFile,
    called: &Module,
) -> bool {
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
        !names_an_output && workspace.local_source(call).as_ref() == Some(&called.folder)
    };

    let definitions = file.definitions.iter();
    definitions
        .flat_map(|definition| &definition.references)
        .any(is_whole)
}

impl Round<'_> {
    fn module(&mut self, module: &Arc<Module>) {
        for file in files_of(self.workspace, module) {
            if file.kind == FileKind::Variables {
                for assignment in file.tree.body.attributes() {
                    let variable = Address::named(Kind::Variable, assignment.name.text.clone());
                    self.give(&module.folder, variable, &Shape::other());
                }
            }

            for definition in &file.definitions {
                let scope = match file.kind {
                    FileKind::Test => self.workspace.module_under_test(&file, &definition.block),
                    _ => Some(module.clone()),
                };
                if let Some(scope) = scope {
                    self.definition(&scope, &file, definition);
                }
            }
        }
    }

    fn definition(&mut self, module: &Module, file: &SourceFile, definition: &Definition) {
        let (workspace, output, known) = (self.workspace, self.output, self.known);
        let names = Names {
            workspace,
            output,
            known,
            module,
            file,
            definition,
        };
        let shape_of = |address: &Address| names.shape_of(address);

        definition.walk_arguments(&mut |argument| {
            let mut tracer = names.tracer(&shape_of);
            let value = &argument.attribute.value;

            match argument.place.slot.reading() {
                Reading::Type => tracer.trace_type(value, &shape_of(&definition.address)),
                Reading::Value => {
                    bind_dynamic_blocks(&mut tracer, argument);
                    let shape = tracer.trace(value);

                    if let Some((folder, address)) = names.receiver(argument) {
                        self.give(&folder, address, &shape);
                    } else if matches!(argument.place.slot, Slot::ForEach | Slot::DynamicForEach) {
                        tracer.iterate(&shape, value.span);
                    } else {
                        tracer.lose(&shape, value.span);
                    }
                }
                _ => {}
            }

            for sighting in tracer.sightings {
                self.places
                    .push(locate(file, &output.address.name, sighting));
            }
        });
    }

    fn give(&mut self, folder: &Path, address: Address, shape: &Shape) {
        let key = (folder.to_owned(), address);
        self.found.entry(key).or_default().join(shape);
    }
}

/// What the names in one definition stand for.
struct Names<'a> {
    workspace: &'a Workspace,
    output: &'a Symbol,
    known: &'a Shapes,
    module: &'a Module,
    file: &'a SourceFile,
    definition: &'a Definition,
}

impl Names<'_> {
    fn tracer<'t>(&'t self, shape_of: &'t dyn Fn(&Address) -> Shape) -> Tracer<'t> {
        Tracer {
            name: &self.output.address.name,
            dialect: self.definition.dialect,
            shape_of,
            iterators: Vec::new(),
            sightings: Vec::new(),
        }
    }

    /// The declaration that takes an argument's value unchanged.
    fn receiver(&self, argument: &Argument) -> Option<(PathBuf, Address)> {
        let own = &self.definition.address;
        let variable = Address::named(Kind::Variable, argument.attribute.name.text.clone());

        match argument.place.slot {
            Slot::Local | Slot::Value | Slot::Default => {
                Some((self.module.folder.clone(), own.clone()))
            }
            Slot::Assignment => Some((self.module.folder.clone(), variable)),
            Slot::ModuleInput => {
                let called = self.workspace.local_source(self.module.get(own)?)?;
                Some((called, variable))
            }
            _ => None,
        }
    }

    fn shape_of(&self, address: &Address) -> Shape {
        let shape = match address.kind {
            Kind::Module => self.module.get(address).map(|call| self.instances(call)),
            Kind::Run => self.outputs_of_run(address),
            _ if address.builtin() == Some(Builtin::EachValue) => self.each_value(),
            _ => self.remembered(&self.module.folder, address),
        };
        shape.unwrap_or_else(Shape::other)
    }

    fn remembered(&self, folder: &Path, address: &Address) -> Option<Shape> {
        let key = (folder.to_owned(), address.clone());
        self.known.get(&key).cloned()
    }

    fn instances(&self, call: Declaration) -> Shape {
        let instance = match self.workspace.local_source(call) {
            Some(folder) => self.outputs(&self.workspace.module(&folder)),
            None => Shape::other(),
        };

        match call.repetition() {
            Repetition::Count(_) => Shape::list(instance),
            Repetition::ForEach(_) => Shape::map(instance),
            _ => instance,
        }
    }

    fn outputs_of_run(&self, address: &Address) -> Option<Shape> {
        let mut blocks = self.file.definitions.iter();
        let run = blocks.find(|block| block.address == *address)?;

        let tested = self.workspace.module_under_test(self.file, &run.block)?;
        Some(self.outputs(&tested))
    }

    fn outputs(&self, module: &Module) -> Shape {
        if module.folder == self.output.module.folder {
            return Shape::instance();
        }

        let mut object = Shape::default();
        for output in module.of_kind(Kind::Output) {
            let value = self.remembered(&module.folder, output.address());
            object.join(&Shape::field(
                output.name(),
                value.unwrap_or_else(Shape::other),
            ));
        }
        object.simplified()
    }

    fn each_value(&self) -> Option<Shape> {
        let collection: &Expr = match self.module.get(&self.definition.address) {
            Some(block) => block.expression(Slot::ForEach)?,
            None => &self.definition.get(Slot::ForEach)?.value,
        };

        // `each` in the `for_each` itself is a mistake, which must not send us in circles.
        let shape_of = |address: &Address| match address.kind {
            Kind::Builtin => Shape::other(),
            _ => self.shape_of(address),
        };
        Some(self.tracer(&shape_of).trace(collection).element())
    }
}

fn bind_dynamic_blocks<'a>(tracer: &mut Tracer<'a>, argument: &Argument<'a, '_>) {
    for binding in argument.iterators {
        let collection = match binding.collection {
            Some(collection) => tracer.trace(collection),
            None => Shape::other(),
        };

        let mut pair = Shape::field("key", collection.key());
        pair.join(&Shape::field("value", collection.element()));
        tracer.iterators.push((&binding.name.text, pair));
    }
}

/// Narrows a read to the name, without its quotes. One that is spelt with escapes cannot be edited.
fn locate(file: &SourceFile, name: &str, sighting: Sighting) -> (Location, Certainty) {
    let Sighting { span, certainty } = sighting;
    let text = file.text().get(span.range()).unwrap_or_default();

    match text.rfind(name) {
        Some(position) if certainty != Certainty::Lost => {
            let start = span.start as usize + position;
            (file.at(Span::new(start, start + name.len())), certainty)
        }
        _ => (file.at(span), Certainty::Lost),
    }
}
