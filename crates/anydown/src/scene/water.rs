//! Volumes of water, in which characters swim and bodies float.

use glam::Vec3;

use super::{Color, Solid, SurfaceMesh};
use crate::invalid::{Invalid, Within, finite_vector, positive};
use crate::shape::{Distance, Shape};
use crate::space::{Placement, vector};

/// The density of fresh water, in kg/m³.
const FRESH_WATER_DENSITY: f32 = 1000.0;

/// A volume of water. Its surface is that of its shape, whichever way gravity points.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Water {
    /// The shape of the volume.
    pub shape: Shape,
    /// The volume's pose and motion.
    pub placement: Placement,
    /// The velocity of the flow in the volume's own frame, in m/s.
    pub current: Vec3,
    /// The density in kg/m³. A body floats if it is less dense than this.
    pub density: f32,
    /// The colour. If there is none, a renderer chooses one.
    pub color: Option<Color>,
}

impl Water {
    /// Creates still, fresh water at the origin.
    pub fn new(shape: impl Into<Shape>) -> Self {
        Self {
            shape: shape.into(),
            placement: Placement::default(),
            current: Vec3::ZERO,
            density: FRESH_WATER_DENSITY,
            color: None,
        }
    }

    /// Sets the pose or the placement.
    #[must_use]
    pub fn placed(self, placement: impl Into<Placement>) -> Self {
        Self {
            placement: placement.into(),
            ..self
        }
    }

    /// Sets the velocity of the flow in the volume's own frame, in m/s.
    #[must_use]
    pub fn current(self, current: impl Into<[f32; 3]>) -> Self {
        Self {
            current: vector(current),
            ..self
        }
    }

    /// Sets the density in kg/m³.
    #[must_use]
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// Sets the colour.
    #[must_use]
    pub fn color(self, color: Color) -> Self {
        Self {
            color: Some(color),
            ..self
        }
    }

    /// Returns the signed distance from a world `point` to the surface at `time`, which is negative
    /// under water. The normal is in the world, and points out of the water.
    pub fn distance(&self, point: impl Into<[f32; 3]>, time: f64) -> Distance {
        let pose = self.placement.at_time(time).pose;
        let local = self.shape.measure(pose.to_local(vector(point)));
        Distance {
            normal: pose.rotation * local.normal,
            ..local
        }
    }

    /// Returns the world velocity of the water at `point`: that of the volume, plus its current.
    pub fn velocity_at(&self, point: impl Into<[f32; 3]>, time: f64) -> Vec3 {
        let frame = self.placement.at_time(time);
        frame.velocity_at(vector(point)) + frame.pose.rotation * self.current
    }

    /// Returns the triangles that draw the volume, in its own frame.
    pub fn surface(&self) -> Vec<SurfaceMesh> {
        Solid::new(self.shape.clone()).surface()
    }

    /// Validates the water.
    ///
    /// # Errors
    /// Returns an error that names the first invalid value.
    pub fn check(&self) -> Result<(), Invalid> {
        self.shape.check_has_surface().within("shape")?;
        finite_vector("current", self.current)?;
        positive("density", self.density)?;
        self.placement.check()
    }
}
