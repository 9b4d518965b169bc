//! The ownership of seats. A seat belongs to the ticket that it was given to, and never to a name.

use hullfall_sim::PlayerId;
use hullfall_sim::tuning::ticks;

use crate::crypto::constant_time_eq;
use crate::seat_key::Ticket;

/// The seat and the name of a player who lost their connection are reserved for this many seconds.
const RESERVED_SECONDS: f32 = 120.0;

struct Owner {
    ticket: Ticket,
    requested_name: String,
    display_name: String,
    /// Whether the owner has been in the game, so that the state that it keeps for the seat is
    /// theirs.
    has_played: bool,
    /// While the owner is away, the tick from which a new player may take the seat.
    free_from: Option<u64>,
}

impl Owner {
    /// Whether the owner is connected, or still has the seat reserved.
    fn holds_seat(&self, tick: u64) -> bool {
        self.free_from.is_none_or(|free_from| tick < free_from)
    }
}

/// A seat that has been given to a player.
pub(super) struct SeatAssignment {
    pub(super) seat: PlayerId,
    /// A name that differs from that of everyone else who holds a seat.
    pub(super) name: String,
    /// Whether the player has played in this seat before.
    pub(super) is_rejoining: bool,
}

#[derive(Default)]
pub(super) struct Seats([Option<Owner>; PlayerId::COUNT]);

impl Seats {
    fn owner(&self, seat: PlayerId) -> Option<&Owner> {
        self.0[seat.index()].as_ref()
    }

    /// Returns the seat that belongs to `ticket`, if there is one.
    pub(super) fn owned_by(&self, ticket: &Ticket) -> Option<PlayerId> {
        PlayerId::all().find(|&seat| {
            self.owner(seat)
                .is_some_and(|owner| constant_time_eq(&owner.ticket, ticket))
        })
    }

    /// Returns a seat that has never had an owner, or else the one that has been free the longest.
    fn find_free(&self, tick: u64) -> Option<PlayerId> {
        PlayerId::all()
            .filter(|&seat| self.owner(seat).is_none_or(|owner| !owner.holds_seat(tick)))
            .min_by_key(|&seat| self.owner(seat).and_then(|owner| owner.free_from))
    }

    /// Gives the holder of `ticket` their own seat, or else a free one. Returns `None` if the game
    /// is full.
    pub(super) fn assign(
        &mut self,
        ticket: Ticket,
        requested_name: String,
        tick: u64,
    ) -> Option<SeatAssignment> {
        let own_seat = self.owned_by(&ticket);
        let seat = own_seat.or_else(|| self.find_free(tick))?;
        let mut is_rejoining = false;
        let mut previous_name = None;
        if let Some(previous) = self.0[seat.index()].take()
            && own_seat.is_some()
        {
            is_rejoining = previous.has_played;
            if previous.requested_name == requested_name {
                previous_name = Some(previous.display_name);
            }
        }
        let name = self.unique_name(previous_name, &requested_name, tick)?;
        self.0[seat.index()] = Some(Owner {
            ticket,
            requested_name,
            display_name: name.clone(),
            has_played: is_rejoining,
            free_from: None,
        });
        Some(SeatAssignment {
            seat,
            name,
            is_rejoining,
        })
    }

    /// Returns the first name that is not in use among `previous`, `requested`, and `requested`
    /// with a number.
    fn unique_name(&self, previous: Option<String>, requested: &str, tick: u64) -> Option<String> {
        let is_in_use = |name: &str| {
            let mut owners = self.0.iter().flatten();
            owners.any(|owner| owner.holds_seat(tick) && owner.display_name == name)
        };
        let numbered = (2..=PlayerId::COUNT).map(|number| format!("{requested} {number}"));
        previous
            .into_iter()
            .chain([requested.to_owned()])
            .chain(numbered)
            .find(|name| !is_in_use(name))
    }

    /// Records that the owner of `seat` has entered the game.
    pub(super) fn mark_played(&mut self, seat: PlayerId) {
        if let Some(owner) = &mut self.0[seat.index()] {
            owner.has_played = true;
        }
    }

    /// Records that the owner of `seat` has gone. It stays theirs until a new player finds no
    /// other.
    pub(super) fn vacate(&mut self, seat: PlayerId, tick: u64, has_dropped: bool) {
        if let Some(owner) = &mut self.0[seat.index()] {
            let reserved_ticks = if has_dropped && owner.has_played {
                ticks(RESERVED_SECONDS)
            } else {
                0
            };
            owner.free_from = Some(tick + reserved_ticks);
        }
    }

    /// Takes `seat` away from its owner.
    pub(super) fn clear(&mut self, seat: PlayerId) {
        self.0[seat.index()] = None;
    }
}
