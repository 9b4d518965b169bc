//! Rails, which carry characters along a path or are ground on by skaters.

use std::sync::Arc;

use super::{Color, Solid, SurfaceMesh};
use crate::invalid::{Invalid, positive};
use crate::shape::{Path, PathStyle, Shape};
use crate::space::Placement;

/// A rail whose path has no radius is drawn with this one, in metres.
const DEFAULT_DRAWN_RADIUS: f32 = 0.04;

/// A line along which a character is carried, or on which a skater grinds. It is not collided with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rail {
    /// The line in the rail's own frame. [`Path::line`] gives it as a polyline.
    pub path: Arc<Path>,
    /// The rail's pose and motion.
    pub placement: Placement,
    /// The speed at which the rail carries a character from its first point, in m/s. With `None`,
    /// it is a rail to grind on.
    pub speed: Option<f32>,
    /// The colour. If there is none, a renderer chooses one.
    pub color: Option<Color>,
}

impl Rail {
    /// Creates a rail to grind on, along `path`.
    pub fn new(path: impl Into<Arc<Path>>) -> Self {
        Self {
            path: path.into(),
            placement: Placement::default(),
            speed: None,
            color: None,
        }
    }

    /// Creates a rail to grind on, in straight lines through `points`.
    ///
    /// # Errors
    /// Fails if a number is not finite, or no two points differ.
    pub fn through(points: impl IntoIterator<Item = impl Into<[f32; 3]>>) -> Result<Self, Invalid> {
        let rail = Self::new(Path::new(points, 0.0, PathStyle::default())?);
        rail.check()?;
        Ok(rail)
    }

    /// Sets the pose or the placement.
    #[must_use]
    pub fn placed(self, placement: impl Into<Placement>) -> Self {
        Self {
            placement: placement.into(),
            ..self
        }
    }

    /// Makes the rail carry characters at this speed, in m/s.
    #[must_use]
    pub fn speed(self, speed: f32) -> Self {
        Self {
            speed: Some(speed),
            ..self
        }
    }

    /// Sets the colour.
    #[must_use]
    pub fn color(self, color: Color) -> Self {
        Self {
            color: Some(color),
            ..self
        }
    }

    /// Returns the triangles that draw the rail as a tube, in its own frame.
    pub fn surface(&self) -> Vec<SurfaceMesh> {
        if self.path.radius() > 0.0 {
            return Solid::new(Shape::Path(self.path.clone())).surface();
        }
        let style = PathStyle {
            closed: self.path.style().closed,
            ..PathStyle::default()
        };
        let line = self.path.line().iter().copied();
        match Path::new(line, DEFAULT_DRAWN_RADIUS, style) {
            Ok(tube) => Solid::new(tube).surface(),
            Err(_) => Vec::new(),
        }
    }

    /// Validates the rail.
    ///
    /// # Errors
    /// Returns an error that names the first invalid value.
    pub fn check(&self) -> Result<(), Invalid> {
        let line = self.path.line();
        if line.iter().all(|&point| point == line[0]) {
            let fix = "give at least two different points";
            return Err(Invalid::new("points", "the rail has no length", fix));
        }
        if let Some(speed) = self.speed {
            positive("speed", speed)?;
        }
        self.placement.check()
    }
}
