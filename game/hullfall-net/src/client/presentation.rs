//! Assembles the view of one tick from the predicted player and the interpolated entities.
//!
//! 1. Each loose body is blended from its predicted pose near the player to its interpolated pose
//!    far away, so that a body is drawn where the player can push it.
//! 2. The player is placed as predicted, and each [teammate](super::teammate) by interpolation.
//! 3. Ragdolls' limbs, which are never sent, are simulated around their pelvises.

use std::collections::BTreeMap;

use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind, Input, MoveId, Power, Settings, Stance};
use anydown::space::Moving;
use anydown::{Level, Pose};
use anydown_rapier::{ActorId, Authority, Physics};
use hullfall_sim::tuning::DT;
use hullfall_sim::{Arena, CharacterId, PlayerId};

use super::interpolation::{InterpolationBuffer, interpolate_pose};
use super::prediction::Prediction;
use super::teammate::Teammate;
use super::{HeistView, PlayerView, TickView};
use crate::protocol::{BodyState, posed_move};

/// A loose body within this many metres of the player is drawn as predicted.
const PREDICTED_BODY_RANGE: f32 = 2.5;
/// A loose body beyond this many metres from the player is drawn as interpolated.
const INTERPOLATED_BODY_RANGE: f32 = 6.0;
/// The fraction of the way to the host's pose that the player's own pelvis moves in each tick.
const PELVIS_SMOOTHING: f32 = 0.4;

/// A player whose position has been decided, but whose limbs have not been simulated.
pub(super) struct PlacedPlayer {
    pub(super) id: CharacterId,
    pub(super) spawn_count: u8,
    pub(super) controller: ControllerKind,
    pub(super) settings: Settings,
    pub(super) character: Character,
    pub(super) input: Input,
    /// The pose of the pelvis, if the player is a ragdoll.
    pub(super) pelvis: Option<Pose>,
    pub(super) power: Option<Power>,
    pub(super) posed_move: Option<MoveId>,
    pub(super) anchor: Option<Vec3>,
}

pub(super) struct Presentation {
    pub(super) teammates: BTreeMap<CharacterId, Teammate>,
    pub(super) bodies: Vec<InterpolationBuffer<BodyState>>,
    /// The pelvis of the player's own ragdoll, extrapolated from the last snapshot.
    pub(super) own_pelvis_target: Option<Pose>,
    /// The pelvis as it is drawn. It is smoothed because the target moves only with each snapshot.
    own_pelvis: Option<Pose>,
    limbs: LimbSimulation,
}

impl Presentation {
    pub(super) fn new(arena: &Arena) -> Self {
        let bodies = arena.level().scene.bodies.iter();
        Self {
            teammates: BTreeMap::new(),
            bodies: bodies.map(|_| InterpolationBuffer::default()).collect(),
            own_pelvis_target: None,
            own_pelvis: None,
            limbs: LimbSimulation {
                physics: arena.fresh_physics(),
                puppets: BTreeMap::new(),
            },
        }
    }

    /// Follows the player into another zone. Only the teammates' snapshots are kept.
    pub(super) fn enter_zone(&mut self, arena: &Arena) {
        let mut teammates = std::mem::take(&mut self.teammates);
        for teammate in teammates.values_mut() {
            teammate.reset_smoothing();
        }
        *self = Self {
            teammates,
            ..Self::new(arena)
        };
    }

    /// Returns the view after the tick that `prediction` has just run.
    pub(super) fn advance(
        &mut self,
        seat: PlayerId,
        prediction: &Prediction,
        interpolation_tick: f64,
        heist: Option<HeistView>,
    ) -> TickView {
        let arena = &prediction.arena;
        let time = prediction.time();
        let bodies = self.place_bodies(prediction, interpolation_tick);
        let mut placed = vec![self.place_own_player(seat, prediction)];
        for (&id, teammate) in &mut self.teammates {
            placed.extend(teammate.place(id, prediction, interpolation_tick, &bodies));
        }
        self.limbs.step(arena.level(), time, &placed, &bodies);
        let mut players = Vec::new();
        let mut dummies = Vec::new();
        for character in &placed {
            match character.id {
                CharacterId::Player(id) => players.push(self.limbs.view(id, character)),
                CharacterId::Dummy(id) => dummies.push(self.limbs.view(id, character)),
            }
        }
        TickView {
            time,
            interpolation_tick,
            players,
            dummies,
            bodies,
            heist,
        }
    }

    fn place_bodies(&mut self, prediction: &Prediction, interpolation_tick: f64) -> Vec<Pose> {
        let player_position = prediction.actor().character.position;
        let mut poses = Vec::new();
        for (states, predicted) in self.bodies.iter_mut().zip(prediction.physics.bodies()) {
            let interpolated =
                interpolate_body(states, interpolation_tick).unwrap_or(predicted.pose);
            let distance = predicted.pose.position.distance(player_position);
            let weight = (distance - PREDICTED_BODY_RANGE)
                / (INTERPOLATED_BODY_RANGE - PREDICTED_BODY_RANGE);
            let weight = weight.clamp(0.0, 1.0);
            poses.push(interpolate_pose(&predicted.pose, &interpolated, weight));
        }
        poses
    }

    fn place_own_player(&mut self, seat: PlayerId, prediction: &Prediction) -> PlacedPlayer {
        self.own_pelvis = match (self.own_pelvis, self.own_pelvis_target) {
            (Some(drawn), Some(target)) => {
                Some(interpolate_pose(&drawn, &target, PELVIS_SMOOTHING))
            }
            (_, target) => target,
        };
        let actor = prediction.actor();
        let mut character = actor.character;
        character.position += prediction.visual_offset.0;
        let collision = prediction.physics.collision(prediction.arena.level());
        PlacedPlayer {
            id: seat.into(),
            spawn_count: prediction.spawn_count,
            controller: actor.controller(),
            settings: *actor.settings(),
            character,
            input: actor.input,
            pelvis: self.own_pelvis,
            power: character.powers.active(),
            posed_move: posed_move(&character),
            anchor: character.powers.anchor(&collision, prediction.time()),
        }
    }
}

fn interpolate_body(states: &mut InterpolationBuffer<BodyState>, tick: f64) -> Option<Pose> {
    let sample = states.sample(tick)?;
    Some(match sample.after {
        Some(after) => interpolate_pose(&sample.before.pose, &after.pose, sample.fraction),
        None => sample.before.pose,
    })
}

/// An actor that is put where a player is drawn, instead of moving by itself.
struct Puppet {
    spawn_count: u8,
    actor_id: ActorId,
}

/// Physics that move only ragdolls' limbs, and have no effect on the game.
struct LimbSimulation {
    physics: Physics,
    puppets: BTreeMap<CharacterId, Puppet>,
}

impl LimbSimulation {
    /// Runs the tick that ends at `time`.
    fn step(&mut self, level: &Level, time: f64, players: &[PlacedPlayer], bodies: &[Pose]) {
        self.remove_stale_puppets(players);
        let mut is_anyone_limp = false;
        for player in players {
            let actor_id = self.pose_puppet(player);
            is_anyone_limp |= player.character.stance == Stance::Ragdoll;
            is_anyone_limp |= self.physics[actor_id].ragdoll_weight() > 0.0;
        }
        if is_anyone_limp {
            for (index, &pose) in bodies.iter().enumerate() {
                self.physics.set_body(index, &Moving::still(pose), true);
            }
            self.physics.step(level, time - DT, DT);
        }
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
    fn view<Id>(&self, id: Id, player: &PlacedPlayer) -> PlayerView<Id> {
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
