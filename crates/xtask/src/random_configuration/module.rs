//! The text of one random module, and of those that it calls.

use super::address::{Block, Keys};
use super::repetition::{Collection, Repetition};
use super::{Chain, Configuration, File, one_in};
use fastrand::Rng;

const MAX_DEPTH: usize = 2;

/// Adds a root module to `configuration`.
pub(super) fn add_root(configuration: &mut Configuration, rng: &mut Rng) {
    let input = Collection::constant();
    Module::new(configuration, rng, String::new(), Block::default(), &input).write();
}

/// A module while it is written.
///
/// Every module has the same interface: the numbers `size`, `a` and `b` and the object `items` go
/// in, and the numbers `x` and `y`, the object `items` and the nullable `probe` come out.
struct Module<'a> {
    configuration: &'a mut Configuration,
    rng: &'a mut Rng,
    /// Relative to the root module; empty, or with a slash at its end.
    folder: String,
    call: Block,
    text: String,
    /// Expressions that later arguments may read.
    values: Vec<String>,
    /// Blocks that a later `depends_on` may name.
    dependencies: Vec<String>,
    /// What later blocks may be repeated over. The first is always `var.items`.
    collections: Vec<Collection>,
    /// Expressions that are null if an instance is missing.
    probes: Vec<String>,
}

impl<'a> Module<'a> {
    fn new(
        configuration: &'a mut Configuration,
        rng: &'a mut Rng,
        folder: String,
        call: Block,
        input: &Collection,
    ) -> Self {
        Self {
            configuration,
            rng,
            folder,
            call,
            text: String::new(),
            values: vec!["var.a".to_owned(), "var.b".to_owned()],
            dependencies: Vec::new(),
            collections: vec![input.read_as("var.items".to_owned())],
            probes: Vec::new(),
        }
    }

    /// Adds the module to the configuration, and gives what its output `items` holds.
    fn write(mut self) -> Collection {
        self.add_variables();

        let depth = self.call.depth();
        for index in 0..self.rng.usize(3..8 - depth) {
            match self.rng.usize(..10) {
                0 | 1 => self.add_local(index),
                2..=4 if depth < MAX_DEPTH => self.add_call(index),
                _ => self.add_resource(index),
            }
        }
        let items = self.add_outputs();

        self.configuration.files.push(File {
            path: format!("{}main.tf", self.folder),
            text: self.text,
        });
        items
    }

    fn add_variables(&mut self) {
        let size = self.rng.usize(1..3).to_string();
        let items = Collection::constant().expression;

        for (name, default) in [("size", &*size), ("a", "1"), ("b", "1"), ("items", &items)] {
            self.text += &format!("variable \"{name}\" {{ default = {default} }}\n");
        }
    }

    fn add_local(&mut self, index: usize) {
        let name = format!("local.l{index}");

        let value = if self.rng.bool() {
            let collection = self.collection();
            self.collections.push(collection.read_as(name.clone()));
            collection.expression
        } else {
            self.number(3)
        };

        self.text += &format!("locals {{ l{index} = {value} }}\n");
        self.values.push(name);
    }

    fn add_resource(&mut self, index: usize) {
        let name = format!("terraform_data.r{index}");
        let repetition = Repetition::random(&self.collections, self.rng);

        let arguments = [
            repetition.argument.clone(),
            format!("input = {}", self.number(3)),
            self.depends_on(),
        ];
        let header = format!("resource \"terraform_data\" \"r{index}\"");
        self.add_block(&header, &arguments);
        self.declare(&name, &repetition);

        let instance = format!("{name}{}", repetition.keys.pick(self.rng));
        self.values.push(name);
        self.values.push(format!("try({instance}.id, 0)"));
        self.probes.push(format!("try({instance}.input, null)"));
    }

    fn add_call(&mut self, index: usize) {
        let name = format!("module.m{index}");
        let repetition = Repetition::random(&self.collections, self.rng);
        let input = self.collection().to_object();
        let size = match repetition.keys {
            Keys::Indexes => "count.index".to_owned(),
            Keys::None | Keys::Names(_) => self.rng.usize(..3).to_string(),
        };

        let arguments = [
            format!("source = \"./m{index}\""),
            repetition.argument.clone(),
            format!("size = {size}"),
            format!("a = {}", self.number(2)),
            format!("b = {}", self.number(2)),
            format!("items = {}", input.expression),
            self.depends_on(),
        ];
        self.add_block(&format!("module \"m{index}\""), &arguments);
        let call = self.declare(&name, &repetition);

        let folder = format!("{}m{index}/", self.folder);
        let output = Module::new(self.configuration, self.rng, folder, call, &input).write();

        let instance = format!("{name}{}", repetition.keys.pick(self.rng));
        self.values.push(format!("try({instance}.x, 0)"));
        self.values.push(format!("try({instance}.y, 0)"));
        self.values.push(format!("try({name}[*].x, 0)"));
        self.probes.push(format!("try({instance}.probe, null)"));
        self.collections
            .push(output.read_as(format!("try({instance}.items, {{}})")));
    }

    /// Gives what the output `items` holds.
    fn add_outputs(&mut self) -> Collection {
        let items = self.collection().to_object();
        let probe = self.rng.choice(&self.probes).map_or("null", String::as_str);

        let outputs = [
            ("probe", probe.to_owned()),
            ("items", items.expression.clone()),
            ("x", self.number(2)),
            ("y", self.number(2)),
        ];
        for (name, value) in outputs {
            self.text += &format!("output \"{name}\" {{ value = {value} }}\n");
        }
        items
    }

    fn add_block(&mut self, header: &str, arguments: &[String]) {
        self.text += &format!("{header} {{\n");
        for argument in arguments {
            if !argument.is_empty() {
                self.text += &format!("  {argument}\n");
            }
        }
        self.text += "}\n";
    }

    /// Offers a resource or call to targets, to `depends_on` and to the repetition of later blocks.
    fn declare(&mut self, name: &str, repetition: &Repetition) -> Block {
        let block = self.call.child(name, repetition.keys);
        self.configuration.blocks.push(block.clone());
        self.dependencies.push(name.to_owned());

        for source in &repetition.sources {
            self.configuration.chains.push(Chain {
                source: source.clone(),
                dependent: block.clone(),
            });
        }

        if !matches!(repetition.keys, Keys::None) {
            let mut sources = repetition.sources.clone();
            sources.push(block.clone());
            self.collections.push(Collection {
                expression: name.to_owned(),
                keys: repetition.keys,
                sources,
            });
        }
        block
    }

    fn collection(&mut self) -> Collection {
        let index = self.rng.usize(..self.collections.len());
        self.collections[index].clone()
    }

    /// A number that is always known, and that refers to at most `limit` earlier values.
    fn number(&mut self, limit: usize) -> String {
        let mut references = Vec::new();
        for _ in 0..self.rng.usize(..=limit) {
            let index = self.rng.usize(..self.values.len());
            references.push(self.values[index].as_str());
        }

        format!("length([{}])", references.join(", "))
    }

    /// Now and then a `depends_on` argument, and otherwise nothing.
    fn depends_on(&mut self) -> String {
        if one_in(8, self.rng)
            && let Some(dependency) = self.rng.choice(&self.dependencies)
        {
            return format!("depends_on = [{dependency}]");
        }
        String::new()
    }
}
