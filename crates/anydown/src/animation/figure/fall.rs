//! The state of a ragdoll that a physics engine is moving.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Animation, guard};
use crate::animation::hierarchy::relative_to;
use crate::animation::{PartJoint, Ragdoll, RagdollPart};
use crate::collision::Collision;
use crate::motion::{Character, Events, Input, Settings, Surroundings};
use crate::space::{Pose, Transfer, quat};

/// The size of the body for which a topple rate is given, in metres.
const HUMAN_SIZE: f32 = 1.8;
/// The greatest speed that a part takes from the animation, in body sizes a second. Anything faster
/// is a cut between clips.
const MAX_ANIMATED_SPEED: f32 = 8.0;
/// The greatest spin that a part takes from the animation, in radians a second.
const MAX_ANIMATED_SPIN: f32 = 30.0;

/// The state of one part's rigid body, in world space. Its origin is its centre of mass.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartState {
    /// The position and rotation.
    pub pose: Pose,
    /// The linear velocity, in m/s.
    pub velocity: Vec3,
    /// The angular velocity, in radians a second.
    pub spin: Vec3,
}

/// A ragdoll in motion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fall {
    pub(super) parts: Vec<PartState>,
    /// The pose of each part before the last step.
    pub(super) previous: Vec<Pose>,
    /// The pose of each of the skeleton's joints in the frame of the part that it moves with.
    pub(super) offsets: Vec<Pose>,
    joints: Vec<Option<PartJoint>>,
    /// The character's position after the last step. The game may have changed it since.
    last_position: Vec3,
    /// The character's velocity after the last step. The game may have changed it since.
    last_velocity: Vec3,
    /// Whether `parts` has been changed since the engine last had it.
    is_corrected: bool,
}

impl Fall {
    /// The friction coefficient to give each part.
    pub const FRICTION: f32 = 0.9;
    /// The angular damping to give each part, per second.
    pub const ANGULAR_DAMPING: f32 = 1.5;
    /// The damping of rotation to give each joint, per second.
    pub const JOINT_DAMPING: f32 = 4.0;

    pub(super) fn new(
        ragdoll: &Ragdoll,
        animation: &Animation,
        character: &Character,
        settings: &Settings,
        collision: &dyn Collision,
        time: f64,
    ) -> Self {
        let frame = Pose::new(character.position, character.rotation());
        let mut pose: Vec<Pose> = animation.pose.iter().map(|p| frame.then(p)).collect();
        guard::bring_into_sight(ragdoll, &mut pose, character, settings, collision, time);

        let mut parts = animated_states(ragdoll, animation);
        for (state, part) in parts.iter_mut().zip(ragdoll.parts()) {
            state.pose = part.body_pose(&pose[part.bone]);
            state.velocity = frame.rotation * state.velocity + character.velocity;
            state.spin = frame.rotation * state.spin;
        }
        topple(ragdoll, &mut parts, character);

        let fit = |(part, state): (&RagdollPart, &PartState)| {
            let joint = part.joint?;
            Some(joint.fitted(&parts[joint.parent].pose, &state.pose))
        };
        let offset = |(pose, &owner): (_, &usize)| relative_to(&parts[owner].pose, pose);
        Self {
            previous: parts.iter().map(|state| state.pose).collect(),
            offsets: pose.iter().zip(&ragdoll.owners).map(offset).collect(),
            joints: ragdoll.parts().iter().zip(&parts).map(fit).collect(),
            parts,
            last_position: character.position,
            last_velocity: character.velocity,
            is_corrected: false,
        }
    }

    /// Returns the state of each of the ragdoll's parts.
    pub fn parts(&self) -> &[PartState] {
        &self.parts
    }

    /// Returns the joint of each part to its parent, fitted to the pose in which the fall began.
    pub fn joints(&self) -> &[Option<PartJoint>] {
        &self.joints
    }

    pub(super) fn before_step(&mut self, character: &Character) -> Option<&[PartState]> {
        let displacement = character.position - self.last_position;
        let velocity_change = character.velocity - self.last_velocity;
        let is_changed = displacement != Vec3::ZERO || velocity_change != Vec3::ZERO;
        if is_changed && (displacement + velocity_change).is_finite() {
            for state in &mut self.parts {
                state.pose.position += displacement;
                state.velocity += velocity_change;
            }
            self.last_position = character.position;
            self.last_velocity = character.velocity;
            self.is_corrected = true;
        }
        std::mem::take(&mut self.is_corrected).then_some(&self.parts)
    }

    pub(super) fn read_parts(&mut self, states: impl IntoIterator<Item = PartState>) {
        for ((part, previous), state) in self.parts.iter_mut().zip(&mut self.previous).zip(states) {
            *previous = part.pose;
            let is_finite = (state.pose.position + state.velocity + state.spin).is_finite();
            if is_finite && state.pose.rotation.is_finite() {
                *part = state;
            } else {
                self.is_corrected = true;
            }
        }
    }

    pub(super) fn transfer(&mut self, transfer: &Transfer) {
        let pelvis = self.parts[0].pose.position;
        for (part, previous) in self.parts.iter_mut().zip(&mut self.previous) {
            *part = PartState {
                pose: transfer.pose(&part.pose),
                velocity: transfer.velocity(part.pose.position, part.velocity),
                spin: transfer.spin(part.spin),
            };
            *previous = transfer.pose(previous);
        }
        self.last_velocity = transfer.velocity(pelvis, self.last_velocity);
        self.last_position = transfer.point(self.last_position);
        self.is_corrected = true;
    }

    pub(super) fn pin_to(&mut self, character: &Character, settings: &Settings) {
        self.last_position = self.parts[0].pose.position - character.up * settings.radius;
        self.last_velocity = self.parts[0].velocity;
    }

    /// Undoes any tunnelling in the last step, and moves the character to the pelvis.
    pub(super) fn follow(
        &mut self,
        ragdoll: &Ragdoll,
        character: &mut Character,
        settings: &Settings,
        input: &Input,
        surroundings: &Surroundings<'_>,
    ) -> Events {
        let step = guard::Step {
            parts: ragdoll.parts(),
            previous: &self.previous,
            ignores: character.ignores,
            plane_lock: (surroundings.locked_for(settings)).plane_at(self.previous[0].position),
            surroundings,
        };
        self.is_corrected |= step.undo_tunnelling(&mut self.parts);
        let PartState { pose, velocity, .. } = self.parts[0];
        let events =
            character.follow_ragdoll(pose.position, velocity, settings, input, surroundings);
        self.last_position = character.position;
        self.last_velocity = character.velocity;
        events
    }

    /// Returns whether every list has the length that `ragdoll` needs, and every index is in range.
    pub(super) fn suits(&self, ragdoll: &Ragdoll) -> bool {
        let lengths = [self.parts.len(), self.previous.len(), self.joints.len()];
        let is_valid = |(index, joint): (usize, &Option<PartJoint>)| {
            joint.is_none_or(|joint| joint.parent < index)
        };
        lengths == [ragdoll.parts().len(); 3]
            && self.offsets.len() == ragdoll.owners.len()
            && self.joints.iter().enumerate().all(is_valid)
    }
}

/// Returns the state that the animation gives each part, in the character's frame.
fn animated_states(ragdoll: &Ragdoll, animation: &Animation) -> Vec<PartState> {
    let rate = match animation.interval {
        Some(interval) if interval > f32::EPSILON => interval.recip(),
        _ => 0.0,
    };
    let mut states = Vec::new();
    for part in ragdoll.parts() {
        let pose = part.body_pose(&animation.pose[part.bone]);
        let before = part.body_pose(&animation.previous[part.bone]);
        let rotation = quat::product(pose.rotation, before.rotation.conjugate());
        let velocity = (pose.position - before.position) * rate;
        let spin = quat::to_rotation_vector(rotation) * rate;
        states.push(PartState {
            pose,
            velocity: velocity.clamp_length_max(MAX_ANIMATED_SPEED * ragdoll.size),
            spin: spin.clamp_length_max(MAX_ANIMATED_SPIN),
        });
    }
    states
}

/// Sets the parts pitching forward about their centre of mass, which keeps their momentum. A larger
/// body topples more slowly, as a longer pendulum swings.
fn topple(ragdoll: &Ragdoll, parts: &mut [PartState], character: &Character) {
    let rate = ragdoll.topple_rate.to_radians() * (HUMAN_SIZE / ragdoll.size).sqrt();
    let spin = character.up.cross(character.facing) * rate;
    let from_feet = |state: &PartState| state.pose.position - character.position;
    let center: Vec3 = (parts.iter().zip(ragdoll.parts()))
        .map(|(state, part)| from_feet(state) * part.mass_fraction)
        .sum();
    for state in parts {
        state.velocity += spin.cross(from_feet(state) - center);
        state.spin += spin;
    }
}
