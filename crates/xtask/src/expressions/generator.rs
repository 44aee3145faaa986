//! Random expressions. Each part is asked for as a kind of value, and now and then is of another.

use super::samples::{self, Kind};
use fastrand::Rng;
use iac_model::{Engine, Since, Version};
use iac_value::{Function, Parameter, Type};

const MAX_DEPTH: u32 = 3;

/// Of every hundred parts, how many are of a kind that nobody asked for.
const MISTYPED_PERCENT: u32 = 7;

/// Their results depend on the machine, the time or the disk, or cannot be printed. `convert` takes
/// a type, and `templatestring` a reference.
const LEFT_OUT: [&str; 11] = [
    "abspath",
    "bcrypt",
    "convert",
    "nonsensitive",
    "pathexpand",
    "plantimestamp",
    "sensitive",
    "templatefile",
    "templatestring",
    "timestamp",
    "uuid",
];

/// Before the releases that the tests run with.
const NEWER_TERRAFORM: Version = Version([1, 16, 0]);
const NEWER_TOFU: Version = Version([1, 12, 0]);

pub(super) struct Sample {
    pub(super) text: String,
    /// The same, with `literal0` and so on in the place of each of `literals`.
    pub(super) with_names: String,
    pub(super) literals: Vec<String>,
}

pub(super) struct Generator {
    rng: Rng,
    functions: Vec<&'static Function>,
    literals: Vec<String>,
    /// How many loops are around the part that is being made.
    loops: usize,
}

impl Generator {
    pub(super) fn new(seed: u64, engine: &str) -> Self {
        let (engine, newer) = match engine {
            "tofu" => (Engine::Tofu, NEWER_TOFU),
            _ => (Engine::Terraform, NEWER_TERRAFORM),
        };
        let is_usable = |function: &&Function| {
            let name = function.name.as_str();
            let since = Since::of_function(function);

            since.is_none_or(|since| since.first(engine).is_some_and(|first| first < newer))
                && !name.starts_with("file")
                && !LEFT_OUT.contains(&name)
        };

        Self {
            rng: Rng::with_seed(seed),
            functions: iac_value::functions().iter().filter(is_usable).collect(),
            literals: Vec::new(),
            loops: 0,
        }
    }

    pub(super) fn sample(&mut self) -> Sample {
        let depth = self.rng.u32(..MAX_DEPTH);
        let marked = if self.rng.u32(..3) > 0 {
            let function = self.pick(&self.functions.clone());
            self.call(function, depth)
        } else {
            self.compound(Kind::Any, depth)
        };

        let literals = std::mem::take(&mut self.literals);
        let (mut text, mut with_names) = (marked.clone(), marked);
        for (index, literal) in literals.iter().enumerate() {
            text = text.replace(&format!("<{index}>"), &format!("({literal})"));
            with_names = with_names.replace(&format!("<{index}>"), &format!("literal{index}"));
        }
        Sample {
            text,
            with_names,
            literals,
        }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    /// Gives a mark that stands for the literal.
    fn literal(&mut self, choices: &[&str]) -> String {
        let literal = self.pick(choices).to_owned();
        self.literals.push(literal);
        format!("<{}>", self.literals.len() - 1)
    }

    fn part(&mut self, mut kind: Kind, depth: u32) -> String {
        if self.rng.u32(..100) < MISTYPED_PERCENT {
            kind = self.pick(&[Kind::Any, Kind::Any, Kind::Null]);
        }
        if kind == Kind::Any {
            kind = self.pick(&Kind::PLAIN);
        }

        if self.loops > 0 && self.rng.u32(..3) == 0 {
            return format!(
                "{}{}",
                self.pick(&["key", "item", "item"]),
                self.rng.usize(..self.loops)
            );
        }
        if depth == 0 || kind == Kind::Null || self.rng.u32(..3) == 0 {
            return self.literal(samples::of_kind(kind));
        }
        self.compound(kind, depth - 1)
    }

    fn parts(&mut self, kind: Kind, depth: u32) -> Vec<String> {
        (0..self.rng.usize(..4))
            .map(|_| self.part(kind, depth))
            .collect()
    }

    fn compound(&mut self, mut kind: Kind, depth: u32) -> String {
        if kind == Kind::Any {
            kind = self.pick(&Kind::PLAIN);
        }

        match self.rng.u32(..8) {
            0 => {
                let condition = self.part(Kind::Bool, depth);
                format!(
                    "({condition} ? {} : {})",
                    self.part(kind, depth),
                    self.part(kind, depth)
                )
            }
            1 => self.access(depth),
            2..=4 => {
                let mut functions = self.functions.clone();
                functions
                    .retain(|function| [kind, Kind::Any].contains(&Kind::of(&function.returns)));
                let function = self.pick(&functions);
                self.call(function, depth)
            }
            _ => self.own_form(kind, depth),
        }
    }

    fn access(&mut self, depth: u32) -> String {
        match self.rng.u32(..5) {
            0 => format!(
                "({})[{}]",
                self.part(Kind::List, depth),
                self.literal(&["0", "1", "2", "\"0\"", "-1"])
            ),
            1 => format!(
                "({})[{}]",
                self.part(Kind::Map, depth),
                self.literal(&["\"a\"", "\"b\"", "0"])
            ),
            2 => format!(
                "({}).{}",
                self.part(Kind::Map, depth),
                self.pick(&["a", "b", "z"])
            ),
            _ => format!(
                "({}){}",
                self.part(Kind::Any, depth),
                self.pick(&["[*]", "[*].a", ".*.a", "[*][0]"])
            ),
        }
    }

    /// Syntax that gives this kind of value.
    fn own_form(&mut self, kind: Kind, depth: u32) -> String {
        let is_common = self.rng.bool();

        match kind {
            Kind::Number if self.rng.u32(..8) == 0 => format!("(-{})", self.part(kind, depth)),
            Kind::Number => self.binary(kind, &["+", "-", "*", "/", "%"], depth),
            Kind::Bool => match self.rng.u32(..4) {
                0 => format!("(!{})", self.part(kind, depth)),
                1 => self.binary(kind, &["&&", "||"], depth),
                2 => self.binary(Kind::Number, &["<", "<=", ">", ">="], depth),
                _ => {
                    let operands = self.pick(&Kind::PLAIN);
                    self.binary(operands, &["==", "!="], depth)
                }
            },
            Kind::List if is_common => {
                let elements =
                    self.pick(&[Kind::String, Kind::Number, Kind::List, Kind::Map, Kind::Any]);
                format!("[{}]", self.parts(elements, depth).join(", "))
            }
            Kind::List => self.repeat(depth, |this, head| {
                format!(
                    "[{head} : {}{}]",
                    this.part(Kind::Any, depth),
                    this.filter(depth)
                )
            }),
            Kind::Map if is_common => {
                let values = self
                    .parts(Kind::Any, depth)
                    .into_iter()
                    .zip(["a", "b", "c"]);
                let entries: Vec<String> = values
                    .map(|(value, key)| format!("{key} = {value}"))
                    .collect();
                format!("{{ {} }}", entries.join(", "))
            }
            Kind::Map => self.repeat(depth, |this, head| {
                let (key, value) = (this.part(Kind::String, depth), this.part(Kind::Any, depth));
                format!(
                    "{{ {head} : {key} => {value} {}{} }}",
                    this.pick(&["", "..."]),
                    this.filter(depth)
                )
            }),
            _ if is_common => format!(
                "\"${{{}}}-${{{}}}\"",
                self.part(kind, depth),
                self.part(Kind::Number, depth)
            ),
            _ if self.rng.bool() => {
                let (condition, inner) = (self.part(Kind::Bool, depth), self.part(kind, depth));
                format!("\"a %{{~ if {condition} }}${{{inner}}}%{{ else ~}} b%{{ endif }}\"")
            }
            _ => self.repeat(depth, |this, head| {
                format!(
                    "\"%{{ {head} }}${{{}}},%{{ endfor }}\"",
                    this.part(Kind::String, depth)
                )
            }),
        }
    }

    fn binary(&mut self, kind: Kind, operators: &[&str], depth: u32) -> String {
        format!(
            "({} {} {})",
            self.part(kind, depth),
            self.pick(operators),
            self.part(kind, depth)
        )
    }

    fn repeat(&mut self, depth: u32, around: impl FnOnce(&mut Self, String) -> String) -> String {
        let kind = self.pick(&[Kind::List, Kind::Map]);
        let level = self.loops;
        let head = format!("for key{level}, item{level} in {}", self.part(kind, depth));

        self.loops += 1;
        let text = around(self, head);
        self.loops -= 1;
        text
    }

    fn filter(&mut self, depth: u32) -> String {
        if self.rng.bool() {
            return String::new();
        }
        format!(" if {}", self.part(Kind::Bool, depth))
    }

    fn call(&mut self, function: &Function, depth: u32) -> String {
        let mut parameters: Vec<&Parameter> = function.parameters.iter().collect();
        for _ in 0..self.rng.usize(..4) {
            parameters.extend(&function.variadic);
        }
        if self.rng.u32(..50) == 0 {
            parameters.pop();
        }

        let mut arguments = Vec::new();
        for parameter in parameters {
            let argument = match samples::for_parameter(&function.name, &parameter.name) {
                // A huge number of spaces or bits would exhaust the engine's memory.
                Some(choices) if parameter.ty == Type::Number || self.rng.u32(..10) > 0 => {
                    self.literal(choices)
                }
                _ => self.part(Kind::for_parameter(&function.name, parameter), depth),
            };
            arguments.push(argument);
        }

        if function.variadic.is_some() && function.returns != Type::Bool && self.rng.u32(..12) == 0
        {
            arguments.push(format!("{}...", self.part(Kind::List, depth)));
        }
        format!("{}({})", function.name, arguments.join(", "))
    }
}
