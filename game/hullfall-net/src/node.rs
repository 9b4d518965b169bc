//! The three things that can be run: a game alone, a host on the network, and a guest of one.

use std::net::SocketAddr;
use std::time::Duration;

use crate::invite::{Fingerprint, new_secret};
use crate::quic::Quic;
use crate::wire::{Farewell, Parcel, Peer};
use crate::{Client, Host, Invite, SeatKey, World, tls};

/// Something that is fed packets and the time since it began.
pub trait Node: Send + 'static {
    /// Takes a UDP packet.
    fn receive(&mut self, _now: Duration, _from: SocketAddr, _packet: &[u8]) {}

    /// Does whatever is due.
    fn update(&mut self, now: Duration);

    /// The next UDP packet to send, and where to.
    fn transmit(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        None
    }

    /// Says goodbye, in packets that are ready at once.
    fn close(&mut self, _now: Duration) {}
}

/// A host with one client, and no network between them.
pub struct Solo {
    /// The authority.
    pub host: Host,
    /// The player.
    pub client: Client,
}

impl Solo {
    const PEER: Peer = Peer(0);

    /// A game of `world`.
    pub fn new(world: World, name: &str) -> Self {
        let mut host = Host::new(world.clone());
        let mut client = Client::new(name, host.secret(), new_secret());
        client.offer(world);
        host.expect(Self::PEER, Duration::ZERO);
        Self { host, client }
    }
}

impl Node for Solo {
    fn update(&mut self, now: Duration) {
        self.client.update(now);
        self.client
            .outbox
            .drain(..)
            .for_each(|parcel| self.host.receive(now, Self::PEER, parcel));
        self.host.update(now);
        self.host
            .outbox
            .drain(..)
            .for_each(|(_, parcel)| self.client.receive(now, parcel));
    }
}

/// A host that guests can connect to.
pub struct Server {
    /// The authority.
    pub host: Host,
    quic: Quic,
    address: String,
    fingerprint: Fingerprint,
}

impl Server {
    /// Serves `host` to those who are told that it is at `address`.
    pub fn new(host: Host, address: String) -> Self {
        let (config, fingerprint) = tls::host();
        Self {
            host,
            quic: Quic::new(Some(config)),
            address,
            fingerprint,
        }
    }

    /// What to pass to friends. It changes when a player is removed.
    pub fn invite(&self) -> Invite {
        Invite {
            address: self.address.clone(),
            fingerprint: self.fingerprint,
            secret: self.host.secret(),
        }
    }
}

impl Node for Server {
    fn receive(&mut self, now: Duration, from: SocketAddr, packet: &[u8]) {
        self.quic.receive(now, from, packet);
    }

    fn update(&mut self, now: Duration) {
        self.quic.update(now);
        self.quic
            .peers()
            .for_each(|peer| self.host.expect(peer, now));
        self.quic
            .arrivals
            .drain(..)
            .for_each(|(peer, parcel)| self.host.receive(now, peer, parcel));
        self.host.update(now);
        self.host
            .outbox
            .drain(..)
            .for_each(|(peer, parcel)| self.quic.send(now, peer, parcel));
        self.quic.update(now);
    }

    fn transmit(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        self.quic.packets.pop_front()
    }

    fn close(&mut self, now: Duration) {
        Vec::from_iter(self.quic.peers())
            .into_iter()
            .for_each(|peer| self.quic.send(now, peer, Parcel::Close(Farewell::Closed)));
        self.quic.update(now);
    }
}

/// A client of a host on the network.
pub struct Guest {
    /// The player.
    pub client: Client,
    quic: Quic,
    /// None until the next update connects.
    peer: Option<Peer>,
    host: (SocketAddr, Fingerprint),
    /// Held so that no other game takes it.
    _key: SeatKey,
}

impl Guest {
    /// Joins the game of `invite`, whose address has been found to be `host`, in the seat of `key`.
    pub fn new(invite: &Invite, host: SocketAddr, name: &str, key: SeatKey) -> Self {
        Self {
            client: Client::new(name, invite.secret, key.ticket(&invite.fingerprint)),
            quic: Quic::new(None),
            peer: None,
            host: (host, invite.fingerprint),
            _key: key,
        }
    }

    /// After a farewell, tries again.
    pub fn rejoin(&mut self) {
        if self.client.farewell().is_some() {
            self.client.start_again();
            (self.quic, self.peer) = (Quic::new(None), None);
        }
    }
}

impl Node for Guest {
    fn receive(&mut self, now: Duration, from: SocketAddr, packet: &[u8]) {
        self.client.stats.bytes_received += on_the_wire(packet);
        self.quic.receive(now, from, packet);
    }

    fn update(&mut self, now: Duration) {
        self.peer = self
            .peer
            .or_else(|| self.quic.connect(now, tls::guest(self.host.1), self.host.0));
        let Some(peer) = self.peer else {
            return self
                .client
                .receive(now, Parcel::Close(Farewell::Unreachable));
        };
        self.quic.update(now);
        self.client.stats.round_trip = self.quic.round_trip();
        self.quic
            .arrivals
            .drain(..)
            .for_each(|(_, parcel)| self.client.receive(now, parcel));
        self.client.note_download(now, self.quic.download());
        self.client.update(now);
        self.client
            .outbox
            .drain(..)
            .for_each(|parcel| self.quic.send(now, peer, parcel));
        self.quic.update(now);
    }

    fn transmit(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        self.quic
            .packets
            .pop_front()
            .inspect(|(_, packet)| self.client.stats.bytes_sent += on_the_wire(packet))
    }

    fn close(&mut self, now: Duration) {
        self.peer
            .into_iter()
            .for_each(|peer| self.quic.send(now, peer, Parcel::Close(Farewell::Left)));
        self.quic.update(now);
    }
}

/// With its IPv4 and UDP headers.
fn on_the_wire(packet: &[u8]) -> u64 {
    packet.len() as u64 + 28
}
