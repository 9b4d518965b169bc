//! Icons, drawn from distance functions. Each has a shape of its own, so that none is told by colour alone.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

/// Pixels along the side of one.
const SIDE: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Icon {
    Dot,
    Ring,
    /// The key objective.
    Diamond,
    /// What buys time.
    Hourglass,
    Exit,
    Siren,
    /// Loot.
    Coin,
    /// One who is down.
    Plus,
    /// A hit, and the dead.
    Cross,
    Chevron,
    Arrow,
    /// A blow from one side.
    Arc,
    Target,
    /// Stretched over the screen, it darkens the edges.
    Vignette,
    /// Stretched, it fades from left to right.
    Fade,
}

#[derive(Resource)]
pub(super) struct Atlas(pub(super) Handle<Image>);

impl Icon {
    const ALL: [Self; 15] = {
        use Icon::*;
        [
            Dot, Ring, Diamond, Hourglass, Exit, Siren, Coin, Plus, Cross, Chevron, Arrow, Arc,
            Target, Vignette, Fade,
        ]
    };

    /// In the atlas.
    pub(super) fn rect(self) -> Rect {
        let left = (self as usize * SIDE) as f32;
        Rect::new(left, 0.0, left + SIDE as f32, SIDE as f32).inflate(-1.0)
    }

    /// From a point of the square from −1 to 1, with Y up, to the icon's edge. Negative inside.
    fn distance(self, at: Vec2) -> f32 {
        let folded = Vec2::new(at.x.abs(), at.y);
        // Strokes through points, mirrored left and right.
        let strokes = |width: f32, points: &[[f32; 2]]| {
            let to_stroke = |ends: &[[f32; 2]]| {
                let (a, b) = (Vec2::from(ends[0]), Vec2::from(ends[1]));
                folded.distance(a.lerp(
                    b,
                    ((folded - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0),
                ))
            };
            points.windows(2).map(to_stroke).fold(f32::MAX, f32::min) - width
        };
        let ring = |radius: f32, width: f32| (at.length() - radius).abs() - width;
        match self {
            Self::Dot => at.length() - 0.6,
            Self::Ring => ring(0.74, 0.07),
            Self::Diamond => strokes(0.09, &[[0.0, 0.74], [0.74, 0.0], [0.0, -0.74]])
                .min((at.abs().element_sum() - 0.36) * 0.7),
            Self::Hourglass => strokes(
                0.09,
                &[
                    [0.0, 0.66],
                    [0.48, 0.66],
                    [0.0, 0.0],
                    [0.48, -0.66],
                    [0.0, -0.66],
                ],
            ),
            Self::Exit => strokes(
                0.09,
                &[[0.3, 0.66], [0.66, 0.66], [0.66, -0.66], [0.0, -0.66]],
            )
            .min(strokes(0.09, &[[0.0, -0.3], [0.0, 0.5], [0.28, 0.2]])),
            Self::Siren => strokes(0.08, &[[0.0, 0.72], [0.76, -0.64], [0.0, -0.64]])
                .min(strokes(0.08, &[[0.0, 0.2], [0.0, -0.1]]))
                .min(at.distance(Vec2::new(0.0, -0.36)) - 0.09),
            Self::Coin => strokes(
                0.09,
                &[[0.0, 0.72], [0.62, 0.36], [0.62, -0.36], [0.0, -0.72]],
            )
            .min(at.length() - 0.24),
            Self::Plus => strokes(0.17, &[[0.0, 0.6], [0.0, -0.6]])
                .min(strokes(0.17, &[[0.0, 0.0], [0.6, 0.0]])),
            Self::Cross => strokes(0.07, &[[0.32, 0.32], [0.72, 0.72]])
                .min(strokes(0.07, &[[0.32, -0.32], [0.72, -0.72]])),
            Self::Chevron => strokes(0.14, &[[0.0, 0.4], [0.58, -0.25]]),
            Self::Arrow => strokes(0.12, &[[0.0, -0.68], [0.0, 0.68], [0.42, 0.22]]),
            Self::Arc => {
                let bow = ((at - Vec2::NEG_Y * 1.9).length() - 1.9).abs()
                    - 0.1 * (1.0 - (at.x / 0.8).powi(2));
                bow.min(((folded - Vec2::Y * 0.34).dot(Vec2::splat(0.707))).max(-at.y))
            }
            Self::Target => ring(0.5, 0.07)
                .min(strokes(0.07, &[[0.5, 0.0], [0.8, 0.0]]))
                .min((Vec2::new(at.x, (at.y.abs() - 0.65).abs().max(0.15) - 0.15)).length() - 0.07),
            Self::Vignette | Self::Fade => f32::MAX,
        }
    }

    /// White, with a dark rim that keeps it clear of any background.
    fn pixel(self, at: Vec2) -> [u8; 4] {
        let cover = |distance: f32| (0.5 - distance * SIDE as f32 * 0.35).clamp(0.0, 1.0);
        let smooth = |part: f32| SmoothStepCurve.sample_clamped(part);
        let (white, alpha) = match (self, self.distance(at)) {
            (Self::Vignette, _) => (1.0, smooth((at.length() - 0.5) / 0.75)),
            (Self::Fade, _) => (1.0, smooth((0.95 - at.x) / 1.2)),
            (_, distance) => (
                cover(distance),
                cover(distance).max(cover(distance - 0.08) * 0.75),
            ),
        };
        [white, white, white, alpha].map(|part| (part * 255.0) as u8)
    }
}

pub(super) fn make(mut images: ResMut<Assets<Image>>, mut commands: Commands) {
    let part = |pixel: usize| (pixel as f32 + 0.5) / SIDE as f32 * 2.0 - 1.0;
    let row = |y: usize| {
        Icon::ALL.into_iter().flat_map(move |icon| {
            (0..SIDE).flat_map(move |x| icon.pixel(Vec2::new(part(x), -part(y))))
        })
    };
    let size = Extent3d {
        width: (SIDE * Icon::ALL.len()) as u32,
        height: SIDE as u32,
        depth_or_array_layers: 1,
    };
    let (pixels, format) = (
        (0..SIDE).flat_map(row).collect(),
        TextureFormat::Rgba8UnormSrgb,
    );
    commands.insert_resource(Atlas(images.add(Image::new(
        size,
        TextureDimension::D2,
        pixels,
        format,
        RenderAssetUsages::default(),
    ))));
}
