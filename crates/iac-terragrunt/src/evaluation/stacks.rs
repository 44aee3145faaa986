//! `terragrunt.stack.hcl`. Its units are read from their templates, as if it had just made them.

use super::Evaluation;
use crate::blocks::{self, Body, Named};
use crate::document::{Component, Document};
use crate::problem::ProblemKind;
use crate::{STACK_FILE, STACK_FOLDER};
use iac_sema::normalize_path;
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Below one outermost stack. Stacks that each make the next twice would double at each level.
const MAX_NESTED_STACKS: usize = 500;

/// Of one stack. Each of its units reads them all.
const MAX_BLOCKS: usize = 1000;

/// The `unit` and `stack` blocks of a stack.
#[derive(Default)]
pub(crate) struct Stack {
    pub(crate) components: Vec<Component>,
    /// The place of the first that makes each folder.
    by_folder: FxHashMap<PathBuf, usize>,
    /// How many parts those folders have. Asking this first spares hashing long paths.
    depths: FxHashSet<usize>,
}

impl Stack {
    /// The block that makes this very folder.
    pub(crate) fn maker_of(&self, folder: &Path) -> Option<&Component> {
        Some(&self.components[*self.by_folder.get(folder)?])
    }
}

impl Evaluation<'_> {
    /// Whether the stack in the evaluation's folder passes [`MAX_NESTED_STACKS`].
    pub(crate) fn makes_too_many_stacks(&self) -> bool {
        let mut stacks = vec![self.folder.clone()];

        let mut next = 0;
        while next < stacks.len() && stacks.len() <= MAX_NESTED_STACKS + 1 {
            let stack = self.stack(&stacks[next]);
            let nested = stack
                .components
                .iter()
                .filter(|component| component.is_stack);

            stacks.extend(nested.filter_map(|component| component.folder.clone()));
            next += 1;
        }

        stacks.len() > MAX_NESTED_STACKS + 1
    }
    /// The stack in a folder, which is empty if there is none.
    pub(crate) fn stack(&self, folder: &Path) -> Rc<Stack> {
        if let Some(known) = self.stacks.borrow().get(folder) {
            return known.clone();
        }

        // While it is worked out, it has made nothing.
        self.stacks
            .borrow_mut()
            .insert(folder.to_owned(), Rc::default());
        let stack = Rc::new(self.nested(|| self.read_stack(folder)).unwrap_or_default());
        self.stacks
            .borrow_mut()
            .insert(folder.to_owned(), stack.clone());
        stack
    }

    fn read_stack(&self, folder: &Path) -> Option<Stack> {
        let path = folder.join(STACK_FILE);
        if !self.exists(&path) {
            return None;
        }

        let document = self.keep(self.load(&path).ok()?);
        self.all_locals(&document);

        let mut stack = Stack::default();
        for (layer, _) in self.layers(&document) {
            for keyword in ["unit", "stack"] {
                for block in blocks::blocks(layer.body(), keyword) {
                    let Some(mut component) = self.component(&layer, block, keyword == "stack")
                    else {
                        continue;
                    };

                    let place = stack.components.len();
                    if place == MAX_BLOCKS {
                        self.report(&layer, block.span, ProblemKind::Limit, false);
                        component.folder = None;
                        stack.components.push(component);
                        return Some(stack);
                    }
                    if let Some(made) = &component.folder
                        && *stack.by_folder.entry(made.clone()).or_insert(place) != place
                        && let Some(written) = block.body.get("path")
                    {
                        let name = iac_sema::relative_path(folder, made);
                        self.report(
                            &layer,
                            written.span,
                            ProblemKind::Repeated(name.into()),
                            true,
                        );
                    }
                    stack.depths.extend(
                        component
                            .folder
                            .iter()
                            .map(|made| made.components().count()),
                    );
                    stack.components.push(component);
                }
            }
        }
        Some(stack)
    }

    fn component(
        &self,
        document: &Rc<Document>,
        block: Named,
        is_stack: bool,
    ) -> Option<Component> {
        let mut source = self.source(document, block.body.get("source")?);

        // A nested stack's relative source starts at its template, not at its copy.
        if let Some(crate::ModuleSource::Local(path)) = &source.chosen
            && !self.host.exists(&self.behind(path))
            && let Some(template) = document.file.path().parent()
        {
            let relative = iac_sema::relative_path(&document.home, path);
            let beside_template = normalize_path(&template.join(relative));
            if self.host.exists(&beside_template) {
                source.folder = Some(beside_template);
            }
        }

        let is_enclosing = |outer: &Rc<Document>| {
            outer.file.kind == iac_model::FileKind::TerragruntStack
                && outer.file.path().parent() == source.folder.as_deref()
                && document.home.starts_with(&outer.home)
        };
        if is_stack && self.documents.borrow().iter().any(is_enclosing) {
            self.report(
                document,
                source.location.span,
                ProblemKind::EndlessStack,
                true,
            );
            return None;
        }

        let path = block
            .body
            .get("path")
            .and_then(|path| self.text(document, path));
        let top = match self.flag(document, block.body.get("no_dot_terragrunt_stack"), false) {
            Some(true) => Some(document.home.clone()),
            Some(false) => Some(document.home.join(STACK_FOLDER)),
            None => None,
        };

        // Terragrunt makes nothing outside the stack's own folder.
        let folder = top
            .zip(path)
            .map(|(top, path)| normalize_path(&top.join(path)));
        let folder =
            folder.filter(|made| made.starts_with(&document.home) && *made != document.home);

        Some(Component {
            location: document.file.at(block.span),
            is_stack,
            folder,
            source,
            has_additions: matches!(block.body, Body::Block(body) if body.block("autoinclude").is_some()),
            values: block
                .body
                .get("values")
                .map(|values| self.known(document, values)),
        })
    }

    /// The block of a stack that makes this very folder.
    pub(crate) fn component_at(&self, folder: &Path) -> Option<Component> {
        // The outermost stack comes first, since it makes the files of those within it.
        let above: Vec<&Path> = folder.ancestors().skip(1).collect();
        for stack in above.into_iter().rev() {
            if let Some(found) = self.stack(stack).maker_of(folder) {
                return Some(found.clone());
            }
        }
        None
    }

    /// Where the file is that a stack would copy to this path. Any other path stays as it is.
    pub(crate) fn behind(&self, path: &Path) -> PathBuf {
        if path.iter().any(|name| name == STACK_FOLDER) && !self.is_placing.replace(true) {
            self.component_at(path);
            self.is_placing.set(false);
        }

        let stacks = self.stacks.borrow();
        let around: Vec<_> = path
            .ancestors()
            .filter_map(|folder| stacks.get(folder))
            .collect();

        // The innermost folder that is made counts.
        for (made, depth) in path.ancestors().zip((0..=path.components().count()).rev()) {
            let candidates = around.iter().filter(|stack| stack.depths.contains(&depth));
            for maker in candidates.filter_map(|stack| stack.maker_of(made)) {
                if let Some(template) = &maker.source.folder
                    && let Ok(rest) = path.strip_prefix(made)
                    && !rest.starts_with(STACK_FOLDER)
                {
                    return normalize_path(&template.join(rest));
                }
            }
        }
        path.to_owned()
    }
}
