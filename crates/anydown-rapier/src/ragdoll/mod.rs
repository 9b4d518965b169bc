//! The ragdoll that replaces a character who has been knocked down.
//!
//! [`Figure`](anydown::animation::Figure) decides everything but the dynamics. On each step of a
//! ragdoll that this machine owns:
//!
//! 1. Each part gets the character's gravity, and any correction that the figure has made.
//! 2. Rapier moves the parts.
//! 3. The figure undoes any tunnelling, and the character follows the pelvis.
//!
//! If another machine owns the ragdoll, its pelvis is kinematic and its limbs hang from that.

mod part;
mod posture;
mod rig;
mod spawn;

use std::sync::Arc;

use anydown::animation::PartState;
use anydown::glam::Vec3;
use anydown::motion::{Character, Events, Input, Settings, Surroundings};
use anydown::space::Transfer;
use anydown::{Level, Pose};
use rapier3d::prelude::{RigidBodyHandle, RigidBodyType};

pub use self::part::Part;
pub use self::posture::Posture;
pub(crate) use self::rig::Rig;

use crate::convert::{from_rapier, to_rapier};
use crate::engine::Engine;

/// The fraction of its position error that a remote pelvis corrects in each step.
const POSITION_CORRECTION: f32 = 0.25;
/// The fraction of its rotation error that a remote pelvis corrects in each step.
const ROTATION_CORRECTION: f32 = 0.375;
/// If a remote pelvis moves away from its limbs by more than this many of its radii in one step, its limbs are
/// teleported too.
const TELEPORT_RADII: f32 = 7.5;

/// The rigid bodies of an actor's [`Rig`].
#[derive(Clone, Debug)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Ragdoll {
    /// The body of each part, starting with the pelvis.
    pub(crate) bodies: Vec<RigidBodyHandle>,
    /// The last position of the pelvis that another machine has sent.
    last_remote_position: Option<Vec3>,
}

impl Ragdoll {
    /// Creates a ragdoll that moves with `character`, in the pose that its rig is drawn in.
    pub(crate) fn new(
        engine: &mut Engine,
        level: &Level,
        rig: &mut Rig,
        character: &Character,
        settings: &Settings,
    ) -> Self {
        let figure = rig.figure_of_height(settings.height);
        let ragdoll = Arc::clone(figure.ragdoll());
        let fall = figure.fall(character, settings, &level.world, engine.time);
        Self {
            bodies: spawn::spawn_bodies(engine, ragdoll.parts(), fall, settings.mass),
            last_remote_position: None,
        }
    }

    /// Takes the pelvis that another machine has sent along with a frame that jumps.
    pub(crate) fn transfer(&mut self, transfer: &Transfer) {
        self.last_remote_position = self.last_remote_position.map(|last| transfer.point(last));
    }

    /// Copies the state of each part from rapier.
    pub(crate) fn read_parts(&self, engine: &Engine, rig: &mut Rig) {
        if let Some(figure) = rig.figure_mut() {
            figure.read_parts(self.states(engine));
        }
    }

    /// Prepares a step in which the pelvis follows `target`, and the limbs hang from it in
    /// `gravity`.
    pub(crate) fn follow_remote_pelvis(
        &mut self,
        engine: &mut Engine,
        rig: &mut Rig,
        gravity: Vec3,
        target: Option<Pose>,
    ) {
        self.set_gravity(engine, gravity);
        let (Some(target), Some(figure)) = (target, rig.figure_mut()) else {
            return;
        };
        if !target.position.is_finite() || !target.rotation.is_normalized() {
            return;
        }
        let part = &figure.ragdoll().parts()[0];
        let target = part.body_pose(&target);
        // The pelvis moves as the target does, and corrects only a fraction of any error, so that a
        // late target does not jerk it.
        let target_travel = self
            .last_remote_position
            .map_or(Vec3::ZERO, |last| target.position - last);
        self.last_remote_position = Some(target.position);
        let current = from_rapier(engine.world.bodies[self.bodies[0]].position());
        let next = Pose {
            position: (current.position + target_travel).lerp(target.position, POSITION_CORRECTION),
            rotation: current.rotation.slerp(target.rotation, ROTATION_CORRECTION),
        };
        // In a moving frame, the limbs already keep pace with the pelvis.
        let jump = next.position - current.position - self.limb_travel(engine);
        if jump.length() > TELEPORT_RADII * part.capsule().radius {
            for &handle in &self.bodies {
                let body = &mut engine.world.bodies[handle];
                body.set_translation(body.translation() + jump, true);
            }
        }
        let pelvis = &mut engine.world.bodies[self.bodies[0]];
        pelvis.set_body_type(RigidBodyType::KinematicPositionBased, true);
        pelvis.set_next_kinematic_position(to_rapier(&next));
    }

    /// Gives the parts the character's gravity, and the figure's corrections.
    pub(crate) fn before_step(&self, engine: &mut Engine, rig: &mut Rig, character: &Character) {
        self.set_gravity(engine, character.gravity);
        let corrected = rig.figure_mut().and_then(|f| f.before_step(character));
        for (&handle, state) in self.bodies.iter().zip(corrected.unwrap_or_default()) {
            let body = &mut engine.world.bodies[handle];
            body.set_position(to_rapier(&state.pose), true);
            body.set_linvel(state.velocity, true);
            body.set_angvel(state.spin, true);
        }
    }

    /// Reads the result of rapier's step, and moves the character to the pelvis.
    pub(crate) fn after_step(
        &self,
        engine: &Engine,
        rig: &mut Rig,
        character: &mut Character,
        settings: &Settings,
        input: &Input,
        surroundings: &Surroundings<'_>,
    ) -> Events {
        let Some(figure) = rig.figure_mut() else {
            return Events::default();
        };
        figure.after_step(
            self.states(engine),
            character,
            settings,
            input,
            surroundings,
        )
    }

    /// Returns how far the limbs' mean velocity takes them in a step.
    fn limb_travel(&self, engine: &Engine) -> Vec3 {
        let limbs = &self.bodies[1..];
        let velocities = limbs.iter().map(|&limb| engine.world.bodies[limb].linvel());
        velocities.sum::<Vec3>() / limbs.len().max(1) as f32
            * engine.world.integration_parameters.dt
    }

    fn states(&self, engine: &Engine) -> impl Iterator<Item = PartState> {
        self.bodies.iter().map(|&handle| {
            let body = &engine.world.bodies[handle];
            PartState {
                pose: from_rapier(body.position()),
                velocity: body.linvel(),
                spin: body.angvel(),
            }
        })
    }

    fn set_gravity(&self, engine: &mut Engine, gravity: Vec3) {
        for &body in &self.bodies {
            engine.gravity.set_fixed(body, Some(gravity));
        }
    }
}
