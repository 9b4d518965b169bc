//! Three-dimensional value noise.
//!
//! 1. Each point of the integer lattice is hashed to a value from 0 to 1.
//! 2. A sample interpolates the eight lattice points around it, with smoothstep weights.
//! 3. Fractal noise is a weighted sum of three octaves.

use glam::{IVec3, Vec3};

use super::rng::{Rng, mix64, to_unit_interval};

/// How many low bits of each lattice coordinate are hashed. Three coordinates fit in 64 bits.
const COORDINATE_BITS: u32 = 21;
/// The amplitude of each octave, from the coarsest. They add up to one.
const OCTAVE_AMPLITUDES: [f32; 3] = [0.62, 0.27, 0.11];
/// A sum of octaves is seldom near 0 or 1, so the span that starts at this value is stretched to fill that range.
const FRACTAL_MIN: f32 = 0.2;
/// The width of the span that starts at [`FRACTAL_MIN`].
const FRACTAL_SPAN: f32 = 0.6;

/// A seeded noise function.
#[derive(Clone, Copy, Debug)]
pub(super) struct Noise {
    seed: u64,
}

impl Noise {
    /// Seeds the noise with the current state of `rng`, without advancing it.
    pub(super) fn new(rng: &Rng) -> Self {
        Self { seed: rng.state() }
    }

    /// Hashes a lattice point to a number in `0.0..1.0`.
    pub(super) fn hash(&self, point: [i32; 3]) -> f32 {
        let mask = (1 << COORDINATE_BITS) - 1;
        let [x, y, z] = point.map(|coordinate| coordinate as u64 & mask);
        let key = x << (2 * COORDINATE_BITS) | y << COORDINATE_BITS | z;
        to_unit_interval(mix64(self.seed ^ key))
    }

    /// Samples one octave, from 0 to 1. Its features are about one unit across.
    pub(super) fn sample(&self, point: Vec3) -> f32 {
        let cell = point.floor().as_ivec3();
        let fraction = point - point.floor();
        let t = fraction * fraction * (3.0 - 2.0 * fraction);
        let weighted_corner = |corner: i32| {
            let offset = IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2);
            let weight = Vec3::select(offset.cmpeq(IVec3::ONE), t, 1.0 - t).element_product();
            self.hash((cell + offset).to_array()) * weight
        };
        (0..8).map(weighted_corner).sum()
    }

    /// Samples three octaves, from 0 to 1.
    pub(super) fn fractal(&self, point: Vec3) -> f32 {
        // The finer octaves are skewed or offset, so that the lattices do not line up.
        let skewed = Vec3::new(point.y + point.z, point.z - point.x, point.x - point.y);
        let coarse = self.sample(point) * OCTAVE_AMPLITUDES[0];
        let medium = self.sample(skewed * 1.5 + 7.3) * OCTAVE_AMPLITUDES[1];
        let fine = self.sample(point * 4.7 - 3.1) * OCTAVE_AMPLITUDES[2];
        ((coarse + medium + fine - FRACTAL_MIN) / FRACTAL_SPAN).clamp(0.0, 1.0)
    }
}
