//! Who gets in, in which seat, and who is put out.

use hullfall_sim::{PlayerId, RULES};

use super::seats::Seated;
use super::{Host, Member};
use crate::invite::{is_same, new_secret};
use crate::recording::Entry;
use crate::wire::{Farewell, Hello, MAX_NAME, Parcel, Peer, ToClient, VERSION, decode, plain};

impl Host {
    /// Answers a connection's first message.
    pub(super) fn greet(&mut self, peer: Peer, message: &[u8]) {
        match self.find_seat(message) {
            Ok(seated) => self.admit(peer, seated),
            Err(farewell) => self.outbox.push((peer, Parcel::Close(farewell))),
        }
    }

    /// The seat for the sender of `hello`, or why there is none.
    fn find_seat(&mut self, hello: &[u8]) -> Result<Seated, Farewell> {
        if decode::<u32>(hello) != Some(VERSION) {
            return Err(Farewell::Version);
        }
        let Hello {
            rules,
            secret,
            ticket,
            name,
            ..
        } = decode(hello).ok_or(Farewell::Nonsense)?;
        if rules != RULES {
            return Err(Farewell::Version);
        }
        if !is_same(&secret, &self.secret) {
            return Err(Farewell::Invite);
        }
        // A player may be back before the host has noticed that their last connection is dead.
        let own_seat = self.seats.owned_by(&ticket);
        if let Some((&peer, _)) = self
            .members
            .iter()
            .find(|(_, member)| Some(member.seat) == own_seat)
        {
            self.dismiss(peer, Farewell::Replaced);
        }
        let name = Some(plain(&name, MAX_NAME)).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| "Player".into());
        self.seats
            .take(ticket, name, self.game.tick())
            .ok_or(Farewell::Full)
    }

    fn admit(
        &mut self,
        peer: Peer,
        Seated {
            seat,
            name,
            is_back,
        }: Seated,
    ) {
        let entry = if is_back {
            Entry::Return(seat)
        } else {
            Entry::Join(seat)
        };
        self.notice(&format!(
            "{name} {}",
            if is_back { "is back" } else { "joined" }
        ));
        self.members.insert(peer, Member::new(seat, name, entry));
        self.tell(peer, &ToClient::Welcome(seat));
        self.tell(peer, &self.name_world());
        self.call_roll();
    }

    pub(super) fn dismiss(&mut self, peer: Peer, farewell: Farewell) {
        let Some(member) = self.members.remove(&peer) else {
            return;
        };
        let how = match farewell {
            Farewell::Left => "left",
            Farewell::Removed => "was removed",
            _ => "dropped",
        };
        self.seats
            .vacate(member.seat, self.game.tick(), farewell != Farewell::Left);
        self.outbox.push((peer, Parcel::Close(farewell)));
        self.entries.push(Entry::Leave(member.seat));
        self.notice(&format!("{} {how}", member.name));
        self.call_roll();
    }

    /// Puts out the player of this name, and changes the invite so that they cannot come back.
    /// Returns whether there was one.
    pub fn remove(&mut self, name: &str) -> bool {
        let Some((&peer, member)) = self.members.iter().find(|(_, member)| member.name == name)
        else {
            return false;
        };
        self.seats.forget(member.seat);
        self.dismiss(peer, Farewell::Removed);
        self.secret = new_secret();
        self.tell_all(&ToClient::Secret(self.secret));
        true
    }

    /// Everyone who has been let in, by seat.
    pub fn roster(&self) -> Vec<(PlayerId, String)> {
        let mut roster = Vec::from_iter(
            self.members
                .values()
                .map(|member| (member.seat, member.name.clone())),
        );
        roster.sort();
        roster
    }

    fn call_roll(&mut self) {
        self.tell_all(&ToClient::Roster(self.roster()));
    }
}
