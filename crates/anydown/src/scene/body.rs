//! A scene's dynamic rigid bodies.

use glam::Vec3;

use super::{Look, Solid};
use crate::invalid::{Invalid, Within, finite, finite_vector, not_zero, positive};
use crate::material::{Groups, Material};
use crate::shape::Shape;
use crate::space::{Moving, Placement, Pose, check_range, vector};

/// A dynamic rigid body, which a physics engine moves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Body {
    /// The name that tools show, which may be empty.
    pub name: String,
    /// The shape that is collided with.
    pub shape: Shape,
    /// The frame that the starting pose, velocity and spin are relative to, or `None` for the world.
    /// The body starts with its motion, and is then free.
    pub parent: Option<Placement>,
    /// The starting pose.
    pub pose: Pose,
    /// The starting velocity in metres per second.
    pub velocity: Vec3,
    /// The starting angular velocity in radians per second.
    pub spin: Vec3,
    /// If set, this is drawn in place of the shape, in the same frame.
    pub model: Option<Shape>,
    /// The mass in kilograms.
    pub mass: f32,
    /// How the body is drawn.
    pub look: Look,
    /// A factor on the gravity that acts on the body.
    pub gravity_scale: f32,
    /// The channel on which the body queries gravity.
    pub channel: Option<String>,
    /// The normal of the plane that holds the body, in world space, in place of the scene's.
    pub plane_lock: Option<Vec3>,
    /// How the surface behaves when it is touched. Its directions are in the body's frame.
    pub material: Material,
    /// The game's own name for the kind of surface, such as `ice`, which may be empty.
    pub tag: String,
    /// The collision groups that the body is in. [`Scene::define_group`](super::Scene::define_group) names one.
    pub groups: Groups,
}

impl Body {
    /// A body of `mass` kilograms.
    pub fn new(shape: impl Into<Shape>, pose: Pose, mass: f32) -> Self {
        Self {
            name: String::new(),
            shape: shape.into(),
            parent: None,
            pose,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            model: None,
            mass,
            look: Look::default(),
            gravity_scale: 1.0,
            channel: None,
            plane_lock: None,
            material: Material::default(),
            tag: String::new(),
            groups: Groups::NONE,
        }
    }

    /// Sets the frame that the body starts in.
    #[must_use]
    pub fn child_of(self, parent: &Placement) -> Self {
        Self {
            parent: Some(parent.clone()),
            ..self
        }
    }

    /// Sets the starting velocity, in metres a second.
    #[must_use]
    pub fn velocity(self, velocity: impl Into<[f32; 3]>) -> Self {
        Self {
            velocity: vector(velocity),
            ..self
        }
    }

    /// Returns the body's pose and velocity in the world, if it starts at `time` seconds.
    pub fn start(&self, time: f64) -> Moving {
        let local = Moving {
            pose: self.pose,
            velocity: self.velocity,
            spin: self.spin,
        };
        (self.parent.as_ref()).map_or(local, |parent| parent.at_time(time).then(&local))
    }

    /// Sets the physics material.
    #[must_use]
    pub fn material(self, material: Material) -> Self {
        Self { material, ..self }
    }

    /// Sets the tag of the surface.
    #[must_use]
    pub fn tag(self, tag: impl Into<String>) -> Self {
        Self {
            tag: tag.into(),
            ..self
        }
    }

    /// Sets the collision groups.
    #[must_use]
    pub fn groups(self, groups: Groups) -> Self {
        Self { groups, ..self }
    }

    /// A solid at the origin that is drawn the same as this body.
    pub fn visual_solid(&self) -> Solid {
        let shape = self.model.as_ref().unwrap_or(&self.shape);
        Solid {
            look: self.look,
            ..Solid::new(shape.clone())
        }
    }

    /// Validates the body.
    ///
    /// # Errors
    /// Fails if any of its values is invalid.
    pub fn check(&self) -> Result<(), Invalid> {
        self.shape.check_has_surface().within("shape")?;
        let size = self.shape.bounds().size();
        if !size.is_finite() || size.min_element() <= 0.0 {
            let fix = "give it a shape with a size on every axis";
            return Err(Invalid::new(
                "shape",
                "a loose body cannot be flat or endless",
                fix,
            ));
        }
        finite_vector("velocity", self.velocity)?;
        finite_vector("spin", self.spin)?;
        if let Some(model) = &self.model {
            model.check_has_surface().within("model")?;
        }
        finite("gravity_scale", self.gravity_scale)?;
        self.pose.check()?;
        if let Some(parent) = &self.parent {
            parent.check().within("parent")?;
        }
        check_range(self.pose.position)?;
        if let Some(normal) = self.plane_lock {
            not_zero("plane_lock", normal)?;
        }
        positive("mass", self.mass)?;
        self.material.check().within("surface")?;
        self.look.check()
    }
}
