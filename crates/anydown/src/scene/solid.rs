//! A scene's static and kinematic geometry.

use super::piece::pieces;
use super::{Color, Look, SurfaceMesh};
use crate::field::Source;
use crate::invalid::{Checked, Within, positive};
use crate::material::{Groups, Material};
use crate::shape::Shape;
use crate::space::Placement;

/// Geometry that is drawn and collided with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solid {
    /// The solid's name, which may be empty. A source's ground has the source's name.
    pub name: String,
    /// The solid's shape.
    pub shape: Shape,
    /// The solid's pose and motion.
    pub placement: Placement,
    /// If set, the shape is hollow, and the solid is a wall this many metres thick around it.
    pub shell: Option<f32>,
    /// How the solid is drawn.
    pub look: Look,
    /// Whether it is a vert ramp: a skater who leaves it stays in its plane.
    pub vert: bool,
    /// Whether it is collided with. This is false for scenery that things pass through.
    pub collides: bool,
    /// Whether it is drawn. This is false for a simple collider behind finer scenery.
    pub visible: bool,
    /// How the surface behaves when it is touched. Its directions are in the solid's frame.
    pub material: Material,
    /// The game's own name for the kind of surface, such as `ice`, which may be empty.
    pub tag: String,
    /// The collision groups that the solid is in. [`Scene::define_group`](super::Scene::define_group) names one.
    pub groups: Groups,
}

impl Solid {
    /// A static solid at the origin.
    pub fn new(shape: impl Into<Shape>) -> Self {
        Self {
            name: String::new(),
            shape: shape.into(),
            placement: Placement::default(),
            shell: None,
            look: Look::default(),
            vert: false,
            collides: true,
            visible: true,
            material: Material::default(),
            tag: String::new(),
            groups: Groups::NONE,
        }
    }

    /// The ground that `source` pulls toward.
    pub fn ground_of(source: &Source) -> Self {
        Self {
            name: source.name.clone(),
            placement: source.placement.clone(),
            shell: source.inside.then_some(source.thickness),
            ..Self::new(source.shape.clone())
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

    /// Makes the solid hollow, with a wall of this thickness around the shape.
    #[must_use]
    pub fn shell(self, thickness: f32) -> Self {
        Self {
            shell: Some(thickness),
            ..self
        }
    }

    /// Sets the main colour.
    #[must_use]
    pub fn color(mut self, color: Color) -> Self {
        self.look.color = Some(color);
        self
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

    /// The triangles that draw the solid, in its own frame. They are within 2 cm of what is collided with.
    ///
    /// An invalid solid, or one with no area, gives none.
    pub fn surface(&self) -> Vec<SurfaceMesh> {
        if self.check().is_err() {
            return Vec::new();
        }
        let mut meshes = Vec::new();
        for piece in pieces(self) {
            for mesh in piece.surface() {
                meshes.push(mesh.placed(&piece.pose));
            }
        }
        meshes
    }

    pub(crate) fn check(&self) -> Checked {
        self.shape.check_has_surface().within("shape")?;
        if let Some(thickness) = self.shell {
            positive("thickness", thickness)?;
        }
        self.placement.check()?;
        self.material.check().within("surface")?;
        self.look.check()
    }
}
