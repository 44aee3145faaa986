//! The stretches of a file that hold sensitive values, which no output may show.
//!
//! Only what is written out is hidden: a reference to a sensitive value gives nothing away. Where
//! damage or a missing module leaves it open whether something is sensitive, it counts as such.

use crate::workspace::Workspace;
use iac_model::{
    BodyItem, Declaration, Definition, FileKind, Kind, Located, Meaning, Module, Nested, Section,
    Slot, Source, SourceFile,
};
use iac_sema::{ScopeId, Unit};
use iac_syntax::{Expr, ExprKind, Item, Name, Span, TemplatePart, is_identifier, line_span};
use std::sync::Arc;

/// What stands for each character of a sensitive value, so that columns stay right.
const MASK: char = '*';

const SENSITIVE_FUNCTION: &str = "sensitive";

/// How the names of credentials end, for where no schema or variable says what is sensitive.
const CREDENTIAL_ENDINGS: [&str; 8] = [
    "password",
    "passphrase",
    "secret",
    "token",
    "access_key",
    "api_key",
    "private_key",
    "secret_key",
];

/// The sensitive stretches of one text.
#[derive(Debug, Default)]
pub struct SensitiveSpans {
    /// In order, apart from one another, and none empty.
    spans: Vec<Span>,
}

/// Finds sensitive stretches. Files of one module share some work if they are asked about in a row.
pub struct SensitiveFinder<'a> {
    workspace: &'a Workspace,
    unit: Option<Unit>,
}

impl SensitiveSpans {
    fn new(mut found: Vec<Span>) -> Self {
        found.retain(|span| span.start < span.end);
        found.sort();

        let mut spans: Vec<Span> = Vec::new();
        for span in found {
            match spans.last_mut() {
                Some(last) if last.meets(span) => last.end = last.end.max(span.end),
                _ => spans.push(span),
            }
        }
        Self { spans }
    }

    /// The stretches that overlap or touch `span`.
    pub fn meeting(&self, span: Span) -> &[Span] {
        let first = self.spans.partition_point(|own| own.end < span.start);
        let last = self.spans.partition_point(|own| own.start <= span.end);
        &self.spans[first..last]
    }

    /// The part of `text` at `span`, with an asterisk for each sensitive character. Line ends stay.
    pub fn mask(&self, text: &str, span: Span) -> String {
        let mut masked = String::new();
        let mut hidden = self.meeting(span).iter().peekable();

        for (index, character) in text[span].char_indices() {
            let offset = span.start + index as u32;
            while hidden.next_if(|stretch| stretch.end <= offset).is_some() {}

            let is_hidden = hidden.peek().is_some_and(|stretch| stretch.start <= offset);
            if is_hidden && !matches!(character, '\r' | '\n') {
                masked.push(MASK);
            } else {
                masked.push(character);
            }
        }
        masked
    }
}

impl<'a> SensitiveFinder<'a> {
    /// A finder that takes modules and schemas from `workspace`.
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            unit: None,
        }
    }

    /// The sensitive stretches of a text, which need not be what the workspace has at its path.
    pub fn spans_in(&mut self, source: &Source) -> SensitiveSpans {
        let Some(file) = self.parsed(source) else {
            return SensitiveSpans::default();
        };

        let module = self.workspace.module_of(&file);
        let mut search = Search {
            file: &file,
            found: Vec::new(),
        };
        search.add_sensitive_calls();

        match file.kind {
            FileKind::Variables => search.add_variable_file(module.as_deref()),
            FileKind::Generic => search.add_items(BodyItem::of_file(&file), Rule::Credentials),
            FileKind::Configuration | FileKind::Test => {
                let workspace = self.workspace;
                let unit = module.map(|module| self.unit_of(&module));
                let surroundings = Surroundings::new(workspace, &file, unit);
                search.add_definitions(&surroundings);
            }
        }

        if file.definitions.is_empty() && file.kind != FileKind::Variables {
            search.add_damage(Span::new(0, file.text().len()), Rule::Credentials);
        }
        SensitiveSpans::new(search.found)
    }

    fn parsed(&self, source: &Source) -> Option<Arc<SourceFile>> {
        let kind = FileKind::of(&source.path)?;
        if let Some(file) = self.workspace.file(&source.path)
            && file.source.text == source.text
        {
            return Some(file);
        }

        let copy = Source::new(source.path.clone(), source.text.clone());
        Some(Arc::new(SourceFile::parse(copy, kind, None)))
    }

    fn unit_of(&mut self, module: &Module) -> &Unit {
        self.unit
            .take_if(|unit| unit.root().folder != module.folder);
        self.unit
            .get_or_insert_with(|| self.workspace.module_unit(&module.folder))
    }
}

/// Which of the arguments in a body are sensitive.
#[derive(Clone, Copy)]
enum Rule<'a> {
    All,
    /// Those that a provider calls so.
    Schema(iac_schema::Block<'a>),
    /// Those that set a sensitive variable of one of these modules.
    Variables(&'a [Arc<Module>]),
    /// The password and the keys of a `connection`.
    Connection,
    /// Those that are named like credentials.
    Credentials,
}

impl Rule<'_> {
    fn is_sensitive(self, name: &str) -> bool {
        match self {
            Self::All => true,
            Self::Schema(block) => match block.field(name) {
                Some(field) => field.is_sensitive(),
                None => is_credential(name),
            },
            Self::Variables(modules) => modules.iter().any(|module| may_be_sensitive(module, name)),
            Self::Connection => name.ends_with("key") || is_credential(name),
            Self::Credentials => is_credential(name),
        }
    }

    /// The rule for the members of the argument or block with this name.
    fn within(self, name: &str) -> Self {
        if self.is_sensitive(name) {
            return Self::All;
        }

        if let Self::Schema(block) = self
            && let Some(inner) = block.field(name).and_then(|field| field.block())
        {
            return Self::Schema(inner);
        }
        Self::Credentials
    }

    /// Like [`Rule::is_sensitive`], for a word of damaged text that may be no argument's name.
    fn is_sensitive_word(self, word: &str) -> bool {
        match self {
            Self::Variables(modules) => modules.iter().any(|module| {
                let variable = module.named(Kind::Variable, word);
                variable.is_some_and(Declaration::is_sensitive)
            }),
            _ => self.is_sensitive(word),
        }
    }
}

fn is_credential(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    CREDENTIAL_ENDINGS
        .iter()
        .any(|ending| name.ends_with(ending))
}

/// Whether a value given to `module` under this name may be sensitive.
fn may_be_sensitive(module: &Module, name: &str) -> bool {
    let is_declared_twice = module.rejected().any(|definition| {
        let address = &definition.node.address;
        address.kind == Kind::Variable && address.name == name
    });
    if is_declared_twice || module.may_hide(name) {
        return true;
    }

    match module.named(Kind::Variable, name) {
        Some(variable) => variable.is_sensitive() || variable.is_damaged(),
        // It may be a misspelling of any variable.
        None => may_have_sensitive_variables(module),
    }
}

fn may_have_sensitive_variables(module: &Module) -> bool {
    module.is_damaged()
        || module
            .of_kind(Kind::Variable)
            .any(Declaration::is_sensitive)
}

fn mentions_sensitivity(text: &str) -> bool {
    text.contains(Slot::Sensitive.keyword()) || text.contains(Slot::Ephemeral.keyword())
}

/// What says which values of a configuration or test file are sensitive.
struct Surroundings<'a> {
    workspace: &'a Workspace,
    /// That of the file's module, if it has one.
    unit: Option<&'a Unit>,
    /// For a test, every module that it runs, unless one of them is unknown.
    tested: Option<Vec<Arc<Module>>>,
}

impl<'a> Surroundings<'a> {
    fn new(workspace: &'a Workspace, file: &SourceFile, unit: Option<&'a Unit>) -> Self {
        let mut tested = None;
        if file.kind == FileKind::Test {
            let blocks = file.tree.body.blocks();
            tested = blocks
                .map(|block| workspace.module_under_test(file, block))
                .collect();
        }

        Self {
            workspace,
            unit,
            tested,
        }
    }

    fn declaration(&self, definition: &Definition) -> Option<Declaration<'a>> {
        self.unit?.root().get(&definition.address)
    }

    fn called_module(&self, call: &Definition) -> Option<Arc<Module>> {
        self.workspace.called_module(self.declaration(call)?)
    }

    fn schema(&self, definition: &Definition) -> Option<iac_schema::Block<'a>> {
        let schemas = self.unit?.schemas(ScopeId::ROOT);
        if definition.address.kind == Kind::Provider {
            // A test's provider is no declaration of the module.
            let (provider, _) = schemas.provider(&definition.address.ty)?;
            return provider.section(Kind::Provider.keyword());
        }

        let (block, _) = schemas.block(self.declaration(definition)?)?;
        Some(block)
    }

    /// Whether a variable or an output is sensitive. `text` is its block and any damage after it.
    fn is_marked(&self, definition: Located<Definition>, text: &str) -> bool {
        let has_flag = |slot| {
            let flag = definition.node.get(slot);
            flag.is_some_and(|flag| flag.value.kind != ExprKind::Bool(false))
        };
        let may_hide_flag = !definition.file.tree.errors.is_empty() && mentions_sensitivity(text);

        has_flag(Slot::Sensitive)
            || has_flag(Slot::Ephemeral)
            || may_hide_flag
            || self
                .declaration(definition.node)
                .is_some_and(Declaration::is_sensitive)
    }
}

/// The stretches found so far in one file.
struct Search<'a> {
    file: &'a Arc<SourceFile>,
    found: Vec<Span>,
}

impl<'a> Search<'a> {
    fn add_sensitive_calls(&mut self) {
        self.file.tree.body.walk(&mut |item| {
            let Some(attribute) = item.as_attribute() else {
                return;
            };

            attribute.value.walk(&mut |expr| {
                if let Some(call) = expr.as_call()
                    && call.name.text.trim_start_matches("core::") == SENSITIVE_FUNCTION
                {
                    self.add_literals(expr, &mut Vec::new());
                }
            });
        });
    }

    fn add_variable_file(&mut self, module: Option<&Module>) {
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

    fn add_definitions(&mut self, surroundings: &Surroundings) {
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
            Section::ModuleCall => match surroundings.called_module(definition.node) {
                Some(module) => {
                    called = [module];
                    Rule::Variables(&called)
                }
                None => Rule::Credentials,
            },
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

    fn add_items(&mut self, items: impl Iterator<Item = BodyItem<'a>>, rule: Rule) {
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
    fn add_damage(&mut self, region: Span, rule: Rule) {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Project, workspace};

    const VARIABLES: &str = "variable \"db\" { sensitive = true }\n\
                             variable \"once\" { ephemeral = true }\n\
                             variable \"size\" {}\n";

    /// Asserts that the first file shows no `HIDDEN`, and every `SHOWN`.
    fn check(files: &[(&str, &str)]) {
        let project = Project::with(files);
        let (name, text) = files[0];
        let source = Source::new(project.path(name), text.into());

        let spans = SensitiveFinder::new(&workspace()).spans_in(&source);
        let masked = spans.mask(text, Span::new(0, text.len()));

        assert!(!masked.contains("HIDDEN"), "{masked}");
        assert_eq!(
            masked.matches("SHOWN").count(),
            text.matches("SHOWN").count(),
            "{masked}"
        );
        assert_eq!(masked.lines().count(), text.lines().count());
        assert_eq!(masked.chars().count(), text.chars().count());
    }

    #[test]
    fn values_of_sensitive_variables_are_hidden_in_variable_files() {
        let native = "db = {\n  HIDDEN = \"é HIDDEN\"\n}\nonce = <<E\nHIDDEN\nE\n\
                      bd = \"HIDDEN\"\nsize = \"SHOWN\"\n";
        let json = r#"{"db": ["HIDDEN"], "size": "SHOWN"}"#;

        check(&[("a.tfvars", native), ("main.tf", VARIABLES)]);
        check(&[("env/a.tfvars.json", json), ("main.tf", VARIABLES)]);
    }

    #[test]
    fn in_doubt_a_variable_file_is_hidden() {
        let unclosed = "size = <<E\ndb = \"HIDDEN\nHIDDEN==\n";

        check(&[("a.tfvars", unclosed), ("main.tf", VARIABLES)]);
        check(&[("a.tfvars", "SHOWN = \"HIDDEN\"\n")]);
        check(&[
            ("a.tfvars", "db = \"HIDDEN\""),
            ("main.tf", "variable \"db {\n"),
        ]);
        check(&[
            ("a.tfvars", "size = \"SHOWN\n"),
            ("main.tf", "variable \"size\" {}"),
        ]);
    }

    #[test]
    fn tests_hide_what_they_give_to_sensitive_variables() {
        let test = "variables {\n  db = \"HIDDEN\"\n  size = \"SHOWN\"\n}\n\
                    run \"a\" {\n  variables {\n    once = \"HIDDEN-${var.SHOWN}\"\n  }\n}\n";

        check(&[("tests/a.tftest.hcl", test), ("main.tf", VARIABLES)]);
    }

    #[test]
    fn literals_are_hidden_wherever_a_configuration_says_so() {
        let text = r#"
variable "a" {
  default     = "HIDDEN"
  description = "SHOWN"
}
variable "b" { default = "SHOWN" }
output "o" {
  value     = { SHOWN = "HIDDEN${var.SHOWN}HIDDEN", all = [for SHOWN in var.b : SHOWN] }
  sensitive = true
}
locals {
  a = [sensitive("HIDDEN"), "SHOWN"]
}
module "m" {
  source = "./m"
  db     = ["HIDDEN", var.SHOWN]
  size   = "SHOWN"
}
provider "aws" {
  region     = "SHOWN"
  secret_key = "HIDDEN"
}
resource "aws_ssm_parameter" "a" {
  name  = "SHOWN"
  value = "HIDDEN"
  provisioner "file" {
    connection {
      host        = "SHOWN"
      private_key = "HIDDEN"
    }
  }
}
"#;
        let marking = "variable \"a\" { sensitive = true }";

        check(&[
            ("main.tf", text),
            ("override.tf", marking),
            ("m/main.tf", VARIABLES),
        ]);
    }

    #[test]
    fn damage_is_hidden_only_near_something_sensitive() {
        for text in [
            "variable \"a\" {\n  default = \"HIDDEN\n  sensitive = true\n}\n",
            "variable \"a\" {\n  sensitive = true\n}\n  default = \"HIDDEN\"\n}\n",
            "variable \"a\"\n  sensitive = true\n  default = \"HIDDEN\" x\n}\n",
            "resource \"aws_ssm_parameter\" \"a\" {\n  value \"HIDDEN\n}\n",
            "locals {\n  a = \"SHOWN\n}\n",
        ] {
            check(&[("main.tf", text)]);
        }
    }
}
