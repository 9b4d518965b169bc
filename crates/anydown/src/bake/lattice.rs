//! Indexing and trilinear interpolation of uniform lattices, in which X runs fastest, then Y, then Z.

use glam::{UVec3, Vec3, Vec3A};

/// Returns the coordinates of the item at `index`, in a lattice of `counts` items.
pub(super) fn coordinates(index: usize, counts: UVec3) -> UVec3 {
    let index = index as u32;
    let row = index / counts.x;
    UVec3::new(index % counts.x, row % counts.y, row / counts.y)
}

/// Returns the index of the item at `coordinates`, in a lattice of `counts` items.
#[inline]
pub(super) fn index(coordinates: UVec3, counts: UVec3) -> usize {
    (coordinates.x + counts.x * (coordinates.y + counts.y * coordinates.z)) as usize
}

/// Returns the number of corners in a cube that has this many `cells` along each side.
pub(super) fn corner_count(cells: u32) -> usize {
    (cells as usize + 1).pow(3)
}

/// Returns the position of each corner in a unit cube that has this many `cells` along each side.
pub(super) fn corners(cells: u32) -> impl Iterator<Item = Vec3> {
    let counts = UVec3::splat(cells + 1);
    (0..corner_count(cells)).map(move |index| coordinates(index, counts).as_vec3() / cells as f32)
}

/// Interpolates at `position` in a unit cube that has this many `cells` along each side. `corner`
/// gives the value at each index of [`corners`].
#[inline]
pub(super) fn trilinear(cells: u32, position: Vec3A, corner: impl Fn(usize) -> Vec3A) -> Vec3A {
    let side = cells as usize + 1;
    let (cell, fraction) = locate(position * cells as f32, UVec3::splat(cells));
    let first = cell.x as usize + side * (cell.y as usize + side * cell.z as usize);

    let lerp = |from: Vec3A, to: Vec3A, t: f32| from + (to - from) * t;
    let along_x = |start: usize| lerp(corner(start), corner(start + 1), fraction.x);
    let along_y = |start: usize| lerp(along_x(start), along_x(start + side), fraction.y);
    lerp(along_y(first), along_y(first + side * side), fraction.z)
}

/// Returns which of `counts` unit cells contains `position`, and the position within that cell.
#[inline]
pub(super) fn locate(position: Vec3A, counts: UVec3) -> (UVec3, Vec3A) {
    /// Adding this rounds a float to a whole number, which is then in its low bits. That is far
    /// quicker than a cast.
    const ROUNDING_BIAS: f32 = (3 << 22) as f32;

    let last = counts.as_vec3a() - 1.0;
    let biased = (position - 0.5).max(Vec3A::ZERO).min(last) + ROUNDING_BIAS;
    let cell = biased
        .to_array()
        .map(|component| component.to_bits() - ROUNDING_BIAS.to_bits());
    (UVec3::from_array(cell), position - (biased - ROUNDING_BIAS))
}
