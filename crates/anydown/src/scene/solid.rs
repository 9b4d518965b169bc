use glam::Vec3;

use super::piece::pieces;
use super::{Color, SurfaceMesh};
use crate::field::Source;
use crate::invalid::{
    Checked, Invalid, LARGEST, Within, between, finite_vector, not_negative, positive,
};
use crate::shape::Shape;
use crate::space::{Placement, Pose};

/// What is painted on the ground, so that motion over it shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Pattern {
    /// Squares in two shades.
    #[default]
    Checks,
    /// Panels with seams.
    Tiles,
    /// Soft patches, like a meadow.
    Patches,
    /// Wavy bands across the Y axis.
    Bands,
    /// Round spots.
    Spots,
    /// Nothing.
    Plain,
}

/// How a solid is drawn. A renderer chooses whatever is left out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// The main colour.
    pub color: Option<Color>,
    /// The pattern's second colour.
    pub accent: Option<Color>,
    /// What is painted on it.
    pub pattern: Pattern,
    /// Metres from one repeat of the pattern to the next.
    pub pattern_size: f32,
    /// How brightly it shines by itself; one is about as bright as sunlit ground.
    pub glow: f32,
    /// It is drawn only from this many metres away or more, as a simpler stand-in for something.
    pub draw_from: f32,
    /// It is drawn only within this many metres, if any are given. Both count to its position.
    pub draw_to: Option<f32>,
}

impl Default for Look {
    fn default() -> Self {
        let pattern = Pattern::default();
        Self {
            color: None,
            accent: None,
            pattern,
            pattern_size: 2.0,
            glow: 0.0,
            draw_from: 0.0,
            draw_to: None,
        }
    }
}

impl Look {
    fn check(&self) -> Checked {
        positive("pattern_size", self.pattern_size).and(not_negative("glow", self.glow))?;
        not_negative("draw_from", self.draw_from)?;
        self.draw_to
            .map_or(Ok(()), |to| between("draw_to", to, self.draw_from, LARGEST))
    }
}

/// Ground: something that is drawn and collided with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solid {
    /// May be empty. A source's ground has the source's name.
    pub name: String,
    /// Its form.
    pub shape: Shape,
    /// Where it is.
    pub placement: Placement,
    /// If given, the shape is hollow, and the solid is a wall this many metres thick round it.
    pub shell: Option<f32>,
    /// How it is drawn.
    pub look: Look,
    /// A skater who leaves it stays in line with the ramp.
    pub vert: bool,
    /// False for scenery that things pass through.
    pub collides: bool,
    /// False for a collider that stands in for finer scenery.
    pub visible: bool,
}

impl Solid {
    /// `shape`, still at the origin.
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

    /// At this pose or placement.
    #[must_use]
    pub fn placed(self, placement: impl Into<Placement>) -> Self {
        Self {
            placement: placement.into(),
            ..self
        }
    }

    /// Hollow, with a wall of this thickness round the shape.
    #[must_use]
    pub fn shell(self, thickness: f32) -> Self {
        Self {
            shell: Some(thickness),
            ..self
        }
    }

    /// In this colour.
    #[must_use]
    pub fn color(mut self, color: Color) -> Self {
        self.look.color = Some(color);
        self
    }

    /// Triangles to draw it with, in its own frame. They are within 2 cm of what is collided with.
    ///
    /// A shape that has no meaning or no area gives none.
    pub fn surface(&self) -> Vec<SurfaceMesh> {
        if self.check().is_err() {
            return Vec::new();
        }
        let placed = |piece: super::piece::Piece| {
            piece
                .surface()
                .into_iter()
                .map(move |mesh| mesh.placed(&piece.pose))
        };
        pieces(self).into_iter().flat_map(placed).collect()
    }

    pub(crate) fn check(&self) -> Checked {
        self.shape.check_has_surface().within("shape")?;
        self.shell
            .map_or(Ok(()), |thickness| positive("thickness", thickness))?;
        self.placement.check().and(self.look.check())
    }
}

/// A loose rigid body.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Body {
    /// Its form.
    pub shape: Shape,
    /// Where it begins.
    pub pose: Pose,
    /// Its velocity at the start, in metres a second.
    pub velocity: Vec3,
    /// Its spin at the start, as a rotation vector in radians a second.
    pub spin: Vec3,
    /// What is drawn in place of its shape, in the same frame.
    pub model: Option<Shape>,
    /// Kilograms.
    pub mass: f32,
    /// How it is drawn.
    pub look: Look,
    /// Multiplies the gravity that it feels.
    pub gravity_scale: f32,
    /// The channel on which it asks for gravity.
    pub channel: Option<String>,
}

impl Body {
    /// A body of `mass` kilograms.
    pub fn new(shape: impl Into<Shape>, pose: Pose, mass: f32) -> Self {
        Self {
            shape: shape.into(),
            pose,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            model: None,
            mass,
            look: Look::default(),
            gravity_scale: 1.0,
            channel: None,
        }
    }

    /// A solid at the origin that looks as this does.
    pub fn picture(&self) -> Solid {
        let shape = self.model.as_ref().unwrap_or(&self.shape);
        Solid {
            look: self.look,
            ..Solid::new(shape.clone())
        }
    }

    pub(super) fn check(&self) -> Checked {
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
        self.model
            .as_ref()
            .map_or(Ok(()), Shape::check_has_surface)
            .within("model")?;
        crate::invalid::finite("gravity_scale", self.gravity_scale)?;
        self.pose
            .check()
            .and(positive("mass", self.mass))
            .and(self.look.check())
    }
}
