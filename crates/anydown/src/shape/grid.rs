use glam::{UVec3, Vec3};

use crate::invalid::{Invalid, finite_vector};
use crate::space::Aabb;

/// A vector field stored at the centres of a box's cells.
#[derive(Debug)]
pub struct Grid {
    counts: UVec3,
    bounds: Aabb,
    vectors: Vec<Vec3>,
}

impl Grid {
    /// The most cells that are baked or read from a file: 512 a side, which is 1.6 GB.
    pub const MAX_CELLS: u64 = 1 << 27;

    /// A field of `counts` cells that fill `bounds`. `vectors` run along X fastest, then Y, then Z.
    ///
    /// # Errors
    /// If the counts do not match the vectors, the bounds are empty or a number is not finite.
    pub fn new(counts: [u32; 3], bounds: Aabb, vectors: Vec<Vec3>) -> Result<Self, Invalid> {
        let cells: u128 = counts.iter().map(|&count| u128::from(count)).product();
        if cells == 0 || cells != vectors.len() as u128 {
            let cause = format!("the grid has {cells} cells and {} vectors", vectors.len());
            return Err(Invalid::new("file", cause, "give one vector for each cell"));
        }
        finite_vector("min", bounds.min).and(finite_vector("max", bounds.max))?;
        if bounds.size().min_element() <= 0.0 {
            let cause = format!("`max` {} is not above `min` {}", bounds.max, bounds.min);
            return Err(Invalid::new(
                "max",
                cause,
                "make `max` greater on every axis",
            ));
        }
        vectors
            .iter()
            .try_for_each(|&vector| finite_vector("file", vector))?;
        Ok(Self {
            counts: counts.into(),
            bounds,
            vectors,
        })
    }

    /// Its cells along each axis.
    pub fn counts(&self) -> [u32; 3] {
        self.counts.into()
    }

    /// One for each cell: X fastest, then Y, then Z.
    pub fn vectors(&self) -> &[Vec3] {
        &self.vectors
    }

    /// The box that its cells fill.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The trilinear mix of the cells round `p`; zero outside the bounds.
    pub fn vector(&self, p: impl Into<[f32; 3]>) -> Vec3 {
        let p = crate::space::vector(p);
        if self.bounds.distance_squared(p) > 0.0 {
            return Vec3::ZERO;
        }
        let last = self.counts - 1;
        let place = (p - self.bounds.min) / self.bounds.size() * self.counts.as_vec3() - 0.5;
        let place = place.max(Vec3::ZERO).min(last.as_vec3());
        let low = place.as_uvec3().min(last);
        let (high, mix) = ((low + 1).min(last), place - low.as_vec3());
        let (across, rows) = (self.counts.x as usize, self.counts.y as usize);
        let row = |y: u32, z: u32| {
            let start = across * (y as usize + rows * z as usize);
            self.vectors[start + low.x as usize].lerp(self.vectors[start + high.x as usize], mix.x)
        };
        let sheet = |z: u32| row(low.y, z).lerp(row(high.y, z), mix.y);
        sheet(low.z).lerp(sheet(high.z), mix.z)
    }
}
