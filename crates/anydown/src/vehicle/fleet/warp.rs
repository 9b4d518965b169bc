//! Teleporting a vehicle or a frame, with the vehicles that are aboard it.

use super::Fleet;
use crate::space::{FrameId, Moving};
use crate::vehicle::{Vehicle, VehicleState};
use crate::{Invalid, Level, Warp};

impl Fleet {
    /// Does what [`Level::warp_frame`] does, for a vehicle or for any other frame. The vehicles that
    /// are aboard go along, with their drivers and passengers.
    ///
    /// # Errors
    /// Fails if there is no such frame, or `to` is invalid or out of range. Nothing is then moved.
    pub fn warp_frame(
        &mut self,
        level: &mut Level,
        frame: FrameId,
        to: Moving,
        time: f64,
        carry: impl FnOnce(&Warp<'_>),
    ) -> Result<(), Invalid> {
        self.place_frames(level, time);
        level.warp_frame(frame, to, time, |warp| {
            let mut frames = vec![frame];
            while let Some(vehicle) = self.find_aboard(&warp.of_frames(&frames)) {
                frames.push(vehicle);
            }
            carry(&warp.of_frames(&frames));
            for vehicle in frames {
                if let Some(state) = self.state_mut(vehicle) {
                    state.transfer(warp.transfer());
                }
            }
        })?;
        self.place_frames(level, time);
        Ok(())
    }

    /// Returns a vehicle that is aboard, and that `warp` does not move yet.
    fn find_aboard(&self, warp: &Warp<'_>) -> Option<FrameId> {
        let is_aboard = |(vehicle, state): &(&Vehicle, &VehicleState)| {
            let center = state.pose.to_world(vehicle.settings.hull.bounds().center());
            let warp = warp.channel(vehicle.settings.channel.as_deref());
            state
                .ground
                .is_some_and(|ground| warp.moves_surface(ground))
                || warp.contains_outside(center, Some(vehicle.frame()))
        };
        let all = self.vehicles.iter().zip(&self.states);
        let mut others = all.filter(|(vehicle, _)| !warp.moves_frame(vehicle.frame()));
        others.find(is_aboard).map(|(vehicle, _)| vehicle.frame())
    }
}
