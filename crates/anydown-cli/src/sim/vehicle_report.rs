//! What `anydown sim` prints for one vehicle after one tick.

use std::io::{self, Write};

use anydown::Level;
use anydown::glam::Vec3;
use anydown::vehicle::{Fleet, Vehicle, VehicleKind, VehicleState};
use serde::Serialize;

use crate::output::{format_vector, variant_name};
use crate::terminal::escape;

/// A vehicle's state after one tick.
#[derive(Serialize)]
pub(super) struct VehicleReport<'a> {
    name: &'a str,
    kind: VehicleKind,
    position: Vec3,
    velocity: Vec3,
    up: Vec3,
    facing: Vec3,
    /// The angular velocity, in degrees a second.
    spin: Vec3,
    state: Support,
    /// The tag of the ground under it.
    surface: Option<&'a str>,
    /// The speed of the hardest hit on the hull, in m/s.
    impact: f32,
}

/// What holds a vehicle up.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Support {
    Parked,
    Grounded,
    Airborne,
}

impl<'a> VehicleReport<'a> {
    pub(super) fn all(fleet: &'a Fleet, level: &'a Level) -> Vec<Self> {
        let vehicles = fleet.vehicles().iter().zip(fleet.states());
        vehicles
            .map(|(vehicle, state)| Self::new(vehicle, state, level))
            .collect()
    }

    fn new(vehicle: &'a Vehicle, state: &VehicleState, level: &'a Level) -> Self {
        let ground = state.ground.and_then(|surface| level.solid(surface));
        Self {
            name: vehicle.name(),
            kind: vehicle.kind(),
            position: state.pose.position,
            velocity: state.velocity,
            up: state.pose.rotation * Vec3::Y,
            facing: state.pose.rotation * Vec3::NEG_Z,
            spin: state.spin.map(f32::to_degrees),
            state: match state.ground {
                _ if state.is_parked() => Support::Parked,
                Some(_) => Support::Grounded,
                None => Support::Airborne,
            },
            surface: ground
                .map(|solid| solid.tag.as_str())
                .filter(|tag| !tag.is_empty()),
            impact: state.impact,
        }
    }

    /// Returns whether the vehicle hit something.
    pub(super) fn is_eventful(&self) -> bool {
        self.impact > 0.0
    }

    pub(super) fn write_text(&self, tick: u64, out: &mut impl Write) -> io::Result<()> {
        write!(
            out,
            "tick {tick:>5}  {} `{}`  {:<8}  at {}  up {}  facing {}  {:.2} m/s",
            variant_name(self.kind),
            escape(self.name),
            variant_name(self.state),
            format_vector(self.position),
            format_vector(self.up),
            format_vector(self.facing),
            self.velocity.length(),
        )?;
        if let Some(tag) = self.surface {
            write!(out, "  on `{}`", escape(tag))?;
        }
        if self.is_eventful() {
            write!(out, "  impact ({:.1} m/s)", self.impact)?;
        }
        writeln!(out)
    }
}
