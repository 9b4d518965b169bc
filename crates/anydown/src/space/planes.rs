//! The shortest vector that lies in each of a few half-spaces. It depenetrates a body from a corner,
//! or clips a velocity so that it slides along one.
//!
//! This is a small quadratic programme, solved by enumerating its active sets. The answer lies on
//! the boundaries of at most three of the half-spaces, so the candidates are:
//!
//! 1. zero;
//! 2. the closest point of each plane;
//! 3. the closest point of the crease between each pair of planes;
//! 4. the corner of each three planes.
//!
//! The shortest candidate that satisfies every half-space wins. Unlike repeated projection, this is
//! exact in a narrow wedge.

use arrayvec::ArrayVec;
use glam::Vec3;

const MAX_HALF_SPACES: usize = 6;
/// Two normals belong to the same wall if the cosine between them is at least this.
const SAME_WALL_COSINE: f32 = 0.9995;
/// A candidate may violate a half-space by this fraction of the largest offset, to allow for rounding.
const RELATIVE_TOLERANCE: f32 = 1e-4;
/// The tolerance when every offset is close to zero, in the unit of the offsets.
const MIN_TOLERANCE: f32 = 1e-7;
/// Two planes have no crease if the squared sine between their normals is below this.
const MIN_CREASE_SINE_SQUARED: f32 = 1e-5;
/// Three planes have no corner unless the determinant of their normals is above this.
const MIN_CORNER_DETERMINANT: f32 = 1e-4;

/// The vectors `v` for which `normal · v ≥ offset`.
#[derive(Clone, Copy, Debug)]
struct HalfSpace {
    normal: Vec3,
    offset: f32,
}

/// A small set of constraints on a vector, each of which is a half-space.
#[derive(Clone, Debug, Default)]
pub(crate) struct HalfSpaces {
    spaces: ArrayVec<HalfSpace, MAX_HALF_SPACES>,
}

impl HalfSpaces {
    /// Adds the constraint `normal · v ≥ offset`.
    ///
    /// It replaces any earlier constraint with nearly the same normal, or the oldest if the set is full.
    pub(crate) fn add(&mut self, normal: Vec3, offset: f32) {
        self.spaces
            .retain(|old| old.normal.dot(normal) < SAME_WALL_COSINE);
        if self.spaces.is_full() {
            self.spaces.remove(0);
        }
        self.spaces.push(HalfSpace { normal, offset });
    }

    /// Returns the shortest vector that is in every half-space, or `None` if they have none in common.
    pub(crate) fn shortest_move(&self) -> Option<Vec3> {
        let spaces = &self.spaces;
        let tolerance = spaces
            .iter()
            .map(|space| space.offset.abs() * RELATIVE_TOLERANCE)
            .fold(MIN_TOLERANCE, f32::max);
        let is_feasible = |candidate: Vec3| {
            spaces
                .iter()
                .all(|space| space.normal.dot(candidate) >= space.offset - tolerance)
        };

        let mut best: Option<Vec3> = None;
        let mut consider = |candidate: Vec3| {
            let is_shorter =
                best.is_none_or(|best| candidate.length_squared() < best.length_squared());
            if is_shorter && is_feasible(candidate) {
                best = Some(candidate);
            }
        };

        consider(Vec3::ZERO);
        for (i, a) in spaces.iter().enumerate() {
            consider(a.normal * a.offset);

            for (j, b) in spaces[..i].iter().enumerate() {
                let crease = a.normal.cross(b.normal);
                if crease.length_squared() < MIN_CREASE_SINE_SQUARED {
                    continue;
                }
                let on_crease = (b.normal.cross(crease) * a.offset
                    + crease.cross(a.normal) * b.offset)
                    / crease.length_squared();
                consider(on_crease);

                for c in &spaces[..j] {
                    let determinant = c.normal.dot(crease);
                    if determinant.abs() > MIN_CORNER_DETERMINANT {
                        let to_corner = (c.offset - c.normal.dot(on_crease)) / determinant;
                        consider(on_crease + crease * to_corner);
                    }
                }
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_move_out_of_a_narrow_wedge_is_along_its_middle() {
        let (sin, cos) = 3_f32.to_radians().sin_cos();
        let mut walls = HalfSpaces::default();
        walls.add(Vec3::new(cos, sin, 0.0), 0.01);
        walls.add(Vec3::new(-cos, sin, 0.0), 0.01);
        let shortest = walls.shortest_move().unwrap();
        assert!(shortest.abs_diff_eq(Vec3::Y * 0.01 / sin, 1e-5));
    }

    #[test]
    fn the_move_out_of_a_corner_clears_all_three_walls() {
        let mut walls = HalfSpaces::default();
        walls.add(Vec3::X, 1.0);
        walls.add(Vec3::Y, 2.0);
        walls.add(Vec3::Z, 3.0);
        assert_eq!(walls.shortest_move(), Some(Vec3::new(1.0, 2.0, 3.0)));
    }

    #[test]
    fn no_move_clears_two_opposite_walls() {
        let mut walls = HalfSpaces::default();
        walls.add(Vec3::X, 0.1);
        walls.add(Vec3::NEG_X, 0.1);
        assert_eq!(walls.shortest_move(), None);
    }
}
