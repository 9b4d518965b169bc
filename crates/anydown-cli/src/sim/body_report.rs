//! What `anydown sim` prints for one loose body after one tick.

use std::io::{self, Write};

use anydown::Level;
use anydown::glam::{Quat, Vec3};
use anydown_rapier::Physics;
use serde::Serialize;

use crate::output::format_vector;
use crate::terminal::escape;

/// A loose body's state after one tick.
#[derive(Serialize)]
pub(super) struct BodyReport<'a> {
    name: &'a str,
    position: Vec3,
    rotation: Quat,
    velocity: Vec3,
    /// The angular velocity, in degrees a second.
    spin: Vec3,
    asleep: bool,
}

impl<'a> BodyReport<'a> {
    /// Returns the state of each of the scene's bodies that has a name. A level may have hundreds
    /// that do not.
    pub(super) fn all(physics: &Physics, level: &'a Level) -> Vec<Self> {
        let bodies = level.scene.bodies.iter().enumerate();
        let named = bodies.filter(|(_, body)| !body.name.is_empty());
        let report = |(index, body): (usize, &'a anydown::scene::Body)| {
            let state = physics.body(index)?;
            Some(Self {
                name: &body.name,
                position: state.pose.position,
                rotation: state.pose.rotation,
                velocity: state.velocity,
                spin: state.spin.map(f32::to_degrees),
                asleep: physics.is_asleep(index),
            })
        };
        named.filter_map(report).collect()
    }

    pub(super) fn write_text(&self, tick: u64, out: &mut impl Write) -> io::Result<()> {
        writeln!(
            out,
            "tick {tick:>5}  body `{}`  {:<8}  at {}  {:.2} m/s",
            escape(self.name),
            if self.asleep { "asleep" } else { "awake" },
            format_vector(self.position),
            self.velocity.length(),
        )
    }
}
