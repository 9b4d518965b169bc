//! The characters who drive a fleet's vehicles.

use super::Fleet;
use crate::Level;
use crate::motion::{Button, Character, Events, Input, Settings, Surroundings};
use crate::space::FrameId;
use crate::vehicle::SeatError;

impl Fleet {
    /// Returns the nearest vehicle that `character` could mount at `time`, as for a prompt.
    pub fn within_reach(
        &self,
        character: &Character,
        settings: &Settings,
        level: &Level,
        time: f64,
    ) -> Option<FrameId> {
        let distance_to = |index: usize| {
            let (vehicle, state) = (&self.vehicles[index], &self.states[index]);
            let distance = vehicle.distance_to_seat(state, character, settings, &level.world, time);
            Some((distance.filter(|_| !state.has_driver)?, vehicle.frame()))
        };
        let in_reach = (0..self.vehicles.len()).filter_map(distance_to);
        let (_, nearest) = in_reach.min_by(|a, b| a.0.total_cmp(&b.0))?;
        character.vehicle().is_none().then_some(nearest)
    }

    /// Puts `character` in the seat of a vehicle, from any distance.
    ///
    /// # Errors
    /// Fails if there is no such vehicle, its seat is taken, or the character cannot mount.
    pub fn mount(&mut self, vehicle: FrameId, character: &mut Character) -> Result<(), SeatError> {
        let index = self.index_of(vehicle).ok_or(SeatError::NoVehicle)?;
        self.vehicles[index].mount(&mut self.states[index], character)
    }

    /// Stands a seated character at its vehicle's exit, with the vehicle's velocity.
    ///
    /// # Errors
    /// Fails if the character is not seated, or there is no room.
    pub fn dismount(
        &mut self,
        character: &mut Character,
        settings: &Settings,
        level: &Level,
        time: f64,
    ) -> Result<(), SeatError> {
        let index = self.driven_by(character).ok_or(SeatError::NotSeated)?;
        let (vehicle, state) = (&self.vehicles[index], &mut self.states[index]);
        let outside = level.outside(vehicle.frame());
        vehicle.dismount(state, character, settings, &level.world, &outside, time)
    }

    /// Takes a character's input for the tick that begins at `time`. A press of [`Button::Mount`]
    /// mounts or dismounts if that is possible, and a driver's input becomes its vehicle's controls.
    pub fn drive(
        &mut self,
        character: &mut Character,
        input: &Input,
        settings: &Settings,
        level: &mut Level,
        time: f64,
    ) {
        if input.pressed.contains(Button::Mount) {
            // The states may have been rolled back since the frames last moved.
            self.place_frames(level, time);
            if character.vehicle().is_some() {
                self.dismount(character, settings, level, time).ok();
            } else if let Some(vehicle) = self.within_reach(character, settings, level, time) {
                self.mount(vehicle, character).ok();
            }
        }
        match self.driven_by(character) {
            Some(index) => self.slots[index].controls = Some(self.vehicles[index].controls(input)),
            None if character.vehicle().is_some() => character.teleport(character.position),
            None => {}
        }
    }

    /// Moves a seated character with its vehicle, after [`Self::step`]. Returns the triggers that
    /// it has entered and left. Any other character is left alone.
    pub fn carry(
        &self,
        character: &mut Character,
        settings: &Settings,
        surroundings: &Surroundings<'_>,
    ) -> Events {
        let Some(index) = self.driven_by(character) else {
            return Events::default();
        };
        self.vehicles[index].carry(&self.states[index], character, settings, surroundings)
    }

    fn driven_by(&self, character: &Character) -> Option<usize> {
        self.index_of(character.vehicle()?)
    }
}
