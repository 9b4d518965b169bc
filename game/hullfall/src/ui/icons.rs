//! The icons, rasterized at startup from 2D signed distance functions into one texture atlas.
//!
//! Each icon has its own shape, so that the player never has to tell two apart by colour alone.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

/// The width and height of one icon in the atlas, in pixels.
const SIDE: usize = 64;
/// The width of an icon's dark outline, as a fraction of half its side.
const OUTLINE_WIDTH: f32 = 0.08;
/// The opacity of an icon's outline, from 0 to 1.
const OUTLINE_OPACITY: f32 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Icon {
    Dot,
    Ring,
    /// The diamond marks the key objective.
    Diamond,
    /// The hourglass marks an objective that adds time to the clock.
    Hourglass,
    Exit,
    Siren,
    /// The coin marks loot.
    Coin,
    /// The plus marks health, and a player who needs reviving.
    Plus,
    /// The cross is the hit marker, and marks a ping.
    Cross,
    Chevron,
    Arrow,
    /// The arc shows the direction that damage came from.
    Arc,
    Target,
    /// The vignette darkens the screen's edges when it is stretched over the screen.
    Vignette,
    /// The fade is a gradient from opaque on the left to clear on the right.
    Fade,
}

/// The texture that holds every icon, in one row.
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

    /// Returns the icon's place in the atlas, in pixels.
    pub(super) fn atlas_rect(self) -> Rect {
        let left = (self as usize * SIDE) as f32;
        Rect::new(left, 0.0, left + SIDE as f32, SIDE as f32).inflate(-1.0)
    }

    /// Returns the signed distance from `point` to the icon's edge, which is negative inside.
    ///
    /// The icon fills the square from −1 to 1, with Y up.
    fn distance(self, point: Vec2) -> f32 {
        let mirrored = Vec2::new(point.x.abs(), point.y);
        // This is the distance to a thick polyline and its mirror image in the Y axis.
        let polyline = |width: f32, points: &[[f32; 2]]| {
            let to_segment = |ends: &[[f32; 2]]| {
                let start = Vec2::from(ends[0]);
                let end = Vec2::from(ends[1]);
                let fraction = (mirrored - start).dot(end - start) / start.distance_squared(end);
                mirrored.distance(start.lerp(end, fraction.clamp(0.0, 1.0)))
            };
            points.windows(2).map(to_segment).fold(f32::MAX, f32::min) - width
        };
        let ring = |radius: f32, width: f32| (point.length() - radius).abs() - width;
        match self {
            Self::Dot => point.length() - 0.6,
            Self::Ring => ring(0.74, 0.07),
            Self::Diamond => polyline(0.09, &[[0.0, 0.74], [0.74, 0.0], [0.0, -0.74]])
                .min((point.abs().element_sum() - 0.36) * 0.7),
            Self::Hourglass => polyline(
                0.09,
                &[
                    [0.0, 0.66],
                    [0.48, 0.66],
                    [0.0, 0.0],
                    [0.48, -0.66],
                    [0.0, -0.66],
                ],
            ),
            Self::Exit => polyline(
                0.09,
                &[[0.3, 0.66], [0.66, 0.66], [0.66, -0.66], [0.0, -0.66]],
            )
            .min(polyline(0.09, &[[0.0, -0.3], [0.0, 0.5], [0.28, 0.2]])),
            Self::Siren => polyline(0.08, &[[0.0, 0.72], [0.76, -0.64], [0.0, -0.64]])
                .min(polyline(0.08, &[[0.0, 0.2], [0.0, -0.1]]))
                .min(point.distance(Vec2::new(0.0, -0.36)) - 0.09),
            Self::Coin => polyline(
                0.09,
                &[[0.0, 0.72], [0.62, 0.36], [0.62, -0.36], [0.0, -0.72]],
            )
            .min(point.length() - 0.24),
            Self::Plus => polyline(0.17, &[[0.0, 0.6], [0.0, -0.6]])
                .min(polyline(0.17, &[[0.0, 0.0], [0.6, 0.0]])),
            Self::Cross => polyline(0.07, &[[0.32, 0.32], [0.72, 0.72]])
                .min(polyline(0.07, &[[0.32, -0.32], [0.72, -0.72]])),
            Self::Chevron => polyline(0.14, &[[0.0, 0.4], [0.58, -0.25]]),
            Self::Arrow => polyline(0.12, &[[0.0, -0.68], [0.0, 0.68], [0.42, 0.22]]),
            Self::Arc => {
                let bow = ((point - Vec2::NEG_Y * 1.9).length() - 1.9).abs()
                    - 0.1 * (1.0 - (point.x / 0.8).powi(2));
                bow.min(((mirrored - Vec2::Y * 0.34).dot(Vec2::splat(0.707))).max(-point.y))
            }
            Self::Target => ring(0.5, 0.07)
                .min(polyline(0.07, &[[0.5, 0.0], [0.8, 0.0]]))
                .min(
                    (Vec2::new(point.x, (point.y.abs() - 0.65).abs().max(0.15) - 0.15)).length()
                        - 0.07,
                ),
            Self::Vignette | Self::Fade => f32::MAX,
        }
    }

    /// Returns the RGBA colour at `point`: white, with a dark outline that stands out on any background.
    fn pixel(self, point: Vec2) -> [u8; 4] {
        let coverage = |distance: f32| (0.5 - distance * SIDE as f32 * 0.35).clamp(0.0, 1.0);
        let smoothstep = |t: f32| SmoothStepCurve.sample_clamped(t);
        let (white, alpha) = match (self, self.distance(point)) {
            (Self::Vignette, _) => (1.0, smoothstep((point.length() - 0.5) / 0.75)),
            (Self::Fade, _) => (1.0, smoothstep((0.95 - point.x) / 1.2)),
            (_, distance) => (
                coverage(distance),
                coverage(distance).max(coverage(distance - OUTLINE_WIDTH) * OUTLINE_OPACITY),
            ),
        };
        [white, white, white, alpha].map(|channel| (channel * 255.0) as u8)
    }
}

pub(super) fn create_atlas(mut images: ResMut<Assets<Image>>, mut commands: Commands) {
    let coordinate = |pixel: usize| (pixel as f32 + 0.5) / SIDE as f32 * 2.0 - 1.0;
    let row = |y: usize| {
        Icon::ALL.into_iter().flat_map(move |icon| {
            (0..SIDE).flat_map(move |x| icon.pixel(Vec2::new(coordinate(x), -coordinate(y))))
        })
    };
    let size = Extent3d {
        width: (SIDE * Icon::ALL.len()) as u32,
        height: SIDE as u32,
        depth_or_array_layers: 1,
    };
    let pixels = (0..SIDE).flat_map(row).collect();
    let image = Image::new(
        size,
        TextureDimension::D2,
        pixels,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    );
    commands.insert_resource(Atlas(images.add(image)));
}
