//! How a component or a resource describes its `#[entity_link]` fields.

use crate::entity::id::Entity;
use crate::util::const_for::const_for;

/// What happens to a link's holder when its target dies, from the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum OnDead {
    /// The field drops the link.
    Clear,
    /// The component or resource goes.
    Remove,
    /// The entity goes.
    Despawn,
}

/// One `#[entity_link]` field.
#[derive(Clone, Copy)]
pub struct LinkField {
    /// Its name or number. Variants of an enum may share one.
    pub name: &'static str,
    /// `None` under `policy = check_source`, which does not follow the target.
    pub on_dead: Option<OnDead>,
    /// [`EntityLinks::SINGLE`](crate::EntityLinks::SINGLE).
    pub single: bool,
    /// Whether it is a set or a map, which loses a key without being read whole.
    pub keyed: bool,
    /// Whether a loop is refused.
    pub acyclic: bool,
    /// Whether a new source displaces the old.
    pub exclusive: bool,
}

impl LinkField {
    /// Whether each names at most one entity.
    pub(crate) const fn are_single(fields: &[Self]) -> bool {
        const_for!(field in fields => { if !field.single { return false; } });
        true
    }

    /// Whether the death of a target does no more than drop its link, with no need to read a field whole.
    pub(crate) const fn are_only_cleared(fields: &[Self]) -> bool {
        const_for!(field in fields => {
            if field.is_sequence() || !matches!(field.on_dead, None | Some(OnDead::Clear)) { return false; }
        });
        true
    }

    /// Whether dropping one link means reading the field whole, and may drop others along with its element.
    #[inline]
    pub(crate) const fn is_sequence(&self) -> bool {
        !self.single && !self.keyed
    }
}

/// An `#[entity_link]` field, from [`ComponentInfo::links`](crate::ComponentInfo::links).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkInfo {
    field: &'static str,
    on_dead: Option<&'static str>,
}

impl LinkInfo {
    pub(super) fn of(link: &LinkField) -> Self {
        let on_dead = link.on_dead.map(|on_dead| match on_dead {
            OnDead::Clear => "clear",
            OnDead::Remove => "remove",
            OnDead::Despawn => "despawn",
        });
        Self { field: link.name, on_dead }
    }

    /// The field's name or number.
    pub fn field(&self) -> &'static str {
        self.field
    }

    /// What happens when the target dies, as the attribute spells it: `clear`, `remove` or `despawn`. `None` for a link
    /// that does not follow its target.
    pub fn on_dead(&self) -> Option<&'static str> {
        self.on_dead
    }
}

/// The link fields of a component or a resource, which are known by their place in `LINKS`.
/// `Of` tells the two apart, for a type that is both.
#[diagnostic::on_unimplemented(
    message = "`{Self}` needs `#[derive(Component)]` or `#[derive(Resource)]`, in place of an `impl` by hand",
    label = "not derived"
)]
pub trait LinkFields<Of> {
    /// Every field that is not skipped.
    const LINKS: &'static [LinkField] = &[];

    /// Calls `visit` with each entity that one field names, if the value has that field now.
    fn visit_field(&self, _field: u16, _visit: &mut impl FnMut(Entity)) {}

    /// Drops one link of a field that is `keyed`.
    fn remove_field_key(&mut self, _field: u16, _key: Entity) {}

    /// [`EntityLinks::update_links`](crate::EntityLinks::update_links) on one field, if the value has that field now.
    fn update_field(&mut self, _field: u16, _update: &mut impl FnMut(Entity) -> Option<Entity>) -> bool {
        true
    }
}

/// The bits of the entity that a field names, or 0 for none. `None` if it names several.
#[inline(always)]
pub(crate) fn single_link<Of>(value: &impl LinkFields<Of>, field: u16) -> Option<u64> {
    let (mut bits, mut count) = (0, 0_usize);
    value.visit_field(field, &mut |target| {
        bits = target.to_bits();
        count += 1;
    });
    (count <= 1).then_some(bits)
}

/// Drops a field's links to `targets`, which are in order. Gives how many it met, or `None` if it could not drop them.
#[inline(always)]
pub(crate) fn drop_links<Of, T: LinkFields<Of>>(value: &mut T, field: u16, targets: &[Entity]) -> Option<usize> {
    if T::LINKS[usize::from(field)].keyed {
        targets.iter().for_each(|&target| value.remove_field_key(field, target));
        return Some(targets.len());
    }
    let mut dropped = 0;
    let mut keep_unless = |named, is_target: bool| {
        dropped += usize::from(is_target);
        (!is_target).then_some(named)
    };
    let is_done = match *targets {
        [only] => value.update_field(field, &mut |named| keep_unless(named, named == only)),
        _ => value.update_field(field, &mut |named| keep_unless(named, targets.binary_search(&named).is_ok())),
    };
    is_done.then_some(dropped)
}
