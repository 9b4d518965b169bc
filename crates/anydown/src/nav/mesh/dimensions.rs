//! What the mesh depends on in an agent. Agents that agree on all of it could share a mesh.

use crate::nav::probe::Blockers;
use crate::nav::{Agent, Move};

/// An agent with no [`Move::Step`] gets over this many radii of unevenness.
const UNEVENNESS_RADII: f32 = 0.27;
/// A flyer's mesh ignores what stands out from a surface by less than this many radii.
const FLYER_STEP_RADII: f32 = 0.2;
/// The rise over run of the cone that stands for the underside of a flyer.
const FLYER_CONE_SLOPE: f32 = 0.4;
/// The controller climbs a step this fraction higher than `step_height`, for rounding.
const STEP_TOLERANCE: f32 = 0.005;
/// The slope of the cone under an agent, as a factor on the steepest that it walks.
const CONE_SLOPE_FACTOR: f32 = 1.6;
/// An agent goes round a loose body that has this many times its own mass.
const HEAVY_BODY_MASS_FACTOR: f32 = 2.0;
/// A controller swims in water that is deeper than this fraction of its height.
const SWIMMING_DEPTH: f32 = 0.7;

/// The surfaces that an agent can stay on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::nav) enum Grip {
    /// Only those that the field holds it to.
    Floors,
    /// Also any flat surface that a power makes its floor, as far as that surface's edge.
    Planes,
    /// All of them, and it can get round their corners.
    Everywhere,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::nav) struct Dimensions {
    pub(in crate::nav) radius: f32,
    /// The least headroom that the agent gets through, in metres.
    pub(in crate::nav) min_height: f32,
    pub(in crate::nav) standing_height: f32,
    pub(in crate::nav) step_height: f32,
    /// The cosine of the steepest floor.
    pub(in crate::nav) min_floor_cosine: f32,
    /// The rise over run of a cone whose tip is a step above the feet. What is under the cone is no
    /// obstacle, so that the next treads of a staircase do not block the one underfoot.
    pub(in crate::nav) cone_slope: f32,
    pub(in crate::nav) grip: Grip,
    pub(in crate::nav) flies: bool,
    pub(in crate::nav) swims: bool,
    pub(in crate::nav) blockers: Blockers,
}

impl Dimensions {
    pub(in crate::nav) fn of(agent: &Agent) -> Self {
        let settings = &agent.settings;
        let flies = agent.has(Move::Fly);
        let step_height = if flies {
            settings.radius * FLYER_STEP_RADII
        } else if agent.has(Move::Step) {
            settings.step_height * (1.0 + STEP_TOLERANCE)
        } else {
            settings.step_height.min(settings.radius * UNEVENNESS_RADII)
        };
        let grip = if agent.steers() || agent.has(Move::SurfaceRun) {
            Grip::Everywhere
        } else if agent.has_power() {
            Grip::Planes
        } else {
            Grip::Floors
        };
        let (sine, cosine) = libm::sincosf(settings.max_slope.to_radians());
        Self {
            radius: settings.radius,
            min_height: if agent.has(Move::Crouch) {
                settings.crouched_height()
            } else {
                settings.height
            },
            standing_height: settings.height,
            step_height: step_height.max(settings.radius * Self::EPSILON_RADII),
            min_floor_cosine: cosine * (1.0 - f32::EPSILON.sqrt()),
            cone_slope: if flies {
                FLYER_CONE_SLOPE
            } else {
                (sine / cosine).max(1.0) * CONE_SLOPE_FACTOR
            },
            grip,
            flies,
            swims: agent.has(Move::Swim),
            blockers: Blockers {
                ignores: agent.ignores,
                min_mass: settings.mass * HEAVY_BODY_MASS_FACTOR,
            },
        }
    }

    /// Features smaller than this many radii are ignored.
    const EPSILON_RADII: f32 = 0.05;
    /// The mesh keeps this many radii from a ledge. A capsule can stand that far beyond one too.
    const LEDGE_MARGIN_RADII: f32 = 0.67;
    /// A crack of up to this many radii is walked over.
    const MAX_CRACK_RADII: f32 = 1.1;

    pub(in crate::nav) fn epsilon(&self) -> f32 {
        self.radius * Self::EPSILON_RADII
    }

    /// Returns the metres by which a ceiling may be lower than the agent, for rounding.
    pub(in crate::nav) fn headroom_tolerance(&self) -> f32 {
        /// It is this many radii.
        const RADII: f32 = 0.005;
        self.radius * RADII
    }

    pub(in crate::nav) fn ledge_margin(&self) -> f32 {
        self.radius * Self::LEDGE_MARGIN_RADII
    }

    pub(in crate::nav) fn max_crack(&self) -> f32 {
        self.radius * Self::MAX_CRACK_RADII
    }

    /// Returns the height at which the cone under the agent reaches its full radius.
    pub(in crate::nav) fn cone_height(&self) -> f32 {
        self.step_height + self.radius * self.cone_slope
    }

    /// Returns the radius of the agent's body at this height above its feet.
    pub(in crate::nav) fn cone_radius(&self, height: f32) -> f32 {
        ((height - self.step_height) / self.cone_slope).min(self.radius)
    }

    /// Returns the greatest thickness of a polygon whose corners alone give its height well enough.
    pub(in crate::nav) fn max_plain_thickness(&self) -> f32 {
        /// It is this fraction of the agent's height.
        const FRACTION: f32 = 0.2;
        self.standing_height * FRACTION
    }

    pub(in crate::nav) fn swimming_depth(&self) -> f32 {
        self.standing_height * SWIMMING_DEPTH
    }

    /// Returns whether a rise of this many metres is a step, and not mere unevenness.
    pub(in crate::nav) fn is_step(&self, rise: f32) -> bool {
        rise.abs() > self.radius * UNEVENNESS_RADII
    }
}
