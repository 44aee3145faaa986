//! The places where a declaration's name is written. Navigation and rename both rest on this.

use crate::Document;
use iac_graph::Loader;
use iac_model::{Address, Declaration, Definition, FileKind, Kind, Location, Module, SourceFile};
use iac_syntax::{Attribute, Expr, ExprKind, Item, Name, Span, Step, StepKind};
use iac_workspace::Workspace;
use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) struct Symbol {
    pub(crate) module: Arc<Module>,
    pub(crate) address: Address,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Usage {
    Definition,
    Reference,
    /// In a `moved` block, which records a past name.
    History,
}

type Visit<'a> = &'a mut dyn FnMut(Span, &Arc<Module>, &Address, Usage);

struct Finder<'a> {
    workspace: &'a Workspace,
    file: &'a SourceFile,
    visit: Visit<'a>,
}

pub(crate) fn symbol_at(document: Document, offset: u32) -> Option<(Span, Symbol)> {
    let mut found = None;
    let mut visit = |span: Span, module: &Arc<Module>, address: &Address, _| {
        if span.touches(offset) && !span.is_empty() {
            found = Some((
                span,
                Symbol {
                    module: module.clone(),
                    address: address.clone(),
                },
            ));
        }
    };
    Finder {
        workspace: document.workspace,
        file: document.file,
        visit: &mut visit,
    }
    .file(Span::empty(offset));
    found
}

pub(crate) fn occurrences_in(
    workspace: &Workspace,
    file: &SourceFile,
    symbol: &Symbol,
) -> Vec<(Location, Usage)> {
    let mut found = Vec::new();
    let mut visit = |span: Span, module: &Arc<Module>, address: &Address, usage| {
        if *address == symbol.address && module.folder == symbol.module.folder {
            found.push((file.at(span), usage));
        }
    };
    if file.is_json || file.text().contains(&*symbol.address.name) {
        Finder {
            workspace,
            file,
            visit: &mut visit,
        }
        .file(file.tree.body.span);
    }
    found.sort_by_key(|(location, _)| location.span);
    found.dedup_by_key(|(location, _)| location.span);
    found
}

/// Every file that could name something of this module: its own, its callers' at any height, and their tests and values.
pub(crate) fn files_in_reach(workspace: &Workspace, module: &Module) -> Vec<Arc<SourceFile>> {
    let mut folders = BTreeSet::from([module.folder.clone()]);
    let mut pending = vec![module.folder.clone()];
    while let Some(folder) = pending.pop() {
        pending.extend(
            workspace
                .callers(&folder)
                .into_iter()
                .filter(|caller| folders.insert(caller.clone())),
        );
    }
    // A test in a module above may run this one without calling it.
    let above =
        module.folder.ancestors().skip(1).take(3).filter(|above| {
            !folders.contains(*above) && workspace.folder(above).has_configuration()
        });
    let tests = above
        .flat_map(|above| workspace.companions(&workspace.module(above)))
        .filter(|file| file.kind == FileKind::Test);
    let configuration = |folder| {
        workspace
            .folder(folder)
            .files
            .clone()
            .into_iter()
            .filter(|file| file.kind == FileKind::Configuration)
    };
    folders
        .iter()
        .flat_map(|folder| {
            configuration(folder).chain(workspace.companions(&workspace.module(folder)))
        })
        .chain(tests)
        .collect()
}

pub(crate) fn called(workspace: &Workspace, call: Declaration) -> Option<Arc<Module>> {
    workspace.load(call.module, call, call.name()).ok()
}

impl Finder<'_> {
    fn file(&mut self, within: Span) {
        let file = self.file;
        let Some(module) = self.workspace.module_of(file) else {
            return;
        };
        if file.kind == FileKind::Variables {
            return self.assignments(&module, file.tree.body.attributes());
        }
        for definition in file
            .definitions
            .iter()
            .filter(|each| each.span().meets(within))
        {
            match file.kind {
                FileKind::Test => {
                    _ = self
                        .workspace
                        .module_under_test(file, &definition.block)
                        .inspect(|tested| self.test_block(tested, definition))
                }
                _ => self.definition(&module, definition),
            }
        }
    }

    fn assignments<'b>(
        &mut self,
        module: &Arc<Module>,
        assignments: impl Iterator<Item = &'b Attribute>,
    ) {
        assignments.for_each(|each| {
            (self.visit)(
                each.name.span,
                module,
                &Address::named(Kind::Variable, each.name.text.clone()),
                Usage::Reference,
            )
        });
    }

    fn test_block(&mut self, module: &Arc<Module>, definition: &Definition) {
        let block = &definition.block;
        let lists = block
            .body
            .blocks_of("variables")
            .chain((block.kind.text == "variables").then_some(block));
        self.assignments(module, lists.flat_map(|list| list.body.attributes()));
        for reference in definition
            .references
            .iter()
            .filter(|each| each.target.kind == Kind::Run)
        {
            let run = self
                .file
                .definitions
                .iter()
                .find(|each| each.address == reference.target);
            if let (Some(tested), Some(output)) = (
                run.and_then(|run| self.workspace.module_under_test(self.file, &run.block)),
                &reference.member,
            ) {
                (self.visit)(
                    output.span,
                    &tested,
                    &Address::named(Kind::Output, output.text.clone()),
                    Usage::Reference,
                );
            }
        }
        self.uses(module, definition, Usage::Reference);
    }

    fn definition(&mut self, module: &Arc<Module>, definition: &Definition) {
        if definition.address.kind != Kind::Unnamed {
            (self.visit)(
                definition.name_span,
                module,
                &definition.address,
                Usage::Definition,
            );
        }
        if let Some(child) = module
            .get(&definition.address)
            .filter(|call| call.kind() == Kind::Module)
            .and_then(|call| called(self.workspace, call))
        {
            let inputs = definition.items().filter_map(Item::as_attribute);
            self.assignments(
                &child,
                inputs.filter(|input| child.named(Kind::Variable, &input.name.text).is_some()),
            );
        }
        self.uses(
            module,
            definition,
            if definition.block.kind.text == "moved" {
                Usage::History
            } else {
                Usage::Reference
            },
        );
    }

    fn uses(&mut self, module: &Arc<Module>, definition: &Definition, usage: Usage) {
        for reference in definition.references.iter().filter(|each| {
            !matches!(
                each.target.kind,
                Kind::Builtin | Kind::Malformed | Kind::Run
            )
        }) {
            (self.visit)(reference.name_span, module, &reference.target, usage);
        }
        if definition
            .references
            .iter()
            .all(|each| each.target.kind != Kind::Module)
        {
            return;
        }
        let mut values: Vec<&Expr> = definition
            .local()
            .map(|local| &local.value)
            .into_iter()
            .collect();
        if values.is_empty() {
            definition.block.body.walk(&mut |item| {
                values.extend(item.as_attribute().map(|attribute| &attribute.value))
            });
        }
        let repeated_over = definition
            .body()
            .value("for_each")
            .and_then(|collection| self.instances_of(module, collection));
        let mut visit = |expr: &Expr| {
            let unquoted = expr
                .as_str()
                .filter(|text| text.starts_with("module."))
                .and_then(|_| expr.unquoted());
            match unquoted.as_ref().unwrap_or(expr).as_path() {
                Some((root, steps)) if root.text == "module" => {
                    if let Some(reference) = definition
                        .references
                        .iter()
                        .find(|each| each.span.start == root.span.start)
                    {
                        self.module_path(
                            module,
                            steps,
                            reference.role == iac_model::Role::Mention,
                            usage,
                        );
                    }
                }
                Some((root, [value, output, ..]))
                    if root.text == "each" && value.name().is_some_and(|name| name == "value") =>
                {
                    repeated_over
                        .as_ref()
                        .inspect(|child| self.output(child, output));
                }
                _ => {
                    if let ExprKind::For(clause) = &expr.kind
                        && let Some(child) = self.instances_of(module, &clause.head.collection)
                    {
                        self.iterator_uses(&child, &clause.head.value, expr, &mut Vec::new());
                    }
                }
            }
        };
        values.into_iter().for_each(|value| value.walk(&mut visit));
    }

    /// The module whose instances an expression is, if it is just `module.name`.
    fn instances_of(&self, module: &Module, collection: &Expr) -> Option<Arc<Module>> {
        let (root, [name]) = collection.unwrapped().as_path()? else {
            return None;
        };
        called(
            self.workspace,
            module
                .named(Kind::Module, name.name()?)
                .filter(|call| root.text == "module" && call.is_repeated())?,
        )
    }

    fn iterator_uses<'e>(
        &mut self,
        child: &Arc<Module>,
        iterator: &Name,
        expr: &'e Expr,
        bound: &mut Vec<&'e Name>,
    ) {
        if let Some((root, [output, ..])) = expr.as_path()
            && bound
                .iter()
                .rfind(|name| name.text == root.text)
                .is_some_and(|name| name.span == iterator.span)
        {
            self.output(child, output);
        }
        expr.for_each_child(bound, &mut |inner, bound| {
            self.iterator_uses(child, iterator, inner, bound)
        });
    }

    /// `steps` follow the word `module`. In an address they lead to a block inside, and otherwise to an output.
    fn module_path(
        &mut self,
        module: &Module,
        steps: &[Step],
        is_address: bool,
        usage: Usage,
    ) -> Option<()> {
        let call = module.named(Kind::Module, steps.first()?.name()?)?;
        let child = called(self.workspace, call)?;
        let is_key = match steps.get(1)?.kind {
            StepKind::Attribute(_) => !is_address && call.attribute("for_each").is_some(),
            StepKind::Index(_) => call.is_repeated(),
            _ => true,
        };
        let (word, rest) = steps[1 + usize::from(is_key)..].split_first()?;
        if !is_address {
            self.output(&child, word);
            return Some(());
        }
        let (address, used) = Address::of_path(word.name()?, rest, false);
        (self.visit)(rest[..used].last()?.span, &child, &address, usage);
        self.module_path(
            &child,
            Some(rest).filter(|_| address.kind == Kind::Module)?,
            true,
            usage,
        )
    }

    fn output(&mut self, module: &Arc<Module>, step: &Step) {
        let (name, span) = match &step.kind {
            StepKind::Attribute(name) => (name.as_str(), step.span),
            StepKind::Index(key)
                if let Some(name) = key.as_str().filter(|_| key.span.len() > 2) =>
            {
                let quote = if self.file.is_json { 2 } else { 1 };
                (
                    name,
                    Span {
                        start: key.span.start + quote,
                        end: key.span.end - quote,
                    },
                )
            }
            _ => return,
        };
        if self.file.text().get(span.range()).is_some() {
            (self.visit)(
                span,
                module,
                &Address::named(Kind::Output, name),
                Usage::Reference,
            );
        }
    }
}
