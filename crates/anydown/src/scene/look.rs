//! How a solid or a body is drawn.

use super::Color;
use crate::invalid::{Checked, LARGEST, between, not_negative, positive};

/// A procedural texture for the ground, which makes motion over it visible.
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
    /// No pattern.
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
    /// The procedural texture.
    pub pattern: Pattern,
    /// Metres from one repeat of the pattern to the next.
    pub pattern_size: f32,
    /// The emissive strength. One is about as bright as sunlit ground.
    pub glow: f32,
    /// The solid is drawn only when the camera is at least this many metres from its position.
    /// This makes it a lower level of detail for something else.
    pub draw_from: f32,
    /// If set, the solid is drawn only when the camera is within this many metres of its position.
    pub draw_to: Option<f32>,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            color: None,
            accent: None,
            pattern: Pattern::default(),
            pattern_size: 2.0,
            glow: 0.0,
            draw_from: 0.0,
            draw_to: None,
        }
    }
}

impl Look {
    pub(super) fn check(&self) -> Checked {
        positive("pattern_size", self.pattern_size)?;
        not_negative("glow", self.glow)?;
        not_negative("draw_from", self.draw_from)?;
        if let Some(draw_to) = self.draw_to {
            between("draw_to", draw_to, self.draw_from, LARGEST)?;
        }
        Ok(())
    }
}
