//! What each name in an expression is worth.

use super::{Evaluation, unknown};
use crate::blocks::{self, VALUES_FILE};
use crate::document::{Document, Include, Known};
use iac_sema::normalize_path;
use iac_syntax::{Call, Step, StepKind};
use iac_value::{FileError, Found, Function, Outcome, Read, Scope, Standing, Type, Value};
use smol_str::SmolStr;
use std::path::PathBuf;
use std::rc::Rc;

pub(super) struct Names<'a, 'h> {
    pub(super) evaluation: &'a Evaluation<'h>,
    pub(super) document: &'a Rc<Document>,
}

impl Scope for Names<'_, '_> {
    fn lookup(&self, root: &str, steps: &[Step]) -> Found {
        let name = steps.first().and_then(Step::key);
        let found = match root {
            "local" => self.local(name),
            "dependency" => self.dependency(steps),
            "include" => self.include(name),
            "feature" => self.feature(name),
            "values" => self.values(),
            _ => None,
        };

        // A name that nothing declares is reported from the text, whether or not it is evaluated.
        let (value, steps_used) =
            found.unwrap_or_else(|| (unknown((root, name)), usize::from(name.is_some())));
        Found { value, steps_used }
    }

    fn function(&self, name: &str) -> Option<&'static Function> {
        crate::signatures::function(name)
    }

    fn call(&self, function: &Function, call: &Call, arguments: &[Value]) -> Outcome {
        self.evaluation
            .call(self.document, function, call, arguments)
    }

    fn read_file(&self, path: &str) -> Result<Vec<u8>, FileError> {
        let path = self.path(path).ok_or(FileError::Unknown)?;
        self.evaluation
            .host
            .files()
            .read(&self.evaluation.note_read(&path))
    }

    fn list_files(&self, folder: &str, max_depth: Option<usize>) -> Result<Vec<String>, FileError> {
        let folder = self
            .evaluation
            .behind(&self.path(folder).ok_or(FileError::Unknown)?);
        self.evaluation
            .reads
            .borrow_mut()
            .listings
            .insert(folder.clone());
        self.evaluation.host.files().list(&folder, max_depth)
    }

    fn is_symbolic(&self) -> bool {
        true
    }

    fn may_files_differ(&self) -> bool {
        false
    }

    fn observe(&self, read: Read) {
        let (Read::File(path) | Read::Listing { folder: path, .. }) = read;
        let has_unknown_pattern =
            matches!(read, Read::Listing { pattern, .. } if pattern.has_unknown());
        if path.to_text().is_err() || has_unknown_pattern {
            self.evaluation.reads.borrow_mut().has_unknown = true;
        }
    }
}

/// A value, and how many steps led to it.
type Reached = Option<(Value, usize)>;

impl Names<'_, '_> {
    /// Terraform's own functions start from the file that calls them, even an included one.
    fn path(&self, written: &str) -> Option<PathBuf> {
        if written.starts_with('~') {
            return None;
        }
        Some(normalize_path(&self.document.folder.join(written)))
    }

    fn local(&self, name: Option<&SmolStr>) -> Reached {
        match name {
            Some(name) => Some((self.evaluation.local(self.document, name)?, 1)),
            None => Some((self.evaluation.all_locals(self.document), 0)),
        }
    }

    fn dependency(&self, steps: &[Step]) -> Reached {
        let top = self.document.top();
        let Some(name) = steps.first().and_then(Step::key) else {
            let has_computed_name = steps
                .first()
                .is_some_and(|step| matches!(step.kind, StepKind::Index(_)));
            return (has_computed_name || steps.is_empty())
                .then(|| (self.evaluation.all_dependencies(&top), 0));
        };

        let output = steps.get(2).and_then(Step::key);
        let outputs = self
            .evaluation
            .outputs_of(&top, name, output.map(SmolStr::as_str))?;
        let [_, member, ..] = steps else {
            return Some((Value::object([("outputs".into(), outputs)]), 1));
        };
        if member.key()? != "outputs" {
            return None;
        }

        // The whole is loose, since the state may have other outputs. Each one has a firm type.
        if let Some(output) = output
            && outputs.is_unknown()
        {
            let ty = outputs.ty().attribute(output).cloned().unwrap_or(Type::Any);
            return Some((
                Value::symbol(ty, (outputs.digest(), output), Standing::Kept),
                3,
            ));
        }
        Some((outputs, 2))
    }

    fn include(&self, name: Option<&SmolStr>) -> Reached {
        let includes = self.evaluation.includes(self.document);
        let include = &includes[Include::meant_by(includes, name)?];
        let steps_used = usize::from(!include.name.is_empty());

        // Beside others, one without a label is `include[""]`.
        if include.name.is_empty() && includes.len() > 1 {
            return None;
        }
        Some((
            self.evaluation.exposed(include.document.as_ref()?),
            steps_used,
        ))
    }

    /// A file sees its own flags. Newer releases also let it see those that it includes.
    fn feature(&self, name: Option<&SmolStr>) -> Reached {
        let (evaluation, name) = (self.evaluation, name?);
        evaluation.may_vary.set(true);

        let chosen = evaluation.host.variable("TG_FEATURE");
        if chosen.is_some_and(|chosen| {
            chosen
                .as_str()
                .is_none_or(|text| text.contains(name.as_str()))
        }) {
            return None;
        }

        for (layer, _) in evaluation.layers(self.document).iter().rev() {
            let flags = blocks::blocks(layer.body(), "feature");
            if let Some(flag) = flags.iter().find(|flag| flag.name == name) {
                let default = evaluation
                    .nested(|| evaluation.value(layer, flag.body.get("default")?).into())?;
                return Some((Value::object([("value".into(), default)]), 1));
            }
        }
        None
    }

    fn values(&self) -> Reached {
        let Some(values) = self.evaluation.values_in(&self.document.home) else {
            self.evaluation.lacks_values.set(true);
            return None;
        };
        Some((self.evaluation.recall(&values), 0))
    }
}

impl Evaluation<'_> {
    /// What a stack gives the unit or stack in a folder, now or when it last made it.
    pub(super) fn values_in(&self, folder: &std::path::Path) -> Option<Known> {
        if let Some(component) = self.component_at(folder) {
            let none = || Known {
                value: Value::object([]),
                may_vary: false,
            };
            return Some(component.values.unwrap_or_else(none));
        }

        let document = self.read_document(&folder.join(VALUES_FILE), false).ok()?;
        let (value, may_vary) = self.watching(|| self.exposed(&document));
        Some(Known { value, may_vary })
    }
}
