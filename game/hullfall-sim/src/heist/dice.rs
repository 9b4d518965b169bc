//! Chance. It gives the same numbers on every machine.

use anydown::glam::Vec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

/// Dice of their own for one `purpose` in sphere `depth`.
pub(super) fn new(seed: u64, depth: usize, purpose: u64) -> Pcg64 {
    Pcg64::seed_from_u64(
        seed ^ (depth as u64 * 8 + purpose + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15),
    )
}

/// One of `choices`, unless there are none.
pub(super) fn pick<T>(dice: &mut Pcg64, choices: impl IntoIterator<Item = T>) -> Option<T> {
    let mut choices = Vec::from_iter(choices);
    let count = choices.len() as u32;
    (count > 0).then(|| choices.swap_remove(dice.random_range(0..count) as usize))
}

/// A point of the unit ball.
pub(super) fn in_ball(dice: &mut Pcg64) -> Vec3 {
    let points =
        std::iter::repeat_with(|| Vec3::from_array([(); 3].map(|()| dice.random_range(-1.0..1.0))));
    points
        .into_iter()
        .find(|point| point.length_squared() <= 1.0)
        .unwrap_or_default()
}

/// A unit vector within about `degrees` of the unit vector `aim`.
pub(super) fn scatter(dice: &mut Pcg64, aim: Vec3, degrees: f32) -> Vec3 {
    (aim + in_ball(dice) * degrees.to_radians()).normalize_or(aim)
}
