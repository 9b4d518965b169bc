//! Black holes: triggers that swallow whatever enters them, and whose pull may pulse.

use anydown::field::SourceId;
use anydown::glam::Vec3;
use anydown::scene::Trigger;
use anydown::{Level, Scene};

use crate::tuning::{BLACK_HOLE_PULSE_DEPTH, BLACK_HOLE_PULSE_PERIOD, DT};

/// The tag of a trigger that is a black hole. Its text, if it has any, names the source that pulses.
pub(crate) const TAG: &str = "black_hole";

/// Returns the scene's black holes.
pub fn black_holes(scene: &Scene) -> impl Iterator<Item = &Trigger> {
    scene.triggers.iter().filter(|trigger| trigger.tag == TAG)
}

/// Returns the factor on a black hole's strength at `time`. It is a smoothed triangle wave.
pub fn black_hole_pulse(time: f64) -> f32 {
    let phase = (time / BLACK_HOLE_PULSE_PERIOD).fract() as f32;
    let ramp = 1.0 - (2.0 * phase - 1.0).abs();
    let eased = ramp * ramp * (3.0 - 2.0 * ramp);
    1.0 + BLACK_HOLE_PULSE_DEPTH * (2.0 * eased - 1.0)
}

/// Returns whether a black hole touches the straight path between two points.
pub(crate) fn swallows(scene: &Scene, from: Vec3, to: Vec3, time: f64) -> bool {
    /// The most metres between the points that are tested.
    const SPACING: f32 = 0.5;
    /// The most points that are tested.
    const MAX_POINTS: f32 = 16.0;
    let count = (from.distance(to) / SPACING).ceil().clamp(1.0, MAX_POINTS);
    let point = |index: u32| to.lerp(from, index as f32 / count);
    black_holes(scene).any(|hole| (0..count as u32).any(|index| hole.contains(point(index), time)))
}

/// A source whose strength pulses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pulse {
    source: SourceId,
    /// The strength that the scene gives it, in m/s².
    mean_strength: f32,
}

impl Pulse {
    /// Returns the sources that the level's black holes name.
    pub(crate) fn find_all(level: &Level) -> Vec<Self> {
        let find = |hole: &Trigger| {
            let source = level.field.find(&hole.text)?;
            Some(Self {
                source,
                mean_strength: level.field.source(source)?.strength,
            })
        };
        black_holes(&level.scene).filter_map(find).collect()
    }

    /// Sets the source's strength for `tick`.
    pub(crate) fn apply(self, level: &mut Level, tick: u64) {
        let strength = self.mean_strength * black_hole_pulse(tick as f64 * DT);
        _ = level.field.set_strength(self.source, strength);
    }
}
