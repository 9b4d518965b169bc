//! Tests a capsule against a volume, such as a trigger or a pad.
//!
//! The volume's distance function is sphere traced along the capsule's axis. A moving capsule is swept
//! by conservative advancement in the volume's own frame.

use std::ops::Range;

use crate::collision::Capsule;
use crate::shape::Shape;
use crate::space::{Moving, Placement};

/// The shortest step along a capsule's axis, in radii. A deeper overlap than 0.2% of the radius
/// cannot lie between two steps.
const MIN_AXIS_STEP_RADII: f32 = 0.125;
/// The shortest step of a sweep, in radii.
const MIN_SWEEP_STEP_RADII: f32 = 0.25;
/// The maximum number of steps along an axis or a sweep.
const MAX_STEPS: f32 = 4096.0;
/// The number of times that the last step of a sweep is halved, to put close triggers in order.
const BISECTIONS: u32 = 6;

/// Sweeps a capsule through `volumes`. Reports the index of each that it overlaps, with the fraction
/// of the move at which it first does.
pub(super) fn sweep_each<'a>(
    volumes: impl Iterator<Item = (&'a Shape, &'a Placement)>,
    from: &Capsule,
    to: &Capsule,
    time: &Range<f64>,
    mut report: impl FnMut(usize, f32),
) {
    for (index, (shape, placement)) in volumes.enumerate() {
        if let Some(fraction) = sweep(shape, placement, from, to, time) {
            report(index, fraction);
        }
    }
}

/// Returns a lower bound on the gap between a shape and a capsule, or `None` if they overlap.
pub(super) fn gap(shape: &Shape, frame: &Moving, capsule: &Capsule) -> Option<f32> {
    let start = frame.pose.to_local(capsule.a);
    let (axis, length) = (frame.pose.to_local(capsule.b) - start).normalize_and_length();
    let middle = start + axis * (length * 0.5);
    let bounds_gap = shape.bounds().distance(middle) - length * 0.5 - capsule.radius;
    if bounds_gap > capsule.radius {
        return Some(bounds_gap);
    }

    let min_step = (capsule.radius * MIN_AXIS_STEP_RADII).max(length / MAX_STEPS);
    let mut along = 0.0;
    let mut min_gap = f32::INFINITY;
    loop {
        let distance = shape.measure_near_surface(start + axis * along).distance;
        let sphere_gap = distance - capsule.radius;
        if sphere_gap <= 0.0 {
            return None;
        }
        // Up to the next sample, the gap can shrink by no more than the step.
        let step = (sphere_gap * 0.5).max(min_step);
        min_gap = min_gap.min(sphere_gap - step.min(length - along));
        if along >= length || !step.is_normal() {
            return Some(min_gap.max(0.0));
        }
        along = (along + step).min(length);
    }
}

/// Returns the fraction of a move at which the capsule first overlaps a shape.
fn sweep(
    shape: &Shape,
    placement: &Placement,
    from: &Capsule,
    to: &Capsule,
    time: &Range<f64>,
) -> Option<f32> {
    let frame_at = |time: f64| placement.at_time(time);
    let start_frame = frame_at(time.start);
    let Some(mut clearance) = gap(shape, &start_frame, from) else {
        return Some(0.0);
    };
    let duration = time.end - time.start;
    let end_frame = if placement.is_still() {
        start_frame
    } else {
        frame_at(time.end)
    };

    // The travel is bounded by the faster of the relative velocities at the two ends of the move.
    let mut travel = 0.0_f32;
    for (start, end) in [(from.a, to.a), (from.b, to.b)] {
        for (frame, point) in [(&start_frame, start), (&end_frame, end)] {
            travel = travel.max((end - start).distance(frame.velocity_at(point) * duration as f32));
        }
        let in_frame = end_frame.pose.to_local(end) - start_frame.pose.to_local(start);
        travel = travel.max(in_frame.length());
    }

    let gap_at = |fraction: f32| {
        if fraction >= 1.0 {
            return gap(shape, &end_frame, to);
        }
        let capsule = Capsule {
            a: from.a.lerp(to.a, fraction),
            b: from.b.lerp(to.b, fraction),
            radius: to.radius,
        };
        let frame = frame_at(time.start + duration * f64::from(fraction));
        gap(shape, &frame, &capsule)
    };
    let min_step = (to.radius * MIN_SWEEP_STEP_RADII / travel).max(1.0 / MAX_STEPS);
    let mut clear = 0.0;
    while clear < 1.0 {
        let next = (clear + (clearance / travel).max(min_step)).min(1.0);
        match gap_at(next) {
            Some(gap) => clearance = gap,
            None => return Some(bisect(clear..next, |fraction| gap_at(fraction).is_none())),
        }
        clear = next;
    }
    None
}

/// Returns where in `range` the capsule begins to overlap, given that it does at the end.
fn bisect(mut range: Range<f32>, overlaps: impl Fn(f32) -> bool) -> f32 {
    for _ in 0..BISECTIONS {
        let middle = range.start.midpoint(range.end);
        if overlaps(middle) {
            range.end = middle;
        } else {
            range.start = middle;
        }
    }
    range.end
}
