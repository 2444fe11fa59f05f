//! The players' inputs, as systems see them.

use std::ops::Index;

use ecs_core::Resource;
use ggrs::{InputStatus, PlayerHandle};

/// What each player does in the frame that is being played. Take it as `Res<Inputs<I>>`, and index it by player.
///
/// It is `transient`, since one peer predicts what another knows. To run the systems with no session, collect one from
/// an input for each player.
#[derive(Resource, Clone, Debug)]
#[resource(transient)]
pub struct Inputs<I: Send + Sync + 'static> {
    pub(crate) by_player: Vec<(I, InputStatus)>,
}

impl<I: Send + Sync + 'static> Inputs<I> {
    /// Whether this player's input is known or predicted, or is the default because the player has gone.
    ///
    /// Only `Disconnected` may affect the world. A frame that was predicted rightly is not played again, so peers do not
    /// agree on the other two.
    ///
    /// # Panics
    /// If there is no such player, as indexing does.
    pub fn status(&self, player: PlayerHandle) -> InputStatus {
        self.by_player[player].1
    }

    /// Each player's input, from player 0 up.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &I> {
        self.by_player.iter().map(|(input, _)| input)
    }
}

impl<I: Send + Sync + 'static> Index<PlayerHandle> for Inputs<I> {
    type Output = I;

    fn index(&self, player: PlayerHandle) -> &I {
        &self.by_player[player].0
    }
}

/// Each input counts as `Confirmed`.
impl<I: Send + Sync + 'static> FromIterator<I> for Inputs<I> {
    fn from_iter<T: IntoIterator<Item = I>>(inputs: T) -> Self {
        Self { by_player: inputs.into_iter().map(|input| (input, InputStatus::Confirmed)).collect() }
    }
}
