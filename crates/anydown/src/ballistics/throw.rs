//! What kind of throw is wanted, and what the solver answers.

use glam::Vec3;

use super::flight::MAX_TICKS;
use super::projectile::substeps;
use super::solver::{CarryWatch, Obstacle, Search, Shooter, Trial, Uncarried};
use super::{Impact, Projectile, Target};
use crate::collision::SurfaceId;
use crate::field::{Gravity, Query};
use crate::motion::Surroundings;

/// The default limit on a flight, in seconds.
const DEFAULT_MAX_TIME: f32 = 10.0;
/// The default distance by which a throw may miss, in metres.
const DEFAULT_TOLERANCE: f32 = 0.1;

/// Which of the arcs to take that reach a target at one speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loft {
    /// The direct arc, which arrives first.
    Low,
    /// The lob, which arrives later.
    High,
    /// The first arc that is clear: the low one, or else the high one.
    Any,
}

/// What singles out one throw from all those that reach the target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Constraint {
    Speed { speed: f32, loft: Loft },
    FlightTime(f32),
    Slowest,
}

/// The kind of throw to solve for. Speeds are relative to the thrower.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Throw {
    pub(super) constraint: Constraint,
    pub(super) max_speed: f32,
    pub(super) max_time: f32,
    pub(super) tolerance: f32,
    must_be_clear: bool,
}

/// A throw that reaches its target, clear of the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// The projectile as it leaves, ready to be stepped.
    pub projectile: Projectile,
    /// The velocity that the throw adds to the thrower's. Aim along it.
    pub velocity: Vec3,
    /// The time until the projectile is at the target, in seconds.
    pub flight_time: f32,
}

/// The reason why a throw cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ThrowError {
    /// The target cannot be reached at the speed that is given, or within the limit on speed.
    #[error("the target is out of range: the throw needs {:.1} m/s", (needed_speed * 10.0).ceil() / 10.0)]
    #[non_exhaustive]
    OutOfRange {
        /// The lowest speed at which a clear throw was found, in m/s. It is enough as a
        /// [`Throw::max_speed`], and for [`Throw::at_speed`] with [`Loft::Any`].
        needed_speed: f32,
    },
    /// Each arc that reaches the target meets a surface first.
    #[error("the arc is blocked at [{:.2}, {:.2}, {:.2}]", point.x, point.y, point.z)]
    #[non_exhaustive]
    Blocked {
        /// The place at which the preferred arc is blocked.
        point: Vec3,
        /// The surface that blocks it.
        surface: SurfaceId,
    },
    /// No arc of the kind that was asked for arrives in time. Without gravity, for example, there
    /// is no high one.
    #[error("no arc of that kind reaches the target in time")]
    NoArc,
    /// The named value is not finite, or must be above zero and is not.
    #[error("the throw's {0} is not valid")]
    Invalid(&'static str),
}

impl Throw {
    /// Asks for a throw at exactly `speed` m/s, as a gun fires.
    pub fn at_speed(speed: f32, loft: Loft) -> Self {
        Self::new(Constraint::Speed { speed, loft })
    }

    /// Asks for a throw that arrives after exactly this many seconds.
    pub fn in_time(seconds: f32) -> Self {
        Self::new(Constraint::FlightTime(seconds)).max_time(seconds)
    }

    /// Asks for the clear throw that needs the least speed. With something in the way, that is one
    /// which only just clears it.
    pub fn slowest() -> Self {
        Self::new(Constraint::Slowest)
    }

    fn new(constraint: Constraint) -> Self {
        Self {
            constraint,
            max_speed: f32::INFINITY,
            max_time: DEFAULT_MAX_TIME,
            tolerance: DEFAULT_TOLERANCE,
            must_be_clear: true,
        }
    }

    /// Limits the speed of the throw, in m/s.
    #[must_use]
    pub fn max_speed(self, max_speed: f32) -> Self {
        Self { max_speed, ..self }
    }

    /// Limits the flight to this many seconds. The default is 10.
    #[must_use]
    pub fn max_time(self, max_time: f32) -> Self {
        Self { max_time, ..self }
    }

    /// Sets how many metres from the target the projectile's surface may pass, or meet the ground.
    /// The default is 0.1. For a target with a collider of its own, give that collider's size.
    #[must_use]
    pub fn tolerance(self, tolerance: f32) -> Self {
        Self { tolerance, ..self }
    }

    /// Accepts an arc whatever is in its way, which is quicker. Use it to lead a target that is
    /// shot at anyway.
    #[must_use]
    pub fn even_if_blocked(self) -> Self {
        Self {
            must_be_clear: false,
            ..self
        }
    }

    /// Finds the throw, at the start of the tick of `surroundings`, without allocating.
    ///
    /// `in_hand` is the projectile before the throw, with the velocity of whoever throws it. The
    /// answer has been flown in ticks of the same length, so stepping it gives the same flight.
    /// If the target is on a surface, the projectile touches that surface there.
    ///
    /// # Errors
    /// Returns the reason why there is no such throw. The search is numerical: among many sources,
    /// it may overlook an arc that takes a roundabout way.
    pub fn solve(
        &self,
        in_hand: &Projectile,
        target: &dyn Target,
        surroundings: &Surroundings<'_>,
    ) -> Result<Solution, ThrowError> {
        let surroundings = surroundings.in_world();
        if self.must_be_clear
            && let Some(result) = self.solve_among_still_frames(in_hand, target, surroundings)
        {
            return result;
        }
        self.solve_with(in_hand, target, surroundings, &|solution, aim| {
            self.fly(solution, aim, surroundings)
        })
    }

    /// Solves as if nothing carried, which halves the cost of a rough flight near a
    /// mover. Returns `None` if something carries the start, the target or a flight that is checked.
    fn solve_among_still_frames(
        &self,
        in_hand: &Projectile,
        target: &dyn Target,
        surroundings: &Surroundings<'_>,
    ) -> Option<Result<Solution, ThrowError>> {
        let watched = CarryWatch::new(surroundings.gravity);
        for point in [in_hand.position, target.position(surroundings.time)] {
            let query = Query::new(point, surroundings.time).channel(surroundings.channel);
            watched.carry(query, surroundings.dt);
        }
        if watched.has_carried() {
            return None;
        }
        let uncarried = Uncarried(surroundings.gravity);
        let mut rough = *surroundings;
        rough.gravity = &uncarried;
        let mut real = *surroundings;
        real.gravity = &watched;
        let result = self.solve_with(in_hand, target, &rough, &|solution, aim| {
            self.fly(solution, aim, &real)
        });
        (!watched.has_carried()).then_some(result)
    }

    /// Finds a throw that `trial` finds clear.
    pub(crate) fn solve_with(
        &self,
        in_hand: &Projectile,
        target: &dyn Target,
        surroundings: &Surroundings<'_>,
        trial: &Trial<'_>,
    ) -> Result<Solution, ThrowError> {
        self.validate(in_hand, target, surroundings)?;
        let shooter = Shooter::new(in_hand, target, surroundings, self.tolerance);
        Search::new(self, shooter, trial).run()
    }

    fn validate(
        &self,
        in_hand: &Projectile,
        target: &dyn Target,
        surroundings: &Surroundings<'_>,
    ) -> Result<(), ThrowError> {
        let is_positive = |value: f32| value > 0.0 && value.is_finite();
        let is_duration =
            |seconds: f32| seconds > 0.0 && f64::from(seconds) <= surroundings.dt * MAX_TICKS;
        let require =
            |name, is_valid: bool| is_valid.then_some(()).ok_or(ThrowError::Invalid(name));
        require("tick", surroundings.has_valid_time())?;
        require("projectile", in_hand.is_finite())?;
        require("target", target.position(surroundings.time).is_finite())?;
        match self.constraint {
            Constraint::Speed { speed, .. } => require("speed", is_positive(speed))?,
            Constraint::FlightTime(seconds) => require("flight time", is_duration(seconds))?,
            Constraint::Slowest => {}
        }
        require("speed limit", self.max_speed > 0.0)?;
        require("time limit", is_duration(self.max_time))?;
        require("tolerance", is_positive(self.tolerance))
    }

    /// Flies a solution to its end, and fails if it meets a surface before it is at the target.
    fn fly(
        &self,
        solution: &Solution,
        target: &dyn Target,
        surroundings: &Surroundings<'_>,
    ) -> Result<Projectile, Obstacle> {
        let mut projectile = solution.projectile;
        let seconds = f64::from(solution.flight_time);
        if !self.must_be_clear {
            let first = substeps(surroundings).next().unwrap_or(*surroundings);
            projectile.fly_freely_for(&first, seconds, |_| {});
            return Ok(projectile);
        }
        let reach = projectile.radius + self.tolerance;
        let is_arrival =
            |impact: &Impact| impact.position.distance(target.position(impact.time)) <= reach;
        projectile.fly_unless_blocked(surroundings, seconds, is_arrival)
    }
}
