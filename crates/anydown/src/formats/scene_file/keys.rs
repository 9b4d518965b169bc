//! The tables and keys of a scene file, as structs for serde.
//!
//! A key that is left out takes its default from the scene type that it fills. The doc comments on the keys
//! become the descriptions in the JSON Schema, so changing one changes what `anydown schema` prints.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::schema::{JsonSchema, TableSchema, with_tag};
use super::values::{Layers, PadTarget, Paint, Rotation, Scale};
use crate::camera_shot::CameraShot;
use crate::field::{Combine, Falloff};
use crate::material::Material;
use crate::scene::{Fault, Look, NavLinkKind, Pattern};
use crate::space::Pose;
use crate::vehicle::{CarSettings, ShipSettings, VehicleKind};

/// A merge rule that gives no `within` uses this angle, in degrees.
const DEFAULT_ALIGNMENT_DEGREES: f32 = 30.0;

/// The keys that place an object, borrowed from its table.
#[derive(Clone, Copy)]
pub(super) struct PlacementKeys<'a> {
    pub(super) pose: Pose,
    pub(super) motion: &'a MotionKeys,
    pub(super) parent: Option<&'a str>,
}

/// Declares the struct for a table, and implements [`JsonSchema`] for it.
///
/// The brackets after the name list the groups of shared keys that the table has:
///
/// - `placed` adds `position`, `rotation`, `motion` and `parent`, and the method `placement`.
/// - `touched` adds `surface` and `groups`.
/// - `drawn` adds the keys of a [`Look`], and the method `look`.
///
/// The groups are expanded here, because serde's `flatten` would lose the spans of their keys.
macro_rules! table {
    ($name:ident [placed $($groups:ident)*] { $($fields:tt)* }) => {
        table!($name [$($groups)*] {
            $($fields)*
            #[serde(default)] position: Vec3,
            /// Degrees about X, then Y, then Z; or a quaternion.
            #[serde(default)] rotation: Rotation,
            #[serde(default)] motion: MotionKeys,
            /// The name of a frame, vehicle, source, solid or area to ride on.
            parent: Option<String>,
        });
        impl $name {
            pub(super) fn placement(&self) -> PlacementKeys<'_> {
                PlacementKeys {
                    pose: Pose { position: self.position, rotation: self.rotation.0 },
                    motion: &self.motion,
                    parent: self.parent.as_deref(),
                }
            }
        }
    };
    ($name:ident [touched $($groups:ident)*] { $($fields:tt)* }) => {
        table!($name [$($groups)*] {
            $($fields)*
            /// How it behaves when it is touched.
            #[serde(default)] surface: SurfaceKeys,
            /// The collision groups that it is in, which a character or a ray may ignore.
            #[serde(default)] groups: Vec<String>,
        });
    };
    ($name:ident [drawn $($groups:ident)*] { $($fields:tt)* }) => {
        table!($name [$($groups)*] {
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
            pub(super) fn look(&self) -> Look {
                let default = Look::default();
                Look {
                    color: self.color.map(|color| color.0),
                    accent: self.accent.map(|accent| accent.0),
                    pattern: self.pattern.unwrap_or(default.pattern),
                    pattern_size: self.pattern_size.unwrap_or(default.pattern_size),
                    glow: self.glow.unwrap_or(default.glow),
                    draw_from: self.draw_from,
                    draw_to: self.draw_to,
                }
            }
        }
    };
    (
        $(#[$struct_attribute:meta])*
        $name:ident [] { $($(#[$attribute:meta])* $field:ident: $type:ty,)* }
    ) => {
        #[derive(Deserialize)]
        $(#[$struct_attribute])*
        #[serde(deny_unknown_fields)]
        pub(super) struct $name {
            $($(#[$attribute])* pub(super) $field: $type,)*
        }

        impl JsonSchema for $name {
            fn schema() -> serde_json::Value {
                TableSchema::default()
                    $(.key::<$type>(stringify!($field), &[$(stringify!($attribute)),*]))*
                    .build()
            }
        }
    };
}

/// Adds the method `pose` to tables that have `position` and `rotation`, but no motion or parent.
macro_rules! impl_pose {
    ($($name:ident),*) => {$(
        impl $name {
            pub(super) fn pose(&self) -> Pose {
                Pose { position: self.position, rotation: self.rotation.0 }
            }
        }
    )*};
}

impl_pose!(BodyKeys, BoundsKeys, PartKeys);

table!(SceneKeys [] {
    /// The version of this format.
    #[serde(default, rename = "format")] _format: IgnoredAny,
    /// Gravity where no source takes part.
    #[serde(default)] ambient: Vec3,
    /// The normal of the planes that hold characters, bodies and their gravity, for a side-on game.
    plane_lock: Option<Vec3>,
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
    /// Hover cars and ships. Each is a frame for other things to ride on.
    #[serde(default)] vehicle: Vec<VehicleKeys>,
    /// Where characters begin.
    #[serde(default)] spawn: Vec<SpawnKeys>,
    /// Tagged points for a game to read.
    #[serde(default)] marker: Vec<MarkerKeys>,
    /// Tagged volumes for a game to read.
    #[serde(default)] trigger: Vec<TriggerKeys>,
    /// Volumes to swim and float in.
    #[serde(default)] water: Vec<WaterKeys>,
    /// Lines to ride or to grind on.
    #[serde(default)] rail: Vec<RailKeys>,
    /// Volumes that throw a character to a target.
    #[serde(default)] pad: Vec<PadKeys>,
    /// Volumes in which the camera has other settings.
    #[serde(default)] camera_zone: Vec<CameraZoneKeys>,
    /// Volumes that routes avoid.
    #[serde(default)] nav_area: Vec<NavAreaKeys>,
    /// Connections that routes may take, besides those that the planner finds.
    #[serde(default)] nav_link: Vec<NavLinkKeys>,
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

table!(SourceKeys [placed drawn touched] {
    name: String,
    shape: ShapeKeys,
    /// The pull at the ground, in m/s²; negative repels. 9.81 by default.
    strength: Option<f32>,
    /// A rotation vector in its own frame, in degrees a second. The pull is then centrifugal, in place of `strength`.
    spin_gravity: Option<Vec3>,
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
    /// What is in its pull shares its acceleration. It is true unless it is set.
    carries: Option<bool>,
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
    /// What is in it moves and turns with it. It is true unless it is set.
    carries: Option<bool>,
});

table!(SolidKeys [placed drawn touched] {
    name: Option<String>,
    shape: ShapeKeys,
    #[serde(default)] inside: bool,
    thickness: Option<f32>,
    #[serde(default)] vert: bool,
    collides: Option<bool>,
    visible: Option<bool>,
});

table!(ImportKeys [placed touched] { file: String, });

// These are the keys that a glTF node may hold under `extras.anydown`.
table!(NodeKeys [drawn touched] {
    #[serde(default)] motion: MotionKeys,
    #[serde(default)] vert: bool,
    collides: Option<bool>,
    visible: Option<bool>,
});

table!(BodyKeys [drawn touched] {
    #[serde(default)] name: String,
    shape: ShapeKeys,
    /// The name of the frame, source, solid or area that it starts on, and with whose motion.
    parent: Option<String>,
    #[serde(default)] position: Vec3,
    #[serde(default)] rotation: Rotation,
    /// Metres a second at the start, relative to the parent.
    #[serde(default)] velocity: Vec3,
    /// Degrees a second at the start, relative to the parent.
    #[serde(default)] spin: Vec3,
    /// The normal of the plane that holds it, in place of the scene's.
    plane_lock: Option<Vec3>,
    mass: Option<f32>,
    gravity_scale: Option<f32>,
    channel: Option<String>,
});

table!(VehicleKeys [placed drawn touched] {
    name: String,
    kind: VehicleKind,
    /// A solid that rides on it. Others may name the vehicle as their parent.
    shape: Option<ShapeKeys>,
    /// The sides of the rounded box with which it collides. By default, that is round its solids.
    size: Option<Vec3>,
    /// The centre of that box.
    center: Option<Vec3>,
    /// The capsules with which it collides, in place of the box.
    capsules: Option<Vec<CapsuleKeys>>,
    /// The position of the driver's feet.
    #[serde(default)] seat: Vec3,
    /// The position of the feet of a driver who gets out.
    exit: Option<Vec3>,
    /// A character can mount from within this many metres of the seat or the exit.
    reach: Option<f32>,
    /// Kilograms, for collisions between vehicles.
    mass: Option<f32>,
    /// The fraction of the speed of a crash that is given back, from 0 to 1.
    bounce: Option<f32>,
    gravity_scale: Option<f32>,
    channel: Option<String>,
    /// The collision groups that it passes through.
    #[serde(default)] ignores: Vec<String>,
    /// How a car handles.
    car: Option<CarSettings>,
    /// How a ship handles.
    ship: Option<ShipSettings>,
});

table!(CapsuleKeys [] {
    /// The centre of one end.
    a: Vec3,
    /// The centre of the other end. Without it, the capsule is a sphere.
    b: Option<Vec3>,
    radius: f32,
});

table!(SpawnKeys [] {
    #[serde(default)] position: Vec3,
    facing: Option<Vec3>,
    /// The frame, vehicle, source, solid or area that `position` and `facing` are relative to.
    parent: Option<String>,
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

table!(WaterKeys [placed] {
    #[serde(rename = "name")] _name: Option<String>,
    shape: ShapeKeys,
    /// The flow in its own frame, in metres a second.
    #[serde(default)] current: Vec3,
    /// Kilograms a cubic metre. 1000 by default.
    density: Option<f32>,
    color: Option<Paint>,
});

table!(RailKeys [placed] {
    #[serde(rename = "name")] _name: Option<String>,
    points: Vec<Vec3>,
    #[serde(default)] radius: f32,
    #[serde(default)] closed: bool,
    #[serde(default)] smooth: bool,
    #[serde(default)] open_ends: bool,
    /// It carries a character from its first point, at this many metres a second. Without it, skaters grind.
    speed: Option<f32>,
    color: Option<Paint>,
});

table!(PadKeys [placed] {
    #[serde(rename = "name")] _name: Option<String>,
    shape: ShapeKeys,
    /// Where the feet land: a point in the world, or a table with a `position` on a `parent`.
    target: PadTarget,
    /// Seconds in the air. Without it, the pad chooses an arc that is clear.
    flight_time: Option<f32>,
    #[serde(default)] tag: String,
    color: Option<Paint>,
});

table!(TargetKeys [placed] {});

table!(NavAreaKeys [placed] {
    /// The type of area, by which a request can price or forbid it. Several may share one.
    name: String,
    shape: ShapeKeys,
    /// The factor on the time to cross it. 1 by default, which is the least.
    cost: Option<f32>,
    /// No route enters it.
    #[serde(default)] blocked: bool,
});

table!(NavLinkKeys [placed] {
    /// The type of link, by which a request can price or forbid it.
    #[serde(default)] name: String,
    /// The position of the feet at the start.
    from: Vec3,
    /// The position of the feet at the end.
    to: Vec3,
    /// How a character crosses it. With `custom`, the game moves the character.
    #[serde(default)] kind: NavLinkKind,
    /// It also leads from `to` to `from`.
    #[serde(default)] both_ways: bool,
    /// Seconds to cross it. By default, that follows from its length.
    cost: Option<f32>,
});

table!(CameraZoneKeys [placed] {
    #[serde(rename = "name")] _name: Option<String>,
    shape: ShapeKeys,
    /// Where zones overlap, the higher overrides the lower.
    #[serde(default)] priority: i32,
    /// It takes effect gradually over this many metres inside its edge.
    #[serde(default)] fade: f32,
    /// Seconds in which the camera follows it. 1 by default, and 0 cuts.
    blend_time: Option<f32>,
    /// Metres behind the eyes.
    distance: Option<f32>,
    /// Metres above the eyes.
    rise: Option<f32>,
    /// Metres to the right of the eyes.
    shoulder: Option<f32>,
    /// Seconds of follow lag.
    lag: Option<f32>,
    /// Seconds of travel by which the view leads.
    look_ahead: Option<f32>,
    /// Degrees above the horizon.
    pitch: Option<f32>,
    /// The vertical field of view, in degrees.
    field_of_view: Option<f32>,
    /// The view turns to face this way, in the zone's frame.
    heading: Option<Vec3>,
    /// A side-on view of the plane with this normal, which points at the camera.
    side_on: Option<Vec3>,
    /// Up on the screen in that view. Without it, the screen follows gravity.
    screen_up: Option<Vec3>,
    /// The camera watches from this point, in the zone's frame.
    viewpoint: Option<Vec3>,
});

impl CameraZoneKeys {
    pub(super) fn shot(&self) -> CameraShot {
        CameraShot {
            distance: self.distance,
            rise: self.rise,
            shoulder: self.shoulder,
            lag: self.lag,
            look_ahead: self.look_ahead,
            pitch: self.pitch,
            field_of_view: self.field_of_view,
            heading: self.heading,
            side_on: self.side_on,
            screen_up: self.screen_up,
            viewpoint: self.viewpoint,
        }
    }
}

table!(#[derive(Default)] SurfaceKeys [] {
    /// The game's own name for this kind of ground.
    #[serde(default)] tag: String,
    /// A Coulomb coefficient. Without it, feet never slip.
    friction: Option<f32>,
    /// The velocity of a conveyor belt in its own frame, in metres a second.
    #[serde(default)] belt: Vec3,
    /// The fraction of the speed of an impact that is given back, from 0 to 1.
    #[serde(default)] bounce: f32,
    /// The direction in its own frame along which it can be passed through.
    one_way: Option<Vec3>,
    /// A character who pushes into it climbs it.
    #[serde(default)] climbable: bool,
});

impl SurfaceKeys {
    pub(super) fn material(&self) -> Material {
        Material {
            friction: self.friction,
            belt: self.belt,
            bounce: self.bounce,
            one_way: self.one_way,
            climbable: self.climbable,
        }
    }
}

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

/// The angles of a merge rule, in degrees.
#[derive(Deserialize, Clone, Copy)]
#[serde(default, deny_unknown_fields)]
pub(super) struct AlignmentKeys {
    pub(super) within: f32,
    pub(super) feather: f32,
}

impl Default for AlignmentKeys {
    fn default() -> Self {
        Self {
            within: DEFAULT_ALIGNMENT_DEGREES,
            feather: 0.0,
        }
    }
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "snake_case")]
pub(super) enum MergeKeys {
    /// `add` accepts the angles and ignores them, so that a designer can try each rule by changing one word.
    Add(AlignmentKeys),
    Defer(AlignmentKeys),
    Override(AlignmentKeys),
}

/// Declares the enum `ShapeKeys`, and its schema.
///
/// The variants before the semicolon have keys of their own. Those after it combine parts. `Plane`, which has
/// no keys, goes between the two.
macro_rules! shapes {
    (
        $($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* },)*
        ; $($operation:ident),*
    ) => {
        #[derive(Deserialize)]
        #[serde(rename_all = "snake_case", deny_unknown_fields)]
        pub(super) enum ShapeKeys {
            $($name { $($(#[$attribute])* $field: $type),* },)*
            Plane,
            $($operation(CombinedKeys),)*
        }

        impl ShapeKeys {
            /// Returns the schema of each variant's table, with its `type` key.
            pub(super) fn variant_schemas() -> Vec<serde_json::Value> {
                vec![
                    $(with_tag(
                        "type",
                        stringify!($name),
                        TableSchema::default()
                            $(.key::<$type>(stringify!($field), &[$(stringify!($attribute)),*]))*
                            .build(),
                    ),)*
                    with_tag("type", "plane", TableSchema::default().build()),
                    $(with_tag("type", stringify!($operation), CombinedKeys::schema()),)*
                ]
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
