//! Distance and crossing tests that share no code with the collision under test.

use std::sync::Arc;

use anydown::Pose;
use anydown::collision::Capsule;
use anydown::glam::Vec3;
use anydown::shape::Mesh;
use rapier3d::parry::query::{PointQuery, Ray, RayCast};
use rapier3d::parry::shape::{Ball, Cuboid, TriMesh};

use super::layout::Block;

/// The greatest spacing of the spheres that stand for a capsule, in radii. They miss at most 3% of
/// the radius.
const SPHERE_SPACING_RADII: f32 = 0.5;

/// A solid in the case's frame.
#[derive(Clone)]
#[expect(
    clippy::large_enum_variant,
    reason = "most are blocks, and a case has few"
)]
pub(super) enum Obstacle {
    Block(Block),
    Sphere { center: Vec3, radius: f32 },
    Triangles(Arc<TriMesh>),
}

impl Obstacle {
    pub(super) fn of_mesh(mesh: &Mesh, pose: Pose) -> Self {
        let vertices = mesh.vertices().iter().map(|&vertex| pose.to_world(vertex));
        let triangles = TriMesh::new(vertices.collect(), mesh.triangles().to_vec()).unwrap();
        Self::Triangles(Arc::new(triangles))
    }

    pub(super) fn moves(&self) -> bool {
        matches!(self, Self::Block(block) if !block.placement.is_still())
    }

    /// Returns how deep `capsule` is in the obstacle at `time`, or zero if it is clear.
    pub(super) fn penetration(&self, capsule: &Capsule, time: f64) -> f32 {
        let pose = self.pose(time);
        let [a, b] = [capsule.a, capsule.b].map(|end| pose.to_local(end));
        let length = a.distance(b);
        if self.distance(a.midpoint(b)) > length / 2.0 + capsule.radius {
            return 0.0;
        }
        let gaps = (length / (capsule.radius * SPHERE_SPACING_RADII))
            .ceil()
            .max(1.0);
        (0..=gaps as u32)
            .map(|sphere| capsule.radius - self.distance(a.lerp(b, sphere as f32 / gaps)))
            .fold(0.0, f32::max)
    }

    /// Returns whether a point meets the obstacle as it goes from `path[0]` at `times[0]` to
    /// `path[1]` at `times[1]`, in a straight line in the obstacle's frame.
    pub(super) fn is_crossed(&self, path: [Vec3; 2], times: [f64; 2]) -> bool {
        let [from, to] = [0, 1].map(|end| self.pose(times[end]).to_local(path[end]));
        let Some(direction) = (to - from).try_normalize() else {
            return false;
        };
        let ray = Ray::new(from, direction);
        let length = from.distance(to);
        match self {
            Self::Block(block) => Cuboid::new(block.size / 2.0).intersects_local_ray(&ray, length),
            Self::Sphere { radius, .. } => Ball::new(*radius).intersects_local_ray(&ray, length),
            Self::Triangles(mesh) => mesh.intersects_local_ray(&ray, length),
        }
    }

    fn pose(&self, time: f64) -> Pose {
        match self {
            Self::Block(block) => block.placement.at_time(time).pose,
            Self::Sphere { center, .. } => Pose::at(*center),
            Self::Triangles(_) => Pose::default(),
        }
    }

    /// Returns the distance to a point in the obstacle's own frame.
    fn distance(&self, point: Vec3) -> f32 {
        match self {
            Self::Block(block) => (point.abs() - block.size / 2.0).max(Vec3::ZERO).length(),
            Self::Sphere { radius, .. } => point.length() - radius,
            Self::Triangles(mesh) => mesh.distance_to_local_point(point, false),
        }
    }
}
