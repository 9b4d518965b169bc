//! A seat belongs to a key, and not to a name.

use anydown::motion::Input;

use super::{FLOOR, game, link, world};
use crate::recording::Recorder;
use crate::rehearsal::Rehearsal;
use crate::wire::{Hello, Parcel, decode, encode};
use crate::{Farewell, Host, SeatKey, World};

impl Rehearsal {
    /// Lets a guest in, and returns its index.
    fn admit(&mut self, floor: &World, name: &str, key: &SeatKey) -> usize {
        let index = self.add_with_key(&self.server.invite(), name, key.clone(), Some(floor));
        self.wait(0.5);
        index
    }

    fn seat_of(&mut self, index: usize) -> Option<u8> {
        self.client(index).seat().map(u8::from)
    }

    fn names(&self) -> Vec<String> {
        self.server
            .host
            .roster()
            .into_iter()
            .map(|(_, name)| name)
            .collect()
    }

    /// Walks a guest away from the spawn.
    fn walk(&mut self, index: usize) {
        self.steer(index, Input::default().moving([0.0, 1.0]));
        self.wait(2.0);
        self.steer(index, Input::default());
        self.wait(1.0);
    }

    /// What a guest who has not yet connected is going to say first.
    fn hello(&mut self, index: usize) -> Hello {
        let Parcel::Message(bytes) = &self.client(index).outbox[0] else {
            panic!("a hello is a message")
        };
        decode(bytes).unwrap()
    }
}

#[test]
fn a_namesake_neither_evicts_one_who_has_stalled_nor_takes_the_seat_of_one_who_dropped() {
    let floor = world(FLOOR);
    let mut game = game(&floor, link(20), &["Drifter"]);
    game.walk(0);
    let stood = game.truth(0).position;
    game.seats[0].is_cut_off = true;
    game.wait(3.0);
    let second = game.admit(&floor, "Drifter", &SeatKey::random());
    game.seats[0].is_cut_off = false;
    game.wait(3.0);
    assert_eq!(
        (game.seat_of(second), game.client(0).farewell()),
        (Some(1), None)
    );

    game.seats[0].is_cut_off = true;
    game.wait(12.0);
    let third = game.admit(&floor, "Drifter", &SeatKey::random());
    assert_eq!(game.seat_of(third), Some(2));
    game.seats[0].is_cut_off = false;
    game.seats[0].guest.rejoin();
    game.wait(1.0);
    assert_eq!(game.names(), ["Drifter", "Drifter 2", "Drifter 3"]);
    assert!(stood.z < -5.0 && game.drawn(0, 0).unwrap().distance(stood) < 1e-3);
}

#[test]
fn a_game_that_restarts_gets_its_seat_back_at_once_under_any_name() {
    let (floor, key) = (world(FLOOR), SeatKey::random());
    let mut game = game(&floor, link(20), &["Drifter"]);
    let before = game.admit(&floor, "Drifter", &key);
    game.walk(before);
    let stood = game.truth(1).position;
    for (name, shown) in [("Drifter", "Drifter 2"), ("Moth", "Moth")] {
        let after = game.admit(&floor, name, &key);
        assert_eq!(game.names(), ["Drifter", shown]);
        assert!(game.seat_of(after) == Some(1) && game.truth(1).position.distance(stood) < 1e-3);
    }
    assert_eq!(game.client(before).farewell(), Some(&Farewell::Replaced));
}

#[test]
fn in_a_full_game_a_dropped_seat_is_kept_for_two_minutes_and_then_begins_afresh() {
    let (floor, key) = (world(FLOOR), SeatKey::random());
    let mut game = game(&floor, link(20), &["Drifter"; 8]);
    game.walk(0);
    game.seats[0].is_cut_off = true;
    game.wait(11.0 + 115.0);
    let early = game.admit(&floor, "Drifter", &key);
    assert_eq!(game.client(early).farewell(), Some(&Farewell::Full));
    game.wait(5.0);
    // This one is let in, but restarts before it has the scene. It has no old self to return to.
    let unready = game.add_with_key(&game.server.invite(), "Drifter", key.clone(), None);
    game.wait_until(|game| game.names().len() == 8);
    game.seats[unready].is_cut_off = true;
    let late = game.admit(&floor, "Drifter", &key);
    assert!(game.seat_of(late) == Some(0) && game.truth(0).position.length() < 0.01);
}

#[test]
fn a_host_cannot_use_its_guests_ticket_at_another_host() {
    let (floor, key) = (world(FLOOR), SeatKey::random());
    let (mut honest, mut prying) = (game(&floor, link(20), &[]), game(&floor, link(20), &[]));
    honest.admit(&floor, "Moth", &key);
    prying.add_with_key(&prying.server.invite(), "Moth", key, None);
    let thief = honest.add(&honest.server.invite(), "Moth", Some(&floor));
    let stolen = Hello {
        ticket: prying.hello(0).ticket,
        ..honest.hello(thief)
    };
    honest.client(thief).outbox[0] = Parcel::Message(encode(&stolen));
    honest.wait(0.5);
    assert_eq!(
        (honest.seat_of(thief), honest.client(0).farewell()),
        (Some(1), None)
    );
}

#[test]
fn two_games_with_one_profile_each_keep_a_seat_of_their_own_over_restarts() {
    let profile = tempfile::tempdir().unwrap();
    let claim = |name: &str| SeatKey::claim(profile.path(), name).unwrap();
    let ticket = |key: &SeatKey| key.ticket(&[7; 32]);
    let (first, second, third) = (claim("Drifter"), claim("Drifter"), claim("Moth"));
    let tickets = [&first, &second, &third].map(ticket);
    assert!(tickets[0] != tickets[1] && tickets[1] != tickets[2] && tickets[0] != tickets[2]);
    drop(second);
    assert_eq!(ticket(&claim("Drifter")), tickets[1]);
    drop((first, third));
    assert_eq!(ticket(&claim("Moth")), tickets[2]);
    assert_eq!(ticket(&claim("Renamed")), tickets[0]);

    let file = profile.path().join("seat-keys/1.key");
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o077,
        0
    );
    std::fs::write(&file, "torn").unwrap();
    let renewed = ticket(&claim("Wren"));
    assert!(renewed != tickets[0] && renewed == ticket(&claim("Wren")));
    assert!(
        SeatKey::claim(&file, "Wren")
            .unwrap_err()
            .cause()
            .contains("cannot be stored")
    );
}

#[test]
fn neither_a_recording_nor_the_log_holds_a_secret() {
    let (floor, folder) = (world(FLOOR), tempfile::tempdir().unwrap());
    let file = folder.path().join("game.rec");
    let host = Host::new(floor.clone()).recorded(Some(Recorder::create(&file).unwrap()));
    let mut game = Rehearsal::new(host, link(20), 1);
    let key = SeatKey::claim(folder.path(), "Moth").unwrap();
    assert_eq!(format!("{key:?}"), "SeatKey { .. }");
    game.add_with_key(&game.server.invite(), "Moth", key, Some(&floor));
    let Hello { ticket, secret, .. } = game.hello(0);
    game.wait(1.5);
    game.server.host.finish_recording().unwrap();
    assert_eq!(game.server.host.take_log(), ["Moth joined"]);
    let stored = std::fs::read(folder.path().join("seat-keys/1.key")).unwrap();
    let recording = std::fs::read(&file).unwrap();
    assert!(
        recording
            .windows(16)
            .all(|bytes| ![&ticket, &secret, &stored[..16]].contains(&bytes))
    );
}
