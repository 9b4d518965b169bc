//! Whose each seat is. A seat belongs to the ticket that it was given to, and never to a name.

use hullfall_sim::PlayerId;
use hullfall_sim::tuning::ticks;

use crate::invite::is_same;
use crate::seat_key::Ticket;

/// Seconds for which the seat and the name of a player who dropped are given to nobody else.
const RESERVED_SECONDS: f32 = 120.0;

struct Owner {
    ticket: Ticket,
    /// The name that they asked for.
    wanted_name: String,
    /// The name that they are shown under.
    name: String,
    /// They have been in the game, so what it remembers of this seat is theirs.
    has_played: bool,
    /// While they are away, the tick from which a newcomer may have the seat.
    free_from: Option<u64>,
}

impl Owner {
    fn is_holding(&self, tick: u64) -> bool {
        self.free_from.is_none_or(|free_from| tick < free_from)
    }
}

/// A seat that has been given to a player.
pub(super) struct Seated {
    pub(super) seat: PlayerId,
    /// Unlike the name of anyone else who is there or is expected back.
    pub(super) name: String,
    /// The player has played in this seat before.
    pub(super) is_back: bool,
}

#[derive(Default)]
pub(super) struct Seats([Option<Owner>; PlayerId::COUNT]);

impl Seats {
    fn owner(&self, seat: PlayerId) -> Option<&Owner> {
        self.0[seat.index()].as_ref()
    }

    /// The seat that belongs to `ticket`, if one does.
    pub(super) fn owned_by(&self, ticket: &Ticket) -> Option<PlayerId> {
        PlayerId::all().find(|&seat| {
            self.owner(seat)
                .is_some_and(|owner| is_same(&owner.ticket, ticket))
        })
    }

    /// A seat that nobody has had, or else the one that has been free the longest.
    fn free(&self, tick: u64) -> Option<PlayerId> {
        PlayerId::all()
            .filter(|&seat| self.owner(seat).is_none_or(|owner| !owner.is_holding(tick)))
            .min_by_key(|&seat| self.owner(seat).and_then(|owner| owner.free_from))
    }

    /// Gives the holder of `ticket` their own seat, or else a free one. None if there is neither.
    pub(super) fn take(
        &mut self,
        ticket: Ticket,
        wanted_name: String,
        tick: u64,
    ) -> Option<Seated> {
        let own = self.owned_by(&ticket);
        let seat = own.or_else(|| self.free(tick))?;
        let before = self.0[seat.index()].take().filter(|_| own.is_some());
        let is_back = before.as_ref().is_some_and(|owner| owner.has_played);
        let last_name = before
            .filter(|owner| owner.wanted_name == wanted_name)
            .map(|owner| owner.name);
        let numbered = (2..=PlayerId::COUNT).map(|number| format!("{wanted_name} {number}"));
        let is_taken = |name: &String| {
            self.0
                .iter()
                .flatten()
                .any(|other| other.is_holding(tick) && other.name == *name)
        };
        let name = last_name
            .into_iter()
            .chain([wanted_name.clone()])
            .chain(numbered)
            .find(|name| !is_taken(name))?;
        let owner = Owner {
            ticket,
            wanted_name,
            name: name.clone(),
            has_played: is_back,
            free_from: None,
        };
        self.0[seat.index()] = Some(owner);
        Some(Seated {
            seat,
            name,
            is_back,
        })
    }

    /// Notes that the owner of `seat` has entered the game.
    pub(super) fn note_entry(&mut self, seat: PlayerId) {
        if let Some(owner) = &mut self.0[seat.index()] {
            owner.has_played = true;
        }
    }

    /// Notes that the owner of `seat` has gone. It stays theirs until a newcomer finds no other.
    pub(super) fn vacate(&mut self, seat: PlayerId, tick: u64, has_dropped: bool) {
        if let Some(owner) = &mut self.0[seat.index()] {
            let is_reserved = has_dropped && owner.has_played;
            owner.free_from = Some(if is_reserved {
                tick + ticks(RESERVED_SECONDS)
            } else {
                tick
            });
        }
    }

    /// Makes `seat` nobody's.
    pub(super) fn forget(&mut self, seat: PlayerId) {
        self.0[seat.index()] = None;
    }
}
