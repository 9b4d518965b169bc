//! Validation of a shape's dimensions.

use glam::Vec3;

use super::Shape;
use crate::invalid::{Checked, Invalid, between, not_negative, positive};

impl Shape {
    /// Checks the dimensions. Paths, meshes, grids and combined shapes were checked when they were built.
    pub(crate) fn check(&self) -> Checked {
        match *self {
            Self::Sphere { radius } => not_negative("radius", radius),
            Self::Box { size, rounding } => {
                for side in size.to_array() {
                    not_negative("size", side)?;
                }
                between("rounding", rounding, 0.0, size.min_element() * 0.5)
            }
            Self::Capsule { radius, height } => check_capsule(radius, height),
            Self::Cylinder {
                radius,
                height,
                rounding,
            } => {
                not_negative("radius", radius)?;
                not_negative("height", height)?;
                between("rounding", rounding, 0.0, radius.min(height * 0.5))
            }
            Self::Cone {
                radius,
                top_radius,
                height,
            } => {
                not_negative("radius", radius)?;
                not_negative("top_radius", top_radius)?;
                not_negative("height", height)
            }
            Self::Torus {
                major_radius,
                minor_radius,
            } => {
                not_negative("major_radius", major_radius)?;
                not_negative("minor_radius", minor_radius)
            }
            Self::Ellipsoid { radii } => {
                for radius in radii.to_array() {
                    positive("radii", radius)?;
                }
                Ok(())
            }
            Self::Custom(ref function) if !function.bounds().size().cmpge(Vec3::ZERO).all() => {
                Err(Invalid::new(
                    "bounds",
                    "the function's bounds are inside out",
                    "put `min` below `max`",
                ))
            }
            _ => Ok(()),
        }
    }

    /// Checks the dimensions and refuses a grid, which only a source can use.
    pub(crate) fn check_has_surface(&self) -> Checked {
        if matches!(self, Self::Grid(_)) {
            let fix = "use a grid only as the shape of a source";
            return Err(Invalid::new("type", "a grid has no surface", fix));
        }
        self.check()
    }
}

fn check_capsule(radius: f32, height: f32) -> Checked {
    not_negative("radius", radius)?;
    not_negative("height", height)?;
    let width = radius * 2.0;
    if height >= width {
        return Ok(());
    }
    Err(Invalid::new(
        "height",
        format!("the capsule is shorter ({height}) than it is wide ({width})"),
        "`height` is from tip to tip: make it at least twice `radius`",
    ))
}
