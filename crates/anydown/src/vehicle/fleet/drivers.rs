//! The characters who drive a fleet's vehicles.

use super::Fleet;
use crate::Level;
use crate::motion::{Button, Character, Event, Events, Input, Reason, Settings, Surroundings};
use crate::space::FrameId;
use crate::vehicle::{SeatError, Vehicle};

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
    ///
    /// Returns the event of a press that was refused, unless the fleet has no vehicles.
    pub fn drive(
        &mut self,
        character: &mut Character,
        input: &Input,
        settings: &Settings,
        level: &mut Level,
        time: f64,
    ) -> Option<Event> {
        let mut refusal = None;
        if input.pressed.contains(Button::Mount) && !self.vehicles.is_empty() {
            // The states may have been rolled back since the frames last moved.
            self.place_frames(level, time);
            refusal = self.toggle_seat(character, settings, level, time);
        }
        match self.driven_by(character) {
            Some(index) => self.slots[index].controls = Some(self.vehicles[index].controls(input)),
            None if character.vehicle().is_some() => character.teleport(character.position),
            None => {}
        }
        refusal
    }

    /// Mounts or dismounts. Returns an event if that is not possible.
    fn toggle_seat(
        &mut self,
        character: &mut Character,
        settings: &Settings,
        level: &Level,
        time: f64,
    ) -> Option<Event> {
        if character.vehicle().is_some() {
            let error = self.dismount(character, settings, level, time).err()?;
            let reason = Reason::NoRoom;
            return (error == SeatError::NoRoom).then_some(Event::DismountRefused { reason });
        }
        let standing = *character;
        let is_near = |(vehicle, state): (&Vehicle, _)| {
            (vehicle.distance_to_seat(state, &standing, settings, &level.world, time)).is_some()
        };
        let reason = match self.within_reach(character, settings, level, time) {
            Some(vehicle) if self.mount(vehicle, character).is_ok() => return None,
            Some(_) => Reason::KnockedDown,
            None if self.vehicles.iter().zip(&self.states).any(is_near) => Reason::Occupied,
            None => Reason::OutOfReach,
        };
        Some(Event::MountRefused { reason })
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
