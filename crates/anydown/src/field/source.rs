use glam::Vec3;

use super::Layer;
use crate::invalid::{Checked, Within, between, finite, not_negative, not_zero, positive};
use crate::shape::Shape;
use crate::space::{Motion, Placement, Pose, vector};

/// What a source does to the gravity of the tiers below its own.
///
/// A source is *aligned* with that gravity while the angle between them is at most `within`
/// degrees, and stops being so over the next `feather` degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the type's own text describes the fields")]
pub enum Merge {
    /// Adds to it.
    #[default]
    Add,
    /// Gives way to it where aligned.
    Defer { within: f32, feather: f32 },
    /// Takes its place where aligned.
    Override { within: f32, feather: f32 },
}

/// The region outside which a source has no pull.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bounds {
    /// The region.
    pub shape: Shape,
    /// Its pose in the source's frame.
    pub pose: Pose,
    /// Metres inside its edge over which the pull rises to full.
    pub fade: f32,
}

impl Bounds {
    /// `shape` at `pose`, fading in over `fade` metres.
    pub fn new(shape: impl Into<Shape>, pose: Pose, fade: f32) -> Self {
        Self {
            shape: shape.into(),
            pose,
            fade,
        }
    }
}

/// Something that pulls.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Source {
    /// Unique among the sources of a field.
    pub name: String,
    /// Its surface is the ground.
    pub shape: Shape,
    /// Where it is.
    pub placement: Placement,
    /// Metres a second squared at the ground; negative repels.
    pub strength: f32,
    /// Its weight in a handover. It does not change the strength.
    pub mass: f32,
    /// The ground is the shape's inner wall.
    pub inside: bool,
    /// Metres of shell behind an inner wall. With no layers `below`, the pull ends there.
    pub thickness: f32,
    /// Heights count from this many metres above the surface.
    pub offset: f32,
    /// Tiers are merged from the lowest up.
    pub tier: i32,
    /// What it does to the tiers below.
    pub merge: Merge,
    /// Layers upward from the ground; none means full strength for ever.
    pub above: Vec<Layer>,
    /// Layers downward from the ground; none means full strength for ever.
    pub below: Vec<Layer>,
    /// Metres from the core to the ground, for inverse layers; by default half the shape's longest side.
    pub core_radius: Option<f32>,
    /// One fixed direction of pull, in the source's frame.
    pub direction: Option<Vec3>,
    /// Within this many metres of a crease, the direction turns gradually.
    pub smoothing: f32,
    /// Where it acts.
    pub bounds: Option<Bounds>,
    /// If any are listed, it acts only on queries that name one.
    pub channels: Vec<String>,
    /// It acts only in the areas that list it.
    pub area_only: bool,
    /// Within its bounds it takes part fully however weak it is, so it can override with nothing.
    pub always_present: bool,
    /// A source that is switched off takes no part.
    pub enabled: bool,
}

impl Source {
    /// A source at the origin that pulls toward `shape` at 9.81 m/s² from any distance.
    pub fn new(name: impl Into<String>, shape: impl Into<Shape>) -> Self {
        Self {
            name: name.into(),
            shape: shape.into(),
            placement: Placement::default(),
            strength: 9.81,
            mass: 1.0,
            inside: false,
            thickness: 1.0,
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
        }
    }

    /// At `position`.
    #[must_use]
    pub fn at(mut self, position: impl Into<[f32; 3]>) -> Self {
        self.placement.pose.position = vector(position);
        self
    }

    /// At this pose or placement.
    #[must_use]
    pub fn placed(self, placement: impl Into<Placement>) -> Self {
        Self {
            placement: placement.into(),
            ..self
        }
    }

    /// With this motion.
    #[must_use]
    pub fn moving(mut self, motion: Motion) -> Self {
        self.placement.motion = motion;
        self
    }

    /// With this strength at the ground.
    #[must_use]
    pub fn strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    /// With this weight in a handover.
    #[must_use]
    pub fn mass(self, mass: f32) -> Self {
        Self { mass, ..self }
    }

    /// With the shape's inner wall as its ground.
    #[must_use]
    pub fn inside(self) -> Self {
        Self {
            inside: true,
            ..self
        }
    }

    /// In this tier, merging with those below in this way.
    #[must_use]
    pub fn tier(self, tier: i32, merge: Merge) -> Self {
        Self {
            tier,
            merge,
            ..self
        }
    }

    /// With these layers above ground.
    #[must_use]
    pub fn above(self, layers: impl IntoIterator<Item = Layer>) -> Self {
        Self {
            above: layers.into_iter().collect(),
            ..self
        }
    }

    /// With these layers below ground.
    #[must_use]
    pub fn below(self, layers: impl IntoIterator<Item = Layer>) -> Self {
        Self {
            below: layers.into_iter().collect(),
            ..self
        }
    }

    /// Pulling in one fixed direction of its own frame.
    #[must_use]
    pub fn direction(self, direction: impl Into<[f32; 3]>) -> Self {
        Self {
            direction: Some(vector(direction)),
            ..self
        }
    }

    /// Turning gradually within this many metres of a crease.
    #[must_use]
    pub fn smoothing(self, smoothing: f32) -> Self {
        Self { smoothing, ..self }
    }

    /// Acting only within `bounds`.
    #[must_use]
    pub fn bounds(self, bounds: Bounds) -> Self {
        Self {
            bounds: Some(bounds),
            ..self
        }
    }

    /// Also on this channel, and so not on queries that name none.
    #[must_use]
    pub fn channel(mut self, channel: impl Into<String>) -> Self {
        self.channels.push(channel.into());
        self
    }

    /// Acting only in the areas that list it.
    #[must_use]
    pub fn area_only(self) -> Self {
        Self {
            area_only: true,
            ..self
        }
    }

    /// Everything but the layers, which are checked as their profiles are worked out.
    pub(super) fn check(&self) -> Checked {
        self.shape.check().within("shape")?;
        self.placement.check()?;
        finite("strength", self.strength)?;
        positive("mass", self.mass)?;
        positive("thickness", self.thickness)?;
        finite("offset", self.offset)?;
        not_negative("smoothing", self.smoothing)?;
        self.core_radius
            .map_or(Ok(()), |radius| positive("core_radius", radius))?;
        self.direction
            .map_or(Ok(()), |direction| not_zero("direction", direction))?;
        if let Merge::Defer { within, feather } | Merge::Override { within, feather } = self.merge {
            between("within", within, 0.0, 180.0)
                .and(not_negative("feather", feather))
                .within("merge")?;
        }
        let Some(Bounds { shape, pose, fade }) = &self.bounds else {
            return Ok(());
        };
        let shape = shape.check_has_surface().within("shape");
        shape
            .and(pose.check())
            .and(not_negative("fade", *fade))
            .within("bounds")
    }
}
