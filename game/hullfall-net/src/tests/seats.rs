//! A seat belongs to a key, and not to a name.

use anydown::motion::Input;

use super::{FLOOR, link, start_game, world};
use crate::protocol::{Hello, Payload, decode};
use crate::recording::Recorder;
use crate::simulated::SimulatedNetwork;
use crate::{DisconnectReason, Host, SeatKey, World};

impl SimulatedNetwork {
    /// Adds a guest with this key, and returns its index.
    fn add_with_key(&mut self, name: &str, key: &SeatKey, cached: Option<&World>) -> usize {
        self.add_guest_with(&self.server.invite(), key.clone(), name, cached)
    }

    /// Adds a guest and waits for the host's answer. Returns the guest's index.
    fn join(&mut self, floor: &World, name: &str, key: &SeatKey) -> usize {
        let guest = self.add_with_key(name, key, Some(floor));
        self.run_for(0.5);
        guest
    }

    fn seat_of(&mut self, guest: usize) -> Option<u8> {
        self.client(guest).seat().map(u8::from)
    }

    fn names(&self) -> Vec<String> {
        let roster = self.server.host.roster();
        roster.into_iter().map(|(_, name)| name).collect()
    }

    fn walk_away_from_spawn(&mut self, guest: usize) {
        self.set_controls(guest, Input::default().moving([0.0, 1.0]));
        self.run_for(2.0);
        self.set_controls(guest, Input::default());
        self.run_for(1.0);
    }

    /// Returns the first message of a guest who has not connected yet.
    fn unsent_hello(&mut self, guest: usize) -> Hello {
        let Payload::Message(bytes) = &self.client(guest).outbox[0] else {
            panic!("a hello is a message")
        };
        decode(bytes).unwrap()
    }
}

#[test]
fn a_player_of_the_same_name_neither_evicts_one_who_has_stalled_nor_takes_the_seat_of_one_who_dropped()
 {
    let floor = world(FLOOR);
    let mut game = start_game(&floor, link(20), &["Drifter"]);
    game.walk_away_from_spawn(0);
    let position = game.host_character(0).position;
    game.guests[0].is_cut_off = true;
    game.run_for(3.0);
    let second = game.join(&floor, "Drifter", &SeatKey::random());
    game.guests[0].is_cut_off = false;
    game.run_for(3.0);
    assert_eq!(game.seat_of(second), Some(1));
    assert_eq!(game.client(0).disconnect_reason(), None);

    game.guests[0].is_cut_off = true;
    game.run_for(12.0);
    let third = game.join(&floor, "Drifter", &SeatKey::random());
    assert_eq!(game.seat_of(third), Some(2));
    game.guests[0].is_cut_off = false;
    game.guests[0].node.rejoin();
    game.run_for(1.0);
    assert_eq!(game.names(), ["Drifter", "Drifter 2", "Drifter 3"]);
    assert!(position.z < -5.0);
    assert!(game.drawn_position(0, 0).unwrap().distance(position) < 1e-3);
}

#[test]
fn a_game_that_restarts_gets_its_seat_back_at_once_under_any_name() {
    let floor = world(FLOOR);
    let key = SeatKey::random();
    let mut game = start_game(&floor, link(20), &["Drifter"]);
    let original = game.join(&floor, "Drifter", &key);
    game.walk_away_from_spawn(original);
    let position = game.host_character(1).position;
    for (name, display_name) in [("Drifter", "Drifter 2"), ("Moth", "Moth")] {
        let restarted = game.join(&floor, name, &key);
        assert_eq!(game.names(), ["Drifter", display_name]);
        assert_eq!(game.seat_of(restarted), Some(1));
        assert!(game.host_character(1).position.distance(position) < 1e-3);
    }
    assert_eq!(
        game.client(original).disconnect_reason(),
        Some(&DisconnectReason::Replaced)
    );
}

#[test]
fn in_a_full_game_a_dropped_seat_is_kept_for_two_minutes_and_then_begins_afresh() {
    let floor = world(FLOOR);
    let key = SeatKey::random();
    let mut game = start_game(&floor, link(20), &["Drifter"; 8]);
    game.walk_away_from_spawn(0);
    game.guests[0].is_cut_off = true;
    let seconds_to_time_out = 11.0;
    game.run_for(seconds_to_time_out + 115.0);
    let early = game.join(&floor, "Drifter", &key);
    assert_eq!(
        game.client(early).disconnect_reason(),
        Some(&DisconnectReason::GameFull)
    );
    game.run_for(5.0);

    // This guest is admitted, but restarts before it has the scene, so it has no state to return
    // to.
    let unready = game.add_with_key("Drifter", &key, None);
    game.wait_until(|game| game.names().len() == 8);
    game.guests[unready].is_cut_off = true;
    let late = game.join(&floor, "Drifter", &key);
    assert_eq!(game.seat_of(late), Some(0));
    assert!(game.host_character(0).position.length() < 0.01);
}

#[test]
fn a_host_cannot_use_its_guests_ticket_at_another_host() {
    let floor = world(FLOOR);
    let key = SeatKey::random();
    let mut honest = start_game(&floor, link(20), &[]);
    let mut dishonest = start_game(&floor, link(20), &[]);
    honest.join(&floor, "Moth", &key);
    dishonest.add_with_key("Moth", &key, None);
    let impostor = honest.add_guest("Moth", Some(&floor));
    let hello = Hello {
        ticket: dishonest.unsent_hello(0).ticket,
        ..honest.unsent_hello(impostor)
    };
    honest.client(impostor).outbox[0] = Payload::message(&hello);
    honest.run_for(0.5);
    assert_eq!(honest.seat_of(impostor), Some(1));
    assert_eq!(honest.client(0).disconnect_reason(), None);
}

#[test]
fn two_games_with_one_profile_each_keep_a_seat_of_their_own_over_restarts() {
    let profile = tempfile::tempdir().unwrap();
    let claim = |name: &str| SeatKey::claim(profile.path(), name).unwrap();
    let ticket = |key: &SeatKey| key.ticket(&[7; 32]);
    let first = claim("Drifter");
    let second = claim("Drifter");
    let third = claim("Moth");
    let tickets = [&first, &second, &third].map(ticket);
    assert_ne!(tickets[0], tickets[1]);
    assert_ne!(tickets[1], tickets[2]);
    assert_ne!(tickets[0], tickets[2]);
    drop(second);
    assert_eq!(ticket(&claim("Drifter")), tickets[1]);
    drop(first);
    drop(third);
    assert_eq!(ticket(&claim("Moth")), tickets[2]);
    assert_eq!(ticket(&claim("Renamed")), tickets[0]);

    let file = profile.path().join("seat-keys/1.key");
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(file.metadata().unwrap().mode() & 0o077, 0);
    }
    std::fs::write(&file, "torn").unwrap();
    let renewed = ticket(&claim("Wren"));
    assert_ne!(renewed, tickets[0]);
    assert_eq!(ticket(&claim("Wren")), renewed);
    let problem = SeatKey::claim(&file, "Wren").unwrap_err();
    assert!(problem.cause().contains("cannot be stored"));
}

#[test]
fn neither_a_recording_nor_the_log_holds_a_secret() {
    let floor = world(FLOOR);
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.rec");
    let host = Host::new(floor.clone()).with_recorder(Some(Recorder::create(&file).unwrap()));
    let mut game = SimulatedNetwork::new(host, link(20), 1);
    let key = SeatKey::claim(folder.path(), "Moth").unwrap();
    assert_eq!(format!("{key:?}"), "SeatKey { .. }");
    game.add_with_key("Moth", &key, Some(&floor));
    let hello = game.unsent_hello(0);
    game.run_for(1.5);
    game.server.host.finish_recording().unwrap();
    assert_eq!(game.server.host.take_log(), ["Moth joined"]);

    let key_file = std::fs::read(folder.path().join("seat-keys/1.key")).unwrap();
    let recording = std::fs::read(&file).unwrap();
    for secret in [&hello.ticket, &hello.secret, &key_file[..16]] {
        assert!(recording.windows(16).all(|bytes| bytes != secret));
    }
}
