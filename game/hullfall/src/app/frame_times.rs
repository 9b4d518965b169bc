//! `--frame-times`, which plays for a while, prints how long the frames took, and exits.

use std::io::{self, Write};
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use serde_json::json;

use crate::base::exit;

/// The time at the start that is not measured, in which shaders compile and the level streams in.
const WARM_UP: Duration = Duration::from_secs(5);

#[derive(Resource)]
struct FrameTimes {
    duration: Duration,
    frames: Vec<Duration>,
}

/// Makes the app measure its frames for `duration`, print the result, and exit.
pub(super) fn schedule(app: &mut App, duration: Duration) {
    let frames = Vec::new();
    app.insert_resource(FrameTimes { duration, frames })
        .add_systems(Last, measure);
}

fn measure(
    time: Res<Time<Real>>,
    adapter: Res<RenderAdapterInfo>,
    mut times: ResMut<FrameTimes>,
    mut exits: MessageWriter<AppExit>,
) {
    if time.elapsed() < WARM_UP {
        return;
    }
    times.frames.push(time.delta());
    if time.elapsed() - WARM_UP < times.duration {
        return;
    }
    times.frames.sort_unstable();
    let frames = &times.frames;
    let percentile =
        |percent: usize| frames[(frames.len() - 1) * percent / 100].as_micros() as f64 / 1e3;
    let report = json!({
        "adapter": adapter.name,
        "frames": frames.len(),
        "median_ms": percentile(50),
        "p99_ms": percentile(99),
        "longest_ms": percentile(100),
    });
    exit::report_stdout_error(writeln!(io::stdout(), "{report}"));
    exits.write(AppExit::Success);
}
