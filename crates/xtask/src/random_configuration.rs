//! Random, valid, multi-module configurations of `terraform_data`, and addresses in them.

use fastrand::Rng;

#[derive(Default)]
pub(crate) struct Configuration {
    pub(crate) files: Vec<(String, String)>,
    pub(crate) addresses: Vec<String>,
}

/// An argument that repeats a block, and keys to try on it.
fn repetition(rng: &mut Rng) -> (&'static str, &'static [&'static str]) {
    match rng.usize(..12) {
        0 | 1 => ("count = 2", &["[0]", "[1]", "[2]"]),
        2 => ("count = 0", &["[0]"]),
        3 => ("count = var.size", &["[0]", "[1]"]),
        4 => ("for_each = toset([\"a\", \"b\"])", &["[\"a\"]", "[\"b\"]"]),
        5 => (
            "for_each = { for n in range(var.size) : \"k${n}\" => n }",
            &["[\"k0\"]", "[\"k1\"]"],
        ),
        _ => ("", &[""]),
    }
}

fn some(rng: &mut Rng, candidates: &[String], at_most: usize) -> String {
    let picked: Vec<&str> = (0..rng.usize(..=at_most))
        .filter_map(|_| rng.choice(candidates))
        .map(String::as_str)
        .collect();
    format!("[{}]", picked.join(", "))
}

impl Configuration {
    pub(crate) fn random(rng: &mut Rng) -> Self {
        let mut configuration = Self::default();
        configuration.addresses = configuration.module(rng, "", 0);
        configuration
    }

    /// Adds a module in `folder`, and gives addresses relative to it.
    fn module(&mut self, rng: &mut Rng, folder: &str, depth: usize) -> Vec<String> {
        let mut text = format!(
            "variable \"size\" {{ default = {} }}\nvariable \"a\" {{ default = 1 }}\nvariable \"b\" {{ default = 1 }}\n",
            rng.usize(1..3)
        );
        let (mut values, mut waits, mut addresses) = (
            vec!["var.a".to_owned(), "var.b".to_owned()],
            Vec::new(),
            Vec::new(),
        );
        for index in 0..rng.usize(3..8 - depth) {
            let (repeat, keys) = repetition(rng);
            let mut key = || {
                if rng.bool() {
                    ""
                } else {
                    keys[rng.usize(..keys.len())]
                }
            };
            let (first_key, second_key) = (key(), key());
            let wait = if rng.usize(..4) == 0 {
                some(rng, &waits, 1)
            } else {
                "[]".to_owned()
            };
            let name = match rng.usize(..10) {
                0 | 1 => {
                    text += &format!(
                        "locals {{ l{index} = length({}) }}\n",
                        some(rng, &values, 3)
                    );
                    values.push(format!("local.l{index}"));
                    continue;
                }
                2..=4 if depth < 2 => {
                    let (name, size) = (
                        format!("module.m{index}"),
                        if repeat.starts_with("count") {
                            "count.index".to_owned()
                        } else {
                            rng.usize(..3).to_string()
                        },
                    );
                    let (a, b) = (some(rng, &values, 2), some(rng, &values, 2));
                    text += &format!(
                        "module \"m{index}\" {{\n  source = \"./m{index}\"\n  {repeat}\n  size = {size}\n  a = length({a})\n  b = length({b})\n  depends_on = {wait}\n}}\n"
                    );
                    let inner = self.module(rng, &format!("{folder}m{index}/"), depth + 1);
                    addresses.extend(inner.iter().map(|address| {
                        format!(
                            "{name}{}.{address}",
                            if rng.usize(..5) == 0 { "" } else { keys[0] }
                        )
                    }));
                    values.extend([
                        format!("try({name}{}.x, 0)", keys[0]),
                        format!("try({name}{}.y, 0)", keys[0]),
                        format!("try({name}[*].x, 0)"),
                    ]);
                    name
                }
                _ => {
                    let name = format!("terraform_data.r{index}");
                    text += &format!(
                        "resource \"terraform_data\" \"r{index}\" {{\n  {repeat}\n  input = length({})\n  depends_on = {wait}\n}}\n",
                        some(rng, &values, 3)
                    );
                    values.extend([name.clone(), format!("try({name}{}.id, 0)", keys[0])]);
                    name
                }
            };
            addresses.extend([format!("{name}{first_key}"), format!("{name}{second_key}")]);
            waits.push(name);
        }
        for output in ["x", "y"] {
            text += &format!(
                "output \"{output}\" {{ value = length({}) }}\n",
                some(rng, &values, 2)
            );
        }
        self.files.push((format!("{folder}main.tf"), text));
        addresses
    }
}
