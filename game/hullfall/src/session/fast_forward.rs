//! Skips ahead through a solo heist while a bot plays it.

use std::time::Duration;

use anydown::glam::Vec3;
use hullfall_bots::Bot;
use hullfall_net::Frame;
use hullfall_sim::heist::Phase;
use hullfall_sim::tuning::DT;

use super::Session;
use super::events::FrameEvents;
use super::link::Link;

/// The time that must pass between two frames that are tested, in seconds. It makes every third tick a test.
const MIN_TEST_INTERVAL: f64 = DT * 2.5;

impl Session {
    /// Runs a solo game for `duration` as fast as it can, and takes the result as a frame of the window would.
    pub(crate) fn step(&mut self, duration: Duration) {
        if let Link::Solo(solo) = &self.link {
            let end = solo.with(|_, now| now + duration);
            solo.fast_forward(|_, now| now >= end);
        }
        self.read_client();
    }

    /// Runs a solo heist as fast as it can until `is_wanted` accepts a frame, and returns whether it did.
    ///
    /// `is_wanted` also gets the direction in which the bot looks. The search stops when the run ends.
    pub(crate) fn fast_forward_until(
        &mut self,
        mut is_wanted: impl FnMut(&Frame, Vec3) -> bool,
    ) -> bool {
        let Link::Solo(solo) = &self.link else {
            return false;
        };
        // With its navigation data ready, the sphere opens on the same tick every time.
        if let Some(nav_data) = self.arena().build_navigation(0, true) {
            _ = nav_data.wait();
        }
        let mut is_found = false;
        let mut last_test_time = 0.0;
        solo.fast_forward(|solo, _| {
            let events = FrameEvents::sorted(solo.client.take_events());
            let frame = solo.client.frame(Duration::ZERO);
            if let Some(frame) = &frame {
                self.tally.add_frame(frame, &events.game);
            }
            let Some(frame) =
                frame.filter(|frame| frame.later.time > last_test_time + MIN_TEST_INTERVAL)
            else {
                return false;
            };
            last_test_time = frame.later.time;
            let look_direction = solo
                .client
                .autopilot()
                .and_then(Bot::look_direction)
                .unwrap_or_default();
            is_found = is_wanted(&frame, look_direction);
            let phase = frame.later.heist.as_ref().map(|heist| heist.status.phase);
            is_found || matches!(phase, Some(Phase::Over(_)))
        });
        is_found
    }
}
