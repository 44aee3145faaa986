//! A preview in words.

use iac_graph::preview::{
    Action, Change, Difference, Doubt, DoubtKind, Effect, Obstacle, ObstacleKind, Shift, WayOut,
};
use iac_model::plural;

const MAX_VALUE_LENGTH: usize = 60;

/// What every preview takes for granted, beside its variables. `state` names a file that was read.
pub fn preview_assumption(base: &str, state: Option<&str>) -> String {
    let since = match state {
        Some(file) => format!("since {file} was written"),
        None => "since".to_owned(),
    };
    format!("Assumes that {base} was applied, and that nothing has drifted {since}.")
}

/// The changes in the order in which they are listed: what loses data comes first.
pub fn in_reading_order(changes: &[Change]) -> Vec<&Change> {
    let mut ordered: Vec<&Change> = changes.iter().collect();
    ordered.sort_by_key(|change| !change.loses_data());
    ordered
}

/// What a headline adds to the numbers of changes.
#[derive(Clone, Copy)]
pub struct Caveats {
    pub would_fail: bool,
    pub removes_read_output: bool,
    pub is_incomplete: bool,
}

/// [`preview_headline`], with what must not be overlooked. It holds none of the user's text.
pub fn whole_headline<'a>(
    changes: impl Iterator<Item = &'a Change> + Clone,
    caveats: Caveats,
) -> String {
    let mut headline = preview_headline(changes.clone());

    match changes.filter(|change| change.loses_data()).count() {
        0 => {}
        1 => headline += "; 1 holds data",
        count => headline += &format!("; {count} hold data"),
    }

    if caveats.would_fail {
        headline += "; the plan would fail";
    }
    if caveats.removes_read_output {
        headline += "; other roots read an output that is removed";
    }
    if caveats.is_incomplete {
        headline += "; this may be incomplete";
    }
    headline
}

/// "1 to destroy, 2 to replace and 1 more that may be, 3 to create"
pub fn preview_headline<'a>(changes: impl Iterator<Item = &'a Change> + Clone) -> String {
    let mut clauses = Vec::new();

    for action in [
        Action::Delete,
        Action::Replace,
        Action::Forget,
        Action::Update,
        Action::Create,
        Action::Move,
    ] {
        let of_action = changes.clone().filter(|change| change.action == action);
        let doubtful = of_action
            .clone()
            .filter(|change| change.doubt.is_some())
            .count();
        let (verb, participle) = words(action);

        match (of_action.count() - doubtful, doubtful) {
            (0, 0) => {}
            (sure, 0) => clauses.push(format!("{sure} to {verb}")),
            (0, _) => clauses.push(format!("{doubtful} that may be {participle}")),
            (sure, _) => clauses.push(format!("{sure} to {verb} and {doubtful} more that may be")),
        }
    }

    if clauses.is_empty() {
        return "No changes".to_owned();
    }
    clauses.join(", ")
}

fn words(action: Action) -> (&'static str, &'static str) {
    match action {
        Action::Delete => ("destroy", "destroyed"),
        Action::Replace => ("replace", "replaced"),
        Action::Forget => ("forget", "forgotten"),
        Action::Update => ("update", "updated"),
        Action::Create => ("create", "created"),
        Action::Move => ("move", "moved"),
    }
}

/// The sign that a plan puts before it.
pub fn change_sign(change: &Change) -> &'static str {
    match change.action {
        Action::Delete => "-",
        Action::Replace if change.creates_first => "+/-",
        Action::Replace => "-/+",
        Action::Forget => ".",
        Action::Update => "~",
        Action::Create => "+",
        Action::Move => ">",
    }
}

/// "will be replaced", to follow its address.
pub fn change_fate(change: &Change) -> String {
    let mood = if change.doubt.is_some() {
        "may"
    } else {
        "will"
    };
    let participle = words(change.action).1;

    match (&change.address.resource, change.action) {
        (None, Action::Replace) => {
            "may have resources that will be destroyed or replaced".to_owned()
        }
        (None, _) if change.doubt == Some(DoubtKind::ClosedModule.into()) => {
            format!("has resources that will be {participle}")
        }
        (None, _) => format!("has resources that may be {participle}"),
        _ => format!("{mood} be {participle}"),
    }
}

/// "replaces `aws_db_instance.main`, and 3 more". The gravest comes first in `changes`.
pub fn marker_text(changes: &[&Change]) -> String {
    let Some(first) = changes.first() else {
        return String::new();
    };

    let verb = match (first.doubt.is_some(), words(first.action).0) {
        (true, verb) => format!("may {verb}"),
        (false, verb) => format!("{verb}s"),
    };
    let parts = if first.address.resource.is_none() {
        "parts of "
    } else {
        ""
    };
    match changes.len() - 1 {
        0 => format!("{verb} {parts}`{}`", first.address),
        others => format!("{verb} {parts}`{}`, and {others} more", first.address),
    }
}

/// What else there is to say of a change, a sentence each.
pub fn change_details(change: &Change) -> Vec<String> {
    let mut lines = Vec::new();
    lines.extend(
        change
            .previous_address
            .as_ref()
            .map(|address| format!("moved from `{address}`")),
    );
    lines.extend(
        change
            .trigger
            .as_ref()
            .map(|cause| format!("brought about by a change to `{cause}`")),
    );

    let forcing = change.forced_by();
    let (grave, others): (Vec<&Difference>, Vec<&Difference>) =
        change.differences.iter().partition(|difference| {
            change.address.resource.is_some()
                && difference.effect != Effect::Updates
                && forcing.contains(&difference.path[0].as_str())
        });
    lines.extend(grave.into_iter().map(describe_forcing));
    lines.dedup();

    let mut names: Vec<String> = others
        .iter()
        .map(|difference| format!("`{}`", difference.path[0]))
        .collect();
    names.sort();
    names.dedup();
    if !names.is_empty() {
        lines.push(format!("changes to {}", names.join(", ")));
    }

    lines.extend(
        change
            .doubt
            .as_ref()
            .map(|doubt| format!("uncertain: {}", describe_doubt(doubt))),
    );
    lines
}

fn describe_forcing(difference: &Difference) -> String {
    let is_sure = difference.effect == Effect::Replaces && difference.doubt.is_none();
    let verb = if is_sure { "forces" } else { "may force" };
    let sentence = format!("`{}` {verb} replacement", difference.path.join("."));

    let (old, new) = (&difference.old, &difference.new);
    match new.standing() {
        iac_value::Standing::Pending => format!("{sentence}: it is known only after the apply"),
        _ if old.is_sensitive() || new.is_sensitive() || old.has_unknown() || new.has_unknown() => {
            sentence
        }
        _ => format!(
            "{sentence}: {} → {}",
            old.render(MAX_VALUE_LENGTH),
            new.render(MAX_VALUE_LENGTH)
        ),
    }
}

/// Why the configuration cannot tell.
pub fn describe_doubt(doubt: &Doubt) -> String {
    let argument = &doubt.argument;

    match doubt.kind {
        DoubtKind::Instances => {
            "its instances depend on a value that only a plan can work out".to_owned()
        }
        DoubtKind::ProviderDecides => {
            format!("the provider decides from case to case what a change to `{argument}` does")
        }
        DoubtKind::NoFacts => format!("iac-ls does not know what a change to `{argument}` does"),
        DoubtKind::ProviderDefault => {
            format!("the provider's default for `{argument}` may be the same")
        }
        DoubtKind::ProviderComparison => {
            format!("the provider may take both values of `{argument}` for the same")
        }
        DoubtKind::UnknownValue => {
            format!("`{argument}` depends on a value that only a plan can work out")
        }
        DoubtKind::Trigger => "what its `replace_triggered_by` names may stay as it is".to_owned(),
        DoubtKind::Import => {
            "it is imported, and the real object may differ from its block".to_owned()
        }
        DoubtKind::OtherType => {
            "it moves to another type, which only the provider can translate".to_owned()
        }
        DoubtKind::ProviderSettings => {
            "its provider is set up for another region, project or account".to_owned()
        }
        DoubtKind::ClosedModule => {
            "the module cannot be looked into, in one version or in both".to_owned()
        }
    }
}

/// Why the plan is refused.
pub fn describe_obstacle(obstacle: &Obstacle) -> String {
    let address = &obstacle.address;
    match obstacle.kind {
        ObstacleKind::PreventDestroy(action) => format!(
            "`{address}` would be {}, but has `prevent_destroy`",
            words(action).1
        ),
        ObstacleKind::PendingInstances => format!(
            "The instances of `{address}` depend on a value that is known only after the apply"
        ),
    }
}

/// The block, as it is to be written.
pub fn way_out_block(way: &WayOut) -> String {
    match &way.to {
        Some(to) => format!("moved {{\n  from = {}\n  to   = {to}\n}}\n", way.from),
        None => format!(
            "removed {{\n  from = {}\n\n  lifecycle {{\n    destroy = false\n  }}\n}}\n",
            way.from
        ),
    }
}

/// A command that adds blocks, which are all of one kind.
pub fn way_out_title(ways: &[&WayOut]) -> String {
    let objects = plural(ways.iter().map(|way| way.saves.len()).sum(), "object");
    match ways.first().and_then(|way| way.to.as_ref()) {
        Some(_) => format!(
            "Keep {objects} with {}",
            plural(ways.len(), "`moved` block")
        ),
        None => format!(
            "Stop managing {objects} without destroying, with {}",
            plural(ways.len(), "`removed` block")
        ),
    }
}

/// A command that keys a block by its items, and adds the moves.
pub fn shift_title(shift: &Shift) -> String {
    format!(
        "Keep {} by repeating `{}` with `for_each = toset({})`",
        plural(shift.moves.len(), "instance"),
        shift.address,
        shift.list
    )
}
