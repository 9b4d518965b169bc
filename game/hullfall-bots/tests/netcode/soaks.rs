use std::time::Duration;

use super::{FLOOR, link, world};
use crate::World;
use crate::recording::{self, Recorder, Replay};
use crate::rehearsal::{Rehearsal, Weather};
use crate::soak::{self, Plan, Report};

fn soak(weather: Weather, outage: u64, recorder: Option<Recorder>) -> Report {
    let plan = Plan {
        bots: 4,
        seed: 1,
        length: Duration::from_secs(60),
        weather,
        outage: Duration::from_secs(outage),
    };
    soak::run(
        &World::load("foundry".as_ref(), 0).unwrap().0,
        &plan,
        recorder,
        |_| {},
    )
    .unwrap()
}

#[test]
fn a_clean_link_needs_no_correction() {
    let report = soak(link(0), 0, None);
    assert!(
        report.corrections == 0 && report.checks > 6000 && report.shifts > 120,
        "{report:?}"
    );
}

#[test]
fn a_lossy_link_stays_close_and_lean() {
    let report = soak(
        Weather {
            jitter: Duration::from_millis(15),
            loss: 0.05,
            ..link(150)
        },
        0,
        None,
    );
    assert!(
        report.correction_p99_m < 0.05 && report.kbit_per_client < 128.0,
        "{report:?}"
    );
    assert!(
        report.ragdoll_error_m < 0.1 && report.dodges > 0 && report.dodges_missed == 0,
        "{report:?}"
    );
}

#[test]
fn an_outage_drops_no_one_and_its_recording_replays() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.rec");
    let weather = Weather {
        jitter: Duration::from_millis(30),
        loss: 0.1,
        burst: 4.0,
        ..link(300)
    };
    let report = soak(weather, 3, Some(Recorder::create(&file).unwrap()));
    assert!(
        report.dropped == 0 && report.agreed_after_s.is_some_and(|seconds| seconds < 1.0),
        "{report:?}"
    );
    let replay = recording::replay(&file).unwrap();
    assert!(
        replay.hashes_matched >= 59 && replay.diverged_at.is_none() && !replay.is_cut_short,
        "{replay:?}"
    );
    assert!(
        Recorder::create(&file).is_err(),
        "a recording is never replaced"
    );
}

#[test]
fn a_recording_holds_a_reload_and_a_changed_or_short_one_is_noticed() {
    let (folder, floor) = (tempfile::tempdir().unwrap(), world(FLOOR));
    let file = folder.path().join("game.rec");
    let mut game = Rehearsal::new(
        crate::Host::new(floor.clone()).recorded(Some(Recorder::create(&file).unwrap())),
        link(0),
        1,
    );
    game.add(&game.server.invite(), "A", Some(&floor));
    game.wait(1.5);
    game.server.host.reload(world(&FLOOR.replace("-10", "+17")));
    game.wait(1.6);
    game.server.host.finish_recording().unwrap();
    let ticks = game.server.host.game().tick();
    let replay = |bytes: &[u8]| {
        std::fs::write(&file, bytes)
            .map(|()| recording::replay(&file))
            .unwrap()
    };
    let mut bytes = std::fs::read(&file).unwrap();
    let rules = hullfall_sim::RULES;
    let whole = Replay {
        format: 2,
        rules,
        ticks,
        hashes: 3,
        hashes_matched: 3,
        ..Replay::default()
    };
    assert_eq!(replay(&bytes), Ok(whole));
    // The end mark has four bytes.
    for (cut, ticks) in [(1, ticks), (4, ticks), (5, ticks - 1)] {
        assert_eq!(
            replay(&bytes[..bytes.len() - cut]),
            Ok(Replay {
                ticks,
                is_cut_short: true,
                ..whole
            })
        );
    }
    assert!(
        replay(&[&bytes[..], &[0]].concat())
            .unwrap_err()
            .cause()
            .contains("damaged")
    );

    let gravity = bytes.windows(3).position(|three| three == b"+17").unwrap();
    bytes[gravity + 2] = b'8';
    let changed = Replay {
        hashes_matched: 1,
        diverged_at: Some(119),
        ..whole
    };
    assert_eq!(replay(&bytes), Ok(changed));
    bytes[12..16].copy_from_slice(&(rules + 1).to_le_bytes());
    assert_eq!(
        replay(&bytes),
        Ok(Replay {
            rules: rules + 1,
            rules_changed: true,
            ..changed
        })
    );
    bytes[8] = 3;
    assert!(replay(&bytes).unwrap_err().cause().contains("format 3"));
}
