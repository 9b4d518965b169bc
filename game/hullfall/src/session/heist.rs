//! Questions about the heist that is being played, and about the local player's part in it.

use hullfall_net::HeistView;
use hullfall_sim::PlayerId;
use hullfall_sim::heist::{Condition, GameMode, Layout, LootState, Phase, PlayerStatus};

use super::Session;

/// A heist whose clock is running, and the sphere that is being raided.
#[derive(Clone, Copy)]
pub(crate) struct Raid<'a> {
    pub(crate) heist: &'a HeistView,
    pub(crate) layout: &'a Layout,
}

impl Session {
    /// Returns the kind of heist that is being played, or `None` in the sandbox.
    pub(crate) fn mode(&self) -> Option<GameMode> {
        self.arena().heist_config().map(|config| config.mode)
    }

    pub(crate) fn is_sandbox(&self) -> bool {
        self.mode().is_none()
    }

    pub(crate) fn heist(&self) -> Option<&HeistView> {
        self.frame.later.heist.as_ref()
    }

    pub(crate) fn heist_phase(&self) -> Option<Phase> {
        self.heist().map(|heist| heist.status.phase)
    }

    /// Returns the raid, while its clock runs and the player is in its sphere's zone.
    pub(crate) fn raid(&self) -> Option<Raid<'_>> {
        let heist = self.heist()?;
        let layout = self.arena().layout()?;
        let is_raiding =
            heist.status.phase == Phase::Raid && heist.status.depth == self.arena().zone();
        is_raiding.then_some(Raid { heist, layout })
    }

    /// Returns the local player's condition, choice and score in the heist.
    pub(crate) fn local_status(&self) -> Option<&PlayerStatus> {
        self.heist()?.status.player(self.local_id())
    }

    /// Returns whether the player has left this sphere by its exit, so that its objectives no longer apply.
    pub(crate) fn has_exited(&self) -> bool {
        self.local_status().is_some_and(|status| status.is_out)
    }

    /// Returns whether the player is only watching, because they are dead or joined too late.
    pub(crate) fn is_spectating(&self) -> bool {
        self.local_status()
            .is_some_and(|status| matches!(status.condition, Condition::Dead(_) | Condition::Late))
    }

    /// Returns whether `player` has their hands full with a piece of loot.
    pub(crate) fn is_carrying(&self, player: PlayerId) -> bool {
        self.heist().is_some_and(|heist| {
            heist
                .loot
                .values()
                .any(|loot| loot.state == LootState::Carried(player))
        })
    }
}
