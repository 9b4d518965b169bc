//! The sandbox's rules: healing, goals, and the ways to die.

use anydown::motion::Stance;

use super::Game;
use super::zones::Zone;
use crate::tuning::{self, DT};
use crate::{PlayerId, goals};

impl Game {
    /// Applies the sandbox's rules to a player who has just moved. Returns whether they must respawn.
    pub(super) fn apply_sandbox_rules(&mut self, id: PlayerId) -> bool {
        let time = self.time();
        let Some(player) = &mut self.seats[id.index()].player else {
            return false;
        };
        let Some(Zone { arena, physics }) = self.zones.get_mut(&player.zone) else {
            return false;
        };
        let level = arena.level();
        let is_in_kill_zone = goals::is_in_kill_zone(&level.scene, &physics[player.actor], time);
        let character = &mut physics[player.actor].character;
        let is_standing = character.stance != Stance::Ragdoll;
        let is_dead = (is_standing && character.health <= 0.0) || is_in_kill_zone;
        if is_standing {
            let healed = character.health + tuning::SANDBOX_REGEN_RATE * DT as f32;
            character.health = healed.min(tuning::MAX_HEALTH);
        }
        if player.zone == 0 {
            self.goals
                .update(&level.scene, id, character, time, &mut self.events);
        }
        is_dead || player.void_check.step(level, physics, player.actor, time)
    }
}
