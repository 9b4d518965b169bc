//! Whether a flight is clear, and how far from a surface it passes.

use glam::Vec3;

use crate::nav::search::Context;

/// The following lengths are in radii. A flight passes a surface with its centre this far from it.
pub(super) const WANTED_ROOM_RADII: f32 = 2.0;
/// All of a flight is cast with a sphere this large.
const TIGHT_CAST_RADII: f32 = 0.95;
/// Its fast part, which is all but this much at each end, is cast with a larger one.
const SLOW_END_RADII: f32 = 17.0;
pub(super) const WIDE_CAST_RADII: f32 = 3.5;

/// Returns whether the agent can fly straight between two centres.
pub(in crate::nav) fn is_clear(context: &Context<'_>, from: Vec3, to: Vec3) -> bool {
    let radius = context.agent.settings.radius;
    let (way, length) = (to - from).normalize_and_length();
    let inset = radius * SLOW_END_RADII;
    context
        .probe
        .cast(from, to - from, radius * TIGHT_CAST_RADII)
        .is_none()
        && (length <= inset * 2.0
            || context
                .probe
                .cast(
                    from + way * inset,
                    way * (length - inset * 2.0),
                    radius * WIDE_CAST_RADII,
                )
                .is_none())
}

/// Returns the centre of an agent that flies past a point of a surface, and the room that it has there.
pub(in crate::nav) fn lifted(context: &Context<'_>, point: Vec3, axis: Vec3) -> (Vec3, f32) {
    let settings = &context.agent.settings;
    let wanted = settings.radius * WANTED_ROOM_RADII;
    let nearest = |point: Vec3| context.probe.nearest(point, wanted * 0.9);
    let mut center = point + axis * wanted.min(settings.height - settings.radius);
    let mut closest = nearest(center);
    // A full push clears a wall. Half of one centres the agent in a gap.
    for fraction in [1.0, 1.0, 0.4] {
        let Some(surface) = closest else {
            break;
        };
        let pushed = center
            + surface.normal
                * ((wanted - surface.distance.max(0.0)) * fraction)
                    .min(surface.distance.max(settings.radius));
        let after = nearest(pushed);
        if after.is_none_or(|after| after.distance >= surface.distance * 0.99) {
            center = pushed;
            closest = after;
        }
    }
    (center, closest.map_or(wanted, |surface| surface.distance))
}
