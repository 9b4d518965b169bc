//! Admits clients, disconnects them, and keeps everyone's roster up to date.

use std::time::Duration;

use hullfall_sim::{PlayerId, RULES};

use super::Host;
use super::member::Member;
use super::seats::SeatAssignment;
use crate::crypto::{constant_time_eq, new_secret};
use crate::protocol::{
    DisconnectReason, Hello, MAX_NAME_CHARS, PROTOCOL_VERSION, Payload, PeerId, ToClient, decode,
    sanitize,
};
use crate::recording::Entry;

/// A connection that sends no hello within this time is closed.
const HELLO_TIMEOUT: Duration = Duration::from_secs(10);
/// The name of a player who asks for an empty one.
const DEFAULT_NAME: &str = "Player";

impl Host {
    /// Starts to wait for a hello from `peer`, if the connection is new.
    pub(crate) fn register_connection(&mut self, peer: PeerId, now: Duration) {
        if !self.members.contains_key(&peer) {
            self.pending_connections.entry(peer).or_insert(now);
        }
    }

    pub(super) fn close_silent_connections(&mut self, now: Duration) {
        let expired = self
            .pending_connections
            .extract_if(.., |_, since| now > *since + HELLO_TIMEOUT);
        for (peer, _) in expired {
            self.outbox
                .push((peer, Payload::Close(DisconnectReason::Stalled)));
        }
    }

    /// Answers a connection's first message.
    pub(super) fn receive_hello(&mut self, peer: PeerId, bytes: &[u8]) {
        let assignment = self
            .check_hello(bytes)
            .and_then(|hello| self.assign_seat(&hello));
        match assignment {
            Ok(assignment) => self.admit(peer, assignment),
            Err(reason) => self.outbox.push((peer, Payload::Close(reason))),
        }
    }

    /// Decodes a hello, and checks its versions and its secret.
    fn check_hello(&self, bytes: &[u8]) -> Result<Hello, DisconnectReason> {
        if decode::<u32>(bytes) != Some(PROTOCOL_VERSION) {
            return Err(DisconnectReason::VersionMismatch);
        }
        let hello: Hello = decode(bytes).ok_or(DisconnectReason::ProtocolError)?;
        if hello.rules != RULES {
            return Err(DisconnectReason::VersionMismatch);
        }
        if !constant_time_eq(&hello.secret, &self.secret) {
            return Err(DisconnectReason::OutdatedInvite);
        }
        Ok(hello)
    }

    fn assign_seat(&mut self, hello: &Hello) -> Result<SeatAssignment, DisconnectReason> {
        // A player may be back before the host has noticed that their last connection is dead.
        if let Some(seat) = self.seats.owned_by(&hello.ticket)
            && let Some((&old_peer, _)) =
                self.members.iter().find(|(_, member)| member.seat == seat)
        {
            self.disconnect(old_peer, DisconnectReason::Replaced);
        }
        let mut name = sanitize(&hello.name, MAX_NAME_CHARS);
        if name.is_empty() {
            name = DEFAULT_NAME.to_owned();
        }
        self.seats
            .assign(hello.ticket, name, self.game.tick())
            .ok_or(DisconnectReason::GameFull)
    }

    fn admit(&mut self, peer: PeerId, assignment: SeatAssignment) {
        let SeatAssignment { seat, name, .. } = assignment;
        let join = if assignment.is_rejoining {
            self.announce(&format!("{name} is back"));
            Entry::Rejoin(seat)
        } else {
            self.announce(&format!("{name} joined"));
            Entry::Join(seat)
        };
        self.members.insert(peer, Member::new(seat, name, join));
        self.send(peer, &ToClient::Welcome(seat));
        self.send(peer, &self.world_message());
        self.broadcast_roster();
    }

    pub(super) fn disconnect(&mut self, peer: PeerId, reason: DisconnectReason) {
        let Some(member) = self.members.remove(&peer) else {
            return;
        };
        let verb = match reason {
            DisconnectReason::Left => "left",
            DisconnectReason::Removed => "was removed",
            _ => "dropped",
        };
        let has_dropped = reason != DisconnectReason::Left;
        self.seats
            .vacate(member.seat, self.game.tick(), has_dropped);
        self.outbox.push((peer, Payload::Close(reason)));
        self.pending_entries.push(Entry::Leave(member.seat));
        self.announce(&format!("{} {verb}", member.name));
        self.broadcast_roster();
    }

    /// Removes the player called `name`, and changes the invite so that they cannot come back.
    ///
    /// Returns whether there was such a player.
    pub fn kick(&mut self, name: &str) -> bool {
        let Some((&peer, member)) = self.members.iter().find(|(_, member)| member.name == name)
        else {
            return false;
        };
        self.seats.clear(member.seat);
        self.disconnect(peer, DisconnectReason::Removed);
        self.secret = new_secret();
        self.broadcast(&ToClient::Secret(self.secret));
        true
    }

    /// Returns the seat and the name of every admitted player, in the order of their seats.
    pub fn roster(&self) -> Vec<(PlayerId, String)> {
        let mut roster: Vec<_> = self
            .members
            .values()
            .map(|member| (member.seat, member.name.clone()))
            .collect();
        roster.sort();
        roster
    }

    fn broadcast_roster(&mut self) {
        self.broadcast(&ToClient::Roster(self.roster()));
    }
}
