//! Turns a shape's keys into a shape, reading whatever file it names.

use std::collections::HashMap;
use std::path::{Path as FilePath, PathBuf};

use glam::Vec3;

use super::keys::{CombinedKeys, ShapeKeys};
use crate::formats::files::{Files, beside};
use crate::formats::{Problem, model, vector_field};
use crate::invalid::{Invalid, Within};
use crate::shape::{Combined, Operation, Part, Path, PathStyle, Shape};
use crate::space::Pose;

pub(super) struct Shapes<'a> {
    scene: &'a FilePath,
    files: &'a mut Files,
    /// By file and the bits of the scale, so that a mesh that is used many times is held once.
    meshes: HashMap<(PathBuf, [u32; 3]), Shape>,
    /// A fault inside a named file. It is reported in place of the error that it gave rise to.
    pub(super) in_other_file: Option<Problem>,
}

impl<'a> Shapes<'a> {
    pub(super) fn new(scene: &'a FilePath, files: &'a mut Files) -> Self {
        Self {
            scene,
            files,
            meshes: HashMap::new(),
            in_other_file: None,
        }
    }

    /// An error's path begins with `shape`.
    pub(super) fn build(&mut self, keys: &ShapeKeys) -> Result<Shape, Invalid> {
        match *keys {
            ShapeKeys::Sphere { radius } => Ok(Shape::Sphere { radius }),
            ShapeKeys::Box { size, rounding } => Ok(Shape::Box { size, rounding }),
            ShapeKeys::Capsule { radius, height } => Ok(Shape::Capsule { radius, height }),
            ShapeKeys::Cylinder {
                radius,
                height,
                rounding,
            } => Ok(Shape::Cylinder {
                radius,
                height,
                rounding,
            }),
            ShapeKeys::Cone {
                radius,
                top_radius,
                height,
            } => Ok(Shape::Cone {
                radius,
                top_radius,
                height,
            }),
            ShapeKeys::Torus {
                major_radius,
                minor_radius,
            } => Ok(Shape::Torus {
                major_radius,
                minor_radius,
            }),
            ShapeKeys::Plane => Ok(Shape::Plane),
            ShapeKeys::Ellipsoid { radii } => Ok(Shape::Ellipsoid { radii }),
            ShapeKeys::Hull { ref points } => Shape::hull(points.iter().copied()),
            ShapeKeys::Path {
                ref points,
                radius,
                closed,
                smooth,
                open_ends,
            } => Path::new(
                points.iter().copied(),
                radius,
                PathStyle {
                    closed,
                    smooth,
                    open_ends,
                },
            )
            .map(Shape::from),
            ShapeKeys::Union(ref keys) => self.combined(Operation::Union, keys),
            ShapeKeys::Intersect(ref keys) => self.combined(Operation::Intersect, keys),
            ShapeKeys::Subtract(ref keys) => self.combined(Operation::Subtract, keys),
            ShapeKeys::Mesh { ref file, scale } => {
                self.mesh(file, scale.map_or(Vec3::ONE, |scale| scale.0))
            }
            ShapeKeys::Grid {
                ref file,
                min,
                max,
                raw,
            } => self
                .read(file, |path, files| vector_field::read(path, raw, files))
                .and_then(|stored| stored.within(min, max).map(Shape::from)),
        }
        .within("shape")
    }

    fn combined(&mut self, operation: Operation, keys: &CombinedKeys) -> Result<Shape, Invalid> {
        let mut parts = Vec::new();
        for (i, part) in keys.parts.iter().enumerate() {
            let pose = Pose {
                position: part.position,
                rotation: part.rotation.0,
            };
            parts.push(Part::new(
                self.build(&part.shape).within_item("parts", i)?,
                pose,
            ));
        }
        Combined::new(operation, parts, keys.smooth).map(Shape::from)
    }

    fn mesh(&mut self, file: &str, scale: Vec3) -> Result<Shape, Invalid> {
        let key = (beside(self.scene, file), scale.to_array().map(f32::to_bits));
        if let Some(known) = self.meshes.get(&key) {
            return Ok(known.clone());
        }
        let shape = Shape::from(self.read(file, |path, files| model::read(path, scale, files))?);
        self.meshes.insert(key, shape.clone());
        Ok(shape)
    }

    /// A file that is not there is the scene's fault; one that is broken has its own.
    pub(super) fn read<T>(
        &mut self,
        file: &str,
        read: impl FnOnce(&FilePath, &mut Files) -> Result<T, Problem>,
    ) -> Result<T, Invalid> {
        let path = beside(self.scene, file);
        let at_key = |problem: &Problem| {
            Invalid::new(
                "file",
                format!("`{file}`: {}", problem.cause()),
                problem.fix(),
            )
        };
        self.files.find(&path).map_err(|problem| at_key(&problem))?;
        read(&path, self.files).map_err(|problem| at_key(self.in_other_file.insert(problem)))
    }
}
