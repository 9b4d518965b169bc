//! The icons and the shop's pictures. Each is a group in an SVG sheet, rasterized at the size at which it is shown.
//!
//! Each icon has its own shape, so that the player never has to tell two apart by colour alone.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use hullfall_profile::ShopItem;
use resvg::{tiny_skia, usvg};

const ICONS: &str = include_str!("../../assets/icons.svg");
const PICTURES: &str = include_str!("../../assets/pictures.svg");
/// A picture's width over its height.
pub(super) const PICTURE_ASPECT: f32 = 2.0;

/// Declares [`Icon`], and a list of them all for the tests.
macro_rules! icons {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// An icon. Its name is the ID of its group in `assets/icons.svg`.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) enum Icon {
            $($(#[$doc])* $name,)*
        }

        #[cfg(test)]
        const ALL_ICONS: &[Icon] = &[$(Icon::$name),*];
    };
}

icons! {
    /// The arc shows the direction that damage came from.
    Arc,
    Arrow,
    Bolt,
    Check,
    Chevron,
    /// The coin marks credits and loot.
    Coin,
    /// The cross is the hit marker.
    Cross,
    Crosshair,
    /// The diamond marks the key objective.
    Diamond,
    Dot,
    Exit,
    /// The gem marks a relic.
    Gem,
    /// The hourglass marks the clock, and an errand that adds time to it.
    Hourglass,
    Lock,
    Person,
    /// The pin marks a ping.
    Pin,
    /// The plus marks health, and a player who needs reviving.
    Plus,
    Question,
    Ring,
    Siren,
    Skull,
    /// The star marks a dare, a pickup and the best of the crew.
    Star,
    /// The target is the crosshair over an enemy.
    Target,
    Triangle,
    Warning,
    Directional,
    Flip,
    Plane,
    Reset,
    SurfaceRun,
    Tether,
    MouseLeft,
    MouseMiddle,
    MouseRight,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Art {
    Icon(Icon),
    /// An icon with a dark halo, which keeps it legible over the world.
    HaloedIcon(Icon),
    Picture(ShopItem),
}

impl Art {
    fn svg(self) -> String {
        let (sheet, id) = match self {
            Self::Icon(icon) | Self::HaloedIcon(icon) => (ICONS, format!("{icon:?}")),
            Self::Picture(ShopItem::Weapon(weapon)) => (PICTURES, format!("{weapon:?}")),
            Self::Picture(ShopItem::Upgrade(upgrade)) => (PICTURES, format!("{upgrade:?}")),
        };
        let filter = match self {
            Self::HaloedIcon(_) => "url(#halo)",
            _ => "none",
        };
        let instance = format!(r##"<use href="#{id}" filter="{filter}"/></svg>"##);
        sheet.replace("</svg>", &instance)
    }

    /// Returns the art as an image that is `width` pixels wide. There is none if the sheet does not have it.
    pub(super) fn rasterize(self, width: u32) -> Option<Image> {
        let tree = usvg::Tree::from_str(&self.svg(), &default(), &default()).ok()?;
        let scale = width as f32 / tree.size().width();
        let height = (tree.size().height() * scale).round() as u32;
        let mut pixmap = tiny_skia::Pixmap::new(width, height)?;
        let transform = tiny_skia::Transform::from_scale(scale, scale);
        resvg::render(&tree, transform, &mut pixmap.as_mut());
        if pixmap.pixels().iter().all(|pixel| pixel.alpha() == 0) {
            return None;
        }
        let size = Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        };
        Some(Image::new(
            size,
            TextureDimension::D2,
            pixmap.take_demultiplied(),
            TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::default(),
        ))
    }
}

#[cfg(test)]
mod tests {
    use hullfall_sim::heist::{Upgrade, Weapon};

    use super::*;

    #[test]
    fn everything_in_the_shop_has_a_picture_of_its_own() {
        let weapons = Weapon::ALL.map(ShopItem::Weapon);
        let upgrades = Upgrade::ALL.map(ShopItem::Upgrade);
        let mut seen = Vec::new();
        for item in weapons.into_iter().chain(upgrades) {
            let image = Art::Picture(item).rasterize(64).unwrap();
            assert_eq!(image.size_f32(), Vec2::new(64.0, 64.0 / PICTURE_ASPECT));
            assert!(!seen.contains(&image.data), "{item:?}");
            seen.push(image.data);
        }
    }

    #[test]
    fn every_icon_has_a_shape_of_its_own() {
        let mut seen = Vec::new();
        for &icon in ALL_ICONS {
            let image = Art::HaloedIcon(icon).rasterize(16).unwrap();
            assert!(!seen.contains(&image.data), "{icon:?}");
            seen.push(image.data);
        }
    }
}
