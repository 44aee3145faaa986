//! What each instance of a block claims.

use super::naming::iam_parent;
use super::objects::{Identity, Objects, Site, comparable};
use super::table::{Claimant, Contest, Extent, Join};
use crate::tags::IgnoredKeys;
use iac_graph::preview::written_values;
use iac_model::{Declaration, Location, Section, Slot};
use iac_sema::{Frame, ScopeId, Values};
use iac_value::{Standing, Value, hash_of};

/// What it costs to make and match the claims of one instance, apart from its expressions.
const CLAIM_STEPS: usize = 20;

/// A block that a row of the table is about.
#[derive(Clone, Copy)]
pub(super) struct Entrant<'a> {
    pub(super) claimant: &'static Claimant,
    pub(super) scope: ScopeId,
    pub(super) block: Declaration<'a>,
}

/// An instance's claim on one setting of one object.
#[derive(Clone)]
pub(crate) struct Claim<'a> {
    pub(crate) claimant: &'static Claimant,
    pub(crate) scope: ScopeId,
    pub(crate) block: Declaration<'a>,
    pub(crate) frame: Frame,
    /// The attribute of the object's resource by which it names the object, if it is a handle.
    pub(crate) handle: Option<&'static str>,
    /// Equal for the claims on one setting of one object.
    pub(super) setting: u64,
    pub(super) selector: u64,
    /// The digests of the unknown values that decide whether the instance exists.
    pub(super) existence: Vec<u64>,
    /// The same, for whether it makes the claim if it does.
    pub(super) presence: Option<u64>,
}

/// Whether an argument or block is there.
enum Presence {
    Absent,
    Sure,
    /// It depends on the unknown value with this digest.
    If(u64),
}

pub(super) struct Reader<'r> {
    pub(super) values: &'r Values<'r>,
    pub(super) objects: &'r Objects,
    pub(super) contest: &'static Contest,
}

impl Reader<'_> {
    pub(super) fn add_claims<'a>(&self, entrant: Entrant<'a>, claims: &mut Vec<Claim<'a>>) {
        if is_given_up(entrant.claimant, entrant.block) {
            return;
        }

        for module in self.values.instances_or_any(entrant.scope) {
            for frame in self.values.frames(module, entrant.block) {
                if !self.values.spend(CLAIM_STEPS) {
                    return;
                }
                self.add_claims_in(entrant, &frame, claims);
            }
        }
    }

    fn add_claims_in<'a>(
        &self,
        entrant: Entrant<'a>,
        frame: &Frame,
        claims: &mut Vec<Claim<'a>>,
    ) -> Option<()> {
        let Entrant {
            claimant,
            scope,
            block,
        } = entrant;
        let site = Site {
            values: self.values,
            frame,
            block,
        };

        if let Some((argument, wanted)) = claimant.condition {
            let value = read(site, argument).unwrap_or(Value::Bool(false));
            if value.unmarked().to_text().ok()? != wanted {
                return None;
            }
        }

        let presence = match claimant.argument {
            Some(name) if !claimant.claims_when_unset => match presence_of(site, name) {
                Presence::Absent => return None,
                Presence::Sure => None,
                Presence::If(digest) => Some(digest),
            },
            _ => None,
        };

        let mut keys = Vec::new();
        for name in claimant.keys {
            keys.push(match read(site, name) {
                Some(value) => comparable(&value)?,
                None => 0,
            });
        }

        let existence = existence(site)?;
        for (identity, handle) in self.objects_of(site, claimant)? {
            claims.push(Claim {
                claimant,
                scope,
                block,
                frame: frame.clone(),
                handle,
                setting: hash_of((identity.object, &keys)),
                selector: identity.selector,
                existence: existence.clone(),
                presence,
            });
        }
        Some(())
    }

    fn objects_of(
        &self,
        site: Site,
        claimant: &Claimant,
    ) -> Option<Vec<(Identity, Option<&'static str>)>> {
        let (objects, ty) = (self.objects, self.contest.object);
        let itself = |object| (Identity::of(object), None);
        let meant = |ty: &str, value: &Value| {
            let handle = value.as_handle().map(|handle| handle.attribute);
            Some((objects.meant(site, ty, value)?, handle))
        };

        let only = match claimant.join {
            Join::Itself if claimant.extent == Extent::Name => itself(objects.by_own_name(site)?),
            Join::Itself => itself(objects.own(site)),
            Join::Argument(name) => meant(ty, &site.argument_or_default(name)?)?,
            Join::Configuration => {
                let region = comparable(&site.argument_or_default("region")?)?;
                itself(hash_of((site.configuration(), region)))
            }
            Join::Path(name) => (objects.at_path(site, ty, &site.argument(name)?)?, None),
            Join::IamParent => {
                let (parent, _) = site.block.address().ty.rsplit_once("_iam_")?;
                meant(parent, &site.argument(iam_parent(parent)?.name)?)?
            }
            Join::Each(name) => {
                let list = site.argument(name)?;
                let items = list.known_items()?;
                return Some(items.iter().filter_map(|item| meant(ty, item)).collect());
            }
        };
        Some(vec![only])
    }
}

impl<'a> Claim<'a> {
    pub(super) fn site<'s>(&'s self, values: &'s Values<'s>) -> Site<'s, 'a> {
        Site {
            values,
            frame: &self.frame,
            block: self.block,
        }
    }

    /// The argument at a path, unless it is not set.
    pub(crate) fn read(&self, values: &Values, path: &str) -> Option<Value> {
        read(self.site(values), path)
    }

    /// The name of the inline argument that makes the claim, or else that of the block.
    pub(crate) fn location(&self) -> Location {
        let name = self.claimant.inline_argument();
        let mut items = self.block.provider_items();

        match items.find(|item| Some(item.name().text.as_str()) == name) {
            Some(item) => item.file.at(item.name().span),
            None => self.block.location(),
        }
    }
}

/// Whether `ignore_changes` leaves the setting to others.
fn is_given_up(claimant: &Claimant, block: Declaration) -> bool {
    if matches!(claimant.extent, Extent::Part | Extent::Name) {
        return false;
    }

    let list = claimant.members.map(|members| members.argument);
    match claimant.argument.or(list).or(claimant.content.argument()) {
        Some(path) => {
            let names: Vec<&str> = path.split("[0].").collect();
            IgnoredKeys::of(block, &names).whole().is_some()
        }
        None => block.ignores_all_changes(),
    }
}

/// The argument at a path. Of several nested blocks on the way, the first is taken.
fn read(site: Site, path: &str) -> Option<Value> {
    let mut names = path.split('.');
    let first = names.next()?;

    let items = site
        .block
        .provider_items()
        .filter(|item| item.name().text == first);
    let mut value = written_values(site.values, site.frame, items)
        .attribute(first)
        .ok()?;
    for name in names {
        if value.is_unknown() {
            break;
        }

        let row = value.unmarked().items().ok()?.first()?.clone();
        value = if row.is_unknown() {
            row
        } else {
            row.attribute(name).ok()?
        };
    }
    (!value.is_null()).then_some(value)
}

fn presence_of(site: Site, name: &str) -> Presence {
    let mut presence = Presence::Absent;
    if let Some(value) = site.argument(name) {
        return if value.may_be_null() {
            Presence::If(value.digest())
        } else {
            Presence::Sure
        };
    }

    for item in site
        .block
        .provider_items()
        .filter(|item| item.name().text == name)
    {
        let Some(nested) = item.nested() else {
            continue;
        };
        if nested.section != Section::Dynamic {
            return Presence::Sure;
        }

        let Some(written) = nested.get(Slot::DynamicForEach) else {
            continue;
        };
        let collection = site.values.evaluate_in(site.frame, &written.node.value);
        if collection
            .known_items()
            .is_some_and(|items| !items.is_empty())
        {
            return Presence::Sure;
        }
        if collection.is_unknown() {
            presence = Presence::If(collection.keys_or_whole().digest());
        }
    }
    presence
}

/// `None` if the instances could not be worked out at all.
fn existence(site: Site) -> Option<Vec<u64>> {
    let mut conditions = Vec::new();
    for keys in site.values.unknown_keys_around(site.frame, site.block) {
        if keys.standing() != Standing::Kept || !keys.has_unknown() {
            return None;
        }
        conditions.push(keys.digest());
    }
    Some(conditions)
}
