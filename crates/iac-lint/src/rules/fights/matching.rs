//! Finding the claims that overlap, in time that follows their number.

use super::claims::{Claim, Reader};
use super::objects::{Identity, comparable};
use super::table::{Content, Contest, Extent};
use iac_graph::preview::written_values;
use iac_value::{Sameness, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// Of the whole claims on one setting, how many each further claim is held against.
const MAX_HOLDERS: usize = 8;

/// A block that claims a whole setting, and the claims that overlap with it.
pub(crate) struct Fight<'a> {
    pub(super) contest: &'static Contest,
    pub(crate) holder: Claim<'a>,
    /// One for each instance.
    pub(crate) rivals: Vec<Claim<'a>>,
    /// Whether an unknown value decides if the claims are made.
    pub(super) is_conditional: bool,
}

/// Which overlaps count.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standard {
    /// Those of claims that are made together, and disagree.
    Strict,
    /// Also every part on an object that has a holder, for a family that judges those itself.
    AnyPart,
}

/// A whole claim, with its entries if it lists them.
struct Holder<'c, 'a> {
    claim: &'c Claim<'a>,
    /// `None` if it has no list, or one that is unknown.
    entries: Option<Entries>,
}

#[derive(Default)]
struct Entries {
    identities: FxHashSet<Identity>,
    /// Those that may turn out to be any object.
    unknown: Vec<Value>,
}

pub(super) fn fights<'a>(
    reader: &Reader,
    standard: Standard,
    mut claims: Vec<Claim<'a>>,
) -> Vec<Fight<'a>> {
    claims.sort_by_key(|claim| claim.claimant.extent);

    // Where the object's resource can claim it, two separate resources are another family's fight.
    let extents = reader
        .contest
        .claimants
        .iter()
        .map(|claimant| claimant.extent);
    let holding = extents.min().unwrap_or(Extent::Whole);

    let mut sizes: FxHashMap<u64, usize> = FxHashMap::default();
    for claim in &claims {
        *sizes.entry(claim.setting).or_default() += 1;
    }

    let mut holders: FxHashMap<(u64, u64), Vec<Holder>> = FxHashMap::default();
    let mut fights: Vec<Fight> = Vec::new();
    let mut fights_by_holder = FxHashMap::default();

    for claim in claims.iter().filter(|claim| sizes[&claim.setting] > 1) {
        iac_value::checkpoint();

        // An inline claim holds for every instance that its block stands for.
        let of_selected = holders
            .get(&(claim.setting, claim.selector))
            .into_iter()
            .flatten();
        let of_any = holders.get(&(claim.setting, 0)).into_iter().flatten();
        let mut earlier = of_any
            .filter(|holder| holder.is_inline())
            .chain(of_selected);

        if let Some(holder) = earlier.find(|holder| holder.fights(reader, standard, claim)) {
            let key = (
                holder.claim.scope,
                holder.claim.block.id,
                std::ptr::from_ref(holder.claim.claimant),
            );
            let position = *fights_by_holder.entry(key).or_insert(fights.len());
            if position == fights.len() {
                fights.push(Fight {
                    contest: reader.contest,
                    holder: holder.claim.clone(),
                    rivals: Vec::new(),
                    is_conditional: true,
                });
            }

            let fight = &mut fights[position];
            fight.is_conditional &=
                !holder.conditions(claim).is_empty() || !conditions(claim).is_empty();
            fight.rivals.push(claim.clone());
        } else if claim.claimant.extent == holding {
            let holders = holders.entry((claim.setting, claim.selector)).or_default();
            if holders.len() < MAX_HOLDERS {
                let entries = entries(reader, claim);
                holders.push(Holder { claim, entries });
            }
        }
    }
    fights
}

fn conditions(claim: &Claim) -> Vec<u64> {
    claim
        .existence
        .iter()
        .copied()
        .chain(claim.presence)
        .collect()
}

impl Holder<'_, '_> {
    fn is_inline(&self) -> bool {
        self.claim.claimant.extent == Extent::Inline
    }

    /// What its claim rests on, given that the rival's is made.
    fn conditions(&self, rival: &Claim) -> Vec<u64> {
        // Nothing can read the id of an instance that does not exist.
        if self.is_inline() && rival.handle.is_some() {
            return self.claim.presence.into_iter().collect();
        }
        conditions(self.claim)
    }

    fn fights(&self, reader: &Reader, standard: Standard, rival: &Claim) -> bool {
        let extent = rival.claimant.extent;
        if extent == Extent::Inline {
            return false;
        }
        if standard == Standard::AnyPart && extent == Extent::Part {
            return true;
        }

        // Under conditions that differ, the two may never be made together.
        let (own, other) = (self.conditions(rival), conditions(rival));
        let includes = |all: &[u64], some: &[u64]| some.iter().all(|one| all.contains(one));
        if !includes(&own, &other) && !includes(&other, &own) {
            return false;
        }

        match extent {
            Extent::Name => true,
            Extent::Part => !self.may_hold(reader, rival) && !self.is_pinned(reader, rival),
            Extent::Whole | Extent::Inline => !self.may_agree(reader, rival),
        }
    }

    /// Whether its list has the rival's entry, or should be trusted to.
    fn may_hold(&self, reader: &Reader, rival: &Claim) -> bool {
        let (Some(list), Some(entry)) = (self.claim.claimant.members, rival.claimant.members)
        else {
            return false;
        };
        let site = rival.site(reader.values);
        let (Some(entries), Some(value)) = (&self.entries, site.argument(entry.argument)) else {
            // An entry that is named by the service can only be listed by its handle.
            let own = Identity::of(reader.objects.own(site));
            return match &self.entries {
                Some(entries) if entries.identities.contains(&own) => true,
                Some(entries) => list.repeats_parts && !entries.unknown.is_empty(),
                None => list.repeats_parts,
            };
        };

        let identity = reader.objects.meant(site, entry.ty, &value);
        if identity.is_some_and(|identity| entries.identities.contains(&identity)) {
            return true;
        }

        let may_be_any = is_vague(&value) && !entries.identities.is_empty();
        let may_equal = |listed: &Value| listed.compared_with_old(&value) != Sameness::Different;
        list.repeats_parts && (may_be_any || entries.unknown.iter().any(may_equal))
    }

    /// Whether bounds may leave an autoscaler only the number that is written.
    fn is_pinned(&self, reader: &Reader, rival: &Claim) -> bool {
        let is_pinned_by = |claim: &Claim| {
            let [low, high] = claim
                .claimant
                .bounds?
                .map(|name| claim.read(reader.values, name));
            let (low, high) = (low?, high?);
            let own = self
                .claim
                .read(reader.values, self.claim.claimant.argument?)?;

            let are_bounds_equal = comparable(&low) == comparable(&high)
                || low.differs_in_any_case(&high) == Some(false);
            Some(are_bounds_equal && own.differs_in_any_case(&low) != Some(true))
        };

        [self.claim, rival]
            .into_iter()
            .any(|claim| is_pinned_by(claim) == Some(true))
    }

    fn may_agree(&self, reader: &Reader, rival: &Claim) -> bool {
        let values = reader.values;
        if let (Some(own), Some(other)) = (&self.entries, entries(reader, rival)) {
            return own.identities == other.identities;
        }

        match (content(reader, self.claim), content(reader, rival)) {
            (Some(own), Some(other)) if matches!(rival.claimant.content, Content::Flag(..)) => {
                own.is_unknown() || other.is_unknown() || own == other
            }
            (Some(own), Some(other)) => {
                comparable(&own).is_some_and(|own| comparable(&other) == Some(own))
            }
            _ if self.claim.block.address().ty == rival.block.address().ty => {
                let rest = |claim: &Claim| {
                    let join = claim.claimant.join.argument();
                    let items = claim
                        .block
                        .provider_items()
                        .filter(|item| Some(item.name().text.as_str()) != join);
                    written_values(values, &claim.frame, items).digest()
                };
                rest(self.claim) == rest(rival)
            }
            _ => false,
        }
    }
}

/// Whether it is unknown which object a value names.
fn is_vague(value: &Value) -> bool {
    value.is_unknown() && value.as_handle().is_none_or(|handle| handle.selector != 0)
}

fn entries(reader: &Reader, claim: &Claim) -> Option<Entries> {
    let members = claim.claimant.members?;
    let site = claim.site(reader.values);

    let mut entries = Entries::default();
    let Some(list) = site.argument(members.argument) else {
        return Some(entries);
    };
    for item in list.known_items()? {
        entries
            .identities
            .extend(reader.objects.meant(site, members.ty, &item));
        if is_vague(&item) {
            entries.unknown.push(item);
        }
    }
    Some(entries)
}

fn content(reader: &Reader, claim: &Claim) -> Option<Value> {
    match claim.claimant.content {
        Content::OwnForm => None,
        Content::Argument(path) => claim.read(reader.values, path),
        Content::Flag(path, wanted) => {
            let value = claim
                .read(reader.values, path)
                .unwrap_or(Value::Bool(false));
            let text = value.unmarked().to_text();
            Some(text.map_or(value, |text| Value::Bool(text == wanted)))
        }
    }
}
