//! Builds a shape from its keys, and reads any file that they name.

use std::collections::HashMap;
use std::path::{Path as FilePath, PathBuf};

use glam::Vec3;

use super::keys::{CombinedKeys, ShapeKeys};
use crate::formats::file_reader::FileReader;
use crate::formats::paths::resolve_reference;
use crate::formats::{Problem, mesh, vector_field};
use crate::invalid::{Invalid, Within};
use crate::shape::{Combined, Operation, Part, Path, PathStyle, Shape};

#[derive(PartialEq, Eq, Hash)]
struct MeshKey {
    path: PathBuf,
    scale_bits: [u32; 3],
}

pub(super) struct ShapeBuilder<'a> {
    scene_path: &'a FilePath,
    files: &'a mut FileReader,
    /// The meshes that have been read, so that one that is used many times is held once.
    mesh_cache: HashMap<MeshKey, Shape>,
    /// An error inside a file that the scene names. It is reported in place of the [`Invalid`] that it caused.
    pub(super) referenced_file_error: Option<Problem>,
}

impl<'a> ShapeBuilder<'a> {
    pub(super) fn new(scene_path: &'a FilePath, files: &'a mut FileReader) -> Self {
        Self {
            scene_path,
            files,
            mesh_cache: HashMap::new(),
            referenced_file_error: None,
        }
    }

    /// Builds the value of a `shape` key. The key path of an error begins with `shape`.
    pub(super) fn build(&mut self, keys: &ShapeKeys) -> Result<Shape, Invalid> {
        self.build_variant(keys).within("shape")
    }

    fn build_variant(&mut self, keys: &ShapeKeys) -> Result<Shape, Invalid> {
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
            } => {
                let style = PathStyle {
                    closed,
                    smooth,
                    open_ends,
                };
                Path::new(points.iter().copied(), radius, style).map(Shape::from)
            }
            ShapeKeys::Union(ref keys) => self.build_combined(Operation::Union, keys),
            ShapeKeys::Intersect(ref keys) => self.build_combined(Operation::Intersect, keys),
            ShapeKeys::Subtract(ref keys) => self.build_combined(Operation::Subtract, keys),
            ShapeKeys::Mesh { ref file, scale } => {
                self.build_mesh(file, scale.map_or(Vec3::ONE, |scale| scale.0))
            }
            ShapeKeys::Grid {
                ref file,
                min,
                max,
                raw,
            } => {
                let field =
                    self.read_file(file, |path, files| vector_field::read(path, raw, files))?;
                field.into_grid(min, max).map(Shape::from)
            }
        }
    }

    fn build_combined(
        &mut self,
        operation: Operation,
        keys: &CombinedKeys,
    ) -> Result<Shape, Invalid> {
        let mut parts = Vec::new();
        for (index, part) in keys.parts.iter().enumerate() {
            let shape = self.build(&part.shape).within_item("parts", index)?;
            parts.push(Part::new(shape, part.pose()));
        }
        Combined::new(operation, parts, keys.smooth).map(Shape::from)
    }

    fn build_mesh(&mut self, file: &str, scale: Vec3) -> Result<Shape, Invalid> {
        let key = MeshKey {
            path: resolve_reference(self.scene_path, file),
            scale_bits: scale.to_array().map(f32::to_bits),
        };
        if let Some(cached) = self.mesh_cache.get(&key) {
            return Ok(cached.clone());
        }
        let mesh = self.read_file(file, |path, files| mesh::read(path, scale, files))?;
        let shape = Shape::from(mesh);
        self.mesh_cache.insert(key, shape.clone());
        Ok(shape)
    }

    /// Calls `read` on the file that a `file` key names.
    ///
    /// A missing file is reported at that key. A malformed file is reported at its own line, through
    /// [`Self::referenced_file_error`].
    pub(super) fn read_file<T>(
        &mut self,
        file: &str,
        read: impl FnOnce(&FilePath, &mut FileReader) -> Result<T, Problem>,
    ) -> Result<T, Invalid> {
        let path = resolve_reference(self.scene_path, file);
        let to_invalid = |problem: &Problem| {
            let cause = format!("`{file}`: {}", problem.cause());
            Invalid::new("file", cause, problem.fix())
        };
        if let Err(problem) = self.files.check_readable(&path) {
            return Err(to_invalid(&problem));
        }
        match read(&path, self.files) {
            Ok(value) => Ok(value),
            Err(problem) => {
                let invalid = to_invalid(&problem);
                self.referenced_file_error = Some(problem);
                Err(invalid)
            }
        }
    }
}
