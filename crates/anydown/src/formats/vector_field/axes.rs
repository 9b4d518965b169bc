//! Converts a vector field between anydown's axes and units and an engine's.

use glam::{UVec3, Vec3, Vec3Swizzles};

const CENTIMETRES_PER_METRE: f64 = 100.0;

/// The axes and units of a file. Each exchange of axes is its own inverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Axes {
    /// anydown's own: right-handed, in metres.
    Own,
    /// Left-handed with Z up, in centimetres.
    Unreal,
    /// Left-handed, with X mirrored as Unity's glTF importer mirrors it.
    Unity,
}

impl Axes {
    /// The counts of a grid after it is converted, either way.
    pub(super) fn counts(self, counts: UVec3) -> UVec3 {
        if self == Self::Unreal {
            counts.xzy()
        } else {
            counts
        }
    }

    /// For each cell of the converted grid in order, the index of that cell in the grid of `counts`.
    pub(super) fn cells(self, counts: UVec3) -> impl Iterator<Item = usize> {
        let converted = self.counts(counts);
        (0..converted.element_product()).map(move |index| {
            let row = index / converted.x;
            let cell = UVec3::new(index % converted.x, row % converted.y, row / converted.y);
            let cell = match self {
                Self::Own => cell,
                Self::Unreal => cell.xzy(),
                Self::Unity => cell.with_x(counts.x - 1 - cell.x),
            };
            (cell.x + counts.x * (cell.y + counts.y * cell.z)) as usize
        })
    }

    /// A vector of the file's, in anydown's axes and units.
    pub(super) fn vector_from(self, vector: Vec3) -> Vec3 {
        self.exchanged(vector, CENTIMETRES_PER_METRE.recip())
    }

    /// A vector of anydown's, in the file's axes and units.
    pub(super) fn vector_to(self, vector: Vec3) -> Vec3 {
        self.exchanged(vector, CENTIMETRES_PER_METRE)
    }

    fn exchanged(self, vector: Vec3, unreal_scale: f64) -> Vec3 {
        match self {
            Self::Own => vector,
            Self::Unreal => (vector.xzy().as_dvec3() * unreal_scale).as_vec3(),
            Self::Unity => vector.with_x(-vector.x),
        }
    }
}
