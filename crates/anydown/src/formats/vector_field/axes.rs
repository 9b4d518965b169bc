//! Converts a vector field between anydown's coordinate system and an engine's.

use glam::{UVec3, Vec3, Vec3Swizzles};

use crate::shape::Grid;

const CENTIMETRES_PER_METRE: f64 = 100.0;

/// The axes and units of a file. Each change of axes is its own inverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Axes {
    /// anydown's own axes are right-handed, in metres.
    Native,
    /// Unreal's axes are left-handed with Z up, in centimetres.
    Unreal,
    /// Unity's axes are left-handed, with X mirrored as its glTF importer mirrors it.
    Unity,
}

impl Axes {
    /// Converts a grid's cell counts, in either direction.
    pub(super) fn convert_counts(self, counts: UVec3) -> UVec3 {
        match self {
            Self::Unreal => counts.xzy(),
            Self::Native | Self::Unity => counts,
        }
    }

    /// Returns, for each cell of the converted grid in order, its index in the source grid of `counts`.
    pub(super) fn source_indices(self, counts: UVec3) -> impl Iterator<Item = usize> {
        let converted = self.convert_counts(counts);
        (0..converted.element_product()).map(move |index| {
            let row = index / converted.x;
            let cell = UVec3::new(index % converted.x, row % converted.y, row / converted.y);
            let source = match self {
                Self::Native => cell,
                Self::Unreal => cell.xzy(),
                Self::Unity => cell.with_x(counts.x - 1 - cell.x),
            };
            (source.x + counts.x * (source.y + counts.y * source.z)) as usize
        })
    }

    /// Converts a vector from the file's axes and units to anydown's.
    pub(super) fn import_vector(self, vector: Vec3) -> Vec3 {
        self.convert_vector(vector, CENTIMETRES_PER_METRE.recip())
    }

    /// Converts a vector from anydown's axes and units to the file's.
    pub(super) fn export_vector(self, vector: Vec3) -> Vec3 {
        self.convert_vector(vector, CENTIMETRES_PER_METRE)
    }

    /// Returns the vectors of `grid` in the file's order, axes and units.
    pub(super) fn export_vectors(self, grid: &Grid) -> impl Iterator<Item = Vec3> {
        self.source_indices(grid.counts().into())
            .map(move |index| self.export_vector(grid.vectors()[index]))
    }

    fn convert_vector(self, vector: Vec3, unreal_scale: f64) -> Vec3 {
        match self {
            Self::Native => vector,
            Self::Unreal => (vector.xzy().as_dvec3() * unreal_scale).as_vec3(),
            Self::Unity => vector.with_x(-vector.x),
        }
    }
}
