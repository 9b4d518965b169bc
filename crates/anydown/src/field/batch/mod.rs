//! Gravity at many points at once, by packet traversal with SIMD, on rayon's threads.
//!
//! 1. Split the points into chunks, and give each to a thread.
//! 2. Sort a chunk so that neighbouring points come together, and cut it into packets of sixteen.
//! 3. Cull the sources against each packet's bounds, which leaves few to evaluate.
//! 4. Evaluate those for all the lanes at once. Spheres, boxes, capsules, cylinders, tori and planes
//!    have SIMD formulas, and a packet shares one traversal of a mesh. Any other source, and one with
//!    `bounds` or `smoothing`, is evaluated a lane at a time, and only where it may contribute.
//! 5. Fall back to the scalar query for any lane whose result is not finite.

mod distance;
mod lanes;
mod packet;
mod pulls;
mod sort;

use fearless_simd::{Level, dispatch};
use glam::Vec3;
use rayon::prelude::*;

use self::packet::Evaluator;
use self::sort::SortedPoints;
use super::{Area, Field, Query};
use crate::space::{Aabb, vector};

/// The fewest points that are worth a thread.
const MIN_CHUNK_SIZE: usize = 1 << 10;
/// The most points that are sorted together. They fit in a core's cache.
const MAX_CHUNK_SIZE: usize = 1 << 15;
/// A packet with a point that is this many metres from the origin, or more, uses the scalar query.
const MAX_COORDINATE: f32 = 1e7;
/// An area's bounds are padded by this many metres, so that rounding never culls it.
const AREA_PADDING: f32 = 0.01;

/// A SIMD instruction set that this machine has.
#[derive(Clone, Copy, Debug)]
pub struct Instructions {
    level: Level,
    name: &'static str,
}

impl Instructions {
    /// Returns every instruction set that this machine has, the widest first.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let named = [
            (best.as_avx512().map(Level::Avx512), "AVX-512"),
            (best.as_avx2().map(Level::Avx2), "AVX2"),
            (best.as_sse4_2().map(Level::Sse4_2), "SSE4.2"),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let named = [(cfg!(target_arch = "aarch64").then_some(best), "NEON")];
        let baseline = (Some(Level::baseline()), "baseline");

        let mut available = Vec::new();
        for (level, name) in named.into_iter().chain([baseline]) {
            if let Some(level) = level {
                available.push(Self { level, name });
            }
        }
        available
    }

    /// Returns the instruction set's name, such as `AVX2`.
    pub fn name(self) -> &'static str {
        self.name
    }
}

/// A query for many points. Away from creases, it agrees with [`Field::gravity`] to 0.001 m/s².
///
/// Its last bits depend on the machine, so keep it out of a simulation that must be deterministic.
///
/// ```
/// use anydown::field::Batch;
/// use anydown::{Field, Shape, Source};
///
/// let field = Field::new([Source::new("home", Shape::sphere(10.0)).strength(10.0)], [], [])?;
/// let points = [[0.0, 20.0, 0.0], [-15.0, 0.0, 0.0]];
/// let mut gravity = [[0.0; 3]; 2];
/// Batch::at(0.0).fill(&field, &points, &mut gravity);
/// assert!((gravity[0][1] + 10.0).abs() < 1e-3 && (gravity[1][0] - 10.0).abs() < 1e-3);
/// # Ok::<(), anydown::Invalid>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    pub(crate) query: Query<'a>,
    level: Level,
}

impl<'a> Batch<'a> {
    /// Creates a batch query at `time` seconds, on no channel.
    pub fn at(time: f64) -> Self {
        Self {
            query: Query::new(Vec3::ZERO, time),
            level: Level::new(),
        }
    }

    /// Sets the query's channel.
    #[must_use]
    pub fn channel(self, channel: impl Into<Option<&'a str>>) -> Self {
        Self {
            query: self.query.channel(channel),
            ..self
        }
    }

    /// Sets the instruction set to use, in place of the widest.
    #[must_use]
    pub fn instructions(self, instructions: Instructions) -> Self {
        Self {
            level: instructions.level,
            ..self
        }
    }

    /// Writes the gravity at each of `points` to the same index of `gravity`. It stops at the end of
    /// the shorter slice.
    pub fn fill<P, G>(&self, field: &Field, points: &[P], gravity: &mut [G])
    where
        P: Copy + Into<[f32; 3]> + Sync,
        G: From<[f32; 3]> + Send,
    {
        let world_bounds = |area: &Area| {
            let pose = area.placement.at_time(self.query.time).pose;
            area.shape.bounds().placed(&pose).grown(AREA_PADDING)
        };
        let area_bounds: Vec<Aabb> = field.areas().map(world_bounds).collect();

        let fill_chunk = |sorted: &mut SortedPoints, (points, gravity): (&[P], &mut [G])| {
            sorted.sort(points.iter().take(gravity.len()).copied().map(vector));
            dispatch!(self.level, simd => {
                Evaluator::new(simd, field, self.query, &area_bounds)
                    .evaluate_in_place(&mut sorted.packets)
            });
            for (output, result) in gravity.iter_mut().zip(sorted.in_original_order()) {
                *output = result.to_array().into();
            }
        };
        let chunk_size = points
            .len()
            .div_ceil(rayon::current_num_threads())
            .clamp(MIN_CHUNK_SIZE, MAX_CHUNK_SIZE);
        points
            .par_chunks(chunk_size)
            .zip(gravity.par_chunks_mut(chunk_size))
            .for_each_init(SortedPoints::default, fill_chunk);
    }

    /// Returns the gravity at each of `points`.
    pub fn gravity<P: Copy + Into<[f32; 3]> + Sync>(
        &self,
        field: &Field,
        points: &[P],
    ) -> Vec<Vec3> {
        let mut gravity = vec![Vec3::ZERO; points.len()];
        self.fill(field, points, &mut gravity);
        gravity
    }
}
