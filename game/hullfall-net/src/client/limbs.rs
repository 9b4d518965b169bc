//! The limbs of ragdolls, which are never sent. Each client simulates them around the pelvises that it
//! draws.

use std::collections::BTreeMap;

use anydown::motion::Stance;
use anydown::vehicle::VehicleState;
use anydown_rapier::{ActorId, Authority, Physics};
use hullfall_sim::tuning::DT;
use hullfall_sim::{Arena, CharacterId};

use super::PlayerView;
use super::presentation::{PlacedPlayer, Stage};

/// An actor that is put where a player is drawn, instead of moving by itself.
struct Puppet {
    spawn_count: u8,
    actor_id: ActorId,
}

/// Physics that move only ragdolls' limbs, and have no effect on the game.
pub(super) struct LimbSimulation {
    physics: Physics,
    puppets: BTreeMap<CharacterId, Puppet>,
}

impl LimbSimulation {
    pub(super) fn new(arena: &Arena) -> Self {
        Self {
            physics: arena.fresh_physics(),
            puppets: BTreeMap::new(),
        }
    }

    /// Runs the tick that has just been predicted.
    pub(super) fn step(
        &mut self,
        stage: &Stage<'_>,
        players: &[PlacedPlayer],
        vehicles: &[VehicleState],
    ) {
        self.remove_stale_puppets(players);
        let mut is_anyone_limp = false;
        for player in players {
            let actor_id = self.pose_puppet(player);
            is_anyone_limp |= player.character.stance == Stance::Ragdoll;
            is_anyone_limp |= self.physics[actor_id].ragdoll_weight() > 0.0;
        }
        if !is_anyone_limp {
            return;
        }
        let level = stage.arena.level();
        for (index, motion) in stage.bodies.iter().enumerate() {
            // A body that has been removed stays in its black hole, where no limb reaches it.
            if let Some(motion) = motion {
                self.physics
                    .set_body(index, &motion.after(-DT as f32), true);
            }
        }
        (self.physics.fleet_mut().states_mut()).copy_from_slice(vehicles);
        self.physics.step(level, stage.prediction.time() - DT, DT);
    }

    /// Removes the puppets of players who have left or respawned.
    fn remove_stale_puppets(&mut self, players: &[PlacedPlayer]) {
        let stale = self.puppets.extract_if(.., |&id, puppet| {
            !players
                .iter()
                .any(|player| player.id == id && player.spawn_count == puppet.spawn_count)
        });
        for (_, puppet) in stale {
            self.physics.remove_actor(puppet.actor_id);
        }
    }

    /// Copies `player` to their puppet, which is created if they have none.
    fn pose_puppet(&mut self, player: &PlacedPlayer) -> ActorId {
        let puppet = self.puppets.entry(player.id).or_insert_with(|| Puppet {
            spawn_count: player.spawn_count,
            actor_id: self
                .physics
                .add_actor(player.controller, player.settings, player.character)
                .expect("the settings have been checked"),
        });
        let actor = &mut self.physics[puppet.actor_id];
        actor.character = player.character;
        actor.input = player.input;
        actor.authority = Authority::Shown(player.pelvis);
        if actor.controller() != player.controller || actor.settings() != &player.settings {
            _ = actor.set_controller(player.controller, player.settings);
        }
        puppet.actor_id
    }

    /// Returns `player` with their limbs.
    pub(super) fn view<Id>(&self, id: Id, player: &PlacedPlayer) -> PlayerView<Id> {
        PlayerView {
            id,
            spawn_count: player.spawn_count,
            actor: self.physics[self.puppets[&player.id].actor_id].clone(),
            power: player.power,
            posed_move: player.posed_move,
            anchor: player.anchor,
        }
    }
}
