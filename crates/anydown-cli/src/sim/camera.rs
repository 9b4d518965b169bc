//! The camera of one character of a script.

use std::io::{self, Write};

use anydown::formats::CameraInput;
use anydown::glam::Vec3;
use anydown::motion::{CameraRig, CameraSettings, Character, Input};
use anydown::{Invalid, Level};
use anydown_rapier::{ActorId, Physics};
use serde::Serialize;

use crate::output::format_vector;

/// The field of view that zones blend from, in degrees.
const USUAL_FIELD_OF_VIEW: f32 = 60.0;

pub(super) struct Camera {
    rig: CameraRig,
    /// The settings on foot.
    settings: CameraSettings,
}

/// The camera after one tick.
#[derive(Clone, Copy, Serialize)]
pub(super) struct CameraReport {
    position: Vec3,
    /// The direction of the view.
    aim: Vec3,
    /// The direction that is up on the screen.
    up: Vec3,
    field_of_view: f32,
}

impl Camera {
    pub(super) fn new(settings: CameraSettings) -> Result<Self, Invalid> {
        Ok(Self {
            rig: CameraRig::new(settings)?,
            settings,
        })
    }

    /// Turns the view for one tick, and puts the stick into the input of `character`.
    pub(super) fn steer(
        &mut self,
        character: &Character,
        wish: CameraInput,
        input: &mut Input,
        dt: f64,
    ) {
        let look = wish.look * dt as f32;
        self.rig.look(look.x, look.y);
        let Some(stick) = wish.stick else {
            return;
        };
        if character.vehicle().is_some() {
            input.movement = stick;
            input.aim = Some(self.rig.aim());
        } else {
            let steered = self.rig.steer(stick);
            input.movement = steered.movement;
            input.heading = steered.heading;
        }
    }

    /// Follows the character, or the vehicle that it drives, to the end of a tick at `time`.
    pub(super) fn follow(
        &mut self,
        physics: &Physics,
        actor: ActorId,
        level: &Level,
        time: f64,
        dt: f64,
    ) -> Result<CameraReport, Invalid> {
        let character = &physics[actor].character;
        let fleet = physics.fleet();
        let mut vehicles = fleet.vehicles().iter().zip(fleet.states());
        let driven = vehicles.find(|(vehicle, _)| character.vehicle() == Some(vehicle.frame()));
        let pose = if let Some((vehicle, state)) = driven {
            self.rig
                .set_settings(vehicle.camera_settings(self.settings))?;
            self.rig.follow_vehicle(vehicle, state, level, time, dt)
        } else {
            self.rig.set_settings(self.settings)?;
            self.rig.follow(
                character,
                physics[actor].settings(),
                &level.surroundings(time, dt),
            )
        };
        Ok(CameraReport {
            position: pose.position,
            aim: self.rig.aim(),
            up: pose.rotation * Vec3::Y,
            field_of_view: self.rig.field_of_view(USUAL_FIELD_OF_VIEW),
        })
    }
}

impl CameraReport {
    pub(super) fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let position = format_vector(self.position);
        write!(
            out,
            "  camera at {position}  aim {}",
            format_vector(self.aim)
        )
    }
}
