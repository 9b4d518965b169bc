//! The chamber in which the key objective ends, and the gravity that the puzzle or the boss sets in it.

use anydown::field::{Bounds, Layer, Merge};
use anydown::glam::Vec3;
use anydown::worldgen::Sphere;
use anydown::{Pose, Shape, Source};
use serde::{Deserialize, Serialize};

use crate::tuning;

/// The name of the chamber's gravity source.
pub(super) const SOURCE_NAME: &str = "chamber";
/// The tier of that source, which is above those of the sphere's own.
const SOURCE_TIER: i32 = 2;
/// Degrees within which the source overrides lower tiers: all of them, whichever way they pull.
const OVERRIDE_ANGLE: f32 = 180.0;
/// Metres by which the source's bounds are wider than the chamber.
const BOUNDS_PADDING: f32 = 0.4;
/// Metres below the floor at which the source's plane is, so that the whole chamber is above it.
const PLANE_DEPTH: f32 = 1.0;
/// The radius in metres of the sphere that the boss's well pulls toward.
const WELL_RADIUS: f32 = 0.2;
/// Metres by which a ward is narrower than the room that it fills.
const WARD_INSET: f32 = 0.25;
/// Metres by which a hall is narrower than the bounds of its place's rooms.
const HALL_INSET: f32 = 0.5;

/// The box-shaped room in which the key objective ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chamber {
    /// The pose of the chamber's centre. Y is up.
    pub pose: Pose,
    /// Metres from the centre to the walls, along each of the chamber's axes.
    pub half_extents: Vec3,
}

impl Chamber {
    /// Finds the chamber in a sphere's key place: its ward if it has one, and otherwise its hall.
    pub(super) fn find(sphere: &Sphere) -> Self {
        let place = &sphere.places[0];
        let is_in_place = |point: Vec3| place.rooms.distance(place.pose.to_local(point)) == 0.0;
        let mut areas = sphere.scene.areas.iter();
        let ward =
            areas.find(|area| area.refuses_powers && is_in_place(area.placement.pose.position));
        if let Some(ward) = ward {
            return Self {
                pose: ward.placement.pose,
                half_extents: (ward.shape.bounds().size() + WARD_INSET) * 0.5,
            };
        }
        let size = place.rooms.size();
        let width = size.x.min(size.z);
        Self {
            pose: place.pose.then(&Pose::at(place.rooms.center())),
            half_extents: (Vec3::new(width, size.y, width) - HALL_INSET) * 0.5,
        }
    }

    /// Returns whether `point` is inside the chamber.
    pub fn contains(&self, point: Vec3) -> bool {
        self.pose
            .to_local(point)
            .abs()
            .cmplt(self.half_extents)
            .all()
    }

    /// Returns the nearest point to `point` that is at least `margin` metres inside the chamber.
    pub fn clamp_inside(&self, point: Vec3, margin: f32) -> Vec3 {
        let local = self.pose.to_local(point);
        let clamped = local.clamp(margin - self.half_extents, self.half_extents - margin);
        self.pose.to_world(clamped)
    }
}

/// One of the six directions along a chamber's axes, numbered +X, +Y, +Z, −X, −Y, −Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AxisDirection(u8);

impl AxisDirection {
    /// The direction toward the floor.
    pub const DOWN: Self = Self(4);
    const AXIS_COUNT: u8 = 3;

    /// Returns all six directions.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::AXIS_COUNT * 2).map(Self)
    }

    /// Returns the direction that is nearest to `vector`, which is in the chamber's frame.
    pub fn nearest(vector: Vec3) -> Self {
        let alignment = |direction: &Self| direction.vector().dot(vector);
        Self::all()
            .max_by(|a, b| alignment(a).total_cmp(&alignment(b)))
            .unwrap_or(Self::DOWN)
    }

    /// Returns the direction as a unit vector in the chamber's frame.
    pub fn vector(self) -> Vec3 {
        let axis = Vec3::AXES[usize::from(self.0 % Self::AXIS_COUNT)];
        if self.0 < Self::AXIS_COUNT {
            axis
        } else {
            -axis
        }
    }
}

/// The gravity that a chamber imposes in place of the sphere's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum ChamberGravity {
    /// The chamber imposes no gravity.
    #[default]
    Off,
    /// The puzzle's gravity, which pulls in this direction.
    Switch(AxisDirection),
    /// The boss's heave, which pulls in this direction.
    Heave(AxisDirection),
    /// The boss's well, which pulls toward this point.
    Well(Vec3),
}

impl ChamberGravity {
    /// Returns the source that makes this gravity in `chamber`.
    pub(super) fn source(self, chamber: &Chamber) -> Source {
        let source = match self {
            Self::Off => directional_source(chamber, AxisDirection::DOWN, 0.0),
            Self::Switch(direction) => {
                directional_source(chamber, direction, tuning::PUZZLE_GRAVITY)
            }
            Self::Heave(direction) => {
                directional_source(chamber, direction, tuning::HEAVE_STRENGTH)
            }
            Self::Well(position) => Source::new(SOURCE_NAME, Shape::sphere(WELL_RADIUS))
                .placed(Pose {
                    position,
                    ..chamber.pose
                })
                .strength(tuning::WELL_STRENGTH),
        };
        let bounds_shape = Shape::cuboid(chamber.half_extents * 2.0 + BOUNDS_PADDING);
        let bounds_pose = Pose::at(source.placement.pose.to_local(chamber.pose.position));
        let merge = Merge::Override {
            within: OVERRIDE_ANGLE,
            feather: 0.0,
        };
        let mut source = source
            .above([Layer::constant()])
            .bounds(Bounds::new(bounds_shape, bounds_pose, 0.0))
            .tier(SOURCE_TIER, merge);
        source.enabled = self != Self::Off;
        source
    }
}

fn directional_source(chamber: &Chamber, direction: AxisDirection, strength: f32) -> Source {
    let below_floor = Pose::at(Vec3::NEG_Y * (chamber.half_extents.y + PLANE_DEPTH));
    Source::new(SOURCE_NAME, Shape::Plane)
        .placed(chamber.pose.then(&below_floor))
        .direction(direction.vector())
        .strength(strength)
}
