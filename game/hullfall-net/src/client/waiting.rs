//! What a client that is not playing is waiting for, and when it gives up.

use std::fmt::{self, Display};
use std::time::Duration;

use super::Client;
use crate::protocol::DisconnectReason;
use crate::transport::DownloadProgress;

/// A client disconnects after this long with no progress. This is longer than QUIC's idle timeout,
/// so it applies only to a link that is alive but useless, such as one that carries packets only
/// one way.
const STALL_TIMEOUT: Duration = Duration::from_secs(12);
/// The time between reports of a wait.
const REMINDER_INTERVAL: Duration = Duration::from_secs(3);
const BYTES_PER_KIB: usize = 1024;

/// Why a client is not playing yet. It displays as a sentence for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waiting {
    /// The host has not admitted the client yet.
    Admission,
    /// The scene's files are being downloaded.
    Download {
        /// The bytes that have arrived.
        received: usize,
        /// The size of the download in bytes, or zero until it begins.
        total: usize,
    },
    /// The client is opening or generating the scene.
    Loading,
    /// The first snapshot has not arrived yet.
    Snapshot,
}

impl Display for Waiting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Admission => f.write_str("Waiting for the host to answer."),
            Self::Download { total: 0, .. } => f.write_str("Asking the host for the scene."),
            Self::Download { received, total } => {
                let received_kib = received / BYTES_PER_KIB;
                let total_kib = total.div_ceil(BYTES_PER_KIB);
                write!(f, "Receiving the scene: {received_kib} of {total_kib} KiB.")
            }
            Self::Loading => f.write_str("Opening the scene."),
            Self::Snapshot => f.write_str("Waiting for the game's state."),
        }
    }
}

/// Limits how often a long wait is reported on a terminal.
#[derive(Debug, Default)]
pub struct WaitReminder {
    /// The time at which the wait began, or was last reported.
    since: Option<Duration>,
}

impl WaitReminder {
    /// Returns `waiting` once for every three seconds that a wait lasts, and otherwise `None`.
    pub fn poll(&mut self, waiting: Option<Waiting>, now: Duration) -> Option<Waiting> {
        if waiting.is_some() && now < *self.since.get_or_insert(now) + REMINDER_INTERVAL {
            return None;
        }
        self.since = None;
        waiting
    }
}

impl Client {
    /// Returns what the client is waiting for, or `None` if it is playing or has been disconnected.
    pub fn waiting(&self) -> Option<Waiting> {
        if self.disconnect_reason.is_some() || self.prediction().is_some() {
            None
        } else if self.replica.is_some() {
            Some(Waiting::Snapshot)
        } else if self.host_world.is_none() {
            Some(Waiting::Admission)
        } else if self.loading.is_some() {
            Some(Waiting::Loading)
        } else {
            Some(Waiting::Download {
                received: self.download.received_bytes,
                total: self.download.total_bytes,
            })
        }
    }

    pub(crate) fn set_download_progress(&mut self, now: Duration, download: DownloadProgress) {
        if self.download != download && self.replica.is_none() {
            self.record_progress(now);
        }
        self.download = download;
    }

    /// Records that joining has made progress, or that the host is receiving the player's input.
    pub(super) fn record_progress(&mut self, now: Duration) {
        self.last_progress = Some(now);
    }

    pub(super) fn disconnect_if_stalled(&mut self, now: Duration) {
        if self.loading.is_some() {
            self.record_progress(now);
        }
        let last_progress = *self.last_progress.get_or_insert(now);
        if now > last_progress + STALL_TIMEOUT {
            self.disconnect(DisconnectReason::Stalled);
        }
    }
}
