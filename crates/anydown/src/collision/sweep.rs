//! The swept query, and the default way to answer it from contact queries.

use std::ops::Range;

use glam::Vec3;

use super::{Capsule, Collision, Filter, Hit, ROUNDING_PER_METRE};

/// The fastest moving surface that [`Collision::mover_speed`] finds by default, in m/s.
const DEFAULT_MAX_MOVER_SPEED: f32 = 100.0;
/// The maximum number of contact queries in one sweep.
const MAX_ITERATIONS: u32 = 4096;
/// The maximum number of halvings of a step that has overshot.
const MAX_BISECTIONS: u32 = 12;
/// A sweep has hit when the gap is under this many radii, plus the rounding error.
const HIT_TOLERANCE_RADII: f32 = 1e-3;
/// A capsule slides along a surface, and does not hit it, if it approaches at a smaller sine than this.
const MIN_APPROACH_SINE: f32 = 1e-3;
/// The farthest that a sweep advances past a surface that it is not approaching, in radii.
const MAX_ADVANCE_RADII: f32 = 0.5;

/// A capsule that moves in a straight line while time passes, and while surfaces move too.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sweep {
    /// The capsule at the start.
    pub capsule: Capsule,
    /// How far it moves, in metres.
    pub displacement: Vec3,
    /// The scene times at which the move starts and ends. If they are equal, nothing else moves.
    pub time: Range<f64>,
    /// The surfaces that it passes through.
    pub filter: Filter,
}

impl Sweep {
    /// Creates a sweep with the default filter.
    pub fn new(capsule: Capsule, displacement: impl Into<[f32; 3]>, time: Range<f64>) -> Self {
        Self {
            capsule,
            displacement: Vec3::from_array(displacement.into()),
            time,
            filter: Filter::default(),
        }
    }

    /// Sets the surfaces that the sweep passes through.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Returns the length of the sweep in seconds.
    pub fn duration(&self) -> f32 {
        (self.time.end - self.time.start) as f32
    }

    /// Returns the capsule's velocity. It is zero if no time passes.
    pub fn velocity(&self) -> Vec3 {
        if self.duration() > 0.0 {
            self.displacement / self.duration()
        } else {
            Vec3::ZERO
        }
    }

    /// Returns the capsule after this fraction of the sweep.
    pub fn capsule_at(&self, fraction: f32) -> Capsule {
        let offset = self.displacement * fraction;
        Capsule {
            a: self.capsule.a + offset,
            b: self.capsule.b + offset,
            ..self.capsule
        }
    }

    /// Returns the scene time after this fraction of the sweep.
    pub fn time_at(&self, fraction: f32) -> f64 {
        self.time.start + (self.time.end - self.time.start) * f64::from(fraction)
    }
}

/// The first contact of a [`Sweep`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SweepHit {
    /// The time of impact, as a fraction of the sweep from 0 to 1.
    pub fraction: f32,
    /// The contact at that time.
    pub hit: Hit,
}

/// Answers [`Collision::mover_speed`] from the contacts at the start of the sweep.
pub(super) fn mover_speed_from_contacts(
    collision: &(impl Collision + ?Sized),
    sweep: &Sweep,
) -> f32 {
    let duration = sweep.duration();
    let velocity = sweep.velocity();
    let reach = sweep.displacement.length() + DEFAULT_MAX_MOVER_SPEED * duration;
    let mut fastest = 0.0_f32;
    collision.contacts(&sweep.capsule, reach, sweep.time.start, &mut |hit| {
        let speed = hit.velocity.distance(velocity);
        let can_arrive = hit.distance <= speed * duration + sweep.capsule.radius;
        if hit.velocity != Vec3::ZERO
            && can_arrive
            && sweep.filter.includes(hit.surface, hit.groups)
        {
            fastest = fastest.max(speed);
        }
    });
    fastest
}

/// Answers [`Collision::sweep`] by conservative advancement: Newton's method on the gap to each
/// surface that the capsule approaches. A concave or a spinning surface can make a step overshoot,
/// so a hit that is too deep is bisected back to the first touch.
pub(super) fn advance(collision: &(impl Collision + ?Sized), sweep: &Sweep) -> Option<SweepHit> {
    let radius = sweep.capsule.radius;
    let mover_travel = collision.mover_speed(sweep) * sweep.duration();
    let max_travel = sweep.displacement.length().max(mover_travel);
    if !max_travel.is_finite() || max_travel <= 0.0 {
        return None;
    }
    let search = Search {
        collision,
        sweep,
        max_travel,
    };

    let mut clear = 0.0;
    let mut fraction = 0.0;
    let mut reach = radius;
    for _ in 0..MAX_ITERATIONS {
        let probe = search.probe(fraction, reach);
        if let Some(hit) = probe.hit {
            return Some(search.bisect(clear, SweepHit { fraction, hit }));
        }
        if fraction >= 1.0 {
            break;
        }
        clear = fraction;
        fraction = (fraction + probe.step).min(1.0);
        reach = if probe.is_in_the_open {
            reach * 2.0
        } else {
            radius
        };
    }
    None
}

/// A search for the first hit of a sweep.
struct Search<'a, C: ?Sized> {
    collision: &'a C,
    sweep: &'a Sweep,
    /// The most by which any gap closes during the whole sweep, in metres.
    max_travel: f32,
}

/// What one contact query finds, at some fraction of a sweep.
struct Probe {
    /// The deepest contact that stops the capsule.
    hit: Option<Hit>,
    /// The fraction of the sweep by which to advance.
    step: f32,
    /// Whether no surface is within reach.
    is_in_the_open: bool,
}

impl<C: Collision + ?Sized> Search<'_, C> {
    /// Returns the gap in metres under which the capsule touches a surface, at this fraction.
    fn tolerance(&self, fraction: f32) -> f32 {
        let capsule = self.sweep.capsule_at(fraction);
        capsule.radius * HIT_TOLERANCE_RADII + capsule.a.abs().max_element() * ROUNDING_PER_METRE
    }

    fn probe(&self, fraction: f32, reach: f32) -> Probe {
        let sweep = self.sweep;
        let capsule = sweep.capsule_at(fraction);
        let tolerance = self.tolerance(fraction);
        let mut probe = Probe {
            hit: None,
            step: reach / self.max_travel,
            is_in_the_open: true,
        };
        let mut examine = |hit: Hit| {
            if !sweep.filter.includes(hit.surface, hit.groups) {
                return;
            }
            probe.is_in_the_open = false;
            let gap = hit.distance.max(0.0);
            let max_advance = gap + capsule.radius * MAX_ADVANCE_RADII;
            probe.step = probe.step.min(max_advance / self.max_travel);

            let relative = sweep.displacement - hit.velocity * sweep.duration();
            let closing = -hit.normal.dot(relative);
            let is_passing_through = hit.material.one_way.is_some() && hit.distance < -tolerance;
            if closing <= relative.length() * MIN_APPROACH_SINE
                || is_passing_through
                || !sweep.filter.stops(&hit, relative)
            {
                return;
            }
            probe.step = probe.step.min(gap / closing);
            if gap <= tolerance && probe.hit.is_none_or(|other| hit.distance < other.distance) {
                probe.hit = Some(hit);
            }
        };
        let time = sweep.time_at(fraction);
        self.collision.contacts(&capsule, reach, time, &mut examine);
        probe
    }

    /// Moves `found` back toward the fraction `clear`, which has no hit, until it only touches.
    fn bisect(&self, mut clear: f32, mut found: SweepHit) -> SweepHit {
        let tolerance = self.tolerance(found.fraction);
        for _ in 0..MAX_BISECTIONS {
            if found.hit.distance >= -tolerance || found.fraction <= clear {
                break;
            }
            let fraction = (clear + found.fraction) * 0.5;
            match self.probe(fraction, tolerance).hit {
                Some(hit) => found = SweepHit { fraction, hit },
                None => clear = fraction,
            }
        }
        found
    }
}
