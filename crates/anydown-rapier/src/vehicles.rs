//! The vehicles of a [`Physics`]. Their solids are ground to rapier, so they shove loose bodies.

use anydown::Level;
use anydown::motion::Button;
use anydown::vehicle::Fleet;

use crate::Physics;

impl Physics {
    /// Returns the level's vehicles.
    pub fn fleet(&self) -> &Fleet {
        &self.fleet
    }

    /// Returns the level's vehicles, to set their states or their controls between ticks.
    pub fn fleet_mut(&mut self) -> &mut Fleet {
        &mut self.fleet
    }

    /// Mounts and dismounts the actors who press [`Button::Mount`], and moves each vehicle and its
    /// frame by its driver's `input`. Call it before [`Self::step`], with the same times.
    ///
    /// An actor that is only shown drives its vehicle too, but does not mount or dismount.
    pub fn step_vehicles(&mut self, level: &mut Level, time: f64, dt: f64) {
        for actor in self.actors.values_mut() {
            let mut input = actor.input;
            if actor.authority.is_shown() {
                input.pressed.set(Button::Mount, false);
            }
            let settings = *actor.settings();
            actor.seat_refusal =
                (self.fleet).drive(&mut actor.character, &input, &settings, level, time);
        }
        self.fleet.step(level, time, dt);
    }
}
