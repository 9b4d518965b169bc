//! The bounding boxes of a scene: that of its shapes, and that of its gravity.

use glam::Vec3;

use super::Scene;
use crate::field::{Source, reach_of};
use crate::shape::Shape;
use crate::space::{Aabb, Placement};
use crate::surface::detail_bounds;

/// The box around a scene's shapes is grown by this fraction of its size.
const SHAPE_MARGIN: f32 = 0.25;
/// The box around a scene's shapes is grown by at least this many metres.
const MIN_SHAPE_MARGIN: f32 = 5.0;
/// The box around gravity that ends is grown by this fraction, so that a grid's outer cells lie beyond the end.
const GRAVITY_MARGIN: f32 = 0.04;
/// The half-width in metres of the box for a scene in which nothing is finite.
const DEFAULT_HALF_WIDTH: f32 = 10.0;

fn union(boxes: impl IntoIterator<Item = Aabb>) -> Option<Aabb> {
    boxes.into_iter().reduce(|all, next| all.join(&next))
}

fn default_box() -> Aabb {
    Aabb::centered(Vec3::splat(DEFAULT_HALF_WIDTH))
}

fn is_vector_field(source: &Source) -> bool {
    matches!(source.shape, Shape::Grid(_))
}

/// The world box of the finite parts of `shape` at `time`. A plane alone has none.
fn finite_bounds(shape: &Shape, placement: &Placement, time: f64) -> Option<Aabb> {
    let has_finite_parts = shape.bounds().is_finite() || matches!(shape, Shape::Combined(_));
    has_finite_parts.then(|| detail_bounds(shape).placed(&placement.at_time(time).pose))
}

/// The box, in the source's frame, outside which it does not pull. `None` if its gravity never ends.
fn gravity_bounds(source: &Source) -> Option<Aabb> {
    let limit = (source.bounds.as_ref())
        .map(|bounds| bounds.shape.bounds().placed(&bounds.pose))
        .filter(Aabb::is_finite);
    let Some(reach) = reach_of(source) else {
        return limit;
    };
    let within_reach = detail_bounds(&source.shape).grown(reach);
    match limit {
        Some(limit) if source.shape.bounds().is_finite() => Some(within_reach.meet(&limit)),
        Some(limit) => Some(limit),
        None => Some(within_reach),
    }
}

impl Scene {
    /// The box that a bake covers. It holds [`Self::shape_extent`], and the gravity at `time` of
    /// every source that ends, whether at its last layer or at its `bounds`.
    pub fn extent(&self, time: f64) -> Aabb {
        let gravity_boxes = (self.sources.iter())
            .filter(|source| source.enabled && !is_vector_field(source))
            .filter_map(|source| {
                let pose = source.placement.at_time(time).pose;
                Some(gravity_bounds(source)?.placed(&pose))
            });
        let gravity =
            union(gravity_boxes).map(|all| all.grown(all.size().max_element() * GRAVITY_MARGIN));
        union(gravity.into_iter().chain(self.shape_bounds(time))).unwrap_or_else(default_box)
    }

    /// The box that a picture shows. It holds each finite source, solid, area, water, rail, pad and
    /// spawn at `time`, with a margin of a quarter of its size and at least 5 m. A stored vector field gets no margin.
    pub fn shape_extent(&self, time: f64) -> Aabb {
        self.shape_bounds(time).unwrap_or_else(default_box)
    }

    fn shape_bounds(&self, time: f64) -> Option<Aabb> {
        let mut vector_fields = Vec::new();
        let mut shapes = Vec::new();
        for source in &self.sources {
            let bounds = finite_bounds(&source.shape, &source.placement, time);
            if is_vector_field(source) {
                vector_fields.extend(bounds);
            } else {
                shapes.extend(bounds);
            }
        }
        for solid in self.solids.iter().filter(|solid| solid.collides) {
            shapes.extend(finite_bounds(&solid.shape, &solid.placement, time));
        }
        for area in &self.areas {
            shapes.extend(finite_bounds(&area.shape, &area.placement, time));
        }
        for water in &self.waters {
            shapes.extend(finite_bounds(&water.shape, &water.placement, time));
        }
        for rail in &self.rails {
            let shape = Shape::Path(rail.path.clone());
            shapes.extend(finite_bounds(&shape, &rail.placement, time));
        }
        for pad in &self.pads {
            shapes.extend(finite_bounds(&pad.shape, &pad.placement, time));
        }
        for spawn in &self.spawns {
            shapes.push(Aabb::around([spawn.at_time(time).position]));
        }
        let with_margin = union(shapes)
            .map(|all| all.grown((all.size().max_element() * SHAPE_MARGIN).max(MIN_SHAPE_MARGIN)));
        union(vector_fields.into_iter().chain(with_margin))
    }
}
