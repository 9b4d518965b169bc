//! The encrypted transport between a server and its guests.

mod connection;
mod quic;
pub(crate) mod tls;

pub(crate) use self::quic::{Quic, QuicSeed};

/// How much has arrived of a message that is being received. Both counts are zero between messages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct DownloadProgress {
    pub(crate) received_bytes: usize,
    pub(crate) total_bytes: usize,
}
