//! The ragdoll that replaces a character who has been knocked down.
//!
//! On each step of a ragdoll that this machine owns:
//!
//! 1. Each part gets the character's gravity, and any change that the game made to its velocity.
//! 2. Rapier moves the parts.
//! 3. A raycast along the path of the pelvis detects tunnelling, which the next step undoes.
//! 4. The character follows the pelvis.
//!
//! If another machine owns the ragdoll, its pelvis is kinematic and its limbs hang from that.

mod get_up;
mod part;
mod posture;
mod spawn;

use anydown::collision::Ray;
use anydown::glam::Vec3;
use anydown::motion::{Character, Events, Input, Settings, Surroundings};
use anydown::{Level, Pose};
use rapier3d::prelude::{RigidBodyHandle, RigidBodyType};

pub(crate) use self::get_up::GetUpBlend;
pub use self::part::Part;
pub use self::posture::Posture;

use crate::convert::{from_rapier, to_rapier};
use crate::engine::Engine;

/// The distance beyond the pelvis that the raycast for tunnelling reaches, in metres.
const TUNNELLING_RAY_MARGIN: f32 = 0.02;
/// The distance before the surface at which a pelvis that has tunnelled is put back, in metres.
const TUNNELLING_CLEARANCE: f32 = 0.1;
/// The fraction of its position error that a remote pelvis corrects in each step.
const POSITION_CORRECTION: f32 = 0.25;
/// The fraction of its rotation error that a remote pelvis corrects in each step.
const ROTATION_CORRECTION: f32 = 0.375;
/// If a remote pelvis moves farther than this in one step, its limbs are teleported too, in metres.
const TELEPORT_DISTANCE: f32 = 1.2;

#[derive(Clone, Debug)]
pub(crate) struct Ragdoll {
    /// The body of each part, in the order of [`Part::ALL`].
    pub(crate) bodies: Vec<RigidBodyHandle>,
    /// The pose of each part after the last step, in world space.
    posture: Posture,
    /// The character's velocity after the last step. The game may have changed it since.
    last_velocity: Vec3,
    /// The correction to apply to the bodies before the next step.
    tunnelling_fix: Option<TunnellingFix>,
    /// The last position of the pelvis that another machine has sent.
    last_remote_position: Option<Vec3>,
}

/// The correction of a ragdoll whose pelvis has passed through the ground.
#[derive(Clone, Copy, Debug)]
struct TunnellingFix {
    /// The translation that takes every part back.
    offset: Vec3,
    /// The new velocity of every part, which no longer points into the ground.
    velocity: Vec3,
}

impl Ragdoll {
    /// Creates a ragdoll that moves with `character`. It starts in `posture` if there is room.
    pub(crate) fn new(
        engine: &mut Engine,
        level: &Level,
        posture: &Posture,
        character: &Character,
        settings: &Settings,
    ) -> Self {
        let posture = spawn::start_posture(level, engine.time, posture, character, settings);
        Self {
            bodies: spawn::spawn_bodies(engine, &posture, character, settings),
            posture,
            last_velocity: character.velocity,
            tunnelling_fix: None,
            last_remote_position: None,
        }
    }

    pub(crate) fn posture(&self) -> Posture {
        self.posture
    }

    /// Copies the pose of each part from rapier.
    pub(crate) fn read_posture(&mut self, engine: &Engine) {
        for (&part, &body) in Part::ALL.iter().zip(&self.bodies) {
            self.posture[part] = from_rapier(engine.world.bodies[body].position());
        }
    }

    /// Prepares a step in which the pelvis follows `target`, and the limbs hang from it in
    /// `gravity`.
    pub(crate) fn follow_remote_pelvis(
        &mut self,
        engine: &mut Engine,
        gravity: Vec3,
        target: Option<Pose>,
    ) {
        self.set_gravity(engine, gravity);
        let Some(target) = target else {
            return;
        };
        if !target.position.is_finite() || !target.rotation.is_normalized() {
            return;
        }
        // The pelvis moves as the target does, and corrects only a fraction of any error, so that a
        // late target does not jerk it.
        let target_travel = self
            .last_remote_position
            .map_or(Vec3::ZERO, |last| target.position - last);
        self.last_remote_position = Some(target.position);
        let current = self.posture[Part::Pelvis];
        let next = Pose {
            position: (current.position + target_travel).lerp(target.position, POSITION_CORRECTION),
            rotation: current.rotation.slerp(target.rotation, ROTATION_CORRECTION),
        };
        if next.position.distance(current.position) > TELEPORT_DISTANCE {
            for &handle in &self.bodies {
                let body = &mut engine.world.bodies[handle];
                body.set_translation(body.translation() + next.position - current.position, true);
            }
        }
        let pelvis = &mut engine.world.bodies[self.pelvis_body()];
        pelvis.set_body_type(RigidBodyType::KinematicPositionBased, true);
        pelvis.set_next_kinematic_position(to_rapier(&next));
    }

    /// Gives the parts the character's gravity, and any change that the game made to its velocity.
    pub(crate) fn before_step(&mut self, engine: &mut Engine, character: &Character) {
        self.set_gravity(engine, character.gravity);
        let mut velocity_change = character.velocity - self.last_velocity;
        if !velocity_change.is_finite() {
            velocity_change = Vec3::ZERO;
        }
        if let Some(fix) = self.tunnelling_fix.take() {
            for &handle in &self.bodies {
                let body = &mut engine.world.bodies[handle];
                body.set_translation(body.translation() + fix.offset, true);
                body.set_linvel(fix.velocity + velocity_change, true);
            }
        } else if velocity_change != Vec3::ZERO {
            for &handle in &self.bodies {
                let body = &mut engine.world.bodies[handle];
                body.set_linvel(body.linvel() + velocity_change, true);
            }
        }
    }

    /// Reads the result of rapier's step, and moves the character to the pelvis.
    pub(crate) fn after_step(
        &mut self,
        engine: &Engine,
        character: &mut Character,
        settings: &Settings,
        input: &Input,
        surroundings: &Surroundings<'_>,
    ) -> Events {
        let start = self.posture[Part::Pelvis].position;
        self.read_posture(engine);
        let end = self.posture[Part::Pelvis].position;
        let mut velocity = engine.world.bodies[self.pelvis_body()].linvel();
        if let Some(fix) = detect_tunnelling(start, end, velocity, surroundings) {
            self.posture = self.posture.placed(&Pose::at(fix.offset));
            self.tunnelling_fix = Some(fix);
            velocity = fix.velocity;
        }
        let pelvis = self.posture[Part::Pelvis].position;
        let events = character.follow_ragdoll(pelvis, velocity, settings, input, surroundings);
        self.last_velocity = character.velocity;
        events
    }

    fn pelvis_body(&self) -> RigidBodyHandle {
        self.bodies[Part::Pelvis as usize]
    }

    fn set_gravity(&self, engine: &mut Engine, gravity: Vec3) {
        for &body in &self.bodies {
            engine.gravity.set_fixed(body, Some(gravity));
        }
    }
}

/// Returns a correction if a pelvis that moved from `start` to `end` has passed into the ground.
///
/// Joints can drag a part through a thin wall, in spite of continuous collision detection.
fn detect_tunnelling(
    start: Vec3,
    end: Vec3,
    velocity: Vec3,
    surroundings: &Surroundings<'_>,
) -> Option<TunnellingFix> {
    let travel = end - start;
    let path = Ray::new(start, travel, travel.length() + TUNNELLING_RAY_MARGIN);
    let end_time = surroundings.time + surroundings.dt;
    let hit = surroundings.collision.cast(&path, end_time)?;
    let relative_travel = travel - hit.velocity * surroundings.dt as f32;
    let has_tunnelled = !hit.loose && hit.distance > 0.0 && relative_travel.dot(hit.normal) < 0.0;
    if !has_tunnelled {
        return None;
    }
    let safe_position = path.at((hit.distance - TUNNELLING_CLEARANCE).max(0.0));
    let inward_speed = (velocity - hit.velocity).dot(hit.normal).min(0.0);
    Some(TunnellingFix {
        offset: safe_position - end,
        velocity: velocity - hit.normal * inward_speed,
    })
}
