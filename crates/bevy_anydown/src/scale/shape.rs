//! Scales shapes.

use std::sync::Arc;

use anydown::glam::{Mat3, Vec3};
use anydown::shape::{Combined, Distance, DistanceFunction, Grid, Mesh, Operation, Part};
use anydown::space::Aabb;
use anydown::{Pose, Shape, Solid};
use anydown_bodies::{Triangles, rotation_from_up};

use super::{Scale, TOLERANCE};
use crate::Refusal;

impl Scale {
    pub(crate) fn shape(&self, shape: &Shape) -> Result<Shape, Refusal> {
        if self.approx_eq(&Self::ONE) {
            return Ok(shape.clone());
        }
        let factor = self.uniform_factor();
        Ok(match shape {
            Shape::Plane => self.plane()?,
            Shape::Mesh(mesh) => self.mesh(mesh.vertices(), mesh.triangles())?,
            Shape::Grid(grid) => self.grid(grid)?,
            Shape::Path(path) if factor.is_some() || path.radius() == 0.0 => {
                self.path(path)?.into()
            }
            Shape::Path(path) if path.style().open_ends => {
                return Err(Refusal::UnevenShape("a path with open ends"));
            }
            // The width of a blend cannot be scaled unevenly.
            Shape::Combined(whole) if factor.is_some() || whole.smooth() == 0.0 => {
                let scaled = |part: &Part| -> Result<Part, Refusal> {
                    let pose = Pose {
                        position: self.point(part.pose.position),
                        ..part.pose
                    };
                    Ok(Part::new(
                        self.in_rotated_frame(pose.rotation).shape(&part.shape)?,
                        pose,
                    ))
                };
                let parts = whole
                    .parts()
                    .iter()
                    .map(scaled)
                    .collect::<Result<Vec<_>, _>>()?;
                Combined::new(
                    whole.operation(),
                    parts,
                    whole.smooth() * self.length_factor,
                )?
                .into()
            }
            Shape::Combined(_) => self.blend(shape)?,
            _ => self.analytic_shape(shape)?,
        })
    }

    /// Scales a blend unevenly. The distance is that to its scaled triangles. The sign comes from
    /// its formula, because the triangles of a thin blend have T-junctions and so no sure inside.
    fn blend(&self, shape: &Shape) -> Result<Shape, Refusal> {
        let triangles = self.surface(&Solid::new(shape.clone()))?;
        Ok(Shape::Custom(Arc::new(ScaledBlend {
            triangles,
            unscaled: shape.clone(),
            to_unscaled: self.matrix.inverse(),
        })))
    }

    /// Scales a shape that has a formula: exactly if possible, or else as its triangles.
    fn analytic_shape(&self, shape: &Shape) -> Result<Shape, Refusal> {
        if let Some(factors) = self.axis_factors()
            && let Some(exact) = primitive(shape, factors)
        {
            return Ok(exact);
        }
        match self.uniform_factor() {
            Some(factor) => Ok(distance_function(shape.clone(), factor)),
            None => self.surface(&Solid::new(shape.clone())),
        }
    }

    fn plane(&self) -> Result<Shape, Refusal> {
        let normal = self.gravity(Vec3::Y);
        if normal.abs_diff_eq(Vec3::Y, TOLERANCE) {
            return Ok(Shape::Plane);
        }
        let tilted = Part::new(
            Shape::Plane,
            Pose::new(Vec3::ZERO, rotation_from_up(normal)),
        );
        Ok(Combined::new(Operation::Union, [tilted], 0.0)?.into())
    }

    fn mesh(&self, vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Shape, Refusal> {
        let is_mirror = self.matrix.determinant() < 0.0;
        let wound = triangles
            .iter()
            .map(|&[a, b, c]| if is_mirror { [a, c, b] } else { [a, b, c] });
        Ok(Mesh::new(vertices.iter().map(|&vertex| self.point(vertex)), wound)?.into())
    }

    /// Returns the triangles that draw `solid`, scaled.
    pub(crate) fn surface(&self, solid: &Solid) -> Result<Shape, Refusal> {
        if !solid.shape.bounds().is_finite() {
            return Err(Refusal::UnevenShape("an endless blend or shell"));
        }
        let drawn = Triangles::from_solid(solid);
        if drawn.indices.is_empty() {
            return Err(Refusal::UnevenShape("a shape with no surface"));
        }
        self.mesh(&drawn.vertices, &drawn.indices)
    }

    fn grid(&self, grid: &Grid) -> Result<Shape, Refusal> {
        let factors = self
            .axis_factors()
            .ok_or(Refusal::UnevenShape("a turned vector field"))?;
        let [x, y, z] = grid.counts().map(|count| count as usize);
        let mirrored = |index: usize, count: usize, factor: f32| {
            if factor < 0.0 {
                count - 1 - index
            } else {
                index
            }
        };
        let vector = |cell: usize| {
            let row =
                mirrored(cell / x % y, y, factors.y) + y * mirrored(cell / (x * y), z, factors.z);
            grid.vectors()[mirrored(cell % x, x, factors.x) + x * row] * factors.signum()
        };
        Ok(Grid::new(
            grid.counts(),
            scaled_box(grid.bounds(), factors),
            (0..x * y * z).map(vector).collect(),
        )?
        .into())
    }
}

fn scaled_box(bounds: Aabb, factors: Vec3) -> Aabb {
    let [a, b] = [bounds.min, bounds.max].map(|corner| corner * factors);
    Aabb::new(a.min(b), a.max(b))
}

fn distance_function(shape: Shape, factor: f32) -> Shape {
    let bounds = scaled_box(shape.bounds(), Vec3::splat(factor));
    Shape::from_fn(bounds, move |point| {
        shape.distance(point / factor).distance * factor.abs()
    })
}

/// Scales `shape` along its own axes, if the result is a primitive too.
fn primitive(shape: &Shape, factors: Vec3) -> Option<Shape> {
    let sizes = factors.abs();
    let Vec3 {
        x: x_factor,
        y: y_factor,
        z: z_factor,
    } = sizes;
    let is_round = (x_factor - z_factor).abs() <= x_factor * TOLERANCE;
    let is_uniform = is_round && (x_factor - y_factor).abs() <= x_factor * TOLERANCE;
    Some(match *shape {
        Shape::Sphere { radius } if is_uniform || radius == 0.0 => Shape::sphere(radius * x_factor),
        Shape::Sphere { radius } => Shape::Ellipsoid {
            radii: sizes * radius,
        },
        Shape::Ellipsoid { radii } => Shape::Ellipsoid {
            radii: radii * sizes,
        },
        Shape::Box { size, rounding } if is_uniform => Shape::Box {
            size: size * x_factor,
            rounding: rounding * x_factor,
        },
        Shape::Box {
            size,
            rounding: 0.0,
        } => Shape::cuboid(size * sizes),
        Shape::Capsule { radius, height } if is_uniform => Shape::Capsule {
            radius: radius * x_factor,
            height: height * x_factor,
        },
        Shape::Capsule {
            radius: 0.0,
            height,
        } => Shape::Capsule {
            radius: 0.0,
            height: height * y_factor,
        },
        Shape::Cylinder {
            radius,
            height,
            rounding,
        } if is_uniform => Shape::Cylinder {
            radius: radius * x_factor,
            height: height * x_factor,
            rounding: rounding * x_factor,
        },
        Shape::Cylinder {
            radius,
            height,
            rounding: 0.0,
        } if is_round => Shape::Cylinder {
            radius: radius * x_factor,
            height: height * y_factor,
            rounding: 0.0,
        },
        Shape::Cone {
            radius,
            top_radius,
            height,
        } if is_round => {
            let [bottom, top] = if factors.y < 0.0 {
                [top_radius, radius]
            } else {
                [radius, top_radius]
            };
            Shape::Cone {
                radius: bottom * x_factor,
                top_radius: top * x_factor,
                height: height * y_factor,
            }
        }
        Shape::Torus {
            major_radius,
            minor_radius,
        } if is_uniform || (is_round && minor_radius == 0.0) => {
            Shape::torus(major_radius * x_factor, minor_radius * x_factor)
        }
        _ => return None,
    })
}

/// A blend under a non-uniform scale.
struct ScaledBlend {
    triangles: Shape,
    unscaled: Shape,
    to_unscaled: Mat3,
}

impl ScaledBlend {
    fn signed_distance(&self, point: Vec3) -> Distance {
        let surface = self.triangles.distance(point);
        let is_inside = self.unscaled.distance(self.to_unscaled * point).distance < 0.0;
        if is_inside == (surface.distance < 0.0) {
            return surface;
        }
        Distance {
            distance: -surface.distance,
            normal: -surface.normal,
        }
    }
}

impl DistanceFunction for ScaledBlend {
    fn distance(&self, point: Vec3) -> f32 {
        self.signed_distance(point).distance
    }

    fn bounds(&self) -> Aabb {
        self.triangles.bounds()
    }

    fn gradient(&self, point: Vec3) -> Vec3 {
        self.signed_distance(point).normal
    }
}
