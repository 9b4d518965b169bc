//! The layers that give a source's magnitude at each height.

use crate::invalid::{Checked, Invalid, not_negative, positive};

/// How a layer's magnitude changes with distance.
///
/// `g0` is the magnitude where the layer begins, at `r0` from the source's core, and `x` is the
/// layer's factor times the height gained since then.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Falloff {
    /// The magnitude is `g0 · factor`.
    Constant,
    /// The magnitude is `max(0, g0 − x)`.
    Linear,
    /// The magnitude is `g0 · r0 / (r0 + x)`.
    Inverse,
    /// The magnitude is `g0 · (r0 / (r0 + x))²`.
    InverseSquare,
}

/// A band of heights or depths. It begins where the previous layer ended, at the same magnitude.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// The distance from the ground at which the layer ends, in metres, or `None` if it is endless.
    pub until: Option<f32>,
    /// How the magnitude changes across the layer.
    pub falloff: Falloff,
    /// The scale of the falloff, as each variant of [`Falloff`] describes.
    pub factor: f32,
    /// The rate at which the layer slows motion relative to the source, per second.
    pub drag: f32,
}

impl Layer {
    /// Creates an endless layer with this falloff, a factor of one and no drag.
    pub const fn new(falloff: Falloff) -> Self {
        Self {
            until: None,
            falloff,
            factor: 1.0,
            drag: 0.0,
        }
    }

    /// Creates a layer in which the magnitude stays the same.
    pub const fn constant() -> Self {
        Self::new(Falloff::Constant)
    }

    /// Creates a layer that loses `per_metre` m/s² with each metre of height.
    pub const fn linear(per_metre: f32) -> Self {
        Self::new(Falloff::Linear).factor(per_metre)
    }

    /// Creates an inverse-square layer. On a sphere, it is Newton's law.
    pub const fn inverse_square() -> Self {
        Self::new(Falloff::InverseSquare)
    }

    /// Sets the distance from the ground at which the layer ends.
    #[must_use]
    pub const fn until(self, metres: f32) -> Self {
        Self {
            until: Some(metres),
            ..self
        }
    }

    /// Sets the layer's factor.
    #[must_use]
    pub const fn factor(self, factor: f32) -> Self {
        Self { factor, ..self }
    }

    /// Sets the layer's drag, per second.
    #[must_use]
    pub const fn drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// Validates a layer that begins `start` metres from the ground.
    pub(super) fn check(&self, start: f32, core_radius: Option<f32>) -> Checked {
        not_negative("factor", self.factor)?;
        not_negative("drag", self.drag)?;
        if start == f32::INFINITY {
            let cause = "this layer never begins, because the one before it has no `until`";
            let fix = "give every layer but the last an `until`";
            return Err(Invalid::new("falloff", cause, fix));
        }
        if let Some(until) = self.until {
            positive("until", until)?;
            if until <= start {
                return Err(Invalid::new(
                    "until",
                    format!("this layer ends at {until}, but the one before it ends at {start}"),
                    format!("`until` is measured from the ground: make it more than {start}"),
                ));
            }
        }
        let is_inverse = matches!(self.falloff, Falloff::Inverse | Falloff::InverseSquare);
        if is_inverse && core_radius.is_none() {
            let cause = "an inverse layer needs a core radius, and this shape's size gives none";
            let fix = "give the source a `core_radius`";
            return Err(Invalid::new("falloff", cause, fix));
        }
        Ok(())
    }
}
