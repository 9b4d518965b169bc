//! `--screenshots`, which saves frames at given times and then exits.
//!
//! Time advances in equal steps, so every run is the same. The camera is off between the frames,
//! because a software renderer is slow.

use std::time::Duration;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy::time::TimeUpdateStrategy;
use bevy::window::PresentMode;
use bevy_anydown::animation::BoundRig;

use crate::arguments::Arguments;

/// The size of a screenshot, in pixels.
const SIZE: UVec2 = UVec2::new(480, 540);
const FRAME_TIME: Duration = Duration::from_micros(15_625);
/// The number of frames that are rendered before one is saved, while meshes reach the GPU.
const SETTLING_FRAMES: u32 = 4;

pub(crate) fn plugin(app: &mut App) {
    let arguments = app.world().resource::<Arguments>();
    if !arguments.screenshot_times.is_empty() {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME_TIME))
            .init_resource::<Progress>()
            .add_systems(Last, capture);
    }
}

pub(crate) fn window_plugin(arguments: &Arguments) -> WindowPlugin {
    let mut window = Window::default();
    if !arguments.screenshot_times.is_empty() {
        window.resolution = SIZE.into();
        window.present_mode = PresentMode::AutoNoVsync;
    }
    WindowPlugin {
        primary_window: Some(window),
        ..default()
    }
}

#[derive(Resource, Default)]
struct Progress {
    saved_count: usize,
    rendered_frames: u32,
}

fn capture(
    arguments: Res<Arguments>,
    rigs: Query<(), With<BoundRig>>,
    mut camera: Single<&mut Camera>,
    mut time: ResMut<Time<Virtual>>,
    mut progress: ResMut<Progress>,
    mut commands: Commands,
) {
    let Some(&due) = arguments.screenshot_times.get(progress.saved_count) else {
        commands.write_message(AppExit::Success);
        return;
    };
    camera.is_active = !rigs.is_empty() && time.elapsed_secs() >= due;
    if !camera.is_active {
        return;
    }
    time.pause();
    progress.rendered_frames += 1;
    if progress.rendered_frames == SETTLING_FRAMES {
        let file = format!("character-{}.png", progress.saved_count + 1);
        commands
            .spawn(Screenshot::primary_window())
            .observe(save_to_disk(file))
            .observe(resume);
    }
}

fn resume(
    _: On<ScreenshotCaptured>,
    mut time: ResMut<Time<Virtual>>,
    mut progress: ResMut<Progress>,
) {
    time.unpause();
    progress.saved_count += 1;
    progress.rendered_frames = 0;
}
