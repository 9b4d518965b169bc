//! The shapes of boxes. Bevy's UI has only round corners, so a gradient with sharp ends cuts the straight ones.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

/// The angle by which a slanted box leans, in radians.
const SLANT: f32 = 0.35;
/// The number of stops that approximate a smooth fade.
const FADE_STOPS: u8 = 5;
/// The fraction of the way from the centre to a corner within which a vignette is clear.
const VIGNETTE_CLEAR: f32 = 0.4;

/// The outline of a box, and how its colour fills it. Lengths are in canvas units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    /// A rectangle with corners of this radius.
    Rounded(f32),
    /// A rectangle with this much cut off its top right and bottom left corners.
    Chamfered(f32),
    /// A parallelogram that leans to the right.
    Slanted,
    /// A rectangle that fades out to the right, from this fraction of its width.
    FadeFrom(f32),
    /// An ellipse that fades out from its centre.
    Glow,
    /// A rectangle that is clear in the middle.
    Vignette,
}

/// Returns stops from the fraction `start` to the end, whose opacity is `curve` of the way between the two.
fn fade(color: Color, start: f32, curve: fn(f32) -> f32) -> Vec<ColorStop> {
    let stop = |index| {
        let t = f32::from(index) / f32::from(FADE_STOPS - 1);
        let color = color.with_alpha(color.alpha() * curve(t));
        ColorStop::percent(color, start.lerp(1.0, t) * 100.0)
    };
    (0..FADE_STOPS).map(stop).collect()
}

/// Returns a fill along the CSS `angle` that leaves out `depth` at each end, and is blurred over `edge`.
fn with_cut_ends(size: Vec2, color: Color, angle: f32, depth: f32, edge: f32) -> Gradient {
    let length = size.dot(Vec2::new(angle.sin(), angle.cos()).abs());
    let stop = |color, distance: f32| ColorStop::percent(color, distance / length * 100.0);
    let clear = color.with_alpha(0.0);
    let inner = (depth + edge * 0.5).min(length * 0.5);
    let stops = vec![
        stop(clear, inner - edge),
        stop(color, inner),
        stop(color, length - inner),
        stop(clear, length - inner + edge),
    ];
    LinearGradient::new(angle, stops).in_linear_rgb().into()
}

impl Shape {
    pub(super) fn corner_radius(self) -> f32 {
        match self {
            Self::Rounded(radius) => radius,
            _ => 0.0,
        }
    }

    /// Returns the gradient that gives a box of this size its shape, unless a plain colour does.
    pub(super) fn gradient(self, size: Vec2, color: Color, pixel_density: f32) -> Option<Gradient> {
        let pixel = pixel_density.recip();
        let radial = |shape, stops| {
            let gradient = RadialGradient::new(UiPosition::CENTER, shape, stops);
            gradient.in_linear_rgb().into()
        };
        Some(match self {
            Self::Rounded(_) => return None,
            Self::Chamfered(chamfer) => {
                let angle = LinearGradient::TO_TOP_RIGHT;
                with_cut_ends(size, color, angle, chamfer * angle.sin(), pixel)
            }
            Self::Slanted => {
                with_cut_ends(size, color, FRAC_PI_2 + SLANT, size.y * SLANT.sin(), pixel)
            }
            Self::FadeFrom(start) => {
                let stops = fade(color, start, |t| 1.0 - t * t);
                LinearGradient::to_right(stops).in_linear_rgb().into()
            }
            Self::Glow => radial(
                RadialGradientShape::Ellipse(percent(50.0), percent(50.0)),
                fade(color, 0.0, |t| (1.0 - t).powi(3)),
            ),
            Self::Vignette => radial(
                RadialGradientShape::Ellipse(percent(64.0), percent(64.0)),
                fade(color, VIGNETTE_CLEAR, |t| SmoothStepCurve.sample_clamped(t)),
            ),
        })
    }
}
