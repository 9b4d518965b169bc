//! The hover controller's ground probe. Its foot is a sphere under the hull.
//!
//! On the ground, the foot walks after the hull exactly as a walker would, so both controllers climb
//! the same steps and slopes. In the air, or if the hull has been pushed far from it, the foot is
//! dropped from the hull instead.

use glam::Vec3;

use super::ride_height;
use crate::motion::body::Body;
use crate::motion::ground_probe::GroundContact;
use crate::motion::tick::Tick;

/// The farthest that the foot walks in one step, in body heights.
const MAX_STRIDE_HEIGHTS: f32 = 2.0;

/// The result of [`probe`].
pub(super) struct Foot<'a> {
    /// The sphere, where it came to rest.
    pub(super) sphere: Body<'a>,
    pub(super) contact: Option<GroundContact>,
}

/// Puts the foot on the ground under the hull, at most `max_drop` metres below its place at rest.
pub(super) fn probe<'a>(tick: &mut Tick<'a>, max_drop: f32) -> Foot<'a> {
    let old_foot = tick.character.contact_memory.hover_foot.take();
    let walked = old_foot.and_then(|center| walk_after_hull(tick, center));
    let is_under_hull = |foot: &Foot<'_>| {
        let offset = tick.body.center - foot.sphere.center;
        let aside = offset.reject_from_normalized(tick.gravity_up());
        offset.dot(tick.gravity_up()) <= max_drop && aside.length() <= tick.body.max_substep()
    };
    let foot = walked
        .filter(is_under_hull)
        .unwrap_or_else(|| drop_from_hull(tick, max_drop));
    tick.character.contact_memory.hover_foot = foot.contact.map(|_| foot.sphere.center);
    foot
}

/// Walks the foot from `old_center` to under the hull. Returns `None` if the character is not grounded.
fn walk_after_hull<'a>(tick: &mut Tick<'a>, old_center: Vec3) -> Option<Foot<'a>> {
    let footing = tick.probe.footing.as_mut()?;
    let carried = footing.velocity * tick.dt;
    footing.ground.point += carried;
    let up = tick.gravity_up();
    let mut sphere = tick.body.sphere_at(old_center + carried, tick.body.radius);
    let offset = tick.body.center - sphere.center;
    if offset.length() > tick.settings.height * MAX_STRIDE_HEIGHTS {
        return None;
    }
    let stride = offset.reject_from_normalized(up);
    let substep_count = sphere.substep_count(stride.length());
    let substep = stride / substep_count as f32;
    for _ in 0..substep_count {
        let start = sphere.center;
        let normal = tick.probe.footing?.ground.normal;
        let floor_normal = if tick.probe.is_walkable(normal) {
            normal
        } else {
            up
        };
        sphere.translate(substep - up * (substep.dot(floor_normal) / up.dot(floor_normal)));
        if tick.meets_attracting_slope(&sphere) {
            tick.probe.allow_steep_ground();
        }
        let contact = match tick.probe.step_up(&mut sphere, start) {
            Some(step) => Some(step.contact),
            None if tick.probe.depenetrate(&mut sphere, Some(floor_normal)) => {
                tick.probe.step_down(&mut sphere, substep.length())
            }
            None => return None,
        };
        if contact.is_none() {
            return Some(Foot { sphere, contact });
        }
        tick.probe.footing = contact;
    }
    let contact = tick.probe.footing;
    Some(Foot { sphere, contact })
}

/// Snaps the foot down from inside the hull, which is known to be on the correct side of every surface.
fn drop_from_hull<'a>(tick: &Tick<'a>, max_drop: f32) -> Foot<'a> {
    let up = tick.gravity_up();
    let center = tick.body.center;
    let ride_height = ride_height(tick.settings);
    let in_hull = center + tick.body.up * ride_height;
    let mut sphere = tick.body.sphere_at(in_hull, tick.body.radius);
    sphere.update_contacts();
    let to_above = center + up * ride_height - in_hull;
    sphere.shape_cast(to_above.normalize_or_zero(), to_above.length());
    let remaining = (center - sphere.center).reject_from_normalized(up);
    sphere.translate(remaining.clamp_length_max(sphere.max_substep()));

    let mut contact = None;
    if tick.probe.depenetrate(&mut sphere, Some(up)) {
        let max_distance = (sphere.center - center).dot(up) + max_drop;
        contact = tick.probe.snap_to_ground(&mut sphere, max_distance);
    }
    Foot { sphere, contact }
}
