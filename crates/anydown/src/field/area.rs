//! Regions in which only chosen sources act.

use glam::Vec3;

use super::Query;
use crate::invalid::{Checked, Within, not_negative};
use crate::shape::Shape;
use crate::space::Placement;

/// A region in which only chosen sources act.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Area {
    /// The area's name, which is unique among areas. It also breaks ties of priority.
    pub name: String,
    /// The shape of the region.
    pub shape: Shape,
    /// The pose and motion of the region.
    pub placement: Placement,
    /// The names of the sources that act in the area.
    pub sources: Vec<String>,
    /// The area's priority. Where areas overlap, the highest is tried first.
    pub priority: i32,
    /// Whether the area passes to the next where none of its sources takes part. If it does not, there
    /// is no gravity there.
    pub yields: bool,
    /// The depth inside its edge over which the area fades in, in metres.
    pub fade: f32,
    /// Whether gravity powers are refused in the area. An area that yields and has no sources does
    /// only this.
    pub refuses_powers: bool,
    /// Whether what is in the area moves and turns with it, and does not feel that as weight.
    pub carries: bool,
}

impl Area {
    /// Creates an area at the origin that yields, in which these sources act.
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
            carries: true,
        }
    }

    /// Creates an area with no gravity in it.
    pub fn weightless(name: impl Into<String>, shape: impl Into<Shape>) -> Self {
        Self {
            yields: false,
            ..Self::new(name, shape, None::<String>)
        }
    }

    /// Sets the area's pose or placement.
    #[must_use]
    pub fn placed(self, placement: impl Into<Placement>) -> Self {
        Self {
            placement: placement.into(),
            ..self
        }
    }

    /// Sets the area's priority.
    #[must_use]
    pub fn priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }

    /// Sets the depth inside its edge over which the area fades in, in metres.
    #[must_use]
    pub fn fade(self, fade: f32) -> Self {
        Self { fade, ..self }
    }

    /// Returns the area's [`fade_weight`] for a query.
    pub(super) fn weight(&self, query: &Query<'_>) -> Option<f32> {
        if query.leaves_out(&self.placement) {
            return None;
        }
        let local = self
            .placement
            .at_time(query.time)
            .pose
            .to_local(query.point);
        fade_weight(&self.shape, local, self.fade)
    }

    pub(super) fn check(&self) -> Checked {
        self.shape.check_has_surface().within("shape")?;
        self.placement.check()?;
        not_negative("fade", self.fade)
    }
}

/// Returns a weight that rises from zero at the surface of `shape` to one at `fade` metres inside it,
/// or `None` if the point `local` is outside.
pub(crate) fn fade_weight(shape: &Shape, local: Vec3, fade: f32) -> Option<f32> {
    if shape.bounds().distance_squared(local) > 0.0 {
        return None;
    }
    let depth = -shape.measure(local).distance;
    if fade > 0.0 {
        (depth > 0.0).then(|| (depth / fade).min(1.0))
    } else {
        (depth >= 0.0).then_some(1.0)
    }
}
