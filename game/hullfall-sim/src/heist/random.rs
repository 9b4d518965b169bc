//! Seeded random numbers, which are the same on every machine.

use anydown::glam::Vec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

/// 2⁶⁴ divided by the golden ratio. Multiplying by it spreads small numbers over all 64 bits.
const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;
/// Every [`Stream`] has a number below this.
const STREAM_COUNT: u64 = 8;

/// An independent sequence of random numbers.
#[derive(Clone, Copy)]
pub(super) enum Stream {
    /// Chooses a sphere's key objective and puzzle.
    Layout = 0,
    /// Decides everything that happens during a raid.
    Raid = 1,
    /// Spreads the pellets of one shot.
    Pellets = 7,
}

/// Returns a generator for one `stream`. `index` tells apart generators with the same seed, such as
/// those of different spheres.
pub(super) fn seeded(seed: u64, index: usize, stream: Stream) -> Pcg64 {
    let salt = index as u64 * STREAM_COUNT + stream as u64 + 1;
    Pcg64::seed_from_u64(seed ^ salt.wrapping_mul(GOLDEN_GAMMA))
}

/// Returns one of `choices`, unless there are none.
pub(super) fn choose<T>(rng: &mut Pcg64, choices: impl IntoIterator<Item = T>) -> Option<T> {
    let mut choices = Vec::from_iter(choices);
    if choices.is_empty() {
        return None;
    }
    let index = index_below(rng, choices.len());
    Some(choices.swap_remove(index))
}

/// Returns an index below `count`. It is drawn as a `u32`, so the size of `usize` does not matter.
pub(super) fn index_below(rng: &mut Pcg64, count: usize) -> usize {
    rng.random_range(0..count as u32) as usize
}

/// Returns a uniformly distributed point in the unit ball, by rejection sampling.
pub(super) fn in_unit_ball(rng: &mut Pcg64) -> Vec3 {
    loop {
        let point = Vec3::from_array(std::array::from_fn(|_| rng.random_range(-1.0..1.0)));
        if point.length_squared() <= 1.0 {
            return point;
        }
    }
}

/// Returns a unit vector within about `degrees` of the unit vector `aim`.
pub(super) fn in_cone(rng: &mut Pcg64, aim: Vec3, degrees: f32) -> Vec3 {
    (aim + in_unit_ball(rng) * degrees.to_radians()).normalize_or(aim)
}
