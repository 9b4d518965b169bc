//! Carries [`Parcel`]s over QUIC, with no socket: messages on one stream each way, each after its
//! length, and datagrams as QUIC's own.

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use bytes::{Buf, Bytes, BytesMut};
use quinn_proto::{
    ClientConfig, Connection, ConnectionError, ConnectionHandle, DatagramEvent, Dir, Endpoint,
    Event, ServerConfig, StreamId, Transmit, TransportErrorCode,
};

use crate::tls::SERVER_NAME;
use crate::wire::{Farewell, MAX_TO_CLIENT, MAX_TO_HOST, Parcel, Peer, decode, encode};

/// Connections at once, those that have not yet shown an invite included.
const MAX_LINKS: usize = 64;

struct Link {
    peer: Peer,
    connection: Connection,
    is_connected: bool,
    /// Whoever uses this has been told that it is closed.
    is_over: bool,
    sending: Option<StreamId>,
    receiving: Option<StreamId>,
    unsent: VecDeque<Bytes>,
    unread: BytesMut,
}

pub(crate) struct Quic {
    endpoint: Endpoint,
    epoch: Instant,
    links: BTreeMap<ConnectionHandle, Link>,
    made: u64,
    /// The longest message that is taken.
    longest: usize,
    pub(crate) packets: VecDeque<(SocketAddr, Vec<u8>)>,
    pub(crate) arrivals: VecDeque<(Peer, Parcel)>,
}

impl Quic {
    /// With no `server`, it takes no connection that it did not make.
    pub(crate) fn new(server: Option<ServerConfig>) -> Self {
        let longest = if server.is_some() {
            MAX_TO_HOST
        } else {
            MAX_TO_CLIENT
        };
        let endpoint = Endpoint::new(Default::default(), server.map(Into::into), false, None);
        let (packets, arrivals) = Default::default();
        Self {
            endpoint,
            epoch: Instant::now(),
            links: BTreeMap::new(),
            made: 0,
            longest,
            packets,
            arrivals,
        }
    }

    pub(crate) fn connect(
        &mut self,
        now: Duration,
        config: ClientConfig,
        host: SocketAddr,
    ) -> Option<Peer> {
        let (handle, connection) = self
            .endpoint
            .connect(self.epoch + now, config, host, SERVER_NAME)
            .ok()?;
        Some(self.adopt(handle, connection))
    }

    fn adopt(&mut self, handle: ConnectionHandle, connection: Connection) -> Peer {
        self.made += 1;
        let (peer, (unsent, unread)) = (Peer(self.made), Default::default());
        self.links.insert(
            handle,
            Link {
                peer,
                connection,
                is_connected: false,
                is_over: false,
                sending: None,
                receiving: None,
                unsent,
                unread,
            },
        );
        peer
    }

    pub(crate) fn receive(&mut self, now: Duration, from: SocketAddr, packet: &[u8]) {
        let (now, mut buffer) = (self.epoch + now, Vec::new());
        let reply = match self
            .endpoint
            .handle(now, from, None, None, packet.into(), &mut buffer)
        {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                return self
                    .links
                    .get_mut(&handle)
                    .map_or((), |link| link.connection.handle_event(event));
            }
            Some(DatagramEvent::NewConnection(incoming)) if self.links.len() >= MAX_LINKS => {
                Some(self.endpoint.refuse(incoming, &mut buffer))
            }
            Some(DatagramEvent::NewConnection(incoming)) => {
                match self.endpoint.accept(incoming, now, &mut buffer, None) {
                    Ok((handle, connection)) => {
                        self.adopt(handle, connection);
                        None
                    }
                    Err(refusal) => refusal.response,
                }
            }
            Some(DatagramEvent::Response(transmit)) => Some(transmit),
            None => None,
        };
        self.packets.extend(reply.map(
            |Transmit {
                 destination, size, ..
             }| (destination, buffer[..size].to_vec()),
        ));
    }

    pub(crate) fn send(&mut self, now: Duration, peer: Peer, parcel: Parcel) {
        let Some(link) = self
            .links
            .values_mut()
            .find(|link| link.peer == peer && !link.is_over)
        else {
            return;
        };
        match parcel {
            Parcel::Message(bytes) => link
                .unsent
                .extend([(bytes.len() as u32).to_le_bytes().to_vec(), bytes].map(Bytes::from)),
            Parcel::Datagram(bytes) => _ = link.connection.datagrams().send(bytes.into(), true),
            Parcel::Close(farewell) => link.close(self.epoch + now, &farewell),
        }
    }

    /// Peers that have finished the handshake.
    pub(crate) fn peers(&self) -> impl Iterator<Item = Peer> {
        self.links
            .values()
            .filter(|link| link.is_connected && !link.is_over)
            .map(|link| link.peer)
    }

    pub(crate) fn round_trip(&self) -> Duration {
        self.links
            .values()
            .next()
            .map_or(Duration::ZERO, |link| link.connection.rtt())
    }

    /// For a guest: the bytes that are here of a message that is still arriving, and how many it has.
    pub(crate) fn download(&self) -> (usize, usize) {
        let unread = self
            .links
            .values()
            .next()
            .and_then(|link| link.unread.split_first_chunk());
        unread.map_or((0, 0), |(&length, received)| {
            (received.len(), u32::from_le_bytes(length) as usize)
        })
    }

    /// Runs timers, and fills `arrivals` and `packets`.
    pub(crate) fn update(&mut self, now: Duration) {
        let (now, mut buffer) = (self.epoch + now, Vec::new());
        for (&handle, link) in &mut self.links {
            if link.connection.poll_timeout().is_some_and(|due| due <= now) {
                link.connection.handle_timeout(now);
            }
            while let Some(event) = link.connection.poll_endpoint_events() {
                self.endpoint
                    .handle_event(handle, event)
                    .into_iter()
                    .for_each(|event| link.connection.handle_event(event));
            }
            let peer = link.peer;
            link.read(now, self.longest, &mut |parcel| {
                self.arrivals.push_back((peer, parcel))
            });
            link.write();
            while let Some(Transmit {
                destination, size, ..
            }) = link.connection.poll_transmit(now, 1, &mut buffer)
            {
                self.packets
                    .push_back((destination, buffer[..size].to_vec()));
                buffer.clear();
            }
        }
        self.links.retain(|_, link| !link.connection.is_drained());
    }
}

impl Link {
    fn close(&mut self, now: Instant, farewell: &Farewell) {
        self.connection
            .close(now, 0_u8.into(), encode(farewell).into());
        self.is_over = true;
    }

    fn explain(&self, error: &ConnectionError) -> Farewell {
        match error {
            ConnectionError::ApplicationClosed(close) => {
                decode(&close.reason).unwrap_or(Farewell::Version)
            }
            ConnectionError::ConnectionClosed(close)
                if close.error_code == TransportErrorCode::CONNECTION_REFUSED =>
            {
                Farewell::Full
            }
            // Codes from 0x100 are TLS alerts.
            ConnectionError::TransportError(error) if u64::from(error.code) >= 0x100 => {
                Farewell::Stranger
            }
            ConnectionError::VersionMismatch => Farewell::Version,
            ConnectionError::TimedOut if self.is_connected => Farewell::Silence,
            ConnectionError::TimedOut => Farewell::Unreachable,
            _ => Farewell::Lost,
        }
    }

    fn read(&mut self, now: Instant, longest: usize, deliver: &mut impl FnMut(Parcel)) {
        while let Some(event) = self.connection.poll() {
            match event {
                Event::Connected => self.is_connected = true,
                Event::ConnectionLost { reason } if !self.is_over => {
                    deliver(Parcel::Close(self.explain(&reason)));
                    self.is_over = true;
                }
                _ => {}
            }
        }
        if self.is_over || !self.is_connected {
            return;
        }
        self.receiving = self
            .receiving
            .or_else(|| self.connection.streams().accept(Dir::Uni));
        if let Some(Ok(mut chunks)) = self
            .receiving
            .map(|id| self.connection.recv_stream(id))
            .as_mut()
            .map(|stream| stream.read(true))
        {
            while let Ok(Some(chunk)) = chunks.next(usize::MAX) {
                self.unread.extend_from_slice(&chunk.bytes);
            }
            _ = chunks.finalize();
        }
        while let Some(length) = self
            .unread
            .first_chunk()
            .map(|&bytes| u32::from_le_bytes(bytes) as usize)
        {
            // One who never reads would make the queue for them grow for ever.
            if length > longest || self.unsent.len() > 100_000 {
                deliver(Parcel::Close(Farewell::Nonsense));
                return self.close(now, &Farewell::Nonsense);
            }
            if self.unread.len() < 4 + length {
                break;
            }
            deliver(Parcel::Message(
                self.unread.split_to(4 + length)[4..].to_vec(),
            ));
        }
        while let Some(bytes) = self.connection.datagrams().recv() {
            deliver(Parcel::Datagram(bytes.into()));
        }
    }

    fn write(&mut self) {
        if self.is_over || !self.is_connected {
            return;
        }
        self.sending = self
            .sending
            .or_else(|| self.connection.streams().open(Dir::Uni));
        while let Some((id, bytes)) = self.sending.zip(self.unsent.front_mut()) {
            let Ok(written) = self.connection.send_stream(id).write(bytes) else {
                return;
            };
            bytes.advance(written);
            self.unsent.pop_front_if(|bytes| bytes.is_empty());
        }
    }
}
