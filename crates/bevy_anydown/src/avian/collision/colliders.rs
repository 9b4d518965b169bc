//! Contact queries and shape casts on those of avian's colliders that are not ground.
//!
//! 1. The broad phase is avian's, widened by how far the fastest body moves until the query's time.
//! 2. Each collider's pose is extrapolated to that time from its body's velocities.
//! 3. The narrow phase is anydown's, on its own [`ExactShape`] of the collider. A walker needs
//!    exact normals, and parry's come from an iterative search.

use anydown::collision::{Capsule, Collision, Hit, Ray, SurfaceId, Sweep};
use anydown::space::{Motion, Moving};
use anydown::{Placement, Pose, glam};
use avian3d::dynamics::solver::solver_body::SolverBody;
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use smallvec::SmallVec;

use super::{AvianCollision, SurfaceGroups, SurfaceMaterial, Vert};
use crate::avian::exact_shape::ExactShape;
use crate::avian::gravity::BodyState;
use crate::surface::decode_entity;
use crate::{RollbackId, ToBevy, entity_surface, to_anydown};

/// The longest time for which the broad phase allows for the motion of bodies, in seconds.
const MAX_EXTRAPOLATION_TIME: f32 = 0.1;
/// The broad phase clips a ray to this length, in metres, so that its bounding box is finite.
const MAX_RAY_LENGTH: f32 = 1e6;
/// The number of colliders that a query can find without allocating.
const INLINE_CANDIDATES: usize = 64;

#[derive(QueryData)]
struct ColliderData {
    entity: Entity,
    shape: &'static ExactShape,
    bounds: &'static ColliderAabb,
    layers: &'static CollisionLayers,
    material: Option<&'static SurfaceMaterial>,
    groups: Option<&'static SurfaceGroups>,
    is_vert: Has<Vert>,
    rollback_id: Option<&'static RollbackId>,
    attachment: Option<(&'static ColliderOf, &'static ColliderTransform)>,
    own_pose: Option<(&'static Position, &'static Rotation)>,
}

#[derive(QueryData)]
struct BodyData {
    kind: &'static RigidBody,
    position: &'static Position,
    rotation: &'static Rotation,
    velocity: &'static LinearVelocity,
    angular_velocity: &'static AngularVelocity,
    local_center: Option<&'static ComputedCenterOfMass>,
    state: Option<&'static BodyState>,
}

impl BodyDataItem<'_, '_> {
    fn local_center(&self) -> Vec3 {
        self.local_center.map_or(Vec3::ZERO, |center| center.0)
    }

    /// Returns an upper bound on the speed that spinning gives any point within `bounds`, in m/s.
    fn spin_speed(&self, bounds: &ColliderAabb) -> f32 {
        if self.angular_velocity.0 == Vec3::ZERO {
            return 0.0;
        }
        let center = self.position.0 + self.rotation.0 * self.local_center();
        let farthest = (bounds.min - center).abs().max((bounds.max - center).abs());
        let speed = self.angular_velocity.length() * farthest.length();
        // A half-space has no finite bounds.
        if speed.is_finite() { speed } else { 0.0 }
    }

    /// Returns the pose and velocity, `seconds` from now, of a collider at `offset` in this frame.
    fn extrapolate(&self, offset: &Pose, seconds: f32) -> Moving {
        let local_center = to_anydown(self.local_center());
        let velocity = to_anydown(self.velocity.0);
        let angular_velocity = to_anydown(self.angular_velocity.0);
        let mut body_pose = Pose::new(self.position.0, self.rotation.0);
        if let Some(passenger) = self.state.and_then(|state| state.passenger.as_ref()) {
            let now = Moving {
                pose: body_pose,
                velocity: velocity - angular_velocity.cross(body_pose.rotation * local_center),
                spin: angular_velocity,
            };
            let body = passenger.motion_after(&now, seconds);
            let pose = body.pose.then(offset);
            return Moving {
                pose,
                velocity: body.velocity_at(pose.position),
                ..body
            };
        }
        let center = body_pose.to_world(local_center) + velocity * seconds;
        if angular_velocity != glam::Vec3::ZERO || velocity != glam::Vec3::ZERO {
            let motion = Motion::default().spin(angular_velocity.map(f32::to_degrees));
            let spinning = Placement::from(body_pose).moving(motion);
            body_pose.rotation = spinning.at_time(f64::from(seconds)).pose.rotation;
            body_pose.position = center - body_pose.rotation * local_center;
        }
        let pose = body_pose.then(offset);
        Moving {
            pose,
            velocity: velocity + angular_velocity.cross(pose.position - center),
            spin: angular_velocity,
        }
    }
}

type IsSolid = (With<Collider>, Without<Sensor>, Without<ColliderDisabled>);

#[derive(SystemParam)]
pub(super) struct ColliderQueries<'w, 's> {
    spatial: SpatialQuery<'w, 's>,
    colliders: Query<'w, 's, ColliderData, IsSolid>,
    bodies: Query<'w, 's, BodyData, Without<RigidBodyDisabled>>,
    awake_bodies: Query<'w, 's, (BodyData, &'static RigidBodyColliders), With<SolverBody>>,
}

impl ColliderQueries<'_, '_> {
    /// Returns an upper bound on the speed of every point of every collider, in m/s.
    pub(super) fn max_speed(&self) -> f32 {
        let mut max_speed = 0.0_f32;
        for (body, attached) in &self.awake_bodies {
            for collider in self.colliders.iter_many(attached) {
                let speed = body.velocity.length() + body.spin_speed(collider.bounds);
                if speed.is_finite() {
                    max_speed = max_speed.max(speed);
                }
            }
        }
        max_speed
    }
}

/// A collider that passes the collision's filters, at the time of a query.
struct Candidate<'a> {
    collider: ColliderDataItem<'a, 'a>,
    body: Option<BodyDataItem<'a, 'a>>,
    frame: Moving,
}

impl Candidate<'_> {
    fn surface(&self) -> SurfaceId {
        entity_surface(self.collider.entity)
    }

    fn groups(&self) -> SurfaceGroups {
        self.collider.groups.copied().unwrap_or_default()
    }

    /// Converts a hit on the collider's shape to world space, and fills in what was hit.
    fn world_hit(&self, mut hit: Hit) -> Hit {
        let pose = &self.frame.pose;
        hit.point = pose.to_world(hit.point);
        hit.normal = pose.rotation * hit.normal;
        hit.surface = self.surface();
        hit.velocity = self.frame.velocity_at(hit.point);
        hit.vert = self.collider.is_vert;
        hit.loose = self
            .body
            .as_ref()
            .is_some_and(|body| body.kind.is_dynamic());
        hit.groups = self.groups().0;
        if let Some(material) = self
            .collider
            .material
            .filter(|material| material.check().is_ok())
        {
            hit.material = material.placed(pose);
        }
        hit
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, report: &mut dyn FnMut(Hit)) {
        let local_capsule = Capsule {
            a: self.frame.pose.to_local(capsule.a),
            b: self.frame.pose.to_local(capsule.b),
            ..*capsule
        };
        let mut report_local = |hit| report(self.world_hit(hit));
        self.collider
            .shape
            .contacts(&local_capsule, reach, &mut report_local);
    }
}

/// The part of an [`AvianCollision`] that is not ground.
pub(super) struct OtherColliders<'a>(pub(super) &'a AvianCollision<'a>);

impl OtherColliders<'_> {
    /// Returns the collider on `entity` as it is at `time`, or `None` if it is filtered out.
    fn candidate(&self, entity: Entity, time: f64) -> Option<Candidate<'_>> {
        let queries = &self.0.colliders.others;
        let collider = queries.colliders.get(entity).ok()?;
        if !self.0.includes(entity, *collider.layers) {
            return None;
        }
        let Some((attachment, transform)) = collider.attachment else {
            let (position, rotation) = collider.own_pose?;
            return Some(Candidate {
                collider,
                body: None,
                frame: Moving::still(Pose::new(position.0, rotation.0)),
            });
        };
        // A child collider's own `Position` is a step old, so it is posed from its body.
        let offset = if attachment.body == entity {
            Pose::IDENTITY
        } else {
            Pose::new(transform.translation, transform.rotation.0)
        };
        let body = queries.bodies.get(attachment.body).ok()?;
        Some(Candidate {
            collider,
            frame: body.extrapolate(&offset, (time - self.0.now) as f32),
            body: Some(body),
        })
    }

    /// The broad phase: calls `visit` for each collider that may be within `margin` metres of the
    /// box round `points` at `time`. The order does not depend on the history of avian's trees.
    fn visit_candidates(
        &self,
        points: &[glam::Vec3],
        margin: f32,
        time: f64,
        mut visit: impl FnMut(&Candidate),
    ) {
        let seconds = ((time - self.0.now).abs() as f32).min(MAX_EXTRAPOLATION_TIME);
        let margin = margin + self.0.max_speed * seconds;
        let mut bounds = ColliderAabb::INVALID;
        for point in points {
            bounds.min = bounds.min.min(point.to_bevy() - margin);
            bounds.max = bounds.max.max(point.to_bevy() + margin);
        }
        let queries = &self.0.colliders.others;
        let mut found = SmallVec::<[_; INLINE_CANDIDATES]>::new();
        queries
            .spatial
            .aabb_intersections_with_aabb_callback(bounds, |entity| {
                if let Ok(collider) = queries.colliders.get(entity) {
                    found.push((collider.rollback_id.copied(), entity));
                }
                true
            });
        found.sort_unstable();
        for &(_, entity) in &found {
            if let Some(candidate) = self.candidate(entity, time) {
                visit(&candidate);
            }
        }
    }
}

impl Collision for OtherColliders<'_> {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, report: &mut dyn FnMut(Hit)) {
        let margin = capsule.radius + reach;
        self.visit_candidates(&[capsule.a, capsule.b], margin, time, |candidate| {
            candidate.contacts(capsule, reach, report);
        });
    }

    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        let mut nearest: Option<Hit> = None;
        let end = ray.at(ray.length.min(MAX_RAY_LENGTH));
        self.visit_candidates(&[ray.origin, end], ray.radius, time, |candidate| {
            if !ray
                .filter
                .includes(candidate.surface(), *candidate.groups())
            {
                return;
            }
            let pose = &candidate.frame.pose;
            let local_ray = Ray::new(
                pose.to_local(ray.origin),
                pose.rotation.conjugate() * ray.direction,
                nearest.map_or(ray.length, |hit| hit.distance),
            );
            let hit = candidate.collider.shape.cast(&local_ray.radius(ray.radius));
            nearest = hit
                .map(|hit| candidate.world_hit(hit))
                .filter(|hit| ray.filter.stops(hit, ray.direction))
                .or(nearest);
        });
        nearest
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        let entity = decode_entity(surface).filter(|&entity| entity_surface(entity) == surface)?;
        Some(self.candidate(entity, time)?.frame)
    }

    fn depenetration(&self, point: glam::Vec3, time: f64) -> Option<glam::Vec3> {
        let mut depenetration = None;
        self.visit_candidates(&[point], 0.0, time, |candidate| {
            let pose = &candidate.frame.pose;
            if let Some(local) = candidate.collider.shape.depenetration(pose.to_local(point)) {
                depenetration = Some(pose.rotation * local);
            }
        });
        depenetration
    }

    fn mover_speed(&self, sweep: &Sweep) -> f32 {
        if self.0.max_speed == 0.0 {
            return 0.0;
        }
        let start = &sweep.capsule;
        let end = sweep.capsule_at(1.0);
        let duration = sweep.duration();
        let margin = start.radius * 2.0 + self.0.max_speed * duration;
        let mut fastest = 0.0_f32;
        let points = [start.a, start.b, end.a, end.b];
        self.visit_candidates(&points, margin, sweep.time.start, |candidate| {
            let Some(body) = &candidate.body else {
                return;
            };
            let is_moving = body.velocity.0 != Vec3::ZERO || body.angular_velocity.0 != Vec3::ZERO;
            let speed = to_anydown(body.velocity.0).distance(sweep.velocity())
                + body.spin_speed(candidate.collider.bounds);
            if is_moving
                && speed > fastest
                && speed.is_finite()
                && sweep
                    .filter
                    .includes(candidate.surface(), *candidate.groups())
            {
                let reach = speed * duration + start.radius;
                candidate.contacts(start, reach, &mut |_| fastest = speed);
            }
        });
        fastest
    }
}
