//! The regular grid on which a slice is sampled. Grid point (0, 0) is the plot's top left corner.

use anydown::glam::{IVec2, Vec2};

use crate::plot::view::{CELL_SIZE, View};

/// The distance between neighbouring grid points, in pixels.
pub(super) const SPACING: f32 = CELL_SIZE;

/// A rectangle of grid points, which are indexed row by row.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    /// The top left point.
    pub(super) first: IVec2,
    /// The number of columns and of rows.
    pub(super) size: IVec2,
}

impl Grid {
    /// Returns the grid points that cover the plot.
    pub(super) fn covering(view: &View) -> Self {
        Self::spanning(IVec2::ZERO, (view.size / SPACING).as_ivec2())
    }

    /// Returns the rectangle from `first` to `last`, including both. It may be empty.
    pub(super) fn spanning(first: IVec2, last: IVec2) -> Self {
        let size = (last - first + 1).max(IVec2::ZERO);
        Self { first, size }
    }

    /// Returns the bottom right point.
    pub(super) fn last(self) -> IVec2 {
        self.first + self.size - 1
    }

    pub(super) fn point_count(self) -> usize {
        self.size.element_product() as usize
    }

    /// Returns the point that has this index.
    pub(super) fn point(self, index: usize) -> IVec2 {
        let index = index as i32;
        self.first + IVec2::new(index % self.size.x, index / self.size.x)
    }

    /// Returns every point, in the order of their indices.
    pub(super) fn points(self) -> impl Iterator<Item = IVec2> {
        (0..self.point_count()).map(move |index| self.point(index))
    }

    /// Returns the index of `point`, or `None` if it is outside the rectangle.
    pub(super) fn index(self, point: IVec2) -> Option<usize> {
        if point.cmplt(self.first).any() || point.cmpgt(self.last()).any() {
            return None;
        }
        let offset = point - self.first;
        Some((offset.x + self.size.x * offset.y) as usize)
    }
}

/// Returns the position of a grid point, in pixels.
pub(super) fn to_pixel(point: IVec2) -> Vec2 {
    point.as_vec2() * SPACING
}

/// Returns the grid point that is nearest to `pixel`.
pub(super) fn nearest_point(pixel: Vec2) -> IVec2 {
    (pixel / SPACING).round().as_ivec2()
}
