//! Free flight: the position Verlet (drift, kick, drift) integrator, in the leading rest frame.
//!
//! The field is sampled once, in the middle of the step. The path is exact in uniform gravity, and
//! an orbit keeps its energy.

use glam::Vec3;

use super::{Impact, Projectile};
use crate::field::{Carry, Gravity, Query, Sample, SourceId};
use crate::motion::{RestFrame, Surroundings};

/// The maximum number of ticks in a flight.
pub(super) const MAX_TICKS: f64 = 100_000.0;
/// A flight that is over a whole number of steps by less than this fraction of one gets no more.
const STEP_ROUNDING: f64 = 1e-3;

/// One step of free flight.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stride {
    /// The mean velocity over the step.
    pub(crate) mean_velocity: Vec3,
    /// The velocity at the end of the step.
    pub(crate) end_velocity: Vec3,
    /// The gravity in the middle of the step.
    pub(crate) gravity: Vec3,
    /// The source that contributes most to that gravity.
    pub(super) source: Option<SourceId>,
}

impl Stride {
    /// Integrates the step that `surroundings` describes, in which nothing carries the projectile.
    /// Their gravity must have been scaled already.
    pub(crate) fn of(projectile: &Projectile, surroundings: &Surroundings<'_>) -> Self {
        let dt = surroundings.dt as f32;
        let midpoint = projectile.position + projectile.velocity * (0.5 * dt);
        let query = Query::new(midpoint, surroundings.time + surroundings.dt * 0.5);
        let mut sample = (surroundings.gravity).sample(query.channel(surroundings.channel));
        if !(sample.gravity + sample.spin + sample.drag_velocity).is_finite() {
            sample = Sample::default();
        }

        let after_half_of_the_drag = |mut velocity: Vec3| {
            for (drag, wind) in [
                (projectile.drag, Vec3::ZERO),
                (sample.drag, sample.drag_velocity),
            ] {
                if drag > 0.0 {
                    velocity = wind + (velocity - wind) * libm::expf(-0.5 * drag * dt);
                }
            }
            velocity
        };
        let before_kick = after_half_of_the_drag(projectile.velocity);
        let mut acceleration = sample.gravity;
        if sample.spin != Vec3::ZERO {
            let kick = (sample.gravity + sample.coriolis(before_kick)) * (0.5 * dt);
            acceleration += sample.coriolis(before_kick + kick);
        }
        Self {
            mean_velocity: before_kick + acceleration * (0.5 * dt),
            end_velocity: after_half_of_the_drag(before_kick + acceleration * dt),
            gravity: sample.gravity,
            source: sample.source,
        }
    }
}

/// Gravity times a projectile's `gravity_scale`. Frames carry as they did.
struct Scaled<'a> {
    gravity: &'a dyn Gravity,
    scale: f32,
}

impl Gravity for Scaled<'_> {
    fn sample(&self, query: Query<'_>) -> Sample {
        if self.scale == 0.0 {
            return Sample::default();
        }
        let mut sample = self.gravity.sample(query);
        sample.gravity *= self.scale;
        sample.spin *= self.scale;
        sample
    }

    fn carry(&self, query: Query<'_>, dt: f64) -> Carry {
        self.gravity.carry(query, dt)
    }
}

impl Projectile {
    /// Flies through one step, and through whatever is in the way. Returns the step as the frame
    /// that carries the projectile sees it.
    pub(crate) fn fly_freely(&mut self, surroundings: &Surroundings<'_>) -> Stride {
        let mut stride = Stride::default();
        self.in_rest_frame(surroundings, |projectile, local| {
            stride = Stride::of(projectile, local);
            projectile.position += stride.mean_velocity * local.dt as f32;
            projectile.velocity = stride.end_velocity;
            None
        });
        stride
    }

    /// Flies freely for `seconds`, in steps like `first` of which the last is cut short, and visits
    /// the position after each.
    pub(super) fn fly_freely_for(
        &mut self,
        first: &Surroundings<'_>,
        seconds: f64,
        mut visit: impl FnMut(Vec3),
    ) {
        let steps = (seconds / first.dt - STEP_ROUNDING).ceil().max(1.0);
        for index in 0..steps as u32 {
            let elapsed = first.dt * f64::from(index);
            self.fly_freely(&first.during(first.time + elapsed, first.dt.min(seconds - elapsed)));
            visit(self.position);
        }
    }

    /// Runs one `step` in the frame that leads at the projectile and in its plane, if it has either.
    pub(super) fn in_rest_frame(
        &mut self,
        surroundings: &Surroundings<'_>,
        step: impl FnOnce(&mut Self, &Surroundings<'_>) -> Option<Impact>,
    ) -> Option<Impact> {
        let scaled = Scaled {
            gravity: surroundings.gravity,
            scale: self.gravity_scale,
        };
        let mut surroundings = *surroundings;
        if self.gravity_scale != 1.0 {
            surroundings.gravity = &scaled;
        }
        surroundings.plane_lock = surroundings.plane_at(self.position);
        let in_plane = |projectile: &mut Self, local: &Surroundings<'_>| match local.plane_lock {
            Some(lock) => {
                projectile.velocity = lock.project(projectile.velocity);
                lock.with_view(local, |flat| step(projectile, flat))
            }
            None => step(projectile, local),
        };

        let query = Query::new(self.position, surroundings.time).channel(surroundings.channel);
        let Some(frame) = RestFrame::at(surroundings.gravity, query, surroundings.dt) else {
            return in_plane(self, &surroundings);
        };
        self.velocity = frame.enter(self.velocity);
        let impact = frame.with_view(&surroundings, |local| in_plane(self, local));
        let end_time = surroundings.time + surroundings.dt;
        self.velocity = frame.velocity_to_world(self.position, self.velocity, end_time);
        self.position = frame.point_to_world(self.position, end_time);
        impact.map(|impact| impact.seen_from_world(&frame))
    }
}
