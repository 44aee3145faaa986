//! Going through the names in a file, each with the module and address that it stands for.

use super::Usage;
use crate::document::Document;
use iac_model::{
    Access, AccessKind, Address, Argument, Builtin, Declaration, Definition, Dialect, FileKind,
    Guards, Kind, Module, ModuleRead, Reading, Reference, Role, Section, Slot, SourceFile,
    walk_expression,
};
use iac_syntax::{Block, Expr, ExprKind, For, Name, Span, Step, StepKind};
use iac_workspace::Workspace;
use std::sync::Arc;

type Visitor<'a> = dyn FnMut(Span, &Arc<Module>, &Address, Usage) + 'a;

struct Finder<'a> {
    workspace: &'a Workspace,
    file: &'a SourceFile,
    visit: &'a mut Visitor<'a>,
}

/// Visits at least the names that meet `within`, in no order, and some perhaps twice.
pub(super) fn visit_names<'a>(document: Document<'a>, within: Span, visit: &'a mut Visitor<'a>) {
    let Document { workspace, file } = document;
    if file.kind.is_foreign() {
        for unit in document.units() {
            visit_unit(document, &unit, within, visit);
        }
        return;
    }

    let Some(module) = document.module() else {
        return;
    };

    for (span, writer, address) in super::across_roots::of_states(document, &module, within) {
        visit(span, &writer, &address, Usage::Reference);
    }
    let mut finder = Finder {
        workspace,
        file,
        visit,
    };

    if file.kind == FileKind::Variables {
        for assignment in file.tree.body.attributes() {
            finder.variable(&module, &assignment.name);
        }
    }

    for definition in &file.definitions {
        if !definition.span().meets(within) {
            continue;
        }

        if file.kind.declares() {
            finder.definition(&module, definition);
        } else if let Some(tested) = workspace.module_under_test(file, &definition.block) {
            finder.test_block(&tested, definition);
        }
    }
}

/// Visits the names that a Terragrunt unit writes in the document, also in what it generates.
fn visit_unit(
    document: Document,
    unit: &iac_terragrunt::UnitConfig,
    within: Span,
    visit: &mut Visitor,
) {
    let Document { workspace, file } = document;

    for (span, module, address) in super::across_roots::of_unit(document, unit, within) {
        visit(span, &module, &address, Usage::Reference);
    }

    for generated in &unit.generated {
        let is_here = generated
            .written()
            .is_some_and(|text| text.path() == file.path() && text.span.meets(within));
        let (Some(made), true) = (&generated.file, is_here) else {
            continue;
        };

        // A name that is computed is written nowhere.
        let mut in_written_text = |span: Span, module: &Arc<Module>, address: &Address, usage| {
            let written = made.at(span).span;
            if file.text().get(written.range()) == made.text().get(span.range()) {
                visit(written, module, address, usage);
            }
        };

        let module = workspace.module_of_unit(unit);
        let mut finder = Finder {
            workspace,
            file: made,
            visit: &mut in_written_text,
        };
        for definition in &made.definitions {
            finder.definition(&module, definition);
        }
    }
}

impl Finder<'_> {
    fn definition(&mut self, module: &Arc<Module>, definition: &Definition) {
        let address = &definition.address;
        if address.kind != Kind::Unnamed {
            (self.visit)(definition.name_span, module, address, Usage::Definition);
        }

        if let Some((_, child)) = self.call(module, address) {
            definition.walk_arguments(&mut |argument| {
                let name = &argument.attribute.name;
                if argument.place.slot == Slot::ModuleInput
                    && child.named(Kind::Variable, &name.text).is_some()
                {
                    self.variable(&child, name);
                }
            });
        }

        self.uses(module, definition);
    }

    fn test_block(&mut self, tested: &Arc<Module>, definition: &Definition) {
        definition.walk_arguments(&mut |argument| {
            if argument.place.slot == Slot::Assignment {
                self.variable(tested, &argument.attribute.name);
            }
        });

        self.overridden_outputs(tested, &definition.block);
        self.uses(tested, definition);
    }

    /// The keys of `outputs` in each `override_module` at or inside a block of a test.
    fn overridden_outputs(&mut self, tested: &Arc<Module>, block: &Block) {
        for inner in block.body.blocks() {
            self.overridden_outputs(tested, inner);
        }

        let Some((target, outputs)) = iac_model::module_override(block) else {
            return;
        };
        let mut module = tested.clone();
        for step in &target.modules {
            match self.call(&module, &Address::named(Kind::Module, step.name.clone())) {
                Some((_, child)) => module = child,
                None => return,
            }
        }

        for (key, _) in outputs {
            if let Some(name) = key.as_str() {
                let address = Address::named(Kind::Output, name);
                (self.visit)(key.name_span(), &module, &address, Usage::Reference);
            }
        }
    }

    /// The names in a definition's expressions. Those that an override replaces count too.
    fn uses(&mut self, module: &Arc<Module>, definition: &Definition) {
        let usage = match definition.section {
            Section::Moved => Usage::History,
            _ => Usage::Reference,
        };

        let mut names_a_call = false;
        for reference in &definition.references {
            match reference.target.kind {
                Kind::Malformed => {}
                Kind::Builtin => self.output_of_each_value(module, definition, reference),
                Kind::Run => self.output_of_run(reference),
                _ => (self.visit)(reference.name_span, module, &reference.target, usage),
            }

            if reference.target.kind == Kind::Module {
                names_a_call = true;
                self.output_of_call(module, reference);
            }
        }

        if names_a_call {
            definition.walk_arguments(&mut |argument| {
                self.addresses(module, argument, usage);
                self.loops(module, argument, definition.dialect);
            });
        }
    }

    /// `module.name.output`
    fn output_of_call(&mut self, module: &Module, reference: &Reference) {
        if reference.role == Role::Mention || reference.steps.is_empty() {
            return;
        }
        let Some((call, child)) = self.call(module, &reference.target) else {
            return;
        };

        match call.module_read(&reference.steps) {
            ModuleRead::Output(step) | ModuleRead::MissingIndex(step) => self.output(&child, step),
            ModuleRead::Whole => {}
        }
    }

    /// `run.name.output`
    fn output_of_run(&mut self, reference: &Reference) {
        let mut blocks = self.file.definitions.iter();
        if let Some(step) = reference.steps.first()
            && let Some(run) = blocks.find(|block| block.address == reference.target)
            && let Some(tested) = self.workspace.module_under_test(self.file, &run.block)
        {
            self.output(&tested, step);
        }
    }

    /// `each.value.output`, in a block with `for_each = module.name`.
    fn output_of_each_value(
        &mut self,
        module: &Module,
        definition: &Definition,
        reference: &Reference,
    ) {
        if reference.target.builtin() != Some(Builtin::EachValue) {
            return;
        }

        let collection = match module.get(&definition.address) {
            Some(block) => block.expression(Slot::ForEach),
            None => definition
                .get(Slot::ForEach)
                .map(|argument| &argument.value),
        };
        if let Some(step) = reference.steps.first()
            && let Some(collection) = collection
            && let Some(child) = self.instances_in(module, collection, &[], definition.dialect)
        {
            self.output(&child, step);
        }
    }

    /// `[for instance in module.name : instance.output]`
    fn loops(&mut self, module: &Module, argument: &Argument, dialect: Dialect) {
        argument.walk_values(&mut |expr, _, iterators| {
            if let ExprKind::For(clause) = &expr.kind
                && let Some(child) =
                    self.instances_in(module, &clause.head.collection, iterators, dialect)
            {
                self.outputs_of_iterator(&child, expr, clause);
            }
        });
    }

    fn outputs_of_iterator(&mut self, child: &Arc<Module>, whole: &Expr, clause: &For) {
        walk_expression(
            whole,
            Guards::empty(),
            &mut Vec::new(),
            &mut |expr, _, iterators| {
                if let Some((root, [step, ..])) = expr.as_path()
                    && let Some(iterator) = iterators.iter().rfind(|name| name.text == root.text)
                    && iterator.span == clause.head.value.span
                {
                    self.output(child, &Access::of(step));
                }
            },
        );
    }

    /// The blocks of called modules that addresses name, as in `to = module.name.type.name`.
    fn addresses(&mut self, module: &Arc<Module>, argument: &Argument, usage: Usage) {
        if argument.place.slot.reading() != Reading::Addresses {
            return;
        }

        let value = &argument.attribute.value;
        for element in value.as_tuple().unwrap_or(std::slice::from_ref(value)) {
            if let Some((root, steps)) = element.as_path() {
                let start = Address::of_path(&root.text, steps, Dialect::Configuration);
                self.inside_call(module, &start.address, &steps[start.steps_used..], usage);
            }
        }
    }

    /// `steps` are the rest of an address, after the name of a module call.
    fn inside_call(&mut self, module: &Module, call: &Address, steps: &[Step], usage: Usage) {
        let after_key = match steps {
            [first, rest @ ..] if !matches!(first.kind, StepKind::Attribute(_)) => rest,
            _ => steps,
        };
        let Some((first, rest)) = after_key.split_first() else {
            return;
        };
        let (Some(word), Some((_, child))) = (first.name(), self.call(module, call)) else {
            return;
        };

        let inner = Address::of_path(word, rest, Dialect::Configuration);
        let (used, left) = rest.split_at(inner.steps_used);
        if let Some(name) = used.last() {
            (self.visit)(name.span, &child, &inner.address, usage);
            self.inside_call(&child, &inner.address, left, usage);
        }
    }

    /// The module whose instances a collection is, if it is just `module.name`.
    fn instances_in(
        &self,
        module: &Module,
        collection: &Expr,
        iterators: &[&Name],
        dialect: Dialect,
    ) -> Option<Arc<Module>> {
        let (root, steps) = collection.unwrapped().as_path()?;
        let start = Address::of_path(&root.text, steps, dialect);
        if start.steps_used < steps.len() || iterators.iter().any(|name| name.text == root.text) {
            return None;
        }

        let (call, child) = self.call(module, &start.address)?;
        if call.is_repeated() {
            Some(child)
        } else {
            None
        }
    }

    /// The module call with this address, and what it loads.
    fn call<'m>(
        &self,
        module: &'m Module,
        address: &Address,
    ) -> Option<(Declaration<'m>, Arc<Module>)> {
        if address.kind != Kind::Module {
            return None;
        }

        let call = module.get(address)?;
        Some((call, self.workspace.called_module(call)?))
    }

    fn variable(&mut self, module: &Arc<Module>, name: &Name) {
        let address = Address::named(Kind::Variable, name.text.clone());
        (self.visit)(name.span, module, &address, Usage::Reference);
    }

    fn output(&mut self, module: &Arc<Module>, step: &Access) {
        let (name, span) = match &step.kind {
            AccessKind::Attribute(name) => (name, step.span),
            AccessKind::Key(name) => (name, self.between_quotes(step.span).unwrap_or(step.span)),
            _ => return,
        };

        if self.file.text().get(span.range()).is_some() {
            let address = Address::named(Kind::Output, name.clone());
            (self.visit)(span, module, &address, Usage::Reference);
        }
    }

    /// The `name` of `["name"]`. In JSON, each of its quotes has a backslash.
    fn between_quotes(&self, key: Span) -> Option<Span> {
        let text = self.file.text().get(key.range())?;
        let (opening, rest) = text.split_once('"')?;
        let (inside, _) = rest.rsplit_once('"')?;

        let start = key.start as usize + opening.len() + 1;
        Some(Span::new(
            start,
            start + inside.trim_end_matches('\\').len(),
        ))
    }
}
