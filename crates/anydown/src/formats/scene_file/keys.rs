//! The keys of a scene file. A key that is left out takes its default from the type that it fills.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::values::{Layers, Paint, Rotation, Scale};
use crate::field::{Combine, Falloff};
use crate::scene::Pattern;

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SceneKeys {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    pub(super) ambient: Vec3,
    pub(super) layers: BTreeMap<String, Vec<LayerKeys>>,
    pub(super) frame: Vec<FrameKeys>,
    pub(super) source: Vec<SourceKeys>,
    pub(super) tier: Vec<TierKeys>,
    pub(super) area: Vec<AreaKeys>,
    pub(super) solid: Vec<SolidKeys>,
    pub(super) import: Vec<ImportKeys>,
    pub(super) body: Vec<BodyKeys>,
    pub(super) spawn: Vec<SpawnKeys>,
    pub(super) marker: Vec<MarkerKeys>,
    pub(super) trigger: Vec<TriggerKeys>,
}

/// Borrows the keys that place something.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) position: Vec3,
    pub(super) rotation: Rotation,
    pub(super) motion: &'a MotionKeys,
    pub(super) parent: Option<&'a str>,
}

/// Copies the keys that say how something is drawn.
pub(super) struct LookKeys {
    pub(super) color: Option<Paint>,
    pub(super) accent: Option<Paint>,
    pub(super) pattern: Option<Pattern>,
    pub(super) pattern_size: Option<f32>,
    pub(super) glow: Option<f32>,
    pub(super) draw_from: f32,
    pub(super) draw_to: Option<f32>,
}

/// Declares a table that has groups of shared keys. serde's `flatten` would lose their lines.
macro_rules! table {
    ($name:ident [placed $($more:ident)*] { $($fields:tt)* }) => {
        table!($name [$($more)*] {
            $($fields)*
            #[serde(default)] position: Vec3,
            #[serde(default)] rotation: Rotation,
            #[serde(default)] motion: MotionKeys,
            parent: Option<String>,
        });
        impl $name {
            pub(super) fn place(&self) -> Place<'_> {
                let Self { position, rotation, .. } = *self;
                Place { position, rotation, motion: &self.motion, parent: self.parent.as_deref() }
            }
        }
    };
    ($name:ident [drawn $($more:ident)*] { $($fields:tt)* }) => {
        table!($name [$($more)*] {
            $($fields)*
            color: Option<Paint>,
            accent: Option<Paint>,
            pattern: Option<Pattern>,
            pattern_size: Option<f32>,
            glow: Option<f32>,
            #[serde(default)] draw_from: f32,
            draw_to: Option<f32>,
        });
        impl $name {
            pub(super) fn look(&self) -> LookKeys {
                let Self { color, accent, pattern, pattern_size, glow, draw_from, draw_to, .. } = *self;
                LookKeys { color, accent, pattern, pattern_size, glow, draw_from, draw_to }
            }
        }
    };
    ($name:ident [] { $($(#[$attribute:meta])* $field:ident: $kind:ty,)* }) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct $name {
            $($(#[$attribute])* pub(super) $field: $kind,)*
        }
    };
}

table!(FrameKeys [placed] { name: String, });

table!(SourceKeys [placed drawn] {
    name: String,
    shape: ShapeKeys,
    strength: Option<f32>,
    mass: Option<f32>,
    #[serde(default)] inside: bool,
    solid: Option<bool>,
    thickness: Option<f32>,
    #[serde(default)] offset: f32,
    #[serde(default)] tier: i32,
    merge: Option<MergeKeys>,
    above: Option<Layers>,
    below: Option<Layers>,
    core_radius: Option<f32>,
    direction: Option<Vec3>,
    #[serde(default)] smoothing: f32,
    bounds: Option<BoundsKeys>,
    #[serde(default)] channels: Vec<String>,
    #[serde(default)] area_only: bool,
    #[serde(default)] always_present: bool,
    enabled: Option<bool>,
    #[serde(default)] vert: bool,
});

table!(LayerKeys [] {
    until: Option<f32>,
    falloff: Falloff,
    factor: Option<f32>,
    #[serde(default)] drag: f32,
});

table!(BoundsKeys [] {
    shape: ShapeKeys,
    #[serde(default)] position: Vec3,
    #[serde(default)] rotation: Rotation,
    #[serde(default)] fade: f32,
});

table!(TierKeys [] {
    #[serde(default)] level: i32,
    #[serde(default)] combine: Combine,
    blend: Option<f32>,
});

table!(AreaKeys [placed] {
    name: Option<String>,
    shape: ShapeKeys,
    #[serde(default)] sources: Vec<String>,
    #[serde(default)] priority: i32,
    yields: Option<bool>,
    #[serde(default)] fade: f32,
    #[serde(default)] refuses_powers: bool,
});

table!(SolidKeys [placed drawn] {
    name: Option<String>,
    shape: ShapeKeys,
    #[serde(default)] inside: bool,
    thickness: Option<f32>,
    #[serde(default)] vert: bool,
    collides: Option<bool>,
    visible: Option<bool>,
});

table!(ImportKeys [placed] { file: String, });

// What a node of an imported file may hold under `extras.anydown`.
table!(NodeKeys [drawn] {
    #[serde(default)] motion: MotionKeys,
    #[serde(default)] vert: bool,
    collides: Option<bool>,
    visible: Option<bool>,
});

table!(BodyKeys [drawn] {
    #[serde(rename = "name")] _name: Option<String>,
    shape: ShapeKeys,
    #[serde(default)] position: Vec3,
    #[serde(default)] rotation: Rotation,
    mass: Option<f32>,
    gravity_scale: Option<f32>,
    channel: Option<String>,
});

table!(SpawnKeys [] {
    #[serde(default)] position: Vec3,
    facing: Option<Vec3>,
});

table!(MarkerKeys [placed] {
    tag: String,
    positions: Option<Vec<Vec3>>,
    #[serde(default)] text: String,
});

table!(TriggerKeys [placed] {
    tag: String,
    shape: ShapeKeys,
    #[serde(default)] text: String,
});

table!(PartKeys [] {
    shape: ShapeKeys,
    #[serde(default)] position: Vec3,
    #[serde(default)] rotation: Rotation,
});

table!(CombinedKeys [] {
    parts: Vec<PartKeys>,
    #[serde(default)] smooth: f32,
});

table!(OrbitKeys [] {
    #[serde(default)] center: Vec3,
    axis: Option<Vec3>,
    period: f32,
});

table!(ShuttleKeys [] {
    offset: Vec3,
    period: f32,
    #[serde(default)] phase: f32,
});

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(super) struct MotionKeys {
    pub(super) velocity: Vec3,
    pub(super) spin: Vec3,
    pub(super) orbit: Option<OrbitKeys>,
    pub(super) shuttle: Option<ShuttleKeys>,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Alignment {
    pub(super) within: f32,
    pub(super) feather: f32,
}

impl Default for Alignment {
    fn default() -> Self {
        Self { within: 30.0, feather: 0.0 }
    }
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "snake_case")]
pub(super) enum MergeKeys {
    /// The angles are allowed and unused, so that a designer can try each rule by changing one word.
    Add(Alignment),
    Defer(Alignment),
    Override(Alignment),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[rustfmt::skip]
pub(super) enum ShapeKeys {
    Sphere { radius: f32 },
    Box { size: Vec3, #[serde(default)] rounding: f32 },
    Capsule { radius: f32, height: f32 },
    Cylinder { radius: f32, height: f32, #[serde(default)] rounding: f32 },
    Cone { radius: f32, #[serde(default)] top_radius: f32, height: f32 },
    Torus { major_radius: f32, minor_radius: f32 },
    Plane,
    Path {
        points: Vec<Vec3>,
        #[serde(default)] radius: f32,
        #[serde(default)] closed: bool,
        #[serde(default)] smooth: bool,
        #[serde(default)] open_ends: bool,
    },
    Ellipsoid { radii: Vec3 },
    Hull { points: Vec<Vec3> },
    Mesh { file: String, scale: Option<Scale> },
    Union(CombinedKeys),
    Intersect(CombinedKeys),
    Subtract(CombinedKeys),
    Grid { file: String, min: Option<Vec3>, max: Option<Vec3>, #[serde(default)] raw: bool },
}
