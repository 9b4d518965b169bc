//! The least move that satisfies a few half-spaces: out of a corner, or along it.

use arrayvec::ArrayVec;
use glam::Vec3;

/// Asks that `normal · move ≥ least`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfSpace {
    pub(crate) normal: Vec3,
    pub(crate) least: f32,
}

/// Normals with a cosine above this count as the same wall.
const SAME_WALL: f32 = 0.9995;

#[derive(Clone, Debug, Default)]
pub(crate) struct HalfSpaces(ArrayVec<HalfSpace, 6>);

impl HalfSpaces {
    /// Adds a demand, in place of an earlier one from the same direction, or else of the oldest.
    pub(crate) fn add(&mut self, normal: Vec3, least: f32) {
        self.0.retain(|old| old.normal.dot(normal) < SAME_WALL);
        if self.0.is_full() {
            self.0.remove(0);
        }
        self.0.push(HalfSpace { normal, least });
    }

    /// The shortest vector in every half-space, if they have one in common.
    ///
    /// It lies on at most three of their boundaries, so every such choice is tried. Unlike repeated
    /// projection, that is exact in a narrow wedge.
    pub(crate) fn least_move(&self) -> Option<Vec3> {
        let all = &self.0;
        let slack = all
            .iter()
            .fold(1e-7_f32, |most, space| most.max(space.least.abs() * 1e-4));
        let mut best: Option<Vec3> = None;
        let mut offer = |point: Vec3| {
            if best.is_none_or(|best| point.length_squared() < best.length_squared())
                && all
                    .iter()
                    .all(|space| space.normal.dot(point) >= space.least - slack)
            {
                best = Some(point);
            }
        };
        offer(Vec3::ZERO);
        for (i, a) in all.iter().enumerate() {
            offer(a.normal * a.least);
            for (j, b) in all[..i].iter().enumerate() {
                let crease = a.normal.cross(b.normal);
                if crease.length_squared() < 1e-5 {
                    continue;
                }
                let on_both = (b.normal.cross(crease) * a.least + crease.cross(a.normal) * b.least)
                    / crease.length_squared();
                offer(on_both);
                for c in &all[..j] {
                    let approach = c.normal.dot(crease);
                    if approach.abs() > 1e-4 {
                        offer(on_both + crease * ((c.least - c.normal.dot(on_both)) / approach));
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
    fn leaves_a_narrow_wedge_along_its_middle() {
        let (sin, cos) = 3_f32.to_radians().sin_cos();
        let mut walls = HalfSpaces::default();
        walls.add(Vec3::new(cos, sin, 0.0), 0.01);
        walls.add(Vec3::new(-cos, sin, 0.0), 0.01);
        assert!(
            walls
                .least_move()
                .unwrap()
                .abs_diff_eq(Vec3::Y * 0.01 / sin, 1e-5)
        );
    }

    #[test]
    fn leaves_a_corner_of_three_walls() {
        let mut walls = HalfSpaces::default();
        walls.add(Vec3::X, 1.0);
        walls.add(Vec3::Y, 2.0);
        walls.add(Vec3::Z, 3.0);
        assert_eq!(walls.least_move(), Some(Vec3::new(1.0, 2.0, 3.0)));
    }

    #[test]
    fn finds_no_way_out_of_a_vice() {
        let mut walls = HalfSpaces::default();
        walls.add(Vec3::X, 0.1);
        walls.add(Vec3::NEG_X, 0.1);
        assert_eq!(walls.least_move(), None);
    }
}
