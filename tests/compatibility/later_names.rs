//! As `names.rs`, for more items: their paths, the traits that they implement, and `crate = path`.

use std::fmt::Display;
use std::hash::Hash;
use std::iter::FusedIterator;
use std::ops::{Deref, DerefMut};
use std::str::FromStr;

use ecs_core::query::{EachIter, EachIterMut, LinkGroup};
use ecs_core::{Divergence, Frame, InboxIter, LinkInfo, ReadOnlyData, RegistryEntry, Step, SystemInfo};
use ecs_explorer::{Explorer, ExplorerBuilder};
use serde::de::DeserializeOwned;

use crate::*;

in_both! {
    CustomStage DespawnOnEnter Difference Each EachMut EvenDisabled Inbox Nearest OnDiscard OnInsert SingleLink
    SystemParam Targeted TrackedResource Via
}

implement! {
    [Copy + Debug + Eq + Send + Sync] Step, LinkInfo, RegistryEntry;
    [Hash] Step;
    [Clone + Debug + Eq + Send + Sync] Difference, Divergence, SystemInfo, DespawnOnEnter<u8>;
    [Display] Step, Difference, Divergence;
    [FromStr<Err = Error>] Matcher;
    [Debug + Send] Frame, Explorer;
    [Clone + Debug + Send + Sync] ExplorerBuilder, InboxIter<Ping>, LinkGroup<u8>, EachIter<dyn Debug>;
    [Debug + Send + Sync] Targeted<Ping>, EachMut<dyn Debug>, EachIterMut<dyn Debug>;
    [Copy + Debug + Send + Sync + SystemParam]
        Inbox<Ping>, Each<dyn Debug>, EvenDisabled<&Health>, Via<ChildOf, &Health>, Nearest<ChildOf, &Health>;
    [ReadOnlyData] Each<dyn Debug>, EvenDisabled<&Health>, Via<ChildOf, &Health>, Nearest<ChildOf, &Health>;
    [QueryData + SystemParam] EachMut<dyn Debug>, EvenDisabled<&mut Health>;
    [DerefMut<Target = u8> + From<u8>] EvenDisabled<u8>, Via<ChildOf, u8>, Nearest<ChildOf, u8>;
    [Event + Copy + Debug] OnInsert<Health>, OnDiscard<Health>;
    [Event + Deref<Target = Ping>] Targeted<Ping>;
    [FusedIterator + ExactSizeIterator + DoubleEndedIterator] InboxIter<Ping>, LinkGroup<u8>;
    [FusedIterator] EachIter<dyn Debug>, EachIterMut<dyn Debug>;
    [Mutable + Spawnable + ecs_core::CloneBundle + Serialize + DeserializeOwned] DespawnOnEnter<Mode>;
}

/// What each trait implies, for generic code.
fn supertraits<L: SingleLink, S: CustomStage, R: TrackedResource>() {
    fn implied<Both: 'static, C: Component, R: Resource>() {}
    implied::<(L, S), L::Holder, R>();
}

/// A user who reaches the library through another crate, and imports nothing.
mod renamed {
    mod engine {
        pub use ::ecs_core as ecs;
    }
    use engine::ecs;

    #[derive(ecs::Stage)]
    #[stage(crate = engine::ecs, rate = 3)]
    pub struct March;

    #[derive(ecs::SystemParam)]
    #[system_param(crate = engine::ecs)]
    pub struct Drum<'w>(ecs::ResMut<'w, crate::Score>);

    #[ecs::system(crate = engine::ecs, stage = March)]
    pub fn beat(mut drum: Drum) {
        drum.0.0 += 1;
    }
}

#[test]
fn a_stage_and_a_parameter_take_the_path_of_the_library() -> Outcome {
    let mut world = World::new();
    world.insert_resource(Score(0));
    Schedule::builder().with::<renamed::beat>().build(&mut world)?.run(&mut world, SECOND)?;
    assert_eq!(world.resource(), Some(&Score(3)));
    Ok(())
}

#[test]
fn a_matcher_is_parsed_as_any_text_is() -> Outcome {
    let mut world = World::new();
    let living = world.spawn(Health(1));
    world.spawn((Health(1), Frozen));
    gives("Health, !Frozen".parse::<Matcher>()?.entities(&world), &[living]);
    Ok(())
}

#[test]
fn the_explorer_runs_and_pauses_a_game() -> Result<(), Box<dyn std::error::Error>> {
    // This one takes the usual port and writes its token beside the program, so it is only named.
    let _: fn() -> std::io::Result<Explorer> = Explorer::open;
    let builder: ExplorerBuilder = Explorer::builder().port(0_u16).token_file(None::<std::path::PathBuf>);
    let opened: std::io::Result<Explorer> = builder.history(true).history_bytes(1_usize << 20).paused(true).open();
    let (mut explorer, mut world) = (opened?, World::new());
    let mut schedule =
        Schedule::builder().with_fn("hatch", |mut commands: Commands| _ = commands.spawn(())).build(&mut world)?;
    let address: &str = explorer.address();
    assert!(address.starts_with("http://"));

    is::<Outcome>(explorer.run(&mut schedule, &mut world, SECOND), Ok(()));
    is::<(bool, bool, usize)>((explorer.is_paused(), explorer.will_begin_frame(), world.len()), (true, false, 0));
    let () = explorer.set_paused(false);
    explorer.run(&mut schedule, &mut world, SECOND)?;
    assert_eq!(world.len(), 1);
    Ok(())
}
