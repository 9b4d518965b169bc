//! The gravity at each grid point of a slice.

use anydown::Field;
use anydown::glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::grid::{self, Grid};
use crate::plot::view::View;
use crate::query_options::QueryOptions;

/// If less than this fraction of gravity lies in the slice, it is shown as pointing out of it.
pub(super) const MIN_IN_PLANE_FRACTION: f32 = 0.25;

/// A field that has been sampled on the grid of a slice.
pub(super) struct FieldSamples {
    pub(super) grid: Grid,
    /// The gravity at each grid point in view space, in m/s².
    pub(super) gravity: Vec<Vec3>,
    /// Whether each grid point is inside a solid.
    pub(super) is_solid: Vec<bool>,
}

impl FieldSamples {
    /// Samples `field` across `view`. No point is marked as solid yet.
    pub(super) fn new(view: &View, field: &Field, query: &QueryOptions) -> Self {
        let grid = Grid::covering(view);
        let positions: Vec<Vec3> = grid
            .points()
            .map(|point| view.unproject(grid::to_pixel(point)))
            .collect();
        let mut gravity = query.batch().gravity(field, &positions);
        for vector in &mut gravity {
            *vector = view.to_view_space(*vector);
        }
        Self {
            grid,
            gravity,
            is_solid: vec![false; positions.len()],
        }
    }

    /// Marks a grid point as inside a solid. A point outside the plot is ignored.
    pub(super) fn mark_solid(&mut self, point: IVec2) {
        if let Some(index) = self.grid.index(point) {
            self.is_solid[index] = true;
        }
    }

    /// Returns the direction of gravity at `pixel`, in view space. There is none outside the plot,
    /// inside a solid, or where gravity is zero.
    pub(super) fn direction(&self, pixel: Vec2) -> Option<Vec3> {
        let index = self.grid.index(grid::nearest_point(pixel))?;
        if self.is_solid[index] {
            return None;
        }
        self.gravity[index].try_normalize()
    }

    /// Returns the direction of gravity within the slice at `pixel`, as a unit vector. There is
    /// none where gravity has no direction, or points mostly out of the slice.
    pub(super) fn in_plane_direction(&self, pixel: Vec2) -> Option<Vec2> {
        let in_plane = self.direction(pixel)?.xy();
        if in_plane.length() < MIN_IN_PLANE_FRACTION {
            return None;
        }
        Some(in_plane.normalize())
    }

    /// Divides the plot into equal cells about `spacing` pixels wide, and returns their centres.
    pub(super) fn cell_centers(&self, spacing: f32) -> impl Iterator<Item = Vec2> {
        let size = grid::to_pixel(self.grid.size);
        let counts = (size / spacing).as_ivec2().max(IVec2::ONE);
        let cell_size = size / counts.as_vec2();
        Grid::spanning(IVec2::ZERO, counts - 1)
            .points()
            .map(move |cell| (cell.as_vec2() + 0.5) * cell_size)
    }
}
