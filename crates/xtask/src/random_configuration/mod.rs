//! Random, valid, multi-module configurations of `terraform_data`, and targets in them.
//!
//! A declaration reads only earlier ones, so there are no cycles. Repetition is built from keys and
//! lengths, never from attributes, and keys are read inside `try`, so a narrowed plan stays valid.

mod address;
mod module;
mod repetition;

use address::Block;
use fastrand::Rng;

/// The files of a root module and of the modules that it calls.
#[derive(Default)]
pub(crate) struct Configuration {
    pub(crate) files: Vec<File>,
    blocks: Vec<Block>,
    chains: Vec<Chain>,
}

/// One file of a configuration.
pub(crate) struct File {
    /// Relative to the root module.
    pub(crate) path: String,
    pub(crate) text: String,
}

/// A block whose `count` or `for_each` is built from another, directly or not.
struct Chain {
    source: Block,
    dependent: Block,
}

impl Configuration {
    /// A configuration that depends only on the state of `rng`.
    pub(crate) fn random(rng: &mut Rng) -> Self {
        let mut configuration = Self::default();
        module::add_root(&mut configuration, rng);
        configuration
    }

    /// How many queries are worth asking before they mostly repeat each other.
    pub(crate) fn max_queries(&self) -> usize {
        2 * self.blocks.len()
    }

    /// The addresses of one query. Half of the queries narrow a block that another is repeated over.
    pub(crate) fn random_targets(&self, rng: &mut Rng) -> Vec<String> {
        let mut targets = Vec::new();

        if rng.bool()
            && let Some(chain) = rng.choice(&self.chains)
        {
            targets.push(chain.source.keyed_address(rng));
            targets.push(chain.dependent.address(rng));
            if one_in(4, rng) {
                targets.push(chain.source.address(rng));
            }
        } else if let Some(block) = rng.choice(&self.blocks) {
            targets.push(block.address(rng));
        }

        if one_in(3, rng)
            && let Some(block) = rng.choice(&self.blocks)
        {
            targets.push(block.address(rng));
        }
        targets
    }
}

fn one_in(times: usize, rng: &mut Rng) -> bool {
    rng.usize(..times) == 0
}
