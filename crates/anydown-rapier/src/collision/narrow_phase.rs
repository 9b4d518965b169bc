//! Contacts between a capsule and any of parry's shapes.

use anydown::collision::Capsule;
use anydown::glam::Vec3;
use rapier3d::parry::query::{self, Contact};
use rapier3d::parry::shape::{Cuboid, Segment, Shape};
use rapier3d::prelude::{Aabb, Pose};

/// The number of intervals into which a capsule's axis is divided to test it against a custom
/// shape.
const AXIS_INTERVALS: u32 = 16;

/// Calls `visit` with each convex piece of `shape` that may overlap `region`, and with its pose.
/// The poses and the region are in world space.
pub(super) fn for_each_convex_piece(
    shape: &dyn Shape,
    pose: &Pose,
    region: &Aabb,
    visit: &mut dyn FnMut(&dyn Shape, &Pose),
) {
    let local_region = || region.transform_by(&pose.inverse());
    if let Some(composite) = shape.as_composite_shape() {
        for index in composite.bvh().intersect_aabb(&local_region()) {
            composite.map_part_at(index, &mut |offset, part, _| {
                let part_pose = offset.map_or(*pose, |offset| *pose * *offset);
                for_each_convex_piece(part, &part_pose, region, visit);
            });
        }
    } else if let Some(heightfield) = shape.as_heightfield() {
        heightfield
            .map_elements_in_local_aabb(&local_region(), &mut |_, triangle| visit(triangle, pose));
    } else if let Some(voxels) = shape.as_voxels() {
        let cube = Cuboid::new(voxels.voxel_size().abs() * 0.5);
        for voxel in voxels.voxels_intersecting_local_aabb(&local_region()) {
            if !voxel.state.is_empty() {
                visit(&cube, &(*pose * Pose::from_translation(voxel.center)));
            }
        }
    } else {
        visit(shape, pose);
    }
}

/// Returns the contact between `shape` and a capsule's axis, if it is within `max_distance` metres.
///
/// Parry's distance between separated shapes is exact, but its penetration depth is approximate.
/// Using the axis in place of the capsule keeps the two shapes separated.
pub(super) fn axis_contact(
    shape: &dyn Shape,
    pose: &Pose,
    capsule: &Capsule,
    max_distance: f32,
) -> Option<Contact> {
    let axis_pose = Pose::from_translation(capsule.a);
    let axis = Segment::new(Vec3::ZERO, capsule.b - capsule.a);
    query::contact(pose, shape, &axis_pose, &axis, max_distance)
        .unwrap_or_else(|_unsupported| sampled_axis_contact(shape, pose, capsule))
        .filter(|contact| contact.dist <= max_distance)
}

/// Finds the contact with a shape for which parry has no contact algorithm.
///
/// Every shape supports point projection, so points along the capsule's axis are projected onto it,
/// and the closest one gives the contact.
fn sampled_axis_contact(shape: &dyn Shape, pose: &Pose, capsule: &Capsule) -> Option<Contact> {
    (0..=AXIS_INTERVALS)
        .map(|index| index as f32 / AXIS_INTERVALS as f32)
        .filter_map(|fraction| point_contact(shape, pose, capsule.a.lerp(capsule.b, fraction)))
        .min_by(|a, b| a.dist.total_cmp(&b.dist))
}

fn point_contact(shape: &dyn Shape, pose: &Pose, point: Vec3) -> Option<Contact> {
    let projection = shape.project_point(pose, point, false);
    let sign = if projection.is_inside { -1.0 } else { 1.0 };
    let on_shape = projection.point;
    let normal = (point - on_shape).try_normalize()? * sign;
    let distance = point.distance(on_shape) * sign;
    Some(Contact::new(on_shape, point, normal, -normal, distance))
}
