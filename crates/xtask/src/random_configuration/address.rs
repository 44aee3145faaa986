//! Blocks, and the many addresses that each can be targeted by.

use super::one_in;
use fastrand::Rng;

/// The keys worth trying on a block. It may lack some of them.
#[derive(Clone, Copy)]
pub(super) enum Keys {
    /// It is not repeated.
    None,
    Indexes,
    Names(&'static [&'static str]),
}

impl Keys {
    /// One of the keys in brackets, or nothing for a block that is not repeated.
    pub(super) fn pick(self, rng: &mut Rng) -> String {
        match self {
            Self::None => String::new(),
            Self::Indexes => {
                // Few blocks have a third instance.
                let index = if one_in(8, rng) { 2 } else { rng.usize(..2) };
                format!("[{index}]")
            }
            Self::Names(names) => format!("[\"{}\"]", names[rng.usize(..names.len())]),
        }
    }
}

/// A resource or module call, by the calls that lead to it. The default is the root module.
#[derive(Clone, Default)]
pub(super) struct Block {
    steps: Vec<Step>,
}

#[derive(Clone)]
struct Step {
    name: String,
    keys: Keys,
}

impl Block {
    /// The block called `name` in the module that this one calls.
    pub(super) fn child(&self, name: &str, keys: Keys) -> Self {
        let mut child = self.clone();
        child.steps.push(Step {
            name: name.to_owned(),
            keys,
        });
        child
    }

    /// How many module calls lead to the children of this block.
    pub(super) fn depth(&self) -> usize {
        self.steps.len()
    }

    /// An address of this block, as often with a key at its end as without.
    pub(super) fn address(&self, rng: &mut Rng) -> String {
        let mut address = self.keyed_address(rng);

        if rng.bool()
            && address.ends_with(']')
            && let Some(bracket) = address.rfind('[')
        {
            address.truncate(bracket);
        }
        address
    }

    /// An address that ends in a key if this block is repeated.
    pub(super) fn keyed_address(&self, rng: &mut Rng) -> String {
        let mut parts = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            // A call on the way that lacks its key selects nothing, which is a case of its own.
            let is_last = index + 1 == self.steps.len();
            if !is_last && one_in(6, rng) {
                parts.push(step.name.clone());
            } else {
                parts.push(format!("{}{}", step.name, step.keys.pick(rng)));
            }
        }
        parts.join(".")
    }
}
