//! A source's layers on one side of its ground, compiled into a piecewise function of distance.

use super::{Falloff, Layer};
use crate::invalid::{Checked, Within};

/// No source pulls harder than this, in m/s².
pub(super) const MAX_MAGNITUDE: f32 = 1000.0;

/// A side of a source's ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Side {
    Above,
    Below,
}

impl Side {
    /// Returns the change in height for each metre of distance from the ground.
    #[inline]
    pub(super) fn sign(self) -> f32 {
        match self {
            Self::Above => 1.0,
            Self::Below => -1.0,
        }
    }

    /// Returns the key of this side's layers in a scene file.
    fn key(self) -> &'static str {
        match self {
            Self::Above => "above",
            Self::Below => "below",
        }
    }
}

/// A layer, with the values at which it starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct PreparedLayer {
    pub(super) layer: Layer,
    /// The distance from the ground at which the layer starts, in metres.
    pub(super) start: f32,
    /// The distance from the ground at which the layer ends, in metres. It may be infinite.
    pub(super) end: f32,
    /// The magnitude at the start, in m/s². [`Falloff`] calls it `g0`.
    pub(super) start_magnitude: f32,
    /// The distance from the core at the start, in metres. [`Falloff`] calls it `r0`.
    pub(super) start_radius: f32,
}

impl PreparedLayer {
    #[inline]
    fn magnitude(&self, distance: f32, side: Side) -> f32 {
        let rise = self.layer.factor * (distance - self.start) * side.sign();
        let radius = self.start_radius + rise;
        let ratio = self.start_radius / radius;
        let magnitude = match self.layer.falloff {
            Falloff::Constant => self.start_magnitude * self.layer.factor,
            Falloff::Linear => (self.start_magnitude - rise).max(0.0),
            Falloff::Inverse | Falloff::InverseSquare if radius <= 0.0 => MAX_MAGNITUDE,
            Falloff::Inverse => self.start_magnitude * ratio,
            Falloff::InverseSquare => self.start_magnitude * ratio * ratio,
        };
        magnitude.min(MAX_MAGNITUDE)
    }
}

/// The magnitude as a function of distance from the ground, on one side of it.
#[derive(Clone, Debug)]
pub(super) struct Profile {
    /// The layers up to where the magnitude reaches zero, since it then stays there.
    pub(super) layers: Vec<PreparedLayer>,
    pub(super) side: Side,
}

/// The value of a [`Profile`] at one distance.
#[derive(Clone, Copy, Default)]
pub(super) struct ProfileSample {
    pub(super) magnitude: f32,
    /// The index of the layer that contains the distance.
    pub(super) layer: usize,
    pub(super) drag: f32,
}

impl Profile {
    /// Creates a profile with no pull.
    pub(super) fn empty(side: Side) -> Self {
        Self {
            layers: Vec::new(),
            side,
        }
    }

    /// Validates `layers`, and chains them outward from `strength` at the ground, in place of any others.
    pub(super) fn fill(
        &mut self,
        layers: &[Layer],
        strength: f32,
        core_radius: Option<f32>,
    ) -> Checked {
        let side = self.side;
        self.layers.clear();
        self.layers.reserve_exact(layers.len());
        let mut start = 0.0;
        let mut start_magnitude = strength;
        for (index, &layer) in layers.iter().enumerate() {
            layer
                .check(start, core_radius)
                .within_item(side.key(), index)?;
            let end = layer.until.unwrap_or(f32::INFINITY);

            if start_magnitude > 0.0 {
                let mut prepared = PreparedLayer {
                    layer,
                    start,
                    end,
                    start_magnitude,
                    start_radius: core_radius.unwrap_or(0.0) + start * side.sign(),
                };
                // A linear layer ends early where it falls to zero.
                if layer.falloff == Falloff::Linear && side == Side::Above {
                    prepared.end = end.min(start + start_magnitude / layer.factor);
                }
                self.layers.push(prepared);
                start_magnitude = if end.is_finite() {
                    prepared.magnitude(end, side)
                } else {
                    0.0
                };
            }
            start = end;
        }
        Ok(())
    }

    /// Returns the distance from the ground beyond which the magnitude is zero, in metres.
    pub(super) fn reach(&self) -> f32 {
        self.layers.last().map_or(0.0, |last| last.end)
    }

    #[inline]
    pub(super) fn sample(&self, distance: f32) -> ProfileSample {
        for (index, prepared) in self.layers.iter().enumerate() {
            if distance <= prepared.end {
                return ProfileSample {
                    magnitude: prepared.magnitude(distance, self.side),
                    layer: index,
                    drag: prepared.layer.drag,
                };
            }
        }
        ProfileSample::default()
    }
}
