//! The options for building a ragdoll, and overrides of its automatic choices.

use glam::Vec3;

use crate::animation::Skeleton;
use crate::collision::Capsule;
use crate::invalid::{
    Checked, Invalid, Within, between, finite, finite_vector, not_negative, not_zero, positive,
    suggest,
};

/// The largest angle of a limit, in degrees.
const MAX_ANGLE: f32 = 170.0;

/// How far a part may rotate relative to its parent. Directions are in the character's frame, with
/// the skeleton at rest, so they do not depend on the rig's axes. Angles are in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum JointLimit {
    /// The part rotates about one axis, as a knee does.
    Hinge {
        /// The axis. A positive angle is anticlockwise about it.
        axis: Vec3,
        /// The least angle from the rest pose.
        min: f32,
        /// The greatest angle from the rest pose.
        max: f32,
    },
    /// The bone swings within a cone, and twists about itself.
    Cone {
        /// The direction of the cone's centre.
        axis: Vec3,
        /// The greatest angle between the bone and `axis`.
        swing: f32,
        /// The greatest twist, either way.
        twist: f32,
    },
}

/// Replaces the automatic choices for one joint. Whatever is `None` stays automatic.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointOverride {
    /// The joint's name.
    pub joint: String,
    /// Whether the joint gets a rigid body. One that has none moves with its parent.
    pub has_body: bool,
    /// The part's shape, in the character's frame with the skeleton at rest.
    pub capsule: Option<Capsule>,
    /// The part's fraction of the character's mass. The other parts share the rest.
    pub mass_fraction: Option<f32>,
    /// The limit of the joint to the part's parent.
    pub limit: Option<JointLimit>,
}

impl JointOverride {
    /// Gives the joint with this name a rigid body.
    pub fn body(joint: impl Into<String>) -> Self {
        Self {
            joint: joint.into(),
            has_body: true,
            capsule: None,
            mass_fraction: None,
            limit: None,
        }
    }

    /// Makes the joint with this name move with its parent.
    pub fn no_body(joint: impl Into<String>) -> Self {
        Self {
            has_body: false,
            ..Self::body(joint)
        }
    }

    /// Sets the part's shape.
    #[must_use]
    pub fn capsule(mut self, capsule: Capsule) -> Self {
        self.capsule = Some(capsule);
        self
    }

    /// Sets the part's fraction of the character's mass.
    #[must_use]
    pub fn mass_fraction(mut self, fraction: f32) -> Self {
        self.mass_fraction = Some(fraction);
        self
    }

    /// Sets the limit of the part's joint.
    #[must_use]
    pub fn limit(mut self, limit: JointLimit) -> Self {
        self.limit = Some(limit);
        self
    }

    fn check(&self) -> Checked {
        if let Some(capsule) = self.capsule {
            finite_vector("a", capsule.a)?;
            finite_vector("b", capsule.b)?;
            positive("radius", capsule.radius)?;
        }
        if let Some(fraction) = self.mass_fraction {
            positive("mass_fraction", fraction)?;
            between("mass_fraction", fraction, 0.0, 1.0)?;
        }
        match self.limit {
            Some(JointLimit::Hinge { axis, min, max }) => {
                not_zero("axis", axis)?;
                between("min", min, -MAX_ANGLE, MAX_ANGLE)?;
                between("max", max, min, MAX_ANGLE)
            }
            Some(JointLimit::Cone { axis, swing, twist }) => {
                not_zero("axis", axis)?;
                between("swing", swing, 0.0, MAX_ANGLE)?;
                between("twist", twist, 0.0, MAX_ANGLE)
            }
            None => Ok(()),
        }
    }
}

/// The options for building a [`Ragdoll`](super::Ragdoll).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RagdollOptions {
    /// Short bones are merged until there are at most this many parts, unless overrides ask for
    /// more.
    pub max_parts: usize,
    /// The rate at which a new ragdoll of human size pitches forward, in degrees a second. With
    /// zero, it collapses straight down.
    pub topple_rate: f32,
    /// The length of the blend back to animation, in seconds. With `None`, it is from 0.55 to 2,
    /// according to how far the pelvis has to move. Make it short if you play a clip of getting up.
    pub blend_time: Option<f32>,
    /// The overrides of the automatic choices.
    pub overrides: Vec<JointOverride>,
}

impl Default for RagdollOptions {
    fn default() -> Self {
        Self {
            max_parts: 24,
            topple_rate: 140.0,
            blend_time: None,
            overrides: Vec::new(),
        }
    }
}

impl RagdollOptions {
    /// Adds an override.
    #[must_use]
    pub fn with(mut self, joint_override: JointOverride) -> Self {
        self.overrides.push(joint_override);
        self
    }

    /// Checks the options, and returns the override of each joint.
    pub(super) fn resolve(
        &self,
        skeleton: &Skeleton,
    ) -> Result<Vec<Option<&JointOverride>>, Invalid> {
        positive("max_parts", self.max_parts as f32)?;
        finite("topple_rate", self.topple_rate)?;
        not_negative("blend_time", self.blend_time.unwrap_or(0.0))?;
        let mut overrides = vec![None; skeleton.joint_count()];
        for (index, entry) in self.overrides.iter().enumerate() {
            let joint = skeleton.find(&entry.joint).ok_or_else(|| {
                let cause = format!("there is no joint named `{}`", entry.joint);
                let names = skeleton.names().iter().map(String::as_str);
                Invalid::new("joint", cause, suggest(&entry.joint, names))
            });
            let joint = joint.within_item("overrides", index)?;
            entry.check().within_item("overrides", index)?;
            overrides[joint] = Some(entry);
        }
        Ok(overrides)
    }
}
