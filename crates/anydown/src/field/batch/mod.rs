//! Gravity at many points at once, with the widest vector instructions that the machine has, on rayon's threads.
//!
//! Each thread takes a run of points, sorts them into cells so that neighbours come together, and
//! answers sixteen at a time. A packet of neighbours has few sources to ask. Spheres, boxes, capsules,
//! cylinders, tori and planes have formulas for sixteen lanes, and a packet searches a mesh together. Any other source, and one with
//! `bounds` or `smoothing`, is asked a lane at a time, and only where it can matter.

mod lanes;
mod packet;
mod pulls;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::Vec3;
use rayon::prelude::*;

use self::lanes::{LANES, Reals, Vectors};
use self::packet::Work;
use super::{Field, Query};
use crate::space::Aabb;

/// The most points that are sorted together, which fit in a core's cache, and the fewest that are worth a thread.
const RUN: (usize, usize) = (1 << 15, 1 << 10);
/// Cells along each side of a run's box.
const CELLS: usize = 16;
/// A point farther out than this many metres is asked by itself.
const FARTHEST: f32 = 1e7;

/// A set of vector instructions that this machine has.
#[derive(Clone, Copy, Debug)]
pub struct Instructions {
    level: Level,
    name: &'static str,
}

impl Instructions {
    /// Every one, the widest first.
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
        let all = named
            .into_iter()
            .chain([(Some(Level::baseline()), "baseline")]);
        all.filter_map(|(level, name)| {
            Some(Self {
                level: level?,
                name,
            })
        })
        .collect()
    }

    /// Such as `AVX2`.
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
    /// At `time` seconds, on no channel.
    pub fn at(time: f64) -> Self {
        Self {
            query: Query::new(Vec3::ZERO, time),
            level: Level::new(),
        }
    }

    /// On `channel`.
    #[must_use]
    pub fn channel(self, channel: impl Into<Option<&'a str>>) -> Self {
        Self {
            query: self.query.channel(channel),
            ..self
        }
    }

    /// With these instructions, and not the widest.
    #[must_use]
    pub fn instructions(self, instructions: Instructions) -> Self {
        Self {
            level: instructions.level,
            ..self
        }
    }

    /// Sets each of `gravity` to the pull at the same place in `points`, as far as both go.
    pub fn fill<P, G>(&self, field: &Field, points: &[P], gravity: &mut [G])
    where
        P: Copy + Into<[f32; 3]> + Sync,
        G: From<[f32; 3]> + Send,
    {
        let placed = |area: &super::Area| {
            area.shape
                .bounds()
                .placed(&area.placement.at_time(self.query.time).pose)
                .grown(0.01)
        };
        let areas = Vec::from_iter(field.areas().map(placed));
        let run = points
            .len()
            .div_ceil(rayon::current_num_threads())
            .clamp(RUN.1, RUN.0);
        points.par_chunks(run).zip(gravity.par_chunks_mut(run)).for_each_init(Sorted::default, |sorted, (points, gravity)| {
            sorted.sort(points.iter().take(gravity.len()).map(|&point| Vec3::from_array(point.into())));
            dispatch!(self.level, simd => sorted.answer(&mut Work { simd, field, query: self.query, areas: &areas, rivals: Vec::new() }));
            gravity.iter_mut().zip(&sorted.places).for_each(|(gravity, &place)| *gravity = sorted.get(place as usize).to_array().into());
        });
    }

    /// The pull at each of `points`.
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

/// A run of points in packets of neighbours, which their answers then replace.
#[derive(Default)]
struct Sorted {
    packets: Vec<[[f32; LANES]; 3]>,
    /// Where each point went. While sorting, its cell.
    places: Vec<u32>,
}

/// For each of the places along an axis, its bits with two zeros between each and the next.
const SPREAD: [u32; CELLS] = {
    let (mut spread, mut place) = ([0; CELLS], 1);
    while place < CELLS {
        spread[place] = spread[place >> 1] << 3 | place as u32 & 1;
        place += 1;
    }
    spread
};

impl Sorted {
    #[inline]
    fn get(&self, place: usize) -> Vec3 {
        let ([x, y, z], lane) = (&self.packets[place / LANES], place % LANES);
        Vec3::new(x[lane], y[lane], z[lane])
    }

    /// By Morton's order of cells, which keeps each stretch of it compact.
    fn sort(&mut self, points: impl ExactSizeIterator<Item = Vec3> + Clone) {
        // A sample is enough for the box: whatever is outside it goes in the cells at its edge.
        let sample = points
            .clone()
            .step_by(7)
            .filter(|point| point.abs().cmplt(Vec3::splat(FARTHEST)).all());
        let Aabb { min, max } = Aabb::around(sample);
        let scale = CELLS as f32 / (max - min).max_element().max(1e-3);
        let cell = |point: Vec3| {
            let [x, y, z] = ((point - min) * scale)
                .to_array()
                .map(|part| SPREAD[usize::from(part as u8).min(CELLS - 1)]);
            x | y << 1 | z << 2
        };
        let mut starts = [0_u32; CELLS * CELLS * CELLS];
        self.places.clear();
        self.places.extend(points.clone().map(cell));
        self.places
            .iter()
            .for_each(|&cell| starts[cell as usize] += 1);
        starts
            .iter_mut()
            .fold(0, |before, count| before + std::mem::replace(count, before));
        self.packets
            .resize(points.len().div_ceil(LANES), [[0.0; LANES]; 3]);
        for (point, place) in points.zip(&mut self.places) {
            let start = &mut starts[*place as usize];
            (*place, *start) = (*start, *start + 1);
            let ([x, y, z], lane) = (
                &mut self.packets[*place as usize / LANES],
                *place as usize % LANES,
            );
            (x[lane], y[lane], z[lane]) = point.into();
        }
        // The lanes that are left over repeat a point, so that they do not widen the last packet.
        let used = (self.places.len() + LANES - 1) % LANES + 1;
        for part in self.packets.last_mut().into_iter().flatten() {
            let first = part[0];
            part[used..].fill(first);
        }
    }

    #[inline(always)]
    fn answer<S: Simd>(&mut self, work: &mut Work<'_, S>) {
        let simd = work.simd;
        for [x, y, z] in &mut self.packets {
            let points = Vectors([
                Reals::from_slice(simd, x),
                Reals::from_slice(simd, y),
                Reals::from_slice(simd, z),
            ]);
            let is_usual =
                work.query.time.is_finite() && points.length().simd_lt(FARTHEST).all_true();
            let mut gravity = if is_usual {
                work.answer(points)
            } else {
                Vectors::splat(simd, Vec3::NAN)
            };
            let is_known = (gravity.0[0] + gravity.0[1] + gravity.0[2]).is_finite();
            if is_known.any_false() {
                for lane in pulls::each_lane(!is_known) {
                    gravity.set_lane(
                        lane,
                        work.field.answer(
                            Query {
                                point: points.lane(lane),
                                ..work.query
                            },
                            &mut (),
                        ),
                    );
                }
            }
            (*x, *y, *z) = (
                gravity.0[0].into(),
                gravity.0[1].into(),
                gravity.0[2].into(),
            );
        }
    }
}
