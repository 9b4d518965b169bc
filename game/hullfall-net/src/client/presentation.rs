//! Assembles the view of one tick from the predicted player and the interpolated entities.
//!
//! 1. Each vehicle's frame is moved to where it is drawn, in a copy of the level. All else is placed
//!    relative to the frames of that copy.
//! 2. Each loose body is blended from its predicted pose near the player to its interpolated pose
//!    far away, so that a body is drawn where the player can push it.
//! 3. The player is placed as predicted, and each [teammate](super::teammate) by interpolation.
//! 4. Ragdolls' [limbs](super::limbs) are simulated around their pelvises.

use std::collections::BTreeMap;

use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind, Input, MoveId, Power, Settings};
use anydown::space::{Moving, Transfer};
use anydown::vehicle::VehicleState;
use anydown::{Level, Pose};
use hullfall_sim::tuning::DT;
use hullfall_sim::{Arena, CharacterId, PlayerId, Relative};

use super::interpolation::{InterpolationBuffer, interpolate_pose};
use super::limbs::LimbSimulation;
use super::prediction::Prediction;
use super::teammate::Teammate;
use super::{HeistView, TickView, vehicles};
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

/// The world of one tick as it is drawn, in which characters are placed.
#[derive(Clone, Copy)]
pub(super) struct Stage<'a> {
    pub(super) arena: &'a Arena,
    pub(super) prediction: &'a Prediction,
    pub(super) bodies: &'a [Option<Moving>],
}

impl Stage<'_> {
    /// Returns a predicted character, moved along with its `carrier` to where that is drawn.
    pub(super) fn draw(&self, mut character: Character, carrier: Option<usize>) -> Character {
        let fleet = self.prediction.physics.fleet();
        if let Some(index) = carrier
            && let Some(drawn) = (self.arena.level())
                .frame_at(fleet.vehicles()[index].frame(), self.prediction.time())
        {
            character.transfer(&Transfer::new(fleet.states()[index].moving(), drawn));
        }
        character
    }
}

pub(super) struct Presentation {
    /// The player's zone, with each vehicle where it is drawn.
    pub(super) arena: Arena,
    pub(super) teammates: BTreeMap<CharacterId, Teammate>,
    pub(super) bodies: Vec<InterpolationBuffer<Option<BodyState>>>,
    /// The pelvis of the player's own ragdoll, extrapolated from the last snapshot.
    pub(super) own_pelvis_target: Option<Relative>,
    /// The pelvis as it is drawn. It is smoothed because the target moves only with each snapshot.
    own_pelvis: Option<Relative>,
    limbs: LimbSimulation,
}

impl Presentation {
    pub(super) fn new(arena: &Arena) -> Self {
        let bodies = arena.level().scene.bodies.iter();
        Self {
            arena: arena.clone(),
            teammates: BTreeMap::new(),
            bodies: bodies.map(|_| InterpolationBuffer::default()).collect(),
            own_pelvis_target: None,
            own_pelvis: None,
            limbs: LimbSimulation::new(arena),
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
        let vehicles = self.place_vehicles(prediction);
        let pelvis = self.place_own_pelvis(prediction.time());
        let bodies = self.place_bodies(prediction, interpolation_tick);
        let stage = Stage {
            arena: &self.arena,
            prediction,
            bodies: &bodies,
        };
        let mut placed = vec![place_own_player(seat, &stage, pelvis)];
        for (&id, teammate) in &mut self.teammates {
            let teammate = teammate.place(id, &stage, interpolation_tick, &placed[0].character);
            placed.extend(teammate);
        }
        self.limbs.step(&stage, &placed, &vehicles);
        let mut players = Vec::new();
        let mut dummies = Vec::new();
        for character in &placed {
            match character.id {
                CharacterId::Player(id) => players.push(self.limbs.view(id, character)),
                CharacterId::Dummy(id) => dummies.push(self.limbs.view(id, character)),
            }
        }
        TickView {
            time: prediction.time(),
            interpolation_tick,
            players,
            dummies,
            bodies: bodies.iter().map(|body| Some((*body)?.pose)).collect(),
            vehicles,
            heist,
        }
    }

    /// Brings the level up to date, and returns the vehicles as they are drawn.
    fn place_vehicles(&mut self, prediction: &Prediction) -> Vec<VehicleState> {
        let fleet = prediction.physics.fleet();
        let drawn = prediction.vehicles.drawn(fleet);
        if drawn.is_empty() {
            self.arena = prediction.arena.clone();
            return drawn;
        }
        self.arena.pulse(prediction.tick);
        let level = self.arena.level_mut();
        let end = prediction.time();
        for (vehicle, state) in fleet.vehicles().iter().zip(&drawn) {
            let frame = vehicle.frame();
            let is_continuous = level.frame_at(frame, end).is_some_and(|expected| {
                expected.pose.position.distance(state.pose.position)
                    < vehicles::MAX_SMOOTHED_DISTANCE
            });
            // A pose that is not finite is refused, and the frame then coasts.
            _ = if is_continuous {
                level.move_frame_to(frame, state.pose, end - DT..end)
            } else {
                level.place_frame(frame, state.moving(), end)
            };
        }
        drawn
    }

    fn place_bodies(
        &mut self,
        prediction: &Prediction,
        interpolation_tick: f64,
    ) -> Vec<Option<Moving>> {
        let level = self.arena.level();
        let time = prediction.time();
        let player_position = prediction.actor().character.position;
        let predicted = Relative::of_bodies(prediction.arena.level(), &prediction.physics, time);
        let place = |(states, predicted): (_, Option<Relative>)| {
            let interpolated = interpolate_body(states, interpolation_tick, level, time);
            let Some(predicted) = predicted else {
                return interpolated?;
            };
            let predicted = predicted.in_world(level, time);
            let interpolated = interpolated.unwrap_or(Some(predicted))?;
            let distance = predicted.pose.position.distance(player_position);
            let weight = (distance - PREDICTED_BODY_RANGE)
                / (INTERPOLATED_BODY_RANGE - PREDICTED_BODY_RANGE);
            Some(blend(&predicted, &interpolated, weight.clamp(0.0, 1.0)))
        };
        self.bodies.iter_mut().zip(predicted).map(place).collect()
    }

    /// Moves the pelvis of the player's own ragdoll toward its target, and returns its pose.
    fn place_own_pelvis(&mut self, time: f64) -> Option<Pose> {
        let level = self.arena.level();
        let previous = self.own_pelvis.take();
        let target = self.own_pelvis_target?;
        let from = previous.unwrap_or(target).in_world(level, time);
        let drawn = blend(&from, &target.in_world(level, time), PELVIS_SMOOTHING);
        self.own_pelvis = Some(Relative::new(&drawn, target.frame, level, time));
        Some(drawn.pose)
    }
}

fn place_own_player(seat: PlayerId, stage: &Stage<'_>, pelvis: Option<Pose>) -> PlacedPlayer {
    let prediction = stage.prediction;
    let actor = prediction.actor();
    let mut character = stage.draw(actor.character, prediction.carrier);
    character.position += prediction.visual_offset.0;
    let collision = prediction.physics.collision(stage.arena.level());
    PlacedPlayer {
        id: seat.into(),
        spawn_count: prediction.spawn_count,
        controller: actor.controller(),
        settings: *actor.settings(),
        character,
        input: actor.input,
        pelvis,
        power: character.powers.active(),
        posed_move: posed_move(&character),
        anchor: character.powers.anchor(&collision, prediction.time()),
    }
}

fn blend(from: &Moving, to: &Moving, fraction: f32) -> Moving {
    Moving {
        pose: interpolate_pose(&from.pose, &to.pose, fraction),
        velocity: from.velocity.lerp(to.velocity, fraction),
        spin: from.spin.lerp(to.spin, fraction),
    }
}

/// Returns a body as it was at `tick`, with its frame where that is at `time`. That is `None` before
/// any snapshot of it, and `Some(None)` while it is removed.
fn interpolate_body(
    states: &mut InterpolationBuffer<Option<BodyState>>,
    tick: f64,
    level: &Level,
    time: f64,
) -> Option<Option<Moving>> {
    let sample = states.sample(tick)?;
    Some(sample.before.map(|before| {
        let before = before.motion.in_world(level, time);
        match sample.after.flatten() {
            Some(after) => blend(
                &before,
                &after.motion.in_world(level, time),
                sample.fraction,
            ),
            None => before,
        }
    }))
}
