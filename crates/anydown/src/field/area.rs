use glam::Vec3;

use crate::invalid::{Checked, Within, not_negative};
use crate::shape::Shape;
use crate::space::Placement;

/// A region in which only some sources count.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Area {
    /// Unique among areas; it also breaks ties of priority.
    pub name: String,
    /// The region.
    pub shape: Shape,
    /// Where the region is.
    pub placement: Placement,
    /// The names of the sources that act in it.
    pub sources: Vec<String>,
    /// Where areas overlap, the highest is tried first.
    pub priority: i32,
    /// Where none of its sources takes part: pass to the next area, or else give no gravity.
    pub yields: bool,
    /// Metres inside its edge over which it takes over.
    pub fade: f32,
    /// Gravity powers cannot be used in it. With no sources, an area that yields does only this.
    pub refuses_powers: bool,
}

impl Area {
    /// An area at the origin that yields, in which these sources act.
    pub fn new(
        name: impl Into<String>,
        shape: impl Into<Shape>,
        sources: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self {
            name: name.into(),
            shape: shape.into(),
            placement: Placement::default(),
            sources: sources.into_iter().map(Into::into).collect(),
            priority: 0,
            yields: true,
            fade: 0.0,
            refuses_powers: false,
        }
    }

    /// An area with no gravity in it.
    pub fn weightless(name: impl Into<String>, shape: impl Into<Shape>) -> Self {
        Self {
            yields: false,
            ..Self::new(name, shape, None::<String>)
        }
    }

    /// At this pose or placement.
    #[must_use]
    pub fn placed(self, placement: impl Into<Placement>) -> Self {
        Self {
            placement: placement.into(),
            ..self
        }
    }

    /// With this priority.
    #[must_use]
    pub fn priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }

    /// Taking over within this many metres of its edge.
    #[must_use]
    pub fn fade(self, fade: f32) -> Self {
        Self { fade, ..self }
    }

    pub(super) fn hold(&self, point: Vec3, time: f64) -> Option<f32> {
        hold(
            &self.shape,
            self.placement.at_time(time).pose.to_local(point),
            self.fade,
        )
    }

    pub(super) fn check(&self) -> Checked {
        self.shape.check_has_surface().within("shape")?;
        self.placement.check().and(not_negative("fade", self.fade))
    }
}

/// How firmly `shape` holds `local`: one beyond `fade` metres in, and none outside.
pub(super) fn hold(shape: &Shape, local: Vec3, fade: f32) -> Option<f32> {
    if shape.bounds().distance_squared(local) > 0.0 {
        return None;
    }
    let depth = -shape.measure(local).distance;
    match fade > 0.0 {
        true => (depth > 0.0).then(|| (depth / fade).min(1.0)),
        false => (depth >= 0.0).then_some(1.0),
    }
}
