//! Recordings that a host has made, whole and damaged.

use hullfall_sim::RULES;

use super::{FLOOR, link, world};
use crate::Host;
use crate::recording::{self, Recorder, ReplayReport};
use crate::simulated::SimulatedNetwork;

const FORMAT_OFFSET: usize = 8;
const RULES_OFFSET: usize = 12;
const END_MARK_BYTES: usize = 4;

#[test]
fn a_recording_holds_a_reload_and_a_changed_or_short_one_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.rec");
    let floor = world(FLOOR);
    let host = Host::new(floor.clone()).with_recorder(Some(Recorder::create(&file).unwrap()));
    let mut game = SimulatedNetwork::new(host, link(0), 1);
    game.add_guest("A", Some(&floor));
    game.run_for(1.5);
    game.server.host.reload(world(&FLOOR.replace("-10", "+17")));
    game.run_for(1.6);
    game.server.host.finish_recording().unwrap();
    let ticks = game.server.host.game().tick();
    let mut bytes = std::fs::read(&file).unwrap();
    let replay = |bytes: &[u8]| {
        std::fs::write(&file, bytes).unwrap();
        recording::replay(&file)
    };

    let whole = ReplayReport {
        format: 2,
        rules: RULES,
        ticks,
        hashes: 3,
        hashes_matched: 3,
        ..ReplayReport::default()
    };
    assert_eq!(replay(&bytes), Ok(whole));
    for (missing_bytes, ticks) in [
        (1, ticks),
        (END_MARK_BYTES, ticks),
        (END_MARK_BYTES + 1, ticks - 1),
    ] {
        let cut_short = ReplayReport {
            ticks,
            is_cut_short: true,
            ..whole
        };
        assert_eq!(replay(&bytes[..bytes.len() - missing_bytes]), Ok(cut_short));
    }
    let too_long = [&bytes[..], &[0]].concat();
    assert!(replay(&too_long).unwrap_err().cause().contains("damaged"));

    let gravity_offset = bytes.windows(3).position(|text| text == b"+17").unwrap();
    bytes[gravity_offset + 2] = b'8';
    let diverged = ReplayReport {
        hashes_matched: 1,
        diverged_at: Some(119),
        ..whole
    };
    assert_eq!(replay(&bytes), Ok(diverged));

    bytes[RULES_OFFSET..RULES_OFFSET + 4].copy_from_slice(&(RULES + 1).to_le_bytes());
    let under_other_rules = ReplayReport {
        rules: RULES + 1,
        rules_changed: true,
        ..diverged
    };
    assert_eq!(replay(&bytes), Ok(under_other_rules));

    bytes[FORMAT_OFFSET] = 3;
    assert!(replay(&bytes).unwrap_err().cause().contains("format 3"));
}
