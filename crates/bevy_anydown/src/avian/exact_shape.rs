//! anydown's own copy of each collider's shape, on which it computes exact distances and normals.

use std::sync::Arc;

use anydown::collision::{Capsule, Collision, Hit, Ray, World};
use anydown::shape::Mesh;
use anydown::space::Aabb;
use anydown::{Pose, Shape, Solid, glam};
use anydown_bodies::rotation_from_up;
use avian3d::parry::shape::{Segment, Shape as ParryShape, SharedShape, TypedShape};
use avian3d::prelude::Collider;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::{Allow, Changed, Commands, Component, Entity, Query, Vec3, Without};

use crate::{ToBevy, to_anydown};

/// The radius given to a segment or a polyline, in metres, since anydown's shapes need some
/// thickness.
const LINE_RADIUS: f32 = 1e-3;

/// A collider's shape as anydown's solids, in the collider's own frame.
#[derive(Component, Default)]
pub(super) struct ExactShape {
    parts: Vec<RoundedPart>,
    /// The collider's shape, if it only approximates `parts` and so must not replace them.
    approximation: Option<SharedShape>,
}

/// The Minkowski sum of `core` and a sphere: every point within `radius` metres of `core`.
struct RoundedPart {
    core: World,
    radius: f32,
}

impl RoundedPart {
    fn new(solids: &[Solid], radius: f32) -> Self {
        Self {
            core: World::new(solids).unwrap_or_default(),
            radius,
        }
    }

    /// Moves a hit on the core out to the rounded surface.
    fn inflate_hit(&self, mut hit: Hit) -> Hit {
        hit.point += hit.normal * self.radius;
        hit
    }
}

/// Marks a collider that gets no [`ExactShape`], so that actors' queries do not find it: an
/// actor's own body, or a piece of ground.
#[derive(Component, Clone, Copy)]
pub(super) struct IgnoredByActors;

impl ExactShape {
    /// Uses `solid` itself, which avian approximates with `collider`.
    pub(super) fn from_solid(solid: Solid, collider: &Collider) -> Self {
        Self {
            parts: vec![RoundedPart::new(&[solid], 0.0)],
            approximation: Some(collider.shape().clone()),
        }
    }

    /// Converts the shape of one of the game's own colliders.
    fn from_parry(shape: &dyn ParryShape) -> Self {
        let mut exact = Self::default();
        let mut unrounded = Vec::new();
        exact.add(shape, Pose::IDENTITY, &mut unrounded);
        exact.parts.push(RoundedPart::new(&unrounded, 0.0));
        exact
    }

    pub(super) fn contacts(&self, capsule: &Capsule, reach: f32, on_hit: &mut dyn FnMut(Hit)) {
        for part in &self.parts {
            let inflated = Capsule {
                radius: capsule.radius + part.radius,
                ..*capsule
            };
            part.core.contacts(&inflated, reach, 0.0, &mut |hit| {
                on_hit(part.inflate_hit(hit))
            });
        }
    }

    pub(super) fn cast(&self, ray: &Ray) -> Option<Hit> {
        let cast = |part: &RoundedPart| {
            let inflated = ray.radius(ray.radius + part.radius);
            let hit = part.core.cast(&inflated, 0.0)?;
            Some(part.inflate_hit(hit))
        };
        self.parts
            .iter()
            .filter_map(cast)
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Returns the offset that takes `point` to the surface, if it is buried where
    /// [`Self::contacts`] cannot tell, as in a closed triangle mesh.
    pub(super) fn depenetration(&self, point: glam::Vec3) -> Option<glam::Vec3> {
        self.parts
            .iter()
            .find_map(|part| part.core.depenetration(point, 0.0))
    }

    /// Adds `shape` at `pose` to `solids`, or as a part of its own if anydown has no rounded form of it.
    fn add(&mut self, shape: &dyn ParryShape, pose: Pose, solids: &mut Vec<Solid>) {
        let mut add_rounded = |core: &dyn ParryShape, radius: f32| {
            let core = Vec::from_iter(to_solid(core, pose));
            self.parts.push(RoundedPart::new(&core, radius));
        };
        match shape.as_typed_shape() {
            TypedShape::RoundCone(round) => add_rounded(&round.inner_shape, round.border_radius),
            TypedShape::RoundTriangle(round) => {
                add_rounded(&round.inner_shape, round.border_radius)
            }
            TypedShape::RoundConvexPolyhedron(round) => {
                add_rounded(&round.inner_shape, round.border_radius)
            }
            TypedShape::Polyline(line) => solids.extend(
                line.segments()
                    .map(|segment| capsule(&segment, LINE_RADIUS, pose)),
            ),
            TypedShape::Compound(compound) => {
                for (offset, part) in compound.shapes() {
                    let offset = Pose::new(offset.translation, offset.rotation);
                    self.add(&**part, pose.then(&offset), solids);
                }
            }
            _ => solids.extend(to_solid(shape, pose)),
        }
    }
}

type NeedsExactShape = (Changed<Collider>, Without<IgnoredByActors>, Allow<Disabled>);

/// Converts the shape of each collider that is new or changed.
pub(super) fn update_exact_shapes(
    changed: Query<(Entity, &Collider, Option<&ExactShape>), NeedsExactShape>,
    mut commands: Commands,
) {
    for (entity, collider, exact) in &changed {
        let approximation = exact.and_then(|exact| exact.approximation.as_ref());
        let is_up_to_date =
            approximation.is_some_and(|shape| Arc::ptr_eq(&shape.0, &collider.shape().0));
        if !is_up_to_date {
            commands
                .entity(entity)
                .try_insert(ExactShape::from_parry(&**collider.shape_scaled()));
        }
    }
}

fn capsule(axis: &Segment, radius: f32, pose: Pose) -> Solid {
    let local_pose = Pose::new(
        axis.a.midpoint(axis.b),
        rotation_from_up(to_anydown(axis.b - axis.a)),
    );
    Solid::new(Shape::Capsule {
        radius,
        height: axis.length() + radius * 2.0,
    })
    .placed(pose.then(&local_pose))
}

/// Converts a shape that is a single solid. Returns `None` for a mesh with no triangles.
fn to_solid(shape: &dyn ParryShape, pose: Pose) -> Option<Solid> {
    let mesh = |(vertices, faces): (Vec<Vec3>, Vec<[u32; 3]>)| {
        Mesh::new(vertices, faces).ok().map(Shape::from)
    };
    let shape = match shape.as_typed_shape() {
        TypedShape::Capsule(shape) => {
            return Some(capsule(&shape.segment, shape.radius.max(LINE_RADIUS), pose));
        }
        TypedShape::Segment(segment) => return Some(capsule(segment, LINE_RADIUS, pose)),
        TypedShape::HalfSpace(half_space) => {
            let local_pose = Pose::new(Vec3::ZERO, rotation_from_up(to_anydown(half_space.normal)));
            return Some(Solid::new(Shape::Plane).placed(pose.then(&local_pose)));
        }
        TypedShape::Ball(ball) => Shape::sphere(ball.radius.max(LINE_RADIUS)),
        TypedShape::Cuboid(cuboid) => Shape::cuboid(cuboid.half_extents * 2.0),
        TypedShape::RoundCuboid(round) => Shape::Box {
            size: to_anydown(round.inner_shape.half_extents + round.border_radius) * 2.0,
            rounding: round.border_radius,
        },
        TypedShape::Cylinder(cylinder) => Shape::Cylinder {
            radius: cylinder.radius,
            height: cylinder.half_height * 2.0,
            rounding: 0.0,
        },
        TypedShape::RoundCylinder(round) => Shape::Cylinder {
            radius: round.inner_shape.radius + round.border_radius,
            height: (round.inner_shape.half_height + round.border_radius) * 2.0,
            rounding: round.border_radius,
        },
        TypedShape::Cone(cone) => Shape::Cone {
            radius: cone.radius,
            top_radius: 0.0,
            height: cone.half_height * 2.0,
        },
        TypedShape::Triangle(triangle) => mesh((triangle.vertices().into(), vec![[0, 1, 2]]))?,
        TypedShape::TriMesh(triangles) => {
            mesh((triangles.vertices().into(), triangles.indices().into()))?
        }
        TypedShape::ConvexPolyhedron(hull) => mesh(hull.to_trimesh())?,
        TypedShape::HeightField(terrain) => mesh(terrain.to_trimesh())?,
        TypedShape::Voxels(voxels) => mesh(voxels.to_trimesh())?,
        _ => custom_shape(shape),
    };
    Some(Solid::new(shape).placed(pose))
}

/// Wraps a custom shape as a signed distance function, using point projection, which is the one
/// query that every shape must answer.
fn custom_shape(shape: &dyn ParryShape) -> Shape {
    let bounds = shape.compute_local_aabb();
    let shape = shape.clone_dyn();
    Shape::from_fn(Aabb::new(bounds.mins, bounds.maxs), move |point| {
        let nearest = shape.project_local_point(point.to_bevy(), false);
        let distance = nearest.point.distance(point.to_bevy());
        if nearest.is_inside {
            -distance
        } else {
            distance
        }
    })
}
