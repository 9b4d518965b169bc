//! The test for steps, which are discontinuities in the direction or the strength of gravity.
//!
//! 1. Compare the gravity at the ends of a short segment that starts at a ground point.
//! 2. While the change is large enough to be a step, bisect, and keep the half with the larger change.
//! 3. A change that is still that large across a centimetre is a step.

use glam::Vec3;

use super::MIN_GRAVITY;
use super::checker::Checker;
use super::finding::Failure;
use super::sampling::GroundPoint;
use crate::scene::Fault;
use crate::space::turn;

/// A turn of this many degrees is a step.
const STEP_DEGREES: f32 = 30.0;
/// A step in strength is at least this fraction of the stronger side.
const STEP_STRENGTH_FRACTION: f32 = 0.25;
/// A step in strength is at least this large, in m/s².
const MIN_STEP_STRENGTH: f32 = 1.0;
/// Bisection stops once the segment is shorter than this, in metres.
const STEP_WIDTH: f32 = 0.01;
const MAX_BISECTIONS: u32 = 24;

/// The quantity in which a step is sought.
#[derive(Clone, Copy)]
enum StepKind {
    Direction,
    Strength,
}

impl StepKind {
    /// Returns the change between two gravity vectors, on a scale where one or more is a step.
    fn severity(self, a: Vec3, b: Vec3) -> f32 {
        let weaker = a.length().min(b.length());
        let stronger = a.length().max(b.length());
        match self {
            Self::Direction if weaker > MIN_GRAVITY => {
                turn::angle(a, b).to_degrees() / STEP_DEGREES
            }
            Self::Direction => 0.0,
            Self::Strength => {
                (stronger - weaker) / (stronger * STEP_STRENGTH_FRACTION).max(MIN_STEP_STRENGTH)
            }
        }
    }

    fn fault(self) -> Fault {
        match self {
            Self::Direction => Fault::DirectionStep,
            Self::Strength => Fault::StrengthStep,
        }
    }

    fn describe(self, a: Vec3, b: Vec3) -> String {
        match self {
            Self::Direction => format!("turns {:.0}°", turn::angle(a, b).to_degrees()),
            Self::Strength => format!("goes from {:.1} to {:.1} m/s²", a.length(), b.length()),
        }
    }
}

/// One end of a segment, with the gravity there.
#[derive(Clone, Copy)]
struct Endpoint {
    position: Vec3,
    gravity: Vec3,
}

impl Checker<'_> {
    /// Looks for steps from `point`: in two directions along the ground, and up to the middle of the body.
    pub(super) fn step_failures(&self, point: &GroundPoint, cluster_distance: f32) -> Vec<Failure> {
        let settings = &self.check.settings;
        let (tangent, bitangent) = point.normal.any_orthonormal_pair();
        let offsets = [
            tangent * point.spacing,
            bitangent * point.spacing,
            point.normal * (settings.height * 0.5 - settings.radius).max(0.0),
        ];

        let mut failures = Vec::new();
        for offset in offsets {
            for kind in [StepKind::Direction, StepKind::Strength] {
                if let Some([start, end]) = self.bisect(kind, point.foot, point.foot + offset)
                    && !self.is_blocked(point.foot, offset, settings.radius)
                {
                    failures.push(Failure {
                        kind: kind.fault(),
                        position: start.position,
                        severity: kind.severity(start.gravity, end.gravity),
                        cluster_distance,
                        message: self.describe_step(kind, start, end),
                    });
                }
            }
        }
        failures
    }

    /// Returns the two sides of a step on the segment from `start` to `end`, if there is one.
    fn bisect(&self, kind: StepKind, start: Vec3, end: Vec3) -> Option<[Endpoint; 2]> {
        let endpoint = |position: Vec3| Endpoint {
            position,
            gravity: self.sample(position).gravity,
        };
        let severity = |a: Endpoint, b: Endpoint| kind.severity(a.gravity, b.gravity);

        let mut start = endpoint(start);
        let mut end = endpoint(end);
        for _ in 0..MAX_BISECTIONS {
            if severity(start, end) < 1.0 {
                return None;
            }
            if start.position.distance(end.position) < STEP_WIDTH {
                break;
            }
            let middle = endpoint(start.position.midpoint(end.position));
            if severity(start, middle) > severity(middle, end) {
                end = middle;
            } else {
                start = middle;
            }
        }
        Some([start, end])
    }

    fn describe_step(&self, kind: StepKind, start: Endpoint, end: Endpoint) -> String {
        let change = kind.describe(start.gravity, end.gravity);
        let from = self.leading_source_label(start.position);
        let to = self.leading_source_label(end.position);
        if from == to {
            format!("gravity {change} at once, within the pull of {from}")
        } else {
            format!("gravity {change} at once, where {from} gives way to {to}")
        }
    }
}
