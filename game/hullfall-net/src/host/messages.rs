//! Handles what clients send. Anything that is malformed or too frequent is ignored.

use std::time::Duration;

use super::Host;
use crate::protocol::{
    DisconnectReason, InputDatagram, MAX_CHAT_CHARS, Payload, PeerId, ToClient, ToHost, decode,
    sanitize,
};
use crate::world::check_confined;

impl Host {
    pub(crate) fn receive(&mut self, now: Duration, peer: PeerId, payload: Payload) {
        if !self.members.contains_key(&peer) {
            if let Payload::Message(hello) = payload
                && self.pending_connections.remove(&peer).is_some()
            {
                self.receive_hello(peer, &hello);
            }
            return;
        }
        match payload {
            Payload::Close(DisconnectReason::Left) => self.disconnect(peer, DisconnectReason::Left),
            Payload::Close(_) => self.disconnect(peer, DisconnectReason::TimedOut),
            Payload::Datagram(bytes) => self.receive_input(now, peer, &bytes),
            Payload::Message(bytes) => self.receive_message(now, peer, &bytes),
        }
    }

    fn receive_input(&mut self, now: Duration, peer: PeerId, bytes: &[u8]) {
        if let Some(member) = self.members.get_mut(&peer)
            && member.datagram_limiter.try_acquire(now)
            && member.is_in_game()
            && let Some(datagram) = decode::<InputDatagram>(bytes)
        {
            member.inputs.receive(&datagram, self.game.tick());
            if datagram.world_number == self.world_number {
                member.encoder.acknowledge(datagram.ack);
            }
        }
    }

    fn receive_message(&mut self, now: Duration, peer: PeerId, bytes: &[u8]) {
        let Some(member) = self.members.get_mut(&peer) else {
            return;
        };
        let Some(message) = decode(bytes) else {
            return;
        };
        match message {
            ToHost::RequestScene { world_number } => {
                if world_number == self.world_number && !member.has_requested_scene {
                    member.has_requested_scene = true;
                    self.send_scene(peer);
                }
            }
            ToHost::Ready { world_number } => {
                if world_number == self.world_number && !member.is_ready {
                    member.is_ready = true;
                    self.pending_entries.extend(member.pending_join.take());
                    self.seats.mark_played(member.seat);
                    self.send(peer, &self.goals_message());
                }
            }
            ToHost::Loadout(loadout) => member.pending_loadout = Some(loadout),
            ToHost::Choice(choice) => member.pending_choice = Some(choice),
            ToHost::Chat(text) => {
                let text = sanitize(&text, MAX_CHAT_CHARS);
                if member.chat_limiter.try_acquire(now) && !text.is_empty() {
                    let name = member.name.clone();
                    self.broadcast_chat(Some(name), text);
                }
            }
        }
    }

    fn send_scene(&mut self, peer: PeerId) {
        if check_confined(&self.world.bundle).is_err() {
            self.disconnect(peer, DisconnectReason::SceneNotShared);
        } else if self.world.check_size().is_err() {
            self.disconnect(peer, DisconnectReason::SceneTooLarge);
        } else {
            self.send(peer, &ToClient::Scene((*self.world.bundle).clone()));
        }
    }
}
