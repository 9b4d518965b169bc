//! Planning the flight from a launch pad.
//!
//! 1. Stand the capsule on the ground at the target, to find where its lower sphere must arrive.
//! 2. Solve the throw for each of a few flight times, starting with that of a lob at 45°. Each is a
//!    whole number of ticks, so that the character arrives at the end of one.
//! 3. Take the first along which the whole capsule is clear.

use glam::Vec3;

use super::{PadAim, Settings, Surroundings};
use crate::ballistics::{Obstacle, Projectile, Solution, Target, Throw, ThrowError};
use crate::collision::{Capsule, Filter, Ray, Sweep};
use crate::field::Query;
use crate::space::{Moving, Placement};

/// The factors on a lob's flight time that are tried, in order.
const FLIGHT_TIME_FACTORS: [f32; 8] = [1.0, 1.3, 0.75, 1.7, 0.55, 2.2, 0.35, 3.0];
/// A lob is timed as if gravity were at least this strong, in m/s², so that no flight drags on.
const MIN_LOB_GRAVITY: f32 = 10.0;
/// The shortest time that is taken for a lob, in seconds.
const MIN_LOB_TIME: f32 = 0.5;
/// A plan may miss by this many body radii. Corrections in flight remove the rest.
pub(super) const TOLERANCE_RADII: f32 = 0.3;
/// The lower sphere arrives this many radii from the ground, so that it does not touch too soon.
const ARRIVAL_HEIGHT_RADII: f32 = 1.1;
/// Ground that is steeper than this cosine (60°) is no place to land.
const MIN_GROUND_COSINE: f32 = 0.5;
/// Ground that nears or leaves a target faster than this is only passing by, in m/s.
const MAX_GROUND_SPEED: f32 = 1.0;
/// Within this many radii of either end of the flight, the capsule may brush past surfaces.
const END_ZONE_RADII: f32 = 3.0;
/// The radius of the capsule that must be clear near the ends, in body radii.
const END_CLEARANCE_RADII: f32 = 0.8;
/// The radius of the capsule that must be clear elsewhere, in body radii.
const CLEARANCE_RADII: f32 = 1.1;

/// The place at which the centre of a character's lower sphere must arrive.
pub(super) struct Arrival<'a> {
    pub(super) target: &'a Placement,
    /// The place in the target's frame.
    pub(super) offset: Vec3,
}

impl Target for Arrival<'_> {
    fn position(&self, time: f64) -> Vec3 {
        self.target.at_time(time).pose.to_world(self.offset)
    }
}

/// A flight from a pad.
pub(crate) struct Plan {
    /// The throw of the lower sphere's centre.
    pub(crate) solution: Solution,
    /// The place at which that arrives, in the target's frame.
    pub(crate) offset: Vec3,
}

/// Plans flights for one character.
pub(crate) struct Planner<'a> {
    pub(crate) settings: &'a Settings,
    /// The surroundings in the world, with the solids that a flight must clear.
    pub(crate) surroundings: Surroundings<'a>,
    pub(crate) filter: Filter,
}

impl Planner<'_> {
    /// Returns the flight of a character whose lower sphere's centre is `in_hand`.
    pub(crate) fn plan(&self, in_hand: &Projectile, aim: &PadAim<'_>) -> Result<Plan, ThrowError> {
        let time = self.surroundings.time;
        let target = aim.target.at_time(time);
        let arrival = Arrival {
            target: aim.target,
            offset: target.pose.to_local(self.standing_center(&target)),
        };
        let factors = match aim.flight_time {
            Some(_) => &FLIGHT_TIME_FACTORS[..1],
            None => &FLIGHT_TIME_FACTORS[..],
        };
        let first_time = (aim.flight_time)
            .unwrap_or_else(|| self.lob_time(in_hand.position, target.pose.position));

        let dt = self.surroundings.dt as f32;
        let trial = |solution: &Solution, target: &dyn Target| self.fly(solution, target);
        let mut error = ThrowError::NoArc;
        for factor in factors {
            let ticks = (first_time * factor / dt).round().max(1.0);
            let throw =
                Throw::in_time(ticks * dt).tolerance(self.settings.radius * TOLERANCE_RADII);
            match throw.solve_with(in_hand, &arrival, &self.surroundings, &trial) {
                Ok(solution) => {
                    return Ok(Plan {
                        solution,
                        offset: arrival.offset,
                    });
                }
                Err(reason) if error == ThrowError::NoArc => error = reason,
                Err(_) => {}
            }
        }
        Err(error)
    }

    /// Returns the centre of the lower sphere of a character who stands at `place`, on any ground
    /// that is within its height of there.
    pub(crate) fn standing_center(&self, place: &Moving) -> Vec3 {
        let Settings { radius, height, .. } = *self.settings;
        let feet = place.pose.position;
        let time = self.surroundings.time;
        let up = -self.gravity_at(feet, time).normalize_or_zero();
        let ground = [radius, height].into_iter().find_map(|lift| {
            let ray = Ray::new(feet + up * lift, -up, lift + height).filter(self.filter);
            let hit = self.surroundings.collision.cast(&ray, time)?;
            let speed = (hit.velocity - place.velocity_at(hit.point)).dot(hit.normal);
            let is_ground = hit.distance > 0.0
                && hit.normal.dot(up) > MIN_GROUND_COSINE
                && speed.abs() < MAX_GROUND_SPEED * self.settings.scale();
            is_ground.then_some(hit)
        });
        match ground {
            Some(hit) => hit.point + up * (radius * ARRIVAL_HEIGHT_RADII / hit.normal.dot(up)),
            None => feet + up * (radius * ARRIVAL_HEIGHT_RADII),
        }
    }

    fn gravity_at(&self, point: Vec3, time: f64) -> Vec3 {
        let query = Query::new(point, time).channel(self.surroundings.channel);
        let gravity = self.surroundings.gravity.sample(query).gravity;
        let lock = (self.surroundings.during(time, self.surroundings.dt)).plane_at(point);
        lock.map_or(gravity, |lock| lock.gravity(gravity))
    }

    fn lob_time(&self, from: Vec3, to: Vec3) -> f32 {
        let gravity = self.gravity_at(from, self.surroundings.time).length();
        let gravity = gravity.max(MIN_LOB_GRAVITY * self.settings.scale());
        let seconds = (2.0 * from.distance(to) / gravity).sqrt();
        seconds.max(MIN_LOB_TIME)
    }

    /// Sweeps an upright capsule along a flight, and returns the projectile at its end, unless the
    /// capsule is stopped short of the target.
    fn fly(&self, solution: &Solution, arrival: &dyn Target) -> Result<Projectile, Obstacle> {
        let Settings { radius, height, .. } = *self.settings;
        let ticks = (f64::from(solution.flight_time) / self.surroundings.dt).round();
        let takeoff_time = radius * END_ZONE_RADII / solution.velocity.length();
        let mut projectile = solution.projectile;
        let mut up = Vec3::ZERO;
        let mut has_arrived = false;
        for index in 0..ticks as u32 {
            let tick = self.surroundings.ticks_later(index);
            let start = projectile.position;
            projectile.fly_freely(&tick);
            if has_arrived {
                continue;
            }
            up = (-self.gravity_at(start, tick.time)).normalize_or(up);

            let distance_left = projectile
                .position
                .distance(arrival.position(tick.end_time()));
            let is_near_an_end = distance_left < radius * END_ZONE_RADII
                || tick.time - self.surroundings.time <= f64::from(takeoff_time);
            let clearance = if is_near_an_end {
                END_CLEARANCE_RADII
            } else {
                CLEARANCE_RADII
            };
            let capsule = Capsule {
                a: start,
                b: start + up * (height - radius * 2.0),
                radius: radius * clearance,
            };
            let time = tick.time..tick.end_time();
            let sweep = Sweep::new(capsule, projectile.position - start, time).filter(self.filter);
            let Some(found) = tick.collision.sweep(&sweep) else {
                continue;
            };
            let center = sweep.capsule_at(found.fraction).a;
            let time = sweep.time_at(found.fraction);
            if center.distance(arrival.position(time)) > radius {
                return Err(Obstacle {
                    hit: found.hit,
                    time,
                });
            }
            has_arrived = true;
        }
        Ok(projectile)
    }
}
