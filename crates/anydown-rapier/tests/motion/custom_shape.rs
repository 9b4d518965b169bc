//! A user-defined shape, for which parry has no contact algorithm.

use anydown::glam::Vec3;
use anydown_rapier::rapier3d::parry::bounding_volume::{Aabb, BoundingSphere};
use anydown_rapier::rapier3d::parry::mass_properties::MassProperties;
use anydown_rapier::rapier3d::parry::query::{
    PointProjection, PointQuery, Ray, RayCast, RayIntersection,
};
use anydown_rapier::rapier3d::parry::shape::{Cuboid, FeatureId, Shape, ShapeType, TypedShape};

/// A box that implements only the queries that every shape must.
#[derive(Clone)]
pub(crate) struct Slab(Cuboid);

impl Slab {
    pub(crate) fn new(half_size: Vec3) -> Self {
        Self(Cuboid::new(half_size))
    }
}

impl PointQuery for Slab {
    fn project_local_point(&self, point: Vec3, solid: bool) -> PointProjection {
        self.0.project_local_point(point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vec3) -> (PointProjection, FeatureId) {
        self.0.project_local_point_and_get_feature(point)
    }
}

impl RayCast for Slab {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        length: f32,
        solid: bool,
    ) -> Option<RayIntersection> {
        self.0.cast_local_ray_and_get_normal(ray, length, solid)
    }
}

impl Shape for Slab {
    fn compute_local_aabb(&self) -> Aabb {
        self.0.compute_local_aabb()
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.0.compute_local_bounding_sphere()
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, _: Vec3, _: u32) -> Option<Box<dyn Shape>> {
        None
    }

    fn mass_properties(&self, density: f32) -> MassProperties {
        self.0.mass_properties(density)
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Custom(self)
    }

    fn ccd_thickness(&self) -> f32 {
        self.0.ccd_thickness()
    }

    fn ccd_angular_thickness(&self) -> f32 {
        self.0.ccd_angular_thickness()
    }
}
