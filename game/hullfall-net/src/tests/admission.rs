//! Joining, being refused and being removed, and what a host does with bad input.

use anydown::motion::Input;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{FLOOR, link, start_game, world};
use crate::protocol::{InputDatagram, Payload, ToHost};
use crate::simulated::LinkConditions;
use crate::{Controls, DisconnectReason, Invite, Node, SeatKey, World};

#[test]
fn each_refusal_has_its_own_message() {
    let floor = world(FLOOR);
    let mut game = start_game(&floor, link(20), &["A"; 7]);
    let wrong_secret = Invite {
        secret: [0; 16],
        ..game.server.invite()
    };
    let wrong_fingerprint = Invite {
        fingerprint: [1; 32],
        ..game.server.invite()
    };

    let old = game.add_guest("Old", None);
    game.client(old).outbox[0] = Payload::message(&(0_u32, "any other layout"));
    let guesser = game.add_guest_with(&wrong_secret, SeatKey::random(), "Guesser", None);
    let misled = game.add_guest_with(&wrong_fingerprint, SeatKey::random(), "Misled", None);
    let lonely = game.add_guest("Lonely", None);
    game.guests[lonely].is_cut_off = true;
    let eighth = game.add_guest("Eighth", Some(&floor));
    game.run_for(0.5);
    let ninth = game.add_guest("Ninth", None);
    game.run_for(11.0);

    for (guest, reason) in [
        (old, DisconnectReason::VersionMismatch),
        (guesser, DisconnectReason::OutdatedInvite),
        (misled, DisconnectReason::WrongCertificate),
        (lonely, DisconnectReason::Unreachable),
        (ninth, DisconnectReason::GameFull),
    ] {
        assert_eq!(game.client(guest).disconnect_reason(), Some(&reason));
    }
    let roster = game.client(eighth).roster();
    let names: Vec<_> = roster.iter().map(|(_, name)| name).collect();
    assert_eq!(
        names,
        ["A", "A 2", "A 3", "A 4", "A 5", "A 6", "A 7", "Eighth"]
    );
    for seat in 0..8 {
        let drawn = game.drawn_position(eighth, seat).unwrap();
        assert!(drawn.distance(game.host_character(seat).position) < 1e-3);
    }
}

#[test]
fn an_invite_survives_a_chat_program_and_a_short_one_is_refused() {
    let invite = start_game(&world(FLOOR), link(0), &[]).server.invite();
    let text = invite.to_string();
    let pasted = [
        format!(" \"{}\n{}\"", &text[..40], &text[40..]),
        format!("Your friends join with: hullfall join {text}\nMoth joined"),
        format!("Hey! We're at {text}, come quickly. See https://example.org/a too"),
        format!("(here: <{text}>)"),
        format!("[invite]({text})!"),
        format!("_{text}_"),
        format!("{text} thanks"),
        format!("İyi oyunlar: “{text}”…"),
        format!("招待は{text}です"),
        format!("Links begin with hullfall:// and mine is H{}", &text[1..]),
        format!(
            "> {}\r\n> {}\r\n> {}.",
            &text[..15],
            &text[15..60],
            &text[60..]
        ),
        format!("{{\"invite\":\"{text}\"}}"),
    ];
    for sentence in pasted {
        assert_eq!(sentence.parse().as_ref(), Ok(&invite), "{sentence}");
    }
    let short = &text[..text.len() - 4];
    for damaged in [
        short.to_owned(),
        format!("{short} tonight"),
        format!("{text}x"),
        text.replace("127", "\u{1b}[2J"),
    ] {
        let error = damaged.parse::<Invite>().unwrap_err();
        assert!(error.contains("cut short"), "{damaged}");
    }
    let error = "see you at eight".parse::<Invite>().unwrap_err();
    assert!(error.contains("no invite"));
}

#[test]
fn a_kicked_player_stays_out_and_one_who_drops_comes_back_where_they_were() {
    let mut game = start_game(&world(FLOOR), link(40), &["Rude", "Unlucky"]);
    game.set_controls(1, Input::default().moving([0.0, 1.0]));
    assert!(game.server.host.kick("Rude"));
    game.run_for(1.0);
    assert_eq!(
        game.client(0).disconnect_reason(),
        Some(&DisconnectReason::Removed)
    );
    game.guests[0].node.rejoin();
    game.guests[1].is_cut_off = true;
    game.run_for(2.0);
    let last_position = game.host_character(1).position;
    game.run_for(10.0);
    assert_eq!(
        game.client(0).disconnect_reason(),
        Some(&DisconnectReason::OutdatedInvite)
    );
    assert_eq!(
        game.client(1).disconnect_reason(),
        Some(&DisconnectReason::TimedOut)
    );
    assert_eq!(game.server.host.game().players().count(), 0);

    game.guests[1].is_cut_off = false;
    game.guests[1].node.rejoin();
    game.run_for(2.0);
    assert!(last_position.z < -5.0);
    assert!(game.drawn_position(1, 1).unwrap().distance(last_position) < 1e-3);
}

#[test]
fn a_scene_travels_to_a_guest_who_lacks_it_and_so_does_its_reload() {
    let large = world(&format!("{FLOOR}#{}", "padding ".repeat(30_000)));
    let (built_in, _) = World::load("foundry".as_ref(), 0).unwrap();
    let lossy = LinkConditions {
        loss: 0.05,
        ..link(60)
    };
    for (first_world, max_bytes) in [(large, 300_000), (built_in, 12_000)] {
        let mut game = start_game(&first_world, lossy, &[]);
        game.add_guest("Late", None);
        game.wait_until(|game| game.drawn_position(0, 0).is_some());
        assert!(
            game.client(0).stats().bytes_received < max_bytes,
            "a built-in scene goes by name"
        );
        game.server.host.reload(world(&FLOOR.replace("-10", "-3")));
        game.wait_until(|game| {
            game.predicted_character(0)
                .is_some_and(|character| character.gravity.y == -3.0)
        });
    }
}

#[test]
fn garbage_and_floods_disturb_no_one_else() {
    let mut game = start_game(&world(FLOOR), link(40), &["Calm", "Noisy"]);
    let mut rng = Pcg64::seed_from_u64(3);
    game.set_controls(0, Input::default().moving([0.0, 1.0]).turning(20.0));
    let too_fast = Input::default().moving([50.0, 0.0]);
    let not_finite = Input::default()
        .moving([1e30, f32::NAN])
        .turning(f32::INFINITY)
        .aiming([f32::NAN; 3])
        .heading([0.0; 3]);
    let start_position = game.host_character(1).position;
    let start_time = game.now();
    for _ in 0..1500 {
        let noise_length = rng.random_range(0..60);
        let noise: Vec<u8> = (0..noise_length).map(|_| rng.random()).collect();
        let future_tick = game.server.host.game().tick() + rng.random_range(0..500);
        let datagram = InputDatagram {
            world_number: 1,
            newest_tick: [0, u64::MAX, future_tick][rng.random_range(0..3)],
            ack: rng.random(),
            controls: vec![
                Some(Controls::from(too_fast)),
                Some(not_finite.into()),
                None,
                None,
            ],
        };
        game.client(1).outbox.extend([
            Payload::Datagram(noise.clone()),
            Payload::datagram(&datagram),
            Payload::Message([&[9], &noise[..]].concat()),
        ]);
        let now = game.now();
        game.server
            .receive(now, ([127, 0, 0, 1], 999).into(), &noise);
        game.step();
    }
    let noisy = game.host_character(1);
    let seconds = (game.now() - start_time).as_secs_f32();
    assert!(
        noisy.position.distance(start_position) <= 6.0 * seconds,
        "{noisy:?}"
    );
    assert!(noisy.facing.is_normalized(), "{noisy:?}");

    game.client(1).outbox.push(Payload::Message(vec![0; 5000]));
    game.run_for(0.5);
    assert_eq!(
        game.client(1).disconnect_reason(),
        Some(&DisconnectReason::ProtocolError)
    );
    let calm = game.client(0);
    assert_eq!(calm.stats().corrections, 0);
    assert_eq!(calm.stats().snapshots_lost, 0);
    assert_eq!(calm.disconnect_reason(), None);
}

#[test]
fn names_and_chat_are_sanitized_and_rate_limited() {
    let names = ["Reader", "\u{1b}[2JEv\u{202e}il\n"];
    let mut game = start_game(&world(FLOOR), link(0), &names);
    let long_line = ToHost::Chat(format!("a\r\n\u{7}{}", "b".repeat(900)));
    game.client(1).outbox.push(Payload::message(&long_line));
    for _ in 0..50 {
        game.client(1).send_chat("spam");
    }
    game.run_for(0.2);
    let lines = game.take_chat(0);
    assert_eq!(lines[0], format!("[2JEvil: a{}", "b".repeat(159)));
    assert_eq!(lines.len(), 5);

    let host = &mut game.server.host;
    host.take_log();
    host.announce("\u{1b}]0;from\u{9b}\u{7f} the\u{2066} console\r");
    assert_eq!(host.take_log(), ["]0;from the console"]);
}
