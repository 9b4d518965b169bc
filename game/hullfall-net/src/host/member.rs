//! What the host keeps for each client that it has admitted.

use hullfall_sim::PlayerId;
use hullfall_sim::heist::{Choice, Loadout};

use super::input_buffer::InputBuffer;
use super::rate_limit::RateLimiter;
use super::snapshots::DeltaEncoder;
use crate::recording::Entry;

/// The input datagrams that are accepted each second, which is twice what a client sends.
const DATAGRAMS_PER_SECOND: u32 = 120;
/// The input datagrams that are accepted at once.
const DATAGRAM_BURST: u32 = 120;
const CHAT_LINES_PER_SECOND: u32 = 1;
/// The lines of chat that are accepted at once.
const CHAT_BURST: u32 = 5;

pub(super) struct Member {
    pub(super) seat: PlayerId,
    pub(super) name: String,
    /// The entry that puts the player in the game, held until the client has first loaded a world.
    pub(super) pending_join: Option<Entry>,
    /// Whether the client has loaded the current world.
    pub(super) is_ready: bool,
    /// Whether the client has asked for the current world's files, which it may do only once.
    pub(super) has_requested_scene: bool,
    pub(super) pending_loadout: Option<Loadout>,
    pub(super) pending_choice: Option<Choice>,
    pub(super) inputs: InputBuffer,
    pub(super) encoder: DeltaEncoder,
    pub(super) datagram_limiter: RateLimiter,
    pub(super) chat_limiter: RateLimiter,
}

impl Member {
    pub(super) fn new(seat: PlayerId, name: String, join: Entry) -> Self {
        Self {
            seat,
            name,
            pending_join: Some(join),
            is_ready: false,
            has_requested_scene: false,
            pending_loadout: None,
            pending_choice: None,
            inputs: InputBuffer::default(),
            encoder: DeltaEncoder::default(),
            datagram_limiter: RateLimiter::new(DATAGRAMS_PER_SECOND, DATAGRAM_BURST),
            chat_limiter: RateLimiter::new(CHAT_LINES_PER_SECOND, CHAT_BURST),
        }
    }

    pub(super) fn is_in_game(&self) -> bool {
        self.pending_join.is_none()
    }

    /// Forgets what the client has of the world, when the host changes to another.
    pub(super) fn forget_world(&mut self) {
        self.is_ready = false;
        self.has_requested_scene = false;
        self.encoder = DeltaEncoder::default();
    }

    /// Appends to `entries` what the player does in `tick`.
    pub(super) fn take_entries(&mut self, tick: u64, entries: &mut Vec<Entry>) {
        if let Some(ticks_ago) = self.inputs.take_late_dodge(tick) {
            entries.push(Entry::LateDodge(self.seat, ticks_ago));
        }
        entries.push(Entry::Controls(self.seat, self.inputs.take_controls(tick)));
        if let Some(loadout) = self.pending_loadout.take() {
            entries.push(Entry::Loadout(self.seat, loadout));
        }
        if let Some(choice) = self.pending_choice.take() {
            entries.push(Entry::Choose(self.seat, choice));
        }
    }
}
