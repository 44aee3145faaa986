//! Going through one file for what is written out of a sensitive value.

use super::rule::{
    Rule, is_credential, may_be_sensitive, may_have_sensitive_variables, mentions_sensitivity,
};
use super::surroundings::Surroundings;
use iac_model::{
    BodyItem, Definition, Located, Meaning, Module, Nested, Section, Slot, SourceFile,
};
use iac_syntax::{Expr, ExprKind, Item, Name, Span, TemplatePart, is_identifier, line_span};
use std::collections::BTreeSet;
use std::sync::Arc;

const SENSITIVE_FUNCTION: &str = "sensitive";

/// The stretches found so far in one file.
pub(super) struct Search<'a> {
    pub(super) file: &'a Arc<SourceFile>,
    pub(super) found: Vec<Span>,
}

impl<'a> Search<'a> {
    pub(super) fn add_sensitive_calls(&mut self) {
        self.file.tree.body.walk(&mut |item| {
            let Some(attribute) = item.as_attribute() else {
                return;
            };

            attribute.value.walk(&mut |expr| {
                if let Some(call) = expr.as_call()
                    && iac_value::plain_name(&call.name.text) == SENSITIVE_FUNCTION
                {
                    self.add_literals(expr, &mut Vec::new());
                }
            });
        });
    }

    pub(super) fn add_variable_file(&mut self, module: Option<&Module>) {
        let tree = &self.file.tree;

        // After a lost quote or brace, there is no telling which value a line is part of.
        if !tree.errors.is_empty() {
            if module.is_none_or(may_have_sensitive_variables) {
                self.add_lines(Span::new(0, self.file.text().len()));
            }
            return;
        }

        for item in &tree.body.items {
            if module.is_none_or(|module| may_be_sensitive(module, &item.name().text)) {
                self.add_whole_value(item);
            }
        }
    }

    /// What is written under the name of a sensitive variable, wherever it stands: it may get into
    /// `inputs` by way of a local value or a `merge`.
    pub(super) fn add_terragrunt_inputs(&mut self, secret: &BTreeSet<String>) {
        if secret.is_empty() {
            return;
        }

        self.file.tree.body.walk(&mut |item| {
            let Some(attribute) = item.as_attribute() else {
                return;
            };

            if secret.contains(attribute.name.text.as_str()) {
                self.add_literals(&attribute.value, &mut Vec::new());
            }

            attribute.value.walk(&mut |expr| {
                for (key, value) in expr.as_object().unwrap_or_default() {
                    if key.as_str().is_some_and(|key| secret.contains(key)) {
                        self.add_literals(value, &mut Vec::new());
                    }
                }
            });
        });
    }

    pub(super) fn add_definitions(&mut self, surroundings: &Surroundings) {
        let file = self.file;
        let mut starts: Vec<u32> = file
            .tree
            .body
            .blocks()
            .map(|block| block.span().start)
            .collect();
        starts.sort_unstable();

        if let Some(&first) = starts.first() {
            self.add_damage(
                Span {
                    start: 0,
                    end: first,
                },
                Rule::Credentials,
            );
        }

        let mut previous_block = None;
        for node in &file.definitions {
            // The local values of one block each have a definition.
            let block = node.block.span();
            if previous_block.replace(block) == Some(block) {
                continue;
            }

            // A syntax error can leave the rest of a block outside it.
            let next = starts.get(starts.partition_point(|&start| start < block.end));
            let end = next.copied().unwrap_or(file.text().len() as u32);
            let region = Span {
                start: block.start,
                end,
            };

            self.add_definition(Located { file, node }, region, surroundings);
        }
    }

    fn add_definition(
        &mut self,
        definition: Located<'a, Definition>,
        region: Span,
        surroundings: &Surroundings,
    ) {
        let block = definition.nested();
        let called;

        let rule = match block.section {
            Section::Variable | Section::Output => {
                if surroundings.is_marked(definition, &self.file.text()[region]) {
                    self.add_declared_value(block);
                    self.add_damage(region, Rule::All);
                }
                return;
            }
            Section::Locals | Section::Check => return self.add_damage(region, Rule::Credentials),
            Section::ModuleCall | Section::Component => {
                match surroundings.called_module(definition.node) {
                    Some(module) => {
                        called = [module];
                        Rule::Variables(&called)
                    }
                    None => Rule::Credentials,
                }
            }
            Section::TestVariables | Section::Run => {
                self.add_test_variables(block, surroundings);
                let is_harmless = surroundings.tested.as_ref().is_some_and(|modules| {
                    !modules
                        .iter()
                        .any(|module| may_have_sensitive_variables(module))
                });
                let rule = if is_harmless {
                    Rule::Credentials
                } else {
                    Rule::All
                };
                return self.add_damage(region, rule);
            }
            _ => match surroundings.schema(definition.node) {
                Some(schema) => Rule::Schema(schema),
                None => Rule::Credentials,
            },
        };

        self.add_items(block.items(), rule);
        if block.section == Section::Provider {
            // Many providers do not mark their own credentials.
            self.add_items(block.items(), Rule::Credentials);
        }
        self.add_damage(region, rule);
    }

    /// The `default` of a variable, or the `value` of an output.
    fn add_declared_value(&mut self, block: Nested<'a>) {
        for item in &block.block.body.items {
            match (block.section.slot(&item.name().text), item) {
                (Slot::Value, Item::Attribute(attribute)) => {
                    self.add_literals(&attribute.value, &mut Vec::new());
                }
                // A misspelt `default` holds the same.
                (Slot::Value | Slot::Default, _) | (Slot::Unexpected, Item::Attribute(_)) => {
                    self.add_whole_value(item);
                }
                _ => {}
            }
        }
    }

    fn add_test_variables(&mut self, block: Nested<'a>, surroundings: &Surroundings) {
        if block.section == Section::Run {
            for variables in block.sections(Section::TestVariables) {
                self.add_test_variables(variables, surroundings);
            }
            return;
        }

        let rule = match &surroundings.tested {
            Some(modules) => Rule::Variables(modules),
            None => Rule::All,
        };
        for assignment in block.block.body.attributes() {
            let name = &assignment.name.text;

            // A test file may declare variables of its own.
            let is_marked_here = self.file.definitions.iter().any(|node| {
                let definition = Located {
                    file: self.file,
                    node,
                };
                node.section == Section::Variable
                    && node.address.name == *name
                    && surroundings.is_marked(definition, &self.file.text()[node.span()])
            });
            let rule = if is_marked_here {
                Rule::All
            } else {
                rule.within(name)
            };
            self.add_value(&assignment.value, rule);
        }
    }

    pub(super) fn add_items(&mut self, items: impl Iterator<Item = BodyItem<'a>>, rule: Rule) {
        for item in items {
            match (item.meaning, item.attribute(), item.nested()) {
                (Meaning::Argument(slot), Some(attribute), _) if slot.keyword().is_empty() => {
                    self.add_value(&attribute.node.value, rule.within(&item.name().text));
                }
                // The entries that it iterates over are mostly named like the block's arguments.
                (Meaning::Argument(Slot::DynamicForEach), Some(attribute), _) => {
                    self.add_value(&attribute.node.value, rule);
                }
                (_, _, Some(nested)) => self.add_nested(nested, &item.name().text, rule),
                _ => {}
            }
        }
    }

    fn add_nested(&mut self, nested: Nested<'a>, name: &str, outer: Rule) {
        let rule = match nested.section {
            Section::Lifecycle | Section::RequiredProviders => return,
            Section::Connection => Rule::Connection,
            Section::ProviderBlock | Section::Dynamic | Section::Unknown => outer.within(name),
            Section::Provisioner => Rule::Credentials,
            _ => outer,
        };
        self.add_items(nested.items(), rule);
    }

    /// `rule` is for the members of the value.
    fn add_value(&mut self, value: &'a Expr, rule: Rule) {
        if matches!(rule, Rule::All) {
            return self.add_literals(value, &mut Vec::new());
        }

        let Some(entries) = value.as_object() else {
            return value
                .for_each_child(&mut Vec::new(), &mut |child, _| self.add_value(child, rule));
        };
        for (key, member) in entries {
            let inner = match (rule, key.as_str()) {
                // A key that is no field may be that of a map of such objects.
                (Rule::Schema(block), Some(name))
                    if block.field(name).is_none() && !is_credential(name) =>
                {
                    rule
                }
                (_, Some(name)) => rule.within(name),
                (_, None) => rule,
            };
            self.add_value(member, inner);
        }
    }

    /// For where no references may stand, so that all that is written is the value.
    fn add_whole_value(&mut self, item: &Item) {
        match item {
            Item::Attribute(attribute) => self.add_unquoted(attribute.value.span),
            Item::Block(block) => self.found.push(block.body.span),
        }
    }

    /// `bound` are the names of the loops around `expr`.
    fn add_literals(&mut self, expr: &'a Expr, bound: &mut Vec<&'a Name>) {
        match &expr.kind {
            ExprKind::Bool(_)
            | ExprKind::Number(_)
            | ExprKind::String(_)
            | ExprKind::Invalid(_) => {
                return self.add_unquoted(expr.span);
            }
            ExprKind::Path(root, steps) => {
                // A word alone is no reference, but may be a string that lacks its quotes.
                if steps.is_empty() && !bound.iter().any(|name| name.text == root.text) {
                    self.found.push(expr.span);
                }
                return;
            }
            ExprKind::Object(entries) => {
                for (key, value) in entries {
                    if !is_identifier(&self.file.text()[key.span]) {
                        self.add_literals(key, bound);
                    }
                    self.add_literals(value, bound);
                }
                return;
            }
            ExprKind::Template(parts) => self.add_template_text(expr, parts),
            _ => {}
        }

        expr.for_each_child(bound, &mut |child, bound| self.add_literals(child, bound));
    }

    /// All of a template but its expressions, and the marks around those.
    fn add_template_text(&mut self, template: &Expr, parts: &[TemplatePart]) {
        if parts
            .iter()
            .all(|part| matches!(part, TemplatePart::Interpolation(_)))
        {
            return;
        }

        let text = self.file.text();
        let whole = unquoted(text, template.span);
        let mut start = whole.start as usize;

        template.for_each_child(&mut Vec::new(), &mut |child, _| {
            let Some(before) = text.get(start..child.span.start as usize) else {
                return;
            };
            let literal = before.strip_suffix("${").unwrap_or(before);
            self.found.push(Span::new(start, start + literal.len()));

            start = child.span.end as usize;
            if text[start..].starts_with('}') {
                start += 1;
            }
        });
        self.found.push(Span::new(start, whole.end as usize));
    }

    fn add_unquoted(&mut self, span: Span) {
        self.found.push(unquoted(self.file.text(), span));
    }

    /// The lines in `region` that did not parse, if a word there suggests a sensitive value.
    pub(super) fn add_damage(&mut self, region: Span, rule: Rule) {
        let tree = &self.file.tree;
        let errors = tree.errors.iter().map(|error| error.span);
        let mut damage: Vec<Span> = errors.chain(tree.gaps.iter().copied()).collect();
        damage.retain(|span| span.meets(region));
        if damage.is_empty() {
            return;
        }

        let text = &self.file.text()[region];
        let mut words =
            text.split(|character: char| !character.is_alphanumeric() && !"_-".contains(character));
        if !mentions_sensitivity(text)
            && !words.any(|word| is_credential(word) || rule.is_sensitive_word(word))
        {
            return;
        }

        // A value with an error in it may have swallowed others, and stray arguments lost their block.
        let mut doubtful = Vec::new();
        tree.body.walk(&mut |item| {
            if let Some(attribute) = item.as_attribute()
                && damage.iter().any(|span| span.meets(attribute.value.span))
            {
                doubtful.push(attribute.value.span);
            }
        });
        let strays = tree.body.attributes().map(|stray| stray.value.span);
        doubtful.extend(strays.filter(|span| span.meets(region)));

        for span in damage.into_iter().chain(doubtful) {
            self.add_lines(span);
        }
    }

    /// The lines that `span` is on, except for indentation and a leading `name = `.
    fn add_lines(&mut self, span: Span) {
        let text = self.file.text();
        let mut offset = span.start;

        loop {
            let line = line_span(text, offset);
            let content = text[line].trim_end();
            let hidden = without_name(content.trim_start());

            if hidden.contains(|character: char| !"{}[](),".contains(character)) {
                let end = line.start as usize + content.len();
                self.found.push(Span::new(end - hidden.len(), end));
            }

            if line.end >= span.end || line.end == offset {
                return;
            }
            offset = line.end;
        }
    }
}

fn unquoted(text: &str, span: Span) -> Span {
    let written = &text[span];
    if written.len() < 2 || !written.starts_with('"') || !written.ends_with('"') {
        return span;
    }
    Span {
        start: span.start + 1,
        end: span.end - 1,
    }
}

/// The space before `=` tells a name from Base64.
fn without_name(line: &str) -> &str {
    match line.split_once(" =") {
        Some((name, value)) if is_identifier(name.trim_end()) => value.trim_start(),
        _ => line,
    }
}
