//! Finds where a character meets a rail. Each test covers the whole of the coming tick.

use glam::Vec3;

use super::cursor::Cursor;
use super::rail_normal;
use crate::collision::Ray;
use crate::motion::{MoveContext, RailTrack};

/// A rail is touched within this many body radii of the capsule.
const TOUCH_RADII: f32 = 0.05;
/// A landing catches a rail within this many body radii of the lower sphere's centre.
const GRIND_REACH_RADII: f32 = 1.5;
/// That centre must begin this many body radii above the rail.
const MIN_GRIND_HEIGHT_RADII: f32 = 0.3;
/// A rail cannot be landed on if it is within this cosine (14°) of upright.
const MAX_GRIND_COSINE: f32 = 0.97;
/// A solid this many body radii short of a rail does not hide it, since the rail may lie on it.
const SIGHT_MARGIN_RADII: f32 = 0.5;

/// Returns whether the capsule touches the first point of `track` during this tick.
pub(super) fn touches_start(context: &MoveContext<'_, '_>, track: &RailTrack<'_>) -> bool {
    let Some(&first) = track.line.first() else {
        return false;
    };
    let first = track.frame.pose.to_world(first);
    let capsule = context.capsule();
    let approach = (track.frame.velocity_at(first) - context.velocity()) * context.dt();
    let (on_axis, on_approach) = closest_points([capsule.a, capsule.b], [first, first + approach]);
    on_axis.distance(on_approach) <= capsule.radius * (1.0 + TOUCH_RADII) + track.radius
        && is_in_sight(context, on_axis, first)
}

/// Returns the place on `track` at which to begin a grind, if the feet come down on it during this
/// tick.
pub(super) fn find_landing(context: &MoveContext<'_, '_>, track: &RailTrack<'_>) -> Option<Cursor> {
    let radius = context.settings().radius;
    let pose = track.frame.pose;
    let relative = context.velocity() - track.frame.velocity_at(context.center());
    let flight = (relative + context.gravity() * (0.5 * context.dt())) * context.dt();
    let path = [context.center(), context.center() + flight].map(|point| pose.to_local(point));

    let mut nearest = None;
    let mut min_distance = radius * GRIND_REACH_RADII + track.radius;
    for (segment, &ends) in track.line.array_windows().enumerate() {
        let (on_path, on_rail) = closest_points(path, ends);
        if on_path.distance(on_rail) < min_distance {
            min_distance = on_path.distance(on_rail);
            nearest = Some(Cursor {
                segment: segment as u32,
                distance: on_rail.distance(ends[0]),
            });
        }
    }
    let mut cursor = nearest?;

    let point = pose.to_world(cursor.point(track.line));
    let tangent = pose.rotation * cursor.tangent(track.line);
    let normal = rail_normal(context, tangent);
    let offset = context.center() - point;
    let height = offset.dot(normal) - track.radius;
    let comes_down_on_it = flight.dot(normal) <= 0.0
        && height >= radius * MIN_GRIND_HEIGHT_RADII
        && height + flight.dot(normal) <= radius * (1.0 + TOUCH_RADII)
        && tangent.dot(context.up()).abs() < MAX_GRIND_COSINE;
    if !comes_down_on_it || !is_in_sight(context, context.center(), point + normal * track.radius) {
        return None;
    }

    let past_end = cursor.advance(track.line, offset.dot(tangent));
    let mut after_tick = cursor;
    let leaves_at_once = after_tick.advance(track.line, past_end + flight.dot(tangent)) != 0.0;
    (!leaves_at_once).then_some(cursor)
}

fn is_in_sight(context: &MoveContext<'_, '_>, from: Vec3, to: Vec3) -> bool {
    let length = from.distance(to) - context.settings().radius * SIGHT_MARGIN_RADII;
    length <= 0.0 || context.cast(Ray::new(from, to - from, length)).is_none()
}

/// Returns the closest pair of points on two segments.
fn closest_points([a, a_end]: [Vec3; 2], [b, b_end]: [Vec3; 2]) -> (Vec3, Vec3) {
    let a_span = a_end - a;
    let b_span = b_end - b;
    let fraction = |along: f32, whole: f32| {
        if whole > 0.0 {
            (along / whole).clamp(0.0, 1.0)
        } else {
            0.0
        }
    };
    let project = |point: Vec3, start: Vec3, span: Vec3| {
        start + span * fraction((point - start).dot(span), span.length_squared())
    };
    let normal = a_span.cross(b_span);
    let crossing = fraction((b - a).cross(b_span).dot(normal), normal.length_squared());
    let on_b = project(a + a_span * crossing, b, b_span);
    (project(on_b, a, a_span), on_b)
}
