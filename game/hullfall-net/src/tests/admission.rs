use anydown::motion::Input;
use rand::{RngExt, SeedableRng};

use super::{FLOOR, game, link, world};
use crate::wire::{Inputs, Parcel, ToHost, encode};
use crate::{Controls, Farewell, Invite};

#[test]
fn each_refusal_has_its_own_message() {
    let floor = world(FLOOR);
    let mut game = game(&floor, link(20), &["A"; 7]);
    let invite = game.server.invite();
    let old = game.add(&invite, "Old", None);
    game.client(old).outbox[0] = Parcel::Message(encode(&(0_u32, "any other layout")));
    let guesser = game.add(
        &Invite {
            secret: [0; 16],
            ..invite.clone()
        },
        "Guesser",
        None,
    );
    let misled = game.add(
        &Invite {
            fingerprint: [1; 32],
            ..invite.clone()
        },
        "Misled",
        None,
    );
    let lonely = game.add(&invite, "Lonely", None);
    game.seats[lonely].is_cut_off = true;
    let eighth = game.add(&invite, "Eighth", Some(&floor));
    game.wait(0.5);
    let ninth = game.add(&invite, "Ninth", None);
    game.wait(11.0);
    let expected = [
        (old, Farewell::Version),
        (guesser, Farewell::Invite),
        (misled, Farewell::Stranger),
        (lonely, Farewell::Unreachable),
        (ninth, Farewell::Full),
    ];
    expected
        .iter()
        .for_each(|(index, farewell)| assert_eq!(game.client(*index).farewell(), Some(farewell)));
    let names = Vec::from_iter(
        game.client(eighth)
            .roster()
            .iter()
            .map(|(_, name)| name.clone()),
    );
    assert_eq!(
        names,
        ["A", "A 2", "A 3", "A 4", "A 5", "A 6", "A 7", "Eighth"]
    );
    assert!((0..8).all(|seat| {
        game.drawn(eighth, seat)
            .is_some_and(|drawn| drawn.distance(game.truth(seat).position) < 1e-3)
    }));
}

#[test]
fn an_invite_survives_a_chat_program_and_a_short_one_is_refused() {
    let invite = game(&world(FLOOR), link(0), &[]).server.invite();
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
    for spoilt in [
        short.to_owned(),
        format!("{short} tonight"),
        format!("{text}x"),
        text.replace("127", "\u{1b}[2J"),
    ] {
        assert!(
            spoilt.parse::<Invite>().unwrap_err().contains("cut short"),
            "{spoilt}"
        );
    }
    assert!(
        "see you at eight"
            .parse::<Invite>()
            .unwrap_err()
            .contains("no invite")
    );
}

#[test]
fn one_who_is_removed_stays_out_and_one_who_drops_comes_back_where_they_were() {
    let mut game = game(&world(FLOOR), link(40), &["Rude", "Unlucky"]);
    game.steer(1, Input::default().moving([0.0, 1.0]));
    assert!(game.server.host.remove("Rude"));
    game.wait(1.0);
    assert_eq!(game.client(0).farewell(), Some(&Farewell::Removed));
    game.seats[0].guest.rejoin();
    game.seats[1].is_cut_off = true;
    game.wait(2.0);
    let stood = game.truth(1).position;
    game.wait(10.0);
    assert_eq!(
        (
            game.client(0).farewell().cloned(),
            game.client(1).farewell()
        ),
        (Some(Farewell::Invite), Some(&Farewell::Silence))
    );
    assert_eq!(game.server.host.game().players().count(), 0);

    game.seats[1].is_cut_off = false;
    game.seats[1].guest.rejoin();
    game.wait(2.0);
    assert!(stood.z < -5.0 && game.drawn(1, 1).unwrap().distance(stood) < 1e-3);
}

#[test]
fn a_scene_travels_to_a_guest_who_lacks_it_and_so_does_its_reload() {
    let built_in = crate::World::load("foundry".as_ref(), 0).unwrap().0;
    for (first, most_bytes) in [
        (
            world(&format!("{FLOOR}#{}", "padding ".repeat(30_000))),
            300_000,
        ),
        (built_in, 12_000),
    ] {
        let mut game = game(
            &first,
            crate::rehearsal::Weather {
                loss: 0.05,
                ..link(60)
            },
            &[],
        );
        game.add(&game.server.invite(), "Late", None);
        game.wait_until(|game| game.drawn(0, 0).is_some());
        assert!(
            game.client(0).stats().bytes_received < most_bytes,
            "a built-in scene goes by name"
        );
        game.server.host.reload(world(&FLOOR.replace("-10", "-3")));
        game.wait_until(|game| {
            game.client(0)
                .predicted()
                .is_some_and(|(player, ..)| player.character.gravity.y == -3.0)
        });
    }
}

#[test]
fn nonsense_and_floods_disturb_no_one_else() {
    let (mut game, mut random) = (
        game(&world(FLOOR), link(40), &["Calm", "Noisy"]),
        rand_pcg::Pcg64::seed_from_u64(3),
    );
    game.steer(0, Input::default().moving([0.0, 1.0]).turning(20.0));
    let wild = Controls::from(
        Input::default()
            .moving([1e30, f32::NAN])
            .turning(f32::INFINITY)
            .aiming([f32::NAN; 3])
            .heading([0.0; 3]),
    );
    let (start, began) = (game.truth(1).position, game.now());
    for _ in 0..1500 {
        let noise: Vec<u8> = (0..random.random_range(0..60))
            .map(|_| random.random())
            .collect();
        let newest = [
            0,
            u64::MAX,
            game.server.host.game().tick() + random.random_range(0..500),
        ][random.random_range(0..3)];
        let sprint = Controls::from(Input::default().moving([50.0, 0.0]));
        let inputs = Inputs {
            world: 1,
            ack: random.random(),
            newest,
            controls: vec![Some(sprint), Some(wild), None, None],
        };
        game.client(1).outbox.extend([
            Parcel::Datagram(noise.clone()),
            Parcel::Datagram(encode(&inputs)),
            Parcel::Message([&[9], &noise[..]].concat()),
        ]);
        let now = game.now();
        crate::Node::receive(&mut game.server, now, ([127, 0, 0, 1], 999).into(), &noise);
        game.step();
    }
    let (noisy, seconds) = (game.truth(1), (game.now() - began).as_secs_f32());
    assert!(
        noisy.position.distance(start) <= 6.0 * seconds && noisy.facing.is_normalized(),
        "{noisy:?}"
    );
    game.client(1).outbox.push(Parcel::Message(vec![0; 5000]));
    game.wait(0.5);
    assert_eq!(game.client(1).farewell(), Some(&Farewell::Nonsense));
    assert_eq!(
        (
            game.client(0).stats().corrections,
            game.client(0).stats().snapshots_lost,
            game.client(0).farewell()
        ),
        (0, 0, None)
    );
}

#[test]
fn names_and_chat_are_plain_short_and_not_too_frequent() {
    let mut game = game(
        &world(FLOOR),
        link(0),
        &["Reader", "\u{1b}[2JEv\u{202e}il\n"],
    );
    game.client(1)
        .outbox
        .push(Parcel::Message(encode(&ToHost::Chat(format!(
            "a\r\n\u{7}{}",
            "b".repeat(900)
        )))));
    (0..50).for_each(|_| game.client(1).say("spam"));
    game.wait(0.2);
    let heard = game.heard(0);
    assert_eq!(
        (heard[0].as_str(), heard.len()),
        (format!("[2JEvil: a{}", "b".repeat(159)).as_str(), 5)
    );
    game.server.host.take_log();
    game.server
        .host
        .notice("\u{1b}]0;from\u{9b}\u{7f} the\u{2066} console\r");
    assert_eq!(game.server.host.take_log(), ["]0;from the console"]);
}
