//! Who gets in, in which seat, and who is put out.

use std::time::Duration;

use hullfall_sim::PlayerId;

use super::{Host, Member};
use crate::invite::{is_same, new_secret};
use crate::recording::Entry;
use crate::wire::{Farewell, Hello, MOST_NAME, Parcel, Peer, ToClient, VERSION, decode, plain};

/// A player who has been silent this long has dropped, if someone comes with the same name.
const GONE: Duration = Duration::from_secs(1);

impl Host {
    /// Answers a connection's first message.
    pub(super) fn greet(&mut self, now: Duration, peer: Peer, message: &[u8]) {
        let hello = match decode::<u32>(message) {
            Some(VERSION) => decode::<Hello>(message).ok_or(Farewell::Nonsense),
            _ => Err(Farewell::Version),
        };
        let invited = hello
            .and_then(|hello| is_same(&hello.secret, &self.secret).then_some(hello).ok_or(Farewell::Invite));
        match invited.and_then(|hello| self.find_seat(now, &hello.name)) {
            Ok((seat, name)) => self.admit(now, peer, seat, name),
            Err(farewell) => self.outbox.push((peer, Parcel::Close(farewell))),
        }
    }

    /// The seat and the name for one who asks to be called `wanted`.
    fn find_seat(&mut self, now: Duration, wanted: &str) -> Result<(PlayerId, String), Farewell> {
        let wanted =
            Some(plain(wanted, MOST_NAME)).filter(|name| !name.is_empty()).unwrap_or_else(|| "Player".into());
        for number in 1..=PlayerId::COUNT {
            let name = if number == 1 { wanted.clone() } else { format!("{wanted} {number}") };
            if let Some((&peer, member)) = self.members.iter().find(|(_, member)| member.name == name) {
                if now.saturating_sub(member.heard) < GONE {
                    continue;
                }
                self.dismiss(peer, Farewell::Replaced);
            }
            let free =
                PlayerId::all().filter(|&seat| self.members.values().all(|member| member.seat != seat));
            // Their own old seat, or else one that nobody may come back to.
            let seat = free.min_by_key(|seat| {
                self.last_names[seat.index()].as_ref().map_or(1, |last| if *last == name { 0 } else { 2 })
            });
            return seat.map(|seat| (seat, name)).ok_or(Farewell::Full);
        }
        Err(Farewell::Full)
    }

    fn admit(&mut self, now: Duration, peer: Peer, seat: PlayerId, name: String) {
        let is_back = self.last_names[seat.index()].replace(name.clone()).as_ref() == Some(&name);
        let entry = if is_back { Entry::Return(seat) } else { Entry::Join(seat) };
        self.notice(format!("{name} {}", if is_back { "is back" } else { "joined" }));
        self.members.insert(peer, Member::new(seat, name, entry, now));
        self.tell(peer, &ToClient::Welcome(seat));
        self.tell(peer, &self.name_world());
        self.call_roll();
    }

    pub(super) fn dismiss(&mut self, peer: Peer, farewell: Farewell) {
        let Some(member) = self.members.remove(&peer) else { return };
        let how = match farewell {
            Farewell::Left => "left",
            Farewell::Removed => "was removed",
            _ => "dropped",
        };
        self.outbox.push((peer, Parcel::Close(farewell)));
        self.entries.push(Entry::Leave(member.seat));
        self.notice(format!("{} {how}", member.name));
        self.call_roll();
    }

    /// Puts out the player of this name, and changes the invite so that they cannot come back.
    /// Returns whether there was one.
    pub fn remove(&mut self, name: &str) -> bool {
        let Some((&peer, member)) = self.members.iter().find(|(_, member)| member.name == name) else {
            return false;
        };
        self.last_names[member.seat.index()] = None;
        self.dismiss(peer, Farewell::Removed);
        self.secret = new_secret();
        self.tell_all(&ToClient::Secret(self.secret));
        true
    }

    /// Everyone who has been let in, by seat.
    pub fn roster(&self) -> Vec<(PlayerId, String)> {
        let mut roster =
            Vec::from_iter(self.members.values().map(|member| (member.seat, member.name.clone())));
        roster.sort();
        roster
    }

    fn call_roll(&mut self) {
        self.tell_all(&ToClient::Roster(self.roster()));
    }
}
