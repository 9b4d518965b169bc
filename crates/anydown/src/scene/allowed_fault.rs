//! The faults that a level check looks for, and how a scene marks one as intended.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::invalid::{Checked, Invalid, finite_vector, positive};

/// Something that is probably wrong with a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fault {
    /// There is ground, and no gravity near it.
    NoGravity,
    /// A jump never comes down.
    LostJump,
    /// Gravity pulls from all sides to a point in mid-air.
    Trap,
    /// Gravity turns abruptly near ground.
    DirectionStep,
    /// The strength of gravity changes abruptly near ground.
    StrengthStep,
    /// Sources add up to a stronger pull than any one of them has.
    Stacked,
    /// A source's ground cannot be stood on, because gravity is slanted there.
    Slanted,
    /// A source is nowhere the one that contributes most.
    NeverWins,
    /// A spawn is inside a solid.
    BuriedSpawn,
    /// A spawn or a socket has no route to it.
    Unreachable,
}

impl Fault {
    /// Every kind of fault.
    pub const ALL: &[Self] = &[
        Self::NoGravity,
        Self::LostJump,
        Self::Trap,
        Self::DirectionStep,
        Self::StrengthStep,
        Self::Stacked,
        Self::Slanted,
        Self::NeverWins,
        Self::BuriedSpawn,
        Self::Unreachable,
    ];
}

/// Marks one kind of fault as intended within a sphere, so that a level check does not report it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AllowedFault {
    /// The kind of fault that is allowed.
    pub kind: Fault,
    /// The centre of the sphere.
    pub position: Vec3,
    /// The radius of the sphere in metres.
    pub radius: f32,
    /// Why the fault is intended. It must not be empty.
    pub reason: String,
}

impl AllowedFault {
    /// Allows this `kind` of fault within `radius` metres of `position`.
    pub fn new(
        kind: Fault,
        position: impl Into<[f32; 3]>,
        radius: f32,
        reason: impl Into<String>,
    ) -> Self {
        Self {
            kind,
            position: position.into().into(),
            radius,
            reason: reason.into(),
        }
    }

    /// Whether this `kind` of fault is allowed at `point`.
    pub fn covers(&self, kind: Fault, point: Vec3) -> bool {
        kind == self.kind && point.distance(self.position) <= self.radius
    }

    pub(super) fn check(&self) -> Checked {
        finite_vector("position", self.position)?;
        positive("radius", self.radius)?;
        if self.reason.trim().is_empty() {
            return Err(Invalid::new(
                "reason",
                "no reason is given",
                "say why this is meant",
            ));
        }
        Ok(())
    }
}
