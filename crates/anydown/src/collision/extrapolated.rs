//! An adapter for collision that holds only the present instant, as a physics engine's does.
//!
//! To answer a query at another time:
//!
//! 1. Make a wider query at the present, to find the moving surfaces that can be near at that time.
//! 2. Extrapolate the frame of each from its linear and angular velocity.
//! 3. Move the query from that frame into the surface's present one, ask again, and move the answer back.
//!
//! Static surfaces are asked about as they are.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::{Capsule, Collision, Hit, Ray, SurfaceId, Sweep};
use crate::space::{Moving, Pose, quat};

/// The speed of the fastest surface that is found by default, in m/s.
const DEFAULT_MAX_SPEED: f32 = 100.0;
/// The search for moving surfaces allows for at most this many seconds of their travel.
const MAX_SEARCH_SECONDS: f32 = 0.25;
/// The number of moving surfaces that one search collects. With more, it is repeated.
const MOVERS_PER_SEARCH: usize = 16;
/// Moving surfaces are looked for along at most this many metres of a cast.
const MAX_TRACE_LENGTH: f32 = 1000.0;
/// A raycast that is traced with contact queries gets a radius of this fraction of its length.
const TRACE_RADIUS_FRACTION: f32 = 1e-5;

/// Wraps a [`Collision`] that ignores the time of a query, and answers for times near its own.
///
/// Controllers query the times between two ticks, so that a fast, thin wall pushes a character and
/// does not jump past it. The wrapped collision must give each moving surface's velocity, in
/// [`Collision::frame`] and in its hits. Motion is extrapolated, which is accurate for about a tick.
#[derive(Clone, Copy, Debug)]
pub struct Extrapolated<C> {
    collision: C,
    now: f64,
    max_speed: f32,
}

/// A moving surface at the time of a query.
struct Mover {
    surface: SurfaceId,
    /// The surface's frame at the time of the query.
    frame: Moving,
    /// The transform that takes the world at the time of the query to the present, for this surface.
    to_present: Pose,
}

/// One result of a search at the present.
enum Found {
    Static(Hit),
    Moving(Mover),
}

impl<C: Collision> Extrapolated<C> {
    /// Wraps `collision`, whose surfaces are where they are at the scene time `now`, in seconds.
    pub fn new(collision: C, now: f64) -> Self {
        Self {
            collision,
            now,
            max_speed: DEFAULT_MAX_SPEED,
        }
    }

    /// Sets the speed of the fastest point of any surface, in m/s. The default is 100.
    ///
    /// A faster surface may pass through a character. Each query is widened by the distance covered
    /// at this speed, so a lower value is cheaper, and zero says that nothing moves.
    #[must_use]
    pub fn max_speed(self, max_speed: f32) -> Self {
        Self {
            max_speed: max_speed.max(0.0),
            ..self
        }
    }

    /// Returns the wrapped collision.
    pub fn inner(&self) -> &C {
        &self.collision
    }

    /// Returns how many metres a surface may move between the present and `time`.
    fn max_travel(&self, time: f64) -> f32 {
        self.max_speed * ((time - self.now).abs() as f32).min(MAX_SEARCH_SECONDS)
    }

    fn is_moving(&self, hit: &Hit) -> bool {
        let spins = |frame: Moving| frame.spin != Vec3::ZERO;
        hit.velocity != Vec3::ZERO
            || self
                .collision
                .frame(hit.surface, self.now)
                .is_some_and(spins)
    }

    fn mover(&self, surface: SurfaceId, time: f64) -> Option<Mover> {
        let present = self.collision.frame(surface, self.now)?;
        let frame = extrapolate(present, (time - self.now) as f32);
        Some(Mover {
            surface,
            frame,
            to_present: present.pose.then(&frame.pose.inverse()),
        })
    }

    /// Searches within `reach` metres of `capsule` at the present. It visits each contact with a
    /// static surface, and then each moving surface once, as it is at `time`.
    fn search(&self, capsule: &Capsule, reach: f32, time: f64, mut visit: impl FnMut(Found)) {
        let mut last_visited = None;
        loop {
            // These are the lowest ids that have not been visited, in order.
            let mut surfaces = ArrayVec::<SurfaceId, MOVERS_PER_SEARCH>::new();
            self.collision
                .contacts(capsule, reach, self.now, &mut |hit| {
                    if !self.is_moving(&hit) {
                        if last_visited.is_none() {
                            visit(Found::Static(hit));
                        }
                    } else if Some(hit.surface) > last_visited
                        && let Err(position) = surfaces.binary_search(&hit.surface)
                        && position < MOVERS_PER_SEARCH
                    {
                        surfaces.truncate(MOVERS_PER_SEARCH - 1);
                        surfaces.insert(position, hit.surface);
                    }
                });
            for mover in surfaces.iter().filter_map(|&id| self.mover(id, time)) {
                visit(Found::Moving(mover));
            }
            if !surfaces.is_full() {
                return;
            }
            last_visited = surfaces.last().copied();
        }
    }

    /// Reports the contacts with one moving surface.
    fn mover_contacts(
        &self,
        mover: &Mover,
        capsule: &Capsule,
        reach: f32,
        report: &mut dyn FnMut(Hit),
    ) {
        let moved = Capsule {
            a: mover.to_present.to_world(capsule.a),
            b: mover.to_present.to_world(capsule.b),
            ..*capsule
        };
        self.collision
            .contacts(&moved, reach, self.now, &mut |hit| {
                if hit.surface == mover.surface {
                    report(mover.hit_at_query_time(hit));
                }
            });
    }

    /// Returns the first hit at the present for which `includes` returns true.
    ///
    /// A cast cannot be told to pass through a set of surfaces. So if another one is in the way,
    /// the rest of the ray is swept, with contact queries.
    fn cast_among(&self, ray: &Ray, includes: impl Fn(&Hit) -> bool) -> Option<Hit> {
        let first = self.collision.cast(ray, self.now)?;
        if includes(&first) {
            return Some(first);
        }
        let length = (ray.length - first.distance).min(MAX_TRACE_LENGTH);
        let start = ray.at(first.distance);
        let ball = Capsule {
            a: start,
            b: start,
            radius: ray.radius.max(length * TRACE_RADIUS_FRACTION),
        };
        let subset = Subset {
            collision: &self.collision,
            includes,
        };
        let sweep = Sweep::new(ball, ray.direction * length, self.now..self.now);
        let found = subset.sweep(&sweep.filter(ray.filter))?;
        Some(Hit {
            distance: first.distance + found.fraction * length,
            ..found.hit
        })
    }
}

impl Mover {
    /// Moves a hit on the surface from the present to the time of the query.
    fn hit_at_query_time(&self, hit: Hit) -> Hit {
        let from_present = self.to_present.inverse();
        let point = from_present.to_world(hit.point);
        Hit {
            point,
            normal: from_present.rotation * hit.normal,
            velocity: self.frame.velocity_at(point),
            material: hit.material.placed(&from_present),
            ..hit
        }
    }
}

/// Returns `frame` after `elapsed` seconds at its linear and angular velocity.
fn extrapolate(frame: Moving, elapsed: f32) -> Moving {
    let mut pose = frame.pose;
    pose.position += frame.velocity * elapsed;
    if let Some(axis) = frame.spin.try_normalize() {
        let turn = quat::from_axis_angle(axis, frame.spin.length() * elapsed);
        pose.rotation = quat::compose(turn, pose.rotation);
    }
    Moving { pose, ..frame }
}

impl<C: Collision> Collision for Extrapolated<C> {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, report: &mut dyn FnMut(Hit)) {
        let travel = self.max_travel(time);
        if travel == 0.0 {
            return self.collision.contacts(capsule, reach, self.now, report);
        }
        self.search(capsule, reach + travel, time, |found| match found {
            Found::Static(hit) if hit.distance <= reach => report(hit),
            Found::Static(_) => {}
            Found::Moving(mover) => self.mover_contacts(&mover, capsule, reach, report),
        });
    }

    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        let travel = self.max_travel(time);
        if travel == 0.0 {
            return self.collision.cast(ray, self.now);
        }
        let mut first = self.cast_among(ray, |hit| !self.is_moving(hit));
        let mut length = first.map_or(ray.length, |hit| hit.distance);
        let path = Capsule {
            a: ray.origin,
            b: ray.at(length.min(MAX_TRACE_LENGTH)),
            radius: ray.radius + travel,
        };
        self.search(&path, 0.0, time, |found| {
            let Found::Moving(mover) = found else {
                return;
            };
            let moved = Ray {
                origin: mover.to_present.to_world(ray.origin),
                direction: mover.to_present.rotation * ray.direction,
                length,
                ..*ray
            };
            if let Some(hit) = self.cast_among(&moved, |hit| hit.surface == mover.surface) {
                length = hit.distance;
                first = Some(mover.hit_at_query_time(hit));
            }
        });
        first
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        let present = self.collision.frame(surface, self.now)?;
        Some(extrapolate(present, (time - self.now) as f32))
    }

    fn depenetration(&self, point: Vec3, _time: f64) -> Option<Vec3> {
        self.collision.depenetration(point, self.now)
    }

    fn mover_speed(&self, sweep: &Sweep) -> f32 {
        if self.max_speed == 0.0 {
            return 0.0;
        }
        let capsule = sweep.capsule_at(0.5);
        let time = sweep.time_at(0.5);
        let half_duration = sweep.duration().abs() * 0.5;
        let velocity = sweep.velocity();
        let center = capsule.a.midpoint(capsule.b);
        let extent = capsule.a.distance(center) + 2.0 * capsule.radius;
        let travel = (self.max_travel(sweep.time.start)).max(self.max_travel(sweep.time.end));
        let reach = capsule.radius + sweep.displacement.length() * 0.5 + travel;

        let mut fastest = 0.0_f32;
        self.search(&capsule, reach, time, |found| {
            let Found::Moving(mover) = found else {
                return;
            };
            // The frame's velocity changes by its spin for each metre that the lever changes.
            let lever_change = extent + mover.frame.velocity.distance(velocity) * half_duration;
            let speed = mover.frame.velocity_at(center).distance(velocity)
                + mover.frame.spin.length() * lever_change;
            if speed <= fastest {
                return;
            }
            let max_gap = capsule.radius + speed * half_duration;
            self.mover_contacts(&mover, &capsule, max_gap, &mut |hit| {
                if sweep.filter.includes(hit.surface, hit.groups) {
                    fastest = speed;
                }
            });
        });
        fastest
    }
}

/// The contacts of a collision for which `includes` returns true, to be swept with no time passing.
struct Subset<'a, C, F> {
    collision: &'a C,
    includes: F,
}

impl<C: Collision, F: Fn(&Hit) -> bool> Collision for Subset<'_, C, F> {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, report: &mut dyn FnMut(Hit)) {
        self.collision.contacts(capsule, reach, time, &mut |hit| {
            if (self.includes)(&hit) {
                report(hit);
            }
        });
    }

    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        self.collision.cast(ray, time).filter(&self.includes)
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        self.collision.frame(surface, time)
    }
}
