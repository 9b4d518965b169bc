use crate::invalid::{Invalid, Within, not_negative, positive};

/// No source pulls harder than this, in metres a second squared.
pub(super) const STRONGEST: f32 = 1000.0;

/// How a layer's magnitude changes with distance.
///
/// `g0` is the magnitude where the layer begins, at `r0` from the source's core, and `x` is the
/// layer's factor times the height gained since then.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Falloff {
    /// `g0 · factor`
    Constant,
    /// `max(0, g0 − x)`
    Linear,
    /// `g0 · r0 / (r0 + x)`
    Inverse,
    /// `g0 · (r0 / (r0 + x))²`
    InverseSquare,
}

/// One band of heights, or of depths. It begins where the last one ended, at the same magnitude.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// Metres from the ground at which it ends; none for ever.
    pub until: Option<f32>,
    /// Its law.
    pub falloff: Falloff,
    /// See [`Falloff`].
    pub factor: f32,
    /// Slows motion relative to the source, per second.
    pub drag: f32,
}

impl Layer {
    /// An endless layer with this law, a factor of one and no drag.
    pub const fn new(falloff: Falloff) -> Self {
        Self {
            until: None,
            falloff,
            factor: 1.0,
            drag: 0.0,
        }
    }

    /// Keeps the magnitude.
    pub const fn constant() -> Self {
        Self::new(Falloff::Constant)
    }

    /// Loses `per_metre` m/s² with each metre of height.
    pub const fn linear(per_metre: f32) -> Self {
        Self::new(Falloff::Linear).factor(per_metre)
    }

    /// On a sphere, Newton's law.
    pub const fn inverse_square() -> Self {
        Self::new(Falloff::InverseSquare)
    }

    /// Ending this far from the ground.
    #[must_use]
    pub const fn until(self, metres: f32) -> Self {
        Self {
            until: Some(metres),
            ..self
        }
    }

    /// With this factor.
    #[must_use]
    pub const fn factor(self, factor: f32) -> Self {
        Self { factor, ..self }
    }

    /// With this drag, per second.
    #[must_use]
    pub const fn drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }
}

/// A layer with its starting values worked out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Band {
    pub(super) layer: Layer,
    pub(super) start: f32,
    pub(super) end: f32,
    pub(super) g0: f32,
    pub(super) r0: f32,
}

impl Band {
    /// `side` is 1 above ground and −1 below.
    #[inline]
    fn magnitude(&self, distance: f32, side: f32) -> f32 {
        let x = self.layer.factor * (distance - self.start) * side;
        let ratio = self.r0 / (self.r0 + x);
        let magnitude = match self.layer.falloff {
            Falloff::Constant => self.g0 * self.layer.factor,
            Falloff::Linear => (self.g0 - x).max(0.0),
            _ if self.r0 + x <= 0.0 => STRONGEST,
            Falloff::Inverse => self.g0 * ratio,
            Falloff::InverseSquare => self.g0 * ratio * ratio,
        };
        magnitude.min(STRONGEST)
    }
}

/// The magnitude against distance from the ground, on one side of it.
#[derive(Clone, Debug)]
pub(super) struct Profile {
    /// Cut off where the magnitude reaches zero, since it then stays there.
    pub(super) bands: Vec<Band>,
    pub(super) side: f32,
}

/// What a profile gives at one distance.
#[derive(Clone, Copy, Default)]
pub(super) struct Strength {
    pub(super) magnitude: f32,
    pub(super) layer: usize,
    pub(super) drag: f32,
}

impl Profile {
    /// `key` is `above` or `below`. `core` is none where the shape gives no core radius.
    pub(super) fn new(
        key: &'static str,
        layers: &[Layer],
        strength: f32,
        core: Option<f32>,
    ) -> Result<Self, Invalid> {
        let side = if key == "above" { 1.0 } else { -1.0 };
        let (mut bands, mut start, mut g0) = (Vec::new(), 0.0, strength);
        for (i, &layer) in layers.iter().enumerate() {
            check(&layer, start, core).within_item(key, i)?;
            let end = layer.until.unwrap_or(f32::INFINITY);
            if g0 > 0.0 {
                let r0 = core.unwrap_or(0.0) + start * side;
                let mut band = Band {
                    layer,
                    start,
                    end,
                    g0,
                    r0,
                };
                g0 = if end.is_finite() {
                    band.magnitude(end, side)
                } else {
                    0.0
                };
                if layer.falloff == Falloff::Linear && side > 0.0 {
                    band.end = end.min(start + band.g0 / layer.factor);
                }
                bands.push(band);
            }
            start = end;
        }
        Ok(Self { bands, side })
    }

    /// Beyond this many metres from the ground, the magnitude is zero.
    pub(super) fn reach(&self) -> f32 {
        self.bands.last().map_or(0.0, |band| band.end)
    }

    #[inline]
    pub(super) fn at(&self, distance: f32) -> Strength {
        let found = self
            .bands
            .iter()
            .enumerate()
            .find(|(_, band)| distance <= band.end);
        found.map_or_else(Strength::default, |(layer, band)| Strength {
            magnitude: band.magnitude(distance, self.side),
            layer,
            drag: band.layer.drag,
        })
    }
}

fn check(layer: &Layer, start: f32, core: Option<f32>) -> Result<(), Invalid> {
    not_negative("factor", layer.factor).and(not_negative("drag", layer.drag))?;
    if start == f32::INFINITY {
        let cause = "this layer never begins, because the one before it has no `until`";
        return Err(Invalid::new(
            "falloff",
            cause,
            "give every layer but the last an `until`",
        ));
    }
    if let Some(until) = layer.until {
        positive("until", until)?;
        if until <= start {
            return Err(Invalid::new(
                "until",
                format!("this layer ends at {until}, but the one before it ends at {start}"),
                format!("`until` is measured from the ground: make it more than {start}"),
            ));
        }
    }
    if core.is_none() && matches!(layer.falloff, Falloff::Inverse | Falloff::InverseSquare) {
        let cause = "an inverse layer needs a core radius, and this shape's size gives none";
        return Err(Invalid::new(
            "falloff",
            cause,
            "give the source a `core_radius`",
        ));
    }
    Ok(())
}
