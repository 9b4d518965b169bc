//! Faults that a level's check looks for, and a scene's leave to have one.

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
    /// Its strength changes abruptly there.
    StrengthStep,
    /// Sources add up to more than any of them.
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
    /// Every kind.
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

/// Says that a fault is meant.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Allowance {
    /// Which kind.
    pub kind: Fault,
    /// The middle of the ball within which it is allowed.
    pub position: Vec3,
    /// Metres.
    pub radius: f32,
    /// Why. It may not be empty.
    pub reason: String,
}

impl Allowance {
    /// Within `radius` metres of `position`.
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

    /// Whether it allows this `kind` at `point`.
    pub fn covers(&self, kind: Fault, point: Vec3) -> bool {
        kind == self.kind && point.distance(self.position) <= self.radius
    }

    pub(super) fn check(&self) -> Checked {
        finite_vector("position", self.position).and(positive("radius", self.radius))?;
        (!self.reason.trim().is_empty())
            .then_some(())
            .ok_or_else(|| Invalid::new("reason", "no reason is given", "say why this is meant"))
    }
}
