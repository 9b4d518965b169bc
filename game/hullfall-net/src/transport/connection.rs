//! One QUIC connection. Messages go on one stream in each direction, each with a length prefix.
//! Datagrams go as QUIC's own unreliable datagrams.

use std::collections::VecDeque;
use std::time::Instant;

use bytes::{Buf, Bytes, BytesMut};
use quinn_proto::{ConnectionError, Dir, Event, StreamId, TransportErrorCode};

use super::DownloadProgress;
use crate::protocol::{DisconnectReason, Payload, PeerId, decode, encode};

/// The size of the little-endian length that precedes each message.
const LENGTH_PREFIX_BYTES: usize = size_of::<u32>();
/// The most chunks that may wait to be sent. A peer that never reads would otherwise make the queue
/// grow for ever.
const MAX_UNSENT_CHUNKS: usize = 100_000;
/// QUIC's transport error codes from this one up are TLS alerts.
const FIRST_TLS_ALERT_CODE: u64 = 0x100;

pub(super) struct Connection {
    pub(super) peer: PeerId,
    pub(super) quic: quinn_proto::Connection,
    has_finished_handshake: bool,
    /// Whether the host or the client above knows that the connection is closed.
    is_closed: bool,
    send_stream: Option<StreamId>,
    receive_stream: Option<StreamId>,
    unsent: VecDeque<Bytes>,
    unread: BytesMut,
}

impl Connection {
    pub(super) fn new(peer: PeerId, quic: quinn_proto::Connection) -> Self {
        Self {
            peer,
            quic,
            has_finished_handshake: false,
            is_closed: false,
            send_stream: None,
            receive_stream: None,
            unsent: VecDeque::new(),
            unread: BytesMut::new(),
        }
    }

    pub(super) fn is_open(&self) -> bool {
        self.has_finished_handshake && !self.is_closed
    }

    pub(super) fn send(&mut self, now: Instant, payload: Payload) {
        if self.is_closed {
            return;
        }
        match payload {
            Payload::Message(bytes) => {
                let prefix = (bytes.len() as u32).to_le_bytes();
                self.unsent.push_back(Bytes::copy_from_slice(&prefix));
                self.unsent.push_back(bytes.into());
            }
            Payload::Datagram(bytes) => {
                // A datagram may be lost anyway, so a failure to send one is ignored.
                let drop_oldest_if_full = true;
                _ = self
                    .quic
                    .datagrams()
                    .send(bytes.into(), drop_oldest_if_full);
            }
            Payload::Close(reason) => self.close(now, &reason),
        }
    }

    fn close(&mut self, now: Instant, reason: &DisconnectReason) {
        self.quic.close(now, 0_u8.into(), encode(reason).into());
        self.is_closed = true;
    }

    fn disconnect_reason(&self, error: &ConnectionError) -> DisconnectReason {
        match error {
            ConnectionError::ApplicationClosed(close) => {
                decode(&close.reason).unwrap_or(DisconnectReason::VersionMismatch)
            }
            ConnectionError::ConnectionClosed(close)
                if close.error_code == TransportErrorCode::CONNECTION_REFUSED =>
            {
                DisconnectReason::GameFull
            }
            ConnectionError::TransportError(error)
                if u64::from(error.code) >= FIRST_TLS_ALERT_CODE =>
            {
                DisconnectReason::WrongCertificate
            }
            ConnectionError::VersionMismatch => DisconnectReason::VersionMismatch,
            ConnectionError::TimedOut if self.has_finished_handshake => DisconnectReason::TimedOut,
            ConnectionError::TimedOut => DisconnectReason::Unreachable,
            _ => DisconnectReason::ConnectionLost,
        }
    }

    /// Returns the length of the message at the front of `unread`, once its prefix has arrived.
    fn next_message_length(&self) -> Option<usize> {
        let &prefix = self.unread.first_chunk()?;
        Some(u32::from_le_bytes(prefix) as usize)
    }

    pub(super) fn download_progress(&self) -> DownloadProgress {
        match self.next_message_length() {
            Some(total_bytes) => DownloadProgress {
                received_bytes: self.unread.len() - LENGTH_PREFIX_BYTES,
                total_bytes,
            },
            None => DownloadProgress::default(),
        }
    }

    /// Appends whatever has arrived to `received`, including the loss of the connection.
    pub(super) fn read(
        &mut self,
        now: Instant,
        max_message_bytes: usize,
        received: &mut VecDeque<(PeerId, Payload)>,
    ) {
        let peer = self.peer;
        let mut deliver = |payload| received.push_back((peer, payload));
        while let Some(event) = self.quic.poll() {
            match event {
                Event::Connected => self.has_finished_handshake = true,
                Event::ConnectionLost { reason } if !self.is_closed => {
                    deliver(Payload::Close(self.disconnect_reason(&reason)));
                    self.is_closed = true;
                }
                _ => {}
            }
        }
        if !self.is_open() {
            return;
        }
        self.read_stream();
        while let Some(length) = self.next_message_length() {
            if length > max_message_bytes || self.unsent.len() > MAX_UNSENT_CHUNKS {
                deliver(Payload::Close(DisconnectReason::ProtocolError));
                self.close(now, &DisconnectReason::ProtocolError);
                return;
            }
            if self.unread.len() < LENGTH_PREFIX_BYTES + length {
                break;
            }
            self.unread.advance(LENGTH_PREFIX_BYTES);
            deliver(Payload::Message(self.unread.split_to(length).to_vec()));
        }
        while let Some(bytes) = self.quic.datagrams().recv() {
            deliver(Payload::Datagram(bytes.into()));
        }
    }

    /// Moves the bytes that have arrived on the peer's stream into `unread`.
    fn read_stream(&mut self) {
        if self.receive_stream.is_none() {
            self.receive_stream = self.quic.streams().accept(Dir::Uni);
        }
        let Some(id) = self.receive_stream else {
            return;
        };
        let mut stream = self.quic.recv_stream(id);
        let in_order = true;
        let Ok(mut chunks) = stream.read(in_order) else {
            return;
        };
        while let Ok(Some(chunk)) = chunks.next(usize::MAX) {
            self.unread.extend_from_slice(&chunk.bytes);
        }
        _ = chunks.finalize();
    }

    /// Gives QUIC as much of `unsent` as its flow control allows.
    pub(super) fn write(&mut self) {
        if !self.is_open() {
            return;
        }
        if self.send_stream.is_none() {
            self.send_stream = self.quic.streams().open(Dir::Uni);
        }
        let Some(id) = self.send_stream else {
            return;
        };
        while let Some(bytes) = self.unsent.front_mut() {
            let Ok(written) = self.quic.send_stream(id).write(bytes) else {
                return;
            };
            bytes.advance(written);
            if bytes.is_empty() {
                self.unsent.pop_front();
            }
        }
    }
}
