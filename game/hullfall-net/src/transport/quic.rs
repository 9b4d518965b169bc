//! A QUIC endpoint with no socket, which turns UDP packets into [`Payload`]s and back.

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use quinn_proto::{
    ClientConfig, ConnectionHandle, DatagramEvent, Endpoint, EndpointConfig, ServerConfig, Transmit,
};

use super::DownloadProgress;
use super::connection::Connection;
use super::tls::SERVER_NAME;
use crate::protocol::{MAX_MESSAGE_TO_CLIENT_BYTES, MAX_MESSAGE_TO_HOST_BYTES, Payload, PeerId};

/// The most connections at once, including those that have not yet sent an invite's secret.
const MAX_CONNECTIONS: usize = 64;

/// The seed of QUIC's random choices, such as which packet numbers to skip. They change which packets
/// a simulated link loses, so a simulation gives one. With `None`, the system's entropy is used.
pub(crate) type QuicSeed = Option<[u8; 32]>;

pub(crate) struct Quic {
    endpoint: Endpoint,
    /// The instant that stands for a node's time zero.
    epoch: Instant,
    connections: BTreeMap<ConnectionHandle, Connection>,
    last_peer: PeerId,
    max_message_bytes: usize,
    /// The UDP packets to send, each with its destination.
    pub(crate) outgoing_packets: VecDeque<(SocketAddr, Vec<u8>)>,
    /// The payloads that have been received, each with its sender.
    pub(crate) received: VecDeque<(PeerId, Payload)>,
}

/// Returns the destination of `transmit`, and its bytes, which QUIC has written to `buffer`.
fn packet_of(transmit: &Transmit, buffer: &[u8]) -> (SocketAddr, Vec<u8>) {
    (transmit.destination, buffer[..transmit.size].to_vec())
}

impl Quic {
    /// Makes an endpoint that accepts connections.
    pub(crate) fn server(config: ServerConfig, seed: QuicSeed) -> Self {
        Self::new(Some(config), MAX_MESSAGE_TO_HOST_BYTES, seed)
    }

    /// Makes an endpoint that only has the connections that it makes itself.
    pub(crate) fn client(seed: QuicSeed) -> Self {
        Self::new(None, MAX_MESSAGE_TO_CLIENT_BYTES, seed)
    }

    fn new(server: Option<ServerConfig>, max_message_bytes: usize, seed: QuicSeed) -> Self {
        let mut config = EndpointConfig::default();
        config.rng_seed(seed);
        Self {
            endpoint: Endpoint::new(config.into(), server.map(Into::into), false, None),
            epoch: Instant::now(),
            connections: BTreeMap::new(),
            last_peer: PeerId(0),
            max_message_bytes,
            outgoing_packets: VecDeque::new(),
            received: VecDeque::new(),
        }
    }

    pub(crate) fn connect(
        &mut self,
        now: Duration,
        config: ClientConfig,
        address: SocketAddr,
    ) -> Option<PeerId> {
        let (handle, connection) = self
            .endpoint
            .connect(self.epoch + now, config, address, SERVER_NAME)
            .ok()?;
        Some(self.add_connection(handle, connection))
    }

    fn add_connection(
        &mut self,
        handle: ConnectionHandle,
        quic: quinn_proto::Connection,
    ) -> PeerId {
        let peer = PeerId(self.last_peer.0 + 1);
        self.last_peer = peer;
        self.connections.insert(handle, Connection::new(peer, quic));
        peer
    }

    /// Handles a UDP packet.
    pub(crate) fn receive(&mut self, now: Duration, from: SocketAddr, packet: &[u8]) {
        let now = self.epoch + now;
        let mut buffer = Vec::new();
        let event = self
            .endpoint
            .handle(now, from, None, None, packet.into(), &mut buffer);
        let reply = match event {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                if let Some(connection) = self.connections.get_mut(&handle) {
                    connection.quic.handle_event(event);
                }
                None
            }
            Some(DatagramEvent::NewConnection(incoming))
                if self.connections.len() >= MAX_CONNECTIONS =>
            {
                Some(self.endpoint.refuse(incoming, &mut buffer))
            }
            Some(DatagramEvent::NewConnection(incoming)) => {
                match self.endpoint.accept(incoming, now, &mut buffer, None) {
                    Ok((handle, connection)) => {
                        self.add_connection(handle, connection);
                        None
                    }
                    Err(error) => error.response,
                }
            }
            Some(DatagramEvent::Response(transmit)) => Some(transmit),
            None => None,
        };
        if let Some(reply) = reply {
            self.outgoing_packets.push_back(packet_of(&reply, &buffer));
        }
    }

    /// Queues `payload` for `peer`, unless that connection is closed.
    pub(crate) fn send(&mut self, now: Duration, peer: PeerId, payload: Payload) {
        let mut connections = self.connections.values_mut();
        if let Some(connection) = connections.find(|connection| connection.peer == peer) {
            connection.send(self.epoch + now, payload);
        }
    }

    /// Returns the peers that have finished the handshake and are still connected.
    pub(crate) fn peers(&self) -> impl Iterator<Item = PeerId> {
        self.connections
            .values()
            .filter(|connection| connection.is_open())
            .map(|connection| connection.peer)
    }

    /// Returns a guest's estimate of the round-trip time to its host.
    pub(crate) fn round_trip(&self) -> Duration {
        let connection = self.connections.values().next();
        connection.map_or(Duration::ZERO, |connection| connection.quic.rtt())
    }

    /// Returns how much a guest has of the message that it is receiving.
    pub(crate) fn download_progress(&self) -> DownloadProgress {
        let connection = self.connections.values().next();
        connection.map_or_else(DownloadProgress::default, Connection::download_progress)
    }

    /// Runs the timers, and fills `received` and `outgoing_packets`.
    pub(crate) fn update(&mut self, now: Duration) {
        let now = self.epoch + now;
        let mut buffer = Vec::new();
        for (&handle, connection) in &mut self.connections {
            if connection.quic.poll_timeout().is_some_and(|due| due <= now) {
                connection.quic.handle_timeout(now);
            }
            while let Some(event) = connection.quic.poll_endpoint_events() {
                if let Some(reply) = self.endpoint.handle_event(handle, event) {
                    connection.quic.handle_event(reply);
                }
            }
            connection.read(now, self.max_message_bytes, &mut self.received);
            connection.write();
            while let Some(transmit) = connection.quic.poll_transmit(now, 1, &mut buffer) {
                self.outgoing_packets
                    .push_back(packet_of(&transmit, &buffer));
                buffer.clear();
            }
        }
        self.connections
            .retain(|_, connection| !connection.quic.is_drained());
    }
}
