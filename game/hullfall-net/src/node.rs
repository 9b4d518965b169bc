//! The three things that can be run: a single-player game, a server, and a guest of a server.

use std::net::SocketAddr;
use std::time::Duration;

use crate::crypto::new_secret;
use crate::invite::Fingerprint;
use crate::protocol::{DisconnectReason, Payload, PeerId};
use crate::transport::{Quic, QuicSeed, tls};
use crate::{Client, Host, Invite, SeatKey, World};

/// The size of a packet's IPv4 and UDP headers together.
const HEADER_BYTES: u64 = 28;

/// A state machine that is given UDP packets, and the time since it started.
pub trait Node: Send + 'static {
    /// Handles a UDP packet.
    fn receive(&mut self, _now: Duration, _from: SocketAddr, _packet: &[u8]) {}

    /// Does whatever work is due.
    fn update(&mut self, now: Duration);

    /// Returns the next UDP packet to send, with its destination.
    fn transmit(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        None
    }

    /// Closes every connection. The packets that tell the peers are ready to transmit at once.
    fn close(&mut self, _now: Duration) {}
}

/// The direction in which data travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From a client to its host.
    ToHost,
    /// From a host to a client.
    ToClient,
}

/// A host and one client, with no network between them.
pub struct Solo {
    /// The host, which runs the game.
    pub host: Host,
    /// The player's client.
    pub client: Client,
}

impl Solo {
    const PEER: PeerId = PeerId(0);

    /// Starts a game of `world` for a player called `name`.
    pub fn new(world: World, name: &str) -> Self {
        let mut host = Host::new(world.clone());
        let mut client = Client::new(name, host.secret(), new_secret());
        client.cache_world(world);
        host.register_connection(Self::PEER, Duration::ZERO);
        Self { host, client }
    }

    /// Updates both ends, and lets `intercept` change each message and datagram on its way. Fuzz
    /// tests use this.
    pub fn update_intercepting(
        &mut self,
        now: Duration,
        mut intercept: impl FnMut(Direction, &mut Vec<u8>),
    ) {
        let mut forward = |direction, mut payload| {
            if let Payload::Message(bytes) | Payload::Datagram(bytes) = &mut payload {
                intercept(direction, bytes);
            }
            payload
        };
        self.client.update(now);
        for payload in self.client.outbox.drain(..) {
            let payload = forward(Direction::ToHost, payload);
            self.host.receive(now, Self::PEER, payload);
        }
        self.host.update(now);
        for (_, payload) in self.host.outbox.drain(..) {
            let payload = forward(Direction::ToClient, payload);
            self.client.receive(now, payload);
        }
    }
}

impl Node for Solo {
    fn update(&mut self, now: Duration) {
        self.update_intercepting(now, |_, _| {});
    }
}

/// A host that guests can connect to.
pub struct Server {
    /// The host, which runs the game.
    pub host: Host,
    quic: Quic,
    address: String,
    fingerprint: Fingerprint,
}

impl Server {
    /// Serves `host`. Its invite tells guests to connect to `address`.
    pub fn new(host: Host, address: String) -> Self {
        Self::seeded(host, address, None)
    }

    pub(crate) fn seeded(host: Host, address: String, seed: QuicSeed) -> Self {
        let (config, fingerprint) = tls::server_config();
        Self {
            host,
            quic: Quic::server(config, seed),
            address,
            fingerprint,
        }
    }

    /// Returns the invite to pass to friends. It changes when a player is kicked.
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
        for peer in self.quic.peers() {
            self.host.register_connection(peer, now);
        }
        for (peer, payload) in self.quic.received.drain(..) {
            self.host.receive(now, peer, payload);
        }
        self.host.update(now);
        for (peer, payload) in self.host.outbox.drain(..) {
            self.quic.send(now, peer, payload);
        }
        self.quic.update(now);
    }

    fn transmit(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        self.quic.outgoing_packets.pop_front()
    }

    fn close(&mut self, now: Duration) {
        let peers: Vec<_> = self.quic.peers().collect();
        for peer in peers {
            self.quic
                .send(now, peer, Payload::Close(DisconnectReason::Closed));
        }
        self.quic.update(now);
    }
}

/// A client that is connected to a server.
pub struct Guest {
    /// The player's client.
    pub client: Client,
    quic: Quic,
    quic_seed: QuicSeed,
    /// The connection to the server, or `None` until the next update makes it.
    peer: Option<PeerId>,
    server_address: SocketAddr,
    server_fingerprint: Fingerprint,
    /// The key is held so that no other game claims it.
    _key: SeatKey,
}

impl Guest {
    /// Joins the game of `invite`, whose address resolves to `server_address`, in the seat that
    /// belongs to `key`.
    pub fn new(invite: &Invite, server_address: SocketAddr, name: &str, key: SeatKey) -> Self {
        Self::seeded(invite, server_address, name, key, None)
    }

    pub(crate) fn seeded(
        invite: &Invite,
        server_address: SocketAddr,
        name: &str,
        key: SeatKey,
        seed: QuicSeed,
    ) -> Self {
        Self {
            client: Client::new(name, invite.secret, key.ticket(&invite.fingerprint)),
            quic: Quic::client(seed),
            quic_seed: seed,
            peer: None,
            server_address,
            server_fingerprint: invite.fingerprint,
            _key: key,
        }
    }

    /// Connects again, if the guest has been disconnected.
    pub fn rejoin(&mut self) {
        if self.client.disconnect_reason().is_some() {
            self.client.reset();
            self.quic = Quic::client(self.quic_seed);
            self.peer = None;
        }
    }
}

impl Node for Guest {
    fn receive(&mut self, now: Duration, from: SocketAddr, packet: &[u8]) {
        self.client.stats.bytes_received += packet.len() as u64 + HEADER_BYTES;
        self.quic.receive(now, from, packet);
    }

    fn update(&mut self, now: Duration) {
        if self.peer.is_none() {
            let config = tls::client_config(self.server_fingerprint);
            self.peer = self.quic.connect(now, config, self.server_address);
        }
        let Some(peer) = self.peer else {
            self.client
                .receive(now, Payload::Close(DisconnectReason::Unreachable));
            return;
        };
        self.quic.update(now);
        self.client.stats.round_trip = self.quic.round_trip();
        for (_, payload) in self.quic.received.drain(..) {
            self.client.receive(now, payload);
        }
        self.client
            .set_download_progress(now, self.quic.download_progress());
        self.client.update(now);
        for payload in self.client.outbox.drain(..) {
            self.quic.send(now, peer, payload);
        }
        self.quic.update(now);
    }

    fn transmit(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        let (destination, packet) = self.quic.outgoing_packets.pop_front()?;
        self.client.stats.bytes_sent += packet.len() as u64 + HEADER_BYTES;
        Some((destination, packet))
    }

    fn close(&mut self, now: Duration) {
        if let Some(peer) = self.peer {
            self.quic
                .send(now, peer, Payload::Close(DisconnectReason::Left));
        }
        self.quic.update(now);
    }
}
