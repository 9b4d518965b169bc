//! Minute-long soaks of the sandbox, on good and bad links.

use std::time::Duration;

use hullfall_bots::soak::SoakConfig;
use hullfall_bots::soak::sandbox::{self, Report};
use hullfall_net::World;
use hullfall_net::recording::{self, Recorder};
use hullfall_net::simulated::LinkConditions;

use crate::link;

fn soak(conditions: LinkConditions, outage: Duration, recorder: Option<Recorder>) -> Report {
    let config = SoakConfig {
        bots: 4,
        seed: 1,
        duration: Duration::from_secs(60),
        conditions,
        outage,
    };
    let (world, _) = World::load("foundry".as_ref(), 0).unwrap();
    sandbox::run(&world, &config, recorder, |_| {}).unwrap()
}

#[test]
fn a_clean_link_needs_no_correction() {
    let report = soak(link(0), Duration::ZERO, None);
    assert_eq!(report.corrections, 0, "{report:?}");
    assert!(report.checks > 6000, "{report:?}");
    assert!(report.shifts > 120, "{report:?}");
}

#[test]
fn a_lossy_link_has_small_errors_and_stays_within_its_bandwidth() {
    let conditions = LinkConditions {
        jitter: Duration::from_millis(15),
        loss: 0.05,
        ..link(150)
    };
    let report = soak(conditions, Duration::ZERO, None);
    assert!(report.correction_p99_m < 0.05, "{report:?}");
    assert!(report.kbit_per_client < 128.0, "{report:?}");
    assert!(report.ragdoll_error_m < 0.1, "{report:?}");
    assert!(report.dodges > 0, "{report:?}");
    assert_eq!(report.dodges_missed, 0, "{report:?}");
}

#[test]
fn an_outage_drops_no_one_and_its_recording_replays() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.rec");
    let conditions = LinkConditions {
        jitter: Duration::from_millis(30),
        loss: 0.1,
        burst: 4.0,
        ..link(300)
    };
    let recorder = Recorder::create(&file).unwrap();
    let report = soak(conditions, Duration::from_secs(3), Some(recorder));
    assert_eq!(report.dropped, 0, "{report:?}");
    assert!(
        report.agreed_after_s.is_some_and(|seconds| seconds < 1.0),
        "{report:?}"
    );

    let replay = recording::replay(&file).unwrap();
    assert!(replay.hashes_matched >= 59, "{replay:?}");
    assert_eq!(replay.diverged_at, None, "{replay:?}");
    assert!(!replay.is_cut_short, "{replay:?}");
    assert!(
        Recorder::create(&file).is_err(),
        "a recording is never replaced"
    );
}

#[test]
fn a_seed_gives_the_same_soak_again() {
    let config = SoakConfig {
        bots: 2,
        seed: 3,
        duration: Duration::from_secs(10),
        conditions: LinkConditions {
            jitter: Duration::from_millis(30),
            loss: 0.1,
            burst: 4.0,
            ..link(300)
        },
        outage: Duration::from_secs(1),
    };
    let (world, _) = World::load("foundry".as_ref(), 0).unwrap();
    let [first, second] = [(); 2].map(|()| {
        let report = sandbox::run(&world, &config, None, |_| {}).unwrap();
        (report.checks, report.shifts, report.correction_max_m)
    });
    assert_eq!(first, second);
}
