//! The hand-over of a skeleton from animation to a physics engine, and back.

mod fall;
mod get_up;
mod guard;

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use self::fall::{Fall, PartState};

use self::get_up::GetUp;
use super::Ragdoll;
use super::hierarchy::{interpolate, relative_to};
use crate::collision::Collision;
use crate::motion::{Character, Events, Input, Settings, Surroundings};
use crate::space::{Pose, Transfer};

/// Which side of a ragdoll is up, for choosing a clip of getting up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lying {
    /// The character is on its back.
    FaceUp,
    /// The character is on its front.
    FaceDown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Phase {
    Animated,
    Fallen(Fall),
    GettingUp(GetUp),
}

/// The last two poses of an animation, in the character's frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Animation {
    pose: Vec<Pose>,
    previous: Vec<Pose>,
    /// The time between the two, in seconds. It is `None` until a pose has been given.
    interval: Option<f32>,
}

/// The skeleton of one character: animated, fallen as a ragdoll, or blending back.
///
/// A game calls [`Self::animate`] and [`Self::pose`] on each frame. The rapier and avian
/// integrations do the rest, and another engine's would do the same:
///
/// 1. When the character is knocked down, call [`Self::fall`], and create a body for each part and
///    the joints of the [`Fall`].
/// 2. Before each step, give each body the character's `gravity`, and the state that
///    [`Self::before_step`] returns.
/// 3. After each step, call [`Self::after_step`] in place of the controller.
/// 4. When the character is up again, remove the bodies and call [`Self::get_up`]. Call
///    [`Self::advance`] on every tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Figure {
    ragdoll: Arc<Ragdoll>,
    animation: Animation,
    phase: Phase,
}

impl Figure {
    /// Creates a figure in its rest pose.
    pub fn new(ragdoll: impl Into<Arc<Ragdoll>>) -> Self {
        let ragdoll = ragdoll.into();
        let rest = ragdoll.skeleton().rest();
        Self {
            animation: Animation {
                pose: rest.to_vec(),
                previous: rest.to_vec(),
                interval: None,
            },
            phase: Phase::Animated,
            ragdoll,
        }
    }

    /// Returns the description of the figure's ragdoll.
    pub fn ragdoll(&self) -> &Arc<Ragdoll> {
        &self.ragdoll
    }

    /// Records the animated pose, in the character's frame, `dt` seconds after the last one. A
    /// ragdoll begins in this pose, with the velocities that the last two give. After a cut in the
    /// animation, pass a `dt` of zero.
    ///
    /// Returns false, and does nothing, unless `pose` has one valid pose for each joint.
    pub fn animate(&mut self, pose: &[Pose], dt: f32) -> bool {
        let animation = &mut self.animation;
        let is_valid = |joint: &Pose| joint.position.is_finite() && joint.rotation.is_normalized();
        if pose.len() != animation.pose.len() || !pose.iter().all(is_valid) {
            return false;
        }
        std::mem::swap(&mut animation.pose, &mut animation.previous);
        animation.pose.copy_from_slice(pose);
        animation.interval = Some(animation.interval.map_or(0.0, |_| dt.max(0.0)));
        true
    }

    /// Replaces an animated `pose` with the one to draw: the same, the ragdoll's, or a blend. Both
    /// are in the frame of a character that is drawn at `frame`.
    ///
    /// `fraction` is how far through the last tick to draw, from 0 to 1. A `pose` with the wrong
    /// number of joints is left alone.
    pub fn pose(&self, pose: &mut [Pose], frame: &Pose, fraction: f32) {
        if pose.len() != self.animation.pose.len() {
            return;
        }
        match &self.phase {
            Phase::Animated => {}
            Phase::GettingUp(get_up) => get_up.blend(&self.ragdoll, pose, frame, fraction),
            Phase::Fallen(fall) => {
                for (joint, pose) in pose.iter_mut().enumerate() {
                    let part = self.ragdoll.owners[joint];
                    let body = interpolate(&fall.previous[part], &fall.parts[part].pose, fraction);
                    *pose = relative_to(frame, &body).then(&fall.offsets[joint]);
                }
            }
        }
    }

    /// Returns the ragdoll's weight in [`Self::pose`]: 1 while fallen, and falling to 0 on getting
    /// up.
    pub fn ragdoll_weight(&self) -> f32 {
        match &self.phase {
            Phase::Animated => 0.0,
            Phase::Fallen(_) => 1.0,
            Phase::GettingUp(get_up) => get_up.weight(1.0),
        }
    }

    /// Returns the state of the ragdoll, while the figure is one.
    pub fn fallen(&self) -> Option<&Fall> {
        match &self.phase {
            Phase::Fallen(fall) => Some(fall),
            _ => None,
        }
    }

    /// Returns which side of the pelvis is toward `up`, while fallen or getting up.
    pub fn lying(&self, up: impl Into<[f32; 3]>) -> Option<Lying> {
        let pelvis = self.ragdoll.parts()[0].bone;
        let rotation = match &self.phase {
            Phase::Animated => return None,
            Phase::Fallen(fall) => fall.parts[0].pose.rotation,
            Phase::GettingUp(get_up) => get_up.fallen[pelvis].rotation,
        };
        let rest = self.ragdoll.skeleton().rest()[pelvis].rotation;
        let front = rotation * (rest.conjugate() * Vec3::NEG_Z);
        Some(if front.dot(Vec3::from_array(up.into())) > 0.0 {
            Lying::FaceUp
        } else {
            Lying::FaceDown
        })
    }

    /// Makes the figure a ragdoll, in the pose that it is drawn in, and returns its first state.
    /// A limb that the animation has put through a wall is turned back to this side.
    pub fn fall(
        &mut self,
        character: &Character,
        settings: &Settings,
        collision: &dyn Collision,
        time: f64,
    ) -> &Fall {
        let frame = Pose::new(character.position, character.rotation());
        let mut drawn = self.animation.clone();
        self.pose(&mut drawn.pose, &frame, 1.0);
        self.pose(&mut drawn.previous, &frame, 1.0);
        let fall = Fall::new(&self.ragdoll, &drawn, character, settings, collision, time);
        self.phase = Phase::Fallen(fall);
        self.fallen().expect("the phase has just been set")
    }

    /// Returns the state to give each body before the engine's step, if that differs from the state
    /// that the engine has. It does after tunnelling has been undone, and when the game has changed
    /// the character's position or velocity.
    pub fn before_step(&mut self, character: &Character) -> Option<&[PartState]> {
        match &mut self.phase {
            Phase::Fallen(fall) => fall.before_step(character),
            _ => None,
        }
    }

    /// Records the state of each body after the engine's step, and does no more. Use it in place of
    /// [`Self::after_step`] for a character that another machine moves.
    pub fn read_parts(&mut self, states: impl IntoIterator<Item = PartState>) {
        if let Phase::Fallen(fall) = &mut self.phase {
            fall.read_parts(states);
        }
    }

    /// Makes the next [`Self::before_step`] move the whole ragdoll so that its pelvis has the
    /// position and velocity of a character that another machine moves.
    pub fn pin_to(&mut self, character: &Character, settings: &Settings) {
        if let Phase::Fallen(fall) = &mut self.phase {
            fall.pin_to(character, settings);
        }
    }

    /// Records the state of each body after the engine's step, undoes any tunnelling, and moves the
    /// character to the pelvis.
    pub fn after_step(
        &mut self,
        states: impl IntoIterator<Item = PartState>,
        character: &mut Character,
        settings: &Settings,
        input: &Input,
        surroundings: &Surroundings<'_>,
    ) -> Events {
        let Phase::Fallen(fall) = &mut self.phase else {
            return Events::default();
        };
        fall.read_parts(states);
        fall.follow(&self.ragdoll, character, settings, input, surroundings)
    }

    /// Moves the ragdoll at once along with a frame that jumps. [Transfer](Character::transfer) its
    /// character too.
    pub fn transfer(&mut self, transfer: &Transfer) {
        match &mut self.phase {
            Phase::Animated => {}
            Phase::Fallen(fall) => fall.transfer(transfer),
            Phase::GettingUp(get_up) => {
                let turn = Pose::new(Vec3::ZERO, transfer.rotation());
                for joint in &mut get_up.fallen {
                    *joint = turn.then(joint);
                }
            }
        }
    }

    /// Ends the fall, and starts the blend back to animation for a character who now stands.
    pub fn get_up(&mut self, character: &Character) {
        if self.fallen().is_some() {
            let mut fallen = self.animation.pose.clone();
            self.pose(&mut fallen, &Pose::at(character.position), 1.0);
            self.phase =
                GetUp::new(&self.ragdoll, fallen).map_or(Phase::Animated, Phase::GettingUp);
        }
    }

    /// Advances the blend back to animation by a tick of `dt` seconds.
    pub fn advance(&mut self, dt: f32) {
        if let Phase::GettingUp(get_up) = &mut self.phase
            && !get_up.advance(dt)
        {
            self.phase = Phase::Animated;
        }
    }

    fn is_consistent(&self) -> bool {
        let count = self.ragdoll.skeleton().joint_count();
        let is_phase_consistent = match &self.phase {
            Phase::Animated => true,
            Phase::Fallen(fall) => fall.suits(&self.ragdoll),
            Phase::GettingUp(get_up) => get_up.fallen.len() == count,
        };
        self.ragdoll.is_consistent()
            && self.animation.pose.len() == count
            && self.animation.previous.len() == count
            && is_phase_consistent
    }
}

impl Serialize for Figure {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

/// Checks every index, so that damaged bytes give an error here and no panic later.
impl<'de> Deserialize<'de> for Figure {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let figure = Self::deserialize(deserializer)?;
        if figure.is_consistent() {
            Ok(figure)
        } else {
            Err(serde::de::Error::custom(
                "the ragdoll does not match its skeleton",
            ))
        }
    }
}
