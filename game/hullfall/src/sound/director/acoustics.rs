//! Measures the space round the listener by path tracing, and finds what is in the way of a sound.
//!
//! 1. Paths leave the listener in directions that are spread evenly over the sphere. A few are traced in each frame.
//! 2. Each bounces diffusely a few times, or until it escapes.
//! 3. Over the latest tracing of every path, the mean length of the legs between surfaces is the mean free
//!    path, which in a closed room is 4 × volume / area. The fraction of those legs that meet a surface is the enclosure.
//!
//! Nothing here knows which way is up, or what a room is, so it works in any level.

use std::f32::consts::{PI, TAU};

use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::sound::engine::Acoustics;

const PATH_COUNT: usize = 96;
/// The time in which every path is traced again, in seconds.
const REFRESH_TIME: f32 = 0.4;
/// The most bounces in a path.
const MAX_BOUNCES: u32 = 3;
/// The distance beyond which a leg has escaped, in metres. Sound from farther away is an echo, and not reverberation.
const MAX_LEG: f32 = 80.0;
/// The distance from a surface at which a leg starts, in metres.
const SURFACE_OFFSET: f32 = 0.02;

/// The distance from a source within which a surface is not in its way, in metres. A source may lie on the floor.
const SOURCE_CLEARANCE: f32 = 0.6;
/// How far to the side of the straight line a sound may bend round an obstacle, in metres.
const DETOUR_WIDTH: f32 = 2.5;
/// The occlusion of a sound that bends round an obstacle.
const DETOUR_OCCLUSION: f32 = 0.35;

/// What became of one path after it first met a surface.
#[derive(Clone, Copy, Default)]
struct Path {
    /// The number of legs that met another surface.
    hits: u32,
    /// The total length of those legs, in metres.
    length: f32,
    has_escaped: bool,
}

pub(crate) struct Probe {
    paths: [Path; PATH_COUNT],
    /// The index of the path that is traced next.
    next: usize,
    /// The number of paths that are due, with its fraction.
    due: f32,
}

impl Default for Probe {
    fn default() -> Self {
        Self {
            paths: [Path::default(); PATH_COUNT],
            next: 0,
            due: PATH_COUNT as f32,
        }
    }
}

/// Returns the unit vector at this height along Y, and this angle round it.
fn on_sphere(height: f32, angle: f32) -> Vec3 {
    let radius = (1.0 - height * height).sqrt();
    Vec3::new(radius * angle.cos(), height, radius * angle.sin())
}

/// Returns a unit vector whose direction is uniformly random.
pub(super) fn random_direction(rng: &mut Pcg32) -> Vec3 {
    on_sphere(rng.random_range(-1.0..1.0), rng.random_range(0.0..TAU))
}

/// Returns a point of the Fibonacci lattice on the sphere.
fn path_direction(index: usize) -> Vec3 {
    let golden_angle = PI * (3.0 - 5.0_f32.sqrt());
    on_sphere(
        1.0 - (2 * index + 1) as f32 / PATH_COUNT as f32,
        golden_angle * index as f32,
    )
}

fn trace(world: &dyn Collision, ears: Vec3, index: usize, time: f64) -> Path {
    // A path bounces in the same way each time, so the result is steady while the listener stands still.
    let mut rng = Pcg32::seed_from_u64(index as u64);
    let mut path = Path::default();
    let mut last_hit = world.cast(&Ray::new(ears, path_direction(index), MAX_LEG), time);
    while let Some(hit) = last_hit
        && path.hits < MAX_BOUNCES
    {
        // The normal plus a random unit vector has Lambert's cosine distribution.
        let direction = hit.normal + random_direction(&mut rng);
        let origin = hit.point + hit.normal * SURFACE_OFFSET;
        last_hit = world.cast(&Ray::new(origin, direction, MAX_LEG), time);
        if let Some(hit) = last_hit {
            path.hits += 1;
            path.length += hit.distance;
        }
    }
    path.has_escaped = last_hit.is_none();
    path
}

impl Probe {
    /// Traces the paths that are due after `dt` seconds. The first call traces them all.
    pub(crate) fn advance(&mut self, world: &dyn Collision, ears: Vec3, time: f64, dt: f32) {
        self.due = (self.due + dt / REFRESH_TIME * PATH_COUNT as f32).min(PATH_COUNT as f32);
        while self.due >= 1.0 {
            self.paths[self.next] = trace(world, ears, self.next, time);
            self.next = (self.next + 1) % PATH_COUNT;
            self.due -= 1.0;
        }
    }

    pub(crate) fn acoustics(&self) -> Acoustics {
        let hits: u32 = self.paths.iter().map(|path| path.hits).sum();
        if hits == 0 {
            return Acoustics::default();
        }
        let length: f32 = self.paths.iter().map(|path| path.length).sum();
        // A path that meets nothing at all counts as an escape too, so that a far room does not enclose the listener.
        let escapes = self.paths.iter().filter(|path| path.has_escaped).count();
        Acoustics {
            free_path: length / hits as f32,
            enclosure: hits as f32 / (hits as f32 + escapes as f32),
            far_echo: 0.0,
        }
    }
}

/// Returns how much is in the way of a sound: 0 in plain sight, a little behind a pillar or a crate, and 1 behind a wall.
pub(crate) fn occlusion(world: &dyn Collision, ears: Vec3, source: Vec3, time: f64) -> f32 {
    let is_clear = |from: Vec3, to: Vec3, clearance: f32| {
        let length = from.distance(to) - clearance;
        length <= 0.0
            || world
                .cast(&Ray::new(from, to - from, length), time)
                .is_none()
    };
    if is_clear(ears, source, SOURCE_CLEARANCE) {
        return 0.0;
    }
    let (right, up) = (source - ears).normalize_or(Vec3::X).any_orthonormal_pair();
    let has_detour = [right, -right, up, -up].into_iter().any(|side| {
        let corner = ears.midpoint(source) + side * DETOUR_WIDTH;
        is_clear(ears, corner, 0.0) && is_clear(corner, source, SOURCE_CLEARANCE)
    });
    if has_detour { DETOUR_OCCLUSION } else { 1.0 }
}
