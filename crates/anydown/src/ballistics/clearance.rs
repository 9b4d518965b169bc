//! Flies a throw among the surfaces, with few collision queries.
//!
//! A few steps are flown freely, and one capsule is put round them. They are flown again among the
//! surfaces only if something is in that capsule, or may come into it.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::projectile::substeps;
use super::{Impact, Obstacle, Projectile};
use crate::collision::{Capsule, Sweep};
use crate::motion::Surroundings;

/// The number of steps that one capsule covers.
const STEPS_PER_CAPSULE: u32 = 8;

impl Projectile {
    /// Returns the projectile after `seconds` of free flight. Fails if stepping it would give an
    /// impact in that time, unless the first one `is_arrival`.
    pub(super) fn fly_unless_blocked(
        mut self,
        surroundings: &Surroundings<'_>,
        seconds: f64,
        is_arrival: impl Fn(&Impact) -> bool,
    ) -> Result<Self, Obstacle> {
        self.bounce = None;
        let first = substeps(surroundings).next().unwrap_or(*surroundings);
        let end_time = first.time + seconds;
        let steps = (seconds / first.dt).ceil() as u32;
        let mut has_arrived = false;
        for index in (0..steps).step_by(STEPS_PER_CAPSULE as usize) {
            let step = first.ticks_later(index);
            let duration = (step.dt * f64::from(STEPS_PER_CAPSULE)).min(end_time - step.time);
            let mut start = self;
            let mut points = ArrayVec::<Vec3, { STEPS_PER_CAPSULE as usize }>::new();
            self.fly_freely_for(&step, duration, |point| points.push(point));
            if has_arrived || start.is_surely_clear(&points, &step, duration) {
                continue;
            }
            let impact =
                (0..points.len() as u32).find_map(|index| start.step(&step.ticks_later(index)));
            if let Some(impact) = impact.filter(|impact| impact.time < end_time) {
                if !is_arrival(&impact) {
                    return Err(Obstacle {
                        hit: impact.hit,
                        time: impact.time,
                    });
                }
                has_arrived = true;
            }
        }
        Ok(self)
    }

    /// Returns whether the projectile is certain to meet nothing on its way through `points`, which
    /// are the ends of steps like `first` that take `duration` seconds in all.
    fn is_surely_clear(&self, points: &[Vec3], first: &Surroundings<'_>, duration: f64) -> bool {
        let start = self.position;
        let end = points.last().copied().unwrap_or(start);
        let mut bulge = 0.0_f32;
        for (number, point) in (1_u8..).zip(points) {
            let fraction = (f64::from(number) * first.dt / duration).min(1.0);
            bulge = bulge.max(point.distance(start.lerp(end, fraction as f32)));
        }

        let mut capsule = Capsule {
            a: start,
            b: start,
            radius: self.collision_radius() * 2.0 + bulge,
        };
        let sweep = Sweep::new(capsule, end - start, first.time..first.time + duration);
        let mut is_clear = true;
        capsule.b = end;
        (first.collision).contacts(&capsule, 0.0, first.time, &mut |_| is_clear = false);
        is_clear && first.collision.mover_speed(&sweep) == 0.0
    }
}
