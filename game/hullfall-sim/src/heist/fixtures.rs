//! What changes in a sphere's level: its two gates, and the field in the key objective's chamber.
//! Each is a function of the tick, so a client predicts through a change that it has heard of.

use anydown::field::{Bounds, Layer, Merge};
use anydown::glam::Vec3;
use anydown::space::Motion;
use anydown::{Level, Placement, Pose, Shape, Source};
use anydown_rapier::Physics;
use serde::{Deserialize, Serialize};

use super::{Chamber, Gateway, Layout};
use crate::tuning::{self, DT, ticks};

/// The name of the chamber's source.
const CHAMBER: &str = "chamber";

/// A gate's course. Openness is from 0, shut, to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Door {
    from: f32,
    to: f32,
    start: u64,
    end: u64,
}

impl Door {
    /// At `tick`.
    pub fn openness(&self, tick: f64) -> f32 {
        let part = (tick - self.start as f64) / self.end.saturating_sub(self.start).max(1) as f64;
        self.from + (self.to - self.from) * part.clamp(0.0, 1.0) as f32
    }

    /// It is on its way to being shut at `tick`.
    pub fn is_closing(&self, tick: u64) -> bool {
        self.to < self.from && (self.start..=self.end).contains(&tick)
    }

    /// It is shut at `tick`, and is not about to open.
    pub(crate) fn is_shut(&self, tick: u64) -> bool {
        self.to == 0.0 && tick >= self.end
    }

    /// Sets off from wherever it is at `tick`, and takes `seconds`.
    pub(super) fn send(&mut self, to: f32, tick: u64, seconds: f32) {
        *self = Self {
            from: self.openness(tick as f64),
            to,
            start: tick,
            end: tick + ticks(seconds),
        };
    }

    fn still(openness: f32) -> Self {
        Self {
            from: openness,
            to: openness,
            start: 0,
            end: 0,
        }
    }

    fn at(self, tick: u64) -> Self {
        if (self.start..self.end).contains(&tick) {
            self
        } else {
            Self::still(self.openness(tick as f64))
        }
    }

    fn placement(&self, gateway: &Gateway) -> Placement {
        let seconds = self.end.saturating_sub(self.start).max(1) as f64 * DT;
        let rate = f64::from(self.to - self.from) / seconds;
        let at_time_zero = f64::from(self.from) - rate * self.start as f64 * DT;
        Placement::from(gateway.pose(at_time_zero as f32))
            .moving(Motion::default().velocity(gateway.travel * rate as f32))
    }
}

/// One of the six ways along a chamber's axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Way(u8);

impl Way {
    /// Toward the floor.
    pub const DOWN: Self = Self(4);

    /// All six.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..6).map(Self)
    }

    /// The one nearest to a direction in the chamber's frame.
    pub fn nearest(direction: Vec3) -> Self {
        let along = |way: &Self| way.vector().dot(direction);
        Self::all()
            .max_by(|a, b| along(a).total_cmp(&along(b)))
            .unwrap_or(Self::DOWN)
    }

    /// In the chamber's frame.
    pub fn vector(self) -> Vec3 {
        Vec3::AXES[usize::from(self.0 % 3)] * if self.0 < 3 { 1.0 } else { -1.0 }
    }
}

/// The gravity that a chamber imposes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Pull {
    /// None.
    #[default]
    Off,
    /// The puzzle's, toward a wall.
    Switch(Way),
    /// The boss's, toward a wall.
    Heave(Way),
    /// The boss's, toward a point.
    Well(Vec3),
}

impl Pull {
    pub(super) fn source(self, chamber: &Chamber) -> Source {
        let toward = |way: Way, strength: f32| {
            let floor = chamber
                .pose
                .then(&Pose::at(Vec3::NEG_Y * (chamber.half.y + 1.0)));
            Source::new(CHAMBER, Shape::Plane)
                .placed(floor)
                .direction(way.vector())
                .strength(strength)
        };
        let source = match self {
            Self::Off => toward(Way::DOWN, 0.0),
            Self::Switch(way) => toward(way, tuning::CHAMBER_PULL),
            Self::Heave(way) => toward(way, tuning::HEAVE.0),
            Self::Well(point) => Source::new(CHAMBER, Shape::sphere(0.2))
                .placed(Pose {
                    position: point,
                    ..chamber.pose
                })
                .strength(tuning::WELL.0),
        };
        let middle = Pose::at(source.placement.pose.to_local(chamber.pose.position));
        let mut source = source
            .above([Layer::constant()])
            .bounds(Bounds::new(
                Shape::cuboid(chamber.half * 2.0 + 0.4),
                middle,
                0.0,
            ))
            .tier(
                2,
                Merge::Override {
                    within: 180.0,
                    feather: 0.0,
                },
            );
        source.enabled = self != Self::Off;
        source
    }
}

/// The courses of the gates and the field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fixtures {
    /// The way in.
    pub entry: Door,
    /// The way out.
    pub exit: Door,
    /// The exit of the sphere before.
    pub behind: Door,
    /// What the chamber imposes, or is about to.
    pub pull: Pull,
    /// The ticks from which and until which it does.
    pub pull_ticks: (u64, u64),
    pull_before: Pull,
}

impl Fixtures {
    /// What the chamber imposes in `tick`.
    pub fn pull_at(&self, tick: u64) -> Pull {
        match self.pull_ticks {
            (from, _) if tick < from => self.pull_before,
            (_, until) if tick < until => self.pull,
            _ => Pull::Off,
        }
    }

    pub(super) fn schedule(&mut self, pull: Pull, now: u64, pull_ticks: (u64, u64)) {
        *self = Self {
            pull_before: self.pull_at(now),
            pull,
            pull_ticks,
            ..*self
        };
    }

    /// For the sphere this many after the present one.
    pub(super) fn setting(&self, after: isize, tick: u64) -> Setting {
        match after {
            0 => Setting {
                doors: [self.entry.at(tick), self.exit.at(tick)],
                pull: self.pull_at(tick),
            },
            -1 => Setting {
                doors: [Door::default(), self.behind.at(tick)],
                pull: Pull::Off,
            },
            _ => Setting::default(),
        }
    }
}

/// How one sphere's gates and field are. A level is made with the default: all shut and off.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Setting {
    /// The entry, and the exit.
    pub doors: [Door; 2],
    /// What the chamber imposes.
    pub pull: Pull,
}

impl Setting {
    /// Changes `level`, which is as `old` says. What has no meaning is left out.
    pub(crate) fn apply(
        &self,
        old: &Self,
        layout: &Layout,
        level: &mut Level,
        physics: &mut Physics,
    ) {
        for ((door, old), gateway) in self.doors.iter().zip(&old.doors).zip(&layout.gates) {
            if door != old
                && level
                    .place_solid(gateway.solid, door.placement(gateway))
                    .is_ok()
            {
                physics.follow_solid(level, gateway.solid);
            }
        }
        if let Some(id) = level.field.find(CHAMBER).filter(|_| self.pull != old.pull) {
            _ = level.field.replace(id, self.pull.source(&layout.chamber));
        }
    }
}
