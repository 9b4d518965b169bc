//! Boxes round a scene: round what it is built of, and round the gravity that this gives.

use glam::Vec3;

use super::Scene;
use super::surface::focus_of;
use crate::field::{Source, reach_of};
use crate::shape::Shape;
use crate::space::{Aabb, Placement};

/// The box round a scene's shapes has this fraction of its size to spare, and at least [`MIN_MARGIN`] metres.
const SHAPE_MARGIN: f32 = 0.25;
const MIN_MARGIN: f32 = 5.0;
/// The box round a pull that ends has this fraction to spare, so that a grid's outer cells lie beyond the end.
const PULL_MARGIN: f32 = 0.04;
/// The half-width in metres of the box for a scene in which nothing has an end.
const DEFAULT_HALF_WIDTH: f32 = 10.0;

fn join(boxes: impl IntoIterator<Item = Aabb>) -> Option<Aabb> {
    boxes.into_iter().reduce(|all, one| all.join(&one))
}

/// The box round what has an end of `shape`, in its own frame. A plane alone has none.
fn finite_part(shape: &Shape) -> Option<Aabb> {
    (shape.bounds().is_finite() || matches!(shape, Shape::Combined(_))).then(|| focus_of(shape))
}

fn placed(shape: &Shape, placement: &Placement, time: f64) -> Option<Aabb> {
    Some(finite_part(shape)?.placed(&placement.at_time(time).pose))
}

/// The box, in the source's frame, at whose edge or within which its pull ends. None if it never ends.
fn pull_bounds(source: &Source) -> Option<Aabb> {
    let limit = source
        .bounds
        .as_ref()
        .map(|bounds| bounds.shape.bounds().placed(&bounds.pose));
    let limit = limit.filter(Aabb::is_finite);
    let Some(reach) = reach_of(source) else {
        return limit;
    };
    let pulled = focus_of(&source.shape).grown(reach);
    match limit {
        Some(limit) if source.shape.bounds().is_finite() => Some(pulled.meet(&limit)),
        Some(limit) => Some(limit),
        None => Some(pulled),
    }
}

impl Scene {
    /// A box for a bake: round [`Self::shape_extent`], and round every pull that has an end at
    /// `time`, be that the end of its layers or its `bounds`.
    pub fn extent(&self, time: f64) -> Aabb {
        let pulling = self
            .sources
            .iter()
            .filter(|source| source.enabled && !matches!(source.shape, Shape::Grid(_)));
        let pulls = pulling.filter_map(|source| {
            Some(pull_bounds(source)?.placed(&source.placement.at_time(time).pose))
        });
        let pulls = join(pulls).map(|all| all.grown(all.size().max_element() * PULL_MARGIN));
        join(pulls.into_iter().chain(self.finite_shapes(time)))
            .unwrap_or(Aabb::centered(Vec3::splat(DEFAULT_HALF_WIDTH)))
    }

    /// A box for a picture: round each source, solid, area and spawn that has an end at `time`, with
    /// a quarter of its size, and at least 5 m, to spare. A stored vector field gets no margin.
    pub fn shape_extent(&self, time: f64) -> Aabb {
        self.finite_shapes(time)
            .unwrap_or(Aabb::centered(Vec3::splat(DEFAULT_HALF_WIDTH)))
    }

    fn finite_shapes(&self, time: f64) -> Option<Aabb> {
        let (grids, sources): (Vec<_>, Vec<_>) = self
            .sources
            .iter()
            .partition(|source| matches!(source.shape, Shape::Grid(_)));
        let of_source = |source: &Source| placed(&source.shape, &source.placement, time);
        let solids = self.solids.iter().filter(|solid| solid.collides);
        let boxes = (sources.into_iter().filter_map(of_source))
            .chain(solids.filter_map(|solid| placed(&solid.shape, &solid.placement, time)))
            .chain(
                self.areas
                    .iter()
                    .filter_map(|area| placed(&area.shape, &area.placement, time)),
            )
            .chain(
                self.spawns
                    .iter()
                    .map(|spawn| Aabb::around([spawn.position])),
            );
        let shapes = join(boxes)
            .map(|all| all.grown((all.size().max_element() * SHAPE_MARGIN).max(MIN_MARGIN)));
        join(grids.into_iter().filter_map(of_source).chain(shapes))
    }
}
