use anydown::collision::{Capsule, Collision, Hit, Ray, SurfaceId, World};
use anydown::glam::{Quat, Vec3};
use anydown::space::Moving;
use rapier3d::parry::query::{self, Contact, ShapeCastOptions};
use rapier3d::parry::shape::{self, Shape, ShapeType};
use rapier3d::prelude::{
    Aabb, Collider, ColliderHandle, Pose, QueryPipeline, RigidBody, RigidBodyHandle,
};

use crate::convert::{from_rapier, moving, to_rapier};

/// Marks a surface as a collider's, so that its id cannot be that of a scene's solid.
const COLLIDER: u64 = 1 << 63;
/// The fastest that a body is expected to move, in metres a second, when looking back or ahead in time.
const FASTEST: f32 = 120.0;
/// A capsule's axis is cut into this many spans to measure it against a shape of the game's own.
const AXIS_SAMPLES: u32 = 16;

/// Rapier's colliders, as a controller or a camera sees them.
///
/// Rapier holds one moment, so bodies are posed at other times from their velocities. That is
/// good for a tick or so. Step rapier first, and then the characters over the same tick.
#[derive(Clone, Copy)]
pub struct RapierCollision<'a> {
    colliders: QueryPipeline<'a>,
    now: f64,
}

impl<'a> RapierCollision<'a> {
    /// Those of `colliders` that pass its filter and are not sensors, as they are at `now` seconds.
    pub fn new(colliders: QueryPipeline<'a>, now: f64) -> Self {
        Self {
            colliders: colliders.with_filter(colliders.filter.exclude_sensors()),
            now,
        }
    }

    /// The collider that a surface from this collision names.
    pub fn collider(surface: SurfaceId) -> Option<ColliderHandle> {
        let bits = surface.0.checked_sub(COLLIDER)?;
        Some(ColliderHandle::from_raw_parts(
            bits as u32,
            (bits >> 32) as u32,
        ))
    }

    pub(crate) fn body_of(&self, surface: SurfaceId) -> Option<RigidBodyHandle> {
        self.colliders
            .colliders
            .get(Self::collider(surface)?)?
            .parent()
    }

    fn body(&self, collider: &Collider) -> Option<&RigidBody> {
        self.colliders.bodies.get(collider.parent()?)
    }

    /// Rapier's queries still find a collider until the step after it is disabled.
    fn is_solid(&self, collider: &Collider) -> bool {
        collider.is_enabled()
            && !collider.is_sensor()
            && self.body(collider).is_none_or(RigidBody::is_enabled)
    }

    fn posed(&self, collider: &Collider, time: f64) -> Moving {
        let Some((body, offset)) = self.body(collider).zip(collider.position_wrt_parent()) else {
            return Moving::still(from_rapier(collider.position()));
        };
        let (now, offset, seconds) = (moving(body), from_rapier(offset), (time - self.now) as f32);
        let mut pose = now.pose.then(&offset);
        let velocity = now.velocity_at(pose.position);
        pose.position += velocity * seconds;
        pose.rotation = Quat::from_scaled_axis(now.spin * seconds) * pose.rotation;
        Moving {
            pose,
            velocity,
            spin: now.spin,
        }
    }

    fn hit(
        &self,
        handle: ColliderHandle,
        at: &Moving,
        point: Vec3,
        normal: Vec3,
        distance: f32,
    ) -> Hit {
        let (collider, (index, generation)) =
            (&self.colliders.colliders[handle], handle.into_raw_parts());
        let surface = SurfaceId(COLLIDER | u64::from(generation) << 32 | u64::from(index));
        let mut hit = Hit::new(point, normal, distance, surface);
        hit.velocity = at.velocity_at(point);
        hit.loose = self.body(collider).is_some_and(RigidBody::is_dynamic);
        hit.curved = matches!(
            collider.shape().shape_type(),
            ShapeType::Ball
                | ShapeType::Capsule
                | ShapeType::Cylinder
                | ShapeType::Cone
                | ShapeType::RoundCylinder
        );
        hit
    }
}

/// Calls `visit` with each convex piece of `shape` that may reach into `region`, which is in the world.
fn each_piece(
    shape: &dyn Shape,
    pose: &Pose,
    region: &Aabb,
    visit: &mut dyn FnMut(&dyn Shape, &Pose),
) {
    let local = || region.transform_by(&pose.inverse());
    if let Some(whole) = shape.as_composite_shape() {
        for part in whole.bvh().intersect_aabb(&local()) {
            whole.map_part_at(part, &mut |offset, piece, _| {
                each_piece(
                    piece,
                    &offset.map_or(*pose, |offset| *pose * *offset),
                    region,
                    visit,
                )
            });
        }
    } else if let Some(terrain) = shape.as_heightfield() {
        terrain.map_elements_in_local_aabb(&local(), &mut |_, triangle| visit(triangle, pose));
    } else if let Some(voxels) = shape.as_voxels() {
        let cube = shape::Cuboid::new(voxels.voxel_size().abs() * 0.5);
        for voxel in voxels
            .voxels_intersecting_local_aabb(&local())
            .filter(|voxel| !voxel.state.is_empty())
        {
            visit(&cube, &(*pose * Pose::from_translation(voxel.center)));
        }
    } else {
        visit(shape, pose);
    }
}

/// The contact of a shape that parry has no algorithm for, from the one query that every shape answers.
/// `axis` is sampled, and the point that is nearest to the surface is the contact.
fn projected_contact(shape: &dyn Shape, pose: &Pose, axis: [Vec3; 2]) -> Option<Contact> {
    let contact_at = |sample: u32| {
        let point = axis[0].lerp(axis[1], sample as f32 / AXIS_SAMPLES as f32);
        let nearest = shape.project_point(pose, point, false);
        let side = if nearest.is_inside { -1.0 } else { 1.0 };
        let normal = (point - nearest.point).try_normalize()? * side;
        Some(Contact::new(
            nearest.point,
            point,
            normal,
            -normal,
            point.distance(nearest.point) * side,
        ))
    };
    (0..=AXIS_SAMPLES)
        .filter_map(contact_at)
        .min_by(|a, b| a.dist.total_cmp(&b.dist))
}

impl Collision for RapierCollision<'_> {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, found: &mut dyn FnMut(Hit)) {
        let around = |margin: f32| {
            Aabb::new(
                capsule.a.min(capsule.b) - margin,
                capsule.a.max(capsule.b) + margin,
            )
        };
        let (limit, travel) = (
            capsule.radius + reach,
            FASTEST * (time - self.now).abs() as f32,
        );
        // The bare axis keeps parry on its exact path; its search for an overlap is only approximate.
        let (origin, axis) = (
            Pose::from_translation(capsule.a),
            shape::Segment::new(Vec3::ZERO, capsule.b - capsule.a),
        );
        let near = self
            .colliders
            .intersect_aabb_conservative(around(limit + travel));
        for (handle, collider) in near.filter(|(_, collider)| self.is_solid(collider)) {
            let at = self.posed(collider, time);
            each_piece(
                collider.shape(),
                &to_rapier(&at.pose),
                &around(limit),
                &mut |piece, pose| {
                    let contact = query::contact(pose, piece, &origin, &axis, limit)
                        .unwrap_or_else(|_| projected_contact(piece, pose, [capsule.a, capsule.b]));
                    if let Some(contact) = contact.filter(|contact| contact.dist <= limit) {
                        found(self.hit(
                            handle,
                            &at,
                            contact.point1,
                            contact.normal1,
                            contact.dist - capsule.radius,
                        ));
                    }
                },
            );
        }
    }

    /// Bodies are met where they are now, whatever the time.
    fn cast(&self, ray: &Ray, _: f64) -> Option<Hit> {
        let (handle, point, normal, distance) = if ray.radius > 0.0 {
            let mut options = ShapeCastOptions::with_max_time_of_impact(ray.length);
            options.compute_impact_geometry_on_penetration = true;
            let (start, ball) = (
                Pose::from_translation(ray.origin),
                shape::Ball::new(ray.radius),
            );
            let (handle, hit) = self
                .colliders
                .cast_shape(&start, ray.direction, &ball, options)?;
            (handle, hit.witness1, hit.normal1, hit.time_of_impact)
        } else {
            let line = query::Ray::new(ray.origin, ray.direction);
            let (handle, hit) = self
                .colliders
                .cast_ray_and_get_normal(&line, ray.length, true)?;
            (
                handle,
                ray.at(hit.time_of_impact),
                hit.normal,
                hit.time_of_impact,
            )
        };
        let at = self.posed(&self.colliders.colliders[handle], self.now);
        Some(self.hit(
            handle,
            &at,
            point,
            normal.normalize_or(-ray.direction),
            distance,
        ))
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        let collider = self.colliders.colliders.get(Self::collider(surface)?)?;
        self.is_solid(collider).then(|| self.posed(collider, time))
    }
}

/// A level's exact ground, with rapier's loose bodies on it.
#[derive(Clone, Copy)]
pub(crate) struct Furnished<'a> {
    pub(crate) ground: &'a World,
    pub(crate) loose: Option<RapierCollision<'a>>,
}

impl Collision for Furnished<'_> {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, found: &mut dyn FnMut(Hit)) {
        self.ground.contacts(capsule, reach, time, found);
        self.loose
            .iter()
            .for_each(|loose| loose.contacts(capsule, reach, time, found));
    }

    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        let (ground, mut shorter) = (self.ground.cast(ray, time), *ray);
        shorter.length = ground.map_or(ray.length, |hit| hit.distance);
        self.loose
            .and_then(|loose| loose.cast(&shorter, time))
            .or(ground)
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        self.ground
            .frame(surface, time)
            .or_else(|| self.loose?.frame(surface, time))
    }

    fn way_out(&self, point: Vec3, time: f64) -> Option<Vec3> {
        self.ground.way_out(point, time)
    }
}
