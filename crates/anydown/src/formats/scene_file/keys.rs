//! The keys of a scene file. A key that is left out takes its default from the type that it fills.
//! Their doc comments are what an editor shows, by way of the schema.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::schema::{Described, Table, tagged};
use super::values::{Layers, Paint, Rotation, Scale};
use crate::field::{Combine, Falloff};
use crate::scene::{Fault, Pattern};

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
            /// Degrees about X, then Y, then Z; or a quaternion.
            #[serde(default)] rotation: Rotation,
            #[serde(default)] motion: MotionKeys,
            /// The name of a frame, source, solid or area to ride on.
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
    ($(#[$whole:meta])* $name:ident [] { $($(#[$attribute:meta])* $field:ident: $kind:ty,)* }) => {
        impl Described for $name {
            fn schema() -> serde_json::Value {
                Table::default()$(.key::<$kind>(stringify!($field), &[$(stringify!($attribute)),*]))*.schema()
            }
        }

        #[derive(Deserialize)]
        $(#[$whole])*
        #[serde(deny_unknown_fields)]
        pub(super) struct $name {
            $($(#[$attribute])* pub(super) $field: $kind,)*
        }
    };
}

table!(SceneKeys [] {
    /// The version of this format.
    #[serde(default, rename = "format")] _format: IgnoredAny,
    /// Gravity where no source takes part.
    #[serde(default)] ambient: Vec3,
    /// Named lists of layers, for sources to share.
    #[serde(default)] layers: BTreeMap<String, Vec<LayerKeys>>,
    /// Parents for other things to ride on.
    #[serde(default)] frame: Vec<FrameKeys>,
    /// What pulls.
    #[serde(default)] source: Vec<SourceKeys>,
    /// How the sources of one tier share a point.
    #[serde(default)] tier: Vec<TierKeys>,
    /// Regions in which only some sources count.
    #[serde(default)] area: Vec<AreaKeys>,
    /// Ground with no gravity of its own.
    #[serde(default)] solid: Vec<SolidKeys>,
    /// Solids and loose bodies from the nodes of a glTF file.
    #[serde(default)] import: Vec<ImportKeys>,
    /// Loose rigid bodies.
    #[serde(default)] body: Vec<BodyKeys>,
    /// Where characters begin.
    #[serde(default)] spawn: Vec<SpawnKeys>,
    /// Tagged points for a game to read.
    #[serde(default)] marker: Vec<MarkerKeys>,
    /// Tagged volumes for a game to read.
    #[serde(default)] trigger: Vec<TriggerKeys>,
    /// Faults that are meant, which `anydown check` does not report.
    #[serde(default)] allow: Vec<AllowKeys>,
});

table!(AllowKeys [] {
    kind: Fault,
    position: Vec3,
    /// Metres round the position.
    radius: f32,
    /// Why it is meant.
    reason: String,
});

table!(FrameKeys [placed] { name: String, });

table!(SourceKeys [placed drawn] {
    name: String,
    shape: ShapeKeys,
    /// The pull at the ground, in m/s²; negative repels. 9.81 by default.
    strength: Option<f32>,
    /// Its weight in a handover. It does not change the strength.
    mass: Option<f32>,
    /// The ground is the inner wall of a shell.
    #[serde(default)] inside: bool,
    /// It is also drawn and collided with. True by default.
    solid: Option<bool>,
    /// Metres of that shell.
    thickness: Option<f32>,
    /// Heights count from this far above the surface.
    #[serde(default)] offset: f32,
    /// Tiers merge from the lowest up.
    #[serde(default)] tier: i32,
    /// How it meets the tiers below it.
    merge: Option<MergeKeys>,
    /// Layers over the ground, or the name of a list under [layers].
    above: Option<Layers>,
    /// The same, under it.
    below: Option<Layers>,
    /// The radius that inverse layers count from.
    core_radius: Option<f32>,
    /// One fixed direction of pull, in the source's frame.
    direction: Option<Vec3>,
    /// The direction turns gradually within this many metres of a crease.
    #[serde(default)] smoothing: f32,
    /// It acts only within this shape, in its own frame.
    bounds: Option<BoundsKeys>,
    /// It acts only on queries that name one of these.
    #[serde(default)] channels: Vec<String>,
    /// It acts only in areas that list it.
    #[serde(default)] area_only: bool,
    /// It takes part fully within its bounds, however weak.
    #[serde(default)] always_present: bool,
    enabled: Option<bool>,
    #[serde(default)] vert: bool,
});

table!(LayerKeys [] {
    /// Metres from the ground at which the layer ends. The last may leave it out.
    until: Option<f32>,
    falloff: Falloff,
    /// For constant, times the strength so far. For the others, how fast it falls.
    factor: Option<f32>,
    /// Slows motion relative to the source, per second.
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
    /// Metres farther that a source may be, and still have a share.
    blend: Option<f32>,
});

table!(AreaKeys [placed] {
    name: Option<String>,
    shape: ShapeKeys,
    #[serde(default)] sources: Vec<String>,
    #[serde(default)] priority: i32,
    /// Where none of its sources takes part, pass to the next area. True by default.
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

table!(#[derive(Default)] MotionKeys [] {
    /// Metres a second.
    #[serde(default)] velocity: Vec3,
    /// A rotation vector about its own position, in degrees a second.
    #[serde(default)] spin: Vec3,
    /// Carried round an axis without turning.
    orbit: Option<OrbitKeys>,
    /// There and back, easing at each end.
    shuttle: Option<ShuttleKeys>,
});

#[derive(Deserialize, Clone, Copy)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Alignment {
    pub(super) within: f32,
    pub(super) feather: f32,
}

impl Default for Alignment {
    fn default() -> Self {
        Self {
            within: 30.0,
            feather: 0.0,
        }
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

/// Declares the shapes: those with keys of their own, and then those that are made of parts.
macro_rules! shapes {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $kind:ty),* },)* ; $($whole:ident),*) => {
        #[derive(Deserialize)]
        #[serde(rename_all = "snake_case", deny_unknown_fields)]
        pub(super) enum ShapeKeys {
            $($name { $($(#[$attribute])* $field: $kind),* },)*
            Plane,
            $($whole(CombinedKeys),)*
        }

        impl ShapeKeys {
            pub(super) fn choices() -> Vec<serde_json::Value> {
                let tables = [
                    $((stringify!($name), Table::default()$(.key::<$kind>(stringify!($field), &[$(stringify!($attribute)),*]))*.schema()),)*
                    ("plane", Table::default().schema()),
                    $((stringify!($whole), CombinedKeys::schema()),)*
                ];
                tables.map(|(name, table)| tagged("type", name, table)).into()
            }
        }
    };
}

shapes! {
    Sphere { radius: f32 },
    Box { size: Vec3, #[serde(default)] rounding: f32 },
    Capsule { radius: f32, height: f32 },
    Cylinder { radius: f32, height: f32, #[serde(default)] rounding: f32 },
    Cone { radius: f32, #[serde(default)] top_radius: f32, height: f32 },
    Torus { major_radius: f32, minor_radius: f32 },
    Path {
        points: Vec<Vec3>,
        #[serde(default)] radius: f32,
        #[serde(default)] closed: bool,
        #[serde(default)] smooth: bool,
        #[serde(default)] open_ends: bool
    },
    Ellipsoid { radii: Vec3 },
    Hull { points: Vec<Vec3> },
    Mesh { file: String, scale: Option<Scale> },
    Grid { file: String, min: Option<Vec3>, max: Option<Vec3>, #[serde(default)] raw: bool },
    ; Union, Intersect, Subtract
}
