//! The definition of a gravity source.

use glam::Vec3;

use super::Layer;
use super::spin::Spin;
use crate::invalid::{
    Checked, Invalid, Within, between, finite, finite_vector, not_negative, not_zero, positive,
};
use crate::shape::Shape;
use crate::space::{Motion, Placement, Pose, vector};

/// The strength of a new source, which is Earth's gravity in m/s².
const DEFAULT_STRENGTH: f32 = 9.81;
/// The thickness of a new source's shell, in metres.
const DEFAULT_THICKNESS: f32 = 1.0;
/// The widest angle between two directions, in degrees.
const MAX_ANGLE_DEGREES: f32 = 180.0;

/// How a source merges with the gravity of the tiers below its own.
///
/// A source is *aligned* with that gravity while the angle between them is at most `within`
/// degrees, and stops being so over the next `feather` degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the type's own text describes the fields")]
pub enum Merge {
    /// The source adds to the gravity below.
    #[default]
    Add,
    /// The source gives way to the gravity below, where they are aligned.
    Defer { within: f32, feather: f32 },
    /// The source replaces the gravity below, where they are aligned.
    Override { within: f32, feather: f32 },
}

impl Merge {
    fn check(self) -> Checked {
        match self {
            Self::Add => Ok(()),
            Self::Defer { within, feather } | Self::Override { within, feather } => {
                between("within", within, 0.0, MAX_ANGLE_DEGREES)?;
                not_negative("feather", feather)
            }
        }
    }
}

/// The region outside which a source has no pull.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bounds {
    /// The shape of the region.
    pub shape: Shape,
    /// The pose of the region, in the source's frame.
    pub pose: Pose,
    /// The depth inside the region's edge over which the pull fades in, in metres.
    pub fade: f32,
}

impl Bounds {
    /// Creates bounds of `shape` at `pose`, which fade in over `fade` metres.
    pub fn new(shape: impl Into<Shape>, pose: Pose, fade: f32) -> Self {
        Self {
            shape: shape.into(),
            pose,
            fade,
        }
    }

    fn check(&self) -> Checked {
        self.shape.check_has_surface().within("shape")?;
        self.pose.check()?;
        not_negative("fade", self.fade)
    }
}

/// A source of gravity, which pulls toward the surface of a shape.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Source {
    /// The source's name, which is unique in its field.
    pub name: String,
    /// The shape whose surface is the ground.
    pub shape: Shape,
    /// The pose and motion of the shape.
    pub placement: Placement,
    /// The magnitude of the pull at the ground, in m/s². A negative strength repels.
    pub strength: f32,
    /// The angular velocity of a habitat whose turning frame the scene is, in degrees a second and in
    /// the source's frame. If set, the pull is ω²r away from the axis, in place of `strength`.
    pub spin_gravity: Option<Vec3>,
    /// The source's weight against the others in its tier. It does not change the strength.
    pub mass: f32,
    /// Whether the ground is the shape's inner wall.
    pub inside: bool,
    /// The thickness of the shell behind an inner wall, in metres. With no layers `below`, the pull ends there.
    pub thickness: f32,
    /// The distance above the shape's surface from which heights are measured, in metres.
    pub offset: f32,
    /// The level of the source's tier. Tiers are merged from the lowest up.
    pub tier: i32,
    /// How the source merges with the tiers below its own.
    pub merge: Merge,
    /// The layers upward from the ground. With none, the pull has full strength at every height.
    pub above: Vec<Layer>,
    /// The layers downward from the ground. With none, the pull has full strength at every depth,
    /// except behind an inner wall.
    pub below: Vec<Layer>,
    /// The distance from the core to the ground that inverse layers use, in metres. The default is
    /// half the shape's longest side.
    pub core_radius: Option<f32>,
    /// A fixed direction of pull, in the source's frame. With none, the pull is toward the ground.
    pub direction: Option<Vec3>,
    /// The distance from a crease within which the direction turns gradually, in metres.
    pub smoothing: f32,
    /// The region to which the pull is limited, if any.
    pub bounds: Option<Bounds>,
    /// The source's channels. If any are listed, it acts only on queries that name one.
    pub channels: Vec<String>,
    /// Whether the source acts only in the areas that list it.
    pub area_only: bool,
    /// Whether the source takes part fully within its bounds, however weak it is. It can then override
    /// other gravity with none.
    pub always_present: bool,
    /// Whether the source is switched on. A source that is off takes no part.
    pub enabled: bool,
    /// Whether what is in the source's pull shares its acceleration, and does not feel that as weight.
    pub carries: bool,
}

impl Source {
    /// Creates a source at the origin that pulls toward `shape` at 9.81 m/s² from any distance.
    pub fn new(name: impl Into<String>, shape: impl Into<Shape>) -> Self {
        Self {
            name: name.into(),
            shape: shape.into(),
            placement: Placement::default(),
            strength: DEFAULT_STRENGTH,
            spin_gravity: None,
            mass: 1.0,
            inside: false,
            thickness: DEFAULT_THICKNESS,
            offset: 0.0,
            tier: 0,
            merge: Merge::Add,
            above: Vec::new(),
            below: Vec::new(),
            core_radius: None,
            direction: None,
            smoothing: 0.0,
            bounds: None,
            channels: Vec::new(),
            area_only: false,
            always_present: false,
            enabled: true,
            carries: true,
        }
    }

    /// Sets the source's position.
    #[must_use]
    pub fn at(mut self, position: impl Into<[f32; 3]>) -> Self {
        self.placement.pose.position = vector(position);
        self
    }

    /// Sets the source's pose or placement.
    #[must_use]
    pub fn placed(self, placement: impl Into<Placement>) -> Self {
        Self {
            placement: placement.into(),
            ..self
        }
    }

    /// Sets the source's motion.
    #[must_use]
    pub fn moving(mut self, motion: Motion) -> Self {
        self.placement.motion = motion;
        self
    }

    /// Sets the magnitude of the pull at the ground, in m/s².
    #[must_use]
    pub fn strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    /// Gives the source the gravity of a habitat that turns at this rotation vector, in degrees a second.
    #[must_use]
    pub fn spin_gravity(self, spin: impl Into<[f32; 3]>) -> Self {
        Self {
            spin_gravity: Some(vector(spin)),
            ..self
        }
    }

    /// Returns the pull at the ground, in m/s². That is `strength`, or for spin gravity ω²r at the shape's rim.
    pub fn ground_strength(&self) -> f32 {
        Spin::of(self).map_or(self.strength, |spin| spin.rim_strength())
    }

    /// Sets the source's weight against the others in its tier.
    #[must_use]
    pub fn mass(self, mass: f32) -> Self {
        Self { mass, ..self }
    }

    /// Makes the shape's inner wall the ground.
    #[must_use]
    pub fn inside(self) -> Self {
        Self {
            inside: true,
            ..self
        }
    }

    /// Sets the source's tier, and how it merges with the tiers below.
    #[must_use]
    pub fn tier(self, tier: i32, merge: Merge) -> Self {
        Self {
            tier,
            merge,
            ..self
        }
    }

    /// Sets the layers above the ground.
    #[must_use]
    pub fn above(self, layers: impl IntoIterator<Item = Layer>) -> Self {
        Self {
            above: layers.into_iter().collect(),
            ..self
        }
    }

    /// Sets the layers below the ground.
    #[must_use]
    pub fn below(self, layers: impl IntoIterator<Item = Layer>) -> Self {
        Self {
            below: layers.into_iter().collect(),
            ..self
        }
    }

    /// Sets a fixed direction of pull, in the source's frame.
    #[must_use]
    pub fn direction(self, direction: impl Into<[f32; 3]>) -> Self {
        Self {
            direction: Some(vector(direction)),
            ..self
        }
    }

    /// Sets the distance from a crease within which the direction turns gradually, in metres.
    #[must_use]
    pub fn smoothing(self, smoothing: f32) -> Self {
        Self { smoothing, ..self }
    }

    /// Limits the pull to `bounds`.
    #[must_use]
    pub fn bounds(self, bounds: Bounds) -> Self {
        Self {
            bounds: Some(bounds),
            ..self
        }
    }

    /// Adds a channel to the source, which then no longer acts on queries that name none.
    #[must_use]
    pub fn channel(mut self, channel: impl Into<String>) -> Self {
        self.channels.push(channel.into());
        self
    }

    /// Makes the source act only in the areas that list it.
    #[must_use]
    pub fn area_only(self) -> Self {
        Self {
            area_only: true,
            ..self
        }
    }

    /// Validates everything but the layers, which are validated as their profiles are built.
    pub(super) fn check(&self) -> Checked {
        self.shape.check().within("shape")?;
        self.placement.check()?;
        finite("strength", self.strength)?;
        positive("mass", self.mass)?;
        positive("thickness", self.thickness)?;
        finite("offset", self.offset)?;
        not_negative("smoothing", self.smoothing)?;
        if let Some(radius) = self.core_radius {
            positive("core_radius", radius)?;
        }
        if let Some(direction) = self.direction {
            not_zero("direction", direction)?;
        }
        self.check_spin_gravity()?;
        self.merge.check().within("merge")?;
        if let Some(bounds) = &self.bounds {
            bounds.check().within("bounds")?;
        }
        Ok(())
    }

    fn check_spin_gravity(&self) -> Checked {
        let Some(spin) = self.spin_gravity else {
            return Ok(());
        };
        if self.direction.is_some() || matches!(self.shape, Shape::Grid(_)) {
            let cause =
                "spin gravity pulls away from its axis, so it cannot have a `direction` or a grid";
            return Err(Invalid::new("spin_gravity", cause, "remove one of them"));
        }
        finite_vector("spin_gravity", spin)
    }
}
