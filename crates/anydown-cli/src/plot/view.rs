//! The orthographic view that maps between the world and the pixels of a plot.

use anydown::glam::{BVec3, Vec2, Vec3};
use anydown::space::Aabb;

use super::Arguments;
use super::figure::{Axes, Axis};
use crate::failure::LimitError;
use crate::output::format_vector;

/// The size of the plot is a multiple of this many pixels, so that a slice can sample it on a grid.
pub(super) const CELL_SIZE: f32 = 2.0;
/// The maximum width and height of the plot, in pixels.
const MAX_SIZE: Vec2 = Vec2::new(960.0, 720.0);
/// The minimum width and height of the plot, in pixels.
const MIN_SIZE: Vec2 = Vec2::splat(440.0);
/// The minimum distance from the centre to the edge of a fitted view, in metres.
const MIN_HALF_EXTENT: f32 = 1e-3;
/// The minimum number of distinct `f32` positions across a slice.
const MIN_COLUMNS: f32 = 50.0;
/// An axis of the plot is named for a world axis if the cosine between them is above this.
const ALIGNED_COSINE: f32 = 0.9999;

/// What a view shows by default, and from where.
pub(super) struct Framing {
    pub(super) extent: Aabb,
    /// The direction toward the viewer.
    pub(super) normal: Vec3,
    pub(super) center: Vec3,
}

/// The plane of a plot, and the part of it that is shown.
pub(super) struct View {
    /// The world position at the middle of the plot.
    pub(super) center: Vec3,
    /// The world direction that points to the right in the plot.
    right: Vec3,
    /// The world direction that points up in the plot.
    up: Vec3,
    /// The size of the plot, in pixels. It is a whole number of grid cells.
    pub(super) size: Vec2,
    pub(super) metres_per_pixel: f32,
}

impl View {
    /// Creates the view that `arguments` ask for. Whatever they leave open is fitted to `framing`.
    pub(super) fn new(arguments: &Arguments, framing: &Framing) -> Self {
        let right = Vec3::Y
            .cross(framing.normal)
            .try_normalize()
            .unwrap_or(Vec3::X);
        let up = framing.normal.cross(right);
        let center = arguments.center.unwrap_or(framing.center);

        let size_in_metres = match arguments.size {
            Some(width) => MAX_SIZE / MAX_SIZE.x * width,
            None => {
                let mut half_extent = Vec2::splat(MIN_HALF_EXTENT);
                for corner in corners(framing.extent) {
                    let offset = corner - center;
                    let in_plane = Vec2::new(offset.dot(right), offset.dot(up));
                    half_extent = half_extent.max(in_plane.abs());
                }
                half_extent * 2.0
            }
        };
        let metres_per_pixel = (size_in_metres / MAX_SIZE).max_element();
        let size = (size_in_metres / metres_per_pixel).max(MIN_SIZE);
        Self {
            center,
            right,
            up,
            size: (size / CELL_SIZE).round() * CELL_SIZE,
            metres_per_pixel,
        }
    }

    /// Rejects a slice that is so small and so far from the origin that its positions would round
    /// to a few stripes.
    pub(super) fn check_precision(&self) -> Result<(), LimitError> {
        let distance = self.center.abs().max_element();
        let min_width = distance * f32::EPSILON * MIN_COLUMNS;
        if self.metres_per_pixel * MAX_SIZE.x >= min_width {
            return Ok(());
        }
        let suggested_width = 10_f64.powf(f64::from(min_width).log10().ceil());
        Err(LimitError::new(
            format!(
                "{distance} m from the origin, positions are too coarse for a slice this small"
            ),
            format!("give a --size of {suggested_width} or more, or a nearer --center"),
        ))
    }

    /// Returns the world position that is shown at `pixel`.
    pub(super) fn unproject(&self, pixel: Vec2) -> Vec3 {
        let offset = (pixel - self.size * 0.5) * self.metres_per_pixel;
        self.center + self.right * offset.x - self.up * offset.y
    }

    /// Returns the pixel that shows a world position. Its z is the distance in front of the plane,
    /// also in pixels.
    pub(super) fn project(&self, point: Vec3) -> Vec3 {
        let offset = self.to_view_space(point - self.center) / self.metres_per_pixel;
        offset + (self.size * 0.5).extend(0.0)
    }

    /// Converts a world vector to view space: x is right, y is down, and z is toward the viewer.
    pub(super) fn to_view_space(&self, vector: Vec3) -> Vec3 {
        let normal = self.right.cross(self.up);
        Vec3::new(
            vector.dot(self.right),
            -vector.dot(self.up),
            vector.dot(normal),
        )
    }

    pub(super) fn axes(&self) -> Axes {
        Axes {
            x: self.axis(self.right, self.size.x),
            y: self.axis(self.up, self.size.y),
            size: self.size,
        }
    }

    /// Returns the plot's axis along `direction`. It shows a world coordinate if it is parallel to
    /// a world axis, and otherwise the distance from the centre.
    fn axis(&self, direction: Vec3, length_in_pixels: f32) -> Axis {
        let half_length = length_in_pixels * self.metres_per_pixel * 0.5;
        let world_axis = direction.abs().max_position();
        if direction[world_axis].abs() > ALIGNED_COSINE {
            let middle = self.center[world_axis];
            let half_range = half_length * direction[world_axis];
            Axis {
                title: format!("{} (m)", ["x", "y", "z"][world_axis]),
                range: middle - half_range..middle + half_range,
            }
        } else {
            Axis {
                title: format!("m along {}", format_vector(direction)),
                range: -half_length..half_length,
            }
        }
    }
}

/// Returns the eight corners of a box.
pub(super) fn corners(bounds: Aabb) -> impl Iterator<Item = Vec3> {
    (0..8).map(move |bits| {
        let is_max = BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
        Vec3::select(is_max, bounds.max, bounds.min)
    })
}
