//! A vector field on a uniform grid, sampled by trilinear interpolation.

use glam::{UVec3, Vec3};

use crate::invalid::{Invalid, finite_vector};
use crate::space::{Aabb, vector};

/// A vector field that is stored at the centres of a box's cells.
#[derive(Debug)]
pub struct Grid {
    counts: UVec3,
    bounds: Aabb,
    vectors: Vec<Vec3>,
}

impl Grid {
    /// The most cells that are baked or read from a file: 512 a side, which is 1.6 GB.
    pub const MAX_CELLS: u64 = 1 << 27;

    /// Creates a field of `counts` cells that fill `bounds`. `vectors` run along X fastest, then Y, then Z.
    ///
    /// # Errors
    /// Fails if the counts do not match the vectors, the bounds are empty or a number is not finite.
    pub fn new(counts: [u32; 3], bounds: Aabb, vectors: Vec<Vec3>) -> Result<Self, Invalid> {
        let cells: u128 = counts.iter().map(|&count| u128::from(count)).product();
        if cells == 0 || cells != vectors.len() as u128 {
            let cause = format!("the grid has {cells} cells and {} vectors", vectors.len());
            return Err(Invalid::new("file", cause, "give one vector for each cell"));
        }
        bounds.check_has_volume()?;
        for &vector in &vectors {
            finite_vector("file", vector)?;
        }
        Ok(Self {
            counts: counts.into(),
            bounds,
            vectors,
        })
    }

    /// Returns the number of cells along each axis.
    pub fn counts(&self) -> [u32; 3] {
        self.counts.into()
    }

    /// Returns the vector of each cell. X runs fastest, then Y, then Z.
    pub fn vectors(&self) -> &[Vec3] {
        &self.vectors
    }

    /// Returns the box that the cells fill.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Interpolates the cells round `point` trilinearly. The result is zero outside the bounds.
    pub fn vector(&self, point: impl Into<[f32; 3]>) -> Vec3 {
        let point = vector(point);
        if self.bounds.distance_squared(point) > 0.0 {
            return Vec3::ZERO;
        }

        // In these coordinates, the centres of the cells are at whole numbers.
        let last = self.counts - 1;
        let in_cells = (point - self.bounds.min) / self.bounds.size() * self.counts.as_vec3() - 0.5;
        let in_cells = in_cells.max(Vec3::ZERO).min(last.as_vec3());
        let low = in_cells.as_uvec3().min(last);
        let high = (low + 1).min(last);
        let fraction = in_cells - low.as_vec3();

        let along_x = |y: u32, z: u32| {
            let row = self.counts.x as usize * (y as usize + self.counts.y as usize * z as usize);
            self.vectors[row + low.x as usize].lerp(self.vectors[row + high.x as usize], fraction.x)
        };
        let along_y = |z: u32| along_x(low.y, z).lerp(along_x(high.y, z), fraction.y);
        along_y(low.z).lerp(along_y(high.z), fraction.z)
    }
}
