//! Reads and writes vector fields: Unreal's `.fga`, Unity's `.vf`, and KTX2 textures, which are only written.

mod axes;
mod fga;
mod ktx2;
mod vf;
mod write;

use std::path::Path;

use glam::{UVec3, Vec3};

pub use self::write::{FieldFile, FieldFormat};

use self::axes::Axes;
use super::Problem;
use super::file_reader::FileReader;
use super::paths::lowercase_extension;
use crate::invalid::Invalid;
use crate::shape::Grid;
use crate::space::Aabb;

/// The fix for a malformed vector field.
const EXPORT_AGAIN: &str = "export the field again";
/// The cause of the error for a field that has no bounds from its file or from a scene.
const NO_BOUNDS: &str = "a .vf file does not say where its field lies";

/// The content of a vector field file.
pub(super) struct VectorField {
    /// The number of cells along each axis.
    counts: UVec3,
    /// The box that the cells fill. A `.vf` file does not store it.
    bounds: Option<Aabb>,
    /// One vector for each cell. X varies fastest, then Y, then Z.
    vectors: Vec<Vec3>,
}

impl VectorField {
    /// Converts the field from the file's `axes` to anydown's axes and units.
    fn into_native_axes(self, axes: Axes) -> Self {
        if axes == Axes::Native {
            return self;
        }
        let vectors = axes
            .source_indices(self.counts)
            .map(|index| axes.import_vector(self.vectors[index]))
            .collect();
        let bounds = self.bounds.map(|bounds| Aabb {
            min: axes.import_vector(bounds.min),
            max: axes.import_vector(bounds.max),
        });
        Self {
            counts: axes.convert_counts(self.counts),
            bounds,
            vectors,
        }
    }

    /// Builds a grid between `min` and `max`. A corner that is `None` comes from the file's own bounds.
    pub(super) fn into_grid(self, min: Option<Vec3>, max: Option<Vec3>) -> Result<Grid, Invalid> {
        let min = min.or(self.bounds.map(|bounds| bounds.min));
        let max = max.or(self.bounds.map(|bounds| bounds.max));
        let Some((min, max)) = min.zip(max) else {
            return Err(Invalid::new("file", NO_BOUNDS, "give `min` and `max`"));
        };
        Grid::new(self.counts.into(), Aabb { min, max }, self.vectors)
    }
}

/// Reads the `.fga` or `.vf` file at `path`. If `raw` is set, its axes and units are not converted.
pub(super) fn read(path: &Path, raw: bool, files: &mut FileReader) -> Result<VectorField, Problem> {
    match lowercase_extension(path).as_str() {
        "fga" => {
            let axes = if raw { Axes::Native } else { Axes::Unreal };
            let field = fga::parse(path, &files.read_text(path)?, axes)?;
            Ok(field.into_native_axes(axes))
        }
        "vf" => {
            let axes = if raw { Axes::Native } else { Axes::Unity };
            let field = vf::parse(path, &files.read(path)?)?;
            Ok(field.into_native_axes(axes))
        }
        _ => {
            let cause = "this is not a kind of file that holds a vector field";
            Err(Problem::new(path, cause, "use .fga or .vf"))
        }
    }
}

/// Reads a vector field that no scene file places, and that must therefore hold its own bounds.
pub(super) fn read_standalone(path: &Path, files: &mut FileReader) -> Result<Grid, Problem> {
    let field = read(path, false, files)?;
    if field.bounds.is_none() {
        let fix = "name it in a scene, as `shape = { type = \"grid\", file = \"…\", min = […], max = […] }`";
        return Err(Problem::new(path, NO_BOUNDS, fix));
    }
    field
        .into_grid(None, None)
        .map_err(|invalid| Problem::from_invalid(path, &invalid))
}
