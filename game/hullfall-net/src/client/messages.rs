//! Handles what the host sends. A host is not trusted to send valid data or harmless text.

use std::time::Duration;

use super::clock::to_ticks;
use super::loading::HostWorld;
use super::{Client, ClientEvent};
use crate::protocol::{
    DisconnectReason, MAX_CHAT_CHARS, MAX_DISPLAY_NAME_CHARS, NO_SNAPSHOT, Payload,
    SNAPSHOT_INTERVAL, Snapshot, ToClient, decode, sanitize,
};

impl Client {
    pub(crate) fn receive(&mut self, now: Duration, payload: Payload) {
        match payload {
            // Only the client itself may give this reason, whose text is shown to the player.
            Payload::Close(DisconnectReason::InvalidScene(_)) => {
                self.disconnect(DisconnectReason::ProtocolError);
            }
            Payload::Close(reason) => self.disconnect(reason),
            Payload::Datagram(bytes) => {
                if let Some(snapshot) = decode(&bytes) {
                    self.receive_snapshot(now, &snapshot);
                }
            }
            Payload::Message(bytes) => match decode(&bytes) {
                Some(message) => self.receive_message(now, message),
                None => self.disconnect(DisconnectReason::ProtocolError),
            },
        }
    }

    fn receive_message(&mut self, now: Duration, message: ToClient) {
        match message {
            ToClient::Welcome(seat) => self.seat = Some(seat),
            ToClient::Secret(secret) => self.secret = secret,
            ToClient::World { number, id, run_id } => {
                self.record_progress(now);
                self.change_world(HostWorld { number, id, run_id });
            }
            ToClient::Scene(bundle) => self.load_scene(bundle),
            ToClient::Roster(mut roster) => {
                for (_, name) in &mut roster {
                    *name = sanitize(name, MAX_DISPLAY_NAME_CHARS);
                }
                self.roster = roster;
            }
            ToClient::Goals(goals) => self.goals = goals,
            ToClient::Event(event) => self.push_event(ClientEvent::Game(event)),
            ToClient::Chat { from, text } => self.push_event(ClientEvent::Chat {
                from: from.map(|name| sanitize(&name, MAX_DISPLAY_NAME_CHARS)),
                text: sanitize(&text, MAX_CHAT_CHARS),
            }),
        }
    }

    fn receive_snapshot(&mut self, now: Duration, snapshot: &Snapshot) {
        let local_time = to_ticks(now);
        let Some(replica) = &mut self.replica else {
            return;
        };
        if snapshot.world_number != replica.world_number {
            return;
        }
        // After a stall the clock may have been set far back. Waiting for it would freeze the
        // player.
        if let Some(prediction) = &mut replica.prediction
            && self.clocks.is_far_before(prediction.tick, local_time)
        {
            prediction.clear_history();
            self.input_history.clear();
        }
        let previous_tick = replica.newest_snapshot_tick();
        let Some(seat) = self.seat else {
            return;
        };
        if replica.apply(seat, snapshot, &mut self.stats).is_err() {
            return;
        }

        if previous_tick == NO_SNAPSHOT || snapshot.input_timing.is_some() {
            self.record_progress(now);
        }
        for &event in &snapshot.combat_events {
            self.push_event(ClientEvent::Combat(event));
        }
        self.count_snapshot(local_time, previous_tick, snapshot.tick);
        self.synchronise_clocks(local_time, snapshot);
    }

    /// Counts the snapshot of `tick`, and those that were lost since `previous_tick`.
    fn count_snapshot(&mut self, local_time: f64, previous_tick: u64, tick: u64) {
        self.stats.snapshots += 1;
        let lost = ((tick - previous_tick) / SNAPSHOT_INTERVAL).saturating_sub(1);
        if previous_tick != NO_SNAPSHOT && lost > 0 {
            self.stats.snapshots_lost += lost;
            self.clocks.record_loss(local_time);
        }
    }

    fn synchronise_clocks(&mut self, local_time: f64, snapshot: &Snapshot) {
        self.clocks
            .record_snapshot(local_time, snapshot.tick, self.stats.round_trip);
        if let Some(timing) = snapshot.input_timing
            && let Some(sent_at) = self.input_history.sent_at(timing.tick)
        {
            self.clocks.record_input_timing(local_time, timing, sent_at);
        }
    }
}
