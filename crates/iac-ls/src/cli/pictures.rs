//! Blocks and their dependencies as a picture, grouped by module.

use crate::drawing::{Drawing, INCOMPLETE, Look, Node};
use iac_graph::{Affected, ClosedModule};
use iac_model::Kind;
use iac_wording::{GapText, instance_summary};
use std::collections::BTreeMap;

const MAX_GAPS_SHOWN: usize = 10;

/// What a picture of blocks shows, apart from its arrows.
pub(super) struct Picture<'a> {
    pub(super) resources: &'a [Affected],
    pub(super) closed: &'a [ClosedModule],
    pub(super) gaps: &'a [GapText],
    pub(super) assumptions: String,
}

impl<'a> Picture<'a> {
    pub(super) fn drawing(&self) -> Drawing<'_> {
        Drawing {
            groups: self.modules(),
            warning: self.warning(),
            assumptions: Some(&self.assumptions),
        }
    }

    /// The blocks that have a box, in the order that arrows count them in.
    pub(super) fn blocks(&self) -> impl Iterator<Item = &'a Affected> + use<'a> {
        let calls = self.closed.iter().map(|module| &module.call);
        self.resources.iter().chain(calls)
    }

    /// The boxes, by the address of their module.
    fn modules(&self) -> BTreeMap<&str, Vec<Node<'a>>> {
        let mut modules: BTreeMap<&str, Vec<Node>> = BTreeMap::new();
        for (place, block) in self.blocks().enumerate() {
            let detail = match place.checked_sub(self.resources.len()) {
                Some(index) => Some(format!("closed: {}", self.closed[index].reason)),
                None => instance_summary(block),
            };

            let name = block.address[block.module.len()..].trim_start_matches('.');
            let mut lines = vec![name.to_owned()];
            lines.extend(detail);

            let in_module = modules.entry(&block.module).or_default();
            in_module.push(Node {
                place,
                lines,
                full_name: &block.address,
                look: look(block),
            });
        }
        modules
    }

    /// The lines that say what may be missing. There are none if nothing may.
    fn warning(&self) -> Vec<String> {
        if self.gaps.is_empty() {
            return Vec::new();
        }

        let mut lines = vec![INCOMPLETE.to_owned()];
        for GapText { address, reason } in self.gaps.iter().take(MAX_GAPS_SHOWN) {
            lines.push(format!("{address}: {reason}"));
        }
        lines
    }
}

fn look(block: &Affected) -> Look {
    let (name, fill) = if block.kind == Kind::Module {
        ("closed", "#cccccc")
    } else if block.is_empty() {
        ("empty", "#eeeeee")
    } else if block.requested {
        ("requested", "#b6d7ff")
    } else if block.kind == Kind::Data {
        ("data", "#d5f0e3")
    } else {
        ("managed", "#ffe3b3")
    };
    Look { name, fill }
}
