//! All the vehicles of a level, with their frames and their drivers.

mod drivers;
mod tick;
mod warp;

use self::tick::Slot;
use super::{Controls, Vehicle, VehicleState};
use crate::Level;
use crate::space::FrameId;

/// The vehicles of a level, in the order of its scene. A tick has these steps:
///
/// 1. Call [`Self::drive`] for each character, or [`Self::set_controls`] for an autopilot.
/// 2. Call [`Self::step`], which moves the vehicles and their frames.
/// 3. Call [`Self::carry`] for each character, and step the characters as usual.
///
/// Between ticks, [`Self::states`] is the whole state. To roll back or to load a game, set them.
#[derive(Clone, Debug, Default)]
pub struct Fleet {
    vehicles: Vec<Vehicle>,
    states: Vec<VehicleState>,
    /// The working memory of each vehicle.
    slots: Vec<Slot>,
    /// The indices of the vehicles, in the order in which they move.
    order: Vec<usize>,
}

impl Fleet {
    /// Creates the fleet of the vehicles in `level`. Each begins where its start is at the time of
    /// the first tick.
    pub fn new(level: &Level) -> Self {
        let mut fleet = Self::default();
        for vehicle in &level.scene.vehicles {
            fleet.add(vehicle.clone(), vehicle.start(0.0));
        }
        fleet
    }

    /// Adds a vehicle, in place of any with the same name. For its solids to move with it, the
    /// level must have its frame in `scene.frames`.
    pub fn add(&mut self, vehicle: Vehicle, state: VehicleState) {
        self.remove(vehicle.frame());
        self.vehicles.push(vehicle);
        self.states.push(state);
        self.slots.push(Slot::default());
        self.order.push(self.order.len());
    }

    /// Removes a vehicle, and returns its state. Its frame keeps its velocity, and its solids stay
    /// in the level. [`Self::drive`] unseats its driver.
    pub fn remove(&mut self, vehicle: FrameId) -> Option<VehicleState> {
        let index = self.index_of(vehicle)?;
        self.vehicles.remove(index);
        self.slots.remove(index);
        self.order.retain(|&other| other < self.vehicles.len());
        Some(self.states.remove(index))
    }

    /// Returns the vehicles.
    pub fn vehicles(&self) -> &[Vehicle] {
        &self.vehicles
    }

    /// Returns the state of each vehicle.
    pub fn states(&self) -> &[VehicleState] {
        &self.states
    }

    /// Returns the state of each vehicle, to change between ticks.
    pub fn states_mut(&mut self) -> &mut [VehicleState] {
        &mut self.states
    }

    /// Returns the place of a vehicle in [`Self::vehicles`] and [`Self::states`].
    pub fn index_of(&self, vehicle: FrameId) -> Option<usize> {
        (self.vehicles.iter()).position(|other| other.frame() == vehicle)
    }

    /// Returns the state of a vehicle.
    pub fn state(&self, vehicle: FrameId) -> Option<&VehicleState> {
        Some(&self.states[self.index_of(vehicle)?])
    }

    /// Returns the state of a vehicle, to change between ticks.
    pub fn state_mut(&mut self, vehicle: FrameId) -> Option<&mut VehicleState> {
        let index = self.index_of(vehicle)?;
        Some(&mut self.states[index])
    }

    /// Sets the controls of a vehicle for the next tick only. They replace those from an earlier
    /// call, or from [`Self::drive`].
    pub fn set_controls(&mut self, vehicle: FrameId, controls: Controls) {
        if let Some(index) = self.index_of(vehicle) {
            self.slots[index].controls = Some(controls);
        }
    }

    /// Puts each vehicle's frame where its state says that it is at `time`. [`Self::step`] does
    /// this first, so call it only to query the level after you have set the states.
    pub fn place_frames(&mut self, level: &mut Level, time: f64) {
        for (vehicle, state) in self.vehicles.iter().zip(&mut self.states) {
            let has_not_started = !state.is_placed && state.moving() == vehicle.start.at_time(0.0);
            if has_not_started {
                state.teleport(vehicle.start.at_time(time));
            }
            if state.sanitize() {
                // A vehicle whose frame is not in the level still moves, with nothing on it.
                level
                    .place_frame(vehicle.frame(), state.moving(), time)
                    .ok();
            }
        }
    }
}
