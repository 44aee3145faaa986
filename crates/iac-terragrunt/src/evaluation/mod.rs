//! Evaluating the files of one unit. Everything is worked out on demand, and once.

mod dependencies;
mod exposure;
mod functions;
mod includes;
mod inputs;
mod names;
mod stacks;
mod trace;

use crate::blocks;
use crate::document::{Document, Known};
use crate::host::Host;
use crate::problem::{Problem, ProblemKind};
use crate::source::{ModuleSource, Source};
use iac_syntax::{Expr, ExprKind, Span};
use iac_value::{Budget, Cause, FileError, Standing, Type, Value};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

const MAX_STEPS: usize = 2_000_000;

/// What opening a file costs of those.
const FILE_STEPS: usize = 200;

/// How far back a path is looked for among those noted. A repeat costs only memory.
const RECENT_READS: usize = 200;

/// The evaluator of one unit or stack.
pub struct Evaluation<'h> {
    pub(crate) host: &'h dyn Host,
    /// The folder in which Terragrunt is run.
    pub(crate) folder: PathBuf,
    budget: Budget,
    /// Every file that was opened, in order.
    pub(crate) documents: RefCell<Vec<Rc<Document>>>,
    pub(crate) problems: RefCell<Vec<Problem>>,
    pub(crate) reads: RefCell<Reads>,
    /// By path, the files that `read_terragrunt_config` has read. Each is the same for all readers.
    read_documents: RefCell<FxHashMap<PathBuf, Rc<Document>>>,
    /// By the folder of a stack.
    stacks: RefCell<FxHashMap<PathBuf, Rc<stacks::Stack>>>,
    /// Whether the value that is being worked out rests on the environment or a feature flag.
    may_vary: Cell<bool>,
    /// How many files are being exposed to one another.
    depth: Cell<usize>,
    /// Whether the stacks above a path are being read.
    is_placing: Cell<bool>,
    /// Whether `values` were read that nothing gives.
    pub(crate) lacks_values: Cell<bool>,
}

/// What a unit's configuration rests on.
#[derive(Clone, Default)]
pub struct Reads {
    /// They need not exist: one that comes to be may change the unit too.
    pub files: Vec<Arc<Path>>,
    /// The variable files that `read_tfvars_file` reads.
    pub data_files: Vec<PathBuf>,
    /// The folders in which any name counts, at any depth.
    pub listings: BTreeSet<PathBuf>,
    /// Whether it reads a file whose path is unknown, or runs a program.
    pub has_unknown: bool,
}

impl<'h> Evaluation<'h> {
    /// For a run of Terragrunt in `folder`.
    pub fn new(host: &'h dyn Host, folder: &Path) -> Self {
        Self {
            host,
            folder: folder.to_owned(),
            budget: Budget::new(MAX_STEPS),
            documents: RefCell::default(),
            problems: RefCell::default(),
            reads: RefCell::default(),
            read_documents: RefCell::default(),
            stacks: RefCell::default(),
            may_vary: Cell::default(),
            depth: Cell::default(),
            is_placing: Cell::default(),
            lacks_values: Cell::default(),
        }
    }

    /// The file of the unit, if the folder is one.
    pub fn open_unit(&self) -> Option<Rc<Document>> {
        // Only a stack can make a unit in a folder that has none.
        if self.unit_file_in(&self.folder).is_none() {
            self.component_at(&self.folder)?;
        }

        let path = self.unit_file_in(&self.folder)?;
        Some(self.keep(self.load(&path).ok()?))
    }

    /// A file as the unit sees it or, if the unit has not opened it so far, on its own.
    pub fn document(&self, path: &Path) -> Option<Rc<Document>> {
        let documents = self.documents.borrow().clone();
        match documents
            .into_iter()
            .find(|document| document.file.path() == path)
        {
            Some(document) => Some(document),
            None => Some(self.keep(self.load(path).ok()?)),
        }
    }

    fn unit_file_in(&self, folder: &Path) -> Option<PathBuf> {
        let mut paths = crate::UNIT_FILES.iter().map(|name| folder.join(name));
        paths.find(|path| self.exists(path))
    }

    fn load(&self, path: &Path) -> Result<Document, FileError> {
        self.budget
            .spend(FILE_STEPS)
            .map_err(|_| FileError::Unknown)?;
        let file = self.host.parsed(&self.note_read(path))?;
        Ok(Document::new(
            file,
            path.parent().unwrap_or(path).to_owned(),
        ))
    }

    fn keep(&self, document: Document) -> Rc<Document> {
        let document = Rc::new(document);
        self.documents.borrow_mut().push(document.clone());
        document
    }

    pub(crate) fn exists(&self, path: &Path) -> bool {
        self.host.exists(&self.note_read(path))
    }

    /// Notes that the unit rests on a path, and gives the place where its file is now.
    pub(crate) fn note_read(&self, path: &Path) -> PathBuf {
        let real = self.behind(path);
        let shared = self.host.shared_path(&real);

        let files = &mut self.reads.borrow_mut().files;
        if !files
            .iter()
            .rev()
            .take(RECENT_READS)
            .any(|known| Arc::ptr_eq(known, &shared))
        {
            files.push(shared);
        }

        real
    }

    /// The value of an expression in a file. One that fails is unknown.
    pub fn value(&self, document: &Rc<Document>, expr: &Expr) -> Value {
        self.known(document, expr).value
    }

    pub(crate) fn known(&self, document: &Rc<Document>, expr: &Expr) -> Known {
        let names = names::Names {
            evaluation: self,
            document,
        };
        let (outcome, may_vary) = self.watching(|| iac_value::inspect(expr, &names, &self.budget));

        let Ok(inspection) = outcome else {
            self.report(document, expr.span, ProblemKind::Limit, false);
            self.reads.borrow_mut().has_unknown = true;
            let value = Value::unknown(Type::Any, Cause::Limit).named("limit", Standing::Doubtful);
            return Known { value, may_vary };
        };

        for mut fault in inspection.faults {
            // The type of an output is that of the configuration, which the state need not have.
            let is_certain = fault.is_certain && fault.is_inevitable() && !may_vary;
            if fault.is_inevitable() {
                // It may be a whole configuration, which would be kept with each unit.
                if let Some(iac_value::Purpose::Step { value, .. }) = &mut fault.purpose {
                    *value = Value::null(Type::Any);
                }

                let span = fault.span.unwrap_or(expr.span);
                self.report(
                    document,
                    span,
                    ProblemKind::Fault(Box::new(fault)),
                    is_certain,
                );
            }
        }
        Known {
            value: inspection.value,
            may_vary,
        }
    }

    /// Runs `work`, and tells whether it rested on the environment or a feature flag.
    pub(crate) fn watching<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        let outer = self.may_vary.replace(false);
        let result = work();
        let may_vary = self.may_vary.get();
        self.may_vary.set(outer || may_vary);
        (result, may_vary)
    }

    /// Takes a value that was worked out before into the one that is being worked out.
    fn recall(&self, known: &Known) -> Value {
        self.may_vary.set(self.may_vary.get() || known.may_vary);
        known.value.clone()
    }

    pub(crate) fn text(&self, document: &Rc<Document>, expr: &Expr) -> Option<SmolStr> {
        self.value(document, expr).to_text().ok()
    }

    /// A bool that is `default` unless it is set. `None` if it is unknown.
    pub(crate) fn flag(
        &self,
        document: &Rc<Document>,
        expr: Option<&Expr>,
        default: bool,
    ) -> Option<bool> {
        match expr.map(|expr| self.value(document, expr)) {
            Some(value) if !value.is_null() => value.to_bool().ok(),
            _ => Some(default),
        }
    }

    /// One of a few words. Any other is a problem.
    pub(crate) fn choice(
        &self,
        document: &Rc<Document>,
        expr: &Expr,
        choices: &'static [&'static str],
    ) -> Option<SmolStr> {
        let known = self.known(document, expr);
        let word = known.value.to_text().ok()?;
        if !choices.contains(&word.as_str()) {
            self.report(
                document,
                expr.span,
                ProblemKind::NoSuchChoice(choices),
                !known.may_vary,
            );
        }
        Some(word)
    }

    /// A local value of a file, if it has one of that name.
    pub(crate) fn local(&self, document: &Rc<Document>, name: &str) -> Option<Value> {
        let earlier = document.locals.borrow().get(name).cloned();
        if let Some(Some(known)) = &earlier {
            return Some(self.recall(known));
        }

        let (written, expr) =
            blocks::locals(&document.file).find(|(local, _)| local.text == name)?;
        if earlier.is_some() {
            self.report(
                document,
                written.span,
                ProblemKind::LocalCycle(name.into()),
                true,
            );
            return Some(unknown(("cycle", name)));
        }

        document.locals.borrow_mut().insert(name.into(), None);
        let known = self.known(document, expr);
        document
            .locals
            .borrow_mut()
            .insert(name.into(), Some(known.clone()));
        Some(known.value)
    }

    /// Where an expression leads, if it is taken for a `source`.
    pub fn source(&self, document: &Rc<Document>, expr: &Expr) -> Source {
        let parse = |value: &Value| {
            // The templates of `terragrunt scaffold` have such marks where the source will go.
            let text = value.to_text().ok().filter(|text| !text.contains("{{"))?;
            Some(ModuleSource::parse(&text, &document.home))
        };
        let known = self.known(document, expr);
        let chosen = parse(&known.value);

        let mut alternatives = Vec::new();
        let mut pending = vec![self.resolved(document, expr)];
        while let Some(written) = pending.pop() {
            match &written.expr.unwrapped().kind {
                ExprKind::Conditional(parts)
                    if alternatives.len() + pending.len() < crate::MAX_DEPTH =>
                {
                    pending.extend(
                        parts[1..]
                            .iter()
                            .map(|branch| crate::Written::new(&written.document, branch)),
                    );
                }
                _ => alternatives.push(parse(
                    &self.quietly(|| self.value(&written.document, &written.expr)),
                )),
            }
        }

        let folder = match &chosen {
            Some(ModuleSource::Local(path)) => Some(self.behind(path)),
            Some(ModuleSource::Remote { source, version }) => self.host.fetched(source, version),
            None => None,
        };
        Source {
            location: document.file.at(expr.span),
            chosen,
            alternatives,
            folder,
            may_vary: known.may_vary,
        }
    }

    /// Runs `work` on a part that Terragrunt may not evaluate, and forgets its problems.
    pub(crate) fn quietly<T>(&self, work: impl FnOnce() -> T) -> T {
        let count = self.problems.borrow().len();
        let result = work();
        self.problems.borrow_mut().truncate(count);
        result
    }

    pub(crate) fn report(
        &self,
        document: &Document,
        span: Span,
        kind: ProblemKind,
        is_certain: bool,
    ) {
        let location = document.file.at(span);
        let mut problems = self.problems.borrow_mut();
        if !document.is_guarded && problems.iter().all(|known| known.location != location) {
            problems.push(Problem {
                location,
                kind,
                is_certain,
            });
        }
    }
}

/// An unknown value that is the same in every version of the configuration.
pub(crate) fn unknown(identity: impl std::hash::Hash) -> Value {
    Value::symbol(Type::Any, identity, Standing::Kept)
}
