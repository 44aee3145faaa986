//! `invalid-move`.

use crate::context::Context;
use crate::presence::{Extent, Presence, presence, report_undeclared};
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_model::{Declaration, Engine, Kind, Module, Move, Section, Slot, Target};
use rustc_hash::{FxHashMap, FxHashSet};

static RULE: Rule = Rule {
    code: "invalid-move",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "A `moved` or `removed` block contradicts the configuration or another such block",
    explanation: "\
What is moved or removed must no longer be declared, an address moves to one place and from one
place, and moves may form a chain but no circle. A move to an address that is not declared is
accepted, and a plan then destroys what was moved: that is a warning.",
    wrong: r#"
resource "terraform_data" "database" {}

moved {
  from = terraform_data.db
  to   = terraform_data.databse
}
"#,
    right: r#"
resource "terraform_data" "database" {}

moved {
  from = terraform_data.db
  to   = terraform_data.database
}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(RULE, Check::Unit(check));

/// An end of a move, and whether it stands for one instance rather than a whole block.
type End<'a> = (&'a Target, bool);

/// What each module moves away or removes, worked out once.
#[derive(Default)]
struct OldAddresses(FxHashMap<*const Module, Gone>);

/// Without keys.
#[derive(Default)]
struct Gone {
    addresses: FxHashSet<Target>,
    /// The module calls that those lie in.
    enclosing: FxHashSet<Target>,
}

impl OldAddresses {
    fn of(&mut self, module: &Module) -> &Gone {
        self.0.entry(module).or_insert_with(|| {
            let mut gone = Gone::default();
            for (_, old) in module.old_addresses() {
                let old = old.without_keys();
                gone.enclosing.extend(old.calls());
                gone.addresses.insert(old);
            }
            gone
        })
    }
}

impl Gone {
    fn covers(&self, target: &Target) -> bool {
        self.addresses.contains(target) || target.calls().any(|call| self.addresses.contains(&call))
    }
}

fn check(cx: &mut Context) {
    let module = cx.module;

    let mut moves = Vec::new();
    for block in module
        .unnamed(Section::Moved)
        .filter(|block| !block.is_damaged())
    {
        let (from, to) = (address(cx, block, Slot::From), address(cx, block, Slot::To));

        if let (Some(from), Some(to)) = (from, to) {
            let step = Move { block, from, to };
            if is_well_formed(cx, &step) {
                moves.push(step);
            }
        }
    }

    let mut gone = OldAddresses::default();
    let circular = check_circles(cx, &moves);
    check_ambiguity(cx, &moves);
    for step in moves
        .iter()
        .filter(|step| !circular.contains(&step.block.id))
    {
        check_source(cx, step);
        check_destination(cx, step, &mut gone);
    }

    for block in module
        .unnamed(Section::Removed)
        .filter(|block| !block.is_damaged())
    {
        check_removal(cx, block);
    }
}

/// The address in `from` or `to`, after reporting what is none.
fn address(cx: &mut Context, block: Declaration, slot: Slot) -> Option<Target> {
    let written = block.get(slot)?.value();
    let target = Target::from_fixed_expression(written.node);

    if target.is_none() {
        let message = "This must be the address of a resource or a module call, without quotes, \
                       attributes or computed keys";
        cx.error(&RULE, written.location(), message);
    }
    target
}

fn is_well_formed(cx: &mut Context, step: &Move) -> bool {
    let is_ephemeral = |end: &Target| {
        end.resource
            .as_ref()
            .is_some_and(|it| it.address.kind == Kind::Ephemeral)
    };

    let message = if step.from.resource.is_some() != step.to.resource.is_some() {
        "A resource moves to a resource, and a module call to a module call"
    } else if step.from == step.to {
        "This moves an address to itself"
    } else if cx.module.engine == Engine::Tofu
        && (is_ephemeral(&step.from) || is_ephemeral(&step.to))
    {
        "An ephemeral resource has no state to move"
    } else {
        return true;
    };

    cx.error(&RULE, step.block.location(), message);
    false
}

/// A key at the end of either address makes both those of instances.
fn ends<'a>(step: &'a Move) -> (End<'a>, End<'a>) {
    let has_key = |end: &Target| match &end.resource {
        Some(resource) => resource.key.is_some(),
        None => end.modules.last().is_some_and(|call| call.key.is_some()),
    };

    let is_of_instances = has_key(&step.from) || has_key(&step.to);
    ((&step.from, is_of_instances), (&step.to, is_of_instances))
}

fn extent((_, is_instance): End) -> Extent {
    if is_instance {
        Extent::Instance
    } else {
        Extent::LastBlock
    }
}

fn check_source(cx: &mut Context, step: &Move) {
    let (from, _) = ends(step);

    if let Presence::Present(declared) = presence(cx, &step.from, extent(from)) {
        let message = format!("`{}` is moved away, but is still declared", step.from);
        cx.error(&RULE, step.block.location(), message)
            .see(declared.location(), "It is declared here");
    }
}

fn check_destination(cx: &mut Context, step: &Move, gone: &mut OldAddresses) {
    let Presence::Undeclared(module, missing) = presence(cx, &step.to, Extent::Blocks) else {
        return;
    };

    // It may move on from there, also by a block in the module that it moves into.
    let to = step.to.without_keys();
    let own = gone.of(cx.module);
    let moves_on = own.covers(&to)
        || own.enclosing.contains(&to)
        || gone.of(module).covers(&Target::from(&missing));
    if moves_on {
        return;
    }

    if let Some(to) = step.block.get(Slot::To) {
        let consequence = "a plan destroys what is moved there";
        report_undeclared(
            cx,
            (&RULE, Severity::Warning),
            to.value(),
            (module, &missing),
            consequence,
        );
    }
}

fn check_ambiguity(cx: &mut Context, moves: &[Move]) {
    let mut by_source: FxHashMap<End, &Move> = FxHashMap::default();
    let mut by_destination: FxHashMap<End, &Move> = FxHashMap::default();

    for step in moves {
        let (from, to) = ends(step);

        let first = *by_source.entry(from).or_insert(step);
        if first.to != step.to {
            let message = format!("`{}` already moves to `{}`", step.from, first.to);
            cx.error(&RULE, step.block.location(), message)
                .see(first.block.location(), "The other move");
        }

        let first = *by_destination.entry(to).or_insert(step);
        if first.from != step.from {
            let message = format!("`{}` already moves to `{}`", first.from, step.to);
            cx.error(&RULE, step.block.location(), message)
                .see(first.block.location(), "The other move");
        }
    }
}

/// Reports each circle once, and gives the blocks that are on one.
fn check_circles(cx: &mut Context, moves: &[Move]) -> FxHashSet<iac_model::DeclarationId> {
    let by_source: FxHashMap<End, &Move> = moves.iter().map(|step| (ends(step).0, step)).collect();
    let mut visited = FxHashSet::default();
    let mut circular = FxHashSet::default();

    for start in moves {
        let mut chain: Vec<&Move> = Vec::new();
        let mut next = Some(start);
        while let Some(step) = next.filter(|step| visited.insert(step.block.id)) {
            chain.push(step);
            next = by_source.get(&ends(step).1).copied();
        }

        let closing =
            next.and_then(|next| chain.iter().position(|step| step.block.id == next.block.id));
        let Some(circle) = closing.map(|position| &chain[position..]) else {
            continue;
        };

        let message = format!("These moves lead back to `{}`", circle[0].from);
        let finding = cx.error(&RULE, circle[0].block.location(), message);
        for step in &circle[1..] {
            finding.see(step.block.location(), format!("On to `{}`", step.to));
        }
        circular.extend(circle.iter().map(|step| step.block.id));
    }

    circular
}

fn check_removal(cx: &mut Context, block: Declaration) {
    let (Some(from), Some(written)) = (address(cx, block, Slot::From), block.get(Slot::From))
    else {
        return;
    };
    let location = written.value().location();

    if from.has_keys() {
        cx.error(
            &RULE,
            location,
            "A `removed` block takes a whole block, without keys",
        );
    } else if from
        .resource
        .as_ref()
        .is_some_and(|resource| resource.address.kind == Kind::Data)
    {
        cx.error(&RULE, location, "A data source needs no `removed` block");
    } else if let Presence::Present(declared) = presence(cx, &from, Extent::Blocks) {
        let message = format!("`{from}` is removed, but is still declared");
        cx.error(&RULE, block.location(), message)
            .see(declared.location(), "It is declared here");
    } else if from.resource.is_none() && block.has_section(Section::Provisioner) {
        cx.error(
            &RULE,
            block.location(),
            "Only the removal of a resource can have provisioners",
        );
    }
}
