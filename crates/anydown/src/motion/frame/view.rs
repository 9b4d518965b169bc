//! Gravity, collision and volumes, as a rest frame sees them.

use std::ops::Range;

use glam::Vec3;

use super::RestFrame;
use super::rest_frame::Instant;
use crate::collision::{Capsule, Collision, Hit, Ray, SurfaceId, Sweep};
use crate::field::{Gravity, Query, Sample};
use crate::motion::{PadAim, PadId, RailId, RailTrack, TriggerId, Volumes, WaterSample};
use crate::space::{Moving, Pose};

/// The rounding error of a velocity or a position, as a fraction of the numbers that it came from.
const RELATIVE_ROUNDING: f32 = 1e-6;
/// The error of a velocity in the middle of a step, as a fraction of its change in the step.
const INTERPOLATION_ERROR: f32 = 0.01;
/// Ground that is at rest in the world needs no substeps while it passes by less than this many radii in a step.
const MAX_UNCHECKED_TRAVEL_RADII: f32 = 0.25;

/// A `Gravity`, a `Collision` or `Volumes`, as a [`RestFrame`] sees it.
pub struct FrameView<'a, T: ?Sized> {
    pub(super) frame: &'a RestFrame,
    pub(super) inner: &'a T,
}

impl<T: ?Sized> FrameView<'_, T> {
    /// Converts a velocity at a world point to the frame. What rides on the frame is exactly at
    /// rest in it, whatever the rounding.
    fn velocity_to_local(&self, instant: &Instant, point: Vec3, velocity: Vec3) -> Vec3 {
        let path = self.frame.path();
        let magnitude = instant.now.velocity.length() + instant.now.spin.length() * point.length();
        let tolerance = magnitude * RELATIVE_ROUNDING
            + path.from.velocity.distance(path.to.velocity) * INTERPOLATION_ERROR;
        let local = instant.velocity_to_local(point, velocity);
        if local.length() <= tolerance {
            Vec3::ZERO
        } else {
            local
        }
    }

    fn hit_to_local(&self, instant: &Instant, hit: Hit) -> Hit {
        let inverse = Pose::new(Vec3::ZERO, instant.now.pose.rotation.conjugate());
        Hit {
            point: instant.point_to_local(hit.point),
            normal: instant.direction_to_local(hit.normal),
            velocity: self.velocity_to_local(instant, hit.point, hit.velocity),
            material: hit.material.placed(&inverse),
            ..hit
        }
    }

    fn query_to_world<'q>(&self, mut query: Query<'q>) -> Query<'q> {
        query.point = self.frame.point_to_world(query.point, query.time);
        query
    }

    fn capsule_to_world(&self, capsule: &Capsule, time: f64) -> Capsule {
        let instant = self.frame.instant(time);
        Capsule {
            a: instant.point_to_world(capsule.a),
            b: instant.point_to_world(capsule.b),
            radius: capsule.radius,
        }
    }

    fn sweep_to_world(&self, sweep: &Sweep) -> Sweep {
        let start = sweep.capsule.a;
        let carried = self
            .frame
            .displacement(start + sweep.displacement, sweep.time.end)
            - self.frame.displacement(start, sweep.time.start);
        Sweep {
            capsule: self.capsule_to_world(&sweep.capsule, sweep.time.start),
            displacement: sweep.displacement + carried,
            ..sweep.clone()
        }
    }
}

impl<G: Gravity + ?Sized> Gravity for FrameView<'_, G> {
    fn sample(&self, query: Query<'_>) -> Sample {
        let instant = self.frame.instant(query.time);
        let query = self.query_to_world(query);
        let mut sample = self.inner.sample(query);
        sample.gravity = instant.direction_to_local(sample.gravity) - self.frame.felt_acceleration;
        sample.spin = instant.direction_to_local(sample.spin);
        if sample.drag > 0.0 || sample.spin != Vec3::ZERO {
            sample.drag_velocity =
                self.velocity_to_local(&instant, query.point, sample.drag_velocity);
        }
        sample
    }

    fn refuses_powers(&self, query: Query<'_>) -> bool {
        self.inner.refuses_powers(self.query_to_world(query))
    }
}

impl<C: Collision + ?Sized> Collision for FrameView<'_, C> {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, report: &mut dyn FnMut(Hit)) {
        let instant = self.frame.instant(time);
        let capsule = self.capsule_to_world(capsule, time);
        self.inner.contacts(&capsule, reach, time, &mut |hit| {
            report(self.hit_to_local(&instant, hit));
        });
    }

    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        let instant = self.frame.instant(time);
        let ray = Ray {
            origin: instant.point_to_world(ray.origin),
            direction: instant.direction_to_world(ray.direction),
            ..*ray
        };
        Some(self.hit_to_local(&instant, self.inner.cast(&ray, time)?))
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        let world = self.inner.frame(surface, time)?;
        let instant = self.frame.instant(time);
        let mut local = self.frame.moving_to_local(&world, time);
        local.velocity = self.velocity_to_local(&instant, world.pose.position, world.velocity);

        // A surface that rides on the frame keeps its pose to the bit, so that nothing on it drifts.
        let start_time = self.frame.path().start_time;
        let turn_tolerance = instant.now.spin.length() * RELATIVE_ROUNDING;
        if local.velocity == Vec3::ZERO
            && local.spin.length() <= turn_tolerance
            && let Some(Moving { pose: start, .. }) = self.inner.frame(surface, start_time)
        {
            let tolerance = (start.position.length() + 1.0) * RELATIVE_ROUNDING;
            if start.position.distance(local.pose.position) <= tolerance {
                return Some(Moving::still(start));
            }
        }
        Some(local)
    }

    fn depenetration(&self, point: Vec3, time: f64) -> Option<Vec3> {
        let instant = self.frame.instant(time);
        let offset = (self.inner).depenetration(instant.point_to_world(point), time)?;
        Some(instant.direction_to_local(offset))
    }

    /// Ground that is at rest in the world moves in this frame, and counts as a mover.
    fn mover_speed(&self, sweep: &Sweep) -> f32 {
        let sweep = self.sweep_to_world(sweep);
        let movers = self.inner.mover_speed(&sweep);
        let speed = sweep.velocity().length();
        let travel = sweep.displacement.length();
        let radius = sweep.capsule.radius;
        if speed <= movers || travel < radius * MAX_UNCHECKED_TRAVEL_RADII {
            return movers;
        }
        let mut passes_still_ground = false;
        let middle = sweep.capsule_at(0.5);
        let reach = travel * 0.5 + radius;
        (self.inner).contacts(&middle, reach, sweep.time_at(0.5), &mut |hit| {
            passes_still_ground |=
                hit.velocity == Vec3::ZERO && sweep.filter.includes(hit.surface, hit.groups);
        });
        if passes_still_ground { speed } else { movers }
    }

    fn can_lift_characters(&self, sweep: &Sweep) -> bool {
        self.inner.can_lift_characters(&self.sweep_to_world(sweep))
    }
}

impl<V: Volumes + ?Sized> Volumes for FrameView<'_, V> {
    fn water(&self, point: Vec3, reach: f32, time: f64) -> Option<WaterSample> {
        let instant = self.frame.instant(time);
        let point = instant.point_to_world(point);
        let water = self.inner.water(point, reach, time)?;
        Some(WaterSample {
            velocity: self.velocity_to_local(&instant, point, water.velocity),
            ..water
        })
    }

    fn rails_near(&self, point: Vec3, reach: f32, time: f64, report: &mut dyn FnMut(RailId)) {
        let point = self.frame.point_to_world(point, time);
        self.inner.rails_near(point, reach, time, report);
    }

    fn rail(&self, rail: RailId, time: f64) -> Option<RailTrack<'_>> {
        let track = self.inner.rail(rail, time)?;
        Some(RailTrack {
            frame: self.frame.moving_to_local(&track.frame, time),
            ..track
        })
    }

    fn triggers_along(
        &self,
        from: &Capsule,
        to: &Capsule,
        time: Range<f64>,
        report: &mut dyn FnMut(TriggerId, f32),
    ) {
        let from = self.capsule_to_world(from, time.start);
        let to = self.capsule_to_world(to, time.end);
        self.inner.triggers_along(&from, &to, time, report);
    }

    fn overlaps_trigger(&self, trigger: TriggerId, capsule: &Capsule, time: f64) -> bool {
        let capsule = self.capsule_to_world(capsule, time);
        self.inner.overlaps_trigger(trigger, &capsule, time)
    }

    fn pads_along(
        &self,
        from: &Capsule,
        to: &Capsule,
        time: Range<f64>,
        report: &mut dyn FnMut(PadId, f32),
    ) {
        let from = self.capsule_to_world(from, time.start);
        let to = self.capsule_to_world(to, time.end);
        self.inner.pads_along(&from, &to, time, report);
    }

    /// A flight outlasts the frame, so its target stays in the world.
    fn pad(&self, pad: PadId) -> Option<PadAim<'_>> {
        self.inner.pad(pad)
    }
}
