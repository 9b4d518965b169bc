//! What a client that is not playing is waiting for, and when it stops waiting.

use std::fmt::{self, Display};
use std::time::Duration;

use super::Client;
use crate::wire::Farewell;

/// A client gives up after this long with no progress. It is longer than QUIC waits in silence, so this
/// is for a link that is alive and useless, such as one that carries packets in only one direction.
const MAX_STALL: Duration = Duration::from_secs(12);

/// Why a client is not playing yet. It displays as a sentence for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waiting {
    /// For the host to let it in.
    Admission,
    /// For the scene's files.
    Download {
        /// Bytes that have arrived.
        received: usize,
        /// Bytes in all; zero until the first arrive.
        total: usize,
    },
    /// For its own machine to open the scene, or to generate it.
    Loading,
    /// For the first snapshot.
    Snapshot,
}

impl Display for Waiting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Admission => f.write_str("Waiting for the host to answer."),
            Self::Download { total: 0, .. } => f.write_str("Asking the host for the scene."),
            Self::Download { received, total } => {
                write!(
                    f,
                    "Receiving the scene: {} of {} KiB.",
                    received >> 10,
                    total.div_ceil(1 << 10)
                )
            }
            Self::Loading => f.write_str("Opening the scene."),
            Self::Snapshot => f.write_str("Waiting for the game's state."),
        }
    }
}

/// Paces a terminal's reports of a long wait.
#[derive(Debug, Default)]
pub struct Reminder {
    /// When the wait began, or was last reported.
    since: Option<Duration>,
}

impl Reminder {
    const INTERVAL: Duration = Duration::from_secs(3);

    /// Gives `waiting` back once for every three seconds that a wait lasts.
    pub fn due(&mut self, waiting: Option<Waiting>, now: Duration) -> Option<Waiting> {
        self.since = waiting.and(self.since.or(Some(now)));
        self.since
            .take_if(|since| now >= *since + Self::INTERVAL)
            .and(waiting)
    }
}

impl Client {
    /// What it is waiting for; none while it is playing, or once it has a [farewell](Self::farewell).
    pub fn waiting(&self) -> Option<Waiting> {
        let (received, total) = self.download;
        match &self.play {
            _ if self.farewell.is_some() => None,
            Some(play) => play.own.is_none().then_some(Waiting::Snapshot),
            None if self.wanted.is_none() => Some(Waiting::Admission),
            None if self.loading.is_some() => Some(Waiting::Loading),
            None => Some(Waiting::Download { received, total }),
        }
    }

    /// Notes how many bytes of a message that is still arriving are here, and how many it has.
    pub(crate) fn note_download(&mut self, now: Duration, download: (usize, usize)) {
        if self.download != download && self.play.is_none() {
            self.note_progress(now);
        }
        self.download = download;
    }

    /// Notes that joining has got further, or that the host is hearing the player's input.
    pub(super) fn note_progress(&mut self, now: Duration) {
        self.last_progress = Some(now);
    }

    pub(super) fn give_up_if_stalled(&mut self, now: Duration) {
        if self.loading.is_some() {
            self.note_progress(now);
        }
        if now > *self.last_progress.get_or_insert(now) + MAX_STALL {
            self.give_up(Farewell::Stalled);
        }
    }
}
