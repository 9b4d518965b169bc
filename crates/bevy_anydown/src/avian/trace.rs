//! anydown's own copy of each collider's shape, on which it measures exact distances and normals.

use std::sync::Arc;

use anydown::collision::{Capsule, Collision, Hit, Ray, World};
use anydown::shape::Mesh;
use anydown::space::Aabb;
use anydown::{Pose, Shape, Solid, glam};
use anydown_bodies::upright;
use avian3d::parry::shape::{Segment, Shape as ParryShape, SharedShape, TypedShape};
use avian3d::prelude::Collider;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::{Allow, Changed, Commands, Component, Entity, Query, Vec3, Without};

use crate::{ToBevy, to_anydown};

/// Metres of radius that a segment or a polyline is given, since anydown's shapes need some thickness.
const LINE_RADIUS: f32 = 1e-3;

/// A collider's shape, in its own frame.
#[derive(Component, Default)]
pub(super) struct Traced {
    parts: Vec<Rounded>,
    /// The collider's shape, if that only approximates these parts and so must not replace them.
    approximation: Option<SharedShape>,
}

/// Everything within `radius` metres of `core`.
struct Rounded {
    core: World,
    radius: f32,
}

impl Rounded {
    fn new(solids: &[Solid], radius: f32) -> Self {
        Self {
            core: World::new(solids).unwrap_or_default(),
            radius,
        }
    }

    /// A hit on the core, as one on the rounded surface.
    fn outward(&self, mut hit: Hit) -> Hit {
        hit.point += hit.normal * self.radius;
        hit
    }
}

/// On a collider that actors do not meet: a hovering actor's own body, or a tile of endless ground.
#[derive(Component)]
pub(super) struct Untraced;

impl Traced {
    /// `solid` itself, for which avian has `collider`.
    pub(super) fn original(solid: Solid, collider: Option<&Collider>) -> Self {
        Self {
            parts: vec![Rounded::new(&[solid], 0.0)],
            approximation: collider.map(|collider| collider.shape().clone()),
        }
    }

    fn of(shape: &dyn ParryShape) -> Self {
        let mut traced = Self::default();
        let mut sharp = Vec::new();
        traced.add(shape, Pose::IDENTITY, &mut sharp);
        traced.parts.push(Rounded::new(&sharp, 0.0));
        traced
    }

    pub(super) fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Hit)) {
        for part in &self.parts {
            let wider = Capsule {
                radius: capsule.radius + part.radius,
                ..*capsule
            };
            part.core
                .contacts(&wider, reach, 0.0, &mut |hit| found(part.outward(hit)));
        }
    }

    pub(super) fn cast(&self, ray: &Ray) -> Option<Hit> {
        let cast = |part: &Rounded| {
            Some(part.outward(part.core.cast(&ray.radius(ray.radius + part.radius), 0.0)?))
        };
        self.parts
            .iter()
            .filter_map(cast)
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    pub(super) fn way_out(&self, point: glam::Vec3) -> Option<glam::Vec3> {
        self.parts
            .iter()
            .find_map(|part| part.core.way_out(point, 0.0))
    }

    /// Adds `shape` at `pose` to `solids`, or as a part of its own if anydown has no rounded form of it.
    fn add(&mut self, shape: &dyn ParryShape, pose: Pose, solids: &mut Vec<Solid>) {
        let mut add_rounded = |core: &dyn ParryShape, radius: f32| {
            let core = Vec::from_iter(simple_solid(core, pose));
            self.parts.push(Rounded::new(&core, radius));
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
            TypedShape::Compound(whole) => {
                for (at, part) in whole.shapes() {
                    self.add(
                        &**part,
                        pose.then(&Pose::new(at.translation, at.rotation)),
                        solids,
                    );
                }
            }
            _ => solids.extend(simple_solid(shape, pose)),
        }
    }
}

type Retraced = (Changed<Collider>, Without<Untraced>, Allow<Disabled>);

pub(super) fn trace(
    changed: Query<(Entity, &Collider, Option<&Traced>), Retraced>,
    mut commands: Commands,
) {
    for (entity, collider, traced) in &changed {
        let approximation = traced.and_then(|traced| traced.approximation.as_ref());
        if !approximation.is_some_and(|shape| Arc::ptr_eq(&shape.0, &collider.shape().0)) {
            commands
                .entity(entity)
                .try_insert(Traced::of(&**collider.shape_scaled()));
        }
    }
}

fn capsule(axis: &Segment, radius: f32, pose: Pose) -> Solid {
    let own = Pose::new(
        axis.a.midpoint(axis.b),
        upright(to_anydown(axis.b - axis.a)),
    );
    Solid::new(Shape::Capsule {
        radius,
        height: axis.length() + radius * 2.0,
    })
    .placed(pose.then(&own))
}

/// A shape that is one solid. None if it is a mesh with no triangles.
fn simple_solid(shape: &dyn ParryShape, pose: Pose) -> Option<Solid> {
    let mesh = |(vertices, faces): (Vec<Vec3>, Vec<[u32; 3]>)| {
        Mesh::new(vertices, faces).ok().map(Shape::from)
    };
    let shape = match shape.as_typed_shape() {
        TypedShape::Capsule(own) => {
            return Some(capsule(&own.segment, own.radius.max(LINE_RADIUS), pose));
        }
        TypedShape::Segment(segment) => return Some(capsule(segment, LINE_RADIUS, pose)),
        TypedShape::HalfSpace(half) => {
            return Some(
                Solid::new(Shape::Plane)
                    .placed(pose.then(&Pose::new(Vec3::ZERO, upright(to_anydown(half.normal))))),
            );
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
        _ => distance_function(shape),
    };
    Some(Solid::new(shape).placed(pose))
}

/// A shape of the game's own, by the one query that every shape answers.
fn distance_function(shape: &dyn ParryShape) -> Shape {
    let bounds = shape.compute_local_aabb();
    let shape = shape.clone_dyn();
    Shape::from_fn(Aabb::new(bounds.mins, bounds.maxs), move |point| {
        let nearest = shape.project_local_point(point.to_bevy(), false);
        nearest.point.distance(point.to_bevy()) * if nearest.is_inside { -1.0 } else { 1.0 }
    })
}
