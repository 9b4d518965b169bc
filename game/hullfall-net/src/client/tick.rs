//! Runs the client's ticks. Each one does this:
//!
//! 1. Takes the player's controls, and stamps them with the view's delay for lag compensation.
//! 2. Steps the prediction.
//! 3. Builds the view of the tick, and queues its predicted events.
//! 4. Sends the input to the host.

use std::time::Duration;

use super::clock::to_ticks;
use super::prediction::MAX_HISTORY_TICKS;
use super::{Client, ClientEvent, Frame};
use crate::Controls;
use crate::protocol::{InputDatagram, Payload};

impl Client {
    /// Runs every tick that is due at `now`.
    pub(crate) fn update(&mut self, now: Duration) {
        if self.disconnect_reason.is_some() {
            return;
        }
        self.disconnect_if_stalled(now);
        self.enter_world_if_loaded();
        let local_time = to_ticks(now);
        let Some(due_tick) = self.clocks.prediction_tick(local_time) else {
            return;
        };
        while let Some(prediction) = self.prediction()
            && prediction.tick as f64 <= due_tick
        {
            let tick = prediction.tick;
            let ticks_overdue = due_tick - tick as f64;
            if ticks_overdue > MAX_HISTORY_TICKS as f64 {
                // After so long a sleep, the next snapshot is the quicker way to catch up.
                return;
            }
            self.run_tick(local_time, tick, ticks_overdue);
            if let Some(mut autopilot) = self.autopilot.take() {
                autopilot.update(self);
                self.autopilot = Some(autopilot);
            }
        }
    }

    fn run_tick(&mut self, local_time: f64, tick: u64, ticks_overdue: f64) {
        let Some(interpolation_tick) = self.clocks.interpolation_tick(local_time - ticks_overdue)
        else {
            return;
        };
        // The ticks that catch up from a first snapshot get no input, because it would arrive too
        // late.
        let is_catching_up = !self.input_history.ends_before(tick) && ticks_overdue >= 1.0;
        if is_catching_up {
            self.predict_tick(tick, Controls::default(), interpolation_tick);
            return;
        }
        let view_delay = (tick as f64 - interpolation_tick + 1.0).round() as u8;
        let controls = self.input_queue.pop();
        let Some(prediction) = self.prediction() else {
            return;
        };
        let character = &prediction.actor().character;
        let mut controls = controls.for_sending(character, view_delay);
        if character.vehicle().is_none()
            && let Some(index) = prediction.carrier
        {
            let drawn = prediction.vehicles.drawn(prediction.physics.fleet());
            controls = controls.aboard(index as u8, drawn[index].pose.rotation);
        }
        self.predict_tick(tick, controls, interpolation_tick);
        self.send_input(local_time, tick, controls);
    }

    fn predict_tick(&mut self, tick: u64, controls: Controls, interpolation_tick: f64) {
        let Some(seat) = self.seat else {
            return;
        };
        let Some(replica) = &mut self.replica else {
            return;
        };
        let Some(prediction) = &mut replica.prediction else {
            return;
        };
        let weapon_action = prediction.advance(controls);
        let heist = replica
            .heist
            .advance(prediction, weapon_action, interpolation_tick);
        let view = replica
            .presentation
            .advance(seat, prediction, interpolation_tick, heist);
        let arena = replica.presentation.arena.clone();
        self.frame = Some(Frame::next(self.frame.take(), arena, view, replica.run_id));

        let movement_events = prediction.actor().events().clone();
        for &event in movement_events.iter() {
            self.push_event(ClientEvent::Movement(event));
        }
        if let Some(action) = weapon_action {
            self.push_event(ClientEvent::Weapon {
                event: action.event,
                aim: action.aim,
                tick,
            });
        }
    }

    fn send_input(&mut self, local_time: f64, tick: u64, controls: Controls) {
        let Some(replica) = &self.replica else {
            return;
        };
        self.input_history.push(tick, controls, local_time);
        let is_lossy = self.clocks.is_lossy(local_time);
        self.outbox.push(Payload::datagram(&InputDatagram {
            world_number: replica.world_number,
            ack: replica.newest_snapshot_tick(),
            newest_tick: tick,
            controls: self.input_history.redundant_controls(tick, is_lossy),
        }));
    }
}
