use glam::{Vec2, Vec3};

use super::Shape;
use crate::space::Aabb;

/// Where the slices across each axis lie, as parts of the box; and the cells along each side of one.
const SLICES: [f32; 5] = [0.12, 0.3, 0.501, 0.7, 0.88];
const CELLS: usize = 36;
/// Metres from its origin to which an endless shape is drawn.
const ENDLESS: f32 = 40.0;

impl Shape {
    /// Short lines on the surface that lies `offset` metres outside this one, where a few slices cut it: for drawing a wire cage.
    pub fn contours(&self, offset: f32) -> Vec<[Vec3; 2]> {
        let bounds = Some(self.bounds())
            .filter(Aabb::is_finite)
            .unwrap_or(Aabb::centered(Vec3::splat(ENDLESS)))
            .grown(offset.max(0.0));
        let (bounds, mut lines) = (bounds.grown(bounds.size().max_element() * 0.02), Vec::new());
        for (axis, slice) in (0..3).flat_map(|axis| SLICES.map(|slice| (axis, slice))) {
            let corner = |index: usize| {
                let (flat, mut part) = (
                    Vec2::new((index % (CELLS + 1)) as f32, (index / (CELLS + 1)) as f32)
                        / CELLS as f32,
                    Vec3::splat(slice),
                );
                (part[(axis + 1) % 3], part[(axis + 2) % 3]) = flat.into();
                let point = bounds.min + bounds.size() * part;
                (point, self.measure(point).distance - offset)
            };
            let corners = Vec::from_iter((0..(CELLS + 1).pow(2)).map(corner));
            for first in (0..CELLS * CELLS).map(|cell| cell + cell / CELLS) {
                let round = [
                    first,
                    first + 1,
                    first + CELLS + 2,
                    first + CELLS + 1,
                    first,
                ]
                .map(|index| corners[index]);
                let crossed = round
                    .array_windows()
                    .filter(|[(_, a), (_, b)]| (*a < 0.0) != (*b < 0.0));
                let mut crossings = crossed.map(|&[(from, a), (to, b)]| from.lerp(to, a / (a - b)));
                lines.extend(std::iter::from_fn(|| {
                    Some([crossings.next()?, crossings.next()?])
                }));
            }
        }
        lines
    }
}
